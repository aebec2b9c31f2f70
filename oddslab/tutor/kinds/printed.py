"""Questions about coefficients that are printed in the question, as in a paper."""

from math import e, exp, isclose, log

from oddslab.tutor.kinds import recipes
from oddslab.tutor.kinds.chances import INVERSE_LOGIT, TO_PROBABILITY, from_log_odds
from oddslab.tutor.kinds.intervals import (
    DIFFERENCE_ERROR,
    SUM_ERROR,
    interval_question,
    limits_of_ratio,
)
from oddslab.tutor.kinds.ranges import LOG_RATIO, PROBABILITY, RATIO, SPREAD
from oddslab.tutor.kinds.wording import PERCENT, PERCENT_HINT, PERCENTAGE, percent_change
from oddslab.tutor.numeric import Numeric
from oddslab.tutor.working.formulas import Formula, logit
from oddslab.tutor.working.steps import Method, Steps

_RESCALED = Formula(
    "t ** (k / n)",
    "exp(log(t) / n * k)",
    "(t ** (1 / n)) ** k",
    typical={
        "k-times-or": "t * k / n",
        "k-adds-percent": "1 + (t - 1) * k / n",
        "k-divided": "t ** (n / k)",
        "k-published-step": "t ** k",
    },
    plausible={
        "k-ignored": "t ** (1 / n)",
        "k-not-rescaled": "t",
        "or-as-coefficient": "exp(t * k / n)",
        "k-divides-or": "(t / n) ** k",
    },
)
_CENTRED_RISK = INVERSE_LOGIT.where(
    "l",
    "(i + b * (x - m))",
    plausible={"term-not-multiplied": "expit(i + b)", "term-left-out": "expit(i)"},
    typical={
        "centre-forgotten": "expit(i + b * x)",
        "centre-sign": "expit(i + b * (m - x))",
        "pred-no-intercept": "expit(b * (x - m))",
        "risk-times-or": "expit(i) * exp(b * (x - m))",
    },
)
_DOUBLINGS = Formula(
    "t ** log2(k)",
    "exp(log(t) * log(k) / log(2))",
    typical={
        "log-counts-doublings": "t ** (k / 2)",
        "log-exp-2b": "t ** k",
        "log-wrong-base": "t ** log(k)",
        "k-times-or": "t * log2(k)",
        "log-2-times-or": "t * k / 2",
    },
)
_REBASED = Formula(
    "b * log(n)",
    typical={
        "log-wrong-base": "b",
        "log-base-divided": "b / log(n)",
        "log-units-change-slope": ("b * log(n) / u", "b * log(n) * u", "b / u"),
    },
)
_WHOLE_STEP = "Multiply the coefficient by the step, and only then exponentiate."
_SLOPE_LIMITS = "Find the coefficient's own limits first: 1.96 standard errors down and up."


def printed_level_odds_ratio(intercept: float, first: float, second: float = 0) -> Numeric:
    """One level against another, from printed coefficients. The reference's is 0."""
    recipe = recipes.TWO_ROWS if second else recipes.TWO_GROUPS
    return Numeric.from_method(
        recipe.of(i=intercept, b=first, c=second),
        lambda ratio: (
            f"The log-odds are {intercept + first:.4g} and {intercept + second:.4g}. "
            f"They differ by {log(ratio):.4g}, and exp({log(ratio):.4g}) = {ratio:#.3g}."
        ),
        within=RATIO,
        hints=[
            "Write out each group's log-odds: the intercept, plus that group's row.",
            "Subtract the second from the first. The intercept cancels.",
            "That is a difference in log-odds. Exponentiate it.",
        ],
    )


def printed_level_standard_error(first: float, second: float, covariance: float) -> Numeric:
    """Of the difference between two coefficients, from their printed standard errors."""
    return Numeric.from_method(
        DIFFERENCE_ERROR.of(s=first, t=second, u=first**2, v=second**2, c=covariance),
        lambda error: (
            f"{first:g}² + {second:g}² − 2 × {covariance:g} = {error**2:#.4g}, "
            f"and its square root is {error:#.3g}."
        ),
        within=SPREAD,
        hints=[
            "Square each standard error to get a variance.",
            "Add the two variances, and subtract twice the covariance.",
            "Finish with a square root.",
        ],
    )


def odds_ratio_for_step(slope: float, step: float, start: float = 0) -> Numeric:
    """For two people who are `step` units apart. Give `start` if the question names the lower."""
    return Numeric.from_method(
        recipes.STRAIGHT.of(b=slope, x=start + step, y=start),
        lambda ratio: f"exp({step:g} × {slope:.5g}) = {ratio:#.3g}.",
        within=RATIO,
        hints=["Each unit of the step adds the coefficient to the log-odds.", _WHOLE_STEP],
    )


def rescaled_odds_ratio(odds_ratio: float, per: float, step: float) -> Numeric:
    """An odds ratio that was published `per` so many units, restated for `step` units."""
    slope = log(odds_ratio) / per
    return Numeric.from_method(
        _RESCALED.of(t=odds_ratio, n=per, k=step),
        lambda ratio: (
            f"The slope is log({odds_ratio:g}) / {per:g} = {slope:.4g} a unit, "
            f"and exp({step:g} × {slope:.4g}) = {ratio:#.3g}."
        ),
        within=RATIO,
        hints=[
            "The log of the odds ratio is the change in log-odds over the published step.",
            "Divide that by the published step, multiply by the new one, and exponentiate.",
        ],
    )


def percent_for_step(slope: float, step: float) -> Numeric:
    """By how many per cent the odds change over `step` units."""
    ratio, work_ratio = odds_ratio_for_step(slope, step), recipes.STRAIGHT.of(b=slope, x=step, y=0)
    return Numeric.from_method(
        lambda steps: PERCENT(steps, t=work_ratio(steps)),
        lambda _: f"{ratio.working} {percent_change(exp(step * slope)).working}",
        within=PERCENTAGE,
        hints=["Find the odds ratio for the whole step first.", _WHOLE_STEP, PERCENT_HINT],
    )


def interval_for_step(slope: float, standard_error: float, step: float) -> Numeric:
    """The Wald limits for `step` units, from a published coefficient and its standard error."""
    return interval_question(
        _limits(recipes.STRAIGHT, slope, standard_error, x=step, y=0),
        hints=[_SLOPE_LIMITS, "Multiply each limit by the step, and then exponentiate it."],
    )


def centred_risk(intercept: float, slope: float, centre: float, value: float) -> Numeric:
    """One person's risk, from a published model whose predictor had `centre` subtracted."""
    return Numeric.from_method(
        _CENTRED_RISK.of(i=intercept, b=slope, m=centre, x=value),
        lambda risk: (
            f"The centred value is {value:g} − {centre:g} = {value - centre:.4g}. "
            + from_log_odds(logit(risk))
        ),
        within=PROBABILITY,
        hints=[
            "Subtract the centre from this person's value. That number goes into the model.",
            "The log-odds are the intercept, plus the slope times that number.",
            TO_PROBABILITY,
        ],
    )


def printed_interaction_odds_ratio(main: float, other: float, product: float, at: float) -> Numeric:
    """For a 0/1 exposure, where the modifier is `at`. `other` is the modifier's own coefficient."""
    question = Numeric.from_method(
        recipes.PRODUCT.of(b=main, p=product, z=at, m=at * other),
        lambda ratio: (
            f"The log-odds differ by {main:.4g} + {at:g} × ({product:.4g}) = "
            f"{log(ratio):.4g}, so the odds ratio is {ratio:#.3g}."
        ),
        within=RATIO,
        hints=[
            "Write out both people's log-odds, term by term, including the product term.",
            "Subtract the second from the first. Any term that is the same for both cancels.",
            "Add the terms that are left, and then exponentiate.",
        ],
    )
    if at:
        return question.also({"other-row": exp(main + at * other)})
    return question.also({"int-at-reference": exp(main + product)})


def printed_interaction_standard_error(
    main: float, product: float, covariance: float, at: float
) -> Numeric:
    """Of the log odds ratio where the modifier is `at`, from two printed standard errors."""
    return Numeric.from_method(
        SUM_ERROR.of(s=main, t=product, u=main**2, v=product**2, c=covariance, x=at),
        lambda error: (
            f"{main:g}² + {at:g}² × {product:g}² + 2 × {at:g} × ({covariance:g}) = "
            f"{error**2:#.4g}, and its square root is {error:#.3g}."
        ),
        within=SPREAD,
        hints=[
            "The log odds ratio is A + xB: the main effect, plus x times the product term.",
            "Var(A + xB) = Var(A) + x²Var(B) + 2x Cov(A, B). Square each standard error for Var.",
            "Finish with a square root.",
        ],
    )


def odds_ratio_for_factor(slope: float, a: float, b: float = 1, base: float = e) -> Numeric:
    """From a published slope on a log, for `a` against `b`. With no `b`, `a` is the factor."""
    step, recipe = log(a / b, base), recipes.logged(recipes.kind_of_factor(a / b), isclose(base, e))
    return Numeric.from_method(
        recipe.of(b=slope, x=a, y=b, u=log(base)),
        lambda ratio: (
            f"The value is multiplied by {a / b:.4g}, so its log changes by {step:.4g}, "
            f"and exp({step:.4g} × {slope:.4g}) = {ratio:#.3g}."
        ),
        within=RATIO,
        hints=[
            "Divide the first person's value by the second's.",
            "Take the log of the result, in the same base as the model.",
            "Multiply that by the slope, and exponentiate.",
        ],
    )


def interval_for_factor(slope: float, standard_error: float, factor: float) -> Numeric:
    """The Wald limits for multiplying by `factor`, from a published slope on a natural log."""
    recipe = recipes.logged(recipes.kind_of_factor(factor), True)
    return interval_question(
        _limits(recipe, slope, standard_error, x=factor, y=1),
        hints=[_SLOPE_LIMITS, "Raise the factor to the power of each limit."],
    )


def odds_ratio_from_doubling(per_doubling: float, factor: float) -> Numeric:
    """An odds ratio that was published per doubling, restated for another factor."""
    return Numeric.from_method(
        _DOUBLINGS.of(t=per_doubling, k=factor),
        lambda ratio: (
            f"A factor of {factor:g} is {log(factor, 2):.4g} doublings, "
            f"and {per_doubling:g} to that power is {ratio:#.3g}."
        ),
        within=RATIO,
        hints=[
            "`np.log2` of the factor is the number of doublings. It may not be a whole number.",
            "Each doubling multiplies the odds again, so raise the odds ratio to that power.",
        ],
    )


def slope_in_base(slope: float, base: float, units: float) -> Numeric:
    """A slope on a natural log, after a change of base and with values `units` times as large."""
    return Numeric.from_method(
        _REBASED.of(b=slope, n=base, u=units),
        lambda rebased: (
            f"The units don't matter. One unit of the new log is {log(base):.4g} of "
            f"the natural log, and {log(base):.4g} × {slope:.4g} = {rebased:#.3g}."
        ),
        within=LOG_RATIO,
        hints=[
            "One unit of the new log multiplies the predictor by the base.",
            "That adds `np.log(base)` to the old log. Or make the new column, and fit again.",
        ],
    )


def curved_odds_ratio(slope: float, bend: float, a: float, b: float) -> Numeric:
    """For `a` against `b`, from the coefficients of a variable and of its square."""
    return Numeric.from_method(
        recipes.CURVE.of(b=slope, c=bend, x=a, y=b),
        lambda ratio: (
            f"The log-odds differ by {a - b:g} × {slope:.4g} + {a**2 - b**2:g} × "
            f"({bend:.4g}) = {log(ratio):.4g}, so the odds ratio is {ratio:#.3g}."
        ),
        within=RATIO,
        hints=[
            "Write out both people's log-odds, with the squared term, and subtract.",
            f"The slope is multiplied by {a:g} − {b:g}, and the other coefficient by "
            f"{a:g}² − {b:g}². Add the two, and exponentiate.",
        ],
    )


def _limits(recipe: recipes.Recipe, slope: float, error: float, **people: float) -> Method:
    def method(steps: Steps) -> list[float]:
        b, s, ratio = steps.given(slope), steps.given(error), recipe.rule(steps, people)
        return limits_of_ratio(
            steps,
            lambda moved: ratio(people | {"b": b + moved.get("b", 0)}),
            ["b"],
            lambda *_: s**2,
            recipe.spread,
        )

    return method
