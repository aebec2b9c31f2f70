"""Practice for lesson 8: holding other things constant."""

import random
from math import exp

import pandas as pd

from oddslab.stats.fitting import fit
from oddslab.stats.scales import risk_from_odds_ratio
from oddslab.tutor import kinds as ask
from oddslab.tutor.problems import Problem
from oddslab.tutor.problems.stories import tell_story

_SITES = ["North", "South"]

# Exposure, outcome, and a third variable in each role, with the facts that settle the role.
_STUDIES = [
    (
        "night work",
        "back pain",
        ("schooling", "people with less schooling take more night jobs and do more lifting"),
        ("lack of sleep", "night work cuts sleep, and tired muscles are injured more easily"),
        ("seeing the works doctor", "night workers get check-ups, and those in pain go too"),
    ),
    (
        "running",
        "knee injury",
        ("playing football", "football leads people to run, and tackles injure their knees"),
        ("cartilage wear", "running wears the cartilage, and worn knees are injured more"),
        ("visiting a sports clinic", "runners go for coaching, and the injured for treatment"),
    ),
    (
        "living near a main road",
        "asthma",
        ("parents' income", "poorer families live nearer to roads, and in damper homes"),
        ("indoor air quality", "traffic fouls the air indoors, and foul air inflames the lungs"),
        ("owning an air filter", "people buy one because of traffic, or because of asthma"),
    ),
]
_ROLES = {
    "confounder": "A confounder: hold it constant",
    "mediator": "A mediator: leave it out",
    "collider": "A collider: leave it out",
}


def pool_two_tables(rng: random.Random) -> Problem:
    story, strata = tell_story(rng), _confounded_strata(rng)
    rows = "".join(
        f"| {site} | {a.events} of {a.total} | {b.events} of {b.total} |\n"
        for site, (a, b) in zip(_SITES, strata, strict=True)
    )
    tables = [(a.events, a.others, b.events, b.others) for a, b in strata]
    return Problem(
        f"A fictional study counted people with {story.outcome} at two sites.\n\n"
        f"| Site | {story.exposed.capitalize()} | {story.unexposed.capitalize()} |\n"
        f"|:--|--:|--:|\n{rows}\nFind the Mantel-Haenszel odds ratio for {story.exposed} "
        f"against {story.unexposed}, holding site constant.",
        ask.mantel_haenszel(strata),
        f"tables = {tables}\n"
        "top = sum(a * d / (a + b + c + d) for a, b, c, d in tables)\n"
        "bottom = sum(b * c / (a + b + c + d) for a, b, c, d in tables)\n"
        "answer = top / bottom",
    )


def adjust_in_a_model(rng: random.Random) -> Problem:
    story = tell_story(rng)
    x, y = story.exposure_column, story.outcome_column
    rows = [
        (site, exposed, group.events, group.total)
        for site, pair in zip(_SITES, _confounded_strata(rng), strict=True)
        for exposed, group in zip((1, 0), pair, strict=True)
    ]
    data = pd.DataFrame(rows, columns=["site", x, y, "total"])
    return Problem(
        f"In `problem.data`, from a fictional study, `{y}` counts those with {story.outcome} out "
        f"of `total`. Use logistic regression to find the odds ratio for {story.exposed} "
        f"(`{x}` is 1) against {story.unexposed}, adjusted for `site`.",
        ask.odds_ratio(ask.compare(fit(f"{y} ~ {x} + site", data, trials="total"), x, 1, 0)),
        f'data = problem.data.assign(others=problem.data["total"] - problem.data["{y}"])\n'
        f'formula = "{y} + others ~ {x} + site"\n'
        "fit = smf.glm(formula, data, family=sm.families.Binomial()).fit()\n"
        f'answer = np.exp(fit.params["{x}"])',
        data,
    )


def report_the_output(rng: random.Random) -> Problem:
    story = tell_story(rng)
    slope = rng.choice([-1, 1]) * rng.randint(200, 900) / 1000
    crude = round(slope + rng.randint(100, 450) / 1000, 3)
    size = ask.odds_ratio_for_step(slope, 1).also({"crude-for-adjusted": exp(crude)})
    slots = {
        "adjustment": "holding age constant",
        "direction": "higher" if slope > 0 else "lower",
        "measure": "odds",
        "reference": story.unexposed,
        "claim": "association only",
    }
    filled = "".join(f'    "{slot}": "{words}",\n' for slot, words in slots.items())
    return Problem(
        f"A fictional survey fitted two logistic regressions for {story.outcome}. "
        f"`{story.exposure_column}` is 1 for {story.exposed} and 0 for {story.unexposed}. "
        "These are the coefficients, without the intercepts.\n\n"
        f"| | Model 1 | Model 2 |\n|:--|--:|--:|\n| `{story.exposure_column}` | {crude:.3f} | "
        f"{slope:.3f} |\n| `age` | | {rng.randint(30, 70) / 1000:.3f} |\n\n"
        "Report the odds ratio from model 2.",
        ask.odds_ratio_sentence(
            size,
            outcome=story.outcome,
            group=story.exposed,
            reference=story.unexposed,
            adjusted=True,
        ),
        f'answer = {{\n{filled}    "size": np.exp({slope}),\n}}',
    )


def name_the_role(rng: random.Random) -> Problem:
    exposure, outcome, *thirds = rng.choice(_STUDIES)
    role, (variable, facts) = rng.choice(list(zip(_ROLES, thirds, strict=True)))
    # Every story's third variable would lower the odds ratio, so the figures give no clue.
    after, before = sorted(number / 100 for number in rng.sample(range(110, 260, 15), 2))
    question = ask.Choice(
        {
            _ROLES[name]: ask.RIGHT if name == role else f"{name}-misread"
            for name in rng.sample(list(_ROLES), 3)
        },
        hints=[
            "The odds ratios can't tell you. Draw an arrow from each cause to its effect.",
            "Do the arrows lead out of the third variable, through it, or into it?",
        ],
        working="A confounder affects both exposure and outcome, a mediator lies between them, "
        f"and a collider is affected by both. Here, {variable} is a {role}.",
    )
    return Problem(
        f"A fictional study wants the total effect of {exposure} on {outcome}. Adjusting for "
        f"{variable} moves the odds ratio from {before:.2f} to {after:.2f}. Suppose that {facts}. "
        f"What part does {variable} play?",
        question,
        f'answer = "{question.right_answer()}"',
    )


def _confounded_strata(rng: random.Random) -> list[tuple[ask.Group, ask.Group]]:
    """One stratum has the higher risk, and each has most of one group."""
    ratio = rng.uniform(1.5, 3) ** rng.choice([-1, 1])
    sizes = [
        (rng.randint(200, 400), rng.randint(60, 120)),
        (rng.randint(40, 70), rng.randint(120, 200)),
    ]
    baselines = [rng.uniform(0.18, 0.28), rng.uniform(0.45, 0.6)]
    rng.shuffle(baselines)
    strata = []
    for (exposed, unexposed), baseline in zip(sizes, baselines, strict=True):
        risk = risk_from_odds_ratio(ratio * rng.uniform(0.8, 1.25), baseline_risk=baseline)
        strata.append(
            (
                ask.Group(round(risk * exposed), exposed),
                ask.Group(round(baseline * unexposed), unexposed),
            )
        )
    return strata
