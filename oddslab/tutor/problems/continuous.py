"""Practice for lesson 7: a continuous predictor."""

import random
from dataclasses import dataclass

import pandas as pd
from scipy.special import expit

from oddslab.stats.fitting import fit
from oddslab.tutor import kinds as ask
from oddslab.tutor.problems import Problem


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


_OUTCOMES = ["insomnia", "back pain", "a fall", "breathlessness", "a hospital stay", "migraine"]
_PREDICTORS = [
    ("age", "years", 55),
    ("waist size", "cm", 95),
    ("weight", "kg", 78),
    ("blood pressure", "mmHg", 128),
]


def odds_ratio_from_slope(rng: random.Random) -> Problem:
    line, step = _line(rng), rng.choice([5, 8, 10, 15, 20])
    higher = line.centre + rng.randint(0, 12)
    asked = f"{line.opening} The coefficient is {line.slope}."
    people = f"someone at {higher} {line.unit} against someone at {higher - step}"
    code = f"odds_ratio = np.exp(({higher} - {higher - step}) * {line.slope})\n"
    if line.slope > 0 and rng.random() < 0.5:
        return Problem(
            f"{asked} By how many per cent are the odds higher, for {people}?",
            ask.percent_for_step(line.slope, step),
            code + "answer = 100 * (odds_ratio - 1)",
        )
    return Problem(
        f"{asked} Find the odds ratio for {people}.",
        ask.odds_ratio_for_step(line.slope, step),
        code + "answer = odds_ratio",
    )


def interval_from_slope(rng: random.Random) -> Problem:
    line, step, error = _line(rng), rng.choice([5, 10, 15, 20]), rng.randint(120, 300) / 10_000
    return Problem(
        f"{line.opening} The coefficient is {line.slope}, with a standard error of {error}. Find "
        f"the 95% Wald interval for the odds ratio per {step} {line.unit} more, as [lower, upper].",
        ask.interval_for_step(line.slope, error, step),
        f"limits = {line.slope} + np.array([-1.96, 1.96]) * {error}\n"
        f"answer = np.exp({step} * limits)",
    )


def change_of_step(rng: random.Random) -> Problem:
    line, ratio = _line(rng), rng.randint(120, 195) / 100
    per, step = rng.choice([(10, 25), (10, 5), (5, 15), (5, 20), (10, 30), (20, 5), (5, 12)])
    return Problem(
        f"{line.opening} It reports an odds ratio of {ratio} per {per} {line.unit} more. "
        f"What is the odds ratio per {step} {line.unit} more?",
        ask.rescaled_odds_ratio(ratio, per, step),
        f"slope = np.log({ratio}) / {per}\nanswer = np.exp({step} * slope)",
    )


def risk_from_centred_model(rng: random.Random) -> Problem:
    line = _line(rng)
    value = line.centre + rng.choice([-1, 1]) * rng.randint(6, 20)
    return Problem(
        f"{line.opening} The predictor is centred at {line.centre}. The intercept is "
        f"{line.intercept}, and the slope is {line.slope}. Find the risk for someone at "
        f"{value} {line.unit}, as a proportion.",
        ask.centred_risk(line.intercept, line.slope, line.centre, value),
        f"odds = np.exp({line.intercept} + {line.slope} * ({value} - {line.centre}))\n"
        "answer = odds / (1 + odds)",
    )


def added_risk_from_data(rng: random.Random) -> Problem:
    line = _line(rng)
    data = pd.DataFrame({"age": range(30, 80, 5), "total": rng.sample(range(80, 200), 10)})
    risks = expit(line.intercept + line.slope * (data["age"] - 55))
    data.insert(1, "cases", (risks * data["total"]).round().astype(int))
    first, second = rng.sample(range(30, 80, 15), 2)
    return Problem(
        f"`problem.data` counts people in a fictional study: at each `age`, `cases` of `total` had "
        f"{line.outcome}. Fit a logistic regression with age as a straight line. Find the fitted "
        f"risk at {first} minus the fitted risk at {second}, as a proportion.",
        ask.added_risk(ask.compare(fit("cases ~ age", data, trials="total"), "age", first, second)),
        f'data = problem.data.assign(others=problem.data["total"] - problem.data["cases"])\n'
        f'fit = smf.glm("cases + others ~ age", data, family=sm.families.Binomial()).fit()\n'
        f'risks = fit.predict(pd.DataFrame({{"age": [{first}, {second}]}}))\n'
        "answer = risks[0] - risks[1]",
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
