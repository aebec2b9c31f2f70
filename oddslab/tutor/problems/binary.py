"""Practice for lesson 4: fitting and reading a model with one binary predictor."""

import random
from math import exp

import pandas as pd

from oddslab.tutor import kinds as ask
from oddslab.tutor.problems import Problem
from oddslab.tutor.problems.stories import Story, tell_story, two_groups


def from_output(rng: random.Random) -> Problem:
    story, (intercept, slope) = tell_story(rng), _printed_coefficients(rng)
    versus = f"{story.exposed} against {story.unexposed}"
    percent = ask.percent_change(exp(slope)).also({"pct-from-beta": 100 * slope})
    wanted, question, solution = rng.choice(
        [
            (
                f"Find the odds ratio for {versus}.",
                ask.slope_odds_ratio(intercept, slope),
                f"answer = np.exp({slope})",
            ),
            (
                f"Find the risk in {story.exposed}, as a proportion.",
                ask.exposed_risk(intercept, slope),
                f"odds = np.exp({intercept} + {slope})\nanswer = odds / (1 + odds)",
            ),
            (
                f"By how many per cent do the odds differ, for {versus}? "
                "Give a negative number if they are lower.",
                percent.but(hints=["Turn the slope into an odds ratio first.", *percent.hints]),
                f"answer = 100 * (np.exp({slope}) - 1)",
            ),
        ]
    )
    return Problem(f"{_output(story, intercept, slope)}{wanted}", question, solution)


def name_the_intercept(rng: random.Random) -> Problem:
    story, (intercept, slope) = tell_story(rng), _printed_coefficients(rng)
    options = [
        (f"The log-odds of the outcome among {story.unexposed}", ask.RIGHT),
        (f"The log-odds of the outcome among {story.exposed}", "intercept-is-exposed"),
        (f"The log of the odds ratio for {story.exposed}", "beta-is-intercept"),
        (f"The log of the odds ratio for {story.unexposed}", "logit-called-log-or"),
    ]
    rng.shuffle(options)
    question = ask.Choice(
        dict(options),
        hints=[
            "Which scale are a model's coefficients on?",
            "Set the predictor to 0. Who is left?",
        ],
        working="The intercept is the log-odds of the group coded 0. It compares nobody.",
    )
    return Problem(
        f"{_output(story, intercept, slope)}What is the number in the `Intercept` row?",
        question,
        f'answer = "{question.right_answer()}"',
    )


def reversed_coding(rng: random.Random) -> Problem:
    story, (intercept, slope) = tell_story(rng), _printed_coefficients(rng)
    return Problem(
        f"{_output(story, intercept, slope)}The model is fitted again with the two codes "
        "exchanged. Give its coefficients as `[intercept, slope]`.",
        ask.recoded_coefficients(intercept, slope),
        f"intercept, slope = {intercept}, {slope}\nanswer = [intercept + slope, -slope]",
    )


def predict_the_output(rng: random.Random) -> Problem:
    story, (first, second) = tell_story(rng), two_groups(rng)
    name, kind, formula = rng.choice(
        [
            ("intercept", ask.table_intercept, "np.log(odds_0)"),
            ("slope", ask.table_slope, "np.log(odds_1) - np.log(odds_0)"),
        ]
    )
    return Problem(
        f"A fictional study found {story.outcome} in {first.events} of {first.total} "
        f"{story.exposed} (x = 1) and in {second.events} of {second.total} {story.unexposed} "
        f"(x = 0). What {name} will a logistic regression of the outcome on x give?",
        kind(first, second),
        f"odds_1 = {first.events} / ({first.total} - {first.events})\n"
        f"odds_0 = {second.events} / ({second.total} - {second.events})\nanswer = {formula}",
    )


def fit_rows(rng: random.Random) -> Problem:
    story, (first, second) = tell_story(rng), two_groups(rng)
    x, y = story.exposure_column, story.outcome_column
    rows = [
        (label, person < group.events)
        for label, group in (("Yes", first), ("No", second))
        for person in range(group.total)
    ]
    rng.shuffle(rows)
    return Problem(
        f"`problem.data` has a row for each person in a fictional study, and `{y}` is True for "
        f"{story.outcome}. {_fit_request(story)}",
        ask.odds_ratio_from_new_outcome(first, second),
        f'people = problem.data.assign(event=problem.data["{y}"].astype(int))\n'
        f'fit = smf.logit("event ~ {x}", data=people).fit(disp=False)\n'
        f'answer = np.exp(fit.params["{x}[T.Yes]"])',
        pd.DataFrame(rows, columns=[x, y]),
    )


def fit_counts(rng: random.Random) -> Problem:
    story, (first, second) = tell_story(rng), two_groups(rng)
    x, y = story.exposure_column, story.outcome_column
    # Two rows for each group, because statsmodels warns about a fit that is exact.
    rows = []
    for label, group in (("Yes", first), ("No", second)):
        events, others = (round(n * rng.uniform(0.3, 0.45)) for n in (group.events, group.others))
        rows.append((label, "North", events, events + others))
        rows.append((label, "South", group.events - events, group.total - events - others))
    return Problem(
        f"`problem.data` counts the people at two sites of a fictional study, and `{y}` is the "
        f"number with {story.outcome}. Leave `site` out of the model. {_fit_request(story)}",
        ask.odds_ratio_from_counts(first, second),
        f'counts = problem.data.assign(others=problem.data["total"] - problem.data["{y}"])\n'
        f'fit = smf.glm("{y} + others ~ {x}", data=counts, family=sm.families.Binomial()).fit()\n'
        f'answer = np.exp(fit.params["{x}[T.Yes]"])',
        pd.DataFrame(rows, columns=[x, "site", y, "total"]),
    )


def _printed_coefficients(rng: random.Random) -> tuple[float, float]:
    intercept, slope = ask.coefficients(*two_groups(rng))
    return round(intercept, 4), round(slope, 4)


def _output(story: Story, intercept: float, slope: float) -> str:
    x = story.exposure_column
    return (
        f"In a fictional study, `{x}` is 1 for {story.exposed} and 0 for {story.unexposed}. "
        f"A logistic regression for {story.outcome} prints:\n\n"
        f"```\n{'':12}{'coef':>8}\n{'Intercept':12}{intercept:8.4f}\n{x:12}{slope:8.4f}\n```\n\n"
    )


def _fit_request(story: Story) -> str:
    return (
        f"Fit a logistic regression, and find the odds ratio of {story.outcome} for "
        f"{story.exposed} (`{story.exposure_column}` is Yes) against {story.unexposed}."
    )
