"""Questions and slips about a predictor that enters the model as a logarithm."""

import re
from math import e, exp, isclose, log, log10, sqrt

import numpy as np

from oddslab.stats.model import Model
from oddslab.tutor.kinds.comparison import Comparison
from oddslab.tutor.kinds.intervals import wald_interval, wald_limits
from oddslab.tutor.kinds.ranges import RATIO
from oddslab.tutor.kinds.wording import as_reported, words
from oddslab.tutor.questions import RIGHT, Choice, Numeric, Sentence
from oddslab.tutor.tolerance import rounded_early


def odds_ratio_for_factor(slope: float, a: float, b: float = 1, base: float = e) -> Numeric:
    """From a published slope on a log, for `a` against `b`. With no `b`, `a` is the factor."""
    step = log(a / b, base)
    ratio = exp(step * slope)
    return Numeric(
        ratio,
        {"beta-as-or": step * slope, "or-inverted": 1 / ratio} | _slips(slope, a, b, step),
        rounded=rounded_early(lambda step, slope: exp(step * slope), step, slope),
        within=RATIO,
        hints=[
            "The first person's value is what multiple of the second's?",
            "Their logs differ by the log of that multiple, in the model's own base.",
            "Multiply that difference by the slope, and exponentiate.",
        ],
        working=f"The value is multiplied by {a / b:.4g}, so its log changes by {step:.4g}, "
        f"and exp({step:.4g} × {slope:.4g}) = {ratio:#.3g}.",
    )


def interval_for_factor(slope: float, standard_error: float, factor: float) -> Numeric:
    """The Wald limits for multiplying by `factor`, from a published slope on a natural log."""
    step = log(factor)
    interval = wald_interval(step * slope, abs(step) * standard_error)
    return interval.also(_interval_slips(slope, standard_error, factor, 1, step)).but(
        hints=[
            "Find the slope's own limits first: 1.96 standard errors down and up.",
            "Treat each limit as you would the slope: raise the factor to that power.",
        ]
    )


def odds_ratio_from_doubling(per_doubling: float, factor: float) -> Numeric:
    """An odds ratio that was published per doubling, restated for another factor."""
    doublings = log(factor, 2)
    ratio = per_doubling**doublings
    return Numeric(
        ratio,
        {
            "log-counts-doublings": per_doubling ** (factor / 2),
            "log-exp-2b": per_doubling**factor,
            "log-wrong-base": per_doubling ** log(factor),
            "k-times-or": per_doubling * doublings,
            "log-2-times-or": per_doubling * factor / 2,
            "or-inverted": 1 / ratio,
        },
        rounded=rounded_early(lambda doublings: per_doubling**doublings, doublings),
        within=RATIO,
        hints=[
            "How many doublings make this factor? `np.log2` counts them, fractions included.",
            "Each doubling multiplies the odds again, so raise the odds ratio to that power.",
        ],
        working=f"A factor of {factor:g} is {doublings:.4g} doublings, "
        f"and {per_doubling:g} to that power is {ratio:#.3g}.",
    )


def slope_in_base(slope: float, base: float, units: float) -> Numeric:
    """A slope on a natural log, after a change of base and with values `units` times as large."""
    rebased = slope * log(base)
    return Numeric(
        rebased,
        {
            "log-wrong-base": slope,
            "log-base-divided": slope / log(base),
            "log-units-change-slope": rebased / units,
            "or-for-beta": exp(rebased),
        },
        rounded=rounded_early(lambda slope, step: slope * step, slope, log(base)),
        hints=[
            "One unit of the new log multiplies the predictor by the base.",
            "By how much does that change the natural log? Or make the new column, and refit.",
        ],
        working=f"The units don't matter. One unit of the new log is {log(base):.4g} of the "
        f"natural log, and {log(base):.4g} × {slope:.4g} = {rebased:#.3g}.",
    )


def factor_sentence(
    size: Numeric, *, outcome: str, predictor: str, change: str, amount: str, covariates: str
) -> Sentence:
    """The sentence for a `change` such as "10% more", which could be mistaken for an `amount`."""
    slots: dict[str, Choice | Numeric] = {
        "adjustment": words(
            {
                f"holding {covariates} constant": RIGHT,
                "with nothing held constant": "say-unadjusted",
            }
        ),
        "change": words({change: RIGHT, amount: "log-say-amount"}),
        "size": as_reported(size),
        "measure": words({"odds": RIGHT, "risk": "say-likely", "log-odds": "say-log-odds"}),
        "start": words(
            {
                "any value in the data's range": RIGHT,
                "the average value only": "log-say-one-start",
                "any value, however extreme": "log-extrapolation",
            }
        ),
    }
    sentence = Sentence(
        f"{{adjustment}}, {{change}} {predictor} goes with {{size}} times the {{measure}} of "
        f"{outcome}, starting from {{start}}.",
        slots,
        hints=[
            "What is the predictor multiplied by? Raise that to the power of the slope.",
            "What else is in the model? And over which values was it fitted?",
        ],
    )
    return sentence.but(working=sentence.describe(sentence.right_answer()))


def aic_difference(first: Model, second: Model) -> Numeric:
    """The first model's AIC minus the second's."""
    gap = first.aic - second.aic
    return Numeric(
        gap,
        {
            "aic-order": -gap,
            "aic-from-likelihood": second.log_likelihood - first.log_likelihood,
        },
        rounded=[round(first.aic, places) - round(second.aic, places) for places in (0, 1, 2)],
        hints=["Fit both models to the same rows.", "Each result holds its own in `.aic`."],
        working=f"{first.aic:.2f} − {second.aic:.2f} = {gap:#.3g}. The lower AIC is the better.",
    )


def odds_ratio_mistakes(pair: Comparison) -> dict[str, float]:
    if not is_logged(pair):
        return {}
    step = _step(pair)
    mistakes = _slips(pair.log_odds_ratio / step, pair.a, pair.b, step)
    if raw := _unlogged(pair):
        mistakes["log-not-taken"] = raw.odds_ratio
    return mistakes


def interval_mistakes(pair: Comparison) -> dict[str, list[float]]:
    if not is_logged(pair):
        return {}
    step = _step(pair)
    slope, error = pair.log_odds_ratio / step, pair.standard_error / abs(step)
    mistakes = _interval_slips(slope, error, pair.a, pair.b, step)
    if raw := _unlogged(pair):
        mistakes["log-not-taken"] = wald_limits(raw.log_odds_ratio, raw.standard_error)
    return mistakes


def is_logged(pair: Comparison) -> bool:
    if not pair.is_numeric or min(pair.a, pair.b) <= 0:
        return False
    midway = pair.row(sqrt(pair.a * pair.b))
    return np.allclose(midway, (pair.row(pair.a) + pair.row(pair.b)) / 2, rtol=1e-9, atol=1e-12)


def _step(pair: Comparison) -> float:
    """How far apart the two people are in the logged column, whatever its base."""
    return float(pair.weights[(pair.main or pair.products)[0]])


def _unlogged(pair: Comparison) -> Comparison | None:
    """The same comparison with the log left out, if the formula has it in a plain form."""
    logged = rf"(np\.)?log(2|10)?\({re.escape(pair.variable)}\)"
    predictors, found = re.subn(logged, pair.variable, pair.model.formula.partition("~")[2])
    return pair.under(predictors) if found else None


def _slips(slope: float, a: float, b: float, step: float) -> dict[str, float]:
    factor = a / b
    is_natural = isclose(step, log(factor))
    slips = {
        "log-unit-or": exp(slope),
        "log-exp-2b": exp(min(factor * slope, 700)),  # Capped, or a large factor would overflow.
        "log-2-times-or": factor * exp(slope),
        "log-wrong-base": exp(slope * (log10(factor) if is_natural else log(factor))),
    }
    if is_natural and 0.5 < factor < 1.5:
        slips["log-pct-approx"] = exp((factor - 1) * slope)
        slips["log-pct-as-factor"] = abs(factor - 1) ** slope
    if is_natural and 0.5 < factor < 1:
        slips["log-less-as-more"] = (2 - factor) ** slope
        slips["log-less-as-inverse"] = (2 - factor) ** -slope
    if is_natural and a > b != 1:
        slips["log-of-difference"] = (a - b) ** slope
        slips["log-value-for-ratio"] = a**slope
        slips["log-as-straight"] = exp(min((a - b) * slope, 700))
    if is_natural and slope > 0:
        slips["log-power-swapped"] = slope**factor
    return slips


def _interval_slips(
    slope: float, error: float, a: float, b: float, step: float
) -> dict[str, list[float]]:
    """Each slip made at both of the slope's limits, and one that only an interval allows."""
    low, high = (_slips(log(limit), a, b, step) for limit in wald_limits(slope, error))
    slips = {name: sorted([low[name], high[name]]) for name in low}
    return slips | {"log-se-unscaled": wald_limits(step * slope, error)}
