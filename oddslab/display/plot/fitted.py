"""A fitted model over its data: curves along one variable, and contours over two."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from oddslab.display.palette import BLUE, VERMILION
from oddslab.display.plot import grids
from oddslab.display.plot.canvas import (
    axes_or_new,
    label_x,
    legend,
    legend_above,
    mark_infinite,
    style,
    text,
)
from oddslab.display.wording import Labels, capital, name_of, settings
from oddslab.stats.adopt import as_model
from oddslab.stats.columns import show
from oddslab.stats.contrasts import Profile, predict
from oddslab.stats.model import Model
from oddslab.stats.scales import logit, odds
from oddslab.stats.settings import QUARTILES, quantiles

_SCALES: dict[str, Any] = {"probability": np.asarray, "odds": odds, "logit": logit}


def curves(
    model: Any,
    x: str | None = None,
    by: str | None = None,
    *,
    at: Profile | None = None,
    scale: str = "probability",
    bins: int = 8,
    labels: Labels = None,
    level: float = 0.95,
    ax: Axes | None = None,
) -> Axes:
    """The fitted curve along `x`, with its confidence band, over the observed proportions.

    The points describe the same people as the curve. If it holds a numeric variable at one value,
    they are adjusted to that value, as in `linearity`.

    Parameters
    ----------
    model : from `fit`, ``smf.logit`` or a binomial ``smf.glm``.
    x : a numeric variable. It can be left out if the model has only one.
    by : a variable with a curve for each of its groups, or if numeric, for each quartile.
        It can be left out if the model has just one other variable, which holds groups.
    at : values for the other variables, which are otherwise at their reference or median.
        A list for `x` or `by` chooses the values drawn.
    scale : "probability", "odds" or "logit".
    bins : the most points for one curve. Each pools the rows in a band of `x`.
    labels : words for the outcome and the variables, as ``{"age": "Age (years)"}``.
    """
    model, at = as_model(model), at or {}
    x = grids.numeric_variable(model, x, besides=[by])
    others = [name for name in model.variables if name != x]
    if by is None and len(others) == 1 and grids.is_grouped(model, others[0]):
        by = others[0]
    held, along = grids.held_values(model, at, [x, by]), sorted(grids.values_of(model, x, at))
    groups = [{by: value} for value in _curve_values(model, by, at)] if by else [{}]
    people = pd.DataFrame([{x: value} | held | group for group in groups for value in along])
    fitted = predict(model, people, scale, level=level)
    fits = [fitted.iloc[start : start + len(along)] for start in range(0, len(people), len(along))]
    rows = grids.rows_along(model, x) & (not by or grids.is_grouped(model, by))
    unmatched = [name for name in held if not grids.is_grouped(model, name)]
    points = [
        grids.adjusted(model, x, rows & grids.rows_with(model, group), bins, held | group)
        if unmatched
        else grids.observed(model, x, rows & grids.rows_with(model, held | group), bins)
        for group in groups
    ]
    largest = max((each["total"].max() for each in points if len(each)), default=0)

    ax, keys, infinite = axes_or_new(ax), [], False
    heights = [fit["estimate"] for fit in fits]
    for index, (fit, seen) in enumerate(zip(fits, points, strict=True)):
        colour, marker, line = style(index)
        ax.plot(along, fit["estimate"], color=colour, linestyle=line)
        ax.fill_between(along, fit["conf_low"], fit["conf_high"], color=colour, alpha=0.15, lw=0)
        y = _SCALES[scale](seen["risk"])
        sizes = 12 + 36 * seen["total"] / largest
        ax.scatter(seen["x"], y, sizes, color=colour, marker=marker, linewidths=0, zorder=3)
        infinite |= mark_infinite(ax, seen["x"], y, colour)
        keys.append(Line2D([], [], color=colour, linestyle=line, marker=marker if largest else ""))
        heights.append(y[np.isfinite(y)])
    if scale == "odds":
        # The band's upper edge can dwarf the curve itself.
        top = min(ax.get_ylim()[1], 1.5 * np.nanmax(np.concatenate(heights)))
        ax.set_ylim(-0.03 * top, top)
    if by:
        legend(ax, keys, [show(group[by]) for group in groups], name_of(by, labels))
    event = grids.event_name(model, labels)
    ax.set_ylabel(text(f"{capital(fitted['measure'][0])} of {event}", 36))
    whom = ", adjusted to those values" if unmatched else " in that group" * bool(held)
    label_x(
        ax,
        name_of(x, labels),
        f"Fitted at {settings(held, labels)}." if held else "",
        f"Band: {fitted['interval'][0]}.",
        f"Points: observed{whom}." if largest else "",
        "A curve that the data cannot give is left out." * bool(fitted["estimate"].isna().any()),
        "Triangles: all or none had the event." * infinite,
    )
    return ax


def _curve_values(model: Model, by: str, at: Profile) -> list[Any]:
    if grids.is_grouped(model, by) or by in at:
        return grids.values_of(model, by, at)
    return quantiles(model, by, QUARTILES)


def _among(model: Model, held: Profile, labels: Labels) -> str:
    """Which rows the points come from: they match the curve's groups, but not its numbers."""
    numeric = [name_of(name, labels) for name in held if not grids.is_grouped(model, name)]
    groups = " in that group" if len(numeric) < len(held) else ""
    return groups + (f", at any {' or '.join(numeric)}" if numeric else "")


def contours(
    model: Any,
    x: str | None = None,
    y: str | None = None,
    *,
    at: Profile | None = None,
    probabilities: Sequence[float] | None = None,
    labels: Labels = None,
    ax: Axes | None = None,
) -> Axes:
    """Lines of equal fitted probability over two numeric variables, with the data.

    Parameters
    ----------
    model : from `fit`, ``smf.logit`` or a binomial ``smf.glm``.
    x, y : the variables. They can be left out if the model has only two that are numeric.
    at : values for the other variables, which are otherwise at their reference or median.
    probabilities : where to draw the lines. The default is round numbers in the fitted range.
    labels : words for the outcome and the variables, as ``{"age": "Age (years)"}``.
    """
    model, at = as_model(model), at or {}
    numeric = [name for name in model.variables if not grids.is_grouped(model, name)]
    if len(numeric) < 2:
        raise ValueError(
            f"Contours need two numeric variables, but the model has {len(numeric)}. "
            "Use plot.curves for one, or plot.forest."
        )
    if x is None and y is None and len(numeric) == 2:
        x = numeric[0]
    x = grids.numeric_variable(model, x, besides=[y])
    y = grids.numeric_variable(model, y, besides=[x])
    held = grids.held_values(model, at, [x, y])
    across, up = (sorted(grids.values_of(model, name, at, 80)) for name in (x, y))
    risks = predict(model, {y: up, x: across} | held)["estimate"].to_numpy().reshape(len(up), -1)

    chosen = _contour_levels(probabilities, risks.min(), risks.max())

    ax, rows = axes_or_new(ax), grids.rows_with(model, held)
    across_seen, up_seen = (model.design.values[name].to_numpy() for name in (x, y))
    size, keys = float(np.clip(6000 / max(rows.sum(), 1), 10, 36)), []
    for counts, marker, edge, face in [
        (model.totals - model.events, "o", BLUE, "none"),
        (model.events, "^", VERMILION, VERMILION),
    ]:
        shown = rows & (counts > 0)
        sizes = size * np.maximum(counts[shown] * min(1, 8 / model.totals.max()), 0.3)
        look: dict[str, Any] = {"marker": marker, "edgecolors": edge, "facecolors": face}
        alpha = 0.9 if size > 20 else 0.45
        keys.append(ax.scatter(across_seen[shown], up_seen[shown], sizes, alpha=alpha, **look))
    ink = ax.xaxis.label.get_color()
    ax.clabel(ax.contour(across, up, risks, levels=chosen, colors=ink, linewidths=1), fmt="%g")
    ax.use_sticky_edges = False
    ax.autoscale_view()
    legend_above(ax, keys, ["No event", "Event"])
    ax.set_ylabel(text(name_of(y, labels), 36))
    where_held = f", at {settings(held, labels)}" if held else ""
    label_x(
        ax,
        name_of(x, labels),
        f"Lines: fitted probability of {grids.event_name(model, labels)}{where_held}.",
        f"Points: observed{_among(model, held, labels)}." if held and rows.any() else "",
    )
    return ax


def _contour_levels(given: Sequence[float] | None, low: float, high: float) -> np.ndarray:
    wanted = np.unique([0.1, 0.25, 0.5, 0.75, 0.9] if given is None else given)
    logit(wanted)  # refuses a percentage
    reached = wanted[(low < wanted) & (wanted < high)]
    if given is None and len(reached) < 4:
        return np.asarray(MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(low, high))[1:-1]
    if not len(reached):
        raise ValueError(
            f"The fitted probabilities run from {low:.3g} to {high:.3g} here, so none of "
            f"{wanted.tolist()} has a line. Choose others, or leave probabilities= out."
        )
    return reached
