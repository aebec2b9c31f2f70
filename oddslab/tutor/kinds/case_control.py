"""Questions about studies that sample on the outcome."""

from math import exp, log, log10, sqrt

import pandas as pd
from scipy.special import expit

from oddslab.stats.contrasts import contrast
from oddslab.stats.fitting import fit
from oddslab.tutor.kinds.groups import Group
from oddslab.tutor.kinds.ranges import PROBABILITY, RATIO
from oddslab.tutor.kinds.tables import table_odds_ratio
from oddslab.tutor.questions import Numeric
from oddslab.tutor.tolerance import rounded_early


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
    shift = log(case_fraction / control_fraction)
    risk = float(expit(log_odds - shift))
    return Numeric(
        risk,
        {
            "case-control-risk": expit(log_odds),
            "sampling-shift-reversed": expit(log_odds + shift),
            "sampling-scales-risk": expit(log_odds) / exp(shift),
            "sampling-one-fraction": expit(log_odds + log(control_fraction)),
            "log-base-10": expit(log_odds - log10(case_fraction / control_fraction)),
            "prob-stops-at-odds": exp(log_odds - shift),
            "percent-for-proportion": 100 * risk,
        },
        rounded=rounded_early(lambda study, gap: expit(study - gap), log_odds, shift),
        within=PROBABILITY,
        hints=[
            "Write this person's log-odds in the study, intercept included.",
            "Subtract the log of (share of cases sampled / share of non-cases sampled).",
            "Those are the log-odds in the population. Turn them into a probability.",
        ],
        working=f"The log-odds are {log_odds:.4g} in the study. Sampling added {shift:.4g}, so in "
        f"the population they are {log_odds - shift:.4g}, a risk of {risk:#.3g}.",
    )


def matched_pairs_odds_ratio(both: int, case_only: int, control_only: int, neither: int) -> Numeric:
    """From the numbers of pairs, by who in the pair was exposed."""
    pairs = both + case_only + control_only + neither
    cases, controls = Group(both + case_only, pairs), Group(both + control_only, pairs)
    return Numeric(
        case_only / control_only,
        {
            "or-inverted": control_only / case_only,
            "matching-ignored": cases.odds / controls.odds,
            "pairs-cross-product": both * neither / (case_only * control_only),
            "pairs-share": case_only / (case_only + control_only),
        },
        within=RATIO,
        hints=[
            "A pair in which both or neither were exposed can't favour either side.",
            "Count the pairs with only the case exposed, and those with only the control exposed.",
        ],
        working=f"Only the case was exposed in {case_only} pairs, and only the control in "
        f"{control_only}. The ratio is {case_only / control_only:#.3g}.",
    )


def matched_odds_ratio(data: pd.DataFrame, formula: str, variable: str, *, sets: str) -> Numeric:
    """Per unit of a numeric variable, by conditional logistic regression."""

    def per_unit(formula: str, strata: str | None = None) -> float:
        model = fit(formula, data, strata=strata)
        return float(contrast(model, {variable: 1}, {variable: 0})["estimate"].item())

    slopes = fit(formula, data, strata=sets).coefficients
    ratio = exp(slopes[variable])
    others = slopes.drop(variable)
    mistakes = {"other-row": exp(others.iloc[0])} if len(others) else {}
    if data[variable].nunique() == 2:
        # With no intercept, True and False each get a column, and they share the coefficient.
        mistakes["matched-true-false"] = sqrt(ratio)
    return Numeric(
        ratio,
        {
            "matching-ignored": per_unit(formula),
            "matched-set-indicators": per_unit(f"{formula} + C({sets})"),
            "crude-for-adjusted": per_unit(f"{formula.partition('~')[0]} ~ {variable}", sets),
            "beta-as-or": log(ratio),
            "or-inverted": 1 / ratio,
        }
        | mistakes,
        rounded=rounded_early(exp, log(ratio)),
        within=RATIO,
        hints=[
            f'Use `ConditionalLogit.from_formula(formula, data, groups="{sets}").fit()`.',
            "Start the predictors with `0 +`, since there is no intercept.",
            f"Exponentiate the coefficient of `{variable}`.",
        ],
        working=f"Within sets, the coefficient is {log(ratio):.4g}, "
        f"and exp({log(ratio):.4g}) = {ratio:#.3g}.",
    )
