"""Lesson 11: spread two strata along the S-curve, and watch the marginal odds ratio shrink."""

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure
from scipy.special import expit, logit

from oddslab.display.palette import BLUE, GREY, ORANGE, PALE


def controls() -> dict[str, widgets.Widget]:
    return {
        "strength": widgets.SelectionSlider(
            options=[1, 2, 4, 10, 25, 100], value=4, description="Odds ratio, mild against severe"
        ),
        "conditional": widgets.SelectionSlider(
            options=[0.25, 0.5, 1, 2, 4, 8], value=4, description="Drug's odds ratio in each half"
        ),
    }


def draw(figure: Figure, strength: float, conditional: float) -> str:
    # Rows are severe and mild; columns are placebo and drug.
    log_odds = np.log(strength) * np.array([[-0.5], [0.5]])
    log_odds = log_odds + np.log(conditional) * np.array([-0.5, 0.5])
    placebo, drug = overall = expit(log_odds).mean(axis=0)
    marginal = np.exp(logit(drug) - logit(placebo))

    curve, steps = figure.subplots(2, 1, sharex=True, height_ratios=[3, 1])
    grid = np.linspace(-4, 4, 161)
    curve.plot(grid, 100 * expit(grid), color=PALE, linewidth=3)
    rows = [
        ("Severe", log_odds[0], ORANGE, "s", 9),
        ("Mild", log_odds[1], BLUE, "o", 7),
        ("Everyone", logit(overall), "black", "D", 5),
    ]
    for height, (name, ends, colour, marker, size) in enumerate(rows):
        steps.plot(ends, [height] * 2, color=colour)
        for end, fill, arm in zip(ends, ["white", colour], ["placebo", "drug"], strict=True):
            style = {"marker": marker, "color": colour, "mfc": fill, "ms": size, "ls": ""}
            curve.plot(end, 100 * expit(end), label=f"{name}, {arm}", **style)
            steps.plot(end, height, **style)
    for risk in overall:
        curve.axhline(100 * risk, color=GREY, linestyle=":", linewidth=1, zorder=0)

    title = f"Odds ratio: {conditional:.2f} in each half, {marginal:.2f} overall"
    curve.set(ylabel="Recovered (%)", ylim=(-3, 103), title=title)
    steps.set(xlabel="Log-odds of recovery", xlim=(-4, 4), ylim=(2.6, -0.6))
    steps.set_yticks(range(3), [row[0] for row in rows])
    figure.legend(loc="outside right center", frameon=False, fontsize="small")
    for axes in (curve, steps):
        axes.spines[["top", "right"]].set_visible(False)
    odds = "the same odds as" if strength == 1 else f"{strength} times the odds of"
    return (
        f"Mild patients have {odds} severe ones, and each arm is half mild. "
        f"Overall, {drug:.1%} recover on the drug and {placebo:.1%} on placebo. The odds ratio is "
        f"{conditional:.2f} in each half, and {marginal:.2f} for everyone together."
    )
