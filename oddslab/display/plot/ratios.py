"""How an odds ratio varies with a modifier, and what it does to each baseline risk."""

from collections.abc import Mapping
from itertools import compress
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from pandas.api.types import is_list_like

from oddslab.display.layout import row_name
from oddslab.display.palette import BLUE, GREY
from oddslab.display.plot import grids
from oddslab.display.plot.canvas import (
    axes_or_new,
    label_x,
    legend,
    mark_infinite,
    ratio_axis,
    ratio_range,
    style,
    text,
)
from oddslab.display.results import as_results, is_result
from oddslab.display.wording import Labels, name_of, names_of, number, settings
from oddslab.stats.adopt import as_model
from oddslab.stats.columns import show
from oddslab.stats.contrasts import Profile, contrast, read_contrasts
from oddslab.stats.model import Model
from oddslab.stats.odds_ratios import odds_ratios
from oddslab.stats.scales import risk_from_odds_ratio
from oddslab.stats.settings import quantiles


def odds_ratio_by(
    model: Any,
    a: Profile,
    b: Profile,
    by: str,
    *,
    at: Profile | None = None,
    labels: Labels = None,
    ci: str | None = None,
    level: float = 0.95,
    ax: Axes | None = None,
) -> Axes:
    """The odds ratio for `a` against `b` at each value of a modifier, on a log axis.

    Parameters
    ----------
    model, a, b, ci, level : as in `contrast`.
    by : the modifier. Numbers give a curve over their observed range, and groups give points.
    at : values of other variables that the odds ratio depends on. A list for `by` chooses the
        values drawn.
    labels : words for the outcome and the variables, as ``{"age": "Age (years)"}``.
    """
    model, at = as_model(model), at or {}
    values = grids.values_of(model, by, at, 50)
    values = values if grids.is_grouped(model, by) else sorted(values)
    fixed = {name: x for name, x in grids.held_values(model, at, [by]).items() if name in at}
    exists = model.solution.exists(read_contrasts(model, a, b, {by: values} | fixed)[0])
    lost = [show(value) for value, known in zip(values, exists, strict=True) if not known]
    # With no estimate at all, contrast() says why.
    values = list(compress(values, exists)) or values
    ratios = contrast(model, a, b, {by: values} | fixed, ci=ci, level=level)
    estimate, low, high = (ratios[name] for name in ("estimate", "conf_low", "conf_high"))
    ends = ratio_range(estimate, [low, high])

    ax = axes_or_new(ax)
    ratio_axis(ax, "y", *ends)
    ax.axhline(1, color=GREY, linestyle="--", linewidth=1)
    if grids.is_grouped(model, by) or len(values) == 1:
        places = np.arange(len(values))
        ax.plot(places, estimate, "o", color=BLUE)
        ax.vlines(places, low.clip(*ends), high.clip(*ends), color=BLUE)
        mark_infinite(ax, places, np.where(low < ends[0], -np.inf, 0), BLUE)
        mark_infinite(ax, places, np.where(high > ends[1], np.inf, 0), BLUE)
        names = [text(show(value), max(12, 60 // len(values))) for value in values]
        slant: dict[str, Any] = {"rotation": 45, "ha": "right"} if len(values) > 6 else {}
        ax.set_xticks(places, names, **slant)
        ax.set_xlim(-0.5, len(values) - 0.5)
    else:
        ax.plot(values, estimate, color=BLUE)
        ax.fill_between(values, low.clip(*ends), high.clip(*ends), color=BLUE, alpha=0.15, lw=0)
    compared = f"Compares {settings(a, labels)} with {settings(b, labels)}"
    held = [name for name in model.variables if name not in (*a, by, *fixed)]
    _explain(ax, model, ratios, by, compared, fixed, held, labels, lost)
    return ax


def odds_ratio_curve(
    model: Any,
    x: str | None = None,
    reference: float | None = None,
    *,
    at: Profile | None = None,
    labels: Labels = None,
    ci: str | None = None,
    level: float = 0.95,
    ax: Axes | None = None,
) -> Axes:
    """The odds ratio for each value of `x` against a reference value, on a log axis.

    Parameters
    ----------
    model, ci, level : as in `contrast`.
    x : a numeric variable. It can be left out if the model has only one.
    reference : the value whose odds ratio is 1. The default is the median.
    at : values of other variables that the odds ratio depends on. A list for `x` chooses the
        values drawn.
    labels : words for the outcome and the variables, as ``{"age": "Age (years)"}``.
    """
    model, at = as_model(model), at or {}
    x = grids.numeric_variable(model, x)
    reference = quantiles(model, x, [0.5])[0] if reference is None else reference
    along = sorted({*grids.values_of(model, x, at, 80), *grids.values_of(model, x, {x: reference})})
    fixed = {name: value for name, value in grids.held_values(model, at, [x]).items() if name in at}
    ratios = contrast(model, {x: along}, {x: reference}, fixed, ci=ci, level=level)
    ends = ratio_range(ratios["estimate"], ratios[["conf_low", "conf_high"]])
    low, high = (ratios[name].clip(*ends) for name in ("conf_low", "conf_high"))

    ax = axes_or_new(ax)
    ratio_axis(ax, "y", *ends)
    ax.axhline(1, color=GREY, linestyle="--", linewidth=1)
    ax.plot(along, ratios["estimate"], color=BLUE)
    ax.fill_between(along, low, high, color=BLUE, alpha=0.15, lw=0)
    ax.plot(reference, 1, "o", color=GREY, markerfacecolor="white")
    rug = [
        each
        for each in quantiles(model, x, np.linspace(0, 1, 101))
        if along[0] <= each <= along[-1]
    ]
    ax.plot(rug, np.zeros(len(rug)), "|", color=GREY, transform=ax.get_xaxis_transform(), ms=10)
    compared = f"Ticks: percentiles. Compares each value with {settings({x: reference}, labels)}"
    held = [name for name in model.variables if name not in (x, *fixed)]
    _explain(ax, model, ratios, x, compared, fixed, held, labels, [])
    return ax


def _explain(
    ax: Axes,
    model: Model,
    ratios: pd.DataFrame,
    along: str,
    compared: str,
    fixed: Profile,
    held: list[str],
    labels: Labels,
    lost: list[str],
) -> None:
    bottom, top = ax.get_ylim()
    ax.set_ylabel(text(f"Odds ratio for {grids.event_name(model, labels)}\n(log scale)", 36))
    label_x(
        ax,
        name_of(along, labels),
        compared
        + (f", at {settings(fixed, labels)}" if fixed else "")
        + (f", holding {names_of(held, labels)} constant." if held else "."),
        f"Confidence intervals: {ratios['interval'][0]}.",
        "Some run beyond the axis."
        * bool(ratios["conf_low"].min() < bottom or ratios["conf_high"].max() > top),
        f"The data give no estimate at {', '.join(lost)}." if lost else "",
    )


def risk_by_baseline(
    odds_ratio: Any,
    baseline_risk: float | None = None,
    *,
    labels: Labels = None,
    ax: Axes | None = None,
) -> Axes:
    """The risk that an odds ratio implies at each baseline risk.

    With one odds ratio, a dotted line shows the mistake of reading it as a risk ratio.

    Parameters
    ----------
    odds_ratio : a number, a list, or a dict that names several. A model, its rows of results or
        a table's estimate also work, and one such odds ratio is drawn with its interval.
    baseline_risk : a risk in the reference group, to mark on each curve.
    labels : words for the variables, as ``{"age": "Age (years)"}``.
    """
    ratios = _named_ratios(odds_ratio, labels)
    if not isinstance(baseline_risk, Real | None):
        raise TypeError(f"baseline_risk takes one risk, such as 0.1, but got {baseline_risk!r}.")
    # Extreme odds ratios bend within a hair of 0 or 1.
    baseline = (1 - np.cos(np.linspace(0, np.pi, 301))) / 2
    risks = [[risk_from_odds_ratio(x, baseline) for x in numbers] for _, numbers in ratios]
    marks: list[float] = (
        []
        if baseline_risk is None
        else [risk_from_odds_ratio(x[0], baseline_risk) for _, x in ratios]
    )

    ax, keys, names = axes_or_new(ax, (6.4, 4.8)), [], []
    ax.plot([0, 1], [0, 1], color=GREY, linestyle="--", linewidth=1)
    for index, ((name, numbers), (risk, *band)) in enumerate(zip(ratios, risks, strict=True)):
        colour, marker, line = style(index)
        keys += ax.plot(baseline, risk, color=colour, linestyle=line)
        names.append(f"{name}{': ' * bool(name)}OR\N{NO-BREAK SPACE}{number(numbers[0])}")
        if band and len(ratios) == 1:
            ax.fill_between(baseline, *band, color=colour, alpha=0.15, lw=0)
        if marks and baseline_risk is not None:
            ax.plot(baseline_risk, marks[index], marker, color=colour, clip_on=False)
            names[-1] += f", {number(100 * baseline_risk)}% to {number(100 * marks[index])}%"
    if len(ratios) == 1:
        keys += ax.plot(baseline, baseline * ratios[0][1][0], color=BLUE, linestyle=":")
        names.append("If misread as a risk ratio")
    legend(ax, keys, names)
    ax.set(xlim=(0, 1), ylim=(0, 1), ylabel="Risk in the compared group")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    banded = "Band: the odds ratio's confidence interval." * (len(risks) == 1 < len(risks[0]))
    label_x(ax, "Baseline risk, in the reference group", "Dashed line: equal risks.", banded)
    return ax


def _named_ratios(given: Any, labels: Labels) -> list[tuple[str, list[float]]]:
    """Each odds ratio's name, and its estimate followed by any limits."""
    ratios: list[tuple[str, list[float]]]
    if isinstance(given, Mapping | pd.Series) and "measure" not in given:
        ratios = [(str(name), [float(value)]) for name, value in given.items()]
    elif isinstance(given, Real):
        ratios = [("", [float(given)])]
    elif is_list_like(given) and not is_result(given):
        ratios = [("", [float(value)]) for value in given]
    else:
        frame = as_results(given) if is_result(given) else odds_ratios(given)
        frame = frame[frame["measure"].str.endswith("odds ratio") & frame["estimate"].notna()]
        numbers = frame[["estimate", "conf_low", "conf_high"]].to_numpy().clip(1e-300, 1e300)
        names = [", ".join(filter(None, row_name(x, labels))) for x in frame.to_dict("records")]
        ratios = list(zip(names, numbers.tolist(), strict=True))
    if not ratios:
        raise ValueError("There is no odds ratio to draw. Give one, as in risk_by_baseline(2).")
    return ratios
