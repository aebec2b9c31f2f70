"""What a number earns for being close to the right one."""

import math
from collections.abc import Sequence

Numbers = float | Sequence[float]

# Tight, because some mistakes lie under 0.5% from the right answer.
TOLERANCE = 1e-3
_MOST_FIGURES_TYPED = 6


def round_figures(number: float, figures: int) -> float:
    return float(f"{number:.{figures}g}")


def figures(number: float) -> int:
    """How many significant figures a number shows, apart from floating-point noise."""
    return len(f"{abs(number):.12e}".partition("e")[0].replace(".", "").rstrip("0"))


def last_place(number: float, figures: int) -> float:
    """The value of a 1 in the last of that many significant figures."""
    return 10.0 ** (math.floor(math.log10(abs(number))) + 1 - figures) if number else 0.0


def is_typed(number: float) -> bool:
    """Whether a person wrote or rounded this number. Arithmetic leaves many more figures."""
    return number == round_figures(number, _MOST_FIGURES_TYPED)


def is_cut_from(given: Sequence[float], exact: Sequence[float]) -> bool:
    """Whether each number could be the exact one, rounded or cut short to the figures it shows."""

    def is_cut(short: float, number: float) -> bool:
        unit = last_place(short, figures(short))
        shortfall = (number - short) * math.copysign(1, number)
        return -0.500001 * unit <= shortfall < unit or math.isclose(
            short, number, rel_tol=TOLERANCE
        )

    return all(map(is_cut, given, exact))


def distance(first: Sequence[float], second: Sequence[float]) -> float:
    """The largest relative difference between corresponding numbers."""
    return max(abs(a - b) / max(abs(b), 1e-9) for a, b in zip(first, second, strict=True))


def closeness(given: Sequence[float], right: Sequence[float], decimals: int | None = None) -> float:
    """The credit for closeness alone: 1, a half or 0.

    A typed number earns 1 if it is as close as the answer to three figures (or to `decimals`) would
    be, and a half if it is as close as two figures would be. So the closer never earns less.
    """
    return min(_closeness(a, b, decimals) for a, b in zip(given, right, strict=True))


def _closeness(given: float, right: float, decimals: int | None) -> float:
    def is_as_close_as(rounded: float) -> bool:
        return abs(given - right) <= abs(rounded - right) + 1e-8 * abs(right)

    if distance([given], [right]) <= TOLERANCE:
        return 1
    if not is_typed(given):
        return 0
    if is_as_close_as(round_figures(right, 3)):
        return 1
    if decimals is not None and is_as_close_as(round(right, decimals)):
        return 1
    coarse = round_figures(right, 2)
    # A bare 1 is a guess at "no association".
    return 0.5 if coarse != 1 and is_as_close_as(coarse) else 0
