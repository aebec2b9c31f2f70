"""Questions that turn an odds ratio and a baseline risk back into people."""

from collections.abc import Callable
from math import ceil

from oddslab.stats.scales import risk_from_odds_ratio
from oddslab.tutor.kinds.ranges import DIFFERENCE, PROBABILITY, RATIO
from oddslab.tutor.questions import Numeric, Range
from oddslab.tutor.tolerance import rounded_early


def risk_after(odds_ratio: float, baseline_risk: float) -> Numeric:
    """The risk of someone whose odds are `odds_ratio` times those at the baseline."""
    baseline_odds = baseline_risk / (1 - baseline_risk)
    odds = baseline_odds * odds_ratio
    risk = risk_from_odds_ratio(odds_ratio, baseline_risk=baseline_risk)
    return Numeric(
        risk,
        {
            "risk-times-or": baseline_risk * odds_ratio,
            "risk-stops-at-odds": odds,
            "risk-no-baseline": odds_ratio / (1 + odds_ratio),
            "risk-half-converted": baseline_risk * odds_ratio / (1 + baseline_risk * odds_ratio),
            "risk-or-reversed": baseline_odds / (baseline_odds + odds_ratio),
            "percent-for-proportion": 100 * risk,
            "missing-brackets": 2 * odds,
        },
        rounded=rounded_early(lambda o, r: o * r / (1 + o * r), baseline_odds, odds_ratio)
        + rounded_early(lambda o: o / (1 + o), odds),
        within=PROBABILITY,
        hints=[
            "An odds ratio multiplies odds, so turn the baseline risk into odds first.",
            "Multiply those odds by the odds ratio.",
            "Turn the new odds back into a risk: odds / (1 + odds).",
        ],
        working=f"A risk of {baseline_risk:.3g} is odds of {baseline_odds:#.3g}. Multiplied by "
        f"{odds_ratio:.4g} they are {odds:#.3g}, which is a risk of {risk:#.3g}.",
    )


def risk_ratio_after(odds_ratio: float, baseline_risk: float) -> Numeric:
    """The risk ratio that an odds ratio implies at this baseline."""
    risk = risk_from_odds_ratio(odds_ratio, baseline_risk)
    return _from_new_risk(
        odds_ratio,
        baseline_risk,
        lambda risk: risk / baseline_risk,
        "Divide the new risk by the baseline risk.",
        f"The risk ratio is {risk:#.4g} / {baseline_risk:.3g} = {risk / baseline_risk:#.3g}.",
        RATIO,
    ).also(
        {
            "or-read-as-rr": odds_ratio,
            "rr-inverted": baseline_risk / risk,
            "rr-is-difference": risk - baseline_risk,
        }
    )


def risk_difference_after(odds_ratio: float, baseline_risk: float) -> Numeric:
    """The new risk minus the baseline risk, as a proportion."""
    gap = risk_from_odds_ratio(odds_ratio, baseline_risk) - baseline_risk
    return _from_new_risk(
        odds_ratio,
        baseline_risk,
        lambda risk: risk - baseline_risk,
        "Subtract the baseline risk from the new risk.",
        f"Subtracting {baseline_risk:.3g} leaves {gap:#.3g}, or {100 * gap:.1f} percentage points.",
        DIFFERENCE,
    ).also({"difference-reversed": -gap, "percent-for-proportion": 100 * gap})


def number_needed_after(odds_ratio: float, baseline_risk: float) -> Numeric:
    """The number needed to treat that an odds ratio implies at this baseline."""
    direct = number_needed_to_treat(risk_from_odds_ratio(odds_ratio, baseline_risk), baseline_risk)
    return (
        _from_new_risk(
            odds_ratio,
            baseline_risk,
            lambda risk: 1 / abs(risk - baseline_risk),
            direct.hints[-1],
            direct.working,
            Range(),
        )
        .also(direct.mistakes)
        .but(also_right=direct.also_right)
    )


def number_needed_to_treat(treated_risk: float, baseline_risk: float) -> Numeric:
    """Unrounded, or rounded up to a whole person as is the custom."""
    gap = abs(treated_risk - baseline_risk)
    odds_gap = abs(treated_risk / (1 - treated_risk) - baseline_risk / (1 - baseline_risk))
    return Numeric(
        1 / gap,
        {
            "nnt-is-difference": gap,
            "nnt-from-odds": 1 / odds_gap,
            "nnt-from-treated": 1 / treated_risk,
            "nnt-from-points": 1 / (100 * gap),
            "nnt-negative": -1 / gap,
        },
        also_right=[ceil(round(1 / gap, 9))],
        rounded=rounded_early(lambda p, q: 1 / abs(p - q), treated_risk, baseline_risk),
        hints=[
            "Out of 100 people, how many outcomes does the treatment change?",
            "Divide 1 by the size of the risk difference, written as a proportion.",
        ],
        working=f"The risks differ by {gap:#.3g}, so one outcome changes for every "
        f"1 / {gap:#.3g} = {1 / gap:.3g} people.",
    )


def _from_new_risk(
    odds_ratio: float,
    baseline_risk: float,
    last_step: Callable[[float], float],
    hint: str,
    working: str,
    within: Range,
) -> Numeric:
    """A question one step beyond `risk_after`, through which that one's slips carry."""
    first = risk_after(odds_ratio, baseline_risk)
    (risk,) = first.right_answer()
    carried = ("risk-times-or", "risk-stops-at-odds", "risk-half-converted")
    wrong = {mistake.id: number for mistake, (number,) in first.wrong_answers()}
    slips = {
        name: wrong[name] for name in carried if wrong.get(name, baseline_risk) != baseline_risk
    }
    return Numeric(
        last_step(risk),
        {name: last_step(number) for name, number in slips.items()} | {"stops-at-new-risk": risk},
        rounded=rounded_early(last_step, risk),
        within=within,
        hints=[
            "You need two risks, and you have only the baseline. Find the other first.",
            "Turn the baseline risk into odds, multiply by the odds ratio, and turn back.",
            hint,
        ],
        working=f"{first.working} {working}",
    )
