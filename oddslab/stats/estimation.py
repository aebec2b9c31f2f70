"""Estimate whatever the data can give, and find the directions that they leave free."""

from dataclasses import dataclass, replace

import numpy as np

from oddslab.stats.likelihoods import Binomial, Conditional, Firth, Likelihood
from oddslab.stats.observations import Observations, centre_within
from oddslab.stats.peak import Peak, climb
from oddslab.stats.rank import REDUNDANT, clear_of, independent_columns, triangular_factor

# Data with a peak nearly always settle in one round of steps.
_STEPS, _ROUNDS = 20, 8


@dataclass(frozen=True, eq=False)
class Solution:
    """The maximum of a likelihood, or the limit that it rises to.

    Under separation some rows are fitted perfectly in the limit, and say nothing more. What the
    other rows determine has the estimate, and the intervals, that those rows give it.

    Attributes
    ----------
    peak, basis : one set of coefficients that fits best is ``basis @ peak.position``.
    used : which observations are not fitted perfectly, and so are in the peak's likelihood.
    aliased : as columns, the changes to the coefficients that change no row's fit.
    free : those that change no used row's fit.
    sizes : each column's typical size.
    """

    peak: Peak
    basis: np.ndarray
    used: np.ndarray
    aliased: np.ndarray
    free: np.ndarray
    sizes: np.ndarray

    @property
    def rank(self) -> int:
        """The number of parameters, counted as R counts them."""
        return len(self.basis) - self.aliased.shape[1]

    @property
    def is_complete(self) -> bool:
        return not self.free.size

    def exists(self, weights: np.ndarray) -> np.ndarray:
        """Whether each row of weights gives a sum of coefficients that has an estimate."""
        return np.asarray(clear_of(weights, self.free, self.sizes).all(axis=-1))


def solve(data: Observations, *, firth: bool = False) -> Solution:
    """Maximise the likelihood, setting aside redundant columns and perfectly fitted rows."""
    rows, used = data, np.ones(len(data.events), dtype=bool)
    lengths, aliased = np.linalg.norm(data.matrix, axis=0), None
    sizes = lengths / np.sqrt(len(used))
    while True:
        matrix = rows.centred()
        triangle = triangular_factor(matrix)
        kept, free = independent_columns(triangle, lengths)
        aliased = free if aliased is None else aliased
        if free.size:
            matrix, triangle = matrix[:, kept], triangular_factor(triangle[:, kept])
        found = _search(replace(rows, matrix=matrix), triangle, firth)
        if isinstance(found, tuple):
            basis = np.zeros((len(sizes), len(kept)))
            basis[kept] = found[1]
            return Solution(found[0], basis, used, aliased, free, sizes)
        used[np.flatnonzero(used)[found]] = False
        used &= data.in_mixed_sets(used)
        rows = data.subset(used)
        lengths = np.linalg.norm(rows.matrix, axis=0)


def _search(
    data: Observations, triangle: np.ndarray, firth: bool
) -> tuple[Peak, np.ndarray] | np.ndarray:
    """The peak and its basis or, if there is none, the rows that are fitted perfectly.

    The search runs on orthonormal columns, so that units and raw powers cost no precision.
    """
    width = data.matrix.shape[1]
    position, axes = np.zeros(width), np.eye(width)
    if not width:
        flat = _likelihood(data, data.matrix, firth=False)
        return Peak(flat, position, flat(position)[0], axes), axes
    basis = np.linalg.inv(triangle)
    for round_ in range(_ROUNDS):
        likelihood = _likelihood(data, (basis.T @ data.matrix.T).T, firth)
        if isinstance(likelihood, Firth) and round_ == 0:
            position = _best_start(likelihood)
        position, height, settled = climb(likelihood, position, axes, steps=_STEPS)
        sizes, turn = np.linalg.eigh(likelihood.information(position))
        sharp = settled and sizes[0] > 1e-5 * sizes[-1]
        if not firth and (round_ or not sharp):
            # Nearly collinear columns magnify rounding, which then stops a runaway fit sooner.
            condition = np.linalg.cond(triangle / np.linalg.norm(triangle, axis=0))
            negligible = np.clip(1e-13 * condition, 1e-9, 1e-3)
            perfect = _separated_rows(data, likelihood.matrix @ position, negligible)
            if perfect.any():
                return perfect
        if sharp:
            return Peak(likelihood, position, height, turn / np.sqrt(sizes)), basis
        # A row that set the columns' scale may now have no weight. Rescale to those that do.
        rescale = turn / np.sqrt(sizes.clip(1e-12 * sizes[-1]))
        basis, position = basis @ rescale, np.linalg.solve(rescale, position)
    raise ValueError(
        "The fit did not settle on reliable estimates. Look for an extreme value, such as a "
        "missing-value code, or fit fewer terms."
    )


def _likelihood(data: Observations, columns: np.ndarray, firth: bool) -> Likelihood:
    if data.sets is None or not len(columns):
        return (Firth if firth else Binomial)(columns, data.events, data.totals)
    return Conditional(columns, data.events, data.sets)


def _separated_rows(data: Observations, log_odds: np.ndarray, negligible: float) -> np.ndarray:
    """The rows that are fitted all but perfectly by a direction which the other rows leave free.

    Rows count as perfect while their errors add up to less than `negligible`.
    """
    events, totals, sets = data.events, data.totals, data.sets
    margins = np.where(events == totals, log_odds, np.where(events == 0, -log_odds, -np.inf))
    if sets is not None:
        # A matched row has to beat its nearest rival, not zero.
        weakest = np.full((sets.max() + 1, 2), np.inf)
        np.minimum.at(weakest, (sets, events.astype(int)), margins)
        margins = margins + weakest[sets, 1 - events.astype(int)]
    errors = totals * np.exp(-margins.clip(0))
    order = np.argsort(errors)
    perfect = np.zeros(len(errors), dtype=bool)
    perfect[order[np.cumsum(errors[order]) <= negligible]] = True
    if perfect.all() or not perfect.any():
        return perfect
    rest = data.matrix[~perfect]
    lengths = np.linalg.norm(rest, axis=0)
    if sets is not None:
        rest = centre_within(rest, sets[~perfect])
    _, free = independent_columns(triangular_factor(rest), lengths, REDUNDANT / 10)
    if sets is not None:
        return perfect & bool(free.size)
    return perfect & ~clear_of(data.matrix, free, lengths / np.sqrt(len(rest))).all(axis=1)


def _best_start(firth: Firth) -> np.ndarray:
    """An outlying row can give Firth's likelihood several peaks. Try some starts along the way
    to the unpenalised fit, and keep the highest peak."""
    plain, axes = Binomial(firth.matrix, firth.events, firth.totals), np.eye(firth.matrix.shape[1])
    starts = [climb(plain, np.zeros(len(axes)), axes, steps=steps)[0] for steps in (0, 4, 12)]
    peaks = [climb(firth, start, axes, steps=100, exact=False) for start in starts]
    return max(peaks, key=lambda peak: peak[1])[0]
