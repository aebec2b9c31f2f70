"""Practice for lesson 14: refereeing a paper."""

import random
from math import exp

from oddslab.tutor import kinds as ask
from oddslab.tutor.problems import Problem
from oddslab.tutor.problems.stories import tell_story, two_groups


def judge_a_sentence(rng: random.Random) -> Problem:
    story, ratio = tell_story(rng), rng.randint(150, 290) / 100
    exposed, unexposed, outcome = story.exposed, story.unexposed, story.outcome
    claims = {
        None: f"{exposed} had {ratio:.2f} times the odds of {outcome} of {unexposed}",
        "say-likely": f"{exposed} were {ratio:.2f} times as likely as {unexposed} to report "
        f"{outcome}",
        "say-increase-by": f"the odds of {outcome} were higher by {ratio:.2f} in {exposed} than "
        f"in {unexposed}",
        "say-causal": f"being one of the {exposed} raises a person's odds of {outcome}",
        "outcome-misnamed": f"{exposed} had {ratio:.2f} times the odds of {unexposed} of being "
        f"admitted to hospital after {outcome}",
        "ci-no-effect": f"{exposed} and {unexposed} have the same odds of {outcome}",
    }
    mistake = rng.choice([None, *claims])
    stretch = ratio * 1.2 if mistake == "ci-no-effect" else rng.uniform(1.2, 1.4)
    question = ask.referee_sentence(mistake)
    return Problem(
        f"A fictional survey asked people whether they had had {outcome}, and "
        f"{rng.randint(30, 45)}% said yes. The odds ratio for {exposed} against {unexposed} was "
        f"{ratio:.2f} (95% interval {ratio / stretch:.2f} to {ratio * stretch:.2f}). The abstract "
        f'says: "We found that {claims[mistake]}." What is wrong with that?',
        question,
        f'answer = "{question.right_answer()}"',
    )


def check_the_crude_ratio(rng: random.Random) -> Problem:
    story, (first, second) = tell_story(rng), two_groups(rng)
    return Problem(
        f"A fictional manuscript finds {story.outcome} in {first.events} of {first.total} "
        f"{story.exposed}, and in {second.events} of {second.total} {story.unexposed}. It gives a "
        f"crude odds ratio of {first.risk / second.risk:.2f} for {story.exposed} against "
        f"{story.unexposed}. What should that be?",
        ask.table_odds_ratio(first, second),
        f"answer = ({first.events} / {first.others}) / ({second.events} / {second.others})",
    )


def correct_times_as_likely(rng: random.Random) -> Problem:
    story, ratio, risk = tell_story(rng), rng.randint(18, 45) / 10, rng.randint(15, 40) / 100
    return Problem(
        f"From a crude odds ratio of {ratio}, a fictional press release says that {story.exposed} "
        f'are "{ratio} times as likely" as {story.unexposed} to have {story.outcome}. The risk in '
        f'{story.unexposed} was {risk:.0%}. What number belongs before "times as likely"?',
        ask.risk_ratio_after(ratio, baseline_risk=risk),
        f"odds = {ratio} * {risk} / (1 - {risk})\nanswer = odds / (1 + odds) / {risk}",
    )


def spot_the_other_method(rng: random.Random) -> Problem:
    story, sites = tell_story(rng), ["North", "South", "East", "West"]
    odd, rows = rng.choice(sites), {}
    for site in sites:
        ratio, margin = rng.randint(150, 400) / 100, rng.uniform(0.7, 1.3)
        middle = ratio * (rng.uniform(1.1, 1.2) if site == odd else 1)
        rows[site] = (ratio, round(middle / exp(margin), 2), round(middle * exp(margin), 2))
    table = "".join(f"| {s} | {r:.2f} | {a:.2f} to {b:.2f} |\n" for s, (r, a, b) in rows.items())
    question = ask.not_wald(rows)
    return Problem(
        f"A fictional paper gives the odds ratio of {story.outcome} for {story.exposed} against "
        f"{story.unexposed} at four sites. It says that every interval is a Wald interval.\n\n"
        f"| Site | Odds ratio | 95% interval |\n|:--|--:|--:|\n{table}\nWhich one can't be?",
        question,
        f'answer = "{question.right_answer()}"',
    )
