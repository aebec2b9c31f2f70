"""Estimate the coefficients, or say why the data cannot give them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from oddslab.stats.likelihoods import Binomial, Conditional, Firth, Likelihood
from oddslab.stats.peak import Peak, climb

# R's glm calls a column redundant at the same share of its length.
_REDUNDANT = 1e-11
# Data with a peak nearly always settle by then; the slower test of separation is for the rest.
_USUAL_STEPS = 20


class SeparationError(ValueError):
    """The predictors foretell some outcomes perfectly, so an odds ratio has no finite estimate."""


class CollinearityError(ValueError):
    """A term repeats what others say, so its odds ratio cannot be told apart from theirs."""


def find_peak(
    matrix: np.ndarray,
    names: Sequence[str],
    events: np.ndarray,
    totals: np.ndarray,
    *,
    firth: bool = False,
    sets: np.ndarray | None = None,
) -> tuple[Peak, np.ndarray]:
    """The likelihood's peak, and the matrix that turns its position into coefficients.

    The search runs on orthonormal columns, so that units and raw powers cost no precision.
    """
    lengths = np.linalg.norm(matrix, axis=0)
    if sets is not None:
        matrix, events, sets = _within_sets(matrix, events, totals, sets)
        totals = np.ones(len(events))
    triangle = np.linalg.qr(matrix, mode="r")
    _refuse_collinearity(triangle, lengths, names, matched=sets is not None)
    basis = np.linalg.inv(triangle)
    columns = (basis.T @ matrix.T).T
    likelihood: Likelihood
    if sets is None:
        likelihood = (Firth if firth else Binomial)(columns, events, totals)
    else:
        likelihood = Conditional(columns, events, sets)

    axes = np.eye(len(names))
    position, height, settled = climb(likelihood, np.zeros(len(names)), axes, steps=_USUAL_STEPS)
    if not settled:
        direction = None if firth else _separating_direction(columns, events, totals, sets)
        if direction is not None:
            raise SeparationError(_separation(basis @ direction * lengths, names, sets is not None))
        position, height, settled = climb(likelihood, position, axes)
    sizes, axes = np.linalg.eigh(likelihood.information(position))
    if not settled or sizes[0] < 1e-12 * sizes[-1]:
        raise ValueError(
            "The fit did not settle on reliable estimates. Look for an extreme value, such as a "
            f"missing-value code, in {', '.join(_predictors(names))}, or fit fewer terms."
        )
    return Peak(likelihood, position, height, axes / np.sqrt(sizes)), basis


def cluster_root(peak: Peak, clusters: np.ndarray) -> np.ndarray:
    """A root of the sandwich covariance, with the G / (G - 1) correction of R's vcovCL."""
    assert isinstance(peak.likelihood, Binomial)
    count, width = clusters.max() + 1, len(peak.position)
    if count <= width:
        raise ValueError(
            f"There are only {count} clusters for {width} coefficients, too few for robust "
            "intervals. Put the cluster in the formula as a predictor instead."
        )
    residuals = peak.likelihood.by_row(peak.position)[1]
    scores = np.array([np.bincount(clusters, residuals * x) for x in peak.likelihood.matrix.T])
    spread = np.linalg.qr(scores.T, mode="r").T
    return peak.root @ peak.root.T @ spread * np.sqrt(count / (count - 1))


def _within_sets(
    matrix: np.ndarray, events: np.ndarray, totals: np.ndarray, sets: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One row a person, centred in their set, for the sets with both a case and a control."""
    cases = np.bincount(sets, events)
    informative = ((cases > 0) & (cases < np.bincount(sets, totals)))[sets]
    if not informative.any():
        raise ValueError(
            "No matched set has both a case and a control. strata= must name the column that "
            "a case shares with their controls."
        )
    copies = (np.concatenate([events, totals - events]) * np.tile(informative, 2)).astype(int)
    people = np.repeat(np.arange(len(copies)), copies)
    rows = people % len(events)
    sets = np.unique(sets[rows], return_inverse=True)[1]
    means = np.array([np.bincount(sets, x) for x in matrix[rows].T]) / np.bincount(sets)
    return matrix[rows] - means.T[sets], (people < len(events)).astype(float), sets


def _refuse_collinearity(
    triangle: np.ndarray, lengths: np.ndarray, names: Sequence[str], *, matched: bool
) -> None:
    new_part = np.zeros(len(names))
    new_part[: len(triangle)] = np.abs(np.diag(triangle))
    redundant = new_part <= _REDUNDANT * lengths
    if not redundant.any():
        return
    last = int(redundant.argmax())
    name = names[last]
    shares = np.linalg.solve(triangle[:last, :last], triangle[:last, last]) * lengths[:last]
    others = _predictors([names[i] for i in np.flatnonzero(abs(shares) > 1e-6 * lengths[last])])
    merge = "If a combination of groups has no rows, merge groups or drop the interaction."
    if name.startswith(("cr(", "cc(")):
        problem = "repeats the intercept. Use ns(x, df) for a natural spline."
    elif lengths[last] == 0:
        problem = f"is zero in every row used. Remove it. {merge}"
    elif others:
        problem = f"can be worked out from {', '.join(others)}. Remove one of them."
        problem += f" {merge}" if ":" in name else ""
    elif matched:
        problem = (
            "never varies within a matched set. Remove it: the matching already holds it constant."
        )
    else:
        problem = "is the same in every row used. Remove it."
    raise CollinearityError(f"No odds ratio can be estimated for {name}, because it {problem}")


def _separating_direction(
    columns: np.ndarray, events: np.ndarray, totals: np.ndarray, sets: np.ndarray | None
) -> np.ndarray | None:
    """A direction that raises no non-event's log-odds and lowers no event's, if there is one."""
    from scipy import optimize, sparse

    rows = np.concatenate([np.flatnonzero(events > 0), np.flatnonzero(events < totals)])
    signs = np.where(np.arange(len(rows)) < (events > 0).sum(), 1.0, -1.0)
    signed: Any = columns[rows] * (signs * np.sqrt(len(columns)))[:, None]
    if sets is not None:
        thresholds = sparse.csr_array((signs, (np.arange(len(rows)), sets[rows])))
        signed = sparse.hstack([signed, thresholds], format="csr")
    # Few rows decide the answer, so rows join the programme only when its solution breaks them.
    active = np.arange(0, len(rows), 1 if sets is not None else 1 + len(rows) // 1000)
    gain = signed.sum(axis=0) / len(rows)
    while True:
        direction = optimize.linprog(
            -gain, -signed[active], np.zeros(len(active)), bounds=(-1, 1)
        ).x
        if direction is None:
            return None
        margins = signed @ direction
        broken = np.setdiff1d(np.flatnonzero(margins < -1e-10), active)
        if not broken.size:
            separated = margins.min() > -1e-10 and margins.max() > 1e-6
            return direction[: columns.shape[1]] if separated else None
        active = np.concatenate([active, broken[np.argsort(margins[broken])[:500]]])


def _separation(shares: np.ndarray, names: Sequence[str], matched: bool) -> str:
    involved = np.flatnonzero(np.abs(shares) > 1e-6 * np.abs(shares).max())
    culprits = ", ".join(_predictors([names[i] for i in involved])) or "the intercept"
    fix = "" if matched else "Use fit(..., method='firth') for finite, penalised estimates. "
    return (
        f"Separation: some outcomes are predicted perfectly by {culprits}, as when a group has no "
        f"events or only events. The odds ratio then runs off to 0 or infinity. {fix}"
        "Merging sparse groups or dropping a term can also help."
    )


def _predictors(names: Sequence[str]) -> list[str]:
    return [name for name in names if name != "Intercept"]
