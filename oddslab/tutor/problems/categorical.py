"""Practice for lesson 6: a predictor with more than two levels."""

import random
from dataclasses import dataclass

import pandas as pd

from oddslab.stats.fitting import fit
from oddslab.tutor import kinds as ask
from oddslab.tutor.problems import Problem

# An outcome, a predictor and its levels.
_STUDIES = [
    ("insomnia", "shift", ["Day", "Evening", "Night", "Rotating"]),
    ("back pain", "job", ["Driver", "Nurse", "Office", "Warehouse"]),
    ("asthma", "home", ["City", "Farm", "Suburb", "Town"]),
    ("knee injury", "sport", ["Cycling", "Football", "Running", "Tennis"]),
    ("a missed appointment", "reminder", ["Email", "Letter", "Phone", "Text"]),
]


@dataclass(frozen=True)
class _Output:
    """A printed model, and two of its levels that are not the reference."""

    text: str
    reference: str
    first: str
    second: str
    intercept: float
    slopes: dict[str, float]
    errors: dict[str, float]
    covariance: float


def two_rows(rng: random.Random) -> Problem:
    model = _printed_model(rng)
    other = rng.choice([model.second, model.second, model.reference])
    first, second = model.slopes[model.first], model.slopes.get(other, 0)
    return Problem(
        f"{model.text}Find the odds ratio for {model.first} against {other}.",
        ask.printed_level_odds_ratio(model.intercept, first, second),
        f"first = {model.intercept} + {first}\nsecond = {model.intercept} + {second}\n"
        "answer = np.exp(first - second)",
    )


def one_risk(rng: random.Random) -> Problem:
    model = _printed_model(rng)
    slope = model.slopes[model.first]
    question = ask.exposed_risk(model.intercept, slope)
    return Problem(
        f"{model.text}Find the risk in the {model.first} group, as a proportion.",
        question.but(
            hints=[
                "In this group one indicator is 1, and the others are 0. What are the log-odds?",
                "`np.exp` gives the odds. The risk is then odds / (1 + odds).",
            ]
        ),
        f"odds = np.exp({model.intercept} + {slope})\nanswer = odds / (1 + odds)",
    )


def error_of_a_difference(rng: random.Random) -> Problem:
    model = _printed_model(rng)
    first, second = model.errors[model.first], model.errors[model.second]
    return Problem(
        f"{model.text}The covariance of the {model.first} and {model.second} coefficients is "
        f"{model.covariance}. Find the standard error of the log odds ratio for {model.first} "
        f"against {model.second}.",
        ask.printed_level_standard_error(first, second, model.covariance),
        f"answer = np.sqrt({first}**2 + {second}**2 - 2 * {model.covariance})",
    )


def from_data(rng: random.Random) -> Problem:
    outcome, column, levels = rng.choice(_STUDIES)
    totals = rng.sample(range(120, 400), len(levels))
    risks = rng.sample([0.14, 0.22, 0.33, 0.45, 0.6], len(levels))
    cases = [round(risk * total) for risk, total in zip(risks, totals, strict=True)]
    counts = pd.DataFrame({column: levels, "cases": cases, "total": totals})
    first, second = rng.sample(levels[1:], 2)
    pair = ask.compare(fit(f"cases ~ {column}", counts, trials="total"), column, first, second)
    people = [
        (level, int(person < events))
        for level, events, total in counts.itertuples(index=False)
        for person in range(total)
    ]
    rng.shuffle(people)
    term = f'C({column}, Treatment("{second}"))'
    return Problem(
        f"`problem.data` has a row for each person in a fictional study, and `outcome` is 1 for "
        f"{outcome}. Model it by `{column}`, and find the 95% interval for the odds ratio of "
        f"{first} against {second}, as `[lower, upper]`.",
        ask.interval(pair).but(
            hints=[
                "Which reference would put this comparison in a row of the output?",
                f"Write the predictor as `{term}`.",
                "Exponentiate that row of `.conf_int()`.",
            ]
        ),
        f"term = '{term}'\n"
        'model = smf.logit(f"outcome ~ {term}", problem.data).fit(disp=False)\n'
        f'answer = np.exp(model.conf_int().loc[f"{{term}}[T.{first}]"])',
        pd.DataFrame(people, columns=[column, "outcome"]),
    )


def _printed_model(rng: random.Random) -> _Output:
    outcome, column, levels = rng.choice(_STUDIES)
    reference, first, second, _ = rng.sample(levels, len(levels))
    intercept, shared = rng.randint(-220, -60) / 100, rng.randint(110, 180) / 1000
    slopes = {
        level: rng.choice([-1, 1]) * rng.randint(20, 120) / 100
        for level in levels
        if level != reference
    }
    # Every row's variance holds the reference group's, which is also the rows' covariance.
    errors = {level: round(shared * rng.uniform(1.25, 1.9), 3) for level in slopes}
    rows = "".join(f"| {column}[T.{x}] | {slopes[x]:.2f} | {errors[x]:.3f} |\n" for x in slopes)
    text = (
        f"A fictional study models {outcome} by `{column}`, whose levels are {', '.join(levels)}."
        "\n\n| | coef | std err |\n|:--|--:|--:|\n"
        f"| Intercept | {intercept:.2f} | {shared:.3f} |\n{rows}\n"
    )
    return _Output(text, reference, first, second, intercept, slopes, errors, round(shared**2, 4))
