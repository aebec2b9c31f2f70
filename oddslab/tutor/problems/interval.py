"""Practice for lesson 5: standard errors, intervals and tests."""

import random
from math import exp, log

from oddslab.stats.tables import TwoByTwo
from oddslab.tutor import kinds as ask
from oddslab.tutor.kinds.intervals import interval_question, wald_limits, work_limits
from oddslab.tutor.mistakes import MistakeName
from oddslab.tutor.problems import Problem
from oddslab.tutor.problems.stories import Story, either_way, first_step, tell_counts, tell_story

LIMITS_CODE = "answer = [np.exp(log_or - 1.96 * se), np.exp(log_or + 1.96 * se)]"


def from_counts(rng: random.Random) -> Problem:
    story, sign = tell_story(rng), either_way(rng)
    counts = tell_counts(story, rng)
    groups = [counts.first, counts.second][::sign]
    code = f"{counts.code}se = np.sqrt(1 / a + 1 / b + 1 / c + 1 / d)\n"
    if rng.random() < 0.4:
        return Problem(
            f"{counts.text}Find the standard error of the log odds ratio.",
            ask.table_standard_error(*groups),
            f"{code}answer = se",
        )
    return Problem(
        f"{counts.text}Find the 95% Wald interval for the odds ratio of {story.outcome}, for "
        f"{story.versus(sign)}, as `[lower, upper]`.",
        ask.table_interval(*groups),
        f"{code}log_or = np.log({' / '.join(['(a / b)', '(c / d)'][::sign])})\n{LIMITS_CODE}",
    )


def from_output(rng: random.Random) -> Problem:
    story, (slope, error), sign = tell_story(rng), _estimate(rng), either_way(rng)
    if rng.random() < 0.35:
        ratio = round(exp(slope), 2)
        slope, code, step = log(ratio), f"np.log({ratio})", "Take the log of the odds ratio. "
        output = (
            f"A fictional paper gives an odds ratio of {ratio} for {story.outcome}, for "
            f"{story.versus()}. The standard error of its log is {error}. "
        )
    else:
        code, step = f"{slope}", "Use the predictor's row, and not the intercept's. "
        output = (
            f"In a fictional logistic model of {story.outcome}, {story.coding}.\n\n"
            f"| | coef | std err |\n|:--|--:|--:|\n| Intercept | {rng.uniform(-2.5, -0.5):.3f} | "
            f"{error * rng.uniform(0.5, 0.8):.3f} |\n"
            f"| {story.exposure_column} | {slope:.3f} | {error:.3f} |\n\n"
        )
    code = f"log_or, se = {code}, {error}\n"
    if rng.random() < 0.35:
        return Problem(
            f"{output}Find the Wald statistic z, for {story.versus()}.",
            first_step(step.strip(), ask.wald_z(slope, error)),
            f"{code}answer = log_or / se",
        )
    if sign < 0:
        step += "The question has the groups the other way round, so change the sign of the log."
        code += "log_or = -log_or  # The groups are the other way round.\n"
    return Problem(
        f"{output}Find the 95% Wald interval for the odds ratio, for {story.versus(sign)}, "
        "as `[lower, upper]`.",
        first_step(step.strip(), ask.wald_interval(sign * slope, error)),
        code + LIMITS_CODE,
    )


def from_a_paper(rng: random.Random) -> Problem:
    story, (slope, error) = tell_story(rng), _estimate(rng)
    report, (ratio, low, high) = _report(story, slope, error)
    wanted = rng.choice(["standard error", "other way round", "upper limit"])
    if wanted == "standard error":
        return Problem(
            f"{report} Find the standard error of the log odds ratio.",
            ask.standard_error_from_interval(ratio, low, high),
            f"answer = (np.log({high}) - np.log({low})) / (2 * 1.96)",
        )
    if wanted == "other way round":
        return Problem(
            f"{report} Find the interval for {story.versus(-1)}, as `[lower, upper]`.",
            ask.reversed_interval(low, high),
            f"answer = [1 / {high}, 1 / {low}]",
        )
    upper = ratio**2 / low
    question = ask.Numeric(
        upper,
        {"ci-delta-symmetric": 2 * ratio - low, "ci-not-exp": log(upper)},
        hints=[
            "On the log scale, the odds ratio is exactly in the middle of a Wald interval.",
            "Find the distance from the log of the lower limit to the log of the odds ratio. "
            "Go up by the same distance, and exponentiate.",
        ],
        working=f"The odds ratio is {ratio / low:#.4g} times the lower limit, so the upper limit "
        f"is {ratio / low:#.4g} times the odds ratio: {upper:#.3g}.",
    )
    return Problem(
        f"{report.rpartition(' to ')[0]} to … The upper limit is missing. What should it be?",
        question,
        f"margin = np.log({ratio}) - np.log({low})\nanswer = np.exp(np.log({ratio}) + margin)",
    )


def what_it_shows(rng: random.Random) -> Problem:
    error = rng.uniform(0.25, 0.5)
    z = rng.choice([-1, 1]) * rng.choice([rng.uniform(0.5, 1.6), rng.uniform(2.3, 3.5)])
    report, (_, low, high) = _report(tell_story(rng), z * error, error)
    return Problem(
        f"{report} What can its authors conclude?",
        ask.interval_verdict([low, high]),
        f'includes_one = {low} <= 1 <= {high}\nanswer = "c" if includes_one else "a"',
    )


def two_methods(rng: random.Random) -> Problem:
    story, size = tell_story(rng), rng.randint(30, 55)
    # At each of these sizes, the two methods fall on opposite sides of the 5% line.
    table = TwoByTwo(exposed=(8, size), unexposed=(2, size))
    wald, limits, method = table.odds_ratio(), table.odds_ratio(ci="profile"), "profile"
    differ: MistakeName | None = ask.RIGHT
    miscopied: MistakeName | None = "ci-wald-vs-profile"
    working = (
        "A profile interval agrees with the likelihood-ratio test. The Wald test is another "
        "approximation, and with a small cell it can fall on the other side of 0.05."
    )
    if rng.random() < 0.5:  # The authors printed another table's interval.
        limits, method = TwoByTwo(exposed=(11, size), unexposed=(2, size)).odds_ratio(), "Wald"
        differ = ("took the two for different methods", "Read the name of each method again.")
        miscopied = ask.RIGHT
        working = (
            "A 95% Wald interval excludes 1 only when the Wald p-value is below 0.05. These counts "
            f"give a Wald interval of {wald.conf_low:.2f} to {wald.conf_high:.1f}."
        )
    options: list[tuple[str, MistakeName | None]] = [
        ("The two come from different methods, and a cell is small", differ),
        ("One of the two must have been calculated or copied wrongly", miscopied),
        (
            "The p-value shows that the two groups have the same odds",
            (
                "took a p-value above 0.05 to show that there is no association",
                "A small study can miss a real difference, so no p-value shows that.",
            ),
        ),
    ]
    rng.shuffle(options)
    question = ask.Choice(
        dict(options),
        hints=[
            f"Which test goes with a {method} interval? Is that the test in the report?",
            "An interval always agrees with its own test. With a small cell, another may differ.",
        ],
        working=working,
    )
    return Problem(
        f"In a fictional study, 8 of {size} {story.exposed} and 2 of {size} {story.unexposed} had "
        f"{story.outcome}. The paper gives a 95% {method} interval of {limits.conf_low:.2f} to "
        f"{limits.conf_high:.1f} for the odds ratio, and a Wald p-value of {wald.p_value:.3f}. "
        "The interval excludes 1, but the p-value is above 0.05. Why?",
        question,
        f'answer = "{question.right_answer()}"',
    )


def interval_from_error(log_ratio: float, error: ask.Numeric, step: str) -> ask.Numeric:
    """The interval that follows from a question about a standard error, with that one's slips.

    `step` says how the log odds ratio is found.
    """
    question = interval_question(
        lambda steps: work_limits(steps, steps.given(log_ratio), error.work(steps)[0]),
        hints=[
            f"{step} That is the log odds ratio.",
            f"Now find its standard error. {' '.join(error.hints)}",
            "Go 1.96 standard errors down and up from the log odds ratio, and exponentiate.",
        ],
    )
    return question.but(working=f"{error.working} {question.working}")


def _estimate(rng: random.Random) -> tuple[float, float]:
    """A log odds ratio and its standard error, as software would print them."""
    return rng.choice([-1, 1]) * rng.randint(350, 1100) / 1000, rng.randint(150, 420) / 1000


def _report(story: Story, slope: float, error: float) -> tuple[str, list[float]]:
    figures = [round(number, 2) for number in (exp(slope), *wald_limits(slope, error))]
    ratio, low, high = figures
    return (
        f"A fictional paper gives an odds ratio of {ratio:.2f} for {story.outcome}, "
        f"for {story.versus()}, with a 95% Wald interval of {low:.2f} to {high:.2f}."
    ), figures
