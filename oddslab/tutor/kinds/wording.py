"""Questions about saying what a ratio means, and choices that depend on a student's numbers."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from oddslab.tutor.numeric import Numeric, Range
from oddslab.tutor.questions import RIGHT, Choice, Options, Question, Sentence
from oddslab.tutor.working.formulas import Formula
from oddslab.tutor.working.steps import Steps

PERCENT = Formula(
    "100 * (t - 1)",
    typical={
        "pct-is-or": "100 * t",
        "pct-reciprocal": ("100 * (1 - 1 / t)", "100 * (1 / t - 1)"),
        "pct-stops-at-ratio": "t",
    },
    plausible={"pct-from-beta": "100 * log(t)"},
)
PERCENTAGE = Range(
    null=0,
    is_percentage=True,
    last_steps=(
        Formula("x", typical={"pct-sign": "-x"}),
        Formula("x", typical={"proportion-for-percent": "x / 100"}),
    ),
)
PERCENT_HINT = "Subtract 1 from the ratio, and multiply by 100."


def percent_change(ratio: float) -> Numeric:
    """By how many per cent a ratio is above 1. Below 1, the answer is negative."""
    return Numeric.from_method(
        PERCENT.of(t=ratio),
        lambda change: (
            f"100 × ({ratio:#.4g} − 1) = {change:.3g}: "
            f"{abs(change):.0f}% {'higher' if change > 0 else 'lower'}."
        ),
        within=PERCENTAGE,
        hints=["A ratio of 1 is no change, and a ratio of 1.2 is 20% higher.", PERCENT_HINT],
    )


def choice_from(
    options: Callable[..., Options], *numbers: Numeric | float, **fields: Any
) -> Choice:
    """A choice whose right option depends on these numbers, or on these questions' answers.

    `options` is given the numbers. A student who got them wrong earlier is judged on their own.
    """

    def read(steps: Steps) -> Options:
        found = [x.work(steps) if isinstance(x, Numeric) else [steps.retrace(x)] for x in numbers]
        return options(*(number for each in found for number in each))

    def method(steps: Steps) -> str:
        return next(text for text, mistake in read(steps).items() if mistake is RIGHT)

    return Choice(read(Steps()), method=method, **fields)


def words(options: Options) -> Choice:
    """A sentence's slot. Its options are sorted, so that their order gives nothing away."""
    return Choice(dict(sorted(options.items(), key=lambda option: option[0])), lettered=False)


def as_reported(ratio: Numeric) -> Numeric:
    """A sentence's slot for a ratio or its limits, which are usually given to two decimals."""
    return ratio.but(decimals=2)


def measure_slot() -> Choice:
    return words({"odds": RIGHT, "risk": "say-likely", "log-odds": "say-log-odds"})


def claim_slot(randomised: bool) -> Choice:
    return words(
        {"cause and effect": RIGHT, "association only": "say-too-timid"}
        if randomised
        else {"association only": RIGHT, "cause and effect": "say-causal"}
    )


def sentence(template: str, slots: Mapping[str, Question], hints: Sequence[str]) -> Sentence:
    """A sentence whose working is the sentence itself, rightly filled in."""
    question = Sentence(template, slots, hints=hints)
    return question.but(working=question.describe(question.right_answer()))


def odds_ratio_sentence(
    size: Numeric,
    *,
    outcome: str,
    group: str,
    reference: str,
    not_reference: Sequence[str] = ("the whole sample",),
    covariates: str = "age",
    adjusted: bool = False,
    randomised: bool = False,
) -> Sentence:
    """The sentence that reports the odds ratio which the question `size` asks for.

    `covariates` names what was held constant or, if not `adjusted`, what might have been.
    """
    (ratio,) = size.right_answer()
    crude, held = "with nothing held constant", f"holding {covariates} constant"
    as_percent = {"say-percent-for-ratio": round(100 * abs(ratio - 1))}
    return sentence(
        f"{{adjustment}}, {group} had {{direction}} {{measure}} of {outcome} than {{reference}}: "
        "{size} times the {measure}. The study's design supports a claim of {claim}.",
        {
            "adjustment": words(
                {held: RIGHT, crude: "say-unadjusted"}
                if adjusted
                else {crude: RIGHT, held: "say-adjusted"}
            ),
            "direction": choice_from(_direction, size, lettered=False),
            "measure": measure_slot(),
            "reference": words(
                {reference: RIGHT} | dict.fromkeys(not_reference, "say-wrong-reference")
            ),
            "size": as_reported(size).but(mistakes={**size.mistakes, **as_percent}),
            "claim": claim_slot(randomised),
        },
        [
            "Start from the odds ratio. Above 1 means higher odds, and below 1 means lower odds.",
            "Something is held constant only if the comparison is between people who are the same "
            "in that way. One study shows a cause only if it was randomised.",
        ],
    )


def interval_verdict(limits: Sequence[float]) -> Choice:
    """What a 95% interval for an odds ratio lets one conclude."""
    low, high = limits
    return choice_from(
        _conclusions,
        low,
        high,
        hints=[
            "An odds ratio of 1 means no association. Is 1 inside the interval?",
            "Every value inside the interval is compatible with the data. Look at both ends.",
        ],
        working=f"The interval from {low:.2f} to {high:.2f} "
        + (
            "includes 1, but it also includes lower odds and higher odds. It settles nothing "
            "about the direction, and it doesn't show that the odds are equal."
            if low <= 1 <= high
            else f"lies wholly {'above' if low > 1 else 'below'} 1, the value for no association."
        ),
    )


def interval_sentence(
    size: Numeric,
    limits: Numeric,
    *,
    method: str | None,
    outcome: str,
    group: str,
    reference: str,
    randomised: bool = False,
) -> Sentence:
    """The sentence that reports an odds ratio with its "Wald" or "profile" limits.

    Where `limits` accepts either, `method` is None and the sentence has no slot for it.
    """
    methods = {"Wald": "ci-mislabelled", "profile": "ci-mislabelled"}
    return sentence(
        f"Compared with {reference}, {group} had {{size}} times the {{measure}} of {outcome} "
        f"(95% interval {{limits}}{', by the {method} method' if method else ''}). "
        "The interval {evidence} the value for no association. "
        "The study's design supports a claim of {claim}.",
        {
            "size": as_reported(size),
            "measure": measure_slot(),
            "limits": as_reported(limits),
            **({"method": words({**methods, method: RIGHT})} if method else {}),
            "evidence": choice_from(_evidence, limits, lettered=False),
            "claim": claim_slot(randomised),
        },
        [
            "Give the limits as a list, with the lower one first."
            + (" Check which method made them." if method else ""),
            "An odds ratio of 1 means no association. One study shows a cause only if it was "
            "randomised.",
        ],
    )


def _direction(ratio: float) -> Options:
    right = "higher" if ratio > 1 else "lower"
    return {"higher": "say-direction", "lower": "say-direction", right: RIGHT}


def _evidence(low: float, high: float) -> Options:
    if min(low, high) <= 1 <= max(low, high):
        return {"excludes": "ci-null-zero", "includes": RIGHT}
    return {"excludes": RIGHT, "includes": "ci-excludes-one"}


def _conclusions(low: float, high: float) -> Options:
    covers = min(low, high) <= 1 <= max(low, high)
    return {
        "The data are evidence of an association, at the 5% level": (
            "ci-null-zero" if covers else RIGHT
        ),
        "The data show that the two groups have the same odds": (
            "ci-no-effect" if covers else "ci-excludes-one"
        ),
        "The data don't show which group has the higher odds": (
            RIGHT if covers else "ci-excludes-one"
        ),
    }
