"""Practice for lesson 3: from an odds ratio and a baseline risk back to people."""

import random
from collections.abc import Callable

from oddslab.tutor import kinds as ask
from oddslab.tutor.problems import Problem
from oddslab.tutor.problems.stories import either_way, first_step, tell_story, two_groups


def new_risk(rng: random.Random) -> Problem:
    return _from_a_paper(
        rng, "What is the risk in {group}, as a proportion?", ask.risk_after, "risk"
    )


def implied_comparison(rng: random.Random) -> Problem:
    measure, kind, formula = rng.choice(
        [
            ("risk ratio", ask.risk_ratio_after, "risk / baseline"),
            ("risk difference (as a proportion)", ask.risk_difference_after, "risk - baseline"),
        ]
    )
    return _from_a_paper(rng, f"Find the {measure} for {{versus}}.", kind, formula)


def needed_from_trial(rng: random.Random) -> Problem:
    story, rare, counts_cases = tell_story(rng), rng.random() < 0.3, rng.random() < 0.5
    treated, control = sorted(two_groups(rng, rare), key=lambda group: group.risk)
    size = control.total + rng.randint(3, 30)
    between = ask.Group(round(size * (treated.risk + control.risk) / 2), size)
    arms = {"Classes": treated, "A leaflet": between, "Usual care": control}
    counts = {arm: g.events if counts_cases else g.others for arm, g in arms.items()}
    rows = [f"| {arm} | {group.total} | {counts[arm]} |\n" for arm, group in arms.items()]
    arm = rng.choice(["Classes", "A leaflet"])
    shares = [f"{counts[name]} / {arms[name].total}" for name in ("Usual care", arm)]
    return Problem(
        f"A fictional randomised trial tested two ways to prevent {story.outcome} in "
        f"{story.exposed}.\n\n| | People | {'With' if counts_cases else 'Without'} {story.outcome} "
        f"|\n|:--|--:|--:|\n{''.join(rng.sample(rows, 3))}\nFind the number needed to treat, for "
        f"{arm.lower()} against usual care. Don't round it.",
        ask.number_needed_to_treat(arms[arm].risk, control.risk),
        f"answer = 1 / ({' - '.join(shares if counts_cases else shares[::-1])})",
    )


def needed_from_odds_ratio(rng: random.Random) -> Problem:
    story, lower = tell_story(rng), rng.randint(25, 75)
    (baseline, words), ratio = _baseline(rng), (100 - lower) / 100
    effect, code = rng.choice(
        [
            (f"had an odds ratio of {ratio} for {story.outcome}", f"{ratio}"),
            (f"made the odds of {story.outcome} {lower}% lower", f"(1 - {lower} / 100)"),
        ]
    )
    in_trial = rng.choice([n for n in range(10, 60) if abs(n - 100 * baseline) > 8])
    question = ask.number_needed_after(ratio, baseline)
    slip = ("started from the risk in the trial", "Start from the risk where you work.")
    return Problem(
        f"In a fictional trial, a treatment {effect}. Without it, the risk in the trial was "
        f"{in_trial}%. Where you work, the risk without it is {words}. If the odds ratio is the "
        "same there, what is the number needed to treat? Don't round it.",
        question.also({slip: ask.number_needed_after(ratio, in_trial / 100).right}),
        f"{_three_steps(f'* {code}', baseline)}answer = 1 / (baseline - risk)",
    )


def _from_a_paper(
    rng: random.Random, asked: str, kind: Callable[[float, float], ask.Numeric], formula: str
) -> Problem:
    """An odds ratio and the risk in either group. `asked` is about the other group."""
    story, sign, (baseline, words) = tell_story(rng), either_way(rng), _baseline(rng)
    ratio = rng.choice([rng.randint(25, 75) / 100, rng.randint(14, 50) / 10])
    group, known = [story.exposed, story.unexposed][::sign]
    question = kind(ratio**sign, baseline)
    if sign < 0:
        step = f"You need {story.versus(sign)}, so use 1 divided by the paper's odds ratio."
        question = first_step(step, question.also({"groups-swapped": kind(ratio, baseline).right}))
    return Problem(
        f"A fictional paper gives an odds ratio of {ratio} for {story.outcome}, for "
        f"{story.versus()}. The risk in {known} is {words}. "
        + asked.format(group=group, versus=story.versus(sign)),
        question,
        f"{_three_steps(f'* {ratio}' if sign > 0 else f'/ {ratio}', baseline)}answer = {formula}",
    )


def _baseline(rng: random.Random) -> tuple[float, str]:
    """A rare, a common or a very common outcome's risk, and the words that give it."""
    few, percent = rng.randint(25, 70), rng.randint(10, 85)
    return (few / 1000, f"{few} in 1,000") if rng.random() < 0.3 else (percent / 100, f"{percent}%")


def _three_steps(change: str, baseline: float) -> str:
    return (
        f"baseline = {baseline}\nodds = baseline / (1 - baseline) {change}\n"
        "risk = odds / (1 + odds)\n"
    )
