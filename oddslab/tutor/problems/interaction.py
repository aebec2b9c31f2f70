"""Practice for lesson 9: interactions."""

import random
from math import log

import pandas as pd
from scipy.special import expit

from oddslab.stats.fitting import fit
from oddslab.tutor import kinds as ask
from oddslab.tutor.problems import Problem
from oddslab.tutor.problems.stories import Story, tell_story


def odds_ratio_from_output(rng: random.Random) -> Problem:
    story, at = tell_story(rng), rng.randint(3, 9)
    main, other = rng.randint(30, 110) / 100, rng.randint(40, 120) / 1000
    product = rng.choice([1, -1]) * rng.randint(60, 190) / 1000
    rows = [rng.randint(-250, -120) / 100, main, other, product]
    return Problem(
        f"{_opening(story)}\n\n{_table(story, 'years', 'Coefficient', rows)}\n\n"
        f"Find the odds ratio for {story.exposed} against {story.unexposed}, when both have "
        f"lived in the area for {at} years.",
        ask.printed_interaction_odds_ratio(main, other, product, at),
        f"answer = np.exp({main} + {at} * {product})",
    )


def odds_ratio_in_subgroup(rng: random.Random) -> Problem:
    story, at = tell_story(rng), rng.choice([0, 1, 1])
    main, other = rng.randint(130, 290) / 100, rng.randint(120, 220) / 100
    product = rng.choice([rng.randint(35, 70), rng.randint(140, 240)]) / 100
    rows = [rng.randint(8, 30) / 100, main, other, product]
    return Problem(
        f"A fictional paper models {story.outcome}. `{story.exposure_column}` is 1 for "
        f"{story.exposed} and 0 for {story.unexposed}, and `female` is 1 for females and 0 for "
        f"males.\n\n{_table(story, 'female', 'exp(coefficient)', rows)}\n\n"
        f"Among {'females' if at else 'males'}, what is the odds ratio for "
        f"{story.exposed} against {story.unexposed}?",
        ask.printed_interaction_odds_ratio(log(main), log(other), log(product), at).but(
            working=f"Exponentiated rows multiply: {main} × {product} = {main * product:#.3g}."
            if at
            else f"The product column is 0 for males, which leaves the main effect, {main}."
        ),
        f"answer = {main} * {product}" if at else f"answer = {main}  # The product column is 0.",
    )


def standard_error_from_output(rng: random.Random) -> Problem:
    story, at = tell_story(rng), rng.randint(3, 9)
    main, product = rng.randint(25, 60) / 100, rng.randint(40, 95) / 1000
    covariance = round(-rng.uniform(0.6, 0.85) * main * product, 4)
    column = story.exposure_column
    return Problem(
        f"{_opening(story)} The standard error is {main} for `{column}` and {product} for "
        f"`{column}:years`, and their covariance is {covariance}. Find the standard error of the "
        f"log odds ratio for {story.exposed} against {story.unexposed}, at {at} years.",
        ask.printed_interaction_standard_error(main, product, covariance, at),
        f"answer = np.sqrt({main}**2 + {at}**2 * {product}**2 + 2 * {at} * {covariance})",
    )


def odds_ratio_from_data(rng: random.Random) -> Problem:
    story, data = tell_story(rng), _counts(rng)
    column = story.exposure_column
    data = data.rename(columns={"exposed": column})
    model = fit(f"cases ~ {column} * years", data, trials="total")
    low, high = rng.choice([2, 3]), rng.choice([8, 9, 10])
    late, early = (ask.compare(model, column, 1, 0, at={"years": at}) for at in (high, low))
    prompt = (
        f"`problem.data` counts people in a fictional study: `cases` of `total` had "
        f"{story.outcome}. `{column}` is 1 for {story.exposed} and 0 for {story.unexposed}, and "
        f"`years` is time lived in the area. Fit a logistic regression on both and their product. "
        f"Find the odds ratio for {story.exposed} against {story.unexposed} at {high} years"
    )
    code = (
        'data = problem.data.assign(others=problem.data["total"] - problem.data["cases"])\n'
        f'formula = "cases + others ~ {column} * years"\n'
        "params = smf.glm(formula, data, family=sm.families.Binomial()).fit().params\n"
    )
    if rng.random() < 0.5:
        return Problem(
            f"{prompt}, divided by the same odds ratio at {low} years.",
            ask.ratio_of_odds_ratios(late, early),
            f'{code}answer = np.exp(({high} - {low}) * params["{column}:years"])',
            data,
        )
    return Problem(
        f"{prompt}.",
        ask.odds_ratio(late),
        f'{code}answer = np.exp(params["{column}"] + {high} * params["{column}:years"])',
        data,
    )


def _counts(rng: random.Random) -> pd.DataFrame:
    data = pd.DataFrame({"exposed": [0] * 4 + [1] * 4, "years": [1, 4, 7, 10] * 2})
    gap = rng.uniform(0.5, 0.8) + rng.uniform(0.12, 0.2) * data["years"]
    risks = expit(-2 + rng.uniform(0.06, 0.1) * data["years"] + gap * data["exposed"])
    totals = rng.sample(range(150, 300), 8)
    return data.assign(cases=(risks * totals).round().astype(int), total=totals)


def _opening(story: Story) -> str:
    return (
        f"A fictional paper models {story.outcome} on `{story.exposure_column}` (1 for "
        f"{story.exposed}, 0 for {story.unexposed}), `years` lived in the area, and their product."
    )


def _table(story: Story, modifier: str, heading: str, values: list[float]) -> str:
    terms = ["Intercept", story.exposure_column, modifier, f"{story.exposure_column}:{modifier}"]
    rows = [f"| `{term}` | {value} |" for term, value in zip(terms, values, strict=True)]
    return "\n".join([f"| Term | {heading} |", "|:--|--:|", *rows])
