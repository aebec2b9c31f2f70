"""Lesson 12: sample more or fewer controls from a town, and watch which measures move."""

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure

from oddslab.display.palette import BLUE, GREY, PALE, VERMILION
from oddslab.stats.tables import TwoByTwo

# The lesson's fictional town: (cases, people who stayed well).
_TOWN = {"Exposed": (120, 880), "Unexposed": (80, 3920)}
_WELL = sum(well for _, well in _TOWN.values())
_DOTS_ACROSS = 80


def controls() -> dict[str, widgets.Widget]:
    # Each of these takes a whole number of people from both groups.
    sizes = [60, 120, 240, 600, 1200, 2400, 4800]
    return {"sampled": widgets.SelectionSlider(options=sizes, value=600, description="Controls")}


def draw(figure: Figure, sampled: int) -> str:
    town, ratios = figure.subplots(1, 2, width_ratios=[3, 2])
    rng = np.random.default_rng(12)
    groups, top, middles = [], 0, []
    for cases, well in _TOWN.values():
        picked = well * sampled // _WELL
        groups.append((cases, cases + picked))
        down, across = np.divmod(np.arange(cases + well), _DOTS_ACROSS)
        others = cases + rng.permutation(well)
        for label, who, colour, marker, size in [
            ("Case", np.arange(cases), VERMILION, "s", 2.3),
            ("Control", others[:picked], BLUE, "o", 2.6),
            ("Not in the study", others[picked:], PALE, "o", 1.6),
        ]:
            style = {"color": colour, "ms": size, "mew": 0, "label": None if top else label}
            town.plot(across[who], top + down[who], marker, **style)
        middles.append(top + down[-1] / 2)
        top += down[-1] + 4
    town.set(xticks=[], ylim=(top - 2, -1), title="The town")
    town.set_yticks(middles, list(_TOWN))
    town.tick_params(length=0)
    town.spines[:].set_visible(False)
    figure.legend(loc="outside lower left", ncols=3, frameon=False, markerscale=2.5)

    study = TwoByTwo(exposed=groups[0], unexposed=groups[1])
    odds_ratio, risk_ratio = study.odds_ratio(), study.risk_ratio().estimate
    (a, b), (c, d) = _TOWN.values()
    truths = [a * d / (b * c), a / (a + b) / (c / (c + d))]
    ratios.hlines(truths, [-0.3, 0.7], [0.3, 1.3], GREY, "dashed", label="Whole town")
    ratios.vlines(0, odds_ratio.conf_low, odds_ratio.conf_high, "black")
    ratios.plot([0, 1], [odds_ratio.estimate, risk_ratio], "ko", label="Study")
    ratios.set(yscale="log", ylim=(1, 16), xlim=(-0.5, 1.5), ylabel="Ratio (log axis)")
    ratios.set_xticks([0, 1], ["Odds ratio,\n95% interval", "“Risk ratio”"])
    ratios.set_yticks([1, 2, 4, 8, 16], ["1", "2", "4", "8", "16"])
    ratios.minorticks_off()
    ratios.legend(loc="upper right", frameon=False, fontsize="small")
    ratios.spines[["top", "right"]].set_visible(False)
    exposed, unexposed = (cases / total for cases, total in groups)
    return (
        f"With {sampled:,} controls, cases make up {exposed:.0%} of the exposed people in the "
        f"study and {unexposed:.0%} of the unexposed, a “risk ratio” of {risk_ratio:.2f}. The odds "
        f"ratio is {odds_ratio.estimate:.2f} (95% interval {odds_ratio.conf_low:.2f} to "
        f"{odds_ratio.conf_high:.2f})."
    )
