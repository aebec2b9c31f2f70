"""What each kind of quantity can be, and how the last step of finding it goes wrong."""

from oddslab.tutor.numeric import Range
from oddslab.tutor.working.formulas import Formula

_NOT_NEGATIVE = "A ratio of risks or odds can't be negative. Find the step where yours became so."
_COMPLEMENT = Formula("x", plausible={"prob-complement": "1 - x"})
_PERCENT = {"percent-for-proportion": "100 * x"}


def _ratio(reversal: str, log: str = "") -> Range:
    """`log` names the typical mistake of stopping at the logarithm, where the working has one."""
    scale = Formula(
        "x",
        typical={log: "log(x)"} if log else {},
        plausible={"percent-for-odds-ratio": "100 * (x - 1)", "exponentiated-twice": "exp(x)"}
        | ({} if log else {"log-for-ratio": "log(x)"}),
    )
    reverse = Formula("x", typical={reversal: "1 / x"}, plausible={"ratio-negated": "-1 / x"})
    return Range(0, reminder=_NOT_NEGATIVE, null=1, last_steps=(reverse, scale))


TABLE_RATIO = _ratio("or-inverted")
RATIO = _ratio("or-inverted", log="beta-as-or")
RISK_RATIO = _ratio("rr-inverted")
RATIO_OF_RATIOS = _ratio("ror-inverted", log="ror-is-log")
# The last steps of an interval work on both limits together, so its own method has them.
LIMITS = Range(0, reminder=_NOT_NEGATIVE, null=1, last_steps=())

PROBABILITY = Range(
    0,
    1,
    "A probability lies between 0 and 1. Check whether yours is odds, log-odds or a percentage.",
    last_steps=(
        _COMPLEMENT,
        Formula(
            "x",
            typical=_PERCENT,
            plausible={
                "prob-is-odds": "odds(x)",
                "prob-is-log-odds": "logit(x)",
                "prob-double-expit": "expit(x)",
            },
        ),
    ),
)
ODDS = Range(
    0,
    reminder="Odds can't be negative. Find the step where yours became so.",
    last_steps=(
        Formula("x", typical={"odds-against": "1 / x"}),
        Formula("x", typical={"odds-is-prob": "x / (1 + x)", "odds-is-log-odds": "log(x)"}),
    ),
)
LOG_ODDS = Range(
    null=0,
    last_steps=(
        Formula("x", typical={"log-odds-sign": "-x"}),
        Formula(
            "x",
            typical={"log-odds-is-odds": "exp(x)"},
            plausible={"log-base-10": "x / log(10)", "log-odds-is-prob": "expit(x)"},
        ),
    ),
)
LOG_RATIO = Range(
    null=0,
    last_steps=(
        Formula("x", typical={"beta-sign": "-x"}),
        Formula("x", typical={"or-for-beta": "exp(x)"}, plausible={"log-base-10": "x / log(10)"}),
    ),
)
DIFFERENCE = Range(
    -1,
    1,
    "Two risks can't differ by more than 1. Write each risk as a proportion, and then subtract.",
    null=0,
    last_steps=(
        Formula("x", typical={"difference-reversed": "-x"}),
        Formula("x", typical=_PERCENT),
    ),
)
SPREAD = Range(
    0,
    reminder="A standard error can't be negative.",
    last_steps=(
        Formula(
            "x", typical={"se-is-variance": "x ** 2"}, plausible={"se-exponentiated": "exp(x)"}
        ),
    ),
)
