"""Fictional studies for practice problems to be about."""

import random
from dataclasses import dataclass

from oddslab.tutor.kinds import Group


@dataclass(frozen=True)
class Story:
    """An observational study. `measure` is a positive quantity that was recorded too."""

    outcome: str
    outcome_column: str
    exposed: str
    unexposed: str
    exposure_column: str
    measure: str
    measure_column: str
    unit: str


_STORIES = """
insomnia | insomnia | night workers | day workers | night_work | caffeine intake | caffeine | mg
back pain | back_pain | drivers | office staff | driver | time in the job | months | months
asthma | asthma | city children | rural children | city | home dust level | dust | µg
knee injury | injury | trail runners | road runners | trail | weekly distance | distance | km
tinnitus | tinnitus | musicians | non-musicians | musician | weekly listening | listening | hours
a missed appointment | missed | new patients | returning patients | new | waiting time | wait | days
a fall | fall | care-home residents | people living at home | resident | daily walk | walk | minutes
migraine | migraine | screen workers | outdoor workers | screen | daily commute | commute | minutes
"""


def tell_story(rng: random.Random) -> Story:
    return Story(*rng.choice(_STORIES.strip().splitlines()).split(" | "))


def two_groups(rng: random.Random) -> tuple[Group, Group]:
    """Groups of unequal size with a common outcome, so that risks and odds clearly differ."""
    risks = [rng.uniform(0.12, 0.3), rng.uniform(0.36, 0.7)]
    rng.shuffle(risks)
    totals = rng.sample(range(80, 400), 2)
    return Group(round(risks[0] * totals[0]), totals[0]), Group(
        round(risks[1] * totals[1]), totals[1]
    )
