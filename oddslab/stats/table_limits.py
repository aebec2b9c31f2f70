"""Limits for a two-by-two table's odds ratio that hold up in small samples."""

import numpy as np
from scipy import special

from oddslab.stats.estimates import critical_value


def profile_limits(cells: np.ndarray, level: float) -> np.ndarray:
    """Profile limits and the likelihood-ratio p-value, which exist even with a zero cell.

    The best fit at any odds ratio keeps the margins, so it only moves people around the table.
    """
    from scipy.optimize import brentq

    def moved(shift: float) -> np.ndarray:
        return cells + shift * np.array([[1, -1], [-1, 1]])

    def deviance(shift: float) -> float:
        return 2 * special.rel_entr(cells, moved(shift)).sum()

    def limit(room: float) -> float:
        if room == 0:
            return np.nan
        shift = brentq(
            lambda s: deviance(s) - critical_value(level) ** 2, 0, room * (1 - 1e-15), xtol=1e-14
        )
        (a, b), (c, d) = moved(shift)
        return a * d / (b * c)

    low, high = limit(-cells.diagonal().min()), limit(np.fliplr(cells).diagonal().min())
    independent = cells[0].sum() * cells[:, 0].sum() / cells.sum() - cells[0, 0]
    p_value = special.chdtrc(1, max(0, deviance(independent)))
    return np.array([np.nan_to_num(low), np.nan_to_num(high, nan=np.inf), p_value])


def exact_limits(cells: np.ndarray, level: float) -> np.ndarray:
    """The conditional odds ratio, its exact limits and Fisher's p-value.

    scipy's ``odds_ratio`` gives the same, but takes minutes on a million people.
    """
    from scipy.optimize import brentq
    from scipy.stats import fisher_exact

    (a, b), (c, d) = cells
    # The tables with these margins, as far out as any has a chance worth adding.
    reach = 100 + int(40 / np.sqrt((1 / (cells + 0.5)).sum()))
    shifts = np.arange(-min(a, d, reach), min(b, c, reach) + 1)
    log_ways = -special.gammaln(1 + np.array([a + shifts, b - shifts, c - shifts, d + shifts])).sum(
        0
    )

    def solve(values: np.ndarray, mean: float) -> float:
        """The odds ratio at which `values`, one for each table, have this mean."""
        return np.exp(
            brentq(lambda x: special.softmax(log_ways + x * shifts) @ values - mean, -99, 99)
        )

    tail = (1 - level) / 2
    low = solve(shifts >= 0, tail) if a and d else 0
    high = solve(shifts <= 0, tail) if b and c else np.inf
    estimate = solve(shifts, 0) if cells.all() else np.inf if low else 0
    return np.array([estimate, low, high, fisher_exact(cells).pvalue])
