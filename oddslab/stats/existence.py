"""Refuse an estimate that does not exist, naming the terms and groups responsible."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd

from oddslab.stats.columns import show
from oddslab.stats.design import Design
from oddslab.stats.peak import triangular_factor

# R's glm calls a column redundant at the same share of its length.
_REDUNDANT = 1e-11


class SeparationError(ValueError):
    """The predictors foretell some outcomes perfectly, so an odds ratio has no finite estimate."""


class CollinearityError(ValueError):
    """A term repeats what others say, so its odds ratio cannot be told apart from theirs."""


def refuse_collinearity(
    triangle: np.ndarray, lengths: np.ndarray, names: list[str], *, matched: bool
) -> None:
    """Given R from the design's QR decomposition, name the first column that adds nothing."""
    new_part = np.zeros(len(names))
    new_part[: len(triangle)] = np.abs(np.diag(triangle))
    redundant = new_part <= _REDUNDANT * lengths
    if not redundant.any():
        return
    last = int(redundant.argmax())
    shares = np.linalg.solve(triangle[:last, :last], triangle[:last, last]) * lengths[:last]
    others = _join(names, np.flatnonzero(abs(shares) > 1e-6 * lengths[last]))
    if names[last].startswith(("cr(", "cc(")):
        problem = "repeats the intercept. Use ns(x, df) for a natural spline."
    elif others:
        problem = f"can be worked out from {others}. Remove a term, or merge groups."
    elif matched:
        problem = "never varies within a matched set. Remove it: matching holds it constant."
    else:
        problem = "is the same in every row used. Remove its term, or merge groups."
    raise CollinearityError(f"{names[last]} has no odds ratio, because it {problem}")


def unbounded_columns(
    matrix: np.ndarray,
    log_odds: np.ndarray,
    events: np.ndarray,
    totals: np.ndarray,
    sets: np.ndarray | None,
    negligible: float,
) -> list[int]:
    """The columns whose coefficients are pinned down only by rows fitted all but perfectly.

    Under separation a fit drives some rows' errors to nothing, and the remaining rows leave a
    direction free. Rows count as perfect while their errors add up to less than `negligible`.
    """
    margins = np.where(events == totals, log_odds, np.where(events == 0, -log_odds, -np.inf))
    if sets is not None:
        # A matched row has to beat its nearest rival, not zero.
        weakest = np.full((sets.max() + 1, 2), np.inf)
        np.minimum.at(weakest, (sets, events.astype(int)), margins)
        margins = margins + weakest[sets, 1 - events.astype(int)]
    errors = totals * np.exp(-margins.clip(0))
    order = np.argsort(errors)
    imperfect = np.sort(order[np.cumsum(errors[order]) > negligible])
    if len(imperfect) == len(matrix):
        return []
    rest = matrix[imperfect]
    lengths = np.linalg.norm(rest, axis=0)
    if sets is not None and len(rest):
        rest = centre_within(rest, sets[imperfect])
    padding = np.zeros((matrix.shape[1], matrix.shape[1]))
    triangle = triangular_factor(np.vstack([rest, padding])) / np.where(lengths, lengths, 1)
    _, sizes, directions = np.linalg.svd(triangle)
    free = directions[sizes < _REDUNDANT / 10]
    return np.flatnonzero(np.linalg.norm(free, axis=0) > 1e-7).tolist()


def separation_error(names: list[str], culprits: list[int], *, matched: bool) -> SeparationError:
    fix = "Use fit(..., method='firth') for finite, penalised estimates. Or merge"
    return SeparationError(
        f"Some outcomes are predicted perfectly by {_join(names, culprits)} (separation), so the "
        f"odds ratio runs off to 0 or infinity. {'Merge' if matched else fix} sparse groups, "
        "or drop the term."
    )


def centre_within(matrix: np.ndarray, sets: np.ndarray) -> np.ndarray:
    """Each row minus its set's mean."""
    sums = np.array([np.bincount(sets, column) for column in matrix.T]).T
    return matrix - sums[sets] / np.bincount(sets)[sets, None]


@contextmanager
def naming_sparse_cells(design: Design, events: np.ndarray, totals: np.ndarray) -> Iterator[None]:
    """Open either refusal with the empty or one-sided group behind it, if there is one."""
    try:
        yield
    except (SeparationError, CollinearityError) as error:
        separated = isinstance(error, SeparationError)
        for group, with_event, total in _cells(design, events, totals):
            if separated and total and with_event in (0, total):
                share = "All" if with_event else "None"
                fact = f"{share} of the {total:.0f} with {group} had the event."
            elif not separated and not total:
                fact = f"No row has {group}."
            else:
                continue
            raise type(error)(f"{fact} {error}") from None
        raise


def _cells(
    design: Design, events: np.ndarray, totals: np.ndarray
) -> Iterator[tuple[str, float, float]]:
    """Each combination of groups that a term tells apart, with its events and total."""
    counts = pd.DataFrame({"events": events, "totals": totals})
    for term in sorted(design.info.terms, key=lambda term: len(term.factors)):
        names = list(dict.fromkeys(name for factor in term.factors for name in factor.variables))
        if names and all(x in design.levels or design.values[x].nunique() == 2 for x in names):
            groups = [design.values[name].astype("category") for name in names]
            for key, *sums in counts.groupby(groups, observed=False).sum().itertuples():
                levels = zip(names, key if len(names) > 1 else [key], strict=True)
                yield " and ".join(f"{name} = {show(x)}" for name, x in levels), sums[0], sums[1]


def _join(names: list[str], chosen: Any) -> str:
    return ", ".join(names[i] for i in chosen if names[i] != "Intercept")
