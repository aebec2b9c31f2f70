"""Questions about one group's chance, as a count, a probability, odds or log-odds."""

from math import exp

from oddslab.tutor.kinds.groups import Group, read_group
from oddslab.tutor.kinds.ranges import LOG_ODDS, ODDS, PROBABILITY
from oddslab.tutor.numeric import Numeric
from oddslab.tutor.working.formulas import Formula, expit
from oddslab.tutor.working.steps import Steps

_RISK = Formula(
    "a / (a + b)",
    typical={"prob-is-odds": "a / b", "prob-complement": "b / (a + b)"},
    plausible={"upside-down": "(a + b) / a", "risk-is-count": "a"},
)
_ODDS = Formula(
    "p / (1 - p)",
    "a / b",
    "a / (n - a)",
    typical={"odds-is-prob": "p", "odds-wrong-way": "p / (1 + p)", "missing-brackets": "p / 1 - p"},
    plausible={"prob-complement": "1 - p", "odds-from-percent": "100 * p / (1 - 100 * p)"},
)
_LOG_ODDS = Formula(
    "log(p / (1 - p))",
    "log(a / b)",
    "log(p) - log(1 - p)",
    typical={
        "log-of-prob": "log(p)",
        "log-base-10": "log10(odds(p))",
        "logit-wrong-way": "expit(p)",
    },
    plausible={"odds-wrong-way": "log(p / (1 + p))", "logit-of-odds": "logit(odds(p))"},
)
_FROM_ODDS = Formula(
    "o / (1 + o)",
    typical={
        "prob-is-odds": "o",
        "prob-complement": "1 / (1 + o)",
        "prob-is-reciprocal": "1 / o",
        "odds-read-as-log-odds": "expit(o)",
        "missing-brackets": "o / 1 + o",
        "prob-wrong-way": "o / (1 - o)",
    },
)
_EXP = Formula("exp(l)", typical={"log-base-10": "10 ** l"})
INVERSE_LOGIT = Formula(
    "exp(l) / (1 + exp(l))",
    "1 / (1 + exp(-l))",
    typical={
        "prob-stops-at-odds": "exp(l)",
        "prob-sign": "expit(-l)",
        "prob-is-log-odds": "l",
        "missing-brackets": "exp(l) / 1 + exp(l)",
        "log-odds-read-as-odds": "l / (1 + l)",
    },
    plausible={
        "prob-wrong-way": "exp(l) / (1 - exp(l))",
        "log-base-10": "10 ** l / (1 + 10 ** l)",
        "exponentiated-twice": "expit(exp(l))",
    },
)
_COUNT = Formula("n * p", typical={"count-is-probability": "p"})

TO_PROBABILITY = "`np.exp` gives the odds. The probability is then odds / (1 + odds)."


def risk(group: Group) -> Numeric:
    """The share of the group that has the outcome."""

    def method(steps: Steps) -> float:
        return _RISK(steps, **read_group(steps, group))

    return Numeric.from_method(
        method,
        lambda p: f"{group.events:,} out of {group.total:,} is {p:#.3g}.",
        within=PROBABILITY,
        hints=[
            "A risk, or probability, is a share of the whole group.",
            "Divide the number with the outcome by the number in the group.",
        ],
    )


def odds(chance: Group | float) -> Numeric:
    """The odds in a group, or from a probability."""
    if isinstance(chance, Group):
        fraction = f"{chance.events:,} / {chance.others:,}"
        recipe = "Divide the number with the outcome by the number without it."
    else:
        fraction = f"{chance:.4g} / {1 - chance:.4g}"
        recipe = (
            "If the probability is p, the share without the outcome is 1 − p. Divide p by that."
        )
    return Numeric.from_method(
        lambda steps: _ODDS(steps, **_read(steps, chance)),
        lambda odds: f"The odds are {fraction} = {odds:#.3g}.",
        within=ODDS,
        hints=["Odds compare those who have the outcome with those who don't.", recipe],
    )


def log_odds(chance: Group | float) -> Numeric:
    """The log-odds in a group, or from a probability."""
    return Numeric.from_method(
        lambda steps: _LOG_ODDS(steps, **_read(steps, chance)),
        lambda x: f"The odds are {exp(x):#.4g}, and their natural log is {x:#.3g}.",
        within=LOG_ODDS,
        hints=["Find the odds first.", "Then take their natural logarithm, with `np.log`."],
    )


def probability_from_odds(odds: float) -> Numeric:
    return Numeric.from_method(
        _FROM_ODDS.of(o=odds),
        lambda p: f"{odds:.4g} / (1 + {odds:.4g}) = {p:#.3g}.",
        within=PROBABILITY,
        hints=[
            "Odds of 3 mean 3 people with the outcome for each 1 without. That is 3 out of 4.",
            "The probability is odds / (1 + odds).",
        ],
    )


def odds_from_log_odds(log_odds: float) -> Numeric:
    return Numeric.from_method(
        _EXP.of(l=log_odds),
        lambda odds: f"The odds are exp({log_odds:.4g}) = {odds:#.3g}.",
        within=ODDS,
        hints=["You need to undo a natural log.", "Apply `np.exp` to the log-odds."],
    )


def probability_from_log_odds(log_odds: float) -> Numeric:
    return Numeric.from_method(
        INVERSE_LOGIT.of(l=log_odds),
        lambda _: from_log_odds(log_odds),
        within=PROBABILITY,
        hints=[
            "Go in two steps: from log-odds to odds, and from odds to probability.",
            TO_PROBABILITY,
        ],
    )


def expected_count(log_odds: float, total: int) -> Numeric:
    """How many of `total` people have the outcome: unrounded, or to the nearest person."""
    chance = INVERSE_LOGIT.of(l=log_odds)
    return Numeric.from_method(
        lambda steps: _COUNT(steps, n=total, p=chance(steps)),
        lambda n: f"{from_log_odds(log_odds)} Out of {total:,} people, that is about {n:,.0f}.",
        decimals=0,
        hints=[
            "First find the probability, which is the share of people who have the outcome.",
            TO_PROBABILITY,
            "Multiply the probability by the number of people.",
        ],
    )


def from_log_odds(log_odds: float) -> str:
    """The working from log-odds to a probability, in words."""
    odds, p = exp(log_odds), expit(log_odds)
    return f"Log-odds of {log_odds:.4g} are odds of {odds:#.4g}, a probability of {p:#.3g}."


def _read(steps: Steps, chance: Group | float) -> dict[str, float]:
    if isinstance(chance, Group):
        counts = read_group(steps, chance)
        return counts | {"n": counts["a"] + counts["b"]}
    p = steps.given(chance)
    return {"p": p, "a": 100 * p, "b": 100 - 100 * p, "n": 100}
