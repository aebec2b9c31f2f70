"""Questions about writing up an analysis, and about refereeing someone else's."""

from collections.abc import Mapping
from math import log, sqrt

from oddslab.tutor.kinds.comparison import Comparison
from oddslab.tutor.kinds.marginal import Population, standardised_risk
from oddslab.tutor.kinds.models import interval, odds_ratio
from oddslab.tutor.kinds.wording import as_reported, odds_ratio_sentence, sentence, words
from oddslab.tutor.questions import RIGHT, Choice, Sentence

_VERDICTS = {
    "sound": "Nothing: the sentence is sound",
    "outcome": "It names an outcome that was not measured",
    "measure": "It describes a number as something that it isn't",
    "cause": "It claims a cause that the design can't show",
    "certainty": "It claims more than the interval allows",
}
# The verdict that each mistake deserves, when it is an author who makes it.
_FAULTS = {
    None: "sound",
    "outcome-misnamed": "outcome",
    "say-likely": "measure",
    "say-increase-by": "measure",
    "intercept-called-or": "measure",
    "say-causal": "cause",
    "ci-no-effect": "certainty",
}
_REFEREE_HINTS = [
    "Check what the study measured, and whether anyone assigned the exposure at random.",
    "Check whether each number is about odds or risks. Then look at both ends of its interval.",
]


def results_paragraph(
    pair: Comparison,
    people: Population,
    *,
    outcome: str,
    group: str,
    reference: str,
    covariates: str,
) -> Sentence:
    """An adjusted odds ratio from observational data, with its limits and standardised risks."""
    shared = odds_ratio_sentence(
        odds_ratio(pair),
        outcome=outcome,
        group=group,
        reference=reference,
        covariates=covariates,
        adjusted=True,
    ).slots
    slots = {
        "adjustment": shared["adjustment"],
        "size": shared["size"],
        "measure": shared["measure"],
        "limits": as_reported(interval(pair, ci="wald")),
        "risk": standardised_risk(people),
        "reference_risk": standardised_risk(people.reversed()),
        "claim": shared["claim"],
    }
    return sentence(
        f"Compared with {reference}, and {{adjustment}}, {group} had {{size}} times the "
        f"{{measure}} of {outcome} (95% Wald interval {{limits}}). Standardised to the whole "
        f"sample, the risk was {{risk}} for {group} and {{reference_risk}} for {reference}. "
        "The study's design supports a claim of {claim}.",
        slots,
        [
            "The odds ratio and its limits come from the adjusted model's row for the exposure.",
            "For each risk, give everyone that exposure, predict, and take the mean.",
        ],
    )


def referee_sentence(mistake: str | None) -> Choice:
    """What is wrong with a sentence whose author made this mistake, or none."""
    return Choice(
        {_VERDICTS[verdict]: slip for verdict, slip in _verdicts(mistake).items()},
        hints=_REFEREE_HINTS,
        working=f"{_VERDICTS[_FAULTS[mistake]]}.",
    )


def referee_manuscript(mistakes: Mapping[str, str | None]) -> Sentence:
    """A one-word verdict on each labelled part of a manuscript, from the mistake made there."""
    return Sentence(
        "Verdicts. " + "; ".join(f"{label}: {{{label}}}" for label in mistakes) + ".",
        {label: words(_verdicts(mistake)) for label, mistake in mistakes.items()},
        hints=_REFEREE_HINTS,
    )


def not_wald(rows: Mapping[str, tuple[float, float, float]]) -> Choice:
    """Which one of these odds ratios, each with its limits, has no Wald interval."""
    middles = {name: sqrt(low * high) for name, (_, low, high) in rows.items()}
    odd = max(rows, key=lambda name: abs(log(middles[name] / rows[name][0])))
    estimate, low, high = rows[odd]
    return Choice(
        {name: RIGHT if name == odd else "wald-check-scale" for name in rows},
        hints=[
            "On a log axis, a Wald interval has its estimate exactly in the middle.",
            "For each row, compare estimate / lower with upper / estimate.",
        ],
        working=f"In that row estimate / lower is {estimate / low:.2f}, but upper / estimate is "
        f"{high / estimate:.2f}. In the others, the two agree apart from rounding.",
    )


def _verdicts(mistake: str | None) -> dict[str, str | None]:
    # To pass a faulty sentence is to make its author's mistake.
    wrong = "referee-wrong-fault" if mistake else "referee-false-alarm"
    return {**dict.fromkeys(_VERDICTS, wrong), "sound": mistake, _FAULTS[mistake]: RIGHT}
