"""Questions about a fitted model. Each gathers the slips that the model's shape allows."""

from collections.abc import Mapping
from math import exp, log, sqrt
from typing import Any, Literal

import numpy as np

from oddslab.stats.model import Model
from oddslab.tutor.kinds import adjustment, binary, continuous, interactions, levels, logs
from oddslab.tutor.kinds.chances import probability_from_log_odds
from oddslab.tutor.kinds.comparison import Comparison
from oddslab.tutor.kinds.intervals import wald_interval, wald_limits
from oddslab.tutor.kinds.ranges import RATIO, SPREAD
from oddslab.tutor.questions import Numeric
from oddslab.tutor.tolerance import rounded_early

_TWO_PEOPLE = [
    "Name the two people being compared, and write out the log-odds of each.",
    "Subtract the second from the first. Whatever they share cancels.",
]


def odds_ratio(pair: Comparison) -> Numeric:
    mistakes = {"beta-as-or": pair.log_odds_ratio, "or-inverted": 1 / pair.odds_ratio}
    # Where two slips give one number, the earlier in this order is the one named.
    for topic in (interactions, logs, levels, continuous, adjustment, binary):
        mistakes |= topic.odds_ratio_mistakes(pair)
    weights, coefficients = pair.weights.to_numpy(), pair.model.coefficients[pair.weights.index]
    return Numeric(
        pair.odds_ratio,
        mistakes,
        rounded=rounded_early(lambda *slopes: exp(weights @ slopes), *coefficients)
        + rounded_early(lambda *ratios: exp(weights @ _logs(ratios)), *np.exp(coefficients)),
        within=RATIO,
        hints=[*_TWO_PEOPLE, "That is a difference in log-odds. Exponentiate it."],
        working=f"The log-odds differ by {_subtraction(pair)}, "
        f"so the odds ratio is exp({pair.log_odds_ratio:.4g}) = {pair.odds_ratio:#.3g}.",
    )


def log_odds_ratio(pair: Comparison) -> Numeric:
    """The difference in log-odds, which for a plain predictor is its coefficient."""
    mistakes = {"or-for-beta": pair.odds_ratio, "beta-sign": -pair.log_odds_ratio}
    return Numeric(
        pair.log_odds_ratio,
        mistakes | binary.log_odds_ratio_mistakes(pair),
        hints=_TWO_PEOPLE,
        working=f"The log-odds differ by {_subtraction(pair)}.",
    )


def standard_error(pair: Comparison) -> Numeric:
    """Of the log odds ratio."""
    variance, names = pair.standard_error**2, pair.weights.index
    multipliers = np.outer(pair.weights, pair.weights).ravel()
    printed = pair.model.covariance.loc[names, names].to_numpy().ravel()
    return Numeric(
        pair.standard_error,
        _standard_error_mistakes(pair) | {"se-is-variance": variance},
        rounded=rounded_early(lambda *cells: sqrt(multipliers @ cells), *printed),
        within=SPREAD,
        hints=[
            "Write the log odds ratio as a sum of coefficients, each times a number.",
            "Var(aX + bY) = a²Var(X) + b²Var(Y) + 2ab Cov(X, Y), and `.cov_params()` has those.",
            "The standard error is the square root of the variance.",
        ],
        working=f"The variance is {variance:#.3g}, and its root is {pair.standard_error:#.3g}.",
    )


def interval(pair: Comparison, ci: Literal["wald", "profile"] | None = None) -> Numeric:
    """The odds ratio's 95% limits, by either method unless the question names one."""
    wald = wald_interval(pair.log_odds_ratio, pair.standard_error).also(
        {
            name: wald_limits(pair.log_odds_ratio, wrong)
            for name, wrong in _standard_error_mistakes(pair).items()
        }
    )
    wald = wald.also(continuous.interval_mistakes(pair) | adjustment.interval_mistakes(pair))
    wald = wald.also(levels.interval_mistakes(pair))
    wald = wald.also(interactions.interval_mistakes(pair) | logs.interval_mistakes(pair))
    profile = pair.limits("profile")
    if ci == "profile":
        return Numeric(
            profile,
            {
                "ci-other-method": wald.right,
                "ci-not-exp": _logs(profile),
                "ci-flip-order": profile[::-1],
                "ci-reversed": [1 / limit for limit in profile[::-1]],
            },
            within=RATIO,
            hints=["statsmodels gives only Wald limits.", 'oddslab takes `ci="profile"`.'],
            working=f"The profile interval runs from {profile[0]:#.3g} to {profile[1]:#.3g}.",
        )
    if ci == "wald" and wald.judge(profile).credit < 1:
        return wald.also({"ci-other-method": profile})
    return wald.but(also_right=[*wald.also_right, profile])


def predicted_risk(model: Model, person: Mapping[str, Any]) -> Numeric:
    log_odds = float(model.design_row(person) @ model.coefficients)
    question = probability_from_log_odds(log_odds)
    return question.also(
        {
            "prob-double-expit": probability_from_log_odds(question.right_answer()[0]).right,
            "pred-no-intercept": probability_from_log_odds(
                log_odds - model.coefficients["Intercept"]
            ).right,
        }
        | interactions.risk_mistakes(model, person)
    ).but(hints=["Write out this person's log-odds, intercept included.", *question.hints])


def _standard_error_mistakes(pair: Comparison) -> dict[str, float]:
    return {
        name: wrong
        for topic in (interactions, levels, continuous)
        for name, wrong in topic.standard_error_mistakes(pair).items()
    }


def _logs(numbers: Any) -> list[float]:
    return [log(number) for number in numbers]


def _subtraction(pair: Comparison) -> str:
    """The terms that don't cancel, those that are added coming first, and their sum."""
    terms: list[str] = []
    for name, weight in sorted(pair.weights.items(), key=lambda term: term[1] < 0):
        slope = pair.model.coefficients[name]
        times = "" if abs(weight) == 1 else f"{abs(weight):.4g} × "
        bracketed = slope < 0 and (terms or times or weight < 0)
        number = f"({slope:.4g})" if bracketed else f"{slope:.4g}"
        terms.append(f"{'−' if weight < 0 else '+'} {times}{number}")
    working, total = " ".join(terms).removeprefix("+ "), f"{pair.log_odds_ratio:.4g}"
    return total if working == total else f"{working} = {total}"
