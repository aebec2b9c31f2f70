"""A 2×2 table as four tiles, each with an area in proportion to its count."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from oddslab.display.palette import BLUE, PALE


def draw_mosaic(axes: Axes, cells: ArrayLike, rows: Sequence[str], columns: Sequence[str]) -> None:
    counts = np.asarray(cells)
    totals = counts.sum(axis=1)
    thickness = totals / totals.sum()
    middles = thickness.cumsum() - thickness / 2
    risks = counts[:, 0] / totals
    tiles = [(risks, 0, BLUE, "white"), (1 - risks, risks, PALE, "black")]
    for label, column, (width, left, fill, ink) in zip(columns, counts.T, tiles, strict=True):
        bars = axes.barh(middles, width, thickness, left, color=fill, edgecolor="white", lw=3)
        axes.bar_label(bars, [f"{label}\n{n:,}" for n in column], label_type="center", color=ink)
    axes.set(xlim=(0, 1), ylim=(1, 0), xlabel="Share of the row")
    axes.set_yticks(middles, rows)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.tick_params(left=False)
    axes.spines[:].set_visible(False)
