"""Questions about a whole population, which average its people's risks."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from math import exp
from operator import itemgetter
from typing import Any

import numpy as np
from scipy.special import expit, logit

from oddslab.tutor.kinds.comparison import Comparison
from oddslab.tutor.kinds.fits import Fit, fit_of
from oddslab.tutor.kinds.ranges import DIFFERENCE, PROBABILITY, RISK_RATIO, TABLE_RATIO
from oddslab.tutor.kinds.wording import as_reported, claim_slot, sentence, words
from oddslab.tutor.numeric import Numeric, Range
from oddslab.tutor.questions import RIGHT, Sentence
from oddslab.tutor.working.formulas import Formula
from oddslab.tutor.working.steps import PLAUSIBLE, RARE, TYPICAL, Slip, Steps, Worked

# From the average risks p and q, with and without the exposure, and the conditional odds ratio t.
_RISK = Formula(
    "p",
    typical={"other-group": "q"},
    plausible={"risk-times-or": "q * t", "zhang-yu-adjusted": "q * t / (1 - q + q * t)"},
)
_RISK_HINTS = [
    "Give everyone the exposure in the question, and change nothing else about them.",
    "Find each person's risk, and then take the mean of those risks.",
]
_DIFFERENCE = Formula(
    "p - q",
    plausible={
        "difference-is-ratio": "p / q",
        "difference-of-odds": "odds(p) - odds(q)",
        "one-risk": ("p", "q"),
    },
)
_RISK_RATIO = Formula(
    "p / q",
    typical={
        "or-read-as-rr": "t",
        "rr-is-or": "odds(p) / odds(q)",
        "zhang-yu-adjusted": "t / (1 - q + q * t)",
    },
    plausible={"rr-is-difference": "p - q"},
)
_ODDS_RATIO = Formula(
    "(p / (1 - p)) / (q / (1 - q))",
    typical={"conditional-for-marginal": "t", "or-is-rr": "p / q"},
    plausible={"or-difference": "odds(p) - odds(q)", "rr-is-difference": "p - q"},
)
# From the risks with both exposures (a), with each alone (b and c) and with neither (d).
_EXCESS = Formula(
    "x - y - z + 1",
    "(x - 1) - (y - 1) - (z - 1)",
    "(a - b - c + d) / d",
    typical={
        "reri-wrong": "x - y - z",
        "reri-multiplicative": ("x / (y * z)", "x - y * z"),
        "reri-not-relative": ("a - b - c + d", "100 * (a - b - c + d)"),
        "reri-from-odds": "(odds(a) - odds(b) - odds(c)) / odds(d) + 1",
    },
    plausible={"reri-from-risks": ("a - b - c + 1", "100 * (a - b - c) + 1")},
)
_CUT = re.compile(r"(\w+) *([<>])(=?) *([-\d.]+)")


@dataclass(frozen=True)
class Population:
    """People whose risks are averaged with everyone exposed, and with nobody exposed.

    `method` gives those two risks as `p` and `q`, and the odds ratio between people alike as `t`.
    """

    method: Callable[[Steps], dict[str, float]]

    @property
    def risks(self) -> tuple[float, float]:
        return Worked(lambda s: self.method(s)["p"]), Worked(lambda s: self.method(s)["q"])

    @property
    def difference(self) -> float:
        return self.risks[0] - self.risks[1]

    def reversed(self) -> "Population":
        """With the exposure and its absence exchanged."""

        def method(steps: Steps) -> dict[str, float]:
            values = self.method(steps)
            return {"p": values["q"], "q": values["p"], "t": 1 / values["t"]}

        return Population(method)


def mixed_population(
    odds_ratio: float, baseline_risks: Sequence[float], sizes: Sequence[float]
) -> Population:
    """Strata of these sizes, which have their own baseline risks and share an odds ratio."""
    log_odds = logit(baseline_risks) + np.log([[odds_ratio], [1.0]])
    other_sizes = [
        Slip("standardise-unweighted", (1,) * len(sizes)),
        Slip("standardise-weights-swapped", tuple(sizes)[::-1], PLAUSIBLE),
    ]
    other_ways = [
        Slip("risk-at-the-mean", "log-odds"),
        Slip("standardise-averages-odds", "odds", PLAUSIBLE),
        Slip("risk-times-or", "times", PLAUSIBLE),
    ]

    @cache
    def average(weights: Sequence[float], way: str | None) -> list[float]:
        shares = np.divide(weights, sum(weights))
        risks = {
            None: expit(log_odds) @ shares,
            "log-odds": expit(log_odds @ shares),
            "odds": expit(np.log(np.exp(log_odds) @ shares)),
            "times": shares @ baseline_risks * np.array([odds_ratio, 1]),
        }
        return list(risks[way].tolist())

    def method(steps: Steps) -> dict[str, float]:
        weights = steps.choose("weights", other_sizes.copy) or tuple(sizes)
        p, q = average(weights, steps.choose("average", other_ways.copy))
        return {"p": p, "q": q, "t": odds_ratio}

    return Population(method)


def fitted_population(pair: Comparison, among: str | None = None) -> Population:
    """The people in a model of 0/1 rows, or those of them who meet the query `among`."""
    everyone, name = pair.model.data, pair.variable
    other_people = list(_other_people(among))
    other_ways = [
        Slip("observed-for-standardised", "observed", carried="observed"),
        Slip("risk-at-the-mean", "at the mean", carried="at the mean"),
        Slip("observed-for-standardised", "own people", PLAUSIBLE, carried="own people"),
        Slip("standardise-not-assigned", "as they are", PLAUSIBLE),
    ]
    one_side = [Slip("standardise-one-side", value, RARE) for value in ("p", "q") if among]

    @cache
    def chosen(query: str | None) -> np.ndarray:
        return everyone.eval(query).to_numpy() if query else np.ones(len(everyone), dtype=bool)

    @cache
    def log_odds(fit: Fit, *values: tuple[str, Any]) -> np.ndarray:
        return fit.log_odds(pair.model, dict(values))

    @cache
    def refitted() -> Fit:
        return fit_of(pair.model.refit(data=everyone[chosen(among)]))

    @cache
    def risk(fit: Fit, value: Any, people: Any, way: str | None) -> float:
        if fit.model is not pair.model and (people == "refitted" or isinstance(people, tuple)):
            raise ValueError("These two slips together take too long to try.")
        if people == "refitted":
            fit, people = refitted(), among
        moved, people = ((people,), None) if isinstance(people, tuple) else ((), people)
        rows = chosen(people)
        if way in ("observed", "own people"):
            rows = rows & (everyone[name] == value).to_numpy()
        if way == "observed":
            return float(pair.model.events[rows].sum() / rows.sum())
        assigned = () if way == "as they are" else ((name, value),)
        theirs = log_odds(fit, *assigned, *moved)[rows]
        return float(
            expit(theirs.mean()) if way == "at the mean" else expit(theirs).sum() / rows.sum()
        )

    def method(steps: Steps) -> dict[str, float]:
        fit = pair.fit.read(steps, name, forgiving=True)
        people = steps.choose(("among", among), other_people.copy)
        way = steps.choose("average", other_ways.copy)
        unrestricted = steps.choose("one side", one_side.copy)
        compared = pair.people(steps)
        risks = {
            side: risk(
                fit,
                person[name],
                "" if side == unrestricted else among if people is None else people,
                way,
            )
            for side, person in zip("pq", compared, strict=True)
        }
        first, second = map(fit.design, compared)
        return risks | {"t": exp(sum((first[row] - second[row]) * fit.rows[row] for row in first))}

    return Population(method)


def _other_people(among: str | None) -> Iterator[Slip]:
    """Each change is a query, "refitted", or a variable with the value that everyone is given."""

    def slip(mistake: str, change: Any, cost: float, did: str = "") -> Slip:
        return Slip(mistake, change, cost, did, carried=("among", change))

    if among:
        yield slip("standardise-wrong-people", "", TYPICAL)
        yield slip("standardise-refitted", "refitted", PLAUSIBLE)
        did = "averaged over the people whom the question leaves out"
        yield slip("standardise-wrong-people", f"not ({among})", RARE, did)
    if among and (cut := _CUT.fullmatch(among)):
        name, side, equal, value = cut.groups()
        yield slip(
            "standardise-boundary", f"{name} {side}{'' if equal else '='} {value}", PLAUSIBLE
        )
        yield slip(
            "standardise-boundary",
            f"{name} == {value}",
            RARE,
            f"kept only those whose `{name}` is {value}",
        )
        yield slip(
            "standardise-sets-value",
            (name, float(value)),
            PLAUSIBLE,
            f"set everyone's `{name}` to {value}",
        )


def standardised_risk(people: Population) -> Numeric:
    """With everyone exposed."""
    return Numeric.from_method(
        lambda steps: _RISK(steps, **people.method(steps)),
        lambda risk: f"With the same exposure for everyone, the risks average {risk:#.3g}.",
        within=PROBABILITY,
        hints=_RISK_HINTS,
    )


def standardised_risks(people: Population) -> Numeric:
    """With everyone exposed, and then with nobody."""
    return Numeric.from_method(
        lambda steps: list(itemgetter("p", "q")(people.method(steps))),
        lambda p, q: f"The risks average {p:#.3g} with the exposure, and {q:#.3g} without it.",
        within=PROBABILITY,
        hints=_RISK_HINTS,
    )


def standardised_difference(people: Population) -> Numeric:
    return _compared(people, _DIFFERENCE, "risk difference", DIFFERENCE)


def standardised_ratio(people: Population) -> Numeric:
    return _compared(people, _RISK_RATIO, "risk ratio", RISK_RATIO)


def marginal_odds_ratio(people: Population) -> Numeric:
    return _compared(people, _ODDS_RATIO, "odds ratio", TABLE_RATIO)


def standardised_sentence(
    people: Population, template: str, *, everyone: str, randomised: bool = False
) -> Sentence:
    """Reports the risk ratio. `template` has the slots {whom}, {size} and {measure}."""
    return sentence(
        template + " The study's design supports a claim of {claim}.",
        {
            "whom": words(
                {f"averaged over {everyone}": RIGHT, f"for each of {everyone}": "marginal-for-each"}
            ),
            "size": as_reported(standardised_ratio(people)),
            "measure": words({"risk": RIGHT, "odds": "say-odds-for-risk"}),
            "claim": claim_slot(randomised),
        },
        [
            "Start from the two standardised risks. Each is an average over the same people.",
            "Divide one by the other. One study shows a cause only if it was randomised.",
        ],
    )


def excess_risk(both: float, first: float, second: float, neither: float) -> Numeric:
    """The relative excess risk due to interaction, from four risks."""
    joint, one, other = both / neither, first / neither, second / neither
    return Numeric.from_method(
        _EXCESS.of(x=joint, y=one, z=other, a=both, b=first, c=second, d=neither),
        lambda excess: f"{joint:.4g} − {one:.4g} − {other:.4g} + 1 = {excess:.3g}.",
        hints=[
            "Divide each of the other three risks by the risk with neither exposure.",
            "Subtract 1 from each ratio, to get its excess. Then take the two single excesses "
            "from the joint one.",
        ],
    )


def _compared(people: Population, formula: Formula, name: str, within: Range) -> Numeric:
    first, second = people.risks
    return Numeric.from_method(
        lambda steps: formula(steps, **people.method(steps)),
        lambda answer: (
            f"The average risks are {first:#.4g} and {second:#.4g}, so the {name} is {answer:#.3g}."
        ),
        within=within,
        hints=[
            "Find each person's risk twice: once with the exposure, and once without it.",
            "Average each set of risks over the people whom the question is about.",
            f"Only then work out the {name}, from the two averages.",
        ],
    )
