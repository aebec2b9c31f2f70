"""Lesson 9: describe two beetles, and see which terms cancel when their log-odds are subtracted."""

from functools import cache

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from oddslab.display.palette import BLUE, GREEN, GREY, ORANGE, PALE
from oddslab.stats.datasets import load
from oddslab.stats.fitting import fit

_LINES = {"g-BHC": (BLUE, "-"), "DDT": (ORANGE, "--"), "both": (GREEN, "-.")}
_TERMS = ["Intercept", "DDT", "both", "deposit", "DDT × deposit", "both × deposit"]


def controls() -> dict[str, widgets.Widget]:
    return {
        "first": widgets.Dropdown(options=list(_LINES), value="both", description="A's spray"),
        "first_deposit": widgets.IntSlider(2, min=0, max=8, description="A's deposit"),
        "second": widgets.Dropdown(options=list(_LINES), description="B's spray"),
        "second_deposit": widgets.IntSlider(2, min=0, max=8, description="B's deposit"),
        "products": widgets.Checkbox(True, description="Product terms in the model"),
    }


def draw(
    figure: Figure, first: str, first_deposit: int, second: str, second_deposit: int, products: bool
) -> str:
    a, b = _terms(first, first_deposit, products), _terms(second, second_deposit, products)
    gap = a.sum() - b.sum()
    lines, ledger = figure.subplots(1, 2)
    lines.axvspan(-0.5, 2, color=PALE, alpha=0.5, linewidth=0)
    lines.text(0.75, 6.2, "No data", ha="center", color=GREY, fontsize=9)
    for spray, (colour, style) in _LINES.items():
        ends = [_terms(spray, deposit, products).sum() for deposit in (0, 8)]
        lines.plot([0, 8], ends, style, color=colour, label=spray)
    lifts = (7, -15) if gap >= 0 else (-15, 7)  # The labels point away from each other.
    for name, deposit, terms, lift in zip(
        "AB", (first_deposit, second_deposit), (a, b), lifts, strict=True
    ):
        lines.plot(deposit, terms.sum(), "ko")
        lines.annotate(name, (deposit, terms.sum()), (-4, lift), textcoords="offset points")
    lines.set(xlim=(-0.5, 8.5), ylim=(-4.5, 7.5), xlabel="Deposit (mg per 10 cm²)")
    lines.set_ylabel("Log-odds of death")
    lines.legend(frameon=False, loc="lower right", fontsize=9)
    lines.spines[["top", "right"]].set_visible(False)
    _draw_ledger(ledger, a, b)

    left = [term for term, differs in zip(_TERMS, a != b, strict=False) if differs]
    return (
        f"A had {first} at {first_deposit}, and B had {second} at {second_deposit}. Terms that "
        f"don't cancel: {', '.join(left) or 'none'}. The log-odds differ by {gap:.2f}, so A has "
        f"{_three_figures(np.exp(gap))} times B's odds of death."
    )


def _draw_ledger(axes: Axes, a: np.ndarray, b: np.ndarray) -> None:
    def write(row: float, cells: list[str], colour: str = "black", weight: str = "normal") -> None:
        for place, cell in zip([0.36, 0.56, 0.75, 1], cells, strict=True):
            text = cell.replace("-", "−") if cell.startswith("-") else cell
            axes.text(place, row, text, ha="right", color=colour, weight=weight, fontsize=10)

    write(0, ["Term", "A", "B", "A − B"], weight="bold")
    for row, (term, x, y) in enumerate(zip(_TERMS, a, b, strict=False), start=1):
        parts = [f"{part:.2f}" if part else "0" for part in (x, y)]
        difference = f"{x - y:.2f}" if x != y else "cancels" if x else "0"
        write(row, [term, *parts, difference], GREY if x == y else "black")
    axes.axhline(6.4, color="black", linewidth=0.8)
    write(7.2, ["Log-odds", *(f"{terms.sum():.2f}" for terms in (a, b, a - b))], weight="bold")
    write(8.2, ["Odds ratio", "", "", _three_figures(np.exp((a - b).sum()))], weight="bold")
    axes.set(xlim=(0, 1), ylim=(8.4, -0.7))
    axes.axis("off")


def _three_figures(number: float) -> str:
    return np.format_float_positional(number, precision=3, fractional=False, trim="-")


def _terms(spray: str, deposit: int, products: bool) -> np.ndarray:
    """What each coefficient adds to this beetle's log-odds, in the order of `_TERMS`."""
    ddt, both = spray == "DDT", spray == "both"
    coefficients = _coefficients(products)
    columns = np.array([1, ddt, both, deposit, ddt * deposit, both * deposit])
    return coefficients * columns[: len(coefficients)]


@cache
def _coefficients(products: bool) -> np.ndarray:
    formula = f"deaths ~ insecticide {'*' if products else '+'} deposit"
    model = fit(formula, load("insecticide"), trials="total", reference={"insecticide": "g-BHC"})
    return model.coefficients.to_numpy()
