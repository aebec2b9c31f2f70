"""The forest plot: ratios and their intervals on a log axis."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from oddslab.display.crude import crude_odds_ratios, why_no_crude
from oddslab.display.palette import GREY
from oddslab.display.plot.canvas import (
    axes_or_new,
    label_x,
    legend_above,
    ratio_axis,
    ratio_range,
    style,
    text,
)
from oddslab.display.results import (
    adjustment_note,
    as_results,
    event_in,
    is_result,
    method_notes,
    outside_notes,
    row_names,
)
from oddslab.display.wording import Labels, capital, joined, with_interval
from oddslab.stats.adopt import as_model

# For each heading and each name under it: the series that have that row, and their results.
Rows = dict[str, dict[str, list[tuple[int, pd.Series]]]]

_ODDS_RATIOS = ("odds ratio", "reference", "curve")


def forest(
    model: Any,
    per: Mapping[str, float] | None = None,
    *,
    crude: bool = False,
    labels: Labels = None,
    units: Labels = None,
    ci: str | None = None,
    level: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Odds ratios and their intervals on a log axis, with reference rows and the numbers.

    An interval that runs off the axis ends in an arrow.

    Parameters
    ----------
    model : a model; rows from `odds_ratios`, `contrast`, `standardize` or `additive_interaction`,
        of which only the ratios are drawn; a table's estimate; or a dict that names several.
    per, ci, level : for a model, as in `odds_ratios`.
    crude : also draw each variable's crude odds ratio, as `report_table` gives it.
    labels : words for the outcome and the variables, as ``{"age": "Age (years)"}``.
    units : what a variable is measured in, as ``{"age": "years"}``.
    """
    series = {name: _ratios(x) for name, x in _series(model, per, crude, ci, level).items()}
    rows = _arrange(series, labels, units)
    names, headings, points = _positions(rows)
    height = max(*names, *(y for y, _, _ in points)) + 1
    widest = max(len(line) for name in names.values() for line in name.splitlines() or [""])
    ax = axes_or_new(ax, (6 + 0.085 * widest, 1.1 + 0.25 * height + 0.3 * (len(series) > 1)))

    every = pd.concat(series.values())
    low, high = ratio_range(every["estimate"], every[["conf_low", "conf_high"]])
    ratio_axis(ax, "x", low, high)
    ax.axvline(1, color=GREY, linestyle="--", linewidth=1)
    for y, index, row in points:
        _draw(ax, y, index, row, low, high)
    ax.set_ylim(height - 0.1, -0.9)
    ax.set_yticks(list(names), list(names.values()))
    for y, label in zip(names, ax.get_yticklabels(), strict=True):
        label.set_fontweight("bold" if y in headings else "normal")
    numbers = ax.secondary_yaxis("right")
    numbers.set_yticks([y for y, _, _ in points], [with_interval(row) for _, _, row in points])
    for each in (ax, numbers):
        each.tick_params(axis="y", length=0, pad=8)
        each.spines[["left", "right", "top"]].set_visible(False)
    ax.grid(False, axis="y")
    _explain(ax, series, every, labels)
    if any(index for _, index, _ in points):
        _series_key(ax, list(series))
    return ax


def _series(
    model: Any, per: Mapping[str, float] | None, crude: bool, ci: str | None, level: float | None
) -> dict[str, pd.DataFrame]:
    if crude:
        if is_result(model) or isinstance(model, Mapping):
            raise ValueError("crude=True fits each variable alone, so pass it one model.")
        model = as_model(model)
        if why_no_crude(model):
            raise ValueError(f"{why_no_crude(model)} Remove crude=True.")
        adjusted = as_results(model, per, ci, level)
        return {"Crude": crude_odds_ratios(model, adjusted, per), "Adjusted": adjusted}
    if not isinstance(model, Mapping):
        return {"": as_results(model, per, ci, level)}
    if not model:
        raise ValueError("The dict is empty. Name each model, as in {'Adjusted': model}.")
    given = {name: x if is_result(x) else as_model(x) for name, x in model.items()}
    known = {name for x in given.values() if not is_result(x) for name in x.variables}
    series = {}
    for name, each in given.items():
        # A step applies to the models that have its variable; one that none has is an error.
        skipped = set() if is_result(each) else known.difference(each.variables)
        steps = per and {variable: x for variable, x in per.items() if variable not in skipped}
        series[name] = as_results(each, steps, ci, level)
    return series


def _ratios(frame: pd.DataFrame) -> pd.DataFrame:
    measures = frame["measure"]
    is_ratio = measures.str.contains("ratio") & ~measures.str.startswith("RERI")
    ratios = frame[is_ratio | measures.isin(_ODDS_RATIOS)]
    if ratios["estimate"].isna().all():
        raise ValueError(
            f"There is no ratio to draw on a log axis, only: {joined(measures.unique())}. "
            "Use report_table, or for a curve, plot.curves or contrast."
        )
    return ratios


def _arrange(series: dict[str, pd.DataFrame], labels: Labels, units: Labels) -> Rows:
    rows: Rows = {}
    if len(series) > 1 and all(len(frame) == 1 for frame in series.values()):
        # One result each, as for subgroups: their names are clearer beside them than in a legend.
        for name, frame in series.items():
            heading = ", ".join(filter(None, row_names(frame, labels, units)[0]))
            row = frame.iloc[0]
            rows.setdefault(heading, {})[_with_measure(str(name), row)] = [(0, row)]
        return rows
    for index, frame in enumerate(series.values()):
        for (heading, name), (_, row) in zip(
            row_names(frame, labels, units), frame.iterrows(), strict=True
        ):
            entries = rows.setdefault(heading, {}).setdefault(_with_measure(name, row), [])
            if not (entries and row["measure"] in ("reference", "curve")):
                entries.append((index, row))
    return rows


def _with_measure(name: str, row: pd.Series) -> str:
    plain = row["measure"] in _ODDS_RATIOS or " × " in row["comparison"]
    return name if plain else f"{name} ({row['measure']})"


def _positions(rows: Rows) -> tuple[dict[float, str], set[float], list[tuple[float, int, Any]]]:
    """The height of each name, which of them are headings, and the height of each result."""
    names, headings, points, top = {}, set(), [], -0.5
    for heading, members in rows.items():
        for position, (name, entries) in enumerate([(heading, []), *members.items()]):
            if not name:
                continue
            name = text(name, 40)
            room = max(0.25 + 0.75 * (name.count("\n") + 1), 0.2 + 0.8 * len(entries))
            middle = top + room / 2
            names[middle] = name
            if position == 0:
                headings.add(middle)
            offsets = 0.8 * (np.arange(len(entries)) - (len(entries) - 1) / 2)
            points += [(middle + dy, *entry) for dy, entry in zip(offsets, entries, strict=True)]
            top += room
        top += 0.3
    return names, headings, points


def _draw(ax: Axes, y: float, index: int, row: pd.Series, low: float, high: float) -> None:
    colour, marker, _ = style(index)
    if row["measure"] == "reference":
        ax.plot(1, y, "o", color=GREY, markerfacecolor="white")
        return
    ends = np.array([row["conf_low"], row["conf_high"]])
    ax.plot(ends.clip(low, high), [y, y], color=colour, linewidth=1.8, solid_capstyle="butt")
    for edge, arrow, beyond in [(low, "<", ends[0] < low), (high, ">", ends[1] > high)]:
        if beyond:
            ax.plot(edge, y, arrow, color=colour, clip_on=False, zorder=4)
    if low <= row["estimate"] <= high:
        ax.plot(row["estimate"], y, marker, color=colour)


def _explain(
    ax: Axes, series: dict[str, pd.DataFrame], every: pd.DataFrame, labels: Labels
) -> None:
    measures = set(every["measure"])
    measure = "odds ratio" if all("risk" not in each for each in measures) else "ratio"
    events = list(filter(None, dict.fromkeys(event_in(x, labels) for x in series.values())))
    event = f" for {joined(events)}" if events else ""
    alone, *others = series.values()
    # Crude and adjusted results share their rows and method; others may not.
    shared = all(x.attrs == alone.attrs for x in others) and bool(alone.attrs)
    every.attrs = alone.attrs if shared else {}
    label_x(
        ax,
        f"{capital(measure)}{event} (log\N{NO-BREAK SPACE}scale)",
        *method_notes(every),
        adjustment_note(every, labels),
        *outside_notes(series.values(), labels),
    )


def _series_key(ax: Axes, series: list[str]) -> None:
    keys = [Line2D([], [], color=style(i)[0], marker=style(i)[1]) for i in range(len(series))]
    legend_above(ax, keys, series)
