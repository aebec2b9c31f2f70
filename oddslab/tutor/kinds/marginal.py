"""Questions about a whole population, which average its people's risks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import sub, truediv
from typing import Any

import numpy as np
from scipy.special import expit, logit

from oddslab.stats.contrasts import predict
from oddslab.tutor.kinds.comparison import Comparison
from oddslab.tutor.kinds.intervals import wald_limits
from oddslab.tutor.kinds.ranges import DIFFERENCE, PROBABILITY, RATIO
from oddslab.tutor.kinds.wording import as_reported, words
from oddslab.tutor.questions import RIGHT, Numeric, Range, Sentence
from oddslab.tutor.tolerance import rounded_early


@dataclass(frozen=True)
class Population:
    """The average risks with everyone exposed and with nobody exposed, under one odds ratio.

    `slips` holds the pairs of risks that wrong ways of averaging give.
    """

    risks: tuple[float, float]
    conditional: float
    slips: Mapping[str, tuple[float, float]] = field(default_factory=dict)

    @property
    def difference(self) -> float:
        return self.risks[0] - self.risks[1]


def mixed_population(
    odds_ratio: float, baseline_risks: Sequence[float], sizes: Sequence[float]
) -> Population:
    """Strata of these sizes, which have their own baseline risks and share an odds ratio."""
    log_odds = logit(baseline_risks) + np.log([[odds_ratio], [1.0]])
    return Population(
        _pair(np.average(expit(log_odds), axis=1, weights=sizes)),
        odds_ratio,
        {
            "standardise-unweighted": _pair(expit(log_odds).mean(axis=1)),
            "risk-at-the-mean": _pair(expit(np.average(log_odds, axis=1, weights=sizes))),
        },
    )


def fitted_population(pair: Comparison, among: str | None = None) -> Population:
    """The people in a model of 0/1 rows, or those of them who meet the query `among`."""
    everyone = pair.model.data
    people = everyone.query(among) if among else everyone

    def log_odds(rows: Any) -> np.ndarray:
        copies = (rows.assign(**{pair.variable: value}) for value in (pair.a, pair.b))
        return np.array([predict(pair.model, copy, scale="logit")["estimate"] for copy in copies])

    observed = everyone.groupby(pair.variable, observed=True)[pair.model.outcome].mean()
    theirs = log_odds(people)
    slips = {
        "observed-for-standardised": _pair(observed.loc[[pair.a, pair.b]]),
        "risk-at-the-mean": _pair(expit(theirs.mean(axis=1))),
    }
    if among:
        slips["standardise-wrong-people"] = _pair(expit(log_odds(everyone)).mean(axis=1))
    return Population(_pair(expit(theirs).mean(axis=1)), pair.odds_ratio, slips)


def standardised_risk(people: Population) -> Numeric:
    """With everyone exposed."""
    first, second = people.risks
    return Numeric(
        first,
        {name: risks[0] for name, risks in people.slips.items()}
        | {"other-group": second, "percent-for-proportion": 100 * first},
        within=PROBABILITY,
        hints=[
            "Give everyone the exposure in the question, and change nothing else about them.",
            "Find each person's risk, and then take the mean of those risks.",
        ],
        working=f"With the same exposure for everyone, the risks average {first:#.3g}.",
    )


def standardised_difference(people: Population) -> Numeric:
    first, second = people.risks
    mistakes = {
        "difference-reversed": second - first,
        "percent-for-proportion": 100 * (first - second),
    }
    return _compared(people, sub, "risk difference", DIFFERENCE, mistakes)


def standardised_ratio(people: Population) -> Numeric:
    (first, second), ratio = people.risks, people.conditional
    mistakes = {
        "or-read-as-rr": ratio,
        "rr-is-or": _odds_ratio(first, second),
        "rr-inverted": second / first,
        "zhang-yu-adjusted": ratio / (1 - second + second * ratio),
    }
    return _compared(people, truediv, "risk ratio", RATIO, mistakes)


def marginal_odds_ratio(people: Population) -> Numeric:
    first, second = people.risks
    mistakes = {
        "conditional-for-marginal": people.conditional,
        "or-is-rr": first / second,
        "or-inverted": _odds_ratio(second, first),
    }
    return _compared(people, _odds_ratio, "odds ratio", RATIO, mistakes)


def standardised_sentence(
    people: Population, template: str, *, everyone: str, randomised: bool = False
) -> Sentence:
    """Reports the risk ratio. `template` has the slots {whom}, {size} and {measure}."""
    size = standardised_ratio(people)
    sentence = Sentence(
        template + " The study's design supports a claim of {claim}.",
        {
            "whom": words(
                {f"averaged over {everyone}": RIGHT, f"for each of {everyone}": "marginal-for-each"}
            ),
            "size": as_reported(size),
            "measure": words({"risk": RIGHT, "odds": "say-odds-for-risk"}),
            "claim": words(
                {"cause and effect": RIGHT, "association only": "say-too-timid"}
                if randomised
                else {"association only": RIGHT, "cause and effect": "say-causal"}
            ),
        },
        hints=[
            "Start from the two standardised risks. What did you average to get each?",
            "Divide one by the other. Then ask whether anyone assigned people to the groups.",
        ],
    )
    return sentence.but(working=sentence.describe(sentence.right_answer()))


def poisson_interval(fit: Any, term: str, logistic: Comparison) -> Numeric:
    """The robust limits of a risk ratio, from a Poisson fit with the usual standard errors."""
    slope = fit.params[term]
    limits = wald_limits(slope, fit.model.fit(cov_type="HC0").bse[term])
    return Numeric(
        limits,
        {
            "poisson-not-robust": wald_limits(slope, fit.bse[term]),
            "or-read-as-rr": wald_limits(logistic.log_odds_ratio, logistic.standard_error),
            "ci-not-exp": np.log(limits).tolist(),
            "ci-flip-order": limits[::-1],
        },
        within=RATIO,
        hints=[
            'Use `smf.glm` with `family=sm.families.Poisson()`, and `.fit(cov_type="HC0")`.',
            "Take the exposure's row of `.conf_int()`, and exponentiate it.",
        ],
        working=f"The risk ratio is {np.exp(slope):#.3g}, "
        f"with robust limits of {limits[0]:#.3g} and {limits[1]:#.3g}.",
    )


def excess_risk(both: float, first: float, second: float, neither: float) -> Numeric:
    """The relative excess risk due to interaction, from four risks."""
    joint, one, other = both / neither, first / neither, second / neither
    excess = joint - one - other + 1
    odds_ratios = [_odds_ratio(risk, neither) for risk in (both, first, second)]
    return Numeric(
        excess,
        {
            "reri-wrong": excess - 1,
            "reri-multiplicative": joint / (one * other),
            "reri-not-relative": excess * neither,
            "reri-from-odds": odds_ratios[0] - sum(odds_ratios[1:]) + 1,
        },
        rounded=rounded_early(lambda a, b, c: a - b - c + 1, joint, one, other),
        hints=[
            "Divide each of the other three risks by the risk with neither exposure.",
            "Each ratio's excess is its distance above 1. Take the two single excesses from the "
            "joint one.",
        ],
        working=f"{joint:.4g} − {one:.4g} − {other:.4g} + 1 = {excess:.3g}.",
    )


def _compared(
    people: Population,
    measure: Callable[[float, float], float],
    name: str,
    within: Range,
    mistakes: dict[str, float],
) -> Numeric:
    first, second = people.risks
    return Numeric(
        measure(first, second),
        mistakes | {slip: measure(*risks) for slip, risks in people.slips.items()},
        rounded=rounded_early(measure, first, second),
        within=within,
        hints=[
            "Find each person's risk twice: once with the exposure, and once without it.",
            "Average each set of risks over the people whom the question is about.",
            f"Only then work out the {name}, from the two averages.",
        ],
        working=f"The average risks are {first:#.4g} and {second:#.4g}, "
        f"so the {name} is {measure(first, second):#.3g}.",
    )


def _odds_ratio(first: float, second: float) -> float:
    return first / (1 - first) / (second / (1 - second))


def _pair(risks: Any) -> tuple[float, float]:
    first, second = risks
    return float(first), float(second)
