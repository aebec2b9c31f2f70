"""Lesson 13: move one person between cells, and watch the likelihood gain a peak."""

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import log_expit

from oddslab.display.palette import BLUE, GREY, PALE, VERMILION

_LOG_RATIOS = np.linspace(np.log(0.5), np.log(1e5), 1200)
_INTERCEPTS = np.linspace(-2.2, 0, 111)
_CUT_OFF = -3.8415 / 2


def controls() -> dict[str, widgets.Widget]:
    return {
        "moved": widgets.IntSlider(0, min=0, max=6, description="Patients moved to low grade"),
        "penalty": widgets.Checkbox(False, description="Use Firth's penalty"),
    }


def draw(figure: Figure, moved: int, penalty: bool) -> str:
    cells = np.array([[13 - moved, moved], [17, 49]]) + 0.5 * penalty
    (a, b), (c, d) = cells
    heights = _profile(cells)
    ratios = np.exp(_LOG_RATIOS)
    inside = ratios[heights >= _CUT_OFF]

    table, curve = figure.subplots(1, 2, width_ratios=[2, 5])
    _draw_table(table, cells)
    curve.plot(ratios, heights, color=BLUE)
    curve.axhline(_CUT_OFF, color=GREY, linestyle=":")
    curve.plot(inside[[0, -1]], [_CUT_OFF] * 2, color=VERMILION, linewidth=3, label="95% interval")
    if b:
        curve.plot(a * d / (b * c), 0, "o", color="black", label="Peak")
    curve.set(xscale="log", xlim=ratios[[0, -1]], ylim=(-6, 1.2), xlabel="Odds ratio (log axis)")
    curve.set_ylabel(f"{'Penalised log' if penalty else 'Log'}-likelihood, from its best")
    curve.set_xticks([1, 10, 100, 1000, 10000], ["1", "10", "100", "1,000", "10,000"])
    curve.minorticks_off()
    curve.spines[["top", "right"]].set_visible(False)
    curve.legend(loc="upper right", ncols=2, frameon=False)

    low, high = (f"{float(f'{limit:.2g}'):,g}" for limit in inside[[0, -1]])
    if not b:
        return (
            "With an empty cell the curve rises for ever, so there is no estimate. The profile "
            f"interval starts at about {low}, and has no upper end."
        )
    return (
        f"The curve peaks at an odds ratio of {a * d / (b * c):.1f}. The "
        f"{'penalised ' * penalty}profile interval runs from about {low} to about {high}."
    )


def _profile(cells: np.ndarray) -> np.ndarray:
    """The log-likelihood at each odds ratio with its best intercept, measured from the highest."""
    log_odds = [_INTERCEPTS + _LOG_RATIOS[:, None], _INTERCEPTS]
    surface = sum(
        events * log_expit(each) + others * log_expit(-each)
        for (events, others), each in zip(cells, log_odds, strict=True)
    )
    return np.max(surface, axis=1) - np.max(surface)


def _draw_table(axes: Axes, cells: np.ndarray) -> None:
    for (row, column), count in np.ndenumerate(cells):
        fill = "moccasin" if (row, column) == (0, 1) else PALE
        axes.bar(column, 0.94, 0.94, bottom=row - 0.47, color=fill)
        axes.text(column, row, f"{count:g}", ha="center", va="center", fontsize=15)
    axes.set(xlim=(-0.5, 1.5), ylim=(1.5, -0.5), aspect="equal", ylabel="New blood vessels")
    axes.set_xticks([0, 1], ["High\ngrade", "Low\ngrade"])
    axes.set_yticks([0, 1], ["Present", "Absent"])
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
