"""Questions and slips about a predictor that enters the model as a straight line."""

from math import exp, log, sqrt

import numpy as np
from scipy.special import expit

from oddslab.tutor.kinds.chances import probability_from_log_odds
from oddslab.tutor.kinds.comparison import Comparison
from oddslab.tutor.kinds.intervals import wald_interval, wald_limits
from oddslab.tutor.kinds.ranges import DIFFERENCE, RATIO
from oddslab.tutor.kinds.wording import percent_change
from oddslab.tutor.questions import Numeric
from oddslab.tutor.tolerance import rounded_early


def odds_ratio_for_step(slope: float, step: float) -> Numeric:
    """From a published coefficient, for two people who are `step` units apart."""
    ratio = exp(step * slope)
    return Numeric(
        ratio,
        {"beta-as-or": step * slope, "or-inverted": 1 / ratio} | _step_mistakes(slope, step),
        rounded=_rounded_steps(slope, step),
        within=RATIO,
        hints=[
            "Each unit adds the coefficient to the log-odds. What does the whole step add?",
            "Multiply the coefficient by the step, and only then exponentiate.",
        ],
        working=f"exp({step:g} × {slope:.5g}) = {ratio:#.3g}.",
    )


def rescaled_odds_ratio(odds_ratio: float, per: float, step: float) -> Numeric:
    """An odds ratio that was published `per` so many units, restated for `step` units."""
    slope = log(odds_ratio) / per
    ratio = exp(step * slope)
    return Numeric(
        ratio,
        {
            "k-times-or": odds_ratio * step / per,
            "k-adds-percent": 1 + (odds_ratio - 1) * step / per,
            "k-divided": odds_ratio ** (per / step),
            "k-published-step": odds_ratio**step,
            "or-inverted": 1 / ratio,
        },
        rounded=_rounded_steps(slope, step),
        within=RATIO,
        hints=[
            "The log of the odds ratio is the change in log-odds over the published step.",
            "Divide that by the published step, multiply by the new one, and exponentiate.",
        ],
        working=f"The slope is log({odds_ratio:g}) / {per:g} = {slope:.4g} a unit, "
        f"and exp({step:g} × {slope:.4g}) = {ratio:#.3g}.",
    )


def percent_for_step(slope: float, step: float) -> Numeric:
    """By how many per cent the odds change over `step` units."""
    ratio = odds_ratio_for_step(slope, step)
    percent = percent_change(exp(step * slope))
    wrong = {name: 100 * (value - 1) for name, value in _step_mistakes(slope, step).items()}
    rounded = [100 * (value - 1) for value in _rounded_steps(slope, step)]
    wrong |= {"pct-from-beta": 100 * step * slope, "stops-at-odds-ratio": exp(step * slope)}
    return percent.also(wrong).but(
        rounded=[*percent.rounded, *rounded],
        hints=["Find the odds ratio for the whole step first.", ratio.hints[1], percent.hints[1]],
        working=f"{ratio.working} {percent.working}",
    )


def interval_for_step(slope: float, standard_error: float, step: float) -> Numeric:
    """The Wald limits for `step` units, from a published coefficient and its standard error."""
    interval = wald_interval(step * slope, step * standard_error)
    low, high = wald_limits(slope, standard_error)
    wrong = _spread_mistakes(step * standard_error, step)
    return interval.also(
        {name: wald_limits(step * slope, spread) for name, spread in wrong.items()}
        | {"k-ignored": [low, high], "k-times-or": [step * low, step * high]}
        | {"percent-for-odds-ratio": [100 * (limit**step - 1) for limit in (low, high)]}
    ).but(
        rounded=[
            *interval.rounded,
            *rounded_early(lambda b, se: wald_limits(step * b, step * se), slope, standard_error),
            *rounded_early(lambda low, high: [low**step, high**step], low, high),
        ],
        hints=[
            "Find the coefficient's own limits first: 1.96 standard errors down and up.",
            "Treat each limit as you would the coefficient: multiply by the step, exponentiate.",
        ],
    )


def centred_risk(intercept: float, slope: float, centre: float, value: float) -> Numeric:
    """One person's risk, from a published model whose predictor had `centre` subtracted."""
    rise = slope * (value - centre)
    risk = probability_from_log_odds(intercept + rise)
    return risk.also(
        {
            "centre-forgotten": expit(intercept + slope * value),
            "centre-sign": expit(intercept - rise),
            "pred-no-intercept": expit(rise),
            "risk-times-or": expit(intercept) * exp(rise),
        }
    ).but(
        hints=[
            "What number goes into the model for this person, once the centre is subtracted?",
            "The log-odds are the intercept, plus the slope times that number.",
            risk.hints[-1],
        ],
        working=f"The model sees {value:g} − {centre:g} = {value - centre:.4g}. {risk.working}",
    )


def centred_intercept(pair: Comparison) -> Numeric:
    """The intercept once the model's only predictor is centred at `pair.a`."""
    intercept, slope = pair.model.coefficients
    log_odds = intercept + slope * pair.a
    return Numeric(
        log_odds,
        {
            "centre-not-applied": intercept,
            "centre-sign": intercept - slope * pair.a,
            "log-odds-is-odds": exp(log_odds),
        },
        rounded=rounded_early(lambda b0, b1: b0 + b1 * pair.a, intercept, slope),
        hints=[
            "Subtract the centre from the predictor, and fit the model to that new column.",
            "The intercept is the log-odds of someone whose new column is zero.",
        ],
        working=f"It is the log-odds at {pair.a:g}: "
        f"{intercept:.4g} + {pair.a:g} × {slope:.4g} = {log_odds:#.3g}.",
    )


def added_risk(pair: Comparison) -> Numeric:
    """The first person's fitted risk minus the second's, in a model with one predictor."""
    first, second = (expit(pair.row(x) @ pair.model.coefficients) for x in (pair.a, pair.b))
    gap = first - second
    return Numeric(
        gap,
        {
            "difference-reversed": -gap,
            "difference-of-odds": first / (1 - first) - second / (1 - second),
            "added-risk-is-log-odds": pair.log_odds_ratio,
            "say-points": pair.odds_ratio - 1,
            "risk-times-or": second * (pair.odds_ratio - 1),
            "percent-for-proportion": 100 * gap,
            "stops-at-new-risk": first,
        },
        rounded=rounded_early(lambda p, q: p - q, first, second),
        within=DIFFERENCE,
        hints=[
            "No single coefficient gives this. Find each person's risk, and then subtract.",
            "A fitted model's `.predict` takes a DataFrame with a row for each person.",
        ],
        working=f"The two risks are {first:#.3g} and {second:#.3g}, which differ by {gap:#.3g}, "
        f"or {100 * gap:.1f} percentage points.",
    )


def odds_ratio_mistakes(pair: Comparison) -> dict[str, float]:
    if not is_straight(pair):
        return {}
    step = pair.a - pair.b
    return _step_mistakes(pair.log_odds_ratio / step, step)


def standard_error_mistakes(pair: Comparison) -> dict[str, float]:
    if not is_straight(pair):
        return {}
    return _spread_mistakes(pair.standard_error, abs(pair.a - pair.b))


def interval_mistakes(pair: Comparison) -> dict[str, list[float]]:
    if not is_straight(pair):
        return {}
    step = abs(pair.a - pair.b)
    low, high = wald_limits(pair.log_odds_ratio / step, pair.standard_error / step)
    return {"k-ignored": [low, high], "k-times-or": [step * low, step * high]}


def is_straight(pair: Comparison) -> bool:
    if not pair.is_numeric:
        return False
    midway = pair.row((pair.a + pair.b) / 2)
    return np.allclose(midway, (pair.row(pair.a) + pair.row(pair.b)) / 2, rtol=1e-9, atol=1e-12)


def _step_mistakes(slope: float, step: float) -> dict[str, float]:
    return {
        "k-ignored": exp(slope),
        "k-times-or": step * exp(slope),
        "k-adds-percent": 1 + step * (exp(slope) - 1),
        "k-divided": exp(slope / step),
    }


def _spread_mistakes(standard_error: float, step: float) -> dict[str, float]:
    """Wrong versions of the standard error for the whole step."""
    return {"k-se-unscaled": standard_error / step, "k-se-sqrt": standard_error / sqrt(step)}


def _rounded_steps(slope: float, step: float) -> list[float]:
    """The step's odds ratio, from a rounded slope or a rounded one-unit odds ratio."""
    from_slope = rounded_early(lambda slope: exp(step * slope), slope)
    return np.ravel(from_slope + rounded_early(lambda ratio: ratio**step, exp(slope))).tolist()
