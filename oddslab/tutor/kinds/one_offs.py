"""Kinds of question that one lesson asks."""

from collections.abc import Sequence
from functools import cache
from math import exp
from typing import Any

from oddslab.tutor.kinds.chances import odds
from oddslab.tutor.kinds.comparison import Comparison
from oddslab.tutor.kinds.groups import Group, read_group
from oddslab.tutor.kinds.intervals import interval_question, work_limits
from oddslab.tutor.kinds.ranges import ODDS
from oddslab.tutor.numeric import Numeric
from oddslab.tutor.working.steps import PLAUSIBLE, Slip, Steps


def count_without(group: Group) -> Numeric:
    """How many of the group did not have the outcome."""

    def method(steps: Steps) -> float:
        counts = read_group(steps, group)
        a, b = counts["a"], counts["b"]
        slips = [
            Slip("count-other-outcome", a),
            Slip("count-is-total", a + b),
            Slip("wrong-order", -b, PLAUSIBLE, "subtracted in the other order"),
        ]
        return float(steps.choose("count", slips.copy) or b)

    return Numeric.from_method(
        method,
        lambda _: f"{group.total:,} − {group.events:,} = {group.others:,}.",
        exact=True,
        hints=["Everyone either had the outcome or did not.", "Subtract from the group's total."],
    )


def odds_in_each(groups: Sequence[Group]) -> Numeric:
    """The odds in several groups, in order."""
    methods = [odds(group).method for group in groups]
    fractions = [f"{group.events:,} / {group.others:,} = {group.odds:#.3g}" for group in groups]
    return Numeric.from_method(
        lambda steps: [method(steps) for method in methods if method],
        lambda *_: f"The odds are {'; '.join(fractions)}.",
        within=ODDS,
        hints=[
            "Arithmetic on a column works on every row at once.",
            "Subtract one column from another to count those without the outcome. Then divide.",
        ],
    )


def coefficient_count(levels: int) -> Numeric:
    """How many coefficients, with the intercept, a model of this many groups has."""
    slopes = [Slip("level-all-indicators", levels), Slip("level-as-number", 1)]

    def method(steps: Steps) -> float:
        count = steps.choose("slopes", slopes.copy) or levels - 1
        return count + (not steps.choose("intercept", lambda: [Slip("level-count-no-intercept")]))

    return Numeric.from_method(
        method,
        lambda _: f"An intercept and {levels - 1} indicators make {levels}: one for each group.",
        exact=True,
        hints=[
            "The reference group has no indicator of its own.",
            "Count one coefficient for each indicator, and then add one for the intercept.",
        ],
    )


def poisson_interval(fit: Any, term: str, logistic: Comparison) -> Numeric:
    """The robust limits of a risk ratio, from a Poisson fit with the usual standard errors."""
    robust = fit.model.fit(cov_type="HC0")
    rows = [
        Slip("other-row", row, PLAUSIBLE, f"read the row `{row}` in place of `{term}`")
        for row in fit.params.index
    ]

    def other_fits() -> list[Slip]:
        formula, data = fit.model.formula, fit.model.data.frame
        crude = fit.model.from_formula(
            f"{formula.partition('~')[0]} ~ {logistic.variable}", data, family=fit.model.family
        )
        return [
            Slip("poisson-not-robust", fit),
            Slip("or-read-as-rr", logistic.model.result),
            Slip(
                "or-read-as-rr",
                fit.model.from_formula(
                    formula, data, family=logistic.model.result.model.family
                ).fit(cov_type="HC0"),
                PLAUSIBLE,
            ),
            Slip("crude-for-adjusted", crude.fit(cov_type="HC0")),
        ]

    other_fits = cache(other_fits)

    def method(steps: Steps) -> list[float]:
        used, row = (
            steps.choose("fit", other_fits) or robust,
            steps.choose("row", rows.copy) or term,
        )
        return work_limits(steps, used.params[row], used.bse[row])

    return interval_question(
        method,
        f"The risk ratio is {exp(fit.params[term]):#.3g}, "
        "with robust limits of {:#.3g} and {:#.3g}.",
        [
            'Use `smf.glm` with `family=sm.families.Poisson()`, and `.fit(cov_type="HC0")`.',
            "Take the exposure's row of `.conf_int()`, and exponentiate it.",
        ],
    )
