"""Questions about saying what a ratio means."""

from collections.abc import Mapping, Sequence

from oddslab.tutor.mistakes import MistakeName
from oddslab.tutor.questions import RIGHT, Choice, Numeric, Sentence
from oddslab.tutor.tolerance import rounded_early


def percent_change(ratio: float) -> Numeric:
    """By how many per cent a ratio is above 1. Below 1, the answer is negative."""
    change = 100 * (ratio - 1)
    return Numeric(
        change,
        {
            "pct-is-or": 100 * ratio,
            "pct-sign": -change,
            "pct-reciprocal": 100 * (1 - 1 / ratio),
            "proportion-for-percent": ratio - 1,
            "pct-stops-at-ratio": ratio,
        },
        rounded=rounded_early(lambda ratio: 100 * (ratio - 1), ratio),
        hints=[
            "A ratio of 1 is no change. How far from 1 is this one?",
            "Subtract 1 from the ratio, and multiply by 100.",
        ],
        working=f"100 × ({ratio:#.4g} − 1) = {change:.3g}: "
        f"{abs(change):.0f}% {'higher' if change > 0 else 'lower'}.",
    )


def words(options: Mapping[str, MistakeName | None]) -> Choice:
    """A sentence's slot. Its options are sorted, so that their order gives nothing away."""
    return Choice(dict(sorted(options.items(), key=lambda option: option[0])), lettered=False)


def as_reported(ratio: Numeric) -> Numeric:
    """A sentence's slot for a ratio, which is usually reported to two decimal places."""
    return ratio.but(also_right=[*ratio.also_right, round(ratio.right_answer()[0], 2)])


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
    slots: dict[str, Choice | Numeric] = {
        "adjustment": words(
            {held: RIGHT, crude: "say-unadjusted"}
            if adjusted
            else {crude: RIGHT, held: "say-adjusted"}
        ),
        "direction": words(
            {"higher": RIGHT, "lower": "say-direction"}
            if ratio > 1
            else {"lower": RIGHT, "higher": "say-direction"}
        ),
        "measure": words({"odds": RIGHT, "risk": "say-likely", "log-odds": "say-log-odds"}),
        "reference": words(
            {reference: RIGHT} | dict.fromkeys(not_reference, "say-wrong-reference")
        ),
        "size": as_reported(size).but(
            mistakes={**size.mistakes, "say-percent-for-ratio": round(100 * abs(ratio - 1))},
        ),
        "claim": words(
            {"cause and effect": RIGHT, "association only": "say-too-timid"}
            if randomised
            else {"association only": RIGHT, "cause and effect": "say-causal"}
        ),
    }
    sentence = Sentence(
        f"{{adjustment}}, {group} had {{direction}} {{measure}} of {outcome} than {{reference}}: "
        "{size} times the {measure}. The study's design supports a claim of {claim}.",
        slots,
        hints=[
            "Start from the odds ratio. What was divided by what, and is it above or below 1?",
            "Which variables went into the calculation? Did anyone assign people to the groups?",
        ],
    )
    return sentence.but(working=sentence.describe(sentence.right_answer()))
