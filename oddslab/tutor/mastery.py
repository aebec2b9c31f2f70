"""What a learner knows: each skill's standing, from their first tries at fresh problems.

A lesson's tasks don't count, since they are guided, and can be tried until one choice is left.
"""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from enum import Enum

from oddslab.tutor.progress import HINT, Attempt
from oddslab.tutor.skills import SKILLS, Skill
from oddslab.tutor.verdicts import Outcome

SUCCESSES_NEEDED = 3
# A skill shown on two days is due again after this many. Each further day doubles the wait.
_REVIEW_DAYS = 7


class Level(Enum):
    """How well a skill is known: its words on the course map, and its weight in practice."""

    WEAK = ("needs practice", 6)
    TO_CONFIRM = ("one more today, and it is known", 6)
    DUE = ("✓ known, and due for review", 4)
    LEARNING = ("{right} of {needed} right in a row", 3)
    UNTRIED = ("not tried", 2.5)
    WAITING = ("one more on another day", 0.2)
    KNOWN = ("✓ known", 0.1)

    def __init__(self, words: str, weight: float) -> None:
        self.words, self.weight = words, weight


@dataclass(frozen=True)
class Standing:
    """A learner's record in one skill: the day of each first-try success since the last miss."""

    skill: Skill
    successes: list[date]
    tried: bool

    @property
    def level(self) -> Level:
        if not self.successes:
            return Level.WEAK if self.tried else Level.UNTRIED
        if len(self.successes) < SUCCESSES_NEEDED:
            return Level.LEARNING
        days, since = len(set(self.successes)), (_day(time.time()) - self.successes[-1]).days
        if days == 1:
            return Level.TO_CONFIRM if since else Level.WAITING
        return Level.DUE if since >= _REVIEW_DAYS * 2 ** (days - 2) else Level.KNOWN

    @property
    def known(self) -> bool:
        return self.level in (Level.KNOWN, Level.DUE)

    def __str__(self) -> str:
        return self.level.words.format(right=len(self.successes), needed=SUCCESSES_NEEDED)


def standings(attempts: Iterable[Attempt]) -> dict[str, Standing]:
    """Every skill's standing, by its id. A hint or early rounding is neither success nor miss."""
    successes: dict[str | None, list[date]] = {}
    for attempt in first_tries(attempts).values():
        if attempt.outcome == Outcome.RIGHT:
            successes.setdefault(attempt.skill, []).append(_day(attempt.time))
        elif attempt.outcome not in (HINT, Outcome.ROUNDED_EARLY):
            successes[attempt.skill] = []
    return {s.id: Standing(s, successes.get(s.id, []), s.id in successes) for s in SKILLS}


def first_tries(attempts: Iterable[Attempt]) -> dict[str, Attempt]:
    """The first thing done about each practice problem. An unreadable answer is not a try."""
    first: dict[str, Attempt] = {}
    for attempt in attempts:
        if attempt.problem and attempt.outcome != Outcome.WRONG_FORM:
            first.setdefault(attempt.problem, attempt)
    return first


def news(before: Standing, after: Standing) -> str:
    """What a first-try success has done for its skill."""
    name, right = f"*{after.skill.name}*", len(after.successes)
    if before.known:
        return f"You still know this skill: {name}."
    if after.known:
        return f"**You now know this skill:** {name}. It will come back for review in a week."
    if right < SUCCESSES_NEEDED:
        return f"Right at the first try. That is {right} of {SUCCESSES_NEEDED} in a row for {name}."
    return (
        f"That is **{right} in a row** for {name}, which is enough for today. "
        "Get one more right on another day, and the skill counts as known."
    )


def _day(seconds: float) -> date:
    return date.fromtimestamp(seconds)
