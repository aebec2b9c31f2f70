"""A hundred people, as dots, coloured by what happens to them."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from oddslab.display.palette import BLUE, GREY, ORANGE


def draw_crowd(axes: Axes, counts: Sequence[int], labels: Sequence[str], rows: int = 5) -> None:
    """Two or three kinds of people, whose `counts` add up to 100. The last kind is hollow.

    They fill columns from the left, so a probability ruler can lie beneath them.
    """
    column, row = np.divmod(np.arange(100), rows)
    across, start = (column + 0.5) * rows / 100, 0
    looks = [*[(BLUE, BLUE, "o"), (ORANGE, ORANGE, "D")][: len(counts) - 1], ("white", GREY, "o")]
    for count, label, (fill, edge, marker) in zip(counts, labels, looks, strict=True):
        these = slice(start, start + count)
        size = 55 if marker == "D" else 80
        axes.scatter(
            across[these],
            row[these],
            size,
            fill,
            marker=marker,
            edgecolors=edge,
            label=f"{count} {label}",
        )
        start += count
    axes.set(xlim=(0, 1), ylim=(rows - 0.4, -0.6))
    axes.set_axis_off()
