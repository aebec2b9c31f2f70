"""Practice for lesson 3: from an odds ratio and a baseline risk back to people."""

import random

import pandas as pd

from oddslab.tutor import kinds as ask
from oddslab.tutor.problems import Problem
from oddslab.tutor.problems.stories import Story, tell_story, two_groups


def new_risk(rng: random.Random) -> Problem:
    story, ratio, baseline = tell_story(rng), _odds_ratio(rng), _baseline(rng)
    return Problem(
        f"{_paper(story, ratio, baseline)} What is the risk in {story.exposed}, as a proportion?",
        ask.risk_after(ratio, baseline),
        f"{_three_steps(ratio, baseline)}\nanswer = risk",
    )


def implied_comparison(rng: random.Random) -> Problem:
    story, ratio, baseline = tell_story(rng), _odds_ratio(rng), _baseline(rng)
    measure, kind, sign = rng.choice(
        [
            ("risk ratio", ask.risk_ratio_after, "/"),
            ("risk difference (as a proportion)", ask.risk_difference_after, "-"),
        ]
    )
    return Problem(
        f"{_paper(story, ratio, baseline)} Find the {measure} for {story.exposed} "
        f"against {story.unexposed}.",
        kind(ratio, baseline),
        f"{_three_steps(ratio, baseline)}\nanswer = risk {sign} {baseline}",
    )


def needed_from_trial(rng: random.Random) -> Problem:
    story = tell_story(rng)
    treated, control = sorted(two_groups(rng), key=lambda group: group.risk)
    column = story.outcome_column
    rows = [
        ("Programme", treated.events, treated.total),
        ("Usual care", control.events, control.total),
    ]
    return Problem(
        f"A fictional randomised trial tested a programme to prevent {story.outcome} in "
        f"{story.exposed}. In `problem.data`, `{column}` counts those who had the outcome. "
        "Find the number needed to treat, and leave it unrounded.",
        ask.number_needed_to_treat(treated.risk, control.risk),
        f'arms = problem.data.set_index("arm")\nrisks = arms["{column}"] / arms["total"]\n'
        'answer = 1 / (risks["Usual care"] - risks["Programme"])',
        pd.DataFrame(rows, columns=["arm", column, "total"]),
    )


def needed_from_odds_ratio(rng: random.Random) -> Problem:
    story, ratio, baseline = tell_story(rng), rng.randint(25, 75) / 100, _baseline(rng)
    return Problem(
        f"In a fictional trial, a prevention programme had an odds ratio of {ratio} for "
        f"{story.outcome}, against usual care. Suppose that this holds for {story.exposed}, whose "
        f"risk with usual care is {baseline:.0%}. Find their number needed to treat, and leave it "
        "unrounded.",
        ask.number_needed_after(ratio, baseline),
        f"{_three_steps(ratio, baseline)}\nanswer = 1 / ({baseline} - risk)",
    )


def _odds_ratio(rng: random.Random) -> float:
    return rng.choice([rng.randint(25, 75) / 100, rng.randint(14, 50) / 10])


def _baseline(rng: random.Random) -> float:
    return rng.randint(8, 65) / 100


def _paper(story: Story, ratio: float, baseline: float) -> str:
    return (
        f"A fictional paper gives an odds ratio of {ratio} for {story.outcome}, in {story.exposed} "
        f"against {story.unexposed}. The risk in {story.unexposed} is {baseline:.0%}."
    )


def _three_steps(ratio: float, baseline: float) -> str:
    return f"odds = {baseline} / (1 - {baseline}) * {ratio}\nrisk = odds / (1 + odds)"
