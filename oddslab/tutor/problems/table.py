"""Practice for lesson 2: the 2×2 table."""

import random

from oddslab.tutor import kinds as ask
from oddslab.tutor.problems import Problem
from oddslab.tutor.problems.stories import (
    either_way,
    first_step,
    people_rows,
    tell_counts,
    tell_story,
    two_groups,
)

_MEASURES = {
    "odds ratio": (ask.table_odds_ratio, "(p1 / (1 - p1)) / (p0 / (1 - p0))"),
    "risk ratio": (ask.risk_ratio, "p1 / p0"),
    "risk difference (as a proportion)": (ask.risk_difference, "p1 - p0"),
}


def from_counts(rng: random.Random) -> Problem:
    story, sign, measure = tell_story(rng), either_way(rng), rng.choice(["odds ratio", *_MEASURES])
    counts, (kind, formula) = tell_counts(story, rng), _MEASURES[measure]
    risks = ", ".join(["a / (a + b)", "c / (c + d)"][::sign])
    return Problem(
        f"{counts.text}Find the {measure} of {story.outcome}, for {story.versus(sign)}.",
        kind(*[counts.first, counts.second][::sign]),
        f"{counts.code}p1, p0 = {risks}\nanswer = {formula}",
    )


def from_rows(rng: random.Random) -> Problem:
    story, sign, measure = tell_story(rng), either_way(rng), rng.choice(["odds ratio", *_MEASURES])
    groups, (kind, formula) = two_groups(rng), _MEASURES[measure]
    x, y = story.exposure_column, story.outcome_column
    data, event = people_rows(story, groups, rng).astype({y: int}), rng.choice([1, 1, 0])
    if not event:
        data, y = data.assign(well=1 - data[y]).drop(columns=y), "well"
    top, bottom = ["Yes", "No"][::sign]
    return Problem(
        f"`problem.data` has a row for each person in a fictional study that lasted a year. `{x}` "
        f"is Yes for {story.exposed}, and `{y}` is 1 for those who "
        f"{'had' if event else 'did *not* have'} {story.outcome}. Find the {measure} of "
        f"{story.outcome}, for {story.versus(sign)}.",
        kind(*groups[::sign]),
        f'table = pd.crosstab(problem.data["{x}"], problem.data["{y}"])\n'
        f"risks = table[{event}] / (table[0] + table[1])\n"
        f'p1, p0 = risks["{top}"], risks["{bottom}"]\nanswer = {formula}',
        data,
    )


def as_a_percentage(rng: random.Random) -> Problem:
    story, sign = tell_story(rng), rng.choice([1, -1, -1])
    change = rng.choice([-rng.randint(15, 70), rng.randint(25, 190)])
    ratio = (100 + change) / 100
    given, code = rng.choice(
        [
            (f"gives an odds ratio of {ratio} for {story.outcome}, for {story.versus()}", ratio),
            (
                f"says that the odds of {story.outcome} are {abs(change)}% "
                f"{'higher' if change > 0 else 'lower'} in {story.exposed} than in "
                f"{story.unexposed}",
                f"1 {'+' if change > 0 else '-'} {abs(change)} / 100",
            ),
        ][: 1 if sign > 0 else 2]
    )
    question = ask.percent_change(ratio**sign)
    step = "The question has the groups the other way round, so divide 1 by the odds ratio."
    return Problem(
        f"A fictional paper {given}. By how many per cent do the odds differ, for "
        f"{story.versus(sign)}? Give a negative number if they are lower.",
        question if sign > 0 else first_step(step, question),
        f"ratio = {code}\nanswer = 100 * ({'1 / ' * (sign < 0)}ratio - 1)",
    )
