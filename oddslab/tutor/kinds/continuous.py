"""Slips in comparing two values of a predictor that enters the model as a straight line."""

from math import exp, sqrt

import numpy as np

from oddslab.tutor.kinds.comparison import Comparison


def odds_ratio_mistakes(pair: Comparison) -> dict[str, float]:
    if not is_straight(pair):
        return {}
    step = pair.a - pair.b
    slope = pair.log_odds_ratio / step
    return {
        "k-ignored": exp(slope),
        "k-times-or": step * exp(slope),
        "k-adds-percent": 1 + step * (exp(slope) - 1),
        "k-divided": exp(slope / step),
    }


def standard_error_mistakes(pair: Comparison) -> dict[str, float]:
    if not is_straight(pair):
        return {}
    step = abs(pair.a - pair.b)
    return {
        "k-se-unscaled": pair.standard_error / step,
        "k-se-sqrt": pair.standard_error / sqrt(step),
    }


def is_straight(pair: Comparison) -> bool:
    if not pair.is_numeric:
        return False
    midway = pair.row((pair.a + pair.b) / 2)
    return np.allclose(midway, (pair.row(pair.a) + pair.row(pair.b)) / 2, rtol=1e-9, atol=1e-12)
