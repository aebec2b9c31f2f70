"""Slips in reading a model whose only predictor is a pair of groups, or a set of them."""

from math import exp

from scipy.special import expit

from oddslab.tutor.kinds.comparison import Comparison


def odds_ratio_mistakes(pair: Comparison) -> dict[str, float]:
    if not _is_plain(pair):
        return {}
    first, second = _log_odds(pair)
    return {
        "or-expit-slope": expit(pair.log_odds_ratio),
        "or-intercept": exp(pair.model.coefficients["Intercept"]),
        "or-adds-intercept": exp(first),
        "or-is-rr": expit(first) / expit(second),
        "fit-gaussian": exp(expit(first) - expit(second)),
    }


def log_odds_ratio_mistakes(pair: Comparison) -> dict[str, float]:
    if not _is_plain(pair):
        return {}
    first, second = _log_odds(pair)
    return {
        "beta-is-intercept": pair.model.coefficients["Intercept"],
        "slope-gaussian": expit(first) - expit(second),
    }


def _is_plain(pair: Comparison) -> bool:
    return len(pair.model.variables) == len(pair.weights) == 1 and not pair.is_numeric


def _log_odds(pair: Comparison) -> list[float]:
    return [pair.row(value) @ pair.model.coefficients for value in (pair.a, pair.b)]
