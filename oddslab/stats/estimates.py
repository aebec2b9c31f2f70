"""One number with its confidence interval, and the Wald arithmetic behind most of them."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import special

from oddslab.stats.meaning import Change, Meaning, Source


@dataclass(frozen=True, repr=False)
class Estimate:
    """A measure with its confidence interval. ``float(estimate)`` gives the number alone.

    Attributes
    ----------
    measure : such as "odds ratio" or "risk difference".
    estimate, conf_low, conf_high, p_value : the p-value tests "no difference".
    interval : the level and method, such as "95% Wald".
    comparison, event, n : who is compared with whom, on which outcome, among how many.
    note : anything else that a reader must know, such as a correction for a zero cell.
    meaning, source : the same in parts, from which tables and sentences are written.
    """

    measure: str
    estimate: float
    conf_low: float
    conf_high: float
    p_value: float
    interval: str
    comparison: str
    event: str | None = None
    n: int | None = None
    note: str = ""
    meaning: Meaning | None = field(default=None, compare=False)
    source: Source | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        for name in ("estimate", "conf_low", "conf_high", "p_value"):
            object.__setattr__(self, name, float(getattr(self, name)))

    def __float__(self) -> float:
        return self.estimate

    def __repr__(self) -> str:
        numbers = (
            f"{self.measure[0].upper()}{self.measure[1:]} {self.estimate:.4g} "
            f"({self.interval} interval {self.conf_low:.4g} to {self.conf_high:.4g})"
        )
        event, n = self.event and f"event: {self.event}", f"n = {self.n:,}" if self.n else ""
        about = "; ".join(filter(None, [self.comparison, event, n]))
        return "\n".join(filter(None, [numbers, about, self.note]))


@dataclass(frozen=True, repr=False)
class ChiSquareTest:
    """A test's `name`, its chi-square `statistic` on `df` degrees of freedom, and its `p_value`."""

    name: str
    statistic: float
    df: int

    @property
    def p_value(self) -> float:
        return float(special.chdtrc(self.df, self.statistic)) if self.df > 0 else np.nan

    def __repr__(self) -> str:
        return (
            f"{self.name[0].upper()}{self.name[1:]} test: chi-square {self.statistic:.4g} on "
            f"{self.df} df, p = {self.p_value:.3g}"
        )


def critical_value(level: float) -> float:
    """How many standard errors a Wald interval reaches to each side: 1.96 for 0.95."""
    if not 0.5 <= level < 1:
        raise ValueError(
            f"level={level!r} is not a confidence level. For a 95% interval, use level=0.95."
        )
    return float(special.ndtri((1 + level) / 2))


def interval_name(level: float, method: str) -> str:
    return f"{100 * level:g}% {method}"


def wald(estimate: Any, standard_error: Any, level: float) -> np.ndarray:
    """The estimate, its two limits and the p-value against zero, along the last axis."""
    reach = critical_value(level) * standard_error
    with np.errstate(divide="ignore", invalid="ignore"):
        p_value = 2 * special.ndtr(-np.abs(np.divide(estimate, standard_error)))
    return np.stack([estimate, estimate - reach, estimate + reach, p_value], axis=-1)


def exponentiate(numbers: np.ndarray) -> np.ndarray:
    """Move an estimate and its limits off the log scale, leaving the p-value as it is."""
    with np.errstate(over="ignore"):
        return np.concatenate([np.exp(numbers[..., :3]), numbers[..., 3:]], axis=-1)


def wald_ratio(log_ratio: float, variance: float, level: float) -> np.ndarray:
    """A ratio with its limits and p-value. A ratio of 0 or infinity has no Wald limits."""
    if np.isinf(log_ratio):
        critical_value(level)
        return np.array([np.exp(log_ratio), 0, np.inf, np.nan])
    return exponentiate(wald(log_ratio, np.sqrt(variance) or np.nan, level))


def odds_ratio_from_coefficient(
    coefficient: float, standard_error: float, per: float = 1, *, level: float = 0.95
) -> Estimate:
    """The odds ratio and Wald interval for a published log-odds coefficient.

    Parameters
    ----------
    coefficient, standard_error : on the log-odds scale, for one unit of the predictor.
    per : the number of units to compare across.

    >>> round(odds_ratio_from_coefficient(0.056965, 0.003204, per=10).estimate, 2)
    1.77
    """
    if any(map(np.ndim, (coefficient, standard_error, per))):
        raise TypeError(
            "Give one coefficient at a time. For a column of them, write "
            "[odds_ratio_from_coefficient(b, se) for b, se in zip(coefficients, errors)]."
        )
    if not (np.isfinite([coefficient, standard_error, per]).all() and standard_error > 0 and per):
        raise ValueError(
            f"Got coefficient={coefficient}, standard_error={standard_error} and per={per}. All "
            "must be finite, with a positive standard error and a `per` that is not zero."
        )
    estimate, low, high, p_value = exponentiate(
        wald(per * coefficient, abs(per) * standard_error, level)
    )
    interval, meaning = interval_name(level, "Wald"), Meaning("ratio", (Change("", per=per),))
    return Estimate(
        "odds ratio", estimate, low, high, p_value, interval, meaning.label(), meaning=meaning
    )
