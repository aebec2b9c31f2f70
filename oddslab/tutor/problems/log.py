"""Practice for lesson 10: a logged predictor."""

import random
from math import e, exp, log

import numpy as np
import pandas as pd
from scipy.special import expit

from oddslab.stats.fitting import fit
from oddslab.tutor import kinds as ask
from oddslab.tutor.problems import Problem
from oddslab.tutor.problems.stories import Story, either_way, first_step, tell_story

# Each change in words, as a factor, and as code for that factor.
_CHANGES = {
    "twice": (2, "2"),
    "five times": (5, "5"),
    "half of": (0.5, "1 / 2"),
    "25% more than": (1.25, "1 + 25 / 100"),
    "30% less than": (0.7, "1 - 30 / 100"),
}
_LOGS = {"natural log": ("log", e), "base-2 log": ("log2", 2), "base-10 log": ("log10", 10)}


def odds_ratio_for_multiple(rng: random.Random) -> Problem:
    story, slope, change = tell_story(rng), _slope(rng), rng.choice(list(_CHANGES))
    name = rng.choice(["natural log", *_LOGS])
    (function, base), (factor, code) = _LOGS[name], _CHANGES[change]
    return Problem(
        f"{_opening(story, name)} The slope is {slope}. {_two_people(story, change)} Find the odds "
        "ratio for A against B.",
        ask.odds_ratio_for_factor(slope, factor, base=base),
        f"answer = np.exp({slope} * np.{function}({code}))",
    )


def odds_ratio_between_values(rng: random.Random) -> Problem:
    story, slope, name = tell_story(rng), _slope(rng), rng.choice(list(_LOGS))
    (function, base), (first, second) = _LOGS[name], _two_values(rng)
    given, code = f"The slope is {slope}.", f"{slope}"
    question = ask.odds_ratio_for_factor(slope, first, second, base)
    if rng.random() < 0.4:
        ratio = round(exp(slope), 2)
        given, code = f"Its table has exp(slope), which is {ratio}.", f"np.log({ratio})"
        question = ask.odds_ratio_for_factor(log(ratio), first, second, base)
        question = first_step("Get the slope back with `np.log`.", question)
    return Problem(
        f"{_opening(story, name)} {given} Find the odds ratio for {first} {story.unit} against "
        f"{second} {story.unit}.",
        question,
        f"answer = np.exp({code} * (np.{function}({first}) - np.{function}({second})))",
    )


def interval_for_multiple(rng: random.Random) -> Problem:
    story, slope, error = tell_story(rng), _slope(rng), rng.randint(150, 300) / 1000
    change = rng.choice(list(_CHANGES))
    factor, code = _CHANGES[change]
    question = ask.interval_for_factor(slope, error, factor)
    return Problem(
        f"{_opening(story)} The slope is {slope}, with a standard error of {error}. "
        f"{_two_people(story, change)} Find the 95% Wald interval for the odds ratio of A against "
        "B, as `[lower, upper]`.",
        first_step(
            f"A's value is B's multiplied by a factor of {factor}.",
            question.but(hints=[*question.hints, "Put the lower result first."]),
        ),
        f"limits = {slope} + np.array([-1.96, 1.96]) * {error}\nfactor = {code}\n"
        f"answer = {'factor**limits' if factor > 1 else 'np.sort(factor**limits)'}",
    )


def change_of_multiple(rng: random.Random) -> Problem:
    story, ratio = tell_story(rng), rng.choice([rng.randint(125, 260), rng.randint(45, 80)]) / 100
    first, second = _two_values(rng)
    change = rng.choice([name for name in _CHANGES if name != "twice"])
    factor, code, people = rng.choice(
        [
            (*_CHANGES[change], _two_people(story, change)),
            (
                first / second,
                f"{first} / {second}",
                f"Person A's {story.measure} is {first} {story.unit}, and person B's is {second}.",
            ),
        ]
    )
    if rng.random() < 0.6:
        per, function = "doubles", "log2"
        question = ask.odds_ratio_from_doubling(ratio, factor)
    else:
        per, function = "is multiplied by 10", "log10"
        step = "The natural log of that odds ratio is the slope on a base-10 log."
        question = first_step(step, ask.odds_ratio_for_factor(log(ratio), factor, base=10))
    return Problem(
        f"{_opening(story, 'log')} It reports an odds ratio of {ratio} each time that this {per}. "
        f"{people} Find the odds ratio for A against B.",
        question,
        f"answer = {ratio} ** np.{function}({code})",
    )


def odds_ratio_from_data(rng: random.Random) -> Problem:
    story, values = tell_story(rng), np.array([5, 10, 20, 40, 80, 160])
    column, totals = story.measure_column, rng.sample(range(80, 200), 6)
    risks = expit(rng.uniform(-1, 0) + rng.uniform(0.5, 0.9) * np.log(values / 30))
    data = pd.DataFrame({column: values, "cases": (risks * totals).round().astype(int)})
    data["total"] = totals
    first, second = _two_values(rng)
    model = fit(f"cases ~ log({column})", data, trials="total")
    return Problem(
        f"`problem.data` counts people in a fictional study: `cases` of `total` had "
        f"{story.outcome}, and `{column}` is their {story.measure}, in {story.unit}. Fit a "
        "logistic regression on its log. "
        f"Find the odds ratio for {first} {story.unit} against {second} {story.unit}.",
        ask.odds_ratio(ask.compare(model, column, first, second)),
        'data = problem.data.assign(others=problem.data["total"] - problem.data["cases"])\n'
        f'formula = "cases + others ~ np.log({column})"\n'
        "fit = smf.glm(formula, data, family=sm.families.Binomial()).fit()\n"
        f'answer = ({first} / {second}) ** fit.params["np.log({column})"]',
        data,
    )


def _opening(story: Story, logarithm: str = "natural log") -> str:
    return (
        f"A fictional paper models {story.outcome} by logistic regression on the {logarithm} of "
        f"{story.measure}, in {story.unit}."
    )


def _two_people(story: Story, change: str) -> str:
    return f"Person A's {story.measure} is {change} person B's."


def _two_values(rng: random.Random) -> list[int]:
    low = rng.randrange(10, 35, 5)
    return [low + rng.randrange(20, 60, 5), low][:: either_way(rng)]


def _slope(rng: random.Random) -> float:
    return rng.choice([1, 1, -1]) * rng.randint(55, 185) / 100
