"""One run through a question's working, with some of its steps changed.

A *method* is a function that works out an answer from a `Steps`. Wherever a learner could go
another way it calls `choose`, which says what was done instead, if anything. Running a method with
no changes gives the right answer, and running it with one or two gives what those slips lead to.
"""

import math
import operator
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

from oddslab.tutor.mistakes import Mistake, MistakeName, find_mistake
from oddslab.tutor.tolerance import is_typed

# How unlikely a slip is. The costs of slips add, and the cheapest explanation is preferred.
FREE = 0.0
# Every teacher of the subject has seen these. The key's own come first.
LISTED, LAST_STEP, TYPICAL = 0.75, 0.8, 1.0
COMMON, PLAUSIBLE = 1.1, 1.15
RARE, FAR = 1.4, 1.6
# Rounding is common, but there are so many places for it that they would crowd out the rest.
ROUNDED_INPUT, ROUNDED_INSIDE = 1.35, 1.95
# The step at which the whole working gives way to a mistake that the key lists, or another answer.
ANOTHER_ANSWER = "another answer"


@dataclass(frozen=True, eq=False)
class Slip:
    """Another way to take one step.

    Attributes:
        name: The mistake, or None for another way that is just as right.
        change: What `choose` gives the method.
        did: Says what was done more exactly than the catalogue can.
        carried: Identifies a slip that stays in later answers, such as a wrong model.
        defeats: Whether it removes what this question tests, so that it can't be carried into it.
        credit: The share of the marks that an answer with this slip alone still earns.
        slack: How far a learner's software may be from our value, if it is known to be rough.
    """

    name: MistakeName | None
    change: Any = True
    cost: float = TYPICAL
    did: str = ""
    carried: Hashable = None
    defeats: bool = False
    credit: float = 0
    slack: float = 0

    @property
    def mistake(self) -> Mistake:
        assert self.name is not None
        mistake = find_mistake(self.name)
        return replace(mistake, did=self.did) if self.did else mistake


def valid(change: Any = True) -> Slip:
    """Another method that earns full marks."""
    return Slip(None, change, FREE, credit=1)


class Pace(IntEnum):
    """How long a step's slips take to try, and so when there is time for them."""

    QUICK = 0
    # Once the quick ones have failed.
    SLOW = 1
    # Only to follow a slip through.
    TOO_SLOW = 2
    # Last of all, and never together with another slip.
    LAST_RESORT = 3


Method = Callable[["Steps"], Any]
Offer = Callable[[], Iterable[Slip]]


class EarlierAnswer(NamedTuple):
    """A number that a student gave in place of `right`.

    `given` holds it first and then, if it was typed, values that they may have rounded it from.
    """

    question: str
    right: float
    given: Sequence[float]


class Notebook:
    """What the other questions of a lesson or homework use, and so what a learner has to hand.

    `rerun` answers a named question by running the whole key again, with the steps' models.
    """

    def __init__(
        self, methods: Iterable[Method] = (), rerun: Callable[[str, "Steps"], Any] | None = None
    ) -> None:
        self._methods, self.rerun = list(methods), rerun

    def used(self, kind: str) -> list[Any]:
        return list(self._used.get(kind, ()))

    @cached_property
    def _used(self) -> dict[str, dict[Any, None]]:
        found: dict[str, dict[Any, None]] = defaultdict(dict)
        for method in self._methods:
            method(survey := Survey())
            for kind, thing in survey.notes:
                found[kind][thing] = None
        return found

    @cached_property
    def origins(self) -> dict[float, Method]:
        """How to work out each number that a key could have read from one of its models."""
        return {x: method for fit in self.used("model") for x, method in fit.printed().items()}


ALONE = Notebook()


class Steps:
    """One run. `taken` maps a step to the slip that is made there."""

    def __init__(
        self,
        taken: Mapping[Hashable, Slip] | None = None,
        notebook: Notebook = ALONE,
        earlier: Sequence[EarlierAnswer] = (),
    ) -> None:
        self.taken, self.notebook, self.earlier = taken or {}, notebook, earlier
        # A method sets this while all of its steps are slow.
        self.pace = Pace.QUICK
        # A miswritten formula and the numbers that went into it, to show to the learner.
        self.written: tuple[str, Mapping[str, float]] | None = None

    def choose(self, step: Hashable, offer: Offer, pace: Pace = Pace.QUICK) -> Any:
        """The change made at this step, or None. A step that is met twice goes the same way.

        `offer` lists the step's slips, and is called only by a search.
        """
        slip = self.taken.get(step)
        return None if slip is None else slip.change

    def note(self, kind: str, thing: Hashable) -> None:
        """Tell the notebook of something that a learner might use in another question."""

    def other_answers(self) -> list[float]:
        """The other questions' one-number answers, which a learner will have kept in variables."""
        return [numbers[0] for numbers in self.notebook.used("answer") if len(numbers) == 1]

    def given(self, number: float) -> float:
        """A number from the question, or one that the learner took from another in its place."""
        self.note("given", float(number))

        def others() -> list[Slip]:
            shifts = (10, 0.1, 100, 0.01) if is_typed(number) else ()
            return [Slip("decimal-point", (number * shift,), RARE) for shift in shifts] + [
                Slip("other-number", (other,), FAR)
                for other in dict.fromkeys([*self.notebook.used("given"), *self.other_answers()])
                if could_pass_for(other, number)
            ]

        other = self.choose(("given", float(number)), others, Pace.SLOW)
        return other[0] if other else self.retrace(number)

    def retrace(self, number: float) -> float:
        """A number that the key worked out, with any slip in the working that it came from."""
        method = number.method if isinstance(number, Worked) else self.notebook.origins.get(number)
        return self.carry(float(method(self) if method else number))

    def carry(self, number: float) -> float:
        """The number, or the student's own if an earlier question asked for it."""
        for answer in self.earlier:
            if math.isclose(number, answer.right, rel_tol=1e-9):
                step = ("answer", answer.question)
                which = self.choose(step, partial(_reuses, step, len(answer.given)))
                if which is not None:
                    return answer.given[which]
                break
        return number


class Survey(Steps):
    """A run that also records the steps that it meets, and its notes."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.seen: dict[Hashable, tuple[Offer, Pace]] = {}
        self.notes: list[tuple[str, Hashable]] = []

    def choose(self, step: Hashable, offer: Offer, pace: Pace = Pace.QUICK) -> Any:
        if step not in self.seen:
            self.seen[step] = offer, pace if pace > self.pace else self.pace
        return super().choose(step, offer)

    def note(self, kind: str, thing: Hashable) -> None:
        self.notes.append((kind, thing))

    def other_answers(self) -> list[float]:
        return [x for x in super().other_answers() if ("answer", (x,)) not in self.notes]


def could_pass_for(other: float, number: float) -> bool:
    """Whether a learner could use one for the other, and not see that the result is absurd."""
    return other * number > 0 and 0.1 < other / number < 10 and other != number


def _reuses(label: Hashable, count: int) -> list[Slip]:
    """One way to reuse an earlier answer for each value that it may stand for."""
    # All but the number as it was given are too dear for a search, and serve to follow through.
    return [Slip(None, n, math.inf if n else FREE, carried=label, credit=1) for n in range(count)]


def _arithmetic(operation: Callable[..., float], *, reflected: bool = False) -> Any:
    def apply(*operands: Any) -> Any:
        if not all(isinstance(each, int | float) for each in operands):
            return NotImplemented
        ordered = operands[::-1] if reflected else operands
        return Worked(lambda steps: steps.carry(operation(*map(steps.retrace, ordered))))

    return apply


class Worked(float):
    """A number that remembers its method, so that slips reach whatever a key makes of it."""

    method: Method

    def __new__(cls, method: Method) -> Self:
        number = super().__new__(cls, method(Steps()))
        number.method = method
        return number

    def __reduce__(self) -> tuple[type, tuple[float]]:
        return float, (float(self),)

    __add__, __radd__ = _arithmetic(operator.add), _arithmetic(operator.add, reflected=True)
    __sub__, __rsub__ = _arithmetic(operator.sub), _arithmetic(operator.sub, reflected=True)
    __mul__, __rmul__ = _arithmetic(operator.mul), _arithmetic(operator.mul, reflected=True)
    __pow__, __rpow__ = _arithmetic(operator.pow), _arithmetic(operator.pow, reflected=True)
    __truediv__ = _arithmetic(operator.truediv)
    __rtruediv__ = _arithmetic(operator.truediv, reflected=True)
    __neg__, __abs__ = _arithmetic(operator.neg), _arithmetic(operator.abs)
