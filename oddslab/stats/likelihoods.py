"""The ordinary, penalised and conditional likelihoods of a logistic model.

Each gives the log-likelihood at some coefficients, with its gradient and its curvature
(minus the second derivative).
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

Evaluation = tuple[float, np.ndarray, np.ndarray]


@dataclass(frozen=True, eq=False)
class Binomial:
    matrix: np.ndarray
    events: np.ndarray
    totals: np.ndarray

    def __call__(self, coefficients: np.ndarray) -> Evaluation:
        value, residuals, weights = self.by_row(coefficients)
        return value, residuals @ self.matrix, (self.matrix.T * weights) @ self.matrix

    def by_row(self, coefficients: np.ndarray) -> Evaluation:
        """The log-likelihood, and each row's residual and variance."""
        log_odds = self.matrix @ coefficients
        # Working from the rarer outcome keeps full precision where a risk is nearly 0 or 1.
        size = np.abs(log_odds)
        odds = np.exp(-size)
        risk = odds / (1 + odds)
        rarer = np.where(log_odds > 0, self.totals - self.events, self.events)
        value = -(rarer @ size + self.totals @ np.log1p(odds))
        residuals = np.where(log_odds > 0, -1.0, 1.0) * (rarer - self.totals * risk)
        return value, residuals, self.totals * risk * (1 - risk)

    def information(self, coefficients: np.ndarray) -> np.ndarray:
        return Binomial.__call__(self, coefficients)[2]


class Firth(Binomial):
    """The binomial likelihood times Jeffreys' prior, which has a peak even under separation."""

    def __call__(self, coefficients: np.ndarray) -> Evaluation:
        value, residuals, weights = self.by_row(coefficients)
        x = self.matrix
        basis, triangle = np.linalg.qr(x * np.sqrt(weights)[:, None])
        with np.errstate(divide="ignore"):
            penalty = np.log(np.abs(np.diag(triangle))).sum()
        leverage = (basis**2).sum(axis=1)
        risk = special.expit(x @ coefficients)
        spread = risk * (1 - risk)
        slopes = np.array(
            [((basis.T * (column * (1 - 2 * risk))) @ basis).ravel() for column in x.T]
        )
        curvature = (x.T * (weights - leverage * (0.5 - 3 * spread))) @ x + slopes @ slopes.T / 2
        return value + penalty, (residuals + leverage * (0.5 - risk)) @ x, curvature


class Conditional:
    """The exact likelihood of who the cases are, given how many each matched set has."""

    def __init__(self, matrix: np.ndarray, events: np.ndarray, sets: np.ndarray) -> None:
        self.matrix = matrix
        sizes, cases = np.bincount(sets), np.bincount(sets, events).astype(int)
        order, starts = np.argsort(sets, kind="stable"), np.cumsum(sizes) - sizes
        self.observed = events @ matrix
        # Sets of one size and number of cases are worked through together.
        self.batches = [
            (
                matrix[order[starts[(sizes == size) & (cases == count), None] + np.arange(size)]],
                count,
            )
            for size, count in sorted(set(zip(sizes, cases, strict=True)))
        ]

    def __call__(self, coefficients: np.ndarray) -> Evaluation:
        parts = [_over_choices(members, count, coefficients) for members, count in self.batches]
        log_total, mean, variance = (sum(each) for each in zip(*parts, strict=True))
        return self.observed @ coefficients - log_total, self.observed - mean, np.asarray(variance)

    def information(self, coefficients: np.ndarray) -> np.ndarray:
        return self(coefficients)[2]


def _over_choices(members: np.ndarray, cases: int, coefficients: np.ndarray) -> Evaluation:
    """Over all ways to choose each set's cases: the log of the total odds, and the mean and
    variance of the cases' summed rows. Members join one at a time, as a case or not."""
    sets, size, width = members.shape
    log_total = np.full((sets, cases + 1), -np.inf)
    log_total[:, 0] = 0
    mean = np.zeros((sets, cases + 1, width))
    variance = np.zeros((sets, cases + 1, width, width))
    for seen in range(size):
        row = members[:, seen]
        fewest, most = max(1, cases - (size - 1 - seen)), min(seen + 1, cases)
        now, before = np.s_[:, fewest : most + 1], np.s_[:, fewest - 1 : most]
        as_case = log_total[before] + (row @ coefficients)[:, None]
        chance = special.expit(as_case - log_total[now])[..., None]
        gap = mean[before] + row[:, None] - mean[now]
        between = (chance * (1 - chance) * gap)[..., None] * gap[..., None, :]
        variance[now] += chance[..., None] * (variance[before] - variance[now]) + between
        mean[now] += chance * gap
        log_total[now] = np.logaddexp(log_total[now], as_case)
    return log_total[:, -1].sum(), mean[:, -1].sum(axis=0), variance[:, -1].sum(axis=0)


Likelihood = Binomial | Conditional
