"""Count a data frame into the cells of two-by-two tables."""

from typing import Any

import numpy as np
import pandas as pd

from oddslab.stats import columns
from oddslab.stats.outcomes import count_events, describe_event


def count_cells(
    data: pd.DataFrame,
    exposure: str,
    exposed: Any,
    unexposed: Any,
    outcome: str,
    trials: str | None,
    event: Any,
    strata: list[str],
) -> tuple[np.ndarray, dict[str, Any]]:
    """Each stratum's four cells, and the labels for a TwoByTwo."""
    rows = columns.complete_rows(data, [exposure, outcome, *strata, *([trials] if trials else [])])
    groups = columns.as_groups(rows[exposure])
    exposed = columns.find_level(exposed, list(groups.categories), exposure)
    others = [level for level in groups.categories if level != exposed]
    if not others or unexposed == exposed:
        raise ValueError(
            f"{exposure} needs a second level to compare with {columns.show(exposed)}."
        )
    if unexposed is None and len(others) > 1:
        raise ValueError(
            f"{exposure} has other levels too: {columns.listing(others)}. Say which to compare "
            f"with, as in unexposed={columns.listing(others[:1])}."
        )
    unexposed = others[0] if unexposed is None else columns.find_level(unexposed, others, exposure)
    events, totals, event = count_events(rows, rows[outcome], trials, event)
    stratum = (
        rows.groupby(strata, observed=True).ngroup().to_numpy()
        if strata
        else np.zeros(len(rows), int)
    )
    cells = np.array(
        [
            [
                np.bincount(stratum, counts * (groups == level))
                for counts in (events, totals - events)
            ]
            for level in (exposed, unexposed)
        ]
    )
    return np.moveaxis(cells, -1, 0), {
        "exposure": exposure,
        "groups": (columns.show(exposed), columns.show(unexposed)),
        "event": describe_event(outcome, event),
        "dropped": len(data) - len(rows),
    }
