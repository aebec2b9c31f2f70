"""Questions about a predictor with several levels, and slips in comparing two of them."""

from math import exp, sqrt

import numpy as np

from oddslab.tutor.kinds.comparison import Comparison
from oddslab.tutor.kinds.intervals import wald_limits
from oddslab.tutor.kinds.ranges import RATIO, SPREAD
from oddslab.tutor.questions import Numeric
from oddslab.tutor.tolerance import rounded_early


def coefficient_count(levels: int) -> Numeric:
    """How many coefficients, with the intercept, a model of this many groups has."""
    return Numeric(
        levels,
        {
            "level-all-indicators": levels + 1,
            "level-count-no-intercept": levels - 1,
            "level-as-number": 2,
        },
        exact=True,
        hints=[
            "Which group needs no indicator of its own?",
            "Count one coefficient for each indicator, and then the intercept.",
        ],
        working=f"An intercept and {levels - 1} indicators make {levels}: one for each group.",
    )


def printed_level_odds_ratio(intercept: float, first: float, second: float = 0) -> Numeric:
    """One level against another, from printed coefficients. The reference's is 0."""
    difference = first - second
    one_row = {"or-adds-intercept": exp(intercept + first), "or-intercept": exp(intercept)}
    return Numeric(
        exp(difference),
        {"beta-as-or": difference, "or-inverted": exp(-difference)}
        | (_two_row_mistakes(first, second) if second else one_row),
        rounded=rounded_early(lambda top, bottom: top / bottom, exp(first), exp(second)),
        within=RATIO,
        hints=[
            "Write out the log-odds of someone in each group. Which indicator is 1 for each?",
            "Subtract the second from the first. The intercept cancels.",
            "That is a difference in log-odds. Exponentiate it.",
        ],
        working=f"The log-odds are {intercept + first:.4g} and {intercept + second:.4g}. They "
        f"differ by {difference:.4g}, and exp({difference:.4g}) = {exp(difference):#.3g}.",
    )


def printed_level_standard_error(first: float, second: float, covariance: float) -> Numeric:
    """Of the difference between two coefficients, from their printed standard errors."""
    variance = first**2 + second**2 - 2 * covariance
    return Numeric(
        sqrt(variance),
        _two_row_error_mistakes(first**2, second**2, covariance) | {"se-is-variance": variance},
        rounded=rounded_early(sqrt, variance),
        within=SPREAD,
        hints=[
            "Square each standard error to get a variance.",
            "The variance of a difference is the two variances added, less twice the covariance.",
            "Finish with a square root.",
        ],
        working=f"{first:g}² + {second:g}² − 2 × {covariance:g} = {variance:#.4g}, "
        f"and its square root is {sqrt(variance):#.3g}.",
    )


def odds_ratio_mistakes(pair: Comparison) -> dict[str, float]:
    if not _has_two_rows(pair):
        return {}
    return _two_row_mistakes(*pair.model.coefficients[_rows(pair)])


def standard_error_mistakes(pair: Comparison) -> dict[str, float]:
    if not _has_two_rows(pair):
        return {}
    rows = _rows(pair)
    (first, shared), (_, second) = pair.model.covariance.loc[rows, rows].to_numpy()
    return _two_row_error_mistakes(first, second, shared)


def interval_mistakes(pair: Comparison) -> dict[str, list[float]]:
    if not _has_two_rows(pair):
        return {}
    first, second = (
        wald_limits(pair.model.coefficients[row], pair.model.standard_errors[row])
        for row in _rows(pair)
    )
    return {
        "level-wrong-ref": first,
        "level-divide-limits": [first[0] / second[0], first[1] / second[1]],
    }


def _two_row_mistakes(first: float, second: float) -> dict[str, float]:
    return {
        "level-wrong-ref": exp(first),
        "level-subtract-ors": exp(first) - exp(second),
        "level-add-betas": exp(first + second),
        # Capped, because a second coefficient near zero would overflow.
        "level-divide-betas": exp(min(first / second, 700)) if second else np.inf,
    }


def _two_row_error_mistakes(first: float, second: float, shared: float) -> dict[str, float]:
    """From two variances and their covariance."""
    return {
        "se-no-cov": sqrt(first + second),
        "se-added": sqrt(first) + sqrt(second),
        "se-cov-sign": sqrt(first + second + 2 * shared),
        "se-cov-once": sqrt(first + second - shared),
        "se-one-row": sqrt(first),
    }


def _has_two_rows(pair: Comparison) -> bool:
    return not pair.is_numeric and len(pair.main) == 2 and not pair.products


def _rows(pair: Comparison) -> list[str]:
    """The coefficients of the first level and of the second."""
    return [pair.weights.idxmax(), pair.weights.idxmin()]
