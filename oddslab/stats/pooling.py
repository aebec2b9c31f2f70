"""Pool two-by-two tables over strata."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from oddslab.stats.cells import count_cells
from oddslab.stats.estimates import Estimate, interval_name, wald_ratio


def mantel_haenszel(
    data: pd.DataFrame,
    *,
    exposure: str,
    exposed: Any,
    outcome: str,
    strata: str | Sequence[str],
    trials: str | None = None,
    event: Any = None,
    unexposed: Any = None,
    level: float = 0.95,
) -> Estimate:
    """The odds ratio pooled over the levels of one or more `strata` columns.

    The limits are Robins, Breslow and Greenland's, and the test has no continuity correction.
    Zero cells are left as they are. The other arguments are those of `two_by_two`.
    """
    strata = [strata] if isinstance(strata, str) else list(strata)
    cells, labels = count_cells(data, exposure, exposed, unexposed, outcome, trials, event, strata)
    informative = cells[cells.sum(axis=1).all(axis=1) & cells.sum(axis=2).all(axis=1)]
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
    note += f" Rows dropped as incomplete: {labels['dropped']:,}." if labels["dropped"] else ""
    return Estimate(
        "Mantel-Haenszel odds ratio",
        estimate,
        low,
        high,
        p_value,
        interval_name(level, "Wald"),
        f"{exposure}: {' vs '.join(labels['groups'])}",
        labels["event"],
        int(cells.sum()),
        note,
    )
