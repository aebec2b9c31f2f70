"""The forest plot: ratios and their intervals on a log axis."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from oddslab.display.crude import crude_odds_ratios, why_no_crude
from oddslab.display.palette import GREY
from oddslab.display.plot.canvas import axes_or_new, label_x, ratio_axis, ratio_range, style, text
from oddslab.display.results import as_results, event_in, is_result, row_names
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
    """
    series = {name: _ratios(x) for name, x in _series(model, per, crude, ci, level).items()}
    rows = _arrange(list(series.values()), labels)
    names, headings, points = _positions(rows)
    height = max(points)[0] + 1
    widest = max(len(line) for name in names.values() for line in name.splitlines() or [""])
    ax = axes_or_new(ax, (5.6 + 0.085 * widest, 1.2 + 0.25 * height + 0.3 * (len(series) > 1)))

    every = pd.concat(series.values())
    low, high = ratio_range(every["estimate"], every[["conf_low", "conf_high"]])
    ratio_axis(ax, "x", low, high)
    ax.axvline(1, color=GREY, linestyle="--", linewidth=1)
    for y, index, row in points:
        _draw(ax, y, index, row, low, high)
    ax.set_ylim(max(height - 1, *names) + 0.9, -0.9)
    ax.set_yticks(list(names), list(names.values()))
    for y, label in zip(names, ax.get_yticklabels(), strict=True):
        label.set_fontweight("bold" if y in headings else "normal")
    numbers = ax.secondary_yaxis("right")
    numbers.set_yticks([y for y, _, _ in points], [with_interval(row) for _, _, row in points])
    for each in (ax, numbers):
        each.tick_params(axis="y", length=0)
        each.spines[["left", "right", "top"]].set_visible(False)
    ax.grid(False, axis="y")
    _explain(ax, series, every, labels)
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
    return {
        # A step applies to the models that have its variable; one that none has is an error.
        name: as_results(
            x,
            ci=ci,
            level=level,
            per=per
            and {
                variable: size
                for variable, size in per.items()
                if is_result(x) or variable in x.variables or variable not in known
            },
        )
        for name, x in given.items()
    }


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


def _arrange(frames: list[pd.DataFrame], labels: Labels) -> Rows:
    rows: Rows = {}
    for index, frame in enumerate(frames):
        for (heading, name), (_, row) in zip(
            row_names(frame, labels), frame.iterrows(), strict=True
        ):
            if row["measure"] not in _ODDS_RATIOS and " × " not in name:
                name = f"{name} ({row['measure']})"
            entries = rows.setdefault(heading, {}).setdefault(name, [])
            if not (entries and row["measure"] in ("reference", "curve")):
                entries.append((index, row))
    return rows


def _positions(rows: Rows) -> tuple[dict[float, str], set[float], list[tuple[float, int, Any]]]:
    """The height of each name, which of them are headings, and the height of each result."""
    names, headings, points, top = {}, set(), [], -0.5
    for heading, members in rows.items():
        for position, (name, entries) in enumerate([(heading, []), *members.items()]):
            if not name:
                continue
            name = text(name.replace(" (reference)", "", 1), 40)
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
            ax.plot(edge, y, arrow, color=colour, clip_on=False)
    if low <= row["estimate"] <= high:
        ax.plot(row["estimate"], y, marker, color=colour)


def _explain(
    ax: Axes, series: dict[str, pd.DataFrame], every: pd.DataFrame, labels: Labels
) -> None:
    measures = set(every["measure"])
    measure = "odds ratio" if all("risk" not in each for each in measures) else "ratio"
    events = list(filter(None, dict.fromkeys(event_in(x, labels) for x in series.values())))
    sizes = [f"{int(n):,}" for n in dict.fromkeys(every.get("n", [])) if pd.notna(n)]
    label_x(
        ax,
        f"{capital(measure)}{' for ' + joined(events) if events else ''} (log scale)",
        f"Intervals: {joined(every['interval'].unique())}.",
        f"n = {joined(sizes)}." if sizes else "",
        "Rows marked × are ratios of odds ratios."
        * any(x.startswith("ratio of") for x in measures),
    )
    if len(series) > 1:
        keys = [Line2D([], [], color=style(i)[0], marker=style(i)[1]) for i in range(len(series))]
        names = [text(name, 30) for name in series]
        columns = len(names) if sum(map(len, names)) < 36 else 1
        ax.legend(
            keys, names, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=columns, frameon=False
        )
