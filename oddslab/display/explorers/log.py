"""Lesson 10: drag a bracket of fixed ratio along one curve, on an ordinary axis and a log axis."""

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure

from oddslab.display.palette import BLUE, PALE, VERMILION

# The lesson's line for g-BHC.
_INTERCEPT, _SLOPE = -4.042822, 2.838071
_DEPOSITS = np.geomspace(1.8, 8.8, 60)
_STEPS = {"Double it": (2, 0), "Add 50%": (1.5, 0), "Add 10%": (1.1, 0), "Add 2 mg": (1, 2)}


def controls() -> dict[str, widgets.Widget]:
    return {
        "start": widgets.FloatSlider(2, min=2, max=4, step=0.25, description="Lower deposit"),
        "step": widgets.RadioButtons(options=list(_STEPS), description="Step"),
    }


def draw(figure: Figure, start: float, step: str) -> str:
    factor, added = _STEPS[step]
    end = start * factor + added
    low, high = _log_odds(np.array([start, end]))
    panels = figure.subplots(1, 2, sharey=True)
    titles = [f"Ordinary axis: {end - start:.3g} mg more", f"Log axis: × {end / start:.3g}"]
    for axes, scale, title in zip(panels, ["linear", "log"], titles, strict=True):
        axes.axvspan(start, end, color=PALE, alpha=0.5, linewidth=0)
        axes.plot(_DEPOSITS, _log_odds(_DEPOSITS), color=BLUE)
        axes.plot([start, end], [low, low], color=VERMILION, linestyle=":")
        axes.plot([end, end], [low, high], color=VERMILION, linewidth=3, solid_capstyle="butt")
        axes.plot([start, end], [low, high], "o", color=BLUE, markersize=4)
        axes.set(xscale=scale, xlabel="Deposit of g-BHC (mg per 10 cm²)", title=title)
        axes.set_xticks(range(2, 9), map(str, range(2, 9)))
        axes.minorticks_off()
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("Log-odds of death")
    figure.suptitle(f"Odds ratio {np.exp(high - low):.2f}")
    return (
        f"{step}: from {start:g} to {end:g} mg, the deposit is multiplied by {end / start:.3g}. "
        f"The log-odds rise by {high - low:.2f}, so the odds are multiplied by "
        f"{np.exp(high - low):.2f}."
    )


def _log_odds(deposits: np.ndarray) -> np.ndarray:
    return _INTERCEPT + _SLOPE * np.log(deposits)
