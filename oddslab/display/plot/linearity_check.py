"""Check the shape that a model gives to a numeric variable."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from oddslab.display.palette import BLUE, VERMILION
from oddslab.display.plot import grids
from oddslab.display.plot.canvas import axes_or_new, label_x, legend, mark_infinite, text
from oddslab.display.wording import Labels, name_of, settings
from oddslab.stats.adopt import as_model
from oddslab.stats.contrasts import predict, require_risks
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
    require_risks(model)
    x = grids.numeric_variable(model, x)
    held, along = grids.held_values(model, {}, [x]), grids.values_of(model, x, {})
    fitted = model.log_odds(model.design_matrix(model.design.values))
    rows = grids.rows_along(model, x) & ~np.isnan(fitted)
    fitted, events, totals = fitted[rows], model.events[rows], model.totals[rows]
    band = grids.bands(model.design.values[x].to_numpy()[rows], totals, bins)
    centres = grids.observed(model, x, rows, bins)["x"].to_numpy()
    line, on_line = (predict(model, {x: at} | held, "logit")["estimate"] for at in (along, centres))
    shifts, errors = np.transpose(
        [
            grids.shift(fitted[band == each], events[band == each], totals[band == each])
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
    ax.set_ylabel(text(f"Log-odds of {grids.event_name(model, labels)}", 36))
    label_x(
        ax,
        name_of(x, labels),
        f"Adjusted to {settings(held, labels)}." if held else "",
        "" if model.robust else f"Bars: {100 * level:g}% Wald.",
        "Triangles: all or none had the event." * infinite,
    )
    return ax
