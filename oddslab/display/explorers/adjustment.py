"""Lesson 8: pull two groups' ages apart, and watch the crude odds ratio leave the adjusted one."""

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure
from scipy.special import expit, logit

from oddslab.display.palette import BLUE, ORANGE

# A fictional town, with about the Framingham data's risks and spread of ages.
_MEAN_AGE, _SPREAD, _LOG_ODDS_AT_MEAN, _SLOPE = 50, 8, -1.75, 0.075
_AGES = np.linspace(15, 85, 141)


def controls() -> dict[str, widgets.Widget]:
    return {
        "gap": widgets.IntSlider(
            -8, min=-16, max=16, step=2, description="Graduates older by (years)"
        ),
        "adjusted": widgets.SelectionSlider(
            options=[0.5, 0.67, 1.0, 1.5, 2.0], value=1.0, description="Odds ratio at the same age"
        ),
    }


def draw(figure: Figure, gap: int, adjusted: float) -> str:
    lines, crowds = figure.subplots(2, 1, sharex=True, height_ratios=[3, 1])
    groups = [
        ("Others", -gap / 2, 1, ORANGE, "-", "s", 11),
        ("Graduates", gap / 2, adjusted, BLUE, "--", "o", 7),
    ]
    risks = []
    for name, shift, ratio, colour, dashes, marker, size in groups:
        log_odds = _LOG_ODDS_AT_MEAN + np.log(ratio) + _SLOPE * (_AGES - _MEAN_AGE)
        shares = np.exp(-0.5 * ((_AGES - _MEAN_AGE - shift) / _SPREAD) ** 2)
        risks.append(np.average(expit(log_odds), weights=shares))
        overall = logit(risks[-1])
        lines.plot(_AGES, log_odds, dashes, color=colour, label=f"{name}, at each age")
        lines.plot(
            _MEAN_AGE + shift, overall, marker, color=colour, ms=size, label=f"{name}, all together"
        )
        lines.axhline(overall, color=colour, linestyle=":", linewidth=1)
        crowds.fill_between(_AGES, shares, color=colour, alpha=0.25, linewidth=0)
        crowds.plot(_AGES, shares, dashes, color=colour)
    crude = np.exp(logit(risks[1]) - logit(risks[0]))

    title = f"Odds ratio: crude {crude:.2f}, adjusted {adjusted:.2f}"
    lines.set(ylabel="Log-odds", xlim=(22, 78), ylim=(-4, 0.8), title=title)
    crowds.set(xlabel="Age (years)", ylabel="People", yticks=[], ylim=(0, 1.1))
    figure.legend(loc="outside right center", frameon=False, fontsize="small")
    for axes in (lines, crowds):
        axes.spines[["top", "right"]].set_visible(False)
    ages = f"{abs(gap)} years {'older' if gap > 0 else 'younger'} than" if gap else "as old as"
    return (
        f"On average, graduates are {ages} the others. At any one age they have {adjusted:.2f} "
        f"times the odds. With all ages together, their risk is {risks[1]:.1%} against "
        f"{risks[0]:.1%}, a crude odds ratio of {crude:.2f}."
    )
