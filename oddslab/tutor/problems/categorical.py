"""Practice for lesson 6: a predictor with more than two levels."""

import random
from dataclasses import dataclass
from math import sqrt

import pandas as pd

from oddslab.stats.fitting import fit
from oddslab.tutor import kinds as ask
from oddslab.tutor.problems import Problem
from oddslab.tutor.problems.interval import LIMITS_CODE, interval_from_error
from oddslab.tutor.problems.stories import first_step

# An outcome, a predictor and its levels.
_STUDIES = [
    ("poor sleep", "shift", ["Day", "Evening", "Night", "Rotating"]),
    ("back pain", "job", ["Driver", "Nurse", "Office", "Warehouse"]),
    ("asthma", "home", ["City", "Farm", "Suburb", "Town"]),
    ("a knee injury", "sport", ["Cycling", "Football", "Running", "Tennis"]),
    ("a missed appointment", "reminder", ["Email", "Letter", "Phone", "Text"]),
]
_NO_ROW = "The group with no row is the reference, and its coefficient is 0."


@dataclass(frozen=True)
class _Output:
    """A printed model, and two of its levels that are not the reference."""

    opening: str
    table: str
    reference: str
    first: str
    second: str
    intercept: float
    slopes: dict[str, float]
    errors: dict[str, float]
    covariance: float

    @property
    def text(self) -> str:
        return f"{self.opening}\n\n{self.table}\n"

    def log_odds(self, level: str) -> str:
        """Code for a level's log-odds."""
        return f"{self.intercept}" + (f" + {self.slopes[level]}" if level in self.slopes else "")


def two_rows(rng: random.Random) -> Problem:
    model = _printed_model(rng)
    names = rng.sample([model.first, rng.choice([model.second, model.reference])], 2)
    first, second = (model.slopes.get(name, 0) for name in names)
    return Problem(
        f"{model.text}Find the odds ratio for {' against '.join(names)}.",
        first_step(_NO_ROW, ask.printed_level_odds_ratio(model.intercept, first, second)),
        f"first = {model.log_odds(names[0])}\nsecond = {model.log_odds(names[1])}\n"
        "answer = np.exp(first - second)",
    )


def one_risk(rng: random.Random) -> Problem:
    model = _printed_model(rng)
    level = rng.choice([model.first, model.first, model.reference])
    question = ask.exposed_risk(model.intercept, model.slopes[model.first])
    if level == model.reference:
        question = ask.probability_from_log_odds(model.intercept)
    return Problem(
        f"{model.text}Find the risk in the {level} group, as a proportion.",
        question.but(
            hints=[
                f"A group's log-odds are the intercept, plus that group's row. {_NO_ROW}",
                "`np.exp` gives the odds. The risk is then odds / (1 + odds).",
            ]
        ),
        f"odds = np.exp({model.log_odds(level)})\nanswer = odds / (1 + odds)",
    )


def error_of_a_difference(rng: random.Random) -> Problem:
    model = _printed_model(rng)
    first, second, covariance = model.first, model.second, model.covariance
    if rng.random() < 0.5:
        errors = [model.errors[first], model.errors[second]]
        text = f"{model.text}The covariance of the {first} and {second} rows is {covariance}. "
        code = f"se = np.sqrt({errors[0]}**2 + {errors[1]}**2 - 2 * {covariance})\n"
        question = ask.printed_level_standard_error(errors[0], errors[1], covariance)
    else:
        variances = {level: round(error**2, 4) for level, error in model.errors.items()}
        rows = "".join(
            f"| {row} | {model.slopes[row]:.2f} | "
            + " | ".join(f"{variances[row] if row == x else covariance:.4f}" for x in variances)
            + " |\n"
            for row in variances
        )
        text = (
            f"{model.opening} The last three columns are from `.cov_params()`.\n\n"
            f"| | coef | {' | '.join(variances)} |\n|:--|--:|--:|--:|--:|\n{rows}\n"
        )
        code = f"se = np.sqrt({variances[first]} + {variances[second]} - 2 * {covariance})\n"
        question = ask.printed_level_standard_error(
            sqrt(variances[first]), sqrt(variances[second]), covariance
        )
        on_diagonal = "A group's variance is where its row meets its own column. Don't square it."
        question = question.but(
            hints=[on_diagonal, *question.hints[1:]],
            working=f"The square root of {variances[first]} + {variances[second]} − 2 × "
            f"{covariance} is {question.right_answer()[0]:#.3g}.",
        )
    if rng.random() < 0.5:
        return Problem(
            f"{text}Find the standard error of the log odds ratio for {first} against {second}.",
            question,
            f"{code}answer = se",
        )
    gap = model.slopes[first] - model.slopes[second]
    return Problem(
        f"{text}Find the 95% Wald interval for the odds ratio of {first} against {second}, as "
        "`[lower, upper]`.",
        interval_from_error(gap, question, "Subtract one coefficient from the other."),
        f"{code}log_or = {model.slopes[first]} - ({model.slopes[second]})\n{LIMITS_CODE}",
    )


def from_data(rng: random.Random) -> Problem:
    outcome, column, levels = rng.choice(_STUDIES)
    totals = rng.sample(range(120, 400), len(levels))
    risks = rng.sample([0.14, 0.22, 0.33, 0.45, 0.6], len(levels))
    cases = [round(risk * total) for risk, total in zip(risks, totals, strict=True)]
    counts = pd.DataFrame({column: levels, "cases": cases, "total": totals})
    first, second = rng.sample(levels, 2)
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
        f"{outcome}. Fit a model with `{column}` as its predictor. Find the 95% interval for the "
        f"odds ratio of {first} against {second}, as `[lower, upper]`.",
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
    opening = f"A fictional model predicts {outcome} from `{column}`: {', '.join(levels)}."
    table = f"| | coef | std err |\n|:--|--:|--:|\n| Intercept | {intercept:.2f} | {shared:.3f} |\n"
    covariance = round(shared**2, 4)
    return _Output(
        opening, table + rows, reference, first, second, intercept, slopes, errors, covariance
    )
