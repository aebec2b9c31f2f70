"""Slips in comparing two values of a predictor that enters the model as a logarithm."""

from math import exp, log, log10, sqrt

import numpy as np

from oddslab.tutor.kinds.comparison import Comparison


def odds_ratio_mistakes(pair: Comparison) -> dict[str, float]:
    if not is_logged(pair):
        return {}
    factor = pair.a / pair.b
    slope = pair.log_odds_ratio / log(factor)
    mistakes = {
        "log-unit-or": exp(slope),
        "log-exp-2b": exp(factor * slope),
        "log-2-times-or": factor * exp(slope),
        "log-wrong-base": exp(slope * log10(factor)),
    }
    if 1 < factor < 1.5:
        mistakes["log-pct-approx"] = exp((factor - 1) * slope)
        mistakes["log-pct-as-factor"] = (factor - 1) ** slope
    if factor > 1:
        mistakes["log-of-difference"] = (pair.a - pair.b) ** slope
    return mistakes


def is_logged(pair: Comparison) -> bool:
    if not pair.is_numeric or min(pair.a, pair.b) <= 0:
        return False
    midway = pair.row(sqrt(pair.a * pair.b))
    return np.allclose(midway, (pair.row(pair.a) + pair.row(pair.b)) / 2, rtol=1e-9, atol=1e-12)
