"""Estimate the coefficients, or say why the data cannot give them."""

import numpy as np

from oddslab.stats.existence import (
    centre_within,
    refuse_collinearity,
    separation_error,
    unbounded_columns,
)
from oddslab.stats.likelihoods import Binomial, Conditional, Firth, Likelihood
from oddslab.stats.peak import Peak, climb, triangular_factor

# Data with a peak nearly always settle in one round of steps.
_STEPS, _ROUNDS = 20, 8
# Narrowing down the blame for separation takes a fit for each column.
_MOST_ROWS_TO_REFIT = 20_000


def find_peak(
    matrix: np.ndarray,
    names: list[str],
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
    triangle = triangular_factor(matrix)
    refuse_collinearity(triangle, lengths, names, matched=sets is not None)
    found = _search(matrix, triangle, events, totals, sets, firth)
    if isinstance(found, tuple):
        return found
    if not found:
        raise ValueError(
            "The fit did not settle on reliable estimates. Look for an extreme value, such as a "
            "missing-value code, or fit fewer terms."
        )
    kept = list(range(len(names)))
    for spare in reversed(kept[:] if len(matrix) <= _MOST_ROWS_TO_REFIT else []):
        rest = [column for column in kept if column != spare]
        if rest and spare in found and names[spare] != "Intercept":
            part = triangular_factor(triangle[:, rest])
            without = _search(matrix[:, rest], part, events, totals, sets, firth=False)
            if without and isinstance(without, list):
                kept, found = rest, [rest[column] for column in without]
    raise separation_error(names, found, matched=sets is not None)


def _search(
    matrix: np.ndarray,
    triangle: np.ndarray,
    events: np.ndarray,
    totals: np.ndarray,
    sets: np.ndarray | None,
    firth: bool,
) -> tuple[Peak, np.ndarray] | list[int]:
    """The peak and its basis or, if there is none, the columns that run off to infinity."""
    basis, position, axes = np.linalg.inv(triangle), np.zeros(len(triangle)), np.eye(len(triangle))
    # Nearly collinear columns magnify rounding, which then stops a runaway fit sooner.
    condition = np.linalg.cond(triangle / np.linalg.norm(triangle, axis=0))
    negligible = np.clip(1e-13 * condition, 1e-9, 1e-3)
    for round_ in range(_ROUNDS):
        columns = (basis.T @ matrix.T).T
        likelihood: Likelihood
        if sets is None:
            likelihood = (Firth if firth else Binomial)(columns, events, totals)
        else:
            likelihood = Conditional(columns, events, sets)
        if isinstance(likelihood, Firth) and round_ == 0:
            position = _best_start(likelihood)
        position, height, settled = climb(likelihood, position, axes, steps=_STEPS)
        sizes, turn = np.linalg.eigh(likelihood.information(position))
        sharp = settled and sizes[0] > 1e-5 * sizes[-1]
        if not firth and (round_ or not sharp):
            runaway = unbounded_columns(
                matrix, columns @ position, events, totals, sets, negligible
            )
            if runaway:
                return runaway
        if sharp:
            return Peak(likelihood, position, height, turn / np.sqrt(sizes)), basis
        # A row that set the columns' scale may now have no weight. Rescale to those that do.
        rescale = turn / np.sqrt(sizes.clip(1e-12 * sizes[-1]))
        basis, position = basis @ rescale, np.linalg.solve(rescale, position)
    return []


def _best_start(firth: Firth) -> np.ndarray:
    """An outlying row can give Firth's likelihood several peaks. Try some starts along the way
    to the unpenalised fit, and keep the highest peak."""
    plain, axes = Binomial(firth.matrix, firth.events, firth.totals), np.eye(firth.matrix.shape[1])
    starts = [climb(plain, np.zeros(len(axes)), axes, steps=steps)[0] for steps in (0, 4, 12)]
    peaks = [climb(firth, start, axes, steps=100, exact=False) for start in starts]
    return max(peaks, key=lambda peak: peak[1])[0]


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
    spread = triangular_factor(scores.T).T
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
    return centre_within(matrix[rows], sets), (people < len(events)).astype(float), sets
