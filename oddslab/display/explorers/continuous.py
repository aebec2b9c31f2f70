"""Lesson 7: slide a ten-year window along one model, on the scales of log-odds and of risk."""

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure
from scipy.special import expit

from oddslab.display.palette import BLUE, GREY, PALE, VERMILION

# The lesson's published model of late-stage breast cancer.
_INTERCEPT, _SLOPE, _CENTRE = -0.989422, 0.056965, 61.71
# The whole S needs more years than anyone lives.
_AGES = np.arange(161)
_REAL = slice(25, 96)


def controls() -> dict[str, widgets.Widget]:
    return {"start": widgets.IntSlider(30, min=30, max=80, step=5, description="Younger age")}


def draw(figure: Figure, start: int) -> str:
    window = np.array([start, start + 10])
    ends = _log_odds(window)
    risks = 100 * expit(ends)
    ratio, added = np.exp(ends[1] - ends[0]), risks[1] - risks[0]

    panels = [
        (_log_odds(_AGES), ends, "Log-odds of late stage", f"Odds ratio {ratio:.2f}"),
        (100 * expit(_log_odds(_AGES)), risks, "Risk (%)", f"Added risk {added:.1f} points"),
    ]
    for axes, (curve, heights, label, title) in zip(figure.subplots(1, 2), panels, strict=True):
        axes.axvspan(*window, color=PALE, alpha=0.5, linewidth=0)
        axes.plot(_AGES, curve, "--", color=GREY, linewidth=1, label="Beyond real patients' ages")
        axes.plot(_AGES[_REAL], curve[_REAL], color=BLUE)
        axes.plot(window, [heights[0]] * 2, color=VERMILION, linestyle=":")
        axes.plot([window[1]] * 2, heights, color=VERMILION, linewidth=3, solid_capstyle="butt")
        axes.plot(window, heights, "o", color=BLUE, markersize=4)
        axes.set(xlabel="Age (years)", ylabel=label, title=title, xticks=range(0, 161, 20))
        axes.spines[["top", "right"]].set_visible(False)
    axes.set_ylim(0, 100)
    figure.legend(handles=axes.lines[:1], frameon=False, loc="outside lower center")
    return (
        f"From {start} to {start + 10}, the log-odds rise by {ends[1] - ends[0]:.2f}, so the odds "
        f"are multiplied by {ratio:.2f}. The risk goes from {risks[0]:.1f}% to {risks[1]:.1f}%: "
        f"before rounding, a rise of {added:.1f} percentage points."
    )


def _log_odds(ages: np.ndarray) -> np.ndarray:
    return _INTERCEPT + _SLOPE * (ages - _CENTRE)
