"""When two numbers count as the same answer."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress

Numbers = float | Sequence[float]

# Tight, because some mistakes lie under 0.5% from the right answer.
TOLERANCE = 1e-3


def round_figures(number: float, figures: int) -> float:
    return float(f"{number:.{figures}g}")


def distance(first: Sequence[float], second: Sequence[float]) -> float:
    """The largest relative difference between corresponding numbers."""
    return max(abs(a - b) / max(abs(b), 1e-9) for a, b in zip(first, second, strict=True))


def is_rounding_of(given: float, exact: float, figures: int) -> bool:
    """Whether `given` is `exact` to that many significant figures. A tie may go either way."""
    return any(
        math.isclose(given, round_figures(exact * nudge, figures), rel_tol=1e-12)
        for nudge in (1 - 1e-9, 1 + 1e-9)
    )


def matches(given: Sequence[float], target: Sequence[float], figures: int = 3) -> bool:
    return all(
        distance([a], [b]) <= TOLERANCE or is_rounding_of(a, b, figures)
        for a, b in zip(given, target, strict=True)
    )


def rounded_early(method: Callable[..., Numbers], *steps: float) -> list[Numbers]:
    """What `method(*steps)` gives when the steps are first rounded, as people round them."""
    roundings = [[round(step, places) for step in steps] for places in (2, 3, 4)]
    roundings += [[round_figures(step, figures) for step in steps] for figures in (2, 3)]
    results = []
    for rounded in roundings:
        # A step that rounds to 0 or 1 may leave the method with no answer.
        with suppress(ArithmeticError, ValueError):
            results.append(method(*map(float, rounded)))
    return results


def figures(number: float) -> int:
    """How many significant figures a number shows, apart from floating-point noise."""
    return len(f"{abs(number):.12e}".partition("e")[0].replace(".", "").rstrip("0"))
