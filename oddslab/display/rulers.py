"""A hundred people over three aligned rulers: probability, odds and log-odds."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from scipy.special import expit, logit

from oddslab.display.crowd import draw_crowd
from oddslab.display.palette import GREY, VERMILION

_LOG_ODDS_REACH = 4.7


def draw_rulers(
    figure: Figure, path: Sequence[float], labels: Sequence[str], even_log_odds: bool = False
) -> None:
    """Mark the last probability in `path` on each ruler, and the earlier ones as a trail."""
    p = path[-1]
    crowd, axes = figure.subplots(2, 1, height_ratios=[2, 3])
    draw_crowd(crowd, [round(100 * p), 100 - round(100 * p)], labels)
    crowd.legend(loc="lower center", bbox_to_anchor=(0.5, 0.97), ncols=2, frameon=False)

    def place(probabilities: Sequence[float]) -> np.ndarray:
        numbers = np.asarray(probabilities)
        return 0.5 + logit(numbers) / (2 * _LOG_ODDS_REACH) if even_log_odds else numbers

    readings = {"Probability": p, "Odds": p / (1 - p), "Log-odds": round(logit(p), 9) + 0}
    rulers = zip(readings.values(), _ticks(even_log_odds), strict=True)
    for height, (reading, ticks) in enumerate(rulers):
        axes.plot([0, 1], [height, height], color=GREY)
        axes.plot(place(list(ticks.values())), [height] * len(ticks), "|", color=GREY, ms=8)
        for text, across in zip(ticks, place(list(ticks.values())), strict=True):
            axes.text(across, height + 0.17, text, ha="center", va="top", size=9)
        axes.plot(place(path), [height] * len(path), "o", color=VERMILION, mfc="white")
        axes.plot(place([p]), height, "o", color=VERMILION, ms=8)
        text = f"{reading:#.3g}".replace("-", "−")
        axes.text(place([p])[0], height - 0.14, text, ha="center", color=VERMILION, weight="bold")
    for line in axes.lines:
        line.set_clip_on(False)
    axes.set(xlim=(0, 1), ylim=(2.5, -0.5), xticks=[])
    axes.set_yticks(range(3), list(readings))
    axes.tick_params(left=False, pad=14)
    axes.spines[:].set_visible(False)


def _ticks(even_log_odds: bool) -> list[dict[str, float]]:
    """For each ruler, its labels and the probability at which each stands."""
    if even_log_odds:
        probabilities = [0.01, 0.03, 0.1, 0.25, 0.5, 0.75, 0.9, 0.97, 0.99]
        odds, reach = [0.01, 0.03, 0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64], 4
        odds_ends, log_odds_ends = {}, {}
    else:
        probabilities = [tenths / 10 for tenths in range(11)]
        odds, reach = [0, 0.1, 0.25, 0.5, 1, 2, 4, 10], 3
        odds_ends, log_odds_ends = {"∞": 1.0}, {"−∞": 0.0, "∞": 1.0}
    return [
        {f"{p:g}": p for p in probabilities},
        {f"{o:g}": o / (1 + o) for o in odds} | odds_ends,
        {str(x).replace("-", "−"): expit(x) for x in range(-reach, reach + 1)} | log_odds_ends,
    ]
