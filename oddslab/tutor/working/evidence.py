"""Decide whether an attempt that matches an answer does so by more than coincidence.

An unrounded answer has so many digits that thousands of attempts can be tried against it. A short
one could be matched by luck, and the fewer its figures, the likelier that is. So each number of
figures has the same budget: the chance that a wrong number picked at random is given a name.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from oddslab.tutor.tolerance import figures, last_place, round_figures
from oddslab.tutor.working.search import Attempt, Search
from oddslab.tutor.working.steps import PLAUSIBLE, TYPICAL

_MOST_FIGURES_IN_SHORT = 4
# For each round of the search: the chance of a coincidence that may have been spent by its end.
_BUDGETS = (0.018, 0.0185, 0.019, 0.019, 0.019)
# With round numbers in the question, a slip can give a short answer that nobody rounded. That is
# far commoner than rounding, so such answers have a budget of their own.
_BUDGET_IF_EXACT = 0.01
# A slip that costs 1 more is about this many times rarer.
_RARER = 1000
# A slip worked from printed output, or by other software, only lands near its exact value.
_NEAR_TYPICAL, _NEAR_OTHER, _FURTHEST = 0.002, 0.0004, 0.004
# Limits made with 1.96 differ from ours in the fifth figure.
_SAME_NUMBER, _SAME_NUMBERS = 1e-6, 1e-4
# Between these distances from 1, an answer still has a few telling figures after its zeros.
_NOISE, _ALMOST_ONE = 2e-13, 1e-5
# The chance that each further number of an answer agrees as well, when the first one does.
_NEXT_AGREES = 0.1


def explain(search: Search, answer: list[float], *, counted: bool = False) -> list[Attempt]:
    """The simplest attempts that give this answer, best first. A `counted` one is never rounded."""
    if counted:
        matching = ([a for a in each if a.result == answer] for each in search.rounds())
        return next(filter(None, matching), [])
    if len(answer) == 1 and (answer == [0] or abs(answer[0] - 1) < _NOISE):
        # People also guess these, which is likelier than a wrong row, term or model.
        found = (attempt for attempt in search.likely if is_same(answer, attempt.result))
        return [attempt for attempt in found if attempt.cost <= TYPICAL or not attempt.slips[0].did]
    if len(answer) == 1 and abs(answer[0] - 1) <= _ALMOST_ONE:
        return _explain_almost_one(search, answer[0])
    return _explain_short(search, answer) if is_short(answer) else _explain_long(search, answer)


def is_short(answer: Sequence[float]) -> bool:
    """Whether it has too few figures to be tried against every attempt."""
    return max(map(figures, answer)) <= _MOST_FIGURES_IN_SHORT


def is_same(answer: Sequence[float], numbers: Sequence[float]) -> bool:
    """Whether they differ by no more than two programs would."""
    return _gap(answer, numbers) <= same_within(len(answer))


def same_within(count: int) -> float:
    """The share by which two programs may differ, in an answer of so many numbers."""
    return _SAME_NUMBER if count == 1 else _SAME_NUMBERS


def could_be(answer: Sequence[float], numbers: Sequence[float], digits: int = 3) -> bool:
    """Whether the answer is these numbers, as far as its own figures go, and `digits` at least."""
    return is_same(answer, numbers) or all(
        abs(given - exact) <= 0.500001 * last_place(exact, max(digits, figures(given)))
        for given, exact in zip(answer, numbers, strict=True)
    )


def _explain_almost_one(search: Search, answer: float) -> list[Attempt]:
    """Many slips give almost 1, so only the figures after the zeros can tell them apart."""
    singles = [*search.likely, *search.unlikely]
    return [each for each in singles if math.isclose(each.result[0] - 1, answer - 1, rel_tol=1e-3)]


def _explain_long(search: Search, answer: list[float]) -> list[Attempt]:
    """The first round's attempts that give the answer exactly or, failing any, a very near one."""
    grid = max(last_place(number, figures(number)) / abs(number) for number in answer if number)
    first, least, nearest = answer[0], 1.0, []
    from_rounding = math.inf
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
            elif attempt.credit:
                from_rounding = min(from_rounding, gap)
            elif gap <= _FURTHEST:
                if len(attempt.slips) == 1 and gap <= attempt.slips[0].slack:
                    chance = min(chance, 0.9)
                if chance < least:
                    least, nearest = chance, [attempt]
        if exact:
            # Limits match only loosely, so a slip that hardly moves them may not have been made.
            is_loose = _gap(answer, exact[0].result) > _SAME_NUMBER and not exact[0].credit
            return [] if is_loose and from_rounding < 2 * same_within(len(answer)) else exact
    # No slip is blamed if the right method, with something rounded, comes nearer.
    return [attempt for attempt in nearest if _gap(answer, attempt.result) <= from_rounding]


def _with_crowds(search: Search) -> Iterator[list[tuple[Attempt, float]]]:
    """Each round's attempts, each with the summed density of it and of all that are simpler."""
    crowd = 0.0
    for attempts in search.rounds():
        yield [
            (attempt, crowd := crowd + _density(attempt.result, search.right.result))
            for attempt in filter(_is_telling, attempts)
        ]


def _explain_short(search: Search, answer: list[float]) -> list[Attempt]:
    digits = figures(answer[0])
    for affordable in search.remember(digits, partial(_affordable, digits)):
        near = affordable.get(round_figures(answer[0], max(digits, 1)), [])
        if found := [attempt for attempt in near if could_be(answer, attempt.result, 1)]:
            return sorted(found, key=lambda attempt: not is_same(answer, attempt.result))
    return []


def _affordable(digits: int, search: Search) -> Iterator[dict[float, list[Attempt]]]:
    """For each round: the numbers of so many figures that can be named, with their attempts.

    The budget goes first to those that are likeliest to come from a slip, and not from luck.
    """
    # Like odds of 0.6 given as a probability, these are named whatever they cost.
    unmistakable = TYPICAL if digits < 2 else PLAUSIBLE
    spent = spent_on_exact = 0.0
    paid: set[float] = set()
    # A number that a likelier slip could not afford is not given to a rarer one.
    refused: set[float] = set()
    for attempts, budget in zip(search.rounds(), _BUDGETS, strict=False):
        giving = _by_first_number(attempts, digits)
        chances = {
            number: last_place(number, digits)
            / abs(number or 1)
            * _density(first.result, search.right.result)
            for number, (first, *_) in giving.items()
            if number not in paid
        }
        for number in sorted(chances, key=lambda x: chances[x] * _RARER ** giving[x][0].cost):
            chance = chances[number]
            exact = next((each for each in giving[number] if _is_exactly(number, each)), None)
            if exact and exact.cost <= unmistakable:
                pass
            elif exact and spent_on_exact + chance <= _BUDGET_IF_EXACT:
                spent_on_exact += chance
            elif number in refused or spent + chance > budget:
                refused.add(number)
                continue
            spent += chance
            paid.add(number)
        yield {number: giving[number] for number in giving.keys() & paid}


def _by_first_number(attempts: list[Attempt], digits: int) -> dict[float, list[Attempt]]:
    """The attempts whose first number would be written with so many figures, by that number."""
    giving = defaultdict(list)
    for attempt in filter(_is_telling, attempts):
        # A half may be rounded either way.
        nudged = (attempt.result[0] * (1 + nudge) for nudge in (-1e-12, 1e-12))
        for number in {round_figures(each, max(digits, 1)) for each in nudged}:
            # A rounded answer can't show that something was rounded earlier too.
            if figures(number) == digits and (not attempt.credit or _is_exactly(number, attempt)):
                giving[number].append(attempt)
    return giving


def _is_exactly(number: float, attempt: Attempt) -> bool:
    return math.isclose(number, attempt.result[0], rel_tol=1e-12)


def _is_telling(attempt: Attempt) -> bool:
    """Whether a match would mean anything. Many rare slips end at 0, at 1 or at equal limits."""
    first, *others = attempt.result
    if others:
        return attempt.cost <= TYPICAL or any(other != first for other in others)
    return attempt.cost <= TYPICAL or (first != 0 and abs(first - 1) > _ALMOST_ONE)


def _density(numbers: Sequence[float], right: Sequence[float]) -> float:
    """The density of wrong answers here, on a log scale. Most are within a few times the truth."""
    ratio = numbers[0] / right[0] if right[0] else numbers[0]
    if not ratio or math.isinf(ratio):
        return 0.0
    density = 0.7 / (1 + math.log(abs(ratio)) ** 2)
    return density * (1 if ratio > 0 else 0.2) * _NEXT_AGREES ** (len(numbers) - 1)


def _gap(answer: Sequence[float], numbers: Sequence[float]) -> float:
    """The largest relative difference. Unlike `distance`, it tells tiny numbers apart."""
    return max(
        abs(a - b) / max(abs(a), abs(b)) if a != b else 0.0
        for a, b in zip(answer, numbers, strict=True)
    )
