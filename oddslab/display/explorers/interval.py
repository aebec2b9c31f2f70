"""Lesson 5: rerun the trial 100 times, and see which intervals contain the truth."""

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure

from oddslab.display.palette import BLUE, VERMILION
from oddslab.stats.estimates import wald
from oddslab.stats.scales import risk_from_odds_ratio

_TRUTH = (25 / 725) / (7 / 743)
_RERUNS = 100


def controls() -> dict[str, widgets.Widget]:
    sizes = [(f"{size:,}", size) for size in (375, 750, 1500, 3000, 6000, 12000)]
    risks = [("0.9%", 7 / 750), ("2%", 0.02), ("5%", 0.05), ("15%", 0.15), ("41%", 310 / 750)]
    return {
        "patients": widgets.SelectionSlider(
            options=sizes, value=750, description="Patients in each arm"
        ),
        "placebo_risk": widgets.SelectionSlider(options=risks, description="Risk on placebo"),
        "batch": widgets.IntSlider(1, min=1, max=20, description="Batch of 100 reruns"),
    }


def draw(figure: Figure, patients: int, placebo_risk: float, batch: int) -> str:
    risks = [risk_from_odds_ratio(_TRUTH, baseline_risk=placebo_risk), placebo_risk]
    events = np.random.default_rng(batch).binomial(patients, risks, size=(_RERUNS, 2))
    usable = events.all(axis=1)
    reruns, events = np.flatnonzero(usable) + 1, events[usable]
    log_odds = np.log(events / (patients - events))
    errors = np.sqrt((1 / events + 1 / (patients - events)).sum(axis=1))
    estimate, low, high = np.exp(wald(log_odds[:, 0] - log_odds[:, 1], errors, 0.95)[:, :3].T)
    covers = (low <= _TRUTH) & (high >= _TRUTH)

    axes = figure.subplots()
    for chosen, colour, marker, width, label in (
        (covers, BLUE, ".", 1, "Contains the truth"),
        (~covers, VERMILION, "X", 2.2, "Misses it"),
    ):
        axes.vlines(reruns[chosen], low[chosen], high[chosen], color=colour, linewidth=width)
        axes.plot(reruns[chosen], estimate[chosen], marker, color=colour, label=label)
    axes.axhline(_TRUTH, color="black", linewidth=1, label=f"True odds ratio, {_TRUTH:.2f}")
    axes.axhline(1, color="black", linewidth=1, linestyle=":", label="No association")
    axes.set(yscale="log", ylim=(0.2, 70), xlim=(0, _RERUNS + 1), xlabel="Rerun")
    axes.set_ylabel("Odds ratio (log axis)")
    axes.set_yticks([0.25, 1, 4, 16, 64], ["¼", "1", "4", "16", "64"])
    axes.minorticks_off()
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=4, frameon=False, fontsize=10)

    empty = _RERUNS - len(events)
    return (
        f"In batch {batch}, {covers.sum()} of {len(events)} Wald intervals contain the true odds "
        f"ratio, and {(low > 1).sum()} are completely above 1. The typical standard error is "
        f"{np.median(errors):.2f}."
        + (f" Reruns with an empty cell, and so no Wald interval: {empty}." if empty else "")
    )
