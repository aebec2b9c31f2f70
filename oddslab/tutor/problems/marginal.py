"""Practice for lesson 11: standardised risks, marginal odds ratios and additive interaction."""

import random

import numpy as np
import pandas as pd
from scipy.special import expit

from oddslab.tutor import kinds as ask
from oddslab.tutor.problems import Problem
from oddslab.tutor.problems.stories import tell_story

_MEASURES = {
    "marginal odds ratio": (ask.marginal_odds_ratio, "(p1 / (1 - p1)) / (p0 / (1 - p0))"),
    "standardised risk ratio": (ask.standardised_ratio, "p1 / p0"),
    "standardised risk difference (as a proportion)": (ask.standardised_difference, "p1 - p0"),
}


def from_two_strata(rng: random.Random) -> Problem:
    story, ratio = tell_story(rng), rng.randint(25, 70) / 10
    low, high = rng.randint(5, 15), rng.randint(45, 70)
    sizes = rng.sample(range(100, 900, 50), 2)
    measure = rng.choice(["marginal odds ratio", *_MEASURES])
    kind, formula = _MEASURES[measure]
    risks = [low / 100, high / 100]
    return Problem(
        f"A fictional study has {sizes[0]} people at one site and {sizes[1]} at another. Among "
        f"{story.unexposed}, the risk of {story.outcome} is {low}% at the first and {high}% at the "
        f"second. At each site, {story.exposed} have {ratio} times the odds. Over all "
        f"{sum(sizes):,} people, find the {measure} for {story.exposed} against {story.unexposed}.",
        kind(ask.mixed_population(ratio, risks, sizes)),
        f"risks = np.array({risks})\nodds = {ratio} * risks / (1 - risks)\n"
        f"p1 = np.average(odds / (1 + odds), weights={sizes})\n"
        f"p0 = np.average(risks, weights={sizes})\nanswer = {formula}",
    )


def from_printed_model(rng: random.Random) -> Problem:
    story, sizes = tell_story(rng), rng.sample(range(40, 400, 10), 3)
    intercept, slope, step = (
        rng.randint(*ends) / 100 for ends in [(-380, -280), (70, 160), (90, 150)]
    )
    grades = [0, 1, 2]
    people = ask.mixed_population(np.exp(slope), expit(intercept + step * np.array(grades)), sizes)
    x = story.exposure_column
    return Problem(
        f"In a fictional study, the log-odds of {story.outcome} are "
        f"`{intercept} + {slope} * {x} + {step} * grade`, where `{x}` is 1 for {story.exposed}. "
        "`problem.data` counts the people at each `grade` of a screening test. Find the "
        f"standardised risk if they were all {story.exposed}, as a proportion.",
        ask.standardised_risk(people),
        f'log_odds = {intercept} + {slope} + {step} * problem.data["grade"]\n'
        'answer = np.average(1 / (1 + np.exp(-log_odds)), weights=problem.data["people"])',
        pd.DataFrame({"grade": grades, "people": sizes}),
    )


def from_four_risks(rng: random.Random) -> Problem:
    story, neither = tell_story(rng), rng.randint(2, 8)
    first, second = (neither + extra for extra in rng.sample(range(3, 16), 2))
    both = max(first, second) + rng.randint(2, 30)
    return Problem(
        f"A fictional paper gives the risk of {story.outcome}. Among {story.unexposed} it is "
        f"{neither}% when {story.measure} is below the median, and {second}% when it is above. "
        f"Among {story.exposed}, the same two risks are {first}% and {both}%. Taking the lowest "
        "risk as the reference, find the relative excess risk due to interaction (RERI).",
        ask.excess_risk(both / 100, first / 100, second / 100, neither / 100),
        f"both, first, second = np.array([{both}, {first}, {second}]) / {neither}\n"
        "answer = (both - 1) - (first - 1) - (second - 1)",
    )
