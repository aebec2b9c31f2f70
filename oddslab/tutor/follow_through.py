"""Mark answers in order, giving credit to those that are right given an earlier slip."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from oddslab.tutor.copies import Fingerprint, part_name
from oddslab.tutor.mistakes import find_mistake
from oddslab.tutor.numeric import Numeric
from oddslab.tutor.questions import Choice, Question, collector_paused
from oddslab.tutor.tolerance import figures, is_typed, last_place
from oddslab.tutor.verdicts import Outcome, Verdict
from oddslab.tutor.working.evidence import could_be, is_same
from oddslab.tutor.working.search import Attempt, Search
from oddslab.tutor.working.steps import EarlierAnswer, Method, Worked

KEY_FAILED = Verdict(
    Outcome.OUR_FAULT, "This could not be marked automatically. The fault is ours, not yours."
)


@dataclass(frozen=True, eq=False)
class Part:
    """An answer to a question, or to one slot of a sentence."""

    name: str
    slot: str
    question: Any
    answer: Any

    @property
    def id(self) -> str:
        return part_name(self.name, self.slot)

    @property
    def is_numeric(self) -> bool:
        return isinstance(self.question, Numeric) and isinstance(self.answer, list)

    @property
    def methods(self) -> list[Method]:
        """The ways to work this answer out again, on a student's own earlier work."""
        question = self.question
        method = question.work if isinstance(question, Numeric) else question.method
        own = [method] if method else []
        is_traced = question.method or isinstance(getattr(question, "right", None), Worked)
        if is_traced or self.slot or not question.notebook.rerun:
            return own
        return [*own, partial(question.notebook.rerun, self.name)]


@dataclass(eq=False)
class _Charged:
    """An answer that lost its marks, with what could explain it and what was not charged again."""

    part: Part
    explanations: list[Attempt]
    excused: set[Hashable]
    # After an unexplained answer the data themselves are in doubt, and a loose fit proves nothing.
    is_in_doubt: bool

    @property
    def suspects(self) -> list[Attempt]:
        """Its explanations, and any loose fits that a later answer could confirm."""
        return self.explanations + ([] if self.is_in_doubt else self.loose_fits)

    @cached_property
    def loose_fits(self) -> list[Attempt]:
        """The carried slips that fit it, though perhaps too loosely to be named on that alone."""
        question, answer = self.part.question, self.part.answer
        digits = question.figures_asked(answer)
        return [a for a in question.search.with_carried_slip if could_be(answer, a.result, digits)]


class Marker:
    """One pass down a sheet. If `trusting`, it follows even answers that no slip explains.

    `borrowed` are the parts that are right for the whole file.

    Attributes:
        verdicts: For each part.
        from_own_data: How many answers show, rightly or by a named slip, the student's own sample.
        unexplained: The wrong numbers that nothing explains.
        on_trust: The answers that followed from an unexplained one, each with that one.
    """

    def __init__(
        self,
        right: Fingerprint,
        borrowed: set[str],
        labels: Mapping[str, str],
        follow_through: bool,
        trusting: bool,
    ) -> None:
        self._right, self._borrowed, self._labels = right, borrowed, labels
        self._follow_through, self._trusting = follow_through, trusting
        self.verdicts: dict[str, Verdict] = {}
        self.from_own_data = 0
        self.unexplained: list[str] = []
        self.on_trust: dict[str, str] = {}
        self._earlier: list[EarlierAnswer] = []
        self._charged: list[_Charged] = []
        # For each earlier answer that may be reused: the part that lost marks for it, if one did.
        self._reused: dict[Hashable, Part | None] = {}
        # For each carried slip: how many later answers it accounts for.
        self._support: Counter[Hashable] = Counter()

    @collector_paused()
    def mark(self, parts: Sequence[Part]) -> "Marker":
        for part in parts:
            try:
                self.verdicts[part.id] = self._verdict(part)
            except Exception:  # An instructor's own kind of question can fail in any way.
                self.verdicts[part.id] = KEY_FAILED
        for charged in self._charged:
            self._prefer_shared_slip(charged)
        return self

    def _verdict(self, part: Part) -> Verdict:
        if not part.is_numeric:
            verdict: Verdict = part.question.judge(part.answer)
            # A p-value may be given in words, as "<0.001".
            can_follow = isinstance(part.question, Choice | Numeric) and not verdict.credit
            return (self._follow(part) if can_follow else None) or verdict
        if part.id in self._borrowed:
            return Verdict.for_mistake(find_mistake("data-whole-file"))
        if part.question.is_right(part.answer):
            self.from_own_data += not part.slot
            self._remember(part, None)
            return Verdict(Outcome.RIGHT)
        return self._follow(part) or self._charge(part)

    def _follow(self, part: Part) -> Verdict | None:
        """The verdict if the answer is right given earlier ones, or given the slips in them."""
        credits: dict[Attempt, float] = {}
        origins: Mapping[Hashable, Part | None] = {}
        # Fitting other models is slow, so slips that are only suspected are tried last.
        for suspecting in (False, True) if part.methods else ():
            tried, origins = origins, self._origins(suspecting)
            if len(origins) == len(tried):
                continue
            for method in part.methods:
                search = Search(method, part.question.notebook, self._earlier)
                credits |= {each: self._credit(part, each) for each in search.following(origins)}
            if 1 in credits.values():
                break
        best = max(credits.values(), default=0)
        own = part.question.credit_for(part.answer, self._right[part.id]) if part.is_numeric else 0
        if best < 1 and best <= own:
            return None
        return self._followed(part, [a for a in credits if credits[a] == best], best, origins)

    def _credit(self, part: Part, attempt: Attempt) -> float:
        """What the answer would earn if the attempt's result were the right one."""
        question, result = part.question, attempt.result
        if isinstance(question, Choice):
            return float(result == question.words(part.answer))
        if not part.is_numeric:
            return float(question.but(right=result).judge(part.answer).credit == 1)
        if not part.slot and self._shows_nothing(question, attempt):
            return 0
        return float(question.credit_for(part.answer, result))

    def _shows_nothing(self, question: Numeric, attempt: Attempt) -> bool:
        """Whether the result is impossible, is "no association", or answers another question."""
        result, within = attempt.result, question.within
        if not within.holds(result) or is_same(result, [within.null or 0] * len(result)):
            return True
        is_refit = any(isinstance(each, tuple) and each[0] == "model" for each in attempt.carried)
        others = (numbers for numbers in self._right.values() if len(numbers) == len(result))
        return is_refit and any(is_same(result, other) for other in others)

    def _followed(
        self, part: Part, found: list[Attempt], credit: float, origins: Mapping[Hashable, Any]
    ) -> Verdict:
        """The verdict on an answer that the attempts `found` give, which names the earlier slip."""

        def sources(attempt: Attempt) -> list[Part]:
            return [origins[s.carried] for s in attempt.slips if origins.get(s.carried)]

        fewest = min(map(sources, found), key=len)
        source = fewest[0] if fewest else None
        if part.is_numeric:
            # An answer that merely reuses an earlier one says nothing of how that went wrong.
            if not any(attempt.carried <= self._reused.keys() for attempt in found):
                self._support.update(set().union(*(attempt.carried for attempt in found)))
            self._remember(part, source)
        if source is None:
            return Verdict(Outcome.RIGHT) if credit == 1 else part.question.judge(part.answer)
        if source.id in self.unexplained:
            self.on_trust[part.id] = source.id
        if source.name == part.name:
            return Verdict(Outcome.RIGHT, share=credit)
        where = self._label(source)
        message = (
            f"This follows correctly from your working in {where}. That slip is charged only there."
        )
        if credit < 1:
            message += " Give at least three significant figures."
            return Verdict(Outcome.ROUNDED_EARLY, message, follows=source.name)
        return Verdict(Outcome.FOLLOWED_THROUGH, message, follows=source.name)

    def _charge(self, part: Part) -> Verdict:
        """The verdict on a wrong number that follows from nothing earlier."""
        origins = self._origins(suspecting=False)
        explanations = part.question.explain(part.answer, self._earlier)
        # A slip that is named here may have begun in an answer too rough to show it.
        named = {slip.carried for each in explanations for slip in each.slips if slip.name} - {None}
        for earlier in self._charged if named else ():
            if earlier.is_in_doubt and any(each.carried & named for each in earlier.loose_fits):
                earlier.is_in_doubt = False
                if followed := self._follow(part):
                    return followed
        best = max(explanations, key=lambda a: len(a.carried & origins.keys()), default=None)
        repeated = [slip for slip in best.slips if origins.get(slip.carried)] if best else []
        excused = {slip.carried for slip in repeated if not slip.defeats}
        if best and all(slip.carried in excused or not slip.name for slip in best.slips):
            excused = set()
        verdict: Verdict = part.question.diagnose(part.answer, best, excused)
        if repeated:
            source = origins[repeated[0].carried]
            assert source is not None
            where = self._label(source)
            note = (
                f"It also carries your slip from {where}, which is not charged again."
                if excused
                else f"This slip began in {where}, but here it removes what the question tests."
            )
            follows = source.name if excused else ""
            verdict = replace(verdict, message=f"{verdict.message} {note}", follows=follows)
        is_in_doubt = bool(self.unexplained) and all(map(is_typed, part.answer))
        if best:
            self.from_own_data += not part.slot
        elif not part.question.is_cut_short(part.answer):
            self.unexplained.append(part.id)
        if self._follow_through and (best or self._trusting):
            self._charged.append(_Charged(part, explanations, excused, is_in_doubt))
            self._remember(part, part)
        return verdict

    def _prefer_shared_slip(self, charged: _Charged) -> None:
        """Name the slip that accounts for the most later answers, where several fit this one."""

        def support(attempt: Attempt) -> int:
            return sum(self._support[slip.carried] for slip in attempt.slips if slip.name)

        part, named = charged.part, charged.explanations[:1]
        if not self._support or self.verdicts[part.id].follows:
            return
        best = max(charged.suspects, key=support, default=None)
        if best and support(best) > sum(map(support, named)):
            self.verdicts[part.id] = part.question.diagnose(part.answer, best, charged.excused)
            if part.id in self.unexplained and self._support.keys() & best.carried:
                self.unexplained.remove(part.id)
                self.on_trust = {a: b for a, b in self.on_trust.items() if b != part.id}

    def _origins(self, suspecting: bool) -> dict[Hashable, Part | None]:
        """Everything that a later answer may carry, with the part where it was first charged."""
        origins = dict(self._reused)
        for charged in self._charged:
            for attempt in charged.suspects if suspecting else charged.explanations:
                for label in attempt.carried:
                    origins.setdefault(label, charged.part)
        return origins

    def _remember(self, part: Part, source: Part | None) -> None:
        """Let later answers be worked from this one."""
        pairs = list(zip(self._right[part.id], part.answer, strict=True))
        is_trivial = len(pairs) == 1 and part.answer[0] in (0, 1)
        if is_trivial or all(math.isclose(right, given, rel_tol=1e-4) for right, given in pairs):
            return
        self._reused["answer", part.id] = source
        # A student who typed a wrong number may have carried on with the unrounded one.
        is_rounded = source and all(map(is_typed, part.answer)) and not part.question.exact
        digits = part.question.figures_asked(part.answer)
        for right, given in pairs:
            near = _rounded_from(given, digits) if is_rounded else [given]
            for scale in (float, math.log, math.exp):
                with suppress(ValueError, OverflowError):
                    self._earlier.append(
                        EarlierAnswer(part.id, scale(right), list(map(scale, near)))
                    )

    def _label(self, part: Part) -> str:
        return self._labels.get(part.name, f"`{part.name}`")


def _rounded_from(typed: float, digits: int) -> list[float]:
    """The number, and then a spread of those that round to it, nearest first."""
    step = last_place(typed, max(digits, figures(typed))) / 8
    return list(dict.fromkeys(typed + side * n * step for n in range(5) for side in (1, -1)))


def parts_of(name: str, question: Question, answer: Any) -> Iterator[Part]:
    """An answer's parts, in marking order: a sentence's words may follow from its numbers."""
    parts = question.parts()
    for slot in sorted(parts, key=lambda slot: not isinstance(parts[slot], Numeric)):
        yield Part(name, slot, parts[slot], answer[slot] if slot else answer)
