"""Practice for lesson 8: holding other things constant."""

import random
from math import exp

import pandas as pd

from oddslab.stats.fitting import fit
from oddslab.stats.scales import risk_from_odds_ratio
from oddslab.tutor import kinds as ask
from oddslab.tutor.problems import Problem
from oddslab.tutor.problems.stories import either_way, sentence_code, tell_story

_SITES = ["North", "South", "West"]

# Exposure, outcome, and a third variable in each role, with the facts that settle the role.
_STUDIES = [
    (
        "night work",
        "back pain",
        ("schooling", "people with less schooling get more night jobs, and also more heavy work"),
        ("lack of sleep", "night work causes lack of sleep, and tired people hurt their backs"),
        ("seeing a doctor", "night workers must see a doctor, and people in pain choose to"),
    ),
    (
        "running",
        "knee injury",
        ("playing football", "football makes people start running, and football injures knees"),
        ("muscle tiredness", "running tires the muscles, and tired muscles lead to injuries"),
        ("visiting a sports clinic", "runners go for advice, and injured people for treatment"),
    ),
    (
        "living near a main road",
        "asthma",
        ("parents' income", "poorer families live nearer to roads, and also in less healthy homes"),
        (
            "indoor air quality",
            "traffic makes the air indoors dirty, and dirty air harms the lungs",
        ),
        ("owning an air filter", "people buy one because of traffic, or because of asthma"),
    ),
]
_ROLES = {
    "confounder": "A confounder: hold it constant",
    "mediator": "A mediator: leave it out",
    "collider": "A collider: leave it out",
}


def pool_the_tables(rng: random.Random) -> Problem:
    story, sign, with_totals = tell_story(rng), either_way(rng), rng.random() < 0.5
    strata = _confounded_strata(
        rng, _odds_ratio(rng), [*_baselines(rng), *rng.choice([[], [], [0.35]])]
    )

    def cell(group: ask.Group) -> str:
        if with_totals:
            return f"{group.events} of {group.total}"
        return f"{group.events} with, {group.others} without"

    def cells(group: ask.Group) -> str:
        others = f"{group.total} - {group.events}" if with_totals else group.others
        return f"{group.events}, {others}"

    rows = "".join(
        f"| {site} | {cell(a)} | {cell(b)} |\n"
        for site, (a, b) in zip(_SITES, strata, strict=False)
    )
    strata = strata if sign > 0 else [(b, a) for a, b in strata]
    tables = "".join(f"    ({cells(a)}, {cells(b)}),\n" for a, b in strata)
    return Problem(
        f"A fictional study counted people with {story.outcome} at each of its sites.\n\n"
        f"| Site | {story.exposed.capitalize()} | {story.unexposed.capitalize()} |\n"
        f"|:--|--:|--:|\n{rows}\nFind the Mantel-Haenszel odds ratio for {story.versus(sign)}, "
        "holding site constant.",
        ask.mantel_haenszel(strata),
        f"# With the outcome and without it: {story.versus(sign)}.\n"
        f"tables = [\n{tables}]\n"
        "top = sum(a * d / (a + b + c + d) for a, b, c, d in tables)\n"
        "bottom = sum(b * c / (a + b + c + d) for a, b, c, d in tables)\n"
        "answer = top / bottom",
    )


def adjust_in_a_model(rng: random.Random) -> Problem:
    story, sign = tell_story(rng), either_way(rng)
    x, y = story.exposure_column, story.outcome_column
    ratio, summer = _odds_ratio(rng), _baselines(rng)
    # Winter multiplies the odds alike at both sites, so a model with no product term fits.
    winter = [risk_from_odds_ratio(1.8, baseline_risk=risk) for risk in summer]
    rows = [
        (site, season, exposed, group.events, group.total)
        for season, baselines in (("Summer", summer), ("Winter", winter))
        for site, pair in zip(_SITES, _confounded_strata(rng, ratio, baselines), strict=False)
        for exposed, group in zip((1, 0), pair, strict=True)
    ]
    data = pd.DataFrame(rows, columns=["site", "season", x, y, "total"])
    held = rng.choice([["site"], ["site"], ["site", "season"]])
    terms = " + ".join([x, *held])
    model = fit(f"{y} ~ {terms}", data, trials="total")
    return Problem(
        f"In `problem.data`, from a fictional study, `{y}` counts those with {story.outcome} out "
        f"of `total`, and {story.coding}. Use logistic regression to find the odds ratio for "
        f"{story.versus(sign)}, adjusted for `{'` and `'.join(held)}`{' only' * (len(held) < 2)}.",
        ask.odds_ratio(ask.compare(model, x, int(sign > 0), int(sign < 0))),
        f'data = problem.data.assign(others=problem.data["total"] - problem.data["{y}"])\n'
        f'formula = "{y} + others ~ {terms}"\n'
        "fit = smf.glm(formula, data, family=sm.families.Binomial()).fit()\n"
        f'answer = np.exp({"-" * (sign < 0)}fit.params["{x}"])',
        data,
    )


def report_the_output(rng: random.Random) -> Problem:
    story, sign, adjusted = tell_story(rng), either_way(rng), rng.random() < 0.65
    slope = rng.choice([-1, 1]) * rng.randint(300, 900) / 1000
    # Adjusting may weaken an association, strengthen it, or reverse it.
    crude = round(slope * rng.choice([1.6, 0.5, -0.6]), 3)
    models = {True: (slope, f"{rng.randint(30, 70) / 1000:.3f}"), False: (crude, "")}
    order = rng.sample([True, False], 2)
    wanted, other = models[adjusted][0], models[not adjusted][0]
    slip = "crude-for-adjusted" if adjusted else "adjusted-for-crude"
    group, reference = [story.exposed, story.unexposed][::sign]
    question = ask.odds_ratio_sentence(
        ask.odds_ratio_for_step(sign * wanted, 1).also({slip: exp(sign * other)}),
        outcome=story.outcome,
        group=group,
        reference=reference,
        adjusted=adjusted,
    )
    (left, left_age), (right, right_age) = (models[each] for each in order)
    return Problem(
        f"A fictional survey fitted two logistic regressions of {story.outcome}. {story.coding}. "
        "These are the coefficients, without the intercepts.\n\n"
        f"| | Model 1 | Model 2 |\n|:--|--:|--:|\n| `{story.exposure_column}` | {left:.3f} | "
        f"{right:.3f} |\n| `age` | {left_age} | {right_age} |\n\n"
        f"From model {order.index(adjusted) + 1}, report the odds ratio for {story.versus(sign)}.",
        question,
        "answer = " + sentence_code(question, f"np.exp({wanted if sign > 0 else f'-({wanted})'})"),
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
        f"What kind of variable is {variable}?",
        question,
        f'answer = "{question.right_answer()}"',
    )


def _odds_ratio(rng: random.Random) -> float:
    return rng.uniform(1.5, 3) ** rng.choice([-1, 1])


def _baselines(rng: random.Random) -> list[float]:
    """A low risk and a high one, in either order."""
    return rng.sample([rng.uniform(0.18, 0.28), rng.uniform(0.45, 0.6)], 2)


def _confounded_strata(
    rng: random.Random, ratio: float, baselines: list[float]
) -> list[tuple[ask.Group, ask.Group]]:
    """Of the first two strata, one has the higher risk, and each has most of one group."""
    sizes = [
        (rng.randint(200, 400), rng.randint(60, 120)),
        (rng.randint(40, 70), rng.randint(120, 200)),
        (rng.randint(80, 120), rng.randint(80, 120)),
    ][: len(baselines)]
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
