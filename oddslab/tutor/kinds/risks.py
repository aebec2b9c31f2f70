"""Questions that turn an odds ratio and a baseline risk back into people."""

from collections.abc import Callable
from math import ceil

from oddslab.stats.scales import risk_from_odds_ratio
from oddslab.tutor.kinds.ranges import DIFFERENCE, PROBABILITY, RISK_RATIO
from oddslab.tutor.numeric import Numeric, Range
from oddslab.tutor.working.formulas import Formula
from oddslab.tutor.working.steps import Steps

_NEW_ODDS = Formula(
    "q / (1 - q) * t",
    typical={
        "risk-no-baseline": "t",
        "risk-half-converted": "q * t",
        "risk-or-reversed": "odds(q) / t",
    },
    plausible={
        "odds-against": "t / odds(q)",
        "odds-wrong-way": "q / (1 + q) * t",
        "exponentiated-twice": "odds(q) * exp(t)",
        "log-for-ratio": "odds(q) * log(t)",
        "odds-from-percent": "odds(100 * q) * t",
    },
)
_NEW_RISK = Formula(
    "o / (1 + o)",
    typical={"risk-times-or": "q * t", "risk-stops-at-odds": "o", "missing-brackets": "o / 1 + o"},
    plausible={
        "prob-wrong-way": "o / (1 - o)",
        "odds-read-as-log-odds": "expit(o)",
        "risk-adds-or": ("q + (t - 1)", "expit(logit(q) + t)"),
    },
)
_RATIO = Formula(
    "p / q",
    "t / (1 - q + q * t)",
    typical={"or-read-as-rr": "t", "rr-is-difference": "p - q", "stops-at-new-risk": "p"},
)
_GAP = Formula(
    "p - q",
    typical={"stops-at-new-risk": "p"},
    plausible={"difference-of-odds": "odds(p) - odds(q)", "difference-is-ratio": "p / q"},
)
_NEEDED = Formula(
    "1 / abs(p - q)",
    "1 / (h - l)",
    typical={
        "nnt-is-difference": "abs(p - q)",
        "nnt-from-odds": "1 / abs(odds(p) - odds(q))",
        "nnt-from-treated": ("1 / p", "1 / q"),
    },
    plausible={
        "nnt-from-ratio": (
            "1 / abs(1 - p / q)",
            "q / p",
            "p / q",
            "1 / abs(1 - odds(p) / odds(q))",
        ),
        "stops-at-new-risk": "p",
    },
)
_PEOPLE = Range(
    last_steps=(
        Formula("x", typical={"nnt-negative": "-x"}),
        Formula(
            "x",
            typical={"nnt-from-points": "x / 100"},
            plausible={"percent-for-proportion": "100 * x"},
        ),
    )
)
_ONE_OVER_GAP = "Divide 1 by the size of the risk difference, written as a proportion."


def risk_after(odds_ratio: float, baseline_risk: float) -> Numeric:
    """The risk of someone whose odds are `odds_ratio` times those at the baseline."""
    return Numeric.from_method(
        lambda steps: _risks(steps, odds_ratio, baseline_risk)["p"],
        lambda _: _working(odds_ratio, baseline_risk),
        within=PROBABILITY,
        hints=[
            "An odds ratio multiplies odds, so turn the baseline risk into odds first.",
            "Multiply those odds by the odds ratio.",
            "Turn the new odds back into a risk: odds / (1 + odds).",
        ],
    )


def risk_ratio_after(odds_ratio: float, baseline_risk: float) -> Numeric:
    """The risk ratio that an odds ratio implies at this baseline."""
    return _from_new_risk(
        odds_ratio,
        baseline_risk,
        _RATIO,
        "Divide the new risk by the baseline risk.",
        lambda x: f"The risk ratio is {x * baseline_risk:#.4g} / {baseline_risk:.3g} = {x:#.3g}.",
    ).but(within=RISK_RATIO)


def risk_difference_after(odds_ratio: float, baseline_risk: float) -> Numeric:
    """The new risk minus the baseline risk, as a proportion."""
    return _from_new_risk(
        odds_ratio,
        baseline_risk,
        _GAP,
        "Subtract the baseline risk from the new risk.",
        lambda gap: (
            f"Subtracting {baseline_risk:.3g} leaves {gap:#.3g}, "
            f"or {100 * gap:.1f} percentage points."
        ),
    ).but(within=DIFFERENCE)


def number_needed_after(odds_ratio: float, baseline_risk: float) -> Numeric:
    """The number needed to treat that an odds ratio implies at this baseline."""
    return _or_rounded_up(
        _from_new_risk(odds_ratio, baseline_risk, _needed, _ONE_OVER_GAP, _one_in)
    )


def number_needed_to_treat(treated_risk: float, baseline_risk: float) -> Numeric:
    """Unrounded, or rounded up to a whole person as is the custom."""
    question = Numeric.from_method(
        lambda steps: _needed(steps, p=steps.given(treated_risk), q=steps.given(baseline_risk)),
        _one_in,
        hints=["First find the difference between the two risks.", _ONE_OVER_GAP],
    )
    return _or_rounded_up(question)


def _risks(steps: Steps, odds_ratio: float, baseline_risk: float) -> dict[str, float]:
    values = {"t": steps.given(odds_ratio), "q": steps.given(baseline_risk)}
    return values | {"p": _NEW_RISK(steps, o=_NEW_ODDS(steps, **values), **values)}


def _needed(steps: Steps, p: float, q: float, **_: float) -> float:
    return _NEEDED(steps, p=p, q=q, h=max(p, q), l=min(p, q))


def _or_rounded_up(question: Numeric) -> Numeric:
    (people,) = question.right_answer()
    return question.but(also_right=[ceil(round(people, 9))], within=_PEOPLE)


def _one_in(people: float) -> str:
    gap = f"{1 / people:#.3g}"
    return (
        f"The risks differ by {gap}, so one outcome changes for every "
        f"1 / {gap} = {people:.3g} people."
    )


def _working(odds_ratio: float, baseline_risk: float) -> str:
    odds = baseline_risk / (1 - baseline_risk)
    risk = risk_from_odds_ratio(odds_ratio, baseline_risk=baseline_risk)
    return (
        f"A risk of {baseline_risk:.3g} is odds of {odds:#.3g}. Multiplied by {odds_ratio:.4g} "
        f"they are {odds * odds_ratio:#.3g}, which is a risk of {risk:#.3g}."
    )


def _from_new_risk(
    odds_ratio: float,
    baseline_risk: float,
    last_step: Callable[..., float],
    hint: str,
    working: Callable[[float], str],
) -> Numeric:
    """A question one step beyond `risk_after`."""
    return Numeric.from_method(
        lambda steps: last_step(steps, **_risks(steps, odds_ratio, baseline_risk)),
        lambda answer: f"{_working(odds_ratio, baseline_risk)} {working(answer)}",
        hints=[
            "You need two risks, and you have only the baseline. Find the other first.",
            "Turn the baseline risk into odds, multiply by the odds ratio, and turn back.",
            hint,
        ],
    )
