"""Lesson 6: change the reference, and watch the odds ratios move while the risks stay put."""

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure

from oddslab.display.palette import BLUE, GREY, VERMILION
from oddslab.stats.datasets import load
from oddslab.stats.estimates import wald


def controls() -> dict[str, widgets.Widget]:
    groups = load("breast_cancer_race_counts")["race_ethnicity"].tolist()
    layout = {"width": "max-content"}
    return {
        "reference": widgets.RadioButtons(options=groups, description="Reference", layout=layout)
    }


def draw(figure: Figure, reference: str) -> str:
    counts = load("breast_cancer_race_counts")
    names, late, total = (counts[name].to_numpy() for name in counts)
    is_reference = names == reference
    log_odds, variances = np.log(late / (total - late)), 1 / late + 1 / (total - late)
    errors = np.sqrt(variances + variances[is_reference])
    estimate, low, high = np.exp(wald(log_odds - log_odds[is_reference], errors, 0.95)[:, :3].T)
    rows, others = np.arange(len(names)), ~is_reference

    forest, risks = figure.subplots(1, 2, sharey=True, width_ratios=[5, 2])
    forest.axvline(1, color=GREY, linestyle=":", linewidth=1)
    forest.hlines(rows[others], low[others], high[others], color=BLUE)
    forest.plot(estimate[others], rows[others], "o", color=BLUE)
    forest.plot(1, rows[is_reference], "D", color=VERMILION)
    for row in rows:
        words = f"{estimate[row]:.2f} ({low[row]:.2f} to {high[row]:.2f})"
        forest.text(
            estimate[row],
            row - 0.2,
            words if others[row] else "Reference",
            ha="center",
            fontsize=9,
            bbox={"color": "white", "pad": 0},
        )
    forest.set(xscale="log", xlim=(0.24, 4.2), ylim=(len(rows) - 0.5, -0.6))
    forest.set_xlabel("Odds ratio and 95% interval (log axis)")
    forest.set_xticks([0.25, 0.5, 1, 2, 4], ["¼", "½", "1", "2", "4"])
    forest.set_yticks(rows, [name.replace("/", "/\n") for name in names])
    forest.minorticks_off()
    bars = risks.barh(rows, 100 * late / total, 0.5, color=np.where(others, BLUE, VERMILION))
    risks.bar_label(bars, fmt="%.1f", padding=3, fontsize=9)
    risks.set(xlim=(0, 45), xlabel="Fitted risk (%)")
    for axes in (forest, risks):
        axes.spines[["top", "right"]].set_visible(False)

    clear = names[others & ((low > 1) | (high < 1))]
    return (
        f"The reference is {reference}, with {total[is_reference].item():,} patients. "
        f"Intervals that exclude 1: {', '.join(clear) or 'none'}. The fitted risks of a late-stage "
        f"diagnosis run from {min(late / total):.1%} to {max(late / total):.1%}."
    )
