"""Slips in comparing two levels when neither is the reference."""

from math import exp, sqrt

import numpy as np

from oddslab.tutor.kinds.comparison import Comparison


def odds_ratio_mistakes(pair: Comparison) -> dict[str, float]:
    if not _has_two_rows(pair):
        return {}
    first, second = pair.model.coefficients[_rows(pair)]
    return {
        "level-wrong-ref": exp(first),
        "level-subtract-ors": exp(first) - exp(second),
        "level-add-betas": exp(first + second),
        # Capped, because a second coefficient near zero would overflow.
        "level-divide-betas": exp(min(first / second, 700)) if second else np.inf,
    }


def standard_error_mistakes(pair: Comparison) -> dict[str, float]:
    if not _has_two_rows(pair):
        return {}
    rows = _rows(pair)
    (first, shared), (_, second) = pair.model.covariance.loc[rows, rows].to_numpy()
    return {
        "se-no-cov": sqrt(first + second),
        "se-added": sqrt(first) + sqrt(second),
        "se-cov-sign": sqrt(first + second + 2 * shared),
        "se-one-row": sqrt(first),
    }


def _has_two_rows(pair: Comparison) -> bool:
    return not pair.is_numeric and len(pair.main) == 2 and not pair.products


def _rows(pair: Comparison) -> list[str]:
    """The coefficients of the first level and of the second."""
    return [pair.weights.idxmax(), pair.weights.idxmin()]
