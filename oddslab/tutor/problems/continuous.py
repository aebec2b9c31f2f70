"""Practice for lesson 7: a continuous predictor."""

import random
from dataclasses import dataclass
from math import exp, log

import pandas as pd
from scipy.special import expit

from oddslab.stats.fitting import fit
from oddslab.tutor import kinds as ask
from oddslab.tutor.kinds.chances import from_log_odds
from oddslab.tutor.kinds.intervals import Z, wald_limits
from oddslab.tutor.problems import Problem
from oddslab.tutor.problems.stories import either_way, first_step


@dataclass(frozen=True)
class _Line:
    """A fictional model. Its intercept is the log-odds at `centre`."""

    outcome: str
    predictor: str
    unit: str
    centre: int
    intercept: float
    slope: float

    @property
    def opening(self) -> str:
        return (
            f"A fictional paper models {self.outcome} by logistic regression on "
            f"{self.predictor}, in {self.unit}."
        )


_OUTCOMES = ["poor sleep", "back pain", "a fall", "chest pain", "a hospital stay", "headaches"]
_PREDICTORS = [
    ("age", "years", 55),
    ("waist size", "cm", 95),
    ("weight", "kg", 78),
    ("blood pressure", "mmHg", 128),
]


def odds_ratio_from_slope(rng: random.Random) -> Problem:
    line, step = _line(rng), either_way(rng) * rng.choice([5, 8, 10, 15, 20])
    start = line.centre + rng.randint(-6, 6)
    intercept = round(line.intercept - line.slope * line.centre, 2)
    asked = f"{line.opening} The intercept is {intercept}, and the slope is {line.slope}."
    people = f"someone at {start + step} {line.unit} against someone at {start}"
    code = f"odds_ratio = np.exp(({start + step} - {start}) * {line.slope})\n"
    if rng.random() < 0.4:
        return Problem(
            f"{asked} By how many per cent do the odds differ, for {people}? Give a negative "
            "number if they are lower.",
            ask.percent_for_step(line.slope, step),
            code + "answer = 100 * (odds_ratio - 1)",
        )
    return Problem(
        f"{asked} Find the odds ratio for {people}.",
        ask.odds_ratio_for_step(line.slope, step, start),
        code + "answer = odds_ratio",
    )


def interval_from_slope(rng: random.Random) -> Problem:
    line, step, error = _line(rng), rng.choice([5, 10, 15, 20]), rng.randint(120, 300) / 10_000
    asked = f"Find the 95% Wald interval for the odds ratio per {step} {line.unit} more"
    if rng.random() < 0.5:
        return Problem(
            f"{line.opening} The slope is {line.slope}, with a standard error of {error}. "
            f"{asked}, as `[lower, upper]`.",
            ask.interval_for_step(line.slope, error, step),
            f"limits = {line.slope} + np.array([-1.96, 1.96]) * {error}\n"
            f"answer = np.exp({step} * limits)",
        )
    low, high = (round(limit, 3) for limit in wald_limits(line.slope, error))
    question = ask.interval_for_step(log(low * high) / 2, log(high / low) / (2 * Z), step)
    return Problem(
        f"{line.opening} For a step of 1, the odds ratio is {exp(line.slope):.3f}, with a 95% Wald "
        f"interval of {low:.3f} to {high:.3f}. {asked}, as `[lower, upper]`.",
        question.but(hints=["The log of each limit is a limit for the slope.", question.hints[-1]]),
        f"limits = np.log([{low}, {high}])\nanswer = np.exp({step} * limits)",
    )


def change_of_step(rng: random.Random) -> Problem:
    line, sign = _line(rng), either_way(rng)
    change = rng.choice([rng.randint(20, 95), -rng.randint(15, 40)])
    per, step = rng.choice([(10, 25), (10, 5), (5, 15), (5, 20), (10, 30), (20, 5), (5, 12)])
    ratio = (100 + change) / 100
    question = ask.rescaled_odds_ratio(ratio, per, sign * step)
    given, code = f"It reports an odds ratio of {ratio} per {per} {line.unit} more", f"{ratio}"
    if rng.random() < 0.4:
        direction = "higher" if change > 0 else "lower"
        given = f"The odds are {abs(change)}% {direction} for each extra {per} {line.unit}"
        code = f"1 {'+' if change > 0 else '-'} {abs(change)} / 100"
        question = first_step("Write the percentage as an odds ratio.", question)
    if sign < 0:
        question = first_step("A step down is a negative step.", question)
    return Problem(
        f"{line.opening} {given}. What is the odds ratio for {step} {line.unit} "
        f"{'more' if sign > 0 else '*less*'}?",
        question,
        f"slope = np.log({code}) / {per}\nanswer = np.exp({sign * step} * slope)",
    )


def risk_from_a_line(rng: random.Random) -> Problem:
    line = _line(rng)
    value = line.centre + rng.choice([-1, 1]) * rng.randint(6, 20)
    centre, slope = rng.choice([line.centre, line.centre, 0]), line.slope
    intercept = round(line.intercept + slope * (centre - line.centre), 2)
    given, code = f"The slope is {slope}", f"{slope}"
    if rng.random() < 0.35:
        ratio = round(exp(10 * slope), 2)
        given, code = f"The odds ratio per 10 {line.unit} more is {ratio}", f"np.log({ratio}) / 10"
        slope = log(ratio) / 10
    question = ask.centred_risk(intercept, slope, centre, value)
    if not centre:
        hint = "The log-odds are the intercept, plus the slope times this person's value."
        working = from_log_odds(intercept + slope * value)
        question = question.but(hints=[hint, question.hints[-1]], working=working)
    if slope != line.slope:
        question = first_step("The slope is the log of the odds ratio, divided by 10.", question)
    centring = (
        f"The predictor is centred at {centre}." if centre else "The predictor is not centred."
    )
    return Problem(
        f"{line.opening} {centring} The intercept is {intercept}. {given}. Find the risk for "
        f"someone at {value} {line.unit}, as a proportion.",
        question,
        f"slope = {code}\n"
        f"odds = np.exp({intercept} + slope * {f'({value} - {centre})' if centre else value})\n"
        "answer = odds / (1 + odds)",
    )


def risks_from_data(rng: random.Random) -> Problem:
    line = _line(rng)
    data = pd.DataFrame({"age": range(30, 80, 5), "total": rng.sample(range(80, 200), 10)})
    risks = expit(line.intercept + line.slope * (data["age"] - 55))
    data.insert(1, "cases", (risks * data["total"]).round().astype(int))
    first, second = rng.sample(range(30, 80, 15), 2)
    model = fit("cases ~ age", data, trials="total")
    if rng.random() < 0.5:
        ages, asked, formula = [first, second], f" minus the fitted risk at {second}", " - risks[1]"
        question = ask.added_risk(ask.compare(model, "age", first, second))
    else:
        # Between two rows, so that it can't be read off.
        ages, asked, formula = [first + 2], "", ""
        question = ask.predicted_risk(model, {"age": ages[0]})
    return Problem(
        f"`problem.data` counts people in a fictional study: at each `age`, `cases` of `total` had "
        f"{line.outcome}. Fit a logistic regression with age as a straight line. Find the fitted "
        f"risk at {ages[0]}{asked}, as a proportion.",
        question,
        f'data = problem.data.assign(others=problem.data["total"] - problem.data["cases"])\n'
        f'fit = smf.glm("cases + others ~ age", data, family=sm.families.Binomial()).fit()\n'
        f'risks = fit.predict(pd.DataFrame({{"age": {ages}}}))\n'
        f"answer = risks[0]{formula}",
        data,
    )


def _line(rng: random.Random) -> _Line:
    predictor, unit, typical = rng.choice(_PREDICTORS)
    return _Line(
        rng.choice(_OUTCOMES),
        predictor,
        unit,
        centre=typical + rng.randint(-5, 5),
        intercept=rng.randint(-180, -50) / 100,
        slope=rng.choice([1, 1, -1]) * rng.randint(250, 700) / 10_000,
    )
