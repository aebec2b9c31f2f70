"""Intervals for sums of a model's coefficients, and the frame that reports them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from oddslab.stats.estimates import critical_value, interval_name, wald
from oddslab.stats.existence import refusal
from oddslab.stats.meaning import Meaning
from oddslab.stats.model import Model
from oddslab.stats.results import NUMBERS, Results, meaning_columns
from oddslab.stats.summary import source


def choose_interval(model: Model, ci: str | None, level: float) -> str:
    """Check the request, and settle the default: Wald, but profile for a Firth fit."""
    critical_value(level)
    if ci is None:
        return "profile" if model.method == "firth" else "wald"
    if str(ci).lower() not in ("wald", "profile"):
        raise ValueError(f"ci={ci!r} is not known. Use ci='wald' or ci='profile'.")
    if ci.lower() == "profile" and model.robust:
        raise ValueError(
            f"Profile limits would ignore that this model's errors are {model.robust}. "
            "Use ci='wald'."
        )
    return ci.lower()


def infer(model: Model, weights: np.ndarray, ci: str, level: float) -> np.ndarray:
    """For each row of weights: the weighted sum of the coefficients, its limits and p-value.

    They are NaN if the sum has no estimate.
    """
    sums = model.log_odds(weights)
    if ci == "wald":
        return delta_method(model, sums, weights, level)
    numbers, solution = np.full((len(sums), 4), np.nan), model.solution
    for row in np.flatnonzero(~np.isnan(sums)):
        numbers[row] = solution.peak.profile(weights[row] @ solution.basis, level)
    return numbers


def require_estimates(model: Model, weights: np.ndarray, meanings: Sequence[Meaning]) -> None:
    """Refuse the first of some comparisons that has no estimate."""
    for row in np.flatnonzero(~model.solution.exists(weights)).tolist():
        raise refusal(model, weights[row], meanings[row])


def delta_method(model: Model, estimate: Any, gradient: np.ndarray, level: float) -> np.ndarray:
    """Wald limits and p-value for a function of the coefficients, given its gradient."""
    return wald(estimate, np.linalg.norm(gradient @ model.root, axis=-1), level)


def interval_of(model: Model, ci: str, level: float) -> str:
    if ci == "profile":
        return interval_name(level, "penalised profile" if model.method == "firth" else "profile")
    return interval_name(level, f"Wald, {model.robust}" if model.robust else "Wald")


def report(
    model: Model,
    labels: dict[str, Any],
    numbers: np.ndarray,
    measures: Sequence[str],
    interval: str,
    meanings: Sequence[Meaning] = (),
    notes: Sequence[str] = (),
) -> Results:
    """The frame that every function returns: labels, numbers, and what the numbers are."""
    count = len(numbers)
    fixed: dict[str, Any] = {}
    if meanings:
        fixed["comparison"] = list(map(Meaning.label, meanings, measures))
    fixed |= dict(zip(NUMBERS, numbers.T, strict=False))
    fixed |= {
        "measure": measures,
        "event": [model.event_label] * count,
        "interval": [interval] * count,
        "n": np.full(count, model.n),
    }
    if meanings:
        fixed["note"] = notes or [""] * count
        fixed |= meaning_columns([_with_outside(model, x) for x in meanings], source(model))
    labels = {f"at_{name}" if name in fixed else name: each for name, each in labels.items()}
    return Results({**labels, **fixed})


def _with_outside(model: Model, meaning: Meaning) -> Meaning:
    """The meaning, with any of its values that lie beyond those in the data."""
    outside = []
    for side in (meaning.at, meaning.a, meaning.b):
        for name, value in side.items():
            if name not in model.levels and name in model.design.ranges:
                low, high = model.design.ranges[name]
                if abs(float(value) - (low + high) / 2) > (0.5 + 1e-6) * (high - low):
                    outside.append((name, value))
    return replace(meaning, outside=outside) if outside else meaning
