"""Questions about a model whose only predictor is a pair of groups.

The first group is coded 1, and the second is the reference.
"""

from math import exp, log

from oddslab.tutor.kinds import recipes
from oddslab.tutor.kinds.chances import INVERSE_LOGIT, TO_PROBABILITY, from_log_odds, log_odds
from oddslab.tutor.kinds.groups import Group, read_table
from oddslab.tutor.kinds.ranges import LOG_RATIO, PROBABILITY, RATIO
from oddslab.tutor.numeric import Numeric, Range
from oddslab.tutor.working.formulas import Formula, logit
from oddslab.tutor.working.steps import Slip, Steps, Worked

_SLOPE = Formula(
    "log(a / b) - log(c / d)",
    "log((a / b) / (c / d))",
    typical={
        "slope-is-one-group": "log(a / b)",
        "beta-is-intercept": "log(c / d)",
        "slope-gaussian": "p - q",
        "log-of-prob": "log(p / q)",
        "slope-divides-logs": "log(a / b) / log(c / d)",
    },
    plausible={"or-difference": ("a / b - c / d", "log(a / b - c / d)")},
)
_EXPOSED_RISK = INVERSE_LOGIT.where(
    "l",
    "(i + b)",
    plausible={},
    typical={
        "pred-adds-after": ("expit(i) + expit(b)", "expit(i) + b"),
        "prob-double-expit": "expit(expit(i + b))",
        "risk-times-or": "expit(i) * exp(b)",
    },
)
_TERM_LEFT_OUT = [
    Slip("other-group", "b", did="used the intercept alone, which is the other group"),
    Slip("pred-no-intercept", "i"),
]
_NEW_INTERCEPT = Formula("i + b", typical={"recode-intercept": "-i", "recode-keeps-intercept": "i"})
_NEW_SLOPE = Formula("-b", typical={"recode-keeps-slope": "b", "recode-reciprocal": "1 / b"})


def coefficients(first: Group, second: Group) -> tuple[float, float]:
    """The intercept and slope that a fit to these two groups gives."""

    def intercept(steps: Steps) -> float:
        return logit(read_table(steps, first, second)["q"])

    def slope(steps: Steps) -> float:
        return logit(read_table(steps, first, second)["p"]) - intercept(steps)

    return Worked(intercept), Worked(slope)


def table_intercept(first: Group, second: Group) -> Numeric:
    question = log_odds(second).also(
        {
            "intercept-is-exposed": log(first.odds),
            "slope-for-intercept": log(first.odds / second.odds),
        }
    )
    return question.but(
        hints=["The intercept is the log-odds of the group coded 0.", *question.hints]
    )


def table_slope(first: Group, second: Group) -> Numeric:
    return Numeric.from_method(
        lambda steps: _SLOPE(steps, **read_table(steps, first, second)),
        lambda slope: (
            f"The log-odds differ by {log(first.odds):#.4g} − ({log(second.odds):#.4g}) "
            f"= {slope:#.3g}."
        ),
        within=LOG_RATIO,
        hints=[
            "Find the log-odds of each group.",
            "Start from the group coded 1, and subtract the log-odds of the group coded 0.",
        ],
    )


def slope_odds_ratio(intercept: float, slope: float) -> Numeric:
    """The odds ratio, read from a model's two coefficients."""
    return Numeric.from_method(
        recipes.TWO_GROUPS.of(i=intercept, b=slope),
        lambda ratio: (
            f"The log-odds differ by {slope:#.4g}, "
            f"so the odds ratio is exp({slope:#.4g}) = {ratio:#.3g}."
        ),
        within=RATIO,
        hints=[
            "Write out each group's log-odds, and subtract. Only the slope is left.",
            "That is a difference in log-odds. `np.exp` turns it into a ratio of odds.",
        ],
    )


def odds_ratio_from_rows(first: Group, second: Group) -> Numeric:
    """The odds ratio from a model that the learner fits to a row for each person."""
    question = slope_odds_ratio(*coefficients(first, second))
    return question.also({"fit-gaussian": exp(first.risk - second.risk)}).but(
        hints=[
            'Fit with `smf.logit("outcome ~ predictor", data=...).fit()`, using your own columns.',
            "Look at the fit's `.params`. The slope's label names the group that is coded 1.",
            "Pick the slope out by its label, and apply `np.exp`.",
        ]
    )


def odds_ratio_from_new_outcome(first: Group, second: Group) -> Numeric:
    """As from rows, where the learner must first make the outcome 0 or 1."""
    question = odds_ratio_from_rows(first, second)
    coding = "Make a 0/1 outcome column: `.astype(int)` turns True and False into 1 and 0."
    return question.also({"fit-bool-outcome": second.odds / first.odds}).but(
        hints=[coding, question.hints[0], question.hints[-1]]
    )


def odds_ratio_from_counts(first: Group, second: Group) -> Numeric:
    """The odds ratio from a model that the learner fits to counts."""
    question = slope_odds_ratio(*coefficients(first, second))
    return question.also({"fit-successes-totals": first.risk / second.risk}).but(
        hints=[
            "Add a column that counts the people without the outcome.",
            'Fit `smf.glm("events + others ~ predictor", data=..., '
            "family=sm.families.Binomial()).fit()`, using your own columns.",
            "Pick the slope out of the fit's `.params` by its label, and apply `np.exp`.",
        ]
    )


def exposed_risk(intercept: float, slope: float) -> Numeric:
    """The risk in the group coded 1."""

    def method(steps: Steps) -> float:
        terms = {"i": steps.given(intercept), "b": steps.given(slope)}
        if left_out := steps.choose("term left out", _TERM_LEFT_OUT.copy):
            terms[left_out] = 0
        return _EXPOSED_RISK(steps, **terms)

    return Numeric.from_method(
        method,
        lambda risk: f"The log-odds are the intercept plus the slope. {from_log_odds(logit(risk))}",
        within=PROBABILITY,
        hints=[
            "Put x = 1 into the model, to get this group's log-odds.",
            "Go in two steps: from log-odds to odds, and from odds to probability.",
            TO_PROBABILITY,
        ],
    )


def recoded_coefficients(intercept: float, slope: float) -> Numeric:
    """The intercept and slope after the groups' codes are exchanged."""

    def method(steps: Steps) -> list[float]:
        old = {"i": steps.given(intercept), "b": steps.given(slope)}
        new = [_NEW_INTERCEPT(steps, **old), _NEW_SLOPE(steps, **old)]
        return new[::-1] if steps.choose("order", lambda: [Slip("pair-swapped")]) else new

    return Numeric.from_method(
        method,
        lambda start, step: (
            f"The group now coded 0 has log-odds of {start:#.3g}, and the step "
            f"from there to the other group's {intercept:#.3g} is {step:#.3g}."
        ),
        within=Range(last_steps=[Formula("x", plausible={"or-for-beta": "exp(x)"})]),
        hints=[
            "Each group keeps the log-odds that it had. Write both down.",
            "The intercept is the log-odds of the group that is now coded 0.",
            "The slope is the step from that group to the one now coded 1.",
        ],
    )
