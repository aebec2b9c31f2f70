"""Refuse an estimate that does not exist, naming the terms and groups responsible."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd

from oddslab.stats.columns import show
from oddslab.stats.design import Design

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


def refuse_separation(
    columns: np.ndarray,
    triangle: np.ndarray,
    names: list[str],
    events: np.ndarray,
    totals: np.ndarray,
    sets: np.ndarray | None,
) -> None:
    """Given the design's QR decomposition, name a few columns that separate the outcomes."""
    rows = np.concatenate([np.flatnonzero(events > 0), np.flatnonzero(events < totals)])
    signs = np.where(np.arange(len(rows)) < (events > 0).sum(), 1.0, -1.0)
    signed = columns[rows] * (signs * np.sqrt(len(columns)))[:, None]

    def separate(chosen: list[int]) -> bool:
        margins: Any = signed @ np.linalg.qr(triangle[:, chosen]).Q
        if sets is not None:
            from scipy import sparse

            thresholds = sparse.csr_array((signs, (np.arange(len(rows)), sets[rows])))
            margins = sparse.hstack([margins, thresholds], format="csr")
        return _can_all_gain(margins, sample=sets is None)

    culprits = list(range(len(names)))
    if not separate(culprits):
        return
    for spare in reversed(range(len(names))):
        rest = [column for column in culprits if column != spare]
        if rest and names[spare] != "Intercept" and separate(rest):
            culprits = rest
    fix = "Use fit(..., method='firth') for finite, penalised estimates, or merge"
    raise SeparationError(
        f"Some outcomes are predicted perfectly by {_join(names, culprits)} (separation), so the "
        f"odds ratio runs off to 0 or infinity. {fix if sets is None else 'Merge'} sparse groups "
        "or drop the term."
    )


@contextmanager
def naming_sparse_cells(design: Design, events: np.ndarray, totals: np.ndarray) -> Iterator[None]:
    """Open either refusal with the empty or one-sided group behind it, if there is one."""
    try:
        yield
    except (SeparationError, CollinearityError) as error:
        separated = isinstance(error, SeparationError)
        for group, with_event, total in _cells(design, events, totals):
            if separated and total and with_event in (0, total):
                fact = f"{'All' if with_event else 'None'} of the {total:g} with {group} had the event."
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


def _can_all_gain(margins: Any, *, sample: bool) -> bool:
    """Whether some direction makes no row's margin negative and some row's positive."""
    from scipy.optimize import linprog

    count = margins.shape[0]
    # Few rows decide the answer, so rows join the programme only when its solution breaks them.
    active = np.arange(0, count, 1 + count // 1000 if sample else 1)
    gain = margins.sum(axis=0)
    gain /= np.abs(gain).max() or 1
    while True:
        direction = linprog(-gain, -margins[active], np.zeros(len(active)), bounds=(-1, 1)).x
        if direction is None:
            return False
        reached = margins @ direction
        broken = np.setdiff1d(np.flatnonzero(reached < -1e-12), active)
        if not broken.size:
            return bool(reached.min() > -1e-12 and reached.max() > 1e-6)
        active = np.concatenate([active, broken[np.argsort(reached[broken])[:500]]])


def _join(names: list[str], chosen: Any) -> str:
    return ", ".join(names[i] for i in chosen if names[i] != "Intercept")
