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
    story = tell_story(rng)
    ratio = rng.choice([rng.randint(25, 70) / 10, rng.randint(15, 40) / 100])
    low, high = rng.randint(5, 15), rng.randint(45, 70)
    sizes, risks = rng.sample(range(100, 900, 50), 2), [low / 100, high / 100]
    measure = rng.choice(["marginal odds ratio", *_MEASURES])
    kind, formula = _MEASURES[measure]
    in_study = kind(ask.mixed_population(ratio, risks, sizes))
    whom, question, weights = f"Average over all {sum(sizes):,} people.", in_study, f"{sizes}"
    if rng.random() < 0.4:
        share = rng.choice([15, 20, 25, 30, 70, 75, 80])
        whom = f"Average over the people of a town, where {share}% are older."
        question = kind(ask.mixed_population(ratio, risks, [100 - share, share]))
        question = question.also({"other-group": in_study.right})
        weights = f"[100 - {share}, {share}]"
    return Problem(
        f"A fictional study has {sizes[0]} younger people and {sizes[1]} older people. For "
        f"{story.unexposed}, the risk of {story.outcome} is {low}% if younger, and {high}% if "
        f"older. At each age, the odds ratio for {story.versus()} is {ratio}. {whom} Find the "
        f"{measure}, for the same comparison.",
        question,
        f"risks = np.array({risks})\nodds = {ratio} * risks / (1 - risks)\nweights = {weights}\n"
        "p1 = np.average(odds / (1 + odds), weights=weights)\n"
        f"p0 = np.average(risks, weights=weights)\nanswer = {formula}",
    )


def from_printed_model(rng: random.Random) -> Problem:
    story, sizes = tell_story(rng), rng.sample(range(40, 400, 10), 3)
    intercept, slope, step = (
        rng.randint(*ends) / 100 for ends in [(-380, -280), (70, 160), (90, 150)]
    )
    grades = [0, 1, 2]
    people = ask.mixed_population(np.exp(slope), expit(intercept + step * np.array(grades)), sizes)
    asked, question, formula = rng.choice(
        [
            (f"risk if they were all {story.exposed}", ask.standardised_risk(people), "p1"),
            (
                f"risk if they were all {story.unexposed}",
                ask.standardised_risk(people.reversed()),
                "p0",
            ),
            (
                f"risk difference for {story.versus()}",
                ask.standardised_difference(people),
                "p1 - p0",
            ),
        ]
    )
    x = story.exposure_column
    log_odds = f"{intercept} + {slope} * {x} + {step} * "
    code = "".join(
        f'odds = np.exp({log_odds.replace(x, str(value))}problem.data["grade"])\n'
        f'p{value} = np.average(odds / (1 + odds), weights=problem.data["people"])\n'
        for value in (1, 0)
        if f"p{value}" in formula
    )
    return Problem(
        f"In a fictional study, the log-odds of {story.outcome} are `{log_odds}grade`, where "
        f"{story.coding}. `problem.data` counts the people at each `grade` of a medical test. Find "
        f"the standardised {asked}, as a proportion.",
        question,
        f"{code}answer = {formula}",
        pd.DataFrame({"grade": grades, "people": sizes}),
    )


def from_four_risks(rng: random.Random) -> Problem:
    story, neither = tell_story(rng), rng.choice([2, 4, 5])
    first, second = (neither + extra for extra in rng.sample(range(3, 16), 2))
    both = max(first, second) + rng.randint(2, 30)
    question = ask.excess_risk(both / 100, first / 100, second / 100, neither / 100)
    if rng.random() < 0.5:
        heading, cells = "risk", [f"{n}%" for n in (neither, second, first, both)]
        code = f"both, first, second = np.array([{both}, {first}, {second}]) / {neither}"
    else:
        heading, cells = "risk ratio", [f"{n / neither:g}" for n in (neither, second, first, both)]
        code = f"both, first, second = {cells[3]}, {cells[2]}, {cells[1]}"
        hints = [
            "These are risk ratios already, so there is nothing to divide.",
            question.hints[-1],
        ]
        question = question.without("reri-from-odds", "reri-not-relative").but(hints=hints)
    rows = [
        f"| {story.unexposed.capitalize()} | {cells[0]} | {cells[1]} |\n",
        f"| {story.exposed.capitalize()} | {cells[2]} | {cells[3]} |\n",
    ]
    return Problem(
        f"A fictional paper gives the {heading} of {story.outcome} in four groups.\n\n"
        f"| | Good health | Poor health |\n|:--|--:|--:|\n{''.join(rng.sample(rows, 2))}\n"
        "The group with the lowest risk is the reference. Find the relative excess risk due to "
        "interaction (RERI).",
        question,
        f"{code}\nanswer = (both - 1) - (first - 1) - (second - 1)",
    )
