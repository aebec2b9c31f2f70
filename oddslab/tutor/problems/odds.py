"""Practice for lesson 1: probability, odds and log-odds."""

import random

from oddslab.tutor import kinds as ask
from oddslab.tutor.problems import Problem
from oddslab.tutor.problems.stories import first_step, tell_counts, tell_story

_SCALES = {"odds": (ask.odds, "{}"), "log-odds": (ask.log_odds, "np.log({})")}


def from_counts(rng: random.Random) -> Problem:
    story, scale = tell_story(rng), rng.choice(list(_SCALES))
    counts, (kind, formula) = tell_counts(story, rng), _SCALES[scale]
    sides = [(story.exposed, counts.first, "a / b"), (story.unexposed, counts.second, "c / d")]
    (name, group, odds), (_, other, _) = rng.sample(sides, 2)
    return Problem(
        f"{counts.text}What are the {scale} of {story.outcome} among the {name}?",
        kind(group).also({"other-group": kind(other).right}),
        f"{counts.code}answer = {formula.format(odds)}",
    )


def from_percentage(rng: random.Random) -> Problem:
    story, scale = tell_story(rng), rng.choice(list(_SCALES))
    percent = rng.choice([*range(8, 46), *range(55, 86)])
    few, many = rng.randint(25, 95), rng.randint(3, 25)
    p, share, code = rng.choice(
        [
            (percent / 100, f"{percent}% of {story.exposed} had", f"{percent} / 100"),
            (
                1 - percent / 100,
                f"{percent}% of {story.exposed} did *not* have",
                f"1 - {percent} / 100",
            ),
            (few / 1000, f"{few} in every 1,000 {story.exposed} had", f"{few} / 1000"),
            (1 / many, f"one in every {many} {story.exposed} had", f"1 / {many}"),
        ]
    )
    kind, formula = _SCALES[scale]
    return Problem(
        f"In a fictional study, {share} {story.outcome}. What are the {scale} of having "
        f"{story.outcome}?",
        first_step("Start from the probability of having the outcome.", kind(p)),
        f"p = {code}\nanswer = {formula.format('p / (1 - p)')}",
    )


def from_odds(rng: random.Random) -> Problem:
    story, printed = tell_story(rng), rng.choice([rng.randint(12, 90), rng.randint(110, 400)]) / 100
    (sick, well), times = rng.sample(range(2, 14), 2), rng.randint(2, 4)
    outcome, exposed = story.outcome, story.exposed
    odds, told, code, step = rng.choice(
        [
            (printed, f"the odds of {outcome} among {exposed} are {printed}", f"{printed}", ""),
            (
                1 / printed,
                f"the odds of *not* having {outcome} among {exposed} are {printed}",
                f"1 / {printed}",
                "The odds of having the outcome are 1 divided by the odds of not having it.",
            ),
            (
                sick / well,
                f"the odds of {outcome} among {exposed} are {sick} to {well}",
                f"{sick} / {well}",
                "Write the odds as one number, by dividing the first number by the second.",
            ),
            (
                times * printed,
                f"the odds of {outcome} among {story.unexposed} are {printed}. Among {exposed}, "
                f"the odds are {times} times as high",
                f"{times} * {printed}",
                "First multiply, to find the odds in the group that the question asks about.",
            ),
        ]
    )
    question = ask.probability_from_odds(odds)
    return Problem(
        f"In a fictional study, {told}. What is the probability of having {outcome} among "
        f"{exposed}, as a proportion?",
        first_step(step, question) if step else question,
        f"odds = {code}\nanswer = odds / (1 + odds)",
    )


def from_log_odds(rng: random.Random) -> Problem:
    story, log_odds = tell_story(rng), rng.choice([-1, -1, 1]) * rng.randint(20, 320) / 100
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
                f"How many of them would you expect to have {story.outcome}?",
                ask.expected_count(log_odds, total),
                f"{total} * odds / (1 + odds)",
            ),
        ]
    )
    return Problem(
        f"A fictional study has {total:,} {story.exposed}. Their log-odds of {story.outcome} are "
        f"{log_odds}. {wanted}",
        question,
        f"odds = np.exp({log_odds})\nanswer = {formula}",
    )
