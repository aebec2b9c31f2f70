"""What every plot shares: its figure, its text, its colours and the log axis for ratios."""

from collections.abc import Sequence
from textwrap import fill
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from oddslab.display.palette import SERIES

# An interval may stretch a log axis this many times beyond the estimates before it is cut short.
_REACH = 30
# Marks a figure made here, which may be resized; a caller's figure never is.
_OURS = "oddslab"


def axes_or_new(ax: Axes | None, size: tuple[float, float] = (7, 4.4)) -> Axes:
    """`ax`, or a new one in a figure of `size` inches, enlarged if the style's type is large."""
    if ax is None:
        ax = plt.subplots(figsize=np.multiply(size, _type_scale()), layout="constrained")[1]
        ax.figure.set_gid(_OURS)
    return ax


def _type_scale() -> float:
    return float(plt.rcParams["font.size"] / 10)


def text(words: Any, width: int = 48) -> str:
    """Wrapped, and with no dollar sign left for matplotlib to read as mathematics."""
    lines = [
        fill(line, width, break_on_hyphens=False, break_long_words=False)
        for line in str(words).splitlines()
    ]
    return "\n".join(lines).replace("$", r"\$")


def label_x(ax: Axes, name: str, *notes: str) -> None:
    """Label the x axis, with any notes in small type underneath."""
    inches = ax.get_position().width * ax.figure.bbox.width / ax.figure.dpi / _type_scale()
    name = text(name, max(24, int(inches * 11)))
    note = text(" ".join(filter(None, notes)), max(30, int(inches * 13)))
    ax.set_xlabel(name)
    ax.annotate(
        note,
        (0.5, 0),
        (0, -5),
        xycoords=ax.xaxis.label,
        textcoords="offset points",
        ha="center",
        va="top",
        fontsize="small",
        alpha=0.8,
    )
    if isinstance(ax.figure, Figure) and ax.figure.get_gid() == _OURS:
        lines = f"{name}\n{note}".count("\n")
        ax.figure.set_figheight(ax.figure.get_figheight() + 0.15 * lines * _type_scale())


def style(index: int) -> tuple[str, str, Any]:
    """A series' colour, marker and line, so that it is still distinct in print."""
    lap, position = divmod(index, len(SERIES))
    return SERIES[position], "osDPXh"[(position + lap) % 6], ("-", "--", ":", "-.")[lap % 4]


def legend(ax: Axes, handles: Sequence[Any], names: Sequence[Any], title: str = "") -> None:
    """A legend inside the plot if it is small, or else beside it."""
    names = [text(name, 28) for name in names]
    large = len(names) > 4 or any("\n" in name for name in [*names, text(title, 28)])
    beside: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}
    options = beside if large else {}
    ax.legend(handles, names, title=text(title, 28), fontsize="small", **options)


def legend_above(ax: Axes, handles: Sequence[Any], names: Sequence[Any]) -> None:
    names = [text(name, 40) for name in names]
    columns = len(names) if sum(map(len, names)) < 36 else 1
    ax.legend(
        handles, names, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=columns, frameon=False
    )


def ratio_range(estimates: ArrayLike, limits: ArrayLike) -> tuple[float, float]:
    """Ends for a log axis that shows 1 and every estimate, and the limits within reason."""
    with np.errstate(divide="ignore"):
        centres, ends = (np.log(np.ravel(x).astype(float)) for x in (estimates, limits))
    centres = np.append(centres[np.isfinite(centres)], 0)
    ends = ends[~np.isnan(ends)].clip(
        centres.min() - np.log(_REACH), centres.max() + np.log(_REACH)
    )
    logs = np.append(centres, ends)
    margin = 0.06 * np.ptp(logs) or 0.5
    low, high = np.exp(np.clip([logs.min() - margin, logs.max() + margin], -200, 200))
    return low, high


def ratio_axis(ax: Axes, which: str, low: float, high: float) -> None:
    """Make the "x" or "y" axis logarithmic, with ticks that read as plain ratios."""
    ax.set(**{f"{which}scale": "log", f"{which}lim": (low, high)})
    axis, decades = getattr(ax, f"{which}axis"), np.log10(high / low)
    if decades < 0.6:
        axis.set_major_locator(ticker.MaxNLocator(5, steps=[1, 2, 5, 10]))
    elif decades < 3:
        axis.set_major_locator(
            ticker.LogLocator(subs=(1, 2, 5) if decades < 2 else (1, 3), numticks=9)
        )
    else:
        axis.set_major_locator(
            ticker.FixedLocator(10.0 ** (np.arange(-5, 6) * np.ceil(decades / 5.5)))
        )
    axis.set_major_formatter(ticker.StrMethodFormatter("{x:,.6g}"))
    axis.set_minor_locator(ticker.NullLocator())


def mark_infinite(ax: Axes, x: ArrayLike, y: ArrayLike, colour: str) -> bool:
    """Put a triangle on the plot's edge for each infinite `y`, and say whether there was one."""
    x, y = np.asarray(x), np.asarray(y)
    for value, edge, marker in [(-np.inf, 0, "v"), (np.inf, 1, "^")]:
        if (y == value).any():
            where, edges = x[y == value], np.full((y == value).sum(), edge)
            frame = ax.get_xaxis_transform()
            ax.plot(where, edges, marker, color=colour, transform=frame, clip_on=False, zorder=4)
    return bool(np.isinf(y).any())
