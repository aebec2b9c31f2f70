"""The forms that a question takes, and how each judges an answer on its own."""

import gc
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from statistics import fmean
from string import ascii_lowercase
from typing import Any, Self

from oddslab.tutor.answers import (
    Form,
    NotAttemptedError,
    WrongFormError,
    describe_answer,
    read_answer,
)
from oddslab.tutor.mistakes import Mistake, MistakeName, find_mistake
from oddslab.tutor.verdicts import Outcome, Verdict
from oddslab.tutor.working.steps import ALONE, EarlierAnswer, Method, Notebook, Slip, Steps


@contextmanager
def collector_paused() -> Iterator[None]:
    """Keep Python from collecting garbage during a search.

    A search makes enough objects to set off a full collection, which then walks through every
    library that the notebook has loaded, and takes longer than the search.
    """
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            # Clear the search's own garbage, or the next new object could set off that collection.
            if gc.get_count()[0] > gc.get_threshold()[0]:
                gc.collect(0)
            gc.enable()


@dataclass(frozen=True, kw_only=True)
class Question(ABC):
    """`working` explains the right answer, and is shown once it is found or asked for.

    `method` works the answer out step by step, and `notebook` holds the questions around it.
    `taught_in` is the lesson and section to reread, where the typical mistakes point elsewhere.
    """

    hints: Sequence[str] = ()
    working: str = ""
    points: float = 1
    method: Method | None = None
    notebook: Notebook = ALONE
    taught_in: tuple[int, str] | None = None

    @property
    @abstractmethod
    def form(self) -> Form: ...

    @abstractmethod
    def right_answer(self) -> Any: ...

    @abstractmethod
    def wrong_answers(self) -> list[tuple[Mistake, Any]]:
        """Each typical mistake, with the answer that it leads to."""

    @abstractmethod
    def _judge(self, answer: Any) -> Verdict: ...

    def read(self, value: object) -> Any:
        """The answer as plain data, in the shape that this question judges."""
        return read_answer(value, self.form)

    @collector_paused()
    def judge(self, value: object) -> Verdict:
        try:
            answer = self.read(value)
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

    def briefly(self) -> Self:
        """The same question, but searching only for single slips."""
        return self

    def parts(self) -> dict[str, "Question"]:
        """What is judged separately: a sentence's slots by name, or else the question itself."""
        return {"": self}

    def with_parts(self, change: Callable[["Question"], "Question"]) -> "Question":
        return change(self)

    def combine(self, verdicts: Mapping[str, Verdict]) -> Verdict:
        """The verdict on the whole, from those on its `parts`."""
        return verdicts[""]

    @property
    def reread(self) -> tuple[int, str] | None:
        """The lesson and section that teach this: by default, the latest of its mistakes'."""
        taught = [(each.lesson, each.section) for each in self._typical() if each.lesson]
        return self.taught_in or max(taught, key=lambda place: place[0], default=None)

    def _typical(self) -> list[Mistake]:
        return [mistake for mistake, _ in self.wrong_answers()]


# Marks the right option of a choice, where the others name a mistake.
RIGHT = None
Options = Mapping[str, MistakeName | None]


@dataclass(frozen=True)
class Choice(Question):
    """One of several options, each mapped to RIGHT or to the mistake that choosing it shows.

    The learner answers with a letter or, in a sentence's slot, with the option's own words.
    """

    options: Options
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

    def words(self, answer: str) -> str:
        return list(self.options)[self.form.index(answer)]

    def describe(self, answer: str) -> str:
        return f"({answer}) {self.words(answer)}" if self.lettered else answer

    def _judge(self, answer: str) -> Verdict:
        for mistake, wrong in self.wrong_answers():
            if answer == wrong:
                return Verdict.for_mistake(mistake)
        return Verdict(Outcome.RIGHT)


@dataclass(frozen=True)
class Sentence(Question):
    """A template with `{slots}`, each filled by a choice of words or by a number.

    Each slot earns an equal share of the points.
    """

    template: str
    slots: Mapping[str, Question]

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

    def read(self, value: object) -> dict[str, Any]:
        return {name: self.slots[name].read(part) for name, part in super().read(value).items()}

    def parts(self) -> dict[str, Question]:
        return dict(self.slots)

    def with_parts(self, change: Callable[[Question], Question]) -> Question:
        return replace(self, slots={name: change(slot) for name, slot in self.slots.items()})

    def combine(self, verdicts: Mapping[str, Verdict]) -> Verdict:
        ordered = {name: verdicts[name] for name in self.slots}
        if faults := [each for each in ordered.values() if each.outcome == Outcome.OUR_FAULT]:
            return faults[0]
        followed = [verdict for verdict in ordered.values() if verdict.follows]
        wrong = {name: verdict for name, verdict in ordered.items() if verdict.credit < 1}
        if not wrong:
            return followed[0] if followed else Verdict(Outcome.RIGHT)
        mistakes = list(dict.fromkeys(m for verdict in wrong.values() for m in verdict.mistakes))
        worst = min(wrong.values(), key=lambda verdict: (verdict.credit, not verdict.mistake))
        return Verdict(
            Outcome.MISTAKE if mistakes else worst.outcome,
            "\n\n".join(f"Look at **{name}**. {v.message}" for name, v in wrong.items()),
            mistakes[0] if mistakes else None,
            tuple(mistakes[1:]),
            share=fmean(verdict.credit for verdict in ordered.values()),
            follows=followed[0].follows if followed else "",
        )

    def _judge(self, answer: dict[str, Any]) -> Verdict:
        verdicts, has_wrong_number = {}, False
        for name, slot in self.slots.items():
            # A check has time for one full search, so any later wrong number gets a brief one.
            verdicts[name] = (slot.briefly() if has_wrong_number else slot).judge(answer[name])
            has_wrong_number |= not isinstance(slot, Choice) and verdicts[name].credit < 1
        for name, slot in self.slots.items():
            if verdicts[name].credit or not (isinstance(slot, Choice) and slot.method):
                continue
            # Words that are true of the learner's own wrong number are not a second mistake.
            if has_wrong_number and slot.method(self._with_own_numbers(answer)) == slot.words(
                answer[name]
            ):
                verdicts[name] = Verdict(Outcome.RIGHT)
        return self.combine(verdicts)

    def _with_own_numbers(self, answer: dict[str, Any]) -> Steps:
        earlier = [
            EarlierAnswer(name, right, [given])
            for name, slot in self.slots.items()
            if isinstance(answer[name], list)
            for right, given in zip(slot.right_answer(), answer[name], strict=True)
        ]
        return Steps({("answer", name): Slip(None, 0) for name in self.slots}, earlier=earlier)

    def _typical(self) -> list[Mistake]:
        return [mistake for slot in self.slots.values() for mistake in slot._typical()]


@dataclass(frozen=True)
class Written:
    """Free text, which a person marks. `rubric` maps each thing to look for to its points."""

    rubric: Mapping[str, float]

    @property
    def points(self) -> float:
        return sum(self.rubric.values())
