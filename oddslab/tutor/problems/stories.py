"""Fictional studies for practice problems, and the different ways in which one can be told.

What changes from one telling to the next is what the learner must do: which counts are given,
which way round the groups are, and which numbers are not needed.
"""

import random
from dataclasses import dataclass

import pandas as pd

from oddslab.tutor.kinds import Group, Numeric
from oddslab.tutor.questions import Question


@dataclass(frozen=True)
class Story:
    """An observational study. `measure` is a positive quantity that was recorded too."""

    outcome: str
    outcome_column: str
    exposed: str
    unexposed: str
    exposure: str
    exposure_column: str
    measure: str
    measure_column: str
    unit: str

    @property
    def coding(self) -> str:
        return f"`{self.exposure_column}` is 1 for {self.exposed} and 0 for {self.unexposed}"

    def versus(self, sign: int = 1) -> str:
        """The comparison in words. With a `sign` of -1, the unexposed come first."""
        return " against ".join([self.exposed, self.unexposed][::sign])


# Each paragraph has a story's fields, in order.
_STORIES = """
poor sleep | poor_sleep | night workers | day workers
night work | night | caffeine intake | caffeine | mg

back pain | back_pain | drivers | office staff
working as a driver | driver | time in the job | months | months

asthma | asthma | city children | village children
living in a city | city | home dust level | dust | µg

a knee injury | injury | hill runners | road runners
running on hills | hill | weekly distance | distance | km

hearing loss | loss | musicians | teachers
working as a musician | musician | weekly listening time | listening | hours

a missed appointment | missed | new patients | regular patients
being a new patient | new | waiting time | wait | days

a fall | fall | people in care homes | people at home
living in a care home | care_home | daily walking time | walk | minutes

headaches | headache | indoor workers | outdoor workers
indoor work | indoor | daily travel time | travel | minutes
"""


def tell_story(rng: random.Random) -> Story:
    return Story(*rng.choice(_STORIES.strip().split("\n\n")).replace("\n", " | ").split(" | "))


def either_way(rng: random.Random) -> int:
    """1 to ask for a comparison in the direction in which it is given, or -1 for the other."""
    return rng.choice([1, 1, 1, -1, -1])


def first_step(step: str, question: Numeric) -> Numeric:
    """The question, with a step that comes before its own hints and working."""
    first, *others = question.hints
    hints = [step, first] if len(others) < 2 else [f"{step} {first}"]
    return question.but(hints=[*hints, *others], working=f"{step} {question.working}")


def two_groups(rng: random.Random, rare: bool = False) -> tuple[Group, Group]:
    """Groups of unequal size. Unless the outcome is `rare`, risks and odds clearly differ."""
    ranges = [(0.015, 0.03), (0.05, 0.09)] if rare else [(0.12, 0.3), (0.36, 0.7)]
    totals = rng.sample(range(800, 3000) if rare else range(80, 400), 2)
    first, second = (
        Group(round(rng.uniform(*ends) * total), total)
        for ends, total in zip(rng.sample(ranges, 2), totals, strict=True)
    )
    return first, second


@dataclass(frozen=True)
class Counts:
    """A study's two groups, the `text` that gives them, and `code` that finds a, b, c and d."""

    first: Group
    second: Group
    text: str
    code: str


def tell_counts(
    story: Story, rng: random.Random, groups: tuple[Group, Group] | None = None
) -> Counts:
    """A 2×2 table in one of the ways that papers give it. The exposed are the first group."""
    first, second = groups or two_groups(rng, rare=rng.random() < 0.25)
    a, b, c, d = first.events, first.others, second.events, second.others
    m, n, outcome = first.total, second.total, story.outcome
    exposed, unexposed = story.exposed, story.unexposed

    def any_order(*parts: str, between: str = " ") -> str:
        return between.join(rng.sample(parts, len(parts)))

    rows = [f"| {exposed.capitalize()} | {b} | {a} |", f"| {unexposed.capitalize()} | {d} | {c} |"]
    tellings = [
        (
            any_order(
                f"Of the {m} {exposed}, {a} had {outcome}.",
                f"Of the {n} {unexposed}, {c} had {outcome}.",
            ),
            f"a, b = {a}, {m} - {a}",
            f"c, d = {c}, {n} - {c}",
        ),
        (
            any_order(
                f"Of the {m} {exposed}, {b} did *not* have {outcome}.",
                f"Of the {n} {unexposed}, {d} did *not* have {outcome}.",
            ),
            f"a, b = {m} - {b}, {b}",
            f"c, d = {n} - {d}, {d}",
        ),
        (
            f"There were {m + n} people in all, and {a + c} had {outcome}. Of the {m} {exposed}, "
            f"{a} had {outcome}. All the other people were {unexposed}.",
            f"a, b = {a}, {m} - {a}",
            f"c = {a + c} - a\nd = {m + n} - {m} - c",
        ),
        (
            f"\n\n| | Without {outcome} | With {outcome} |\n|:--|--:|--:|\n"
            + any_order(*rows, between="\n"),
            f"a, b = {a}, {b}",
            f"c, d = {c}, {d}",
        ),
        (
            f"\n\n| | {unexposed.capitalize()} | {exposed.capitalize()} |\n|:--|--:|--:|\n"
            + any_order(f"| All | {n} | {m} |", f"| With {outcome} | {c} | {a} |", between="\n"),
            f"a, b = {a}, {m} - {a}",
            f"c, d = {c}, {n} - {c}",
        ),
    ]
    # Nobody writes that "0 did not have" something.
    text, top, bottom = rng.choice([t for t in tellings if " 0 did" not in t[0]])
    opening = "A fictional study followed two groups for a year."
    if rng.random() < 0.3:
        opening = (
            f"A fictional study invited {m + n + rng.randint(21, 90)} people. It followed those "
            "who agreed for a year."
        )
    code = (
        f"# With the outcome, and without it.\n{top}  # {exposed.capitalize()}\n"
        f"{bottom}  # {unexposed.capitalize()}\n"
    )
    return Counts(first, second, f"{opening} {text}\n\n", code)


def people_rows(story: Story, groups: tuple[Group, Group], rng: random.Random) -> pd.DataFrame:
    """A row for each person. The exposure is Yes or No, and the outcome is True or False."""
    rows = [
        (label, rng.choice(["North", "South"]), person < group.events)
        for label, group in zip(("Yes", "No"), groups, strict=True)
        for person in range(group.total)
    ]
    rng.shuffle(rows)
    return pd.DataFrame(rows, columns=[story.exposure_column, "site", story.outcome_column])


def sentence_code(sentence: Question, size: str) -> str:
    """Code for the right sentence, with `size` as the code for its number."""
    slots = {
        slot: f'"{words}"' if isinstance(words, str) else size
        for slot, words in sentence.right_answer().items()
    }
    return "{\n" + "".join(f'    "{slot}": {code},\n' for slot, code in slots.items()) + "}"
