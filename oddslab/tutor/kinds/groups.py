"""A group of people, counted: what questions about chances and tables are declared from."""

from dataclasses import dataclass
from typing import Any

import pandas as pd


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


def groups(
    data: pd.DataFrame, by: str, *, outcome: str, trials: str | None = None
) -> dict[Any, Group]:
    """A Group for each value of `by`. The outcome is 0/1, or a count out of `trials`."""
    data = data.dropna(subset=[by, outcome])
    if trials is None and not data[outcome].isin([0, 1]).all():
        raise ValueError(f"{outcome!r} must hold only 0 and 1, or be a count out of trials=.")
    return {
        level: Group(int(rows[outcome].sum()), int(rows[trials].sum()) if trials else len(rows))
        for level, rows in data.groupby(by, observed=True)
    }
