"""The forest plot: ratios and their intervals on a log axis."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from oddslab.display import notes
from oddslab.display.crude import crude_odds_ratios, why_no_crude
from oddslab.display.layout import Row, line_up, row_name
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
from oddslab.display.results import is_result, is_several, named, rows_to_show, side_by_side
from oddslab.display.wording import Labels, capital, interval_or_p, is_test, joined
from oddslab.stats.adopt import as_model
from oddslab.stats.stratified import Request

# Under each heading, each line's name, and the series that have it, with their rows.
Lines = dict[str, list[tuple[str, list[tuple[int, Row]]]]]


def forest(
    model: Any,
    per: Mapping[str, float] | None = None,
    *,
    at: Mapping[str, Any] | None = None,
    reference: Mapping[str, Any] | None = None,
    variables: Sequence[str] | None = None,
    crude: bool = False,
    labels: Labels = None,
    units: Labels = None,
    ci: str | None = None,
    level: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Odds ratios and their intervals on a log axis, with reference rows and the numbers.

    An interval that runs off the axis ends in an arrow. An interaction is drawn as each stratum's
    odds ratio.

    Parameters
    ----------
    model : a model; rows from `odds_ratios`, `contrast`, `standardize` or `additive_interaction`,
        of which only the ratios are drawn; a table's estimate; or a dict that names several.
    per, at, reference, variables, ci, level : for a model, as in `report_table`.
    crude : also draw each variable's crude odds ratio, as `report_table` gives it.
    labels : words for the outcome and the variables, as ``{"age": "Age (years)"}``.
    units : what a variable is measured in, as ``{"age": "years"}``.
    """
    request = Request(per, at, reference, variables, ci=ci, level=level)
    series = {name: _ratios(frame) for name, frame in _series(model, request, crude).items()}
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
    numbers.set_yticks([y for y, _, _ in points], [interval_or_p(row) for _, _, row in points])
    for each in (ax, numbers):
        each.tick_params(axis="y", length=0, pad=8)
        each.spines[["left", "right", "top"]].set_visible(False)
    ax.grid(False, axis="y")
    _explain(ax, every.to_dict("records"), labels)
    if any(index for _, index, _ in points):
        _series_key(ax, list(series))
    return ax


def _series(model: Any, request: Request, crude: bool) -> dict[str, pd.DataFrame]:
    if not crude:
        several = is_several(model)
        return (
            side_by_side(named(model), request) if several else {"": rows_to_show(model, request)}
        )
    if is_result(model) or is_several(model):
        raise ValueError("crude=True fits each variable alone, so pass it one model.")
    model = as_model(model)
    if why_no_crude(model):
        raise ValueError(f"{why_no_crude(model)} Remove crude=True.")
    adjusted = rows_to_show(model, request)
    return {"Crude": crude_odds_ratios(model, adjusted, request), "Adjusted": adjusted}


def _ratios(frame: pd.DataFrame) -> pd.DataFrame:
    measures = frame["measure"]
    is_ratio = measures.str.contains("ratio|^reference$") & ~measures.str.startswith("RERI")
    ratios = frame[is_ratio | np.array(list(map(is_test, frame.to_dict("records"))))]
    if ratios["estimate"].isna().all():
        raise ValueError(
            f"There is no ratio to draw on a log axis, only: {joined(measures.unique())}. "
            "Use report_table, or for a curve, give reference= or use plot.odds_ratio_curve."
        )
    return ratios


def _arrange(series: dict[str, pd.DataFrame], labels: Labels, units: Labels) -> Lines:
    lines: Lines = {}
    if len(series) > 1 and all(len(frame) == 1 for frame in series.values()):
        # One result each, as for subgroups: their names are clearer beside them than in a legend.
        for name, frame in series.items():
            (row,) = frame.to_dict("records")
            heading, own = row_name(row, labels, units)
            heading = heading if _is_pooled(row) else ", ".join(filter(None, [heading, own]))
            lines.setdefault(heading, []).append((_with_measure(name, row), [(0, row)]))
        return lines
    for heading, members in line_up(list(series.values()), labels, units).items():
        for name, rows in members:
            entries = [(index, row) for index, row in enumerate(rows) if row]
            first = entries[0][1]
            name = name if _is_pooled(first) else _with_measure(name, first)
            lines.setdefault(heading, []).append(
                (name, entries[:1] if first["measure"] == "reference" else entries)
            )
    return lines


def _is_pooled(row: Row) -> bool:
    return bool(row["measure"] == "Mantel-Haenszel odds ratio")


def _with_measure(name: str, row: Row) -> str:
    plain = row["measure"] in ("odds ratio", "reference") or row.get("row_kind") == "ratio"
    return name if plain or is_test(row) else f"{name} ({row['measure']})"


def _positions(rows: Lines) -> tuple[dict[float, str], set[float], list[tuple[float, int, Any]]]:
    """The height of each name, which of them are headings, and the height of each result."""
    names, headings, points, top = {}, set(), [], -0.5
    for heading, members in rows.items():
        for position, (name, entries) in enumerate([(heading, []), *members]):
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


def _draw(ax: Axes, y: float, index: int, row: Row, low: float, high: float) -> None:
    colour, marker, _ = style(index)
    if row["measure"] == "reference":
        ax.plot(1, y, "o", color=GREY, markerfacecolor="white")
        return
    if np.isnan(row["estimate"]):
        return
    ends = np.array([row["conf_low"], row["conf_high"]])
    ax.plot(ends.clip(low, high), [y, y], color=colour, linewidth=1.8, solid_capstyle="butt")
    for edge, arrow, beyond in [(low, "<", ends[0] < low), (high, ">", ends[1] > high)]:
        if beyond:
            ax.plot(edge, y, arrow, color=colour, clip_on=False, zorder=4)
    if low <= row["estimate"] <= high:
        ax.plot(row["estimate"], y, marker, color=colour)


def _explain(ax: Axes, rows: list[Row], labels: Labels) -> None:
    measure = "ratio" if any("risk" in row["measure"] for row in rows) else "odds ratio"
    event = notes.events_in(rows, labels)
    label_x(
        ax,
        f"{capital(measure)}{event and f' for {event}'} (log\N{NO-BREAK SPACE}scale)",
        notes.size_note(rows),
        notes.interval_note(rows),
        *notes.method_notes(rows),
        notes.adjustment_note(rows, labels),
        *notes.row_notes(rows, labels),
    )


def _series_key(ax: Axes, series: list[str]) -> None:
    keys = [Line2D([], [], color=style(i)[0], marker=style(i)[1]) for i in range(len(series))]
    legend_above(ax, keys, series)
