"""Run a method with more and more slips, in search of the ones that give a learner's answer."""

import heapq
import math
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, tee
from typing import Any

import numpy as np

from oddslab.tutor.working.steps import (
    FREE,
    PLAUSIBLE,
    TYPICAL,
    EarlierAnswer,
    Method,
    Notebook,
    Pace,
    Slip,
    Steps,
    Survey,
)

# Counted and not timed, so that an answer gets the same verdict on every computer.
_MOST_PAIRS, _MOST_TRIPLES, _MOST_FOLLOWED = 1500, 150, 400
_DEAREST_SLIP, _DEAREST_PAIR = 2, 2.81


@dataclass(frozen=True, eq=False, slots=True)
class Attempt:
    """What a method gives with the slips `taken`: a list of numbers, or a choice's words."""

    result: Any
    taken: Mapping[Hashable, Slip]
    cost: float
    written: tuple[str, Mapping[str, float]] | None

    @property
    def slips(self) -> list[Slip]:
        return list(self.taken.values())

    @property
    def credit(self) -> float:
        return min((slip.credit for slip in self.taken.values()), default=1)

    @property
    def carried(self) -> set[Hashable]:
        return {slip.carried for slip in self.taken.values()} - {None}


# An attempt, and a further slip to make at one of its steps.
_Next = tuple[Attempt, Hashable, Slip]


class Search:
    """Each group of attempts is worked out when it is first needed, and then kept."""

    def __init__(
        self, method: Method, notebook: Notebook, earlier: Sequence[EarlierAnswer] = ()
    ) -> None:
        self._method, self._notebook, self._earlier = method, notebook, earlier
        self._kept: dict[Hashable, Iterator[Any]] = {}

    def rounds(self) -> Iterator[list[Attempt]]:
        """The attempts, simplest first."""
        yield self.likely
        yield self.unlikely
        yield self._pairs
        yield self._triples

    def remember(self, what: Hashable, work: Callable[["Search"], Iterator[Any]]) -> Iterator[Any]:
        """The items that `work` makes from this search, each worked out only once."""
        self._kept[what], items = tee(self._kept.get(what) or work(self))
        return items

    @cached_property
    def right(self) -> Attempt:
        return Attempt(self._method(Steps({}, self._notebook, self._earlier)), {}, 0, None)

    @cached_property
    def also_right(self) -> list[Attempt]:
        """By the other valid methods."""
        return self._singles(lambda slip: slip.cost == FREE and not slip.carried)

    @cached_property
    def typical_slips(self) -> list[Slip]:
        return [slip for _, _, slip in self._next([self.right], _is_typical)]

    @cached_property
    def typical(self) -> list[Attempt]:
        """With one slip, of those that every teacher of the subject has seen."""
        return self._singles(_is_typical)

    @cached_property
    def likely(self) -> list[Attempt]:
        others = self._singles(lambda s: FREE < s.cost <= PLAUSIBLE and not _is_typical(s))
        return sorted(self.typical + others, key=lambda attempt: attempt.cost)

    @cached_property
    def unlikely(self) -> list[Attempt]:
        quick = {step for _, step, _ in self._next([self.right])}
        return self._attempts(
            (parent, step, slip)
            for parent, step, slip in self._next([self.right], pace=Pace.SLOW)
            if slip.cost <= _DEAREST_SLIP and (step not in quick or slip.cost > PLAUSIBLE)
        )

    @cached_property
    def with_carried_slip(self) -> list[Attempt]:
        """With one slip, of those that later answers could carry."""
        return self._singles(lambda slip: bool(slip.carried and slip.name))

    def following(self, carried: Collection[Hashable]) -> list[Attempt]:
        """With any of these carried slips, and by any valid method."""

        def wanted(slip: Slip) -> bool:
            return not slip.defeats and (slip.carried in carried if slip.carried else not slip.name)

        found: list[Attempt] = []
        latest = [self.right]
        while latest and len(found) < _MOST_FOLLOWED:
            options = islice(self._next(latest, wanted, Pace.TOO_SLOW), _MOST_FOLLOWED)
            latest = [attempt for _, attempt in self._try(options)]
            found += latest
        return [attempt for attempt in found if attempt.carried]

    @cached_property
    def _pairs(self) -> list[Attempt]:
        firsts = [*self._singles(lambda slip: slip.cost == FREE), *self.likely, *self.unlikely]
        options = self._next(firsts, pace=Pace.SLOW)
        return self._attempts((x for x in options if _cost(x) <= _DEAREST_PAIR), _MOST_PAIRS)

    @cached_property
    def _triples(self) -> list[Attempt]:
        firsts = [pair for pair in self._pairs if not pair.credit][:_MOST_TRIPLES]
        return self._attempts(self._next(firsts, _is_typical), _MOST_TRIPLES)

    def _singles(self, wanted: Callable[[Slip], bool]) -> list[Attempt]:
        return self._attempts(self._next([self.right], wanted))

    def _next(
        self,
        parents: Iterable[Attempt],
        wanted: Callable[[Slip], bool] | None = None,
        pace: Pace = Pace.QUICK,
    ) -> Iterator[_Next]:
        """One more slip, at a step after the parent's last, so that no set is tried twice."""
        for parent in parents:
            # Run again, since keeping every attempt's steps would hold far more memory.
            steps = Survey(parent.taken, self._notebook, self._earlier)
            self._method(steps)
            seen = list(steps.seen.items())
            start = max(
                (n + 1 for n, (step, _) in enumerate(seen) if step in parent.taken), default=0
            )
            # Of two slips that give one number, the later step's is the more exact description.
            for step, (offer, its_pace) in reversed(seen[start:]):
                if its_pace <= pace:
                    yield from ((parent, step, slip) for slip in filter(wanted, offer()))

    def _attempts(self, options: Iterable[_Next], most: int = _MOST_PAIRS) -> list[Attempt]:
        """The cheapest, but for any whose last slip changes nothing."""
        tried = self._try(heapq.nsmallest(most, options, key=_cost))
        return [attempt for parent, attempt in tried if attempt.result != parent.result]

    def _try(self, options: Iterable[_Next]) -> Iterator[tuple[Attempt, Attempt]]:
        with np.errstate(all="ignore"):
            for parent, step, slip in options:
                steps = Steps({**parent.taken, step: slip}, self._notebook, self._earlier)
                try:
                    result = self._method(steps)
                except (ArithmeticError, LookupError, ValueError):
                    continue  # With these slips, the learner's code would have failed too.
                if isinstance(result, str) or all(map(math.isfinite, result)):
                    cost = parent.cost + slip.cost
                    yield parent, Attempt(result, steps.taken, cost, steps.written)


def _cost(option: _Next) -> float:
    return option[0].cost + option[2].cost


def _is_typical(slip: Slip) -> bool:
    return slip.cost <= TYPICAL and not slip.credit
