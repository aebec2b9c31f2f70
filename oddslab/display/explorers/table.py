"""Lesson 2: rearrange the obesity table, and watch which measures move."""

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure

from oddslab.display.mosaic import draw_mosaic
from oddslab.display.palette import GREY, ORANGE, VERMILION
from oddslab.stats.datasets import load


def controls() -> dict[str, widgets.Widget]:
    labels = {"swap_rows": "Swap rows", "swap_columns": "Swap columns", "transpose": "Transpose"}
    return {name: widgets.Checkbox(description=text, indent=False) for name, text in labels.items()}


def draw(figure: Figure, swap_rows: bool, swap_columns: bool, transpose: bool) -> str:
    counts = load("obesity_counts").set_index("sex").loc[["Female", "Male"]]
    cells = np.column_stack([counts["obese"], counts["total"] - counts["obese"]])
    rows, columns = ["Women", "Men"], ["Obesity", "No obesity"]
    if transpose:
        cells, rows, columns = cells.T, columns, rows
    if swap_rows:
        cells, rows = cells[::-1], rows[::-1]
    if swap_columns:
        cells, columns = cells[:, ::-1], columns[::-1]
    (a, b), (c, d) = cells
    top, bottom, odds_ratio = a / (a + b), c / (c + d), a * d / (b * c)

    mosaic, ratios = figure.subplots(1, 2, width_ratios=[5, 2])
    draw_mosaic(mosaic, cells, rows, columns)
    heights = np.array([top / bottom, odds_ratio])
    bars = ratios.bar(
        ["Risk\nratio", "Odds\nratio"], heights - 1, 0.6, 1, color=[ORANGE, VERMILION]
    )
    ratios.bar_label(bars, [f"{height:.2f}" for height in heights], padding=3)
    ratios.axhline(1, color=GREY)
    ratios.set(yscale="log", ylim=(0.58, 1 / 0.58), ylabel="Top row against bottom (log axis)")
    ratios.set_yticks([2 / 3, 1, 1.5], ["0.67", "1", "1.5"])
    ratios.minorticks_off()
    ratios.spines[["top", "right"]].set_visible(False)
    return (
        f"“{columns[0]}” makes up {top:.1%} of the row “{rows[0]}” and {bottom:.1%} of the row "
        f"“{rows[1]}”. The risk ratio is {top / bottom:.2f}, and the odds ratio {odds_ratio:.2f}."
    )
