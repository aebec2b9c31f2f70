"""Practice for lesson 12: case-control studies and matched pairs."""

import random

import pandas as pd

from oddslab.tutor import kinds as ask
from oddslab.tutor.problems import Problem
from oddslab.tutor.problems.stories import tell_story, two_groups


def from_cases_and_controls(rng: random.Random) -> Problem:
    story = tell_story(rng)
    cases, controls = sorted(two_groups(rng), key=lambda group: group.total)
    return Problem(
        f"A fictional study of {story.outcome} recruited {cases.total} cases and {controls.total} "
        f"controls. Of the cases, {cases.events} were {story.exposed}, as were {controls.events} "
        f"of the controls. The rest were {story.unexposed}. Compare {story.exposed} against "
        f"{story.unexposed}, by the one ratio that this design can estimate.",
        ask.case_control_odds_ratio(cases, controls),
        f"case_odds = {cases.events} / ({cases.total} - {cases.events})\n"
        f"control_odds = {controls.events} / ({controls.total} - {controls.events})\n"
        "answer = case_odds / control_odds",
    )


def back_to_the_population(rng: random.Random) -> Problem:
    story = tell_story(rng)
    intercept, slope = rng.randint(-120, -20) / 100, rng.randint(50, 170) / 100
    cases, controls = rng.randrange(40, 85, 5), rng.randint(2, 12)
    x = story.exposure_column
    return Problem(
        f"A fictional study of {story.outcome} sampled {cases}% of a population's cases and "
        f"{controls}% of its non-cases. Its fitted log-odds are `{intercept} + {slope} * {x}`, "
        f"where `{x}` is 1 for {story.exposed}. What is the risk for {story.exposed} in the "
        "population, as a proportion?",
        ask.population_risk(intercept + slope, cases / 100, controls / 100),
        f"odds = np.exp({intercept} + {slope} - np.log({cases} / {controls}))\n"
        "answer = odds / (1 + odds)",
    )


def from_matched_pairs(rng: random.Random) -> Problem:
    story = tell_story(rng)
    discordant = [rng.randint(25, 60), rng.randint(8, 18)]
    rng.shuffle(discordant)
    counts = [rng.randint(30, 70), *discordant, rng.randint(40, 90)]
    kinds = zip([(1, 1), (1, 0), (0, 1), (0, 0)], counts, strict=True)
    rows = [pair for pair, count in kinds for _ in range(count)]
    rng.shuffle(rows)
    return Problem(
        f"A fictional study matched each of {len(rows)} cases of {story.outcome} with one control. "
        f"`problem.data` has a row for each pair, with 1 for {story.exposed} and 0 for "
        f"{story.unexposed}. Find the matched odds ratio of {story.outcome} for {story.exposed} "
        f"against {story.unexposed}.",
        ask.matched_pairs_odds_ratio(*counts),
        'pairs = pd.crosstab(problem.data["case"], problem.data["control"])\n'
        "answer = pairs.loc[1, 0] / pairs.loc[0, 1]",
        pd.DataFrame(rows, columns=["case", "control"]),
    )
