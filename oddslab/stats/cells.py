"""Count a data frame into the cells of two-by-two tables."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from oddslab.stats import columns
from oddslab.stats.meaning import Source
from oddslab.stats.outcomes import count_events


class Counted(NamedTuple):
    """Each stratum's four cells and its values; the groups compared; and what was counted."""

    cells: np.ndarray
    values: list[dict[str, Any]]
    groups: tuple[str, str]
    source: Source


def count_cells(
    data: pd.DataFrame,
    exposure: str,
    exposed: Any,
    unexposed: Any,
    outcome: str,
    trials: str | None,
    event: Any,
    counts: bool,
    strata: list[str],
) -> Counted:
    """Count the people in each stratum by exposure and outcome."""
    rows, dropped = columns.usable_rows(data, [exposure, outcome, *strata], trials)
    events, totals, event = count_events(rows, rows[outcome], trials, event, counts)
    rows, events, totals = rows[totals > 0], events[totals > 0], totals[totals > 0]
    groups = columns.as_groups(rows[exposure])
    columns.require_distinct(groups.categories, rows[exposure])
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
    layers = {name: columns.as_groups(rows[name]) for name in strata}
    stratum = np.zeros(len(rows), int)
    for name, layer in layers.items():
        columns.require_distinct(layer.categories, rows[name])
        stratum = pd.factorize(stratum * len(layer.categories) + layer.codes, sort=True)[0]
    cells = np.array(
        [
            [np.bincount(stratum, each * (groups == level)) for each in (events, totals - events)]
            for level in (exposed, unexposed)
        ]
    )
    first = np.unique(stratum, return_index=True)[1]
    return Counted(
        np.moveaxis(cells, -1, 0),
        [{name: layer[row] for name, layer in layers.items()} for row in first],
        (columns.show(exposed), columns.show(unexposed)),
        Source(outcome, event, dropped=dropped),
    )
