"""Lesson 14: one finding as counts, odds ratios and risks, under each choice of adjustment."""

from functools import cache

import ipywidgets as widgets
from matplotlib.figure import Figure

from oddslab.display.palette import BLUE, GREY, PALE, VERMILION
from oddslab.stats.contrasts import contrast
from oddslab.stats.datasets import load
from oddslab.stats.fitting import fit
from oddslab.stats.marginal import standardize

_COVARIATES = {"race": "race", "mother_age": "age", "mother_weight_lb": "weight"}


def controls() -> dict[str, widgets.Widget]:
    return {
        column: widgets.Checkbox(True, description=f"Hold the mother's {name} constant")
        for column, name in _COVARIATES.items()
    }


def draw(figure: Figure, **ticked: bool) -> str:
    births, chosen = load("birth_weight"), [column for column in ticked if ticked[column]]
    counts, forest, risks = figure.subplots(1, 3, width_ratios=[3, 4, 3.5])

    groups = births.groupby("smoker", observed=True)["low_birth_weight"].agg(["sum", "size"])
    names = ["Did not\nsmoke", "Smoked"]
    totals = counts.bar(names, groups["size"], color=PALE)
    counts.bar(names, groups["sum"], color=[BLUE, VERMILION])
    counts.bar_label(totals, [f"{low} of\n{size}" for low, size in groups.to_numpy()], padding=2)
    counts.set(title="Counts", ylabel="Births (low weight in colour)", ylim=(0, 145))

    for row, covariates in enumerate([[], chosen]):
        estimate, low, high, smoked, did_not = _finding(*covariates)
        forest.plot([low, estimate, high], [row] * 3, "-o", color="black", markevery=[1])
        forest.text(3, row - 0.14, f"{estimate:.2f} ({low:.2f} to {high:.2f})", ha="center")
        risks.plot([100 * did_not, 100 * smoked], [row] * 2, color=PALE)
        for risk, style, colour, name in [(did_not, "s", BLUE, 0), (smoked, "o", VERMILION, 1)]:
            risks.plot(100 * risk, row, style, color=colour, label=None if row else names[name])
            risks.text(100 * risk, row - 0.14, f"{risk:.0%}", ha="center")

    forest.axvline(1, color=GREY, linestyle=":")
    forest.set(title="Odds ratios", xscale="log", xlim=(0.8, 9), ylim=(1.7, -0.5))
    forest.set_xlabel("Smoked against not (log axis)")
    forest.set_xticks([1, 2, 4, 8], ["1", "2", "4", "8"])
    forest.set_yticks([0, 1], ["Crude", "Adjusted"])
    forest.minorticks_off()
    risks.set(title="Risks", xlim=(0, 55), ylim=(1.7, -0.5), xlabel="Low birth weight (%)")
    risks.set_yticks([])
    risks.legend(loc="lower center", ncols=2, frameon=False, fontsize=9, handletextpad=0)
    for axes in (counts, forest, risks):
        axes.spines[["top", "right"]].set_visible(False)

    held = ", ".join(_COVARIATES[column] for column in chosen) or "nothing"
    return (
        f"Held constant: {held}. Smokers had {estimate:.2f} times the odds of a low birth weight "
        f"(95% Wald interval {low:.2f} to {high:.2f}). The standardised risks are {smoked:.0%} "
        f"with smoking and {did_not:.0%} without."
    )


@cache
def _finding(*covariates: str) -> tuple[float, ...]:
    """The odds ratio, its limits, and the standardised risks with and without smoking."""
    model = fit(" + ".join(["low_birth_weight ~ smoker", *covariates]), load("birth_weight"))
    ratio = contrast(model, {"smoker": "Yes"}, {"smoker": "No"}).iloc[0]
    risks = standardize(model, "smoker", "Yes", "No")["estimate"].iloc[:2]
    return (*ratio[["estimate", "conf_low", "conf_high"]], *risks)
