"""Lesson 3: keep the odds ratio, slide the baseline risk, and count whose outcome changes."""

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure

from oddslab.display.crowd import draw_crowd
from oddslab.display.palette import GREY, ORANGE
from oddslab.stats.scales import risk_from_odds_ratio


def controls() -> dict[str, widgets.Widget]:
    return {
        "baseline": widgets.IntSlider(10, min=1, max=99, description="Baseline risk (%)"),
        "odds_ratio": widgets.SelectionSlider(
            options=[0.1, 0.25, 0.5, 1, 1.5, 2, 3.5, 5, 10], value=3.5, description="Odds ratio"
        ),
    }


def draw(figure: Figure, baseline: int, odds_ratio: float) -> str:
    curve, crowd = figure.subplots(1, 2, width_ratios=[5, 3])
    baselines = np.linspace(0, 100, 201)
    treated = 100 * risk_from_odds_ratio(odds_ratio, baseline / 100)
    added = round(treated - baseline, 9) + 0
    gains = 100 * risk_from_odds_ratio(odds_ratio, baselines / 100) - baselines
    curve.axhline(0, color=GREY, lw=1)
    curve.plot(baselines, gains, color=ORANGE, lw=2)
    curve.vlines(baseline, 0, added, color="black", linestyle=":")
    curve.plot(baseline, added, "o", color="black", clip_on=False)
    curve.set(
        xlim=(0, 100),
        ylim=(-55, 3) if odds_ratio < 1 else (-3, 55),
        xlabel="Baseline risk (%)",
        ylabel="Added risk (percentage points)",
        title=f"Odds ratio {odds_ratio:g}",
    )
    curve.spines[["top", "right"]].set_visible(False)

    fewer, more = sorted([baseline, round(treated)])
    change = "fewer with treatment" if odds_ratio < 1 else "more with treatment"
    labels = ["with the outcome anyway", change, "without it"]
    draw_crowd(crowd, [fewer, more - fewer, 100 - more], labels, rows=10)
    crowd.set_title("Out of 100 people")
    crowd.legend(loc="upper center", bbox_to_anchor=(0.5, 0), frameon=False, fontsize=10)
    return (
        f"An odds ratio of {odds_ratio:g} takes a risk of {baseline}% to {treated:.1f}%. That is a "
        f"change of {added:+.1f} percentage points, and a risk ratio of {treated / baseline:.2f}."
    )
