"""Decide whether an attempt that matches an answer does so by more than coincidence.

An unrounded answer has so many digits that thousands of attempts can be tried against it. A typed
one has about three, so attempts are admitted, simplest first, only until a wrong number picked at
random would have a set chance of matching one of them.
"""

import math
from collections.abc import Iterator, Sequence
from functools import partial

from oddslab.tutor.tolerance import figures, last_place
from oddslab.tutor.working.search import Attempt, Search
from oddslab.tutor.working.steps import TYPICAL

# For each round of the search: the chance of a coincidence that may have been spent by its end.
_TYPED_CHANCES = (0.017, 0.019, 0.021, 0.021)
# A slip worked from printed output, or by other software, only lands near its exact value.
_NEAR_TYPICAL, _NEAR_OTHER, _FURTHEST = 0.002, 0.0004, 0.004
# Limits made with 1.96 differ from ours in the fifth figure.
_SAME_NUMBER, _SAME_NUMBERS = 1e-6, 1e-4
# The chance that each further number of an answer agrees as well, when the first one does.
_NEXT_AGREES = 0.1


def explain(
    search: Search, answer: list[float], *, counted: bool = False, fewest: int = 3
) -> list[Attempt]:
    """The simplest attempts that give this answer, best first.

    `counted` answers are whole numbers, and others were asked for to `fewest` figures at least.
    """
    if counted:
        matching = ([a for a in each if a.result == answer] for each in search.rounds())
        return next(filter(None, matching), [])
    if answer in ([0], [1]):
        return [attempt for attempt in search.likely if is_same(answer, attempt.result)]
    digits = max(map(figures, answer))
    if digits > 4:
        return _explain_calculated(search, answer)
    found = _explain_typed(search, answer, max(digits, 3))
    # 0.6 stands for 0.600, unless so few decimals were asked for that it may be 0.60.
    return found or (_explain_typed(search, answer, 2) if max(digits, fewest) < 3 else [])


def is_same(answer: Sequence[float], numbers: Sequence[float]) -> bool:
    """Whether they differ by no more than two programs would."""
    return _gap(answer, numbers) <= (_SAME_NUMBER if len(answer) == 1 else _SAME_NUMBERS)


def could_be(answer: Sequence[float], numbers: Sequence[float], digits: int = 3) -> bool:
    """Whether the answer is these numbers, as far as its own figures go, and `digits` at least."""
    return is_same(answer, numbers) or all(
        abs(given - exact) <= 0.500001 * last_place(exact, max(digits, figures(given)))
        for given, exact in zip(answer, numbers, strict=True)
    )


def _explain_calculated(search: Search, answer: list[float]) -> list[Attempt]:
    grid = max(last_place(number, figures(number)) / abs(number) for number in answer if number)
    first, least, nearest = answer[0], 1.0, []
    for attempts in search.remember("crowded", _with_crowds):
        exact = []
        for attempt, crowd in attempts:
            if abs(attempt.result[0] - first) > _FURTHEST * abs(first):
                continue
            gap = _gap(answer, attempt.result)
            allowed = _NEAR_TYPICAL if attempt.cost <= TYPICAL else _NEAR_OTHER
            chance = crowd * max(2 * gap, grid) / allowed
            if is_same(answer, attempt.result) or (chance < 1 and could_be(answer, attempt.result)):
                exact.append(attempt)
            elif not attempt.credit and gap <= _FURTHEST:
                if len(attempt.slips) == 1 and gap <= attempt.slips[0].slack:
                    chance = min(chance, 0.9)
                if chance < least:
                    least, nearest = chance, [attempt]
        if exact:
            return exact
    return nearest


def _with_crowds(search: Search) -> Iterator[list[tuple[Attempt, float]]]:
    """Each round's attempts, each with the summed density of it and of all that are simpler."""
    crowd = 0.0
    for attempts in search.rounds():
        yield [
            (attempt, crowd := crowd + _density(attempt.result, search.right.result))
            for attempt in filter(_is_telling, attempts)
        ]


def _explain_typed(search: Search, answer: list[float], digits: int) -> list[Attempt]:
    for attempts in search.remember(digits, partial(_admitted, digits)):
        near = [each for each in attempts if abs(each.result[0] - answer[0]) <= abs(answer[0]) / 10]
        if found := [attempt for attempt in near if could_be(answer, attempt.result, digits)]:
            return sorted(found, key=lambda attempt: not is_same(answer, attempt.result))
    return []


def _admitted(digits: int, search: Search) -> Iterator[list[Attempt]]:
    """The attempts in each round that an answer of so many figures can be evidence for."""
    # Learners round far less often than a slip gives a round number, so those are counted apart.
    spent = {True: 0.0, False: 0.0}
    cells: set[tuple[str, ...]] = set()
    for attempts, allowed in zip(search.rounds(), _TYPED_CHANCES, strict=True):
        admitted = []
        for attempt in filter(_is_telling, attempts):
            numbers = attempt.result
            cell = tuple(f"{number:.{digits - 1}e}" for number in numbers)
            is_round = _gap(list(map(float, cell)), numbers) < 1e-12
            if attempt.credit and not is_round:
                continue
            if cell not in cells:
                width = last_place(numbers[0], digits) / abs(numbers[0]) if numbers[0] else 0
                chance = width * _density(numbers, search.right.result)
                if spent[is_round] + chance > allowed:
                    continue
                spent[is_round] += chance
                cells.add(cell)
            admitted.append(attempt)
        yield admitted


def _is_telling(attempt: Attempt) -> bool:
    """Any number of slips end at 0 or 1, so only a typical one is believed to have done so."""
    first = attempt.result[0]
    return attempt.cost <= TYPICAL or len(attempt.result) > 1 or (first and abs(first - 1) > 1e-5)


def _density(numbers: Sequence[float], right: Sequence[float]) -> float:
    """The density of wrong answers here, on a log scale. Most are within a few times the truth."""
    ratio = numbers[0] / right[0] if right[0] else numbers[0]
    if not ratio or math.isinf(ratio):
        return 0.0
    density = 0.7 / (1 + (math.log(abs(ratio)) / 0.8) ** 2)
    return density * (1 if ratio > 0 else 0.2) * _NEXT_AGREES ** (len(numbers) - 1)


def _gap(answer: Sequence[float], numbers: Sequence[float]) -> float:
    """The largest relative difference. Unlike `distance`, it tells tiny numbers apart."""
    return max(
        abs(a - b) / max(abs(a), abs(b)) if a != b else 0.0
        for a, b in zip(answer, numbers, strict=True)
    )
