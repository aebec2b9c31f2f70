"""Two groups' chances side by side as log-odds and as probabilities."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import logit

from oddslab.display.palette import BLUE


def draw_two_scales(figure: Figure, risks: Sequence[float], groups: Sequence[str]) -> list[Axes]:
    """Ring the observed chances of the groups coded 0 and 1. Returns the log-odds panel first."""
    panels = list(figure.subplots(1, 2, gridspec_kw={"wspace": 0.08}))
    scales = {"Log-odds": logit(risks), "Probability": risks}
    for axes, (scale, heights) in zip(panels, scales.items(), strict=True):
        axes.plot([0, 1], heights, "o", color=BLUE, ms=14, mfc="none", mew=2, label="Data")
        axes.set(xlim=(-0.4, 1.4), ylabel=scale)
        axes.set_xticks([0, 1], [f"{group}\nx = {x}" for x, group in enumerate(groups)])
        axes.spines[["top", "right"]].set_visible(False)
    return panels
