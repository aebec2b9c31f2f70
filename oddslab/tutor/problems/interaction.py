"""Practice for lesson 9: interactions."""

import random
from math import exp, log, sqrt

import pandas as pd
from scipy.special import expit

from oddslab.stats.fitting import fit
from oddslab.tutor import kinds as ask
from oddslab.tutor.problems import Problem
from oddslab.tutor.problems.interval import LIMITS_CODE, interval_from_error
from oddslab.tutor.problems.stories import Story, first_step, tell_story


def odds_ratio_from_output(rng: random.Random) -> Problem:
    story, years, centre = tell_story(rng), rng.randint(3, 9), rng.choice([0, 0, 12])
    main, other = rng.randint(30, 110) / 100, rng.randint(40, 120) / 1000
    product = rng.choice([1, -1]) * rng.randint(60, 190) / 1000
    rows = [rng.randint(-250, -120) / 100, main, other, product]
    centring = f" Before fitting, {centre} was subtracted from `years`." * bool(centre)
    output = f"{_opening(story)}{centring}\n\n{_table(story, 'years', 'Coefficient', rows)}\n\n"
    if rng.random() < 0.35:
        at = rng.choice([0, 1, 1])
        step = "This time `years` changes, and the group stays the same."
        question = ask.printed_interaction_odds_ratio(years * other, main, years * product, at)
        slope = f"({other} + ({product}))" if at else other
        question = question.but(
            working=f"In this group, each year adds {slope} to the log-odds. So the odds ratio is "
            f"exp({years} × {slope}) = {question.right_answer()[0]:#.3g}."
        )
        return Problem(
            f"{output}Among {story.exposed if at else story.unexposed}, find the odds ratio for "
            f"{years} more years in the area.",
            first_step(step, question.also({"k-ignored": exp(other + at * product)})),
            f"answer = np.exp({years} * {f'({other} + {product})' if at else other})",
        )
    question = ask.printed_interaction_odds_ratio(main, other, product, years - centre)
    if centre:
        question = question.also({"centre-forgotten": exp(main + years * product)})
        question = first_step(f"Subtract {centre} from the years, as the model does.", question)
    return Problem(
        f"{output}Find the odds ratio for {story.versus()}, when both have lived in the area for "
        f"{years} years.",
        question,
        f"answer = np.exp({main} + {f'({years} - {centre})' if centre else years} * {product})",
    )


def odds_ratio_in_subgroup(rng: random.Random) -> Problem:
    story, at = tell_story(rng), rng.choice([0, 1, 1])
    main, other = rng.randint(130, 290) / 100, rng.randint(120, 220) / 100
    product = rng.choice([rng.randint(35, 70), rng.randint(140, 240)]) / 100
    table = _table(
        story, "female", "exp(coefficient)", [rng.randint(8, 30) / 100, main, other, product]
    )
    among, versus = "females" if at else "males", story.versus()
    if rng.random() < 0.4:  # The same product term serves the other variable.
        among, versus = story.exposed if at else story.unexposed, "females against males"
        main, other = other, main
    return Problem(
        f"A fictional paper models {story.outcome}. {story.coding}, and `female` is 1 for females "
        f"and 0 for males.\n\n{table}\n\nAmong {among}, what is the odds ratio for {versus}?",
        ask.printed_interaction_odds_ratio(log(main), log(other), log(product), at).but(
            working=f"Exponentiated rows multiply: {main} × {product} = {main * product:#.3g}."
            if at
            else f"The product column is 0 for {among}, which leaves the main effect, {main}."
        ),
        f"answer = {main} * {product}" if at else f"answer = {main}  # The product column is 0.",
    )


def standard_error_from_output(rng: random.Random) -> Problem:
    story, at = tell_story(rng), rng.randint(3, 9)
    main, product = rng.randint(25, 60) / 100, rng.randint(40, 95) / 1000
    covariance = round(-rng.uniform(0.6, 0.85) * main * product, 4)
    slopes = rng.randint(30, 110) / 100, rng.choice([1, -1]) * rng.randint(60, 190) / 1000
    if rng.random() < 0.5:
        heading, spreads = "Standard error", [main, product]
        variance = f"{main}**2 + {at}**2 * {product}**2"
        question = ask.printed_interaction_standard_error(main, product, covariance, at)
    else:
        heading, spreads = "Variance", [round(main**2, 3), round(product**2, 4)]
        variance = f"{spreads[0]} + {at}**2 * {spreads[1]}"
        main, product = map(sqrt, spreads)
        question = ask.printed_interaction_standard_error(main, product, covariance, at)
        start, rule, end = question.hints
        question = question.but(
            hints=[start, rule.partition(" Square")[0], end],
            working=f"The square root of {spreads[0]} + {at}² × {spreads[1]} + 2 × {at} × "
            f"({covariance}) is {question.right_answer()[0]:#.3g}.",
        )
    x = story.exposure_column
    output = (
        f"{_opening(story)}\n\n| Term | Coefficient | {heading} |\n|:--|--:|--:|\n"
        f"| `{x}` | {slopes[0]} | {spreads[0]} |\n| `{x}:years` | {slopes[1]} | {spreads[1]} |\n\n"
        f"The covariance of these two rows is {covariance}. The comparison is {story.versus()}, "
        f"at {at} years."
    )
    code = f"se = np.sqrt({variance} + 2 * {at} * {covariance})\n"
    if rng.random() < 0.5:
        asked = "Find the standard error of the log odds ratio."
        return Problem(f"{output} {asked}", question, f"{code}answer = se")
    step = f"Add the main effect and {at} times the product term."
    return Problem(
        f"{output} Find the 95% Wald interval for the odds ratio, as `[lower, upper]`.",
        interval_from_error(slopes[0] + at * slopes[1], question, step),
        f"{code}log_or = {slopes[0]} + {at} * {slopes[1]}\n{LIMITS_CODE}",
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
        f"{story.outcome}. {story.coding}, and `years` is time lived in the area. Fit a logistic "
        f"regression on both and their product. Find the odds ratio for {story.versus()} at "
        f"{high} years"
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
    gap *= rng.choice([1, -0.5])  # The exposure may protect.
    risks = expit(-1.5 + rng.uniform(0.06, 0.1) * data["years"] + gap * data["exposed"])
    totals = rng.sample(range(150, 300), 8)
    return data.assign(cases=(risks * totals).round().astype(int), total=totals)


def _opening(story: Story) -> str:
    return (
        f"A fictional model of {story.outcome} has two variables and their product. "
        f"{story.coding}, and `years` is time lived in the area."
    )


def _table(story: Story, modifier: str, heading: str, values: list[float]) -> str:
    terms = ["Intercept", story.exposure_column, modifier, f"{story.exposure_column}:{modifier}"]
    rows = [f"| `{term}` | {value} |" for term, value in zip(terms, values, strict=True)]
    return "\n".join([f"| Term | {heading} |", "|:--|--:|", *rows])
