"""Choose the values at which a model is drawn, and the observed data to draw beside it."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like
from scipy import special
from scipy.optimize import brentq

from oddslab.display.wording import Labels, event_of
from oddslab.stats.columns import require_variable, suggestion
from oddslab.stats.contrasts import Profile, read_profile
from oddslab.stats.model import Model


def event_name(model: Model, labels: Labels) -> str:
    return event_of(model.outcome, model.event, labels)


def is_grouped(model: Model, name: str) -> bool:
    """Whether a variable holds groups: labels, or just 0 and 1."""
    require_variable(name, model.variables)
    return name in model.levels or set(model.design.values[name].dropna().unique()) == {0, 1}


def numeric_variable(model: Model, name: str | None, besides: Collection[Any] = ()) -> str:
    """`name`, checked to be numeric; if it is None, the model's only numeric variable."""
    numeric = [x for x in model.variables if not is_grouped(model, x) and x not in besides]
    if name is None and len(numeric) == 1:
        return numeric[0]
    if name is not None and not is_grouped(model, name) and name in numeric:
        return name
    problem = "Name a numeric variable" if name is None else f"This plot cannot run along {name}"
    fix = suggestion("", numeric) or "The model has none to spare: try plot.forest."
    raise ValueError(f"{problem}. {fix}")


def values_of(model: Model, name: str, at: Profile, count: int = 120) -> list[Any]:
    """The values given in `at`, or else a variable's groups, or `count` across its range."""
    grouped = is_grouped(model, name)
    if name in at:
        given = list(at[name]) if is_list_like(at[name]) else [at[name]]
        return model.design.read(name, given).tolist()
    if grouped:
        return model.levels.get(name, [0, 1])
    column = model.design.values[name]
    return np.linspace(column.min(), column.max(), count).tolist()


def held_values(model: Model, at: Profile, moving: Collection[Any]) -> dict[str, Any]:
    """A value for every variable that isn't moving: from `at`, or its reference or median."""
    given = read_profile(model, {name: x for name, x in at.items() if name not in moving})
    usual = {name: _usual_value(model, name) for name in model.variables}
    return {name: x for name, x in (usual | given).items() if name not in moving}


def _usual_value(model: Model, name: str) -> Any:
    """The reference or median, unless that is a group with no estimate: then the next group."""
    value = model.reference.get(name, model.design.example(name))
    if model.solution.is_complete or model.strata or not is_grouped(model, name):
        return value
    groups = [value, *values_of(model, name, {})]
    return next(
        (x for x in groups if model.solution.used[rows_with(model, {name: x})].any()), value
    )


def rows_with(model: Model, values: Mapping[str, Any]) -> np.ndarray:
    """Which of the fitted rows are in the groups that `values` names."""
    chosen = np.ones(len(model.totals), dtype=bool)
    for name, value in values.items():
        if is_grouped(model, name):
            chosen &= np.asarray(model.design.values[name] == model.design.read(name, [value])[0])
    return chosen


def rows_along(model: Model, name: str) -> np.ndarray:
    """Which of the fitted rows have a value of a variable: its formula may have filled some in."""
    return model.design.values[name].notna().to_numpy()


def bands(x: np.ndarray, totals: np.ndarray, count: int) -> np.ndarray:
    """Number the rows by band of `x`: at most `count`, of about equally many people."""
    if not isinstance(count, int | np.integer) or count < 2:
        raise ValueError(f"bins={count!r} must be a whole number, 2 or more.")
    distinct, position = np.unique(x, return_inverse=True)
    if len(distinct) <= count:
        return position
    people = np.bincount(position, totals)
    middles = (people.cumsum() - people / 2) / people.sum()
    return np.unique((middles * count).astype(int), return_inverse=True)[1][position]


def observed(model: Model, name: str, rows: np.ndarray, count: int) -> pd.DataFrame:
    """For each band of a variable: its mean `x`, its `total` and its observed `risk`."""
    x, totals = model.design.values[name].to_numpy()[rows], model.totals[rows]
    band = bands(x, totals, count)
    people = np.bincount(band, totals)
    risks = np.bincount(band, model.events[rows]) / people
    return pd.DataFrame(
        {"x": np.bincount(band, x * totals) / people, "total": people, "risk": risks}
    )


def adjusted(model: Model, name: str, rows: np.ndarray, count: int, at: Profile) -> pd.DataFrame:
    """`observed`, with the risk that each band's people would have had at the values in `at`.

    They keep their own value of the variable, and the band keeps its misfit: the shift in log-odds
    that would make the model expect the events that it had.
    """
    fitted = model.log_odds(model.design_matrix(model.design.values))
    rows = rows & ~np.isnan(fitted)
    x, totals, events = (
        model.design.values[name].to_numpy()[rows],
        model.totals[rows],
        model.events[rows],
    )
    seen, band = observed(model, name, rows, count), bands(x, totals, count)
    if not rows.any():
        return seen
    moved = model.log_odds(
        model.design_matrix({k: [v] * len(x) for k, v in at.items()} | {name: x})
    )
    shifts = np.array(
        [
            shift(fitted[rows][band == i], events[band == i], totals[band == i])[0]
            for i in seen.index
        ]
    )
    risks = np.bincount(band, totals * special.expit(moved + shifts[band])) / seen["total"]
    return seen.assign(risk=risks.clip(0, 1))


def shift(log_odds: np.ndarray, events: np.ndarray, totals: np.ndarray) -> tuple[float, float]:
    """What to add to the log-odds to expect the events seen, with its standard error."""
    target = special.logit(events.sum() / totals.sum())
    if np.isinf(target):
        return target, np.nan
    found = brentq(
        lambda by: totals @ special.expit(log_odds + by) - events.sum(),
        target - log_odds.max() - 1,
        target - log_odds.min() + 1,
    )
    risks = special.expit(log_odds + found)
    return found, 1 / np.sqrt(totals @ (risks * (1 - risks)))
