"""Practice for lesson 1: probability, odds and log-odds."""

import random

import pandas as pd

from oddslab.tutor import kinds as ask
from oddslab.tutor.problems import Problem
from oddslab.tutor.problems.stories import tell_story, two_groups

_FROM_PROBABILITY = {
    "odds": (ask.odds, "p / (1 - p)"),
    "log-odds": (ask.log_odds, "np.log(p / (1 - p))"),
}


def from_counts(rng: random.Random) -> Problem:
    story, (first, second) = tell_story(rng), two_groups(rng)
    scale = rng.choice(list(_FROM_PROBABILITY))
    kind, formula = _FROM_PROBABILITY[scale]
    column = story.outcome_column
    rows = [
        (story.exposed, first.events, first.total),
        (story.unexposed, second.events, second.total),
    ]
    rng.shuffle(rows)
    return Problem(
        f"`problem.data` counts the people in a fictional study, and `{column}` is the number with "
        f"{story.outcome}. What are the {scale} of {story.outcome} among {story.exposed}?",
        kind(first).also({"other-group": kind(second).right}),
        f'row = problem.data.set_index("group").loc["{story.exposed}"]\n'
        f'p = row["{column}"] / row["total"]\nanswer = {formula}',
        pd.DataFrame(rows, columns=["group", column, "total"]),
    )


def from_percentage(rng: random.Random) -> Problem:
    story, percent = tell_story(rng), rng.choice([*range(8, 46), *range(55, 86)])
    scale = rng.choice(list(_FROM_PROBABILITY))
    kind, formula = _FROM_PROBABILITY[scale]
    return Problem(
        f"A fictional paper reports {story.outcome} in {percent}% of {story.exposed}. "
        f"What are the {scale}?",
        kind(percent / 100),
        f"p = {percent} / 100\nanswer = {formula}",
    )


def from_odds(rng: random.Random) -> Problem:
    story, odds = tell_story(rng), rng.choice([rng.randint(12, 90), rng.randint(110, 400)]) / 100
    return Problem(
        f"A fictional paper gives the odds of {story.outcome} among {story.exposed} as {odds}. "
        "What is the probability, as a proportion?",
        ask.probability_from_odds(odds),
        f"answer = {odds} / (1 + {odds})",
    )


def from_log_odds(rng: random.Random) -> Problem:
    story, log_odds = tell_story(rng), rng.choice([-1, -1, 1]) * rng.randint(20, 220) / 100
    total = rng.randrange(200, 2000, 50)
    wanted, question, formula = rng.choice(
        [
            ("What are the odds?", ask.odds_from_log_odds(log_odds), "odds"),
            (
                "What is the probability, as a proportion?",
                ask.probability_from_log_odds(log_odds),
                "odds / (1 + odds)",
            ),
            (
                f"How many cases would you expect among {total:,} of them?",
                ask.expected_count(log_odds, total),
                f"{total} * odds / (1 + odds)",
            ),
        ]
    )
    return Problem(
        f"In a fictional study, the log-odds of {story.outcome} among {story.exposed} are "
        f"{log_odds}. {wanted}",
        question,
        f"odds = np.exp({log_odds})\nanswer = {formula}",
    )
