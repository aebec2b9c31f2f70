"""Pool two-by-two tables over strata."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from oddslab.stats.cells import count_cells
from oddslab.stats.estimates import (
    ChiSquareTest,
    Estimate,
    exponentiate,
    interval_name,
    wald,
    wald_ratio,
)
from oddslab.stats.meaning import Change, Meaning, describe
from oddslab.stats.outcomes import describe_event
from oddslab.stats.results import COUNTS, NUMBERS, Results, meaning_columns


@dataclass(frozen=True, repr=False, kw_only=True)
class PooledEstimate(Estimate):
    """The Mantel-Haenszel odds ratio, with what it pools. `report_table` lays them out together.

    Attributes
    ----------
    strata : a frame of each stratum's counts and odds ratio, with Wald limits.
    homogeneity : the test that the strata share one odds ratio: Breslow and Day's, with Tarone's
        correction. It needs more than a few people in each stratum.
    """

    cells: np.ndarray = field(compare=False)
    values: list[dict[str, Any]] = field(compare=False)
    level: float

    @cached_property
    def strata(self) -> pd.DataFrame:
        assert self.meaning
        (a, b), (c, d) = np.moveaxis(self.cells, 0, -1)
        with np.errstate(divide="ignore", invalid="ignore"):
            log_ratio = np.where(a * b * c * d > 0, np.log(a * d / (b * c)), np.nan)
            error = np.sqrt((1 / self.cells).sum(axis=(1, 2)))
        numbers = exponentiate(wald(log_ratio, error, self.level))
        meanings = [Meaning("ratio", self.meaning.changes, at) for at in self.values]
        fixed = {
            "comparison": [meaning.label() for meaning in meanings],
            **dict(zip(COUNTS, np.array([a, a + b, c, c + d], dtype=int), strict=True)),
            **dict(zip(NUMBERS, numbers.T, strict=True)),
            "measure": "odds ratio",
            "event": self.event,
            "interval": self.interval,
            "n": (a + b + c + d).astype(int),
            "note": [
                "" if cells.all() else f"The table for {describe(at)} has an empty cell."
                for cells, at in zip(self.cells, self.values, strict=True)
            ],
            **meaning_columns(meanings, self.source),
        }
        names = {name: f"at_{name}" if name in fixed else name for name in self.values[0]}
        return Results({new: [at[x] for at in self.values] for x, new in names.items()} | fixed)

    @cached_property
    def homogeneity(self) -> ChiSquareTest:
        name, ratio = "Breslow-Day-Tarone", self.estimate
        a, b, c, d = _informative(self.cells).reshape(-1, 4).T
        if len(a) < 2 or not 0 < ratio < np.inf:
            return ChiSquareTest(name, np.nan, 0)
        # Moving `shift` people around each table keeps its margins, and gives it the pooled ratio.
        slope, gap = a + d + ratio * (b + c), ratio * b * c - a * d
        shift = 2 * gap / (slope + np.sqrt(slope**2 + 4 * (1 - ratio) * gap))
        variance = 1 / (1 / (a + shift) + 1 / (b - shift) + 1 / (c - shift) + 1 / (d + shift))
        statistic = (shift**2 / variance).sum() - shift.sum() ** 2 / variance.sum()
        return ChiSquareTest(name, max(0.0, float(statistic)), len(a) - 1)


def mantel_haenszel(
    data: pd.DataFrame,
    *,
    exposure: str,
    exposed: Any,
    outcome: str,
    strata: str | Sequence[str],
    trials: str | None = None,
    event: Any = None,
    counts: bool = False,
    unexposed: Any = None,
    level: float = 0.95,
) -> PooledEstimate:
    """The odds ratio pooled over the levels of one or more `strata` columns.

    The limits are Robins, Breslow and Greenland's, and the test has no continuity correction.
    Zero cells are left as they are. The other arguments are those of `two_by_two`.
    The result also has each stratum's estimate in `strata`, and their test of `homogeneity`.
    """
    strata = [strata] if isinstance(strata, str) else list(strata)
    if not strata:
        raise ValueError("strata= names no column to pool over. For one table, use two_by_two.")
    cells, values, groups, source = count_cells(
        data, exposure, exposed, unexposed, outcome, trials, event, counts, strata
    )
    # A stratum may hold only the exposure's other levels.
    present = cells.any(axis=(1, 2))
    cells, values = cells[present], [values[i] for i in np.flatnonzero(present)]
    informative = _informative(cells)
    if not len(informative):
        raise ValueError(
            f"No stratum of {', '.join(strata)} has both groups and both outcomes, so there is "
            "nothing to pool. Use wider strata."
        )
    a, b, c, d = informative.reshape(-1, 4).T
    n = a + b + c + d
    above, below, agree = a * d / n, b * c / n, (a + d) / n
    with np.errstate(divide="ignore", invalid="ignore"):
        shares = above / above.sum() + below / below.sum()
        variance = shares @ (agree / above.sum() + (1 - agree) / below.sum()) / 2
        estimate, low, high, _ = wald_ratio(np.log(above.sum() / below.sum()), variance, level)
    spread = ((a + b) * (c + d) * (a + c) * (b + d) / (n**2 * (n - 1))).sum()
    p_value = special.chdtrc(1, (above - below).sum() ** 2 / spread)
    note = f"Pooled over {len(cells)} strata of {', '.join(strata)}."
    note += " Every stratum has a zero cell." if estimate in (0, np.inf) else ""
    note += f" Rows dropped as incomplete: {source.dropped:,}." if source.dropped else ""
    meaning = Meaning("contrast", [Change(exposure, *groups)])
    return PooledEstimate(
        "Mantel-Haenszel odds ratio",
        estimate,
        low,
        high,
        p_value,
        interval_name(level, "Wald"),
        meaning.label(),
        describe_event(outcome, source.event),
        int(cells.sum()),
        note,
        meaning,
        source,
        cells=cells,
        values=values,
        level=level,
    )


def _informative(cells: np.ndarray) -> np.ndarray:
    """The tables that have both groups and both outcomes."""
    return cells[cells.sum(axis=1).all(axis=1) & cells.sum(axis=2).all(axis=1)]
