"""Practice for lesson 10: a logged predictor."""

import random
from math import e

import numpy as np
import pandas as pd
from scipy.special import expit

from oddslab.stats.fitting import fit
from oddslab.tutor import kinds as ask
from oddslab.tutor.problems import Problem
from oddslab.tutor.problems.stories import Story, tell_story

_CHANGES = {"twice": 2, "four times": 4, "half": 0.5, "25% more than": 1.25, "30% less than": 0.7}
_LOGS = {"natural log": ("log", e), "base-2 log": ("log2", 2), "base-10 log": ("log10", 10)}


def odds_ratio_for_multiple(rng: random.Random) -> Problem:
    story, slope, change = tell_story(rng), _slope(rng), rng.choice(list(_CHANGES))
    return Problem(
        f"{_opening(story)} The slope is {slope}. Find the odds ratio for someone whose "
        f"{story.measure} is {change} another person's.",
        ask.odds_ratio_for_factor(slope, _CHANGES[change]),
        f"answer = np.exp({slope} * np.log({_CHANGES[change]}))",
    )


def odds_ratio_between_values(rng: random.Random) -> Problem:
    story, slope, name = tell_story(rng), _slope(rng), rng.choice(list(_LOGS))
    function, base = _LOGS[name]
    low = rng.randrange(10, 35, 5)
    high = low + rng.randrange(20, 60, 5)
    return Problem(
        f"{_opening(story, name)} The slope is {slope}. Find the odds ratio for {high} "
        f"{story.unit} against {low} {story.unit}.",
        ask.odds_ratio_for_factor(slope, high, low, base),
        f"answer = np.exp({slope} * (np.{function}({high}) - np.{function}({low})))",
    )


def interval_for_multiple(rng: random.Random) -> Problem:
    story, slope, error = tell_story(rng), _slope(rng), rng.randint(150, 300) / 1000
    change = rng.choice(["twice", "four times"])
    return Problem(
        f"{_opening(story)} The slope is {slope}, with a standard error of {error}. Find the 95% "
        f"Wald interval of the odds ratio for someone whose {story.measure} is {change} another "
        "person's, as [lower, upper].",
        ask.interval_for_factor(slope, error, _CHANGES[change]),
        f"limits = {slope} + np.array([-1.96, 1.96]) * {error}\n"
        f"answer = {_CHANGES[change]} ** limits",
    )


def change_of_multiple(rng: random.Random) -> Problem:
    story, ratio = tell_story(rng), rng.randint(125, 260) / 100
    factor = rng.choice([3, 5, 6, 8, 10])
    return Problem(
        f"{_opening(story, 'log')} It reports an odds ratio of {ratio} per doubling. What is the "
        f"odds ratio for someone whose {story.measure} is {factor} times another person's?",
        ask.odds_ratio_from_doubling(ratio, factor),
        f"answer = {ratio} ** np.log2({factor})",
    )


def odds_ratio_from_data(rng: random.Random) -> Problem:
    story, values = tell_story(rng), np.array([5, 10, 20, 40, 80, 160])
    column, totals = story.measure_column, rng.sample(range(80, 200), 6)
    risks = expit(rng.uniform(-1, 0) + rng.uniform(0.5, 0.9) * np.log(values / 30))
    data = pd.DataFrame({column: values, "cases": (risks * totals).round().astype(int)})
    data["total"] = totals
    high, low = rng.choice([(20, 10), (40, 10), (30, 15), (60, 15), (50, 10)])
    model = fit(f"cases ~ log({column})", data, trials="total")
    return Problem(
        f"`problem.data` counts people in a fictional study: `cases` of `total` had "
        f"{story.outcome}, and `{column}` is their {story.measure}. Fit a logistic regression on "
        f"its log. Find the odds ratio for {high} {story.unit} against {low} {story.unit}.",
        ask.odds_ratio(ask.compare(model, column, high, low)),
        'data = problem.data.assign(others=problem.data["total"] - problem.data["cases"])\n'
        f'formula = "cases + others ~ np.log({column})"\n'
        "fit = smf.glm(formula, data, family=sm.families.Binomial()).fit()\n"
        f'answer = ({high} / {low}) ** fit.params["np.log({column})"]',
        data,
    )


def _opening(story: Story, logarithm: str = "natural log") -> str:
    return (
        f"A fictional paper models {story.outcome} by logistic regression on the {logarithm} of "
        f"{story.measure}, in {story.unit}."
    )


def _slope(rng: random.Random) -> float:
    return rng.choice([1, 1, -1]) * rng.randint(55, 185) / 100
