"""Practice for lesson 12: case-control studies and matched pairs."""

import random

import pandas as pd

from oddslab.tutor import kinds as ask
from oddslab.tutor.problems import Problem
from oddslab.tutor.problems.stories import either_way, first_step, tell_story, two_groups


def from_cases_and_controls(rng: random.Random) -> Problem:
    story, sign = tell_story(rng), either_way(rng)
    cases, controls = sorted(two_groups(rng), key=lambda group: group.total)
    if rng.random() < 0.5:
        counts = (
            f"It has {cases.total} cases and {controls.total} controls. Of the cases, "
            f"{cases.events} were {story.exposed}. Of the controls, {controls.events} were "
            f"{story.exposed}. All the others were {story.unexposed}."
        )
        others = [f"({group.total} - {group.events})" for group in (cases, controls)]
    else:
        counts = (
            f"Among the {story.exposed}, it has {cases.events} cases and {controls.events} "
            f"controls. Among the {story.unexposed}, it has {cases.others} cases and "
            f"{controls.others} controls."
        )
        others = [f"{cases.others}", f"{controls.others}"]
    case_odds, control_odds = (
        " / ".join([f"{group.events}", other][::sign])
        for group, other in zip((cases, controls), others, strict=True)
    )
    if sign < 0:
        cases, controls = (ask.Group(group.others, group.total) for group in (cases, controls))
    step = f"Here, the exposed are the {story.exposed if sign > 0 else story.unexposed}."
    return Problem(
        f"A fictional study chose people with {story.outcome} (cases) and people without "
        f"(controls), from a town of {rng.randint(12, 90)},000. {counts} Compare "
        f"{story.versus(sign)}, by the one ratio that this design can estimate.",
        first_step(step, ask.case_control_odds_ratio(cases, controls)),
        f"case_odds = {case_odds}\ncontrol_odds = {control_odds}\n"
        "answer = case_odds / control_odds",
    )


def back_to_the_population(rng: random.Random) -> Problem:
    story, exposed = tell_story(rng), rng.random() < 0.6
    intercept, slope = rng.randint(-120, -20) / 100, rng.randint(50, 170) / 100
    cases, controls = rng.randrange(40, 85, 5), rng.randint(2, 12)
    sampled, shares = rng.choice(
        [
            (
                f"{cases}% of a town's cases, and {controls}% of its other people",
                f"{cases} / {controls}",
            ),
            (
                f"{6 * cases} of a town's 600 cases, and {90 * controls:,} of the other 9,000",
                f"({6 * cases} / 600) / ({90 * controls} / 9000)",
            ),
        ]
    )
    mine, other = (
        ask.population_risk(intercept + slope * x, cases / 100, controls / 100)
        for x in (exposed, not exposed)
    )
    return Problem(
        f"A fictional study of {story.outcome} sampled {sampled}. Its fitted log-odds are "
        f"`{intercept} + {slope} * {story.exposure_column}`, where {story.coding}. What is the "
        f"risk for {story.exposed if exposed else story.unexposed} in the town, as a proportion?",
        mine.also({"other-group": other.right}),
        f"odds = np.exp({intercept}{f' + {slope}' * exposed} - np.log({shares}))\n"
        "answer = odds / (1 + odds)",
    )


def from_matched_pairs(rng: random.Random) -> Problem:
    story = tell_story(rng)
    case_only, control_only = rng.sample([rng.randint(25, 60), rng.randint(8, 18)], 2)
    both, neither = rng.randint(30, 70), rng.randint(40, 90)
    counts = [both, case_only, control_only, neither]
    question = ask.matched_pairs_odds_ratio(*counts)
    opening = (
        f"A fictional study found {sum(counts)} people with {story.outcome} (cases), and matched "
        "each with one control."
    )
    asked = f"Find the matched odds ratio of {story.outcome}, for {story.versus()}."
    if rng.random() < 0.5:
        step = "From each total, subtract the pairs in which both were exposed."
        return Problem(
            f"{opening} In all, {both + case_only} cases and {both + control_only} controls were "
            f"{story.exposed}, and the others were {story.unexposed}. In {both} pairs, both people "
            f"were {story.exposed}. {asked}",
            first_step(step, question),
            f"answer = ({both + case_only} - {both}) / ({both + control_only} - {both})",
        )
    kinds = zip([(1, 1), (1, 0), (0, 1), (0, 0)], counts, strict=True)
    rows = [pair for pair, count in kinds for _ in range(count)]
    rng.shuffle(rows)
    return Problem(
        f"{opening} `problem.data` has a row for each pair, with 1 for {story.exposed} and 0 for "
        f"{story.unexposed}. {asked}",
        question,
        'pairs = pd.crosstab(problem.data["case"], problem.data["control"])\n'
        "answer = pairs.loc[1, 0] / pairs.loc[0, 1]",
        pd.DataFrame(rows, columns=["case", "control"]),
    )
