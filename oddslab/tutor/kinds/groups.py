"""A group of people, counted: what questions about chances and tables are declared from."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from oddslab.stats.columns import complete_rows, find_level
from oddslab.stats.outcomes import count_events


@dataclass(frozen=True)
class Group:
    events: int
    total: int

    @property
    def others(self) -> int:
        return self.total - self.events

    @property
    def risk(self) -> float:
        return self.events / self.total

    @property
    def odds(self) -> float:
        return self.events / self.others


class _Groups(dict[Any, Group]):
    """Answers a misspelt label with the labels that there are."""

    by: str

    def __missing__(self, level: Any) -> Group:
        return self[find_level(level, list(self), self.by)]


def groups(
    data: pd.DataFrame, by: str, *, outcome: str, trials: str | None = None, event: Any = None
) -> dict[Any, Group]:
    """A Group for each value of `by`. The outcome is read as `ol.fit` reads it."""
    rows = complete_rows(data, [by, outcome, *([trials] if trials else [])])
    events, totals, _ = count_events(rows, rows[outcome], trials, event)
    counts = pd.DataFrame({"events": events, "total": totals}, index=rows.index)
    sums = counts.groupby(rows[by], observed=True).sum()
    found = _Groups({level: Group(int(e), int(n)) for level, e, n in sums.itertuples()})
    found.by = by
    return found
