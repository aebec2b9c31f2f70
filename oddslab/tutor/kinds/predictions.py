"""Questions about one person under a fitted model: their log-odds, odds or risk."""

from collections.abc import Iterator, Mapping
from functools import cache, partial
from math import exp, log

import numpy as np

from oddslab.stats.model import Model
from oddslab.tutor.kinds.chances import INVERSE_LOGIT, TO_PROBABILITY, from_log_odds
from oddslab.tutor.kinds.comparison import Comparison, levels_of
from oddslab.tutor.kinds.fits import Fit, Person, fit_of
from oddslab.tutor.kinds.groups import wrong_level
from oddslab.tutor.kinds.ranges import DIFFERENCE, LOG_ODDS, ODDS, PROBABILITY
from oddslab.tutor.kinds.wording import choice_from
from oddslab.tutor.numeric import Numeric
from oddslab.tutor.questions import RIGHT, Choice, Options
from oddslab.tutor.working.formulas import Formula, logit
from oddslab.tutor.working.steps import PLAUSIBLE, RARE, Slip, Steps

_WRITE_OUT = "Write out this person's log-odds, intercept included."
_ADDED_RISK = Formula(
    "p - q",
    typical={
        "difference-of-odds": "odds(p) - odds(q)",
        "added-risk-is-log-odds": "logit(p) - logit(q)",
        "say-points": "odds(p) / odds(q) - 1",
        "risk-times-or": "q * (odds(p) / odds(q) - 1)",
        "stops-at-new-risk": ("p", "q"),
    },
    plausible={
        "difference-is-ratio": "p / q",
        "or-for-difference": "odds(p) / odds(q)",
        "or-expit-slope": "expit(logit(p) - logit(q))",
        "prob-double-expit": "expit(p) - expit(q)",
    },
)
_CENTRED = Formula(
    "i + b * x",
    typical={"centre-not-applied": "i", "centre-sign": "i - b * x"},
    plausible={"slope-for-intercept": "b"},
)


def predicted_risk(model: Model, person: Person) -> Numeric:
    """The fitted risk of someone who has these values for the model's variables."""
    return Numeric.from_method(
        partial(_predict, "risk", _fit_for(model, person), person),
        lambda risk: from_log_odds(logit(risk)),
        within=PROBABILITY,
        hints=[_WRITE_OUT, "Go from log-odds to odds, and then to a probability.", TO_PROBABILITY],
    )


def predicted_odds(model: Model, person: Person) -> Numeric:
    return Numeric.from_method(
        partial(_predict, "odds", _fit_for(model, person), person),
        lambda odds: f"The odds are exp({log(odds):.4g}) = {odds:#.3g}.",
        within=ODDS,
        hints=[_WRITE_OUT, "Apply `np.exp` to the log-odds."],
    )


def predicted_log_odds(model: Model, person: Person) -> Numeric:
    return Numeric.from_method(
        partial(_predict, "log-odds", _fit_for(model, person), person),
        lambda log_odds: f"The terms add up to {log_odds:#.3g}.",
        within=LOG_ODDS,
        hints=["Multiply each coefficient by this person's value.", "Add these to the intercept."],
    )


def higher_odds(model: Model, people: Mapping[str, Person]) -> Choice:
    """Which of two described people has the higher odds. It takes two rows to tell."""
    first, second = (predicted_log_odds(model, person) for person in people.values())

    def options(one: float, other: float) -> Options:
        higher = list(people)[other > one]
        unknown = {"We can't tell without the intercept": "intercept-changes-or"}
        return {**dict.fromkeys(people, "rows-not-weighed"), higher: RIGHT, **unknown}

    (gap,) = np.subtract(first.right_answer(), second.right_answer())
    return choice_from(
        options,
        first,
        second,
        working=f"The first one's log-odds minus the second one's come to {gap:#.3g}. "
        "The intercept is in both, so it cancels.",
    )


def added_risk(pair: Comparison) -> Numeric:
    """The first person's fitted risk minus the second's."""
    people = pair.people(Steps())
    fit = _fit_for(pair.model, people[0])
    first, second = (_predict("risk", fit, person, Steps()) for person in people)

    def method(steps: Steps) -> float:
        p, q = (_predict("risk", fit, person, steps) for person in people)
        return _ADDED_RISK(steps, p=p, q=q)

    return Numeric.from_method(
        method,
        lambda gap: (
            f"The two risks are {first:#.3g} and {second:#.3g}, which differ by "
            f"{gap:#.3g}, or {100 * gap:.1f} percentage points."
        ),
        within=DIFFERENCE,
        hints=[
            "No single coefficient gives this. Find each person's risk, and then subtract.",
            "A fitted model's `.predict` takes a DataFrame with a row for each person.",
        ],
    )


def centred_intercept(pair: Comparison) -> Numeric:
    """The intercept once the model's only predictor is centred at `pair.a`."""
    intercept, slope = pair.model.coefficients

    def method(steps: Steps) -> float:
        rows = pair.fit.read(steps).rows
        centre = steps.choose("centre", other_centre) or pair.a
        return _CENTRED(steps, i=rows["Intercept"], b=rows[pair.variable], x=centre)

    def other_centre() -> list[Slip]:
        mean = float(pair.model.data[pair.variable].mean())
        return [Slip("centre-at-mean", mean, PLAUSIBLE)]

    return Numeric.from_method(
        method,
        lambda log_odds: (
            f"It is the log-odds at {pair.a:g}: "
            f"{intercept:.4g} + {pair.a:g} × {slope:.4g} = {log_odds:#.3g}."
        ),
        within=LOG_ODDS,
        hints=[
            "Subtract the centre from the predictor, and fit the model to that new column.",
            "The intercept is the log-odds of someone whose new column is zero.",
        ],
    )


def _fit_for(model: Model, person: Person) -> Fit:
    if any(name not in person for name in model.variables):
        model.design_row(person)  # Refuses, and says which value is missing.
    return fit_of(model)


def _predict(scale: str, right: Fit, person: Person, steps: Steps) -> float:
    fit, person = right.read(steps), dict(person)
    for name, value in person.items():
        offer = partial(
            right.remember, (name, value, "others"), partial(_others, right, name, value)
        )
        if (other := steps.choose(("value", name, value), offer)) is not None:
            person[name] = other
    terms = {row: weight for row, weight in fit.design(person).items() if weight}
    terms = terms | (steps.choose("terms", partial(_other_terms, fit, terms)) or {})
    values: dict[str, float] = {}
    for n, (row, weight) in enumerate(terms.items()):
        used = row if row == "Intercept" else fit.read_row(steps, row)
        values |= {f"b{n}": fit.rows[used] if weight else 0, f"x{n}": weight}
    return _formula(scale, tuple(weight not in (0, 1) for weight in terms.values()))(
        steps, **values
    )


def _others(fit: Fit, name: str, value: object) -> list[Slip]:
    """The values that a learner might give a variable in place of this one."""
    if levels := levels_of(fit.model, name):
        others = [level for level in levels if level != value]
        return [wrong_level("other-group", x, name, value, x, len(levels)) for x in others]
    if not isinstance(value, int | float) or not any(
        "log" in row and name in row for row in fit.rows
    ):
        return []
    slips = [Slip("log-wrong-unit", value * 10.0**power, RARE) for power in (1, -1, -2, -3)]
    slips += [Slip("log-wrong-unit", value * scale, PLAUSIBLE) for scale in (100, 1000)]
    slips.append(Slip("log-taken-twice", log(value), PLAUSIBLE))
    did = f"multiplied the slope by `{name}` itself, and not by its log"
    return [*slips, Slip("log-as-straight", exp(min(value, 700)), PLAUSIBLE, did)]


def _other_terms(fit: Fit, terms: dict[str, float]) -> Iterator[Slip]:
    for row, weight in terms.items():
        if row == "Intercept":
            yield Slip("pred-no-intercept", {row: 0})
        elif len(fit.variables_of[row]) > 1:
            yield Slip("int-risk-no-product", {row: 0})
        else:
            yield Slip("term-left-out", {row: 0}, PLAUSIBLE, f"left out the term for `{row}`")
        if weight != 1:
            did = f"added the coefficient of `{row}` without multiplying it by the person's value"
            yield Slip("term-not-multiplied", {row: 1}, PLAUSIBLE, did)
    for row, variables in fit.variables_of.items():
        if row not in terms and variables:
            did = f"added the row `{row}`, which is zero for this person"
            yield Slip("term-added", {row: 1}, RARE, did)


@cache
def _formula(scale: str, multiplied: tuple[bool, ...]) -> Formula:
    terms = [f"b{n}" + f" * x{n}" * has_value for n, has_value in enumerate(multiplied)]
    total = " + ".join(terms) or "0"
    if scale == "log-odds":
        return Formula(total)
    if scale == "risk":
        slips = {"pred-adds-after": " + ".join(f"expit({term})" for term in terms)}
        return INVERSE_LOGIT.where(
            "l", f"({total})", slips, {"prob-double-expit": f"expit(expit({total}))"}
        )
    factors = [f"exp(b{n})" + f" ** x{n}" * has_value for n, has_value in enumerate(multiplied)]
    return Formula(
        f"exp({total})",
        " * ".join(factors),
        typical={
            "int-add-odds": " + ".join(f"exp({term})" for term in terms),
            "int-odds-times": " * ".join(factors).replace("**", "*"),
        },
    )
