"""Practice for lesson 4: fitting and reading a model with one binary predictor."""

import random
from math import exp

import pandas as pd

from oddslab.tutor import kinds as ask
from oddslab.tutor.problems import Problem
from oddslab.tutor.problems.stories import (
    Story,
    either_way,
    first_step,
    people_rows,
    tell_counts,
    tell_story,
    two_groups,
)

_REVERSED = "The question has the group coded 0 first, so change the sign of the slope."


def from_output(rng: random.Random) -> Problem:
    story, sign = tell_story(rng), either_way(rng)
    output, intercept, slope = _output(story, rng)
    ratio = ask.slope_odds_ratio(intercept + slope * (sign < 0), sign * slope)
    percent = ask.percent_change(exp(sign * slope)).also({"pct-from-beta": 100 * sign * slope})
    percent = first_step("Turn the slope into an odds ratio first.", percent)
    if sign < 0:
        ratio, percent = first_step(_REVERSED, ratio), first_step(_REVERSED, percent)
    exposed = ask.exposed_risk(intercept, slope)
    unexposed = ask.probability_from_log_odds(intercept).also({"other-group": exposed.right})
    code = f"intercept, slope = {intercept}, {slope}\n"
    log_ratio = "slope" if sign > 0 else "-slope"
    wanted, question, solution = rng.choice(
        [
            (f"Find the odds ratio for {story.versus(sign)}.", ratio, f"np.exp({log_ratio})"),
            (
                f"By how many per cent do the odds differ, for {story.versus(sign)}? "
                "Give a negative number if they are lower.",
                percent,
                f"100 * (np.exp({log_ratio}) - 1)",
            ),
            (
                f"Find the risk in {story.exposed}, as a proportion.",
                exposed,
                "np.exp(intercept + slope) / (1 + np.exp(intercept + slope))",
            ),
            (
                f"Find the risk in {story.unexposed}, as a proportion.",
                first_step("For the group coded 0, the log-odds are the intercept.", unexposed),
                "np.exp(intercept) / (1 + np.exp(intercept))",
            ),
        ]
    )
    return Problem(output + wanted, question, f"{code}answer = {solution}")


def name_the_number(rng: random.Random) -> Problem:
    story = tell_story(rng)
    meanings = [
        f"The log-odds among {story.unexposed}",
        f"The log-odds among {story.exposed}",
        f"The log of the odds ratio for {story.versus()}",
        f"The log of the odds ratio for {story.versus(-1)}",
    ]
    # For each number, the mistake that choosing each of those meanings shows.
    number, mistakes, working = rng.choice(
        [
            (
                "the number in the `Intercept` row",
                [ask.RIGHT, "intercept-is-exposed", "beta-is-intercept", "logit-called-log-or"],
                "The intercept is the log-odds of the group coded 0. It compares nobody.",
            ),
            (
                f"the number in the `{story.exposure_column}` row",
                ["slope-is-one-group", "slope-is-one-group", ask.RIGHT, "beta-sign"],
                "The slope is the log-odds of the group coded 1, minus those of the group coded 0.",
            ),
            (
                "the sum of the two numbers",
                ["other-group", ask.RIGHT, "logit-called-log-or", "logit-called-log-or"],
                "With the predictor at 1, the log-odds are the intercept plus the slope.",
            ),
        ]
    )
    question = ask.Choice(
        dict(rng.sample(list(zip(meanings, mistakes, strict=True)), 4)),
        hints=[
            "The model says that log-odds = intercept + slope × predictor.",
            "Write that out with the predictor at 0, and then at 1. What is the difference?",
        ],
        working=working,
    )
    return Problem(
        f"{_output(story, rng)[0]}What is {number}?",
        question,
        f'answer = "{question.right_answer()}"',
    )


def reversed_coding(rng: random.Random) -> Problem:
    story = tell_story(rng)
    output, intercept, slope = _output(story, rng)
    groups_swapped = ask.recoded_coefficients(intercept, slope)
    outcome_swapped = ask.Numeric(
        [-intercept, -slope],
        {"groups-swapped": groups_swapped.right_answer(), "outcome-reversed": [intercept, slope]},
        hints=[
            "The odds of not having the outcome are 1 divided by the odds of having it.",
            "The log of 1 / x is minus the log of x. Do that for each group's log-odds.",
        ],
        working="Each group's log-odds change sign, so both coefficients do.",
    )
    change, question, code = rng.choice(
        [
            (f"the predictor is 1 for {story.unexposed}", groups_swapped, "intercept + slope"),
            (f"the outcome is 1 for *not* having {story.outcome}", outcome_swapped, "-intercept"),
        ]
    )
    return Problem(
        f"{output}The model is fitted again with one change: now {change}. Give its coefficients "
        "as `[intercept, slope]`.",
        question,
        f"intercept, slope = {intercept}, {slope}\nanswer = [{code}, -slope]",
    )


def predict_the_output(rng: random.Random) -> Problem:
    story, sign = tell_story(rng), either_way(rng)
    counts = tell_counts(story, rng)
    one, zero = [story.exposed, story.unexposed][::sign]
    odds_1, odds_0 = ["a / b", "c / d"][::sign]
    name, kind, formula = rng.choice(
        [
            ("intercept", ask.table_intercept, f"np.log({odds_0})"),
            ("slope", ask.table_slope, f"np.log({odds_1}) - np.log({odds_0})"),
        ]
    )
    return Problem(
        f"{counts.text}A logistic regression for {story.outcome} has one predictor, which is 1 for "
        f"{one} and 0 for {zero}. What will its {name} be?",
        kind(*[counts.first, counts.second][::sign]),
        f"{counts.code}answer = {formula}",
    )


def fit_rows(rng: random.Random) -> Problem:
    story, groups, sign = tell_story(rng), two_groups(rng), either_way(rng)
    x, y = story.exposure_column, story.outcome_column
    data = people_rows(story, groups, rng)
    question = _in_direction(ask.odds_ratio_from_new_outcome(*groups[::sign]), sign)
    event, is_event = "True", f'problem.data["{y}"]'
    if rng.random() < 0.5:
        data[y] = data[y].map({True: "Yes", False: "No"})
        event, is_event = "Yes", f'({is_event} == "Yes")'
        question = first_step('Compare the outcome column with `== "Yes"`.', question)
    return Problem(
        f"`problem.data` has a row for each person in a fictional study, and `{y}` is {event} for "
        f"those who had {story.outcome}. {_fit_request(story, sign)}",
        question,
        f"people = problem.data.assign(event={is_event}.astype(int))\n"
        f'fit = smf.logit("event ~ {x}", data=people).fit(disp=False)\n{_read_slope(x, sign)}',
        data,
    )


def fit_counts(rng: random.Random) -> Problem:
    story, groups, sign = tell_story(rng), two_groups(rng, rng.random() < 0.3), either_way(rng)
    x, y = story.exposure_column, story.outcome_column
    # Two rows for each group, because statsmodels warns about a fit that is exact.
    rows = []
    for label, group in zip(("Yes", "No"), groups, strict=True):
        events, others = (round(n * rng.uniform(0.3, 0.45)) for n in (group.events, group.others))
        rows.append((label, "North", events, others))
        rows.append((label, "South", group.events - events, group.others - others))
    data = pd.DataFrame(rows, columns=[x, "site", y, "others"])
    question = _in_direction(ask.odds_ratio_from_counts(*groups[::sign]), sign)
    if rng.random() < 0.4:
        rest, counts = "`others` is the number without", "problem.data"
        question = question.but(hints=question.hints[1:])
    else:
        data = data.assign(total=data[y] + data["others"]).drop(columns="others")
        rest = "`total` is the number of people"
        counts = f'problem.data.assign(others=problem.data["total"] - problem.data["{y}"])'
    return Problem(
        f"`problem.data` counts the people at two sites of a fictional study. `{y}` is the number "
        f"with {story.outcome}, and {rest}. {_fit_request(story, sign)}",
        question,
        f"counts = {counts}\n"
        f'fit = smf.glm("{y} + others ~ {x}", data=counts, family=sm.families.Binomial()).fit()\n'
        + _read_slope(x, sign),
        data,
    )


def _output(story: Story, rng: random.Random) -> tuple[str, float, float]:
    """A printed model, with its intercept and slope."""
    intercept, slope = (round(n, 4) for n in ask.coefficients(*two_groups(rng, rng.random() < 0.2)))
    text = (
        f"In a fictional study, {story.coding}. A logistic regression for {story.outcome} prints:"
        f"\n\n```\n{'':12}{'coef':>8}\n{'Intercept':12}{intercept:8.4f}\n"
        f"{story.exposure_column:12}{slope:8.4f}\n```\n\n"
    )
    return text, intercept, slope


def _in_direction(question: ask.Numeric, sign: int) -> ask.Numeric:
    *first, last = question.hints
    return question if sign > 0 else question.but(hints=[*first, f"{_REVERSED} {last}"])


def _fit_request(story: Story, sign: int) -> str:
    x = story.exposure_column
    return (
        f"`{x}` is Yes for {story.exposed}. Fit a logistic regression with `{x}` as its only "
        f"predictor. Find the odds ratio of {story.outcome}, for {story.versus(sign)}."
    )


def _read_slope(predictor: str, sign: int) -> str:
    code = f'answer = np.exp({"-" * (sign < 0)}fit.params["{predictor}[T.Yes]"])'
    return code + "  # The slope is for Yes against No." * (sign < 0)
