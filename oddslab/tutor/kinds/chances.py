"""Questions about one group's chance, as a count, a probability, odds or log-odds."""

from collections.abc import Sequence
from math import exp, log, log10

from scipy.special import expit

from oddslab.tutor.kinds.groups import Group
from oddslab.tutor.kinds.ranges import ODDS, PROBABILITY
from oddslab.tutor.questions import Numeric
from oddslab.tutor.tolerance import rounded_early


def count_without(group: Group) -> Numeric:
    """How many of the group did not have the outcome."""
    return Numeric(
        group.others,
        {"count-other-outcome": group.events, "count-is-total": group.total},
        exact=True,
        hints=["Everyone either had the outcome or did not.", "Subtract from the group's total."],
        working=f"{group.total:,} − {group.events:,} = {group.others:,}.",
    )


def risk(group: Group) -> Numeric:
    return Numeric(
        group.risk,
        {
            "prob-is-odds": group.odds,
            "prob-complement": 1 - group.risk,
            "percent-for-proportion": 100 * group.risk,
        },
        within=PROBABILITY,
        hints=[
            "A risk, or probability, is a share of the whole group.",
            "Divide the number with the outcome by the number in the group.",
        ],
        working=f"{group.events:,} out of {group.total:,} is {group.risk:#.3g}.",
    )


def odds(chance: Group | float) -> Numeric:
    """The odds in a group, or from a probability."""
    p = chance.risk if isinstance(chance, Group) else chance
    if isinstance(chance, Group):
        fraction = f"{chance.events:,} / {chance.others:,}"
        recipe = "Divide the number with the outcome by the number without it."
    else:
        fraction = f"{p:.4g} / {1 - p:.4g}"
        recipe = "If the probability is p, the share without the outcome is 1 − p. Divide."
    return Numeric(
        p / (1 - p),
        _odds_slips(p),
        rounded=rounded_early(lambda p: p / (1 - p), p),
        within=ODDS,
        hints=["Odds compare those who have the outcome with those who don't.", recipe],
        working=f"The odds are {fraction} = {p / (1 - p):#.3g}.",
    )


def odds_in_each(groups: Sequence[Group]) -> Numeric:
    """The odds in several groups, in order."""
    slips = [_odds_slips(group.risk) for group in groups]
    fractions = [f"{group.events:,} / {group.others:,} = {group.odds:#.3g}" for group in groups]
    return Numeric(
        [group.odds for group in groups],
        {name: [one[name] for one in slips] for name in slips[0]},
        rounded=[[round(group.odds, 2) for group in groups]],
        within=ODDS,
        hints=[
            "Arithmetic on a column works on every row at once.",
            "Subtract one column from another to count those without the outcome. Then divide.",
        ],
        working=f"The odds are {'; '.join(fractions)}.",
    )


def log_odds(chance: Group | float) -> Numeric:
    """The log-odds in a group, or from a probability."""
    p = chance.risk if isinstance(chance, Group) else chance
    odds = p / (1 - p)
    return Numeric(
        log(odds),
        {
            "log-odds-is-odds": odds,
            "log-odds-sign": -log(odds),
            "log-of-prob": log(p),
            "log-base-10": log10(odds),
            "logit-wrong-way": expit(p),
        },
        rounded=rounded_early(log, odds) + rounded_early(lambda p: log(p / (1 - p)), p),
        hints=["Find the odds first.", "Then take their natural logarithm, with `np.log`."],
        working=f"The odds are {odds:#.4g}, and their natural log is {log(odds):#.3g}.",
    )


def probability_from_odds(odds: float) -> Numeric:
    p = odds / (1 + odds)
    backwards = {"prob-wrong-way": odds / (1 - odds)} if odds != 1 else {}
    return Numeric(
        p,
        {
            "prob-is-odds": odds,
            "prob-complement": 1 - p,
            "percent-for-proportion": 100 * p,
            "prob-is-reciprocal": 1 / odds,
            "odds-read-as-log-odds": expit(odds),
            "missing-brackets": 2 * odds,
        }
        | backwards,
        rounded=rounded_early(lambda odds: odds / (1 + odds), odds),
        within=PROBABILITY,
        hints=[
            "Odds of 3 mean three with the outcome for each one without. How many people is that?",
            "The probability is odds / (1 + odds).",
        ],
        working=f"{odds:.4g} / (1 + {odds:.4g}) = {p:#.3g}.",
    )


def odds_from_log_odds(log_odds: float) -> Numeric:
    return Numeric(
        exp(log_odds),
        {
            "odds-is-log-odds": log_odds,
            "odds-is-prob": expit(log_odds),
            "odds-against": exp(-log_odds),
            "log-base-10": 10**log_odds,
        },
        rounded=rounded_early(exp, log_odds),
        within=ODDS,
        hints=["Which function undoes a natural log?", "Apply `np.exp` to the log-odds."],
        working=f"The odds are exp({log_odds:.4g}) = {exp(log_odds):#.3g}.",
    )


def probability_from_log_odds(log_odds: float) -> Numeric:
    odds, p = exp(log_odds), expit(log_odds)
    unlogged = {"log-odds-read-as-odds": log_odds / (1 + log_odds)} if log_odds != -1 else {}
    return Numeric(
        p,
        {
            "prob-stops-at-odds": odds,
            "prob-sign": 1 - p,
            "prob-is-log-odds": log_odds,
            "percent-for-proportion": 100 * p,
            "missing-brackets": 2 * odds,
        }
        | unlogged,
        rounded=rounded_early(expit, log_odds) + rounded_early(lambda o: o / (1 + o), odds),
        within=PROBABILITY,
        hints=[
            "Go in two steps: from log-odds to odds, and from odds to probability.",
            "`np.exp` gives the odds. The probability is then odds / (1 + odds).",
        ],
        working=f"Log-odds of {log_odds:.4g} are odds of {odds:#.4g}, a probability of {p:#.3g}.",
    )


def expected_count(log_odds: float, total: int) -> Numeric:
    """How many of `total` people have the outcome: unrounded, or to the nearest person."""
    chance = probability_from_log_odds(log_odds)
    p = expit(log_odds)
    return Numeric(
        total * p,
        {
            "prob-stops-at-odds": total * exp(log_odds),
            "prob-sign": total * (1 - p),
            "prob-is-log-odds": total * log_odds,
            "count-is-probability": p,
        },
        also_right=[round(total * p)],
        rounded=rounded_early(lambda p: total * p, p),
        hints=[
            "Which of the three scales is a share of the whole group?",
            chance.hints[-1],
            "Multiply the probability by the number of people.",
        ],
        working=f"{chance.working} Out of {total:,} people, that is about {total * p:,.0f}.",
    )


def _odds_slips(p: float) -> dict[str, float]:
    return {
        "odds-is-prob": p,
        "odds-against": (1 - p) / p,
        "odds-wrong-way": p / (1 + p),
        "odds-is-log-odds": log(p / (1 - p)),
        "missing-brackets": 0,
    }
