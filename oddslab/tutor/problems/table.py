"""Practice for lesson 2: the 2×2 table."""

import random

import pandas as pd

from oddslab.tutor import kinds as ask
from oddslab.tutor.problems import Problem
from oddslab.tutor.problems.stories import Story, tell_story, two_groups

_MEASURES = {
    "odds ratio": (ask.table_odds_ratio, "(p1 / (1 - p1)) / (p0 / (1 - p0))"),
    "risk ratio": (ask.risk_ratio, "p1 / p0"),
    "risk difference (as a proportion)": (ask.risk_difference, "p1 - p0"),
}


def from_counts(rng: random.Random) -> Problem:
    story, (first, second) = tell_story(rng), two_groups(rng)
    measure = rng.choice(["odds ratio", *_MEASURES])
    kind, formula = _MEASURES[measure]
    return Problem(
        f"{_counts(story, first, second, rng)} Find the {measure} of {story.outcome} "
        f"for {story.exposed} against {story.unexposed}.",
        kind(first, second),
        f"p1 = {first.events} / {first.total}\np0 = {second.events} / {second.total}\n"
        f"answer = {formula}",
    )


def from_rows(rng: random.Random) -> Problem:
    story, (first, second) = tell_story(rng), two_groups(rng)
    rows = [
        (label, int(person < group.events))
        for label, group in (("Yes", first), ("No", second))
        for person in range(group.total)
    ]
    rng.shuffle(rows)
    x, y = story.exposure_column, story.outcome_column
    return Problem(
        f"`problem.data` has a row for each person in a fictional study, and `{y}` is 1 for "
        f"{story.outcome}. Find the odds ratio of {story.outcome} for {story.exposed} "
        f"(`{x}` is Yes) against {story.unexposed}.",
        ask.table_odds_ratio(first, second),
        f'table = pd.crosstab(problem.data["{x}"], problem.data["{y}"])\n'
        'odds = table[1] / table[0]\nanswer = odds["Yes"] / odds["No"]',
        pd.DataFrame(rows, columns=[x, y]),
    )


def reversed_percentage(rng: random.Random) -> Problem:
    story, ratio = tell_story(rng), rng.randint(30, 85) / 100
    return Problem(
        f"A fictional paper gives an odds ratio of {ratio} for {story.outcome}, in {story.exposed} "
        f"against {story.unexposed}. By how many per cent are the odds *higher* in "
        f"{story.unexposed} than in {story.exposed}?",
        ask.percent_change(1 / ratio),
        f"reversed_or = 1 / {ratio}\nanswer = 100 * (reversed_or - 1)",
    )


def _counts(story: Story, first: ask.Group, second: ask.Group, rng: random.Random) -> str:
    groups = [
        f"{first.events} of {first.total} {story.exposed}",
        f"{second.events} of {second.total} {story.unexposed}",
    ]
    rng.shuffle(groups)  # So that the order of the question has to be read.
    return f"A fictional study found {story.outcome} in {' and in '.join(groups)}."
