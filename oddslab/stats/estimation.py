"""Estimate the coefficients, or say why the data cannot give them."""

import numpy as np

from oddslab.stats.existence import refuse_collinearity, refuse_separation
from oddslab.stats.likelihoods import Binomial, Conditional, Firth, Likelihood
from oddslab.stats.peak import Peak, climb, triangular_factor

# Data with a peak nearly always settle by then; the slower test of separation is for the rest.
_USUAL_STEPS = 20
_ATTEMPTS = 8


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
    basis, position, axes = np.linalg.inv(triangle), np.zeros(len(names)), np.eye(len(names))

    for attempt in range(_ATTEMPTS):
        columns = (basis.T @ matrix.T).T
        likelihood: Likelihood
        if sets is None:
            likelihood = (Firth if firth else Binomial)(columns, events, totals)
        else:
            likelihood = Conditional(columns, events, sets)
        position, height, settled = climb(likelihood, position, axes, steps=_USUAL_STEPS)
        sizes, turn = np.linalg.eigh(likelihood.information(position))
        if settled and sizes[0] > 1e-6 * sizes[-1]:
            return Peak(likelihood, position, height, turn / np.sqrt(sizes)), basis
        if attempt == 0 and not firth:
            refuse_separation(columns, triangle, names, events, totals, sets)
        # An extreme row set the columns' scale but now has no weight. Rescale to those that do.
        rescale = turn / np.sqrt(sizes.clip(1e-12 * sizes[-1]))
        basis, position = basis @ rescale, np.linalg.solve(rescale, position)
    raise ValueError(
        "The fit did not settle on reliable estimates. Look for an extreme value, such as a "
        "missing-value code, or fit fewer terms."
    )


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
    means = np.array([np.bincount(sets, x) for x in matrix[rows].T]) / np.bincount(sets)
    return matrix[rows] - means.T[sets], (people < len(events)).astype(float), sets
