"""Run a method with more and more slips, in search of the ones that give a learner's answer."""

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
    Offer,
    Pace,
    Slip,
    Steps,
    Survey,
)

# Counted and not timed, so that an answer gets the same verdict on every computer.
_MOST_PAIRS, _MOST_TRIPLES, _MOST_LAST_RESORTS, _MOST_FOLLOWED = 1500, 150, 150, 400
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
    """The attempts at one question. Each group is worked out when first needed, and then kept.

    A `brief` search stops after the single slips.
    """

    def __init__(
        self,
        method: Method,
        notebook: Notebook,
        earlier: Sequence[EarlierAnswer] = (),
        *,
        brief: bool = False,
    ) -> None:
        self._method, self._notebook, self._earlier = method, notebook, earlier
        self._brief = brief
        self._kept: dict[Hashable, Iterator[Any]] = {}

    def rounds(self) -> Iterator[list[Attempt]]:
        """The attempts, simplest first."""
        yield self.likely
        yield self.unlikely
        if not self._brief:
            yield self._pairs
            yield self._triples
            yield self._last_resorts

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
        """With one slip that is typical, or at least plausible."""
        others = self._singles(lambda s: FREE < s.cost <= PLAUSIBLE and not _is_typical(s))
        return sorted(self.typical + others, key=lambda attempt: attempt.cost)

    @cached_property
    def unlikely(self) -> list[Attempt]:
        """With any other single slip."""
        return self._attempts(
            (parent, step, slip)
            for parent, step, slip in self._next([self.right], pace=Pace.SLOW)
            if slip.cost <= _DEAREST_SLIP
            and (self._right_steps[step][1] > Pace.QUICK or slip.cost > PLAUSIBLE)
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
        return self._attempts(self._next(firsts, pace=Pace.SLOW, dearest=_DEAREST_PAIR))

    @cached_property
    def _triples(self) -> list[Attempt]:
        firsts = [pair for pair in self._pairs if not pair.credit][:_MOST_TRIPLES]
        return self._attempts(self._next(firsts, _is_typical), _MOST_TRIPLES)

    @cached_property
    def _last_resorts(self) -> list[Attempt]:
        options = (
            (self.right, step, slip)
            for step, (offer, pace) in self._right_steps.items()
            if pace == Pace.LAST_RESORT
            for slip in offer()
        )
        return self._attempts(options, _MOST_LAST_RESORTS)

    def _singles(self, wanted: Callable[[Slip], bool]) -> list[Attempt]:
        return self._attempts(self._next([self.right], wanted))

    def _next(
        self,
        parents: Iterable[Attempt],
        wanted: Callable[[Slip], bool] | None = None,
        pace: Pace = Pace.QUICK,
        dearest: float = math.inf,
    ) -> Iterator[_Next]:
        """One more slip, at a step after the parent's last, so that no set is tried twice."""
        for parent in parents:
            # Run again, since keeping every attempt's steps would hold far more memory.
            seen = list((self._survey(parent) if parent.taken else self._right_steps).items())
            start = max(
                (n + 1 for n, (step, _) in enumerate(seen) if step in parent.taken), default=0
            )
            # Of two slips that give one number, the later step's is the more exact description.
            for step, (offer, its_pace) in reversed(seen[start:]):
                # Slow slips have time to be listed for the right working's own steps, and no more.
                is_listed = its_pace != Pace.SLOW or pace > Pace.SLOW or step in self._right_steps
                for slip in filter(wanted, offer()) if its_pace <= pace and is_listed else ():
                    if parent.cost + slip.cost <= dearest:
                        yield parent, step, slip

    @cached_property
    def _right_steps(self) -> dict[Hashable, tuple[Offer, Pace]]:
        return self._survey(self.right)

    def _survey(self, attempt: Attempt) -> dict[Hashable, tuple[Offer, Pace]]:
        steps = Survey(attempt.taken, self._notebook, self._earlier)
        self._method(steps)
        return steps.seen

    def _attempts(self, options: Iterable[_Next], most: int = _MOST_PAIRS) -> list[Attempt]:
        """The cheapest, but for any whose last slip changes nothing, or undoes the others."""
        tried = self._try(sorted(options, key=_cost)[:most])
        return [
            attempt
            for parent, attempt in tried
            if _differ(attempt.result, parent.result) and _differ(attempt.result, self.right.result)
        ]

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


def _differ(first: Sequence[float], second: Sequence[float]) -> bool:
    return not all(map(math.isclose, first, second))


def _cost(option: _Next) -> float:
    return option[0].cost + option[2].cost


def _is_typical(slip: Slip) -> bool:
    return slip.cost <= TYPICAL and not slip.credit
