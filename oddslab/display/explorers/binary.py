"""Lesson 4: fit a model's two coefficients by hand, to the CD4 counts."""

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure
from scipy.special import expit, logit

from oddslab.display.palette import VERMILION
from oddslab.display.two_scales import draw_two_scales
from oddslab.stats.datasets import load

_GROUPS = ["250 or more", "Below 250"]
# In log-odds. Wide enough that a few slider positions count as a hit.
_CLOSE_ENOUGH = 0.025


def controls() -> dict[str, widgets.Widget]:
    return {
        "intercept": widgets.FloatSlider(-0.5, min=-2.2, max=0, step=0.01, description="Intercept"),
        "slope": widgets.FloatSlider(0, min=-1, max=1, step=0.01, description="Slope"),
    }


def draw(figure: Figure, intercept: float, slope: float) -> str:
    counts = load("cd4_response_counts").set_index("baseline_cd4").loc[_GROUPS]
    observed = (counts["responded"] / counts["total"]).to_numpy()
    fitted = np.array([intercept, intercept + slope])
    left, right = draw_two_scales(figure, observed, [f"CD4 {name.lower()}" for name in _GROUPS])
    left.plot([0, 1], fitted, "o-", color=VERMILION, label="Your model")
    left.set(ylim=(-3.4, 1.2), ylabel="Log-odds of responding")
    left.legend(loc="upper left", frameon=False)
    between = np.linspace(0, 1, 30)
    right.plot(between, expit(intercept + slope * between), color=VERMILION)
    right.plot([0, 1], expit(fitted), "o", color=VERMILION)
    right.set(ylim=(0, 0.8), ylabel="Probability of responding")

    misses = fitted - logit(observed)
    verdicts = [
        "on target" if abs(miss) < _CLOSE_ENOUGH else "too high" if miss > 0 else "too low"
        for miss in misses
    ]
    found = " You have fitted the model." if set(verdicts) == {"on target"} else ""
    return (
        f"Your model gives {expit(fitted[0]):.1%} at x = 0 ({verdicts[0]}) and "
        f"{expit(fitted[1]):.1%} at x = 1 ({verdicts[1]}). "
        f"Its odds ratio is {np.exp(slope):.2f}.{found}"
    )
