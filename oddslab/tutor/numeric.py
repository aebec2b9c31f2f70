"""A question whose answer is one or more numbers, and the diagnosis of a wrong one."""

import math
import re
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from oddslab.tutor.answers import WrongFormError, describe_answer
from oddslab.tutor.mistakes import Mistake, MistakeName, find_mistake
from oddslab.tutor.questions import Question
from oddslab.tutor.tolerance import Numbers, closeness, distance, figures, is_cut_from, is_typed
from oddslab.tutor.verdicts import Outcome, Verdict
from oddslab.tutor.working.evidence import could_be, explain, is_same, is_short
from oddslab.tutor.working.formulas import Formula, as_code, perhaps_rounded
from oddslab.tutor.working.search import Attempt, Search
from oddslab.tutor.working.steps import (
    ANOTHER_ANSWER,
    FAR,
    LISTED,
    PLAUSIBLE,
    TYPICAL,
    EarlierAnswer,
    Method,
    Slip,
    Steps,
    Worked,
)

_ANY_NUMBER = Formula(
    "x",
    plausible={
        "hundredfold": ("100 * x", "x / 100"),
        "sign-lost": "-x",
        "upside-down": "1 / x",
    },
)
# An answer within the tolerance is wrong only if a slip gives it to this many places.
_CERTAIN = 1e-7
# Further off than this, rounding has spoilt the answer.
_ROUNDING_REACH = 0.25
_A_LITTLE = 0.05
# The format "#.3g" keeps the zeros of 0.250, but also writes 225 as "225.".
_BARE_POINT = re.compile(r"(?<=\d)\.(?=[.,:)]| [a-z/×=−+])")


@dataclass(frozen=True)
class Range:
    """The values that a quantity can take, with a reminder for an answer outside them.

    `null` is its value for no association. `last_steps` hold the slips that can end any working
    for it, such as a percentage for a proportion.
    """

    low: float = -np.inf
    high: float = np.inf
    reminder: str = ""
    null: float | None = None
    last_steps: Sequence[Formula] = (_ANY_NUMBER,)
    is_percentage: bool = False

    def holds(self, numbers: Sequence[float]) -> bool:
        return all(self.low <= number <= self.high for number in numbers)


@dataclass(frozen=True)
class Numeric(Question):
    """One number, or several in a stated order.

    Attributes:
        mistakes: Wrong answers to recognise besides those that the search finds.
        also_right: The results of other valid methods.
        exact: For counts, which have no tolerance.
        decimals: An answer typed to this many decimal places is right too.
        ignored, brief: Set by `without` and by `briefly`.
    """

    right: Numbers
    mistakes: Mapping[Any, Numbers] = field(default_factory=dict)
    also_right: Sequence[Numbers] = ()
    within: Range = field(default_factory=Range)
    exact: bool = False
    decimals: int | None = None
    ignored: frozenset[str] = frozenset()
    brief: bool = False

    def __post_init__(self) -> None:
        if not all(map(math.isfinite, self.right_answer())):
            raise ValueError(f"The right answer is {self.right}, which nobody could give.")
        for name in self.mistakes:
            find_mistake(name)  # An unknown mistake fails here, at its line in the key.

    @classmethod
    def from_method(cls, method: Method, working: Callable[..., str], **fields: Any) -> Self:
        """The question that this method answers. `working` is given the answer's numbers."""
        result = method(Steps())
        right = result if isinstance(result, list) else Worked(partial(perhaps_rounded, method))
        text = _BARE_POINT.sub("", working(*_floats(result)))
        return cls(right, method=method, working=text, **fields)

    @property
    def form(self) -> Any:
        return len(self.right_answer())

    def right_answer(self) -> list[float]:
        return _floats(self.right)

    def read(self, value: object) -> Any:
        answer = super().read(value)
        if not (isinstance(answer, str) and answer.endswith("%")):
            return answer
        number, (right,) = float(answer[:-1]), self.right_answer()
        # A key's bare number may be anything, so only its size can tell.
        is_bare = not self.method and self.within == Range() and not self.exact
        if self.within.is_percentage or (is_bare and abs(right) > abs(number) / 10):
            return [number]
        if self.within.high == 1 or is_bare:
            return [float(Decimal(answer[:-1]) / 100)]
        raise WrongFormError("This answer is not a percentage. Give a plain number, with no `%`.")

    def describe(self, answer: Any) -> str:
        if self.exact and len(answer) == 4:
            return f"{describe_answer(answer[:2])}\n{describe_answer(answer[2:])}"
        return describe_answer(answer)

    def wrong_answers(self) -> list[tuple[Mistake, Any]]:
        # Some slips change nothing, such as multiplying by a step of 1, or repeat an earlier one.
        seen, wrong = [self.right_answer()], []
        for attempt in self._heeded(self.search.typical):
            if not any(is_same(attempt.result, other) for other in seen):
                seen.append(attempt.result)
                wrong.append((attempt.slips[0].mistake, attempt.result))
        return wrong

    def also(self, mistakes: Mapping[Any, Numbers]) -> Self:
        """A copy that recognises these mistakes too, and names them first."""
        others = {name: value for name, value in self.mistakes.items() if name not in mistakes}
        return replace(self, mistakes={**mistakes, **others})

    def without(self, *names: MistakeName) -> Self:
        """A copy that doesn't look for these mistakes, where nobody would make them."""
        return replace(self, ignored=self.ignored | {find_mistake(name).id for name in names})

    def briefly(self) -> Self:
        return replace(self, brief=True)

    def work(self, steps: Steps) -> list[float]:
        """The whole method: the question's own steps, its listed mistakes and its last steps."""
        source = steps.choose(ANOTHER_ANSWER, lambda: self._other_numbers(steps))
        if source is None and self.method:
            result = self.method(steps)
            numbers = [steps.carry(x) for x in (result if isinstance(result, list) else [result])]
        else:
            numbers = list(map(steps.retrace, source or _items(self.right)))
        steps.note("answer", tuple(numbers))
        for step in () if self.exact else self.within.last_steps:
            if rule := step.wrong_rule(steps):
                numbers = [rule({"x": number}) for number in numbers]
        return numbers

    @cached_property
    def search(self) -> Search:
        return Search(self.work, self.notebook, brief=self.brief)

    def credit_for(self, answer: list[float], right: list[float]) -> float:
        """What the answer would earn for its closeness, if `right` were right."""
        if self.exact:
            return float(distance(answer, right) < 1e-9)
        credit = closeness(answer, right, self.decimals)
        # A whole number is a count, and a near miss is then a miscount, and not rounding.
        return 0 if credit < 1 and not any(number % 1 for number in right) else credit

    def figures_asked(self, answer: list[float]) -> int:
        """How many significant figures a typed answer of this size can be taken to have."""
        if self.decimals is None or any(x != round(x, self.decimals) or not x for x in answer):
            return 3
        whole = min(math.floor(math.log10(abs(x))) + 1 for x in answer)
        return min(3, max(1, whole + self.decimals))

    def is_right(self, answer: list[float]) -> bool:
        if is_same(answer, self.right_answer()) and not self.exact:
            return True
        if self._closeness(answer) < 1:
            return False
        if all(map(is_typed, answer)) or any(is_same(answer, x) for x in self._rights()):
            return True
        # Another model can come within the tolerance by luck, and every digit gives it away.
        return not any(
            distance(answer, attempt.result) < _CERTAIN and not attempt.credit
            for attempt in self._heeded([*self.search.likely, *self.search.unlikely])
        )

    def explain(self, answer: list[float], earlier: Sequence[EarlierAnswer] = ()) -> list[Attempt]:
        """The simplest ways in which a wrong answer could have come about, best first."""
        if self.is_cut_short(answer):
            # Only a typical slip that gives this very number is likelier than that.
            return [a for a in self._heeded(self.search.typical) if is_same(answer, a.result)]
        search = Search(self.work, self.notebook, earlier) if earlier else self.search
        found = self._heeded(explain(search, answer, counted=self.exact))
        found = [attempt for attempt in found if any(slip.name for slip in attempt.slips)]
        if found and found[0].cost > TYPICAL and self._may_be_rounded_early(answer):
            return [attempt for attempt in found if is_same(answer, attempt.result)]
        return found

    def is_cut_short(self, answer: list[float]) -> bool:
        """Whether the answer could be a right one with too few figures."""
        if self.exact or not is_short(answer) or answer in ([0], [1]):
            return False
        return any(is_cut_from(answer, right) for right in self._rights())

    def diagnose(
        self, answer: list[float], attempt: Attempt | None, excused: Collection[Hashable] = ()
    ) -> Verdict:
        """The verdict on a wrong answer, given its explanation and the slips already charged."""
        # An answer can be close enough for full marks and yet be wrong, and then it earns nothing.
        close = 0.5 if self._closeness(answer) == 0.5 else 0
        slips = [s for s in attempt.slips if s.name and s.carried not in excused] if attempt else []
        if not attempt or not slips:
            if close or self.is_cut_short(answer) or self._may_be_rounded_early(answer):
                return Verdict(Outcome.ROUNDED_EARLY, self._not_close_enough(), share=close)
            return Verdict(Outcome.OTHER, self._observation(answer))
        # Closeness alone sets a typed answer's credit, or a closer one could earn less.
        is_near = distance(answer, self.right_answer()) < _ROUNDING_REACH or excused
        credit = min(slip.credit for slip in slips) if is_near else 0
        share = close if all(map(is_typed, answer)) else credit
        real = [slip for slip in slips if slip.name != "rounded-early"]
        if not real:
            return Verdict(Outcome.ROUNDED_EARLY, slips[0].mistake.message, share=share)
        first, *further = mistakes = list(dict.fromkeys(slip.mistake for slip in real))
        said = [f"It looks as if you {', and also '.join(each.did for each in mistakes)}."]
        if attempt.written:
            said.append(f"That step of your working comes to `{as_code(*attempt.written)}`.")
        said += dict.fromkeys(each.nudge for each in mistakes)
        if not self.exact and max(map(figures, answer)) == 1:
            said.append("Another slip could give the same number, so check that this is yours.")
        return Verdict(Outcome.MISTAKE, " ".join(said), first, tuple(further), share or None)

    def _judge(self, answer: Any) -> Verdict:
        if self.is_right(answer):
            return Verdict(Outcome.RIGHT)
        found = self.explain(answer)
        verdict = self.diagnose(answer, found[0] if found else None)
        if rival := self._rival(answer, found):
            doubt = f"With so few figures, it may be instead that you {rival.did}."
            return replace(verdict, message=f"{verdict.message} {doubt}")
        return verdict

    def _rival(self, answer: list[float], found: list[Attempt]) -> Mistake | None:
        """A likely slip that rounds to this answer too, besides the best explanation."""
        if not is_short(answer) or (found and is_same(answer, found[0].result)):
            return None
        if not found and self.is_cut_short(answer) and min(map(figures, answer)) > 1:
            rivals = [a for a in self._heeded(self.search.typical) if could_be(answer, a.result, 1)]
        else:
            rivals = [a for a in found[1:] if not is_same(a.result, found[0].result)]
        told = [slip.name for slip in found[0].slips] if found else []
        slips = (a.slips[0] for a in rivals if len(a.slips) == 1 and a.cost <= PLAUSIBLE)
        return next((slip.mistake for slip in slips if slip.name not in told), None)

    def _typical(self) -> list[Mistake]:
        return [slip.mistake for slip in self.search.typical_slips]

    def _closeness(self, answer: list[float]) -> float:
        credit = self.credit_for(answer, self.right_answer())
        if credit < 1:
            # An answer that may be rounded up to whole people is right only if it was.
            others = [x for x in self._rights() if x[0] % 1 or is_same(answer, x)]
            credit = max([credit, *(self.credit_for(answer, right) for right in others)])
        return credit

    def _rights(self) -> list[list[float]]:
        listed = [_floats(numbers) for numbers in (self.right, *self.also_right)]
        return listed + [attempt.result for attempt in self.search.also_right]

    def _heeded(self, attempts: list[Attempt]) -> list[Attempt]:
        if not self.ignored:
            return attempts
        return [
            attempt
            for attempt in attempts
            if not any(slip.name and slip.mistake.id in self.ignored for slip in attempt.slips)
        ]

    def _other_numbers(self, steps: Steps) -> list[Slip]:
        size = len(self.right_answer())
        listed = [Slip(name, _items(wrong), LISTED) for name, wrong in self.mistakes.items()]
        others = [Slip("other-question", list(x), FAR) for x in steps.notebook.used("answer")]
        return [slip for slip in listed + others if len(slip.change) == size]

    def _may_be_rounded_early(self, answer: list[float]) -> bool:
        """Whether the right method gives this short answer, if a number is rounded on the way."""
        if self.exact or not is_short(answer) or distance(answer, self.right_answer()) > _A_LITTLE:
            return False
        return any(each.credit and could_be(answer, each.result) for each in self.search.unlikely)

    def _not_close_enough(self) -> str:
        wanted = {None: "right to three significant figures", 0: "the nearest whole number"}
        return (
            f"This is near the answer, but is not {wanted.get(self.decimals, 'near enough')}. "
            "If you rounded anything, keep all its figures. If not, check each step."
        )

    def _observation(self, answer: list[float]) -> str:
        """Something true about an answer that no slip explains."""
        right, null = self.right_answer(), self.within.null
        if not self.within.holds(answer):
            return self.within.reminder
        if len(answer) > 1:
            seen = self._compare_several(answer, right)
        elif null is not None and (answer[0] - null) * (right[0] - null) < 0:
            side = "above" if right[0] > null else "below"
            seen = f"The answer is {side} {null:g}, and yours is not."
        else:
            seen = f"Your number is {'a little ' * (distance(answer, right) < _A_LITTLE)}too "
            seen += "high." if answer[0] > right[0] else "low."
        advice = "Print each step's result, and check it."
        if is_short(answer) and not self.exact and self.decimals is None:
            advice += " If you rounded your answer, give it unrounded, so that I can trace it."
        return f"{seen} I can't tell which step went wrong. {advice}"

    def _compare_several(self, answer: list[float], right: list[float]) -> str:
        if self.within.null == 1 and min(answer) > 0 and len(answer) == 2:
            if distance([math.prod(answer)], [math.prod(right)]) < 0.01:
                width = "wide" if answer[1] / answer[0] > right[1] / right[0] else "narrow"
                return f"Your interval has the right centre, but is too {width}."
            return "Your interval is not centred on the right estimate."
        good = sum(self.credit_for([a], [b]) == 1 for a, b in zip(answer, right, strict=True))
        return (
            f"Of your {len(answer)} numbers, {good or 'none'} {'are' if good > 1 else 'is'} right."
        )


def _items(numbers: Numbers) -> list[float]:
    """Like `_floats`, but each number keeps any method that it remembers."""
    return list(np.asarray(numbers, dtype=object).ravel())


def _floats(numbers: Numbers) -> list[float]:
    return np.asarray(numbers, dtype=float).ravel().tolist()
