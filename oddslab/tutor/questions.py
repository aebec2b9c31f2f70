"""The forms that a question takes, and how each judges an answer."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from string import ascii_lowercase
from typing import Any, Self

import numpy as np

from oddslab.tutor.answers import (
    Form,
    NotAttemptedError,
    WrongFormError,
    describe_answer,
    read_answer,
)
from oddslab.tutor.mistakes import Mistake, MistakeName, find_mistake
from oddslab.tutor.tolerance import Numbers, distance, matches
from oddslab.tutor.verdicts import Outcome, Verdict


@dataclass(frozen=True, kw_only=True)
class Question(ABC):
    """`working` explains the right answer, and is shown once it is found or asked for."""

    hints: Sequence[str] = ()
    working: str = ""
    points: float = 1

    @property
    @abstractmethod
    def form(self) -> Form: ...

    @abstractmethod
    def right_answer(self) -> Any: ...

    @abstractmethod
    def wrong_answers(self) -> list[tuple[Mistake, Any]]:
        """Each mistake that this question recognises, with the answer that it leads to."""

    @abstractmethod
    def _judge(self, answer: Any) -> Verdict: ...

    def judge(self, value: object) -> Verdict:
        try:
            answer = read_answer(value, self.form)
        except NotAttemptedError:
            return Verdict(Outcome.NOT_ATTEMPTED)
        except WrongFormError as error:
            return Verdict(Outcome.WRONG_FORM, str(error))
        return self._judge(answer)

    def describe(self, answer: Any) -> str:
        """An answer in this question's form, in words."""
        return describe_answer(answer)

    def but(self, **changes: Any) -> Self:
        """A copy with other `hints`, `working` or `points`."""
        return replace(self, **changes)


@dataclass(frozen=True)
class Range:
    """The values that a quantity can take, and a reminder for an answer outside them."""

    low: float = -np.inf
    high: float = np.inf
    reminder: str = ""


@dataclass(frozen=True)
class Numeric(Question):
    """One number, or several in a stated order.

    `also_right` holds the results of other valid methods, and `rounded` those of the right
    method on rounded steps. An `exact` answer, such as a count, has no tolerance.
    """

    right: Numbers
    mistakes: Mapping[Any, Numbers] = field(default_factory=dict)
    also_right: Sequence[Numbers] = ()
    rounded: Sequence[Numbers] = ()
    within: Range = field(default_factory=Range)
    exact: bool = False

    def __post_init__(self) -> None:
        if not np.isfinite(self.right_answer()).all():
            raise ValueError(f"The right answer is {self.right}, which nobody could give.")
        self.wrong_answers()  # An unknown mistake fails here, at its line in the key.

    @property
    def form(self) -> int:
        return len(self.right_answer())

    def right_answer(self) -> list[float]:
        return _floats(self.right)

    def wrong_answers(self) -> list[tuple[Mistake, Any]]:
        return list(self._distinct_mistakes)

    @cached_property
    def _distinct_mistakes(self) -> list[tuple[Mistake, Any]]:
        # Some slips change nothing, such as multiplying by a step of 1, or repeat an earlier one.
        seen, wrong = [self.right_answer()], []
        for name, numbers in self.mistakes.items():
            mistake, answer = find_mistake(name), _floats(numbers)
            if np.isfinite(answer).all() and all(distance(answer, other) > 1e-9 for other in seen):
                seen.append(answer)
                wrong.append((mistake, answer))
        return wrong

    def also(self, mistakes: Mapping[Any, Numbers]) -> Self:
        """A copy that recognises these mistakes too, and names them first."""
        others = {name: value for name, value in self.mistakes.items() if name not in mistakes}
        return replace(self, mistakes={**mistakes, **others})

    def without(self, *names: MistakeName) -> Self:
        """A copy that doesn't look for these mistakes, where nobody would make them."""
        unwanted = {find_mistake(name) for name in names}
        kept = {n: value for n, value in self.mistakes.items() if find_mistake(n) not in unwanted}
        return replace(self, mistakes=kept)

    def _judge(self, answer: list[float]) -> Verdict:
        rights = [_floats(numbers) for numbers in (self.right, *self.also_right)]
        if any(self._matches(answer, right) for right in rights):
            return Verdict(Outcome.RIGHT)
        known = [(wrong, Verdict.for_mistake(mistake)) for mistake, wrong in self.wrong_answers()]
        is_coarse = self._near(answer) and any(_is_coarse(answer, right) for right in rights)
        nearly = _TOO_FEW_FIGURES if is_coarse else _ROUNDED_EARLY
        known += [(near, nearly) for near in map(_floats, self.rounded) if self._near(near)]
        if fitting := [pair for pair in known if self._matches(answer, pair[0])]:
            return min(fitting, key=lambda pair: distance(answer, pair[0]))[1]
        if is_coarse:
            return nearly
        for mistake, wrong in [] if self.exact else self.wrong_answers():
            if distance(answer, wrong) < min(_ROUNDED_SLIP, distance(answer, rights[0])):
                return Verdict.for_mistake(mistake)
        if not all(self.within.low <= number <= self.within.high for number in answer):
            return Verdict(Outcome.OTHER, self.within.reminder)
        return Verdict(Outcome.OTHER, "I don't recognise how you got this. Check each step.")

    def _matches(self, answer: list[float], target: list[float]) -> bool:
        return distance(answer, target) < 1e-9 if self.exact else matches(answer, target)

    def _near(self, answer: list[float]) -> bool:
        """Whether rounding can be credited. A bare 1 is a guess at "no association"."""
        return not self.exact and answer != [1] and distance(answer, self.right_answer()) < 0.25


# A slip worked from printed output lands near its exact value. This changes the message, not marks.
_ROUNDED_SLIP = 0.004

_ROUNDED_EARLY = Verdict(
    Outcome.ROUNDED_EARLY,
    "Your method looks right, but a step was rounded on the way. "
    "Keep each result in a variable, and let Python carry every digit.",
)
_TOO_FEW_FIGURES = Verdict(
    Outcome.ROUNDED_EARLY, "Give at least three significant figures, or leave it unrounded."
)


def _is_coarse(answer: list[float], right: list[float]) -> bool:
    """Whether each number is right to two figures or more, as in limits of 0.96 and 1.78."""
    pairs = zip(answer, right, strict=True)
    return all(matches([a], [b]) or matches([a], [b], figures=2) for a, b in pairs)


def _floats(numbers: Numbers) -> list[float]:
    return np.asarray(numbers, dtype=float).ravel().tolist()


# Marks the right option of a choice, where the others name a mistake.
RIGHT = None


@dataclass(frozen=True)
class Choice(Question):
    """One of several options, each mapped to RIGHT or to the mistake that choosing it shows.

    The learner answers with a letter or, in a sentence's slot, with the option's own words.
    """

    options: Mapping[str, MistakeName | None]
    lettered: bool = True

    def __post_init__(self) -> None:
        rights = list(self.options.values()).count(RIGHT)
        if rights != 1:
            raise ValueError(f"Exactly one option must be RIGHT, but {rights} are.")
        self.wrong_answers()

    @property
    def form(self) -> list[str]:
        return list(ascii_lowercase[: len(self.options)] if self.lettered else self.options)

    def right_answer(self) -> str:
        return self.form[list(self.options.values()).index(RIGHT)]

    def wrong_answers(self) -> list[tuple[Mistake, Any]]:
        named = zip(self.options.values(), self.form, strict=True)
        return [(find_mistake(name), answer) for name, answer in named if name is not None]

    def describe(self, answer: str) -> str:
        words = list(self.options)[self.form.index(answer)]
        return f"({answer}) {words}" if self.lettered else words

    def _judge(self, answer: str) -> Verdict:
        for mistake, wrong in self.wrong_answers():
            if answer == wrong:
                return Verdict.for_mistake(mistake)
        return Verdict(Outcome.RIGHT)


@dataclass(frozen=True)
class Sentence(Question):
    """A template with `{slots}`, each filled by a choice of words or by a number."""

    template: str
    slots: Mapping[str, Choice | Numeric]

    @property
    def form(self) -> dict[str, Form]:
        return {name: slot.form for name, slot in self.slots.items()}

    def right_answer(self) -> dict[str, Any]:
        return {name: slot.right_answer() for name, slot in self.slots.items()}

    def wrong_answers(self) -> list[tuple[Mistake, Any]]:
        return [
            (mistake, self.right_answer() | {name: wrong})
            for name, slot in self.slots.items()
            for mistake, wrong in slot.wrong_answers()
        ]

    def describe(self, answer: dict[str, Any]) -> str:
        words = {
            name: part if isinstance(part, str) else " to ".join(f"{n:,.3g}" for n in part)
            for name, part in answer.items()
        }
        sentence = self.template.format(**words)
        return sentence[0].upper() + sentence[1:]

    def _judge(self, answer: dict[str, Any]) -> Verdict:
        verdicts = {name: slot.judge(answer[name]) for name, slot in self.slots.items()}
        wrong = [name for name, verdict in verdicts.items() if verdict.credit < 1]
        if not wrong:
            return Verdict(Outcome.RIGHT)
        worst = min(wrong, key=lambda name: verdicts[name].credit)
        message = f"Look at the **{worst}** slot. {verdicts[worst].message}"
        if others := [f"**{name}**" for name in wrong if name != worst]:
            message += f" Then look again at {', '.join(others)}."
        return replace(verdicts[worst], message=message)


@dataclass(frozen=True)
class Written:
    """Free text, which a person marks. `rubric` maps each thing to look for to its points."""

    rubric: Mapping[str, float]

    @property
    def points(self) -> float:
        return sum(self.rubric.values())
