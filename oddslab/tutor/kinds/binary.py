"""Questions and slips about a model whose only predictor is a pair of groups, or a set of them.

With two groups, the first is coded 1 and the second is the reference.
"""

from math import exp, log

from scipy.special import expit

from oddslab.tutor.kinds.chances import log_odds, probability_from_log_odds
from oddslab.tutor.kinds.comparison import Comparison
from oddslab.tutor.kinds.groups import Group
from oddslab.tutor.kinds.ranges import RATIO
from oddslab.tutor.questions import Numeric
from oddslab.tutor.tolerance import rounded_early


def coefficients(first: Group, second: Group) -> tuple[float, float]:
    """The intercept and slope that a fit to these two groups gives."""
    return log(second.odds), log(first.odds / second.odds)


def table_intercept(first: Group, second: Group) -> Numeric:
    question = log_odds(second).also({"intercept-is-exposed": log(first.odds)})
    return question.but(hints=["Set x to 0. Whose log-odds are left?", *question.hints])


def table_slope(first: Group, second: Group) -> Numeric:
    top, bottom = log(first.odds), log(second.odds)
    return Numeric(
        top - bottom,
        {
            "or-for-beta": first.odds / second.odds,
            "beta-sign": bottom - top,
            "slope-is-one-group": top,
            "beta-is-intercept": bottom,
            "slope-gaussian": first.risk - second.risk,
            "log-of-prob": log(first.risk / second.risk),
            "log-base-10": (top - bottom) / log(10),
        }
        | ({"slope-divides-logs": top / bottom} if bottom else {}),
        rounded=rounded_early(lambda top, bottom: top - bottom, top, bottom)
        + rounded_early(log, first.odds / second.odds),
        hints=[
            "Find the log-odds of each group.",
            "Start from the group coded 1, and subtract the log-odds of the group coded 0.",
        ],
        working=f"The log-odds differ by {top:#.4g} − ({bottom:#.4g}) = {top - bottom:#.3g}.",
    )


def slope_odds_ratio(intercept: float, slope: float) -> Numeric:
    """The odds ratio, read from a model's two coefficients."""
    slips = _odds_ratio_slips(intercept + slope, intercept, intercept)
    del slips["fit-gaussian"]
    return Numeric(
        exp(slope),
        {"beta-as-or": slope, "or-inverted": exp(-slope)} | slips,
        rounded=rounded_early(exp, slope),
        within=RATIO,
        hints=[
            "Write out each group's log-odds, and subtract. Which coefficient is left?",
            "That is a difference in log-odds. `np.exp` turns it into a ratio of odds.",
        ],
        working=f"The log-odds differ by {slope:#.4g}, "
        f"so the odds ratio is exp({slope:#.4g}) = {exp(slope):#.3g}.",
    )


def odds_ratio_from_rows(first: Group, second: Group) -> Numeric:
    """The odds ratio from a model that the learner fits to a row for each person."""
    question = slope_odds_ratio(*coefficients(first, second))
    return question.also({"fit-gaussian": exp(first.risk - second.risk)}).but(
        hints=[
            'Fit with `smf.logit("outcome ~ predictor", data=...).fit()`, using your own columns.',
            "Look at the fit's `.params`. Which group does the slope's label name?",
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
    question = probability_from_log_odds(intercept + slope)
    return question.also(
        {
            "other-group": expit(intercept),
            "pred-no-intercept": expit(slope),
            "pred-adds-after": expit(intercept) + expit(slope),
            "prob-double-expit": expit(expit(intercept + slope)),
            "risk-times-or": expit(intercept) * exp(slope),
        }
    ).but(
        rounded=[*question.rounded, *rounded_early(lambda a, b: expit(a + b), intercept, slope)],
        hints=["Put x = 1 into the model, to get this group's log-odds.", *question.hints],
        working=f"The log-odds are the intercept plus the slope. {question.working}",
    )


def recoded_coefficients(intercept: float, slope: float) -> Numeric:
    """The intercept and slope after the groups' codes are exchanged."""
    return Numeric(
        [intercept + slope, -slope],
        {
            "recode-intercept": [-intercept, -slope],
            "recode-keeps-intercept": [intercept, -slope],
            "recode-keeps-slope": [intercept + slope, slope],
            "pair-swapped": [-slope, intercept + slope],
            "recode-reciprocal": [intercept + slope, 1 / slope],
        },
        rounded=rounded_early(lambda a, b: [a + b, -b], intercept, slope),
        hints=[
            "Each group keeps the log-odds that it had. Write both down.",
            "The intercept is the log-odds of whichever group is now coded 0.",
            "The slope is the step from that group to the one now coded 1.",
        ],
        working=f"The group now coded 0 has log-odds of {intercept + slope:#.3g}, and the step "
        f"from there to the other group's {intercept:#.3g} is {-slope:#.3g}.",
    )


def odds_ratio_mistakes(pair: Comparison) -> dict[str, float]:
    if not _is_plain(pair):
        return {}
    first, second = _log_odds(pair)
    return _odds_ratio_slips(first, second, pair.model.coefficients["Intercept"])


def log_odds_ratio_mistakes(pair: Comparison) -> dict[str, float]:
    if not _is_plain(pair):
        return {}
    first, second = _log_odds(pair)
    return {
        "beta-is-intercept": pair.model.coefficients["Intercept"],
        "slope-gaussian": expit(first) - expit(second),
    }


def _odds_ratio_slips(first: float, second: float, intercept: float) -> dict[str, float]:
    """From the two groups' log-odds."""
    return {
        "or-expit-slope": expit(first - second),
        "or-intercept": exp(intercept),
        "or-adds-intercept": exp(first),
        "or-is-rr": expit(first) / expit(second),
        "fit-gaussian": exp(expit(first) - expit(second)),
    }


def _is_plain(pair: Comparison) -> bool:
    return len(pair.model.variables) == len(pair.weights) == 1 and not pair.is_numeric


def _log_odds(pair: Comparison) -> list[float]:
    return [pair.row(value) @ pair.model.coefficients for value in (pair.a, pair.b)]
