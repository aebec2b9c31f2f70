"""Questions that turn an odds ratio and a baseline risk back into people."""

from math import ceil

from oddslab.stats.scales import risk_from_odds_ratio
from oddslab.tutor.kinds.ranges import PROBABILITY
from oddslab.tutor.questions import Numeric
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
        f"{odds_ratio:.3g} they are {odds:#.3g}, which is a risk of {risk:#.3g}.",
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
            "difference-reversed": -1 / gap,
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
