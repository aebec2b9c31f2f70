"""Practice for lesson 14: refereeing a paper."""

import random
from math import exp

from oddslab.tutor import kinds as ask
from oddslab.tutor.problems import Problem
from oddslab.tutor.problems.stories import either_way, tell_counts, tell_story, two_groups

# Why each claim is sound or not.
_REASONS = {
    None: "It names the right outcome and measure, and claims no more than the design can show.",
    "say-likely": '"Times as likely" describes a risk ratio. The outcome is common, so the odds '
    "ratio is not close to that.",
    "say-increase-by": '"Higher by" describes an amount that is added. An odds ratio multiplies.',
    "say-causal": '"Raises" claims a cause, but nobody was put into a group at random.',
    "outcome-misnamed": "The study did not ask about stays in hospital.",
    "ci-no-effect": "The interval includes 1, but it includes much higher odds ratios too.",
}


def judge_a_sentence(rng: random.Random) -> Problem:
    story, ratio, is_trial = tell_story(rng), rng.randint(150, 290) / 100, rng.random() < 0.35
    if is_trial:
        exposed, unexposed = "people given the drug", "people given a placebo"
        outcome, cause = rng.choice(["headaches", "poor sleep", "stomach pain"]), "the drug raises"
        design = "A fictional trial gave people a drug or a placebo, at random. It then"
    else:
        exposed, unexposed, outcome = story.exposed, story.unexposed, story.outcome
        cause, design = f"{story.exposure} raises", "A fictional survey"
    claims = {
        None: f"compared with {unexposed}, {exposed} had {ratio:.2f} times the odds of {outcome}",
        "say-likely": f"{exposed} were {ratio:.2f} times as likely as {unexposed} to report "
        f"{outcome}",
        "say-increase-by": f"the odds of {outcome} were higher by {ratio:.2f} in {exposed} than "
        f"in {unexposed}",
        "say-causal": f"{cause} the odds of {outcome}",
        "outcome-misnamed": f"compared with {unexposed}, {exposed} had {ratio:.2f} times the odds "
        "of a stay in hospital",
        "ci-no-effect": f"{exposed} and {unexposed} have the same odds of {outcome}",
    }
    claim = rng.choice([None, "say-causal", *claims])
    stretch = ratio * 1.2 if claim == "ci-no-effect" else rng.uniform(1.2, 1.4)
    # The same words are sound after a trial, and a fault after a survey.
    fault = None if is_trial and claim == "say-causal" else claim
    question = ask.referee_sentence(fault)
    question = question.but(working=f"{question.working} {_REASONS[fault]}")
    return Problem(
        f"{design} asked about the past year, and {rng.randint(30, 45)}% of people reported "
        f"{outcome}. The odds ratio for {exposed} against {unexposed} was {ratio:.2f} "
        f"(95% interval {ratio / stretch:.2f} to {ratio * stretch:.2f}). The abstract says: "
        f'"We found that {claims[claim]}." What is wrong with that, if anything?',
        question,
        f'answer = "{question.right_answer()}"',
    )


def check_the_crude_ratio(rng: random.Random) -> Problem:
    story, sign = tell_story(rng), either_way(rng)
    # With a rare outcome, the wrong ratio would be nearly right.
    counts = tell_counts(story, rng, two_groups(rng))
    groups = [counts.first, counts.second][::sign]
    odds_ratio, risk_ratio = ask.table_odds_ratio(*groups), ask.risk_ratio(*groups)
    measure, question, other, parts = rng.choice(
        [
            ("odds ratio", odds_ratio, risk_ratio, ["(a / b)", "(c / d)"]),
            ("risk ratio", risk_ratio, odds_ratio, ["(a / (a + b))", "(c / (c + d))"]),
        ]
    )
    # The authors gave the other ratio, or this one upside down.
    printed = rng.choice([other.right_answer()[0], 1 / question.right_answer()[0]])
    return Problem(
        f"{counts.text}The authors give a crude {measure} of {printed:.2f} for {story.outcome}, "
        f"for {story.versus(sign)}. What should that number be?",
        question,
        f"{counts.code}answer = {' / '.join(parts[::sign])}",
    )


def correct_times_as_likely(rng: random.Random) -> Problem:
    story, risk = tell_story(rng), rng.randint(15, 60) / 100
    change = rng.choice([rng.randrange(80, 350, 10), -rng.randrange(30, 75, 5)])
    ratio = (100 + change) / 100
    question = ask.risk_ratio_after(ratio, baseline_risk=risk)
    code = f"odds = {ratio} * {risk} / (1 - {risk})\nrisk_ratio = odds / (1 + odds) / {risk}\n"
    claim, formula = f"{ratio} times as likely", "risk_ratio"
    if change > 0 and rng.random() < 0.6:
        claim, formula = f"{change}% more likely", "100 * (risk_ratio - 1)"
        percent = ask.percent_change(question.right_answer()[0]).also({"or-read-as-rr": change})
        question = percent.but(
            hints=[*question.hints[:2], f"{question.hints[2]} {percent.hints[-1]}"],
            working=f"{question.working} {percent.working}",
        )
    return Problem(
        f"A fictional study found a crude odds ratio of {ratio} for {story.outcome}, for "
        f"{story.versus()}. The risk in {story.unexposed} was {risk:.0%}. A newspaper says that "
        f'{story.exposed} are "{claim}" to have {story.outcome}. What number should it print?',
        question,
        f"{code}answer = {formula}",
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
        f"A fictional paper gives the odds ratio of {story.outcome} for {story.versus()} "
        "at four sites. It says that every interval is a Wald interval.\n\n"
        f"| Site | Odds ratio | 95% interval |\n|:--|--:|--:|\n{table}\nWhich one can't be?",
        question,
        f'answer = "{question.right_answer()}"',
    )
