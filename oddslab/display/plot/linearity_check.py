"""Check the shape that a model gives to a numeric variable."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy import special
from scipy.optimize import brentq

from oddslab.display.palette import BLUE, VERMILION
from oddslab.display.plot import grids
from oddslab.display.plot.canvas import axes_or_new, label_x, legend, mark_infinite, text
from oddslab.display.wording import Labels, event_of, name_of, settings
from oddslab.stats.adopt import as_model
from oddslab.stats.contrasts import predict
from oddslab.stats.estimates import critical_value


def linearity(
    model: Any,
    x: str | None = None,
    *,
    bins: int = 8,
    labels: Labels = None,
    level: float = 0.95,
    ax: Axes | None = None,
) -> Axes:
    """The model's log-odds along `x`, against the data's. A bend in the points is a misfit.

    Each point stands off the line by the shift in log-odds that would make the model expect as
    many events as its band of `x` has. So the points allow for the model's other variables.

    Parameters
    ----------
    model : from `fit`, ``smf.logit`` or a binomial ``smf.glm``.
    x : a numeric variable. It can be left out if the model has only one.
    bins : the most bands, each of about equally many people.
    labels : words for the outcome and the variables, as ``{"age": "Age (years)"}``.
    """
    model = as_model(model)
    x = grids.numeric_variable(model, x)
    held, along = grids.held_values(model, {}, [x]), grids.values_of(model, x, {})
    band = grids.bands(model.design.values[x].to_numpy(), model.totals, bins)
    centres = grids.observed(model, x, grids.rows_with(model, {}), bins)["x"].to_numpy()
    line, on_line = (predict(model, {x: at} | held, "logit")["estimate"] for at in (along, centres))
    fitted = model.design_matrix(model.design.values) @ model.coefficients.to_numpy()
    shifts, errors = np.transpose(
        [
            _shift(fitted[band == each], model.events[band == each], model.totals[band == each])
            for each in range(len(centres))
        ]
    )
    heights, finite = on_line.to_numpy() + shifts, np.isfinite(shifts)
    # These errors count people as independent, which robust ones were chosen not to do.
    reach = None if model.robust else critical_value(level) * errors[finite]

    ax = axes_or_new(ax)
    (curve,) = ax.plot(along, line, color=BLUE)
    points = ax.errorbar(centres[finite], heights[finite], reach, fmt="o", color=VERMILION)
    infinite = mark_infinite(ax, centres, heights, VERMILION)
    legend(ax, [curve, points], ["Model", "Data, in bands"])
    ax.set_ylabel(text(f"Log-odds of {event_of(model.outcome, model.event, labels)}", 36))
    label_x(
        ax,
        name_of(x, labels),
        f"Adjusted to {settings(held, labels)}." if held else "",
        "" if model.robust else f"Bars: {100 * level:g}% Wald.",
        "Triangles: all or none had the event." * infinite,
    )
    return ax


def _shift(log_odds: np.ndarray, events: np.ndarray, totals: np.ndarray) -> tuple[float, float]:
    """What to add to the log-odds to expect the events seen, with its standard error."""
    target = special.logit(events.sum() / totals.sum())
    if np.isinf(target):
        return target, np.nan
    shift = brentq(
        lambda by: totals @ special.expit(log_odds + by) - events.sum(),
        target - log_odds.max() - 1,
        target - log_odds.min() + 1,
    )
    risks = special.expit(log_odds + shift)
    return shift, 1 / np.sqrt(totals @ (risks * (1 - risks)))
