"""Practice for lesson 5: standard errors, intervals and tests."""

import random
from math import exp

from oddslab.stats.tables import TwoByTwo
from oddslab.tutor import kinds as ask
from oddslab.tutor.kinds.intervals import wald_limits
from oddslab.tutor.problems import Problem
from oddslab.tutor.problems.stories import Story, tell_story, two_groups

_LIMITS = "answer = [np.exp(log_or - 1.96 * se), np.exp(log_or + 1.96 * se)]"


def from_counts(rng: random.Random) -> Problem:
    story, (first, second) = tell_story(rng), two_groups(rng)
    study = (
        f"A fictional study found {story.outcome} in {first.events} of {first.total} "
        f"{story.exposed} and in {second.events} of {second.total} {story.unexposed}."
    )
    working = (
        f"a, b = {first.events}, {first.total} - {first.events}\n"
        f"c, d = {second.events}, {second.total} - {second.events}\n"
        "se = np.sqrt(1 / a + 1 / b + 1 / c + 1 / d)\n"
    )
    if rng.random() < 0.5:
        return Problem(
            f"{study} Find the standard error of the log odds ratio.",
            ask.table_standard_error(first, second),
            f"{working}answer = se",
        )
    return Problem(
        f"{study} Find the 95% Wald interval for the odds ratio, {_pair(story)}, "
        "as `[lower, upper]`.",
        ask.table_interval(first, second),
        f"{working}log_or = np.log((a / b) / (c / d))\n{_LIMITS}",
    )


def from_output(rng: random.Random) -> Problem:
    story, (slope, error) = tell_story(rng), _estimate(rng)
    x = story.exposure_column
    output = (
        f"A fictional logistic model of {story.outcome} has `{x}` equal to 1 for {story.exposed} "
        f"and 0 for {story.unexposed}.\n\n| | coef | std err |\n|:--|--:|--:|\n"
        f"| Intercept | {rng.uniform(-2.5, -0.5):.3f} | {error * rng.uniform(0.5, 0.8):.3f} |\n"
        f"| {x} | {slope:.3f} | {error:.3f} |\n\n"
    )
    working = f"log_or, se = {slope}, {error}\n"
    if rng.random() < 0.35:
        return Problem(
            f"{output}Find the Wald statistic z that tests for no association, {_pair(story)}.",
            ask.wald_z(slope, error),
            f"{working}answer = log_or / se",
        )
    return Problem(
        f"{output}Find the 95% Wald interval for the odds ratio, {_pair(story)}, "
        "as `[lower, upper]`.",
        ask.wald_interval(slope, error),
        working + _LIMITS,
    )


def from_a_paper(rng: random.Random) -> Problem:
    story, (slope, error) = tell_story(rng), _estimate(rng)
    report, (ratio, low, high) = _report(story, slope, error)
    if rng.random() < 0.6:
        return Problem(
            f"{report} Find the standard error of the log odds ratio.",
            ask.standard_error_from_interval(ratio, low, high),
            f"answer = (np.log({high}) - np.log({low})) / (2 * 1.96)",
        )
    return Problem(
        f"{report} Find the interval for {story.unexposed} against {story.exposed}, "
        "as `[lower, upper]`.",
        ask.reversed_interval(low, high),
        f"answer = [1 / {high}, 1 / {low}]",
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
    profile, wald = table.odds_ratio(ci="profile"), table.odds_ratio()
    options = [
        ("The two come from different methods, and a cell is small", ask.RIGHT),
        ("One of the two must have been miscalculated or miscopied", "ci-wald-vs-profile"),
        ("The p-value shows that the two groups have the same odds", "ci-no-effect"),
    ]
    rng.shuffle(options)
    question = ask.Choice(
        dict(options),
        hints=[
            "Which test goes with a profile interval? Is that the test in the report?",
            "Find the smallest cell. When do the two methods part company?",
        ],
        working="A profile interval agrees with the likelihood-ratio test. The Wald test is "
        "another approximation, and with a small cell it can fall on the other side of 0.05.",
    )
    return Problem(
        f"A fictional study found {story.outcome} in 8 of {size} {story.exposed} and in 2 of "
        f"{size} {story.unexposed}. It gives a 95% profile interval of {profile.conf_low:.2f} to "
        f"{profile.conf_high:.1f} for the odds ratio, and a Wald p-value of {wald.p_value:.3f}. "
        "What do you make of that?",
        question,
        f'answer = "{question.right_answer()}"',
    )


def _pair(story: Story) -> str:
    return f"{story.exposed} against {story.unexposed}"


def _estimate(rng: random.Random) -> tuple[float, float]:
    """A log odds ratio and its standard error, as software would print them."""
    return rng.choice([-1, 1]) * rng.randint(350, 1100) / 1000, rng.randint(150, 420) / 1000


def _report(story: Story, slope: float, error: float) -> tuple[str, list[float]]:
    figures = [round(number, 2) for number in (exp(slope), *wald_limits(slope, error))]
    ratio, low, high = figures
    return (
        f"A fictional paper gives an odds ratio of {ratio:.2f} for {story.outcome}, "
        f"{_pair(story)}, with a 95% Wald interval of {low:.2f} to {high:.2f}."
    ), figures
