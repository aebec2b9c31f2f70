"""Say why an estimate does not exist, naming the groups and terms responsible."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from oddslab.stats.columns import show
from oddslab.stats.estimation import solve
from oddslab.stats.meaning import Meaning
from oddslab.stats.rank import clear_of, null_space

if TYPE_CHECKING:
    from oddslab.stats.model import Model

# Narrowing down the blame for separation takes a fit for each column.
_MOST_ROWS_TO_REFIT = 20_000
_MOST_GROUPS_NAMED = 3


class SeparationError(ValueError):
    """The predictors foretell some outcomes perfectly, so an odds ratio has no finite estimate."""


class CollinearityError(ValueError):
    """A term repeats what others say, so its odds ratio cannot be told apart from theirs."""


def require_an_odds_ratio(model: "Model") -> None:
    """Refuse a fit in which no change in any one predictor has an estimate."""
    if model.solution.is_complete:
        return
    info = model.design.info
    for factor in model.design.factors:
        own = np.zeros(len(info.column_names), dtype=bool)
        for term, span in info.term_slices.items():
            own[span] = factor in term.factors
        if null_space(model.solution.free[model.estimated(own)].T).size:
            return
    raise refusal(model)


def refusal(
    model: "Model", weights: np.ndarray | None = None, meaning: Meaning | None = None
) -> ValueError:
    """The error for asking what has no estimate: these sums of coefficients, or any of them."""
    why = reason(model, weights, meaning, narrow=True)
    if _touched(model, weights, model.solution.aliased).size:
        return CollinearityError(f"{why} Remove a term, or merge groups.")
    fix = "Use fit(..., method='firth') for finite, penalised estimates. Or merge"
    return SeparationError(
        f"{why} Under separation, the estimate runs off to 0 or infinity. "
        f"{'Merge' if model.strata else fix} sparse groups, or drop the term."
    )


def reason(
    model: "Model",
    weights: np.ndarray | None = None,
    meaning: Meaning | None = None,
    *,
    narrow: bool = False,
) -> str:
    """The fact in the data that leaves these sums, or any coefficient, without an estimate.

    With `narrow`, it is worth more fits to find the fewest terms that cause separation.
    """
    names, solution = model.coefficients.index.to_numpy(), model.solution
    aliased = _touched(model, weights, solution.aliased)
    changed = [each.variable for each in meaning.changes] if meaning else model.variables
    if aliased.size and (matched := [x for x in changed if is_matched_on(model, x)]):
        return f"{matched[0]} never varies within a matched set: matching holds it constant."
    # An empty cell explains what no fit could give, and a one-sided cell what runs off.
    facts = [
        fact + _advice(model, meaning, cell)
        for cell, fact, empty in sorted(_sparse_cells(model), key=lambda each: not each[2])
        if (aliased.size if empty else not solution.used.all()) and _involves(meaning, cell)
    ]
    if facts and meaning:
        return facts[0]
    if facts:
        more = len(facts) - _MOST_GROUPS_NAMED
        rest = [f"There are {more} more such groups."] if more > 1 else facts[_MOST_GROUPS_NAMED:]
        return " ".join(facts[:_MOST_GROUPS_NAMED] + rest)
    if aliased.size:
        *others, last = names[aliased[:, 0] != 0]
        if others := _join(others):
            return f"{last} has no odds ratio, because it can be worked out from {others}."
        return f"{last} has no odds ratio, because it is the same in every row used."
    culprits = np.abs(_touched(model, weights, solution.free)).sum(axis=1) > 0
    if narrow and len(solution.used) <= _MOST_ROWS_TO_REFIT:
        culprits = _fewest(model, culprits)
    return f"Some outcomes are predicted perfectly by {_join(names[culprits])} (separation)."


def is_matched_on(model: "Model", name: str) -> bool:
    """Whether a variable, or an expression, is the same for all the members of each set."""
    design = model.design
    values = design.groups.get(name, design.numbers.get(name))
    if not model.strata or values is None:
        return False
    sets = pd.factorize(model.data[model.strata])[0]
    return bool(pd.Series(values).groupby(sets).nunique().max() == 1)


def _touched(model: "Model", weights: np.ndarray | None, directions: np.ndarray) -> np.ndarray:
    """Those of some free directions that would change the sums."""
    if weights is None:
        return directions
    clear = clear_of(np.atleast_2d(weights), directions, model.solution.sizes)
    return directions[:, ~clear.all(axis=0)]


def _fewest(model: "Model", culprits: np.ndarray) -> np.ndarray:
    """Leave out each suspect column in turn, if the others separate the same rows without it."""
    data, kept = model.observations, np.ones(len(culprits), dtype=bool)
    for spare in np.flatnonzero(culprits & (model.coefficients.index != "Intercept"))[::-1]:
        kept[spare] = False
        without = solve(replace(data, matrix=data.matrix[:, kept]))
        kept[spare] = not np.array_equal(without.used, model.solution.used)
    return culprits & kept


def _advice(model: "Model", meaning: Meaning | None, cell: dict[str, Any]) -> str:
    """A reference group with no estimate takes every row of its variable with it."""
    if not (meaning and meaning.kind == "ratio" and meaning.b == cell):
        return ""
    others = len(model.design.groups[next(iter(cell))].categories) > 2
    return " To compare the other groups, choose another reference." * others


def _involves(meaning: Meaning | None, cell: dict[str, Any]) -> bool:
    """Whether someone in a comparison belongs to a cell."""
    if meaning is None:
        return True
    sides = (meaning.a, meaning.b, meaning.at)
    return all(any(x in side and side[x] == cell[x] for side in sides) for x in cell)


def _sparse_cells(model: "Model") -> Iterator[tuple[dict[str, Any], str, bool]]:
    """Each combination of groups that a term tells apart, and in which no one had the event, or
    everyone did. Gives its values, that fact, and whether it is empty."""
    groups = model.design.groups
    found: list[Any] = []
    terms = [
        tuple(dict.fromkeys(factor.label for factor in term.factors if factor.label in groups))
        for term in model.design.info.terms
    ]
    for names in sorted(dict.fromkeys(filter(None, terms)), key=len):
        levels = [groups[name].categories.tolist() for name in names]
        shape = list(map(len, levels))
        cells = np.ravel_multi_index([groups[name].codes for name in names], shape)
        counts = (np.bincount(cells, x, np.prod(shape)) for x in (model.events, model.totals))
        for values, events, total in zip(product(*levels), *counts, strict=True):
            cell = dict(zip(names, values, strict=True))
            if 0 < events < total or any(other <= cell.items() for other in found):
                continue
            found.append(cell.items())
            who = " and ".join(f"{name} = {show(value)}" for name, value in cell.items())
            yield cell, _fact(who, int(events), int(total)), not total


def _fact(who: str, events: int, total: int) -> str:
    if total == 0:
        return f"No row has {who}."
    if total == 1:
        return f"The only one with {who} {'had' if events else 'did not have'} the event."
    return f"{'All' if events else 'None'} of the {total:,} with {who} had the event."


def _join(names: Any) -> str:
    return ", ".join(name for name in names if name != "Intercept")
