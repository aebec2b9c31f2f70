"""Questions about studies that sample on the outcome."""

from math import log, sqrt

import pandas as pd

from oddslab.stats.fitting import fit
from oddslab.tutor.kinds.chances import INVERSE_LOGIT
from oddslab.tutor.kinds.comparison import compare
from oddslab.tutor.kinds.groups import Group
from oddslab.tutor.kinds.models import odds_ratio
from oddslab.tutor.kinds.ranges import PROBABILITY, TABLE_RATIO
from oddslab.tutor.kinds.tables import table_odds_ratio
from oddslab.tutor.numeric import Numeric
from oddslab.tutor.working.formulas import Formula, logit
from oddslab.tutor.working.steps import Steps

# From log-odds of l in the study, which sampled the shares f of cases and g of non-cases.
_CORRECTED = Formula(
    "l - log(f / g)",
    "l - (log(f) - log(g))",
    typical={
        "case-control-risk": "l",
        "sampling-shift-reversed": "l + log(f / g)",
        "sampling-scales-risk": "logit(expit(l) * g / f)",
        "sampling-one-fraction": "l + log(g)",
        "log-base-10": "l - log10(f / g)",
    },
)
# From the pairs with both exposed (a), only the case (b), only the control (c) and neither (d).
_PAIRS = Formula(
    "b / c",
    typical={
        "matching-ignored": "((a + b) / (c + d)) / ((a + c) / (b + d))",
        "pairs-cross-product": "a * d / (b * c)",
        "pairs-share": "b / (b + c)",
    },
    plausible={"pairs-concordant": ("a / d", "d / a", "(a + b) / (a + c)")},
)


def case_control_odds_ratio(cases: Group, controls: Group) -> Numeric:
    """Each Group counts the exposed, out of all the cases or all the controls."""
    exposed = Group(cases.events, cases.events + controls.events)
    unexposed = Group(cases.others, cases.others + controls.others)
    return (
        table_odds_ratio(cases, controls)
        .also(
            {
                "or-column-shares": cases.risk / controls.risk,
                "case-control-risk": exposed.risk / unexposed.risk,
                "controls-ignored": cases.odds,
            }
        )
        .but(
            hints=[
                "Find the odds of exposure among the cases: the exposed, divided by the unexposed.",
                "Do the same among the controls, and divide the cases' odds by theirs.",
            ]
        )
    )


def population_risk(log_odds: float, case_fraction: float, control_fraction: float) -> Numeric:
    """From someone's log-odds in the study, and the shares of cases and non-cases sampled."""
    corrected = _CORRECTED.of(l=log_odds, f=case_fraction, g=control_fraction)

    def method(steps: Steps) -> float:
        return INVERSE_LOGIT(steps, l=corrected(steps))

    return Numeric.from_method(
        method,
        lambda risk: (
            f"The log-odds are {log_odds:.4g} in the study. Sampling added "
            f"{log(case_fraction / control_fraction):.4g}, so in the population they are "
            f"{logit(risk):.4g}, a risk of {risk:#.3g}."
        ),
        within=PROBABILITY,
        hints=[
            "Write this person's log-odds in the study, intercept included.",
            "Subtract the log of (share of cases sampled / share of non-cases sampled).",
            "Those are the log-odds in the population. Turn them into a probability.",
        ],
    )


def matched_pairs_odds_ratio(both: int, case_only: int, control_only: int, neither: int) -> Numeric:
    """From the numbers of pairs, by who in the pair was exposed."""
    return Numeric.from_method(
        _PAIRS.of(a=both, b=case_only, c=control_only, d=neither),
        lambda ratio: (
            f"Only the case was exposed in {case_only} pairs, and only the control in "
            f"{control_only}. The ratio is {ratio:#.3g}."
        ),
        within=TABLE_RATIO,
        hints=[
            "Leave out the pairs in which both people, or neither, were exposed.",
            "Count the pairs with only the case exposed, and those with only the control exposed.",
        ],
    )


def matched_odds_ratio(data: pd.DataFrame, formula: str, variable: str, *, sets: str) -> Numeric:
    """Per unit of a numeric variable, by conditional logistic regression."""
    question = odds_ratio(compare(fit(formula, data, strata=sets), variable, 1, 0))
    (ratio,) = question.right_answer()
    if data[variable].nunique() == 2:
        # With no intercept, True and False each get a column, and they share the coefficient.
        question = question.also({"matched-true-false": sqrt(ratio)})
    return question.but(
        hints=[
            f'Use `ConditionalLogit.from_formula(formula, data, groups="{sets}").fit()`.',
            "Start the predictors with `0 +`, since there is no intercept.",
            f"Exponentiate the coefficient of `{variable}`.",
        ],
        working=f"Within sets, the coefficient is {log(ratio):.4g}, "
        f"and exp({log(ratio):.4g}) = {ratio:#.3g}.",
    )
