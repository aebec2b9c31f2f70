"""Lesson 1: double the odds again and again, and watch the other two scales."""

from math import log

import ipywidgets as widgets
from matplotlib.figure import Figure

from oddslab.display.rulers import draw_rulers
from oddslab.stats.scales import odds, probability


def controls() -> dict[str, widgets.Widget]:
    return {
        "start": widgets.ToggleButtons(
            options=[("10%", 0.1), ("50%", 0.5), ("90%", 0.9)], description="Start from"
        ),
        "doublings": widgets.IntSlider(1, min=0, max=3, description="Doublings of the odds"),
        "even_log_odds": widgets.Checkbox(description="Space the log-odds evenly", indent=False),
    }


def draw(figure: Figure, start: float, doublings: int, even_log_odds: bool) -> str:
    path = [probability(odds(start) * 2**step) for step in range(doublings + 1)]
    draw_rulers(figure, path, ["with the outcome", "without it"], even_log_odds)
    spacing = f"The {'log-odds' if even_log_odds else 'probability'} ruler is evenly spaced."
    if not doublings:
        return f"A probability of {start:.0%} is odds of {odds(start):.3g}. {spacing}"
    end = path[-1]
    return (
        f"The odds go from {odds(start):.3g} to {odds(end):.3g}. The probability goes from "
        f"{start:.0%} to {end:.1%}, up {100 * (end - start):.1f} in 100, and the log-odds go up "
        f"by {doublings * log(2):.3f}. {spacing}"
    )
