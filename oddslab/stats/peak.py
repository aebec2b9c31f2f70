"""Climb a likelihood to its peak, and walk down from there to profile limits."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import special

from oddslab.stats.estimates import critical_value
from oddslab.stats.likelihoods import Likelihood


@dataclass(frozen=True, eq=False)
class Peak:
    """The highest point of a likelihood. The covariance there is ``root @ root.T``."""

    likelihood: Likelihood
    position: np.ndarray
    height: float
    root: np.ndarray

    def profile(self, weights: np.ndarray, level: float) -> np.ndarray:
        """The estimate of ``weights @ position``, its profile-likelihood limits, and the
        likelihood-ratio p-value against zero."""
        from scipy.optimize import brentq

        target = critical_value(level)
        estimate = weights @ self.position
        whitened = weights @ self.root
        error = np.linalg.norm(whitened)
        if error == 0:
            return np.array([estimate, estimate, estimate, np.nan])
        ridge = self.root @ whitened / error
        free = self.root @ np.linalg.qr(whitened[:, None], mode="complete").Q[:, 1:]
        visited = {0.0: self.position}

        @cache
        def drop(distance: float) -> float:
            """The root of the rise in deviance, `distance` standard errors from the estimate."""
            nearest = min(visited, key=lambda other: abs(other - distance))
            start = visited[nearest] + (distance - nearest) * ridge
            visited[distance], height, _ = climb(self.likelihood, start, free, exact=False)
            return float(np.sqrt(max(0, 2 * (self.height - height))))

        def limit(inner: float, outer: float) -> float:
            while drop(outer) < target:
                inner, outer = outer, outer * 1.5
            distance = brentq(lambda at: drop(at) - target, inner, outer, xtol=1e-8)
            return estimate + distance * error

        low, high, null = limit(0, -target), limit(0, target), -estimate / error
        if drop(null) < target and not low <= 0 <= high:
            # Firth's likelihood can rise again near zero. The interval must agree with the test.
            low, _, high = sorted([low, high, limit(null, 1.05 * null)])
        return np.array([estimate, low, high, 2 * special.ndtr(-drop(null))])


def climb(
    likelihood: Likelihood,
    start: np.ndarray,
    directions: np.ndarray,
    *,
    steps: int = 500,
    exact: bool = True,
) -> tuple[np.ndarray, float, bool]:
    """Newton's method along the given directions, never stepping downhill.

    Returns the position, its height and whether it settled. With `exact`, settled means that no
    row's log-odds still move, which never happens under separation; otherwise, only that the
    height has stopped rising.
    """
    position = start
    height, gradient, curvature = likelihood(position)
    for _ in range(steps if directions.size else 0):
        sizes, axes = np.linalg.eigh(directions.T @ curvature @ directions)
        axes = directions @ axes
        floor = max(1e-15 * np.abs(sizes).max(), 1e-100)
        step = axes @ (gradient @ axes / np.maximum(np.abs(sizes), floor))
        if not exact and gradient @ step < 1e-10:
            return position, height, True
        movement, size = np.abs(likelihood.matrix @ step), np.abs(likelihood.matrix @ position)
        if exact and (movement < 1e-7 * (1 + size)).all():
            return position + step, height, True
        # Where the likelihood is almost flat, a full step can be absurdly long.
        step /= max(1, movement.mean() / (10 + size.mean()))
        for _ in range(60):
            trial = likelihood(position + step)
            if trial[0] >= height - 1e-13 * (1 + abs(height)):
                break
            step /= 2
        else:
            break
        position = position + step
        height, gradient, curvature = trial
    return position, height, not directions.size
