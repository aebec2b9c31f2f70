"""Questions about how an odds ratio changes with another variable, or with a predictor's log."""

from math import exp, log

from scipy.special import chdtrc

from oddslab.stats.model import Model
from oddslab.tutor.kinds.comparison import Comparison, Reading
from oddslab.tutor.kinds.intervals import (
    error_of_sum,
    interval_question,
    wald_limits,
    work_limits,
)
from oddslab.tutor.kinds.models import likelihood_ratio_statistic
from oddslab.tutor.kinds.ranges import RATIO_OF_RATIOS
from oddslab.tutor.kinds.wording import as_reported, measure_slot, sentence, words
from oddslab.tutor.numeric import Numeric
from oddslab.tutor.questions import RIGHT, Sentence
from oddslab.tutor.working.formulas import Formula
from oddslab.tutor.working.steps import Slip, Steps

# From the two odds ratios t and u. p is the product row, which is k times in their log ratio, and
# w is the odds ratio between the modifier's two values.
_RATIO = Formula(
    "t / u",
    "exp(k * p)",
    typical={
        "ror-one-or": "t",
        "ror-other-or": "u",
        "ror-difference": "t - u",
        "k-ignored": "exp(p)",
    },
    plausible={
        "k-times-or": "k * exp(p)",
        "ror-ratio-of-logs": ("log(t) / log(u)", "exp(log(t) / log(u))"),
        "int-wrong-variable": "w",
    },
)
_CROSSING = Formula(
    "-b / p",
    typical={
        "int-crossing-sign": "b / p",
        "int-crossing-inverted": "-p / b",
        "int-crossing-at-one": "(1 - b) / p",
    },
)


def ratio_of_odds_ratios(first: Comparison, second: Comparison) -> Numeric:
    """One comparison, made at two values of its modifier: the first divided by the second."""

    def method(steps: Steps) -> float:
        top, bottom = first.read(steps), second.read(steps)
        row, weight = next(iter(_difference(top, bottom).items()))
        return _RATIO(
            steps,
            t=exp(top.log_odds_ratio),
            u=exp(bottom.log_odds_ratio),
            p=top.fit.rows[row],
            k=weight,
            w=_across(first, second, top, steps),
        )

    return Numeric.from_method(
        method,
        lambda ratio: (
            f"The two odds ratios are {first.odds_ratio:#.4g} and "
            f"{second.odds_ratio:#.4g}, and their ratio is {ratio:#.3g}. Only the product term is "
            f"left in it: exp({log(ratio):.4g})."
        ),
        within=RATIO_OF_RATIOS,
        hints=[
            "Write out each of the two log odds ratios as a sum of coefficients.",
            "Subtract the second from the first, see which term is left, and exponentiate.",
        ],
    )


def ratio_of_odds_ratios_interval(first: Comparison, second: Comparison) -> Numeric:
    """The Wald limits of that ratio."""

    def other_limits() -> list[Slip]:
        top, bottom = (wald_limits(x.log_odds_ratio, x.standard_error) for x in (first, second))
        divided = sorted(a / b for a, b in zip(top, bottom, strict=True))
        names = ["ror-one-or", "ror-other-or", "ror-divide-limits"]
        return list(map(Slip, names, [top, bottom, divided]))

    def method(steps: Steps) -> list[float]:
        if limits := steps.choose("other limits", other_limits):
            return list(limits)
        top, bottom = first.read(steps), second.read(steps)
        error = error_of_sum(steps, _difference(top, bottom), top.fit.covariance)
        return work_limits(steps, top.log_odds_ratio - bottom.log_odds_ratio, error)

    return interval_question(method)


def crossing_point(pair: Comparison) -> Numeric:
    """The value of a straight-line modifier at which a 0/1 exposure's odds ratio is 1."""
    right = pair.read(Steps()).values()

    def method(steps: Steps) -> float:
        values = pair.read(steps).values()
        return _CROSSING(steps, b=values["b"], p=values["p"])

    return Numeric.from_method(
        method,
        lambda x: f"{right['b']:.4g} + ({right['p']:.4g}) × x is 0 when x is {x:#.3g}.",
        hints=[
            "Write the log odds ratio as a formula in the other variable, x.",
            "An odds ratio of 1 is a log odds ratio of 0. Solve for x.",
        ],
    )


def interaction_statistic(model: Model) -> Numeric:
    """The likelihood-ratio statistic for all of the model's product terms together."""
    terms = [term.name() for term in model.design.info.terms if len(term.factors) == 1]
    question = likelihood_ratio_statistic(model, against=" + ".join(terms))
    (drop,) = question.right_answer()
    extra = sum(len(variables) > 1 for variables in model.term_variables.values())
    return question.but(
        hints=[
            "Fit the model again, with `+` in place of `*`.",
            "Subtract the larger model's `.deviance` from the smaller model's.",
        ],
        working=f"The deviance falls from {model.deviance + drop:.2f} to {model.deviance:.2f}: by "
        f"{drop:#.3g} on {extra} degree{'s' * (extra > 1)} of freedom, "
        f"so p = {chdtrc(extra, drop):.2g}.",
    )


def interaction_sentence(
    size: Numeric, *, outcome: str, group: str, reference: str, where: str, everywhere: str
) -> Sentence:
    """The sentence that reports an odds ratio which holds only `where` it was worked out."""
    return sentence(
        f"{{where}}, {group} had {{size}} times the {{measure}} of {outcome}, compared with "
        f"{reference}. "
        "The model's exponentiated product term is a {product}.",
        {
            "where": words({where: RIGHT, everywhere: "int-say-everywhere"}),
            "size": as_reported(size),
            "measure": measure_slot(),
            "product": words({"ratio of odds ratios": RIGHT, "single odds ratio": "int-term-only"}),
        },
        [
            "The log odds ratio is the main effect, plus the product term times its column.",
            "With a product term, the odds ratio changes when the other variable changes.",
        ],
    )


def factor_sentence(
    size: Numeric, *, outcome: str, predictor: str, change: str, amount: str, covariates: str
) -> Sentence:
    """The sentence for a `change` such as "10% more", which could be mistaken for an `amount`."""
    held = f"holding {covariates} constant"
    return sentence(
        f"{{adjustment}}, {{change}} {predictor} goes with {{size}} times the {{measure}} of "
        f"{outcome}, starting from {{start}}.",
        {
            "adjustment": words({held: RIGHT, "with nothing held constant": "say-unadjusted"}),
            "change": words({change: RIGHT, amount: "log-say-amount"}),
            "size": as_reported(size),
            "measure": measure_slot(),
            "start": words(
                {
                    "any value in the data's range": RIGHT,
                    "the average value only": "log-say-one-start",
                    "any value, however extreme": "log-extrapolation",
                }
            ),
        },
        [
            "Find what the predictor is multiplied by. Raise that to the power of the slope.",
            "The model holds its other variables constant, and applies only within the data.",
        ],
    )


def _difference(top: Reading, bottom: Reading) -> dict[str, float]:
    first, second = top.weights, bottom.weights
    weights = {row: first.get(row, 0) - second.get(row, 0) for row in first | second}
    if not (left := {row: weight for row, weight in weights.items() if abs(weight) > 1e-12}):
        raise ValueError("These two odds ratios are equal, since no product term separates them.")
    return left


def _across(first: Comparison, second: Comparison, reading: Reading, steps: Steps) -> float:
    """The odds ratio that compares the modifier's two values, in place of the ratio of ratios."""
    one, other = (reading.fit.design(pair.people(steps)[0]) for pair in (first, second))
    return exp(sum((one[row] - other[row]) * reading.fit.rows[row] for row in one))
