"""Three ways to state a chance: probability, odds and log-odds.

Each function takes a number, a list, an array or a Series, and keeps a Series' labels.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special


def odds(probability: Any) -> Any:
    """Turn a probability into odds, ``p / (1 - p)``.

    >>> odds(0.2)
    0.25
    """
    p = _probabilities(probability, "A probability")
    with np.errstate(divide="ignore"):
        return _plain(p / (1 - p))


def probability(odds: Any) -> Any:
    """Turn odds into a probability, ``odds / (1 + odds)``.

    >>> probability(0.25)
    0.2
    """
    ratio = _not_negative(odds, "Odds", "For log-odds, use inverse_logit().")
    with np.errstate(divide="ignore", over="ignore"):
        return _plain(1 / (1 + 1 / ratio))


def logit(probability: Any) -> Any:
    """Turn a probability into log-odds.

    >>> logit(0.5)
    0.0
    """
    return _plain(special.logit(_probabilities(probability, "A probability")))


def inverse_logit(log_odds: Any) -> Any:
    """Turn log-odds into a probability.

    >>> inverse_logit(0)
    0.5
    """
    return _plain(special.expit(_numbers(log_odds)))


def risk_from_odds_ratio(odds_ratio: Any, baseline_risk: Any) -> Any:
    """The risk whose odds are `odds_ratio` times the odds of `baseline_risk`.

    >>> round(risk_from_odds_ratio(2, baseline_risk=0.1), 3)
    0.182
    """
    ratio = _not_negative(odds_ratio, "An odds ratio", "For a coefficient, take np.exp() first.")
    return probability(ratio * odds(_probabilities(baseline_risk, "baseline_risk")))


def _numbers(values: Any) -> Any:
    if isinstance(values, pd.Series | pd.DataFrame):
        return values.astype(float)
    return np.asarray(values, dtype=float)


def _plain(values: Any) -> Any:
    return float(values) if np.ndim(values) == 0 else values


def _probabilities(values: Any, what: str) -> Any:
    numbers = _numbers(values)
    flat = np.ravel(numbers)
    outside = flat[(flat < 0) | (flat > 1)]
    if outside.size:
        fix = " If it is a percentage, divide by 100." if 1 < outside[0] <= 100 else ""
        raise ValueError(f"{what} must lie between 0 and 1, but got {outside[0]:g}.{fix}")
    return numbers


def _not_negative(values: Any, what: str, fix: str) -> Any:
    numbers = _numbers(values)
    flat = np.ravel(numbers)
    if (flat < 0).any():
        raise ValueError(f"{what} cannot be negative, but got {flat[flat < 0][0]:g}. {fix}")
    return numbers
