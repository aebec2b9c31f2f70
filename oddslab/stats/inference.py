"""Intervals for sums of a model's coefficients, and the frame that reports them."""

from typing import Any

import numpy as np
import pandas as pd

from oddslab.stats.estimates import critical_value, interval_name, wald
from oddslab.stats.model import Model

NUMBERS = ["estimate", "conf_low", "conf_high", "p_value"]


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
    """For each row of weights: the weighted sum of the coefficients, its limits and p-value."""
    if ci == "profile":
        return np.array([model.peak.profile(row @ model.basis, level) for row in weights]).reshape(
            -1, 4
        )
    return delta_method(model, weights @ model.coefficients.to_numpy(), weights, level)


def delta_method(model: Model, estimate: Any, gradient: np.ndarray, level: float) -> np.ndarray:
    """Wald limits and p-value for a function of the coefficients, given its gradient."""
    return wald(estimate, np.linalg.norm(gradient @ model.root, axis=-1), level)


def report(
    model: Model,
    labels: dict[str, Any],
    numbers: np.ndarray,
    measure: Any,
    ci: str,
    level: float,
    details: list[dict[str, Any]] | None = None,
) -> pd.DataFrame:
    """The frame that every function returns: labels, numbers, and what the numbers are.

    Its ``attrs`` hold the outcome, event, n, rows, dropped, variables, ranges, method, strata,
    ci and level. ``attrs["details"][i]`` describes the row whose index label is ``i``.
    """
    if ci == "profile":
        method = "penalised profile" if model.method == "firth" else "profile"
    else:
        method = f"Wald, {model.robust}" if model.robust else "Wald"
    fixed = {
        **dict(zip(NUMBERS, numbers.T, strict=False)),
        "measure": measure,
        "event": model.event_label,
        "interval": interval_name(level, method),
        "n": model.n,
    }
    labels = {f"at_{name}" if name in fixed else name: each for name, each in labels.items()}
    frame = pd.DataFrame({**labels, **fixed})
    frame.attrs = {
        "outcome": model.outcome,
        "event": model.event,
        "n": model.n,
        "rows": len(model.data),
        "dropped": model.dropped,
        "variables": model.variables,
        "ranges": model.design.ranges,
        "method": model.method,
        "strata": model.strata,
        "ci": ci,
        "level": level,
        "details": details or [],
        # Each row's labels, by which its details are found after sorting or renumbering.
        "keys": frame[[*labels, "measure"]].to_dict("records") if details else [],
    }
    return frame
