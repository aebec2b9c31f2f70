"""Practice for lesson 13: when not to trust the number."""

import random
from math import log, sqrt

from oddslab.tutor import kinds as ask
from oddslab.tutor.problems import Problem
from oddslab.tutor.problems.interval import LIMITS_CODE, interval_from_error
from oddslab.tutor.problems.stories import either_way, first_step, tell_counts, tell_story


def fill_an_empty_cell(rng: random.Random) -> Problem:
    story, few, sign = tell_story(rng), rng.randint(6, 20), either_way(rng)
    small = ask.Group(rng.choice([0, few]), few)
    first, second = rng.sample([small, ask.Group(rng.randint(4, 12), rng.randint(30, 70))], 2)
    counts = tell_counts(story, rng, (first, second))
    return Problem(
        f"{counts.text}Find the odds ratio of {story.outcome} for {story.versus(sign)}, with "
        "Firth's penalty.",
        ask.firth_odds_ratio(*[first, second][::sign]),
        f"{counts.code}a, b, c, d = np.array([a, b, c, d]) + 0.5\n"
        f"answer = {' / '.join(['(a / b)', '(c / d)'][::sign])}",
    )


def compare_on_a_curve(rng: random.Random) -> Problem:
    story, centre = tell_story(rng), rng.choice([0, 0, 50])
    bend = rng.choice([-1, 1]) * rng.randint(6, 15) / 10000
    slope = round(-2 * bend * (rng.choice([*range(38, 46), *range(55, 63)]) - centre), 3)
    younger = rng.randrange(22, 62, 5)
    ages = [younger + rng.choice([10, 15, 20]), younger][:: either_way(rng)]
    x, y = (age - centre for age in ages)
    question = ask.curved_odds_ratio(slope, bend, x, y)
    if centre:
        raw = ask.curved_odds_ratio(slope, bend, ages[0], ages[1]).right
        question = first_step(
            f"Subtract {centre} from each age.", question.also({"centre-forgotten": raw})
        )
    intercept = -1.2 - slope * (50 - centre) - bend * (50 - centre) ** 2
    return Problem(
        f"A fictional paper models the log-odds of {story.outcome} with `x` and its square, where "
        f"`x` is age in years{f' minus {centre}' * bool(centre)}.\n\n"
        f"| Term | Coefficient |\n|:--|--:|\n| Intercept | {intercept:.2f} |\n"
        f"| `x` | {slope:.3f} |\n| `I(x ** 2)` | {bend:.4f} |\n\n"
        f"Find the odds ratio for someone aged {ages[0]} against someone aged {ages[1]}.",
        question,
        f"a, b = {', '.join(f'{age} - {centre}' if centre else f'{age}' for age in ages)}\n"
        f"answer = np.exp({slope} * (a - b) + {bend} * (a**2 - b**2))",
    )


def undo_the_copies(rng: random.Random) -> Problem:
    story, copies = tell_story(rng), rng.randint(2, 9)
    people, ratio = rng.randrange(120, 400, 10), rng.randint(130, 290) / 100
    printed = round(rng.uniform(4.3, 6) / sqrt(people * copies), 3)
    fault, code = rng.choice(
        [
            (f"each person has {copies} identical rows", f"{copies}"),
            (
                f"every row was repeated equally often, giving {copies * people:,} rows",
                f"{copies * people} / {people}",
            ),
        ]
    )
    told = (
        f"A fictional study of {story.outcome} has {people} people. By mistake, {fault}. From "
        f"these rows, the odds ratio is {ratio}, and its log has a standard error of {printed}."
    )
    question = ask.standard_error_without_copies(printed, copies)
    code = f"se = {printed} * np.sqrt({code})\n"
    if rng.random() < 0.5:
        asked = "What would the standard error be, with one row for each person?"
        return Problem(f"{told} {asked}", question, f"{code}answer = se")
    return Problem(
        f"{told} Find the 95% Wald interval with one row for each person, as `[lower, upper]`.",
        interval_from_error(
            log(ratio), question, "Copies don't change the odds ratio. Take its log."
        ),
        f"{code}log_or = np.log({ratio})\n{LIMITS_CODE}",
    )


def read_a_runaway_fit(rng: random.Random) -> Problem:
    story, few = tell_story(rng), rng.randint(9, 20)
    events, total = rng.randint(8, 15), rng.randint(50, 90)
    slope, error = rng.randint(200, 260) / 10, rng.randrange(20_000, 60_000, 100)
    share, slope = rng.choice([("all", slope), ("none of", -slope)])
    events = events if slope > 0 else total - events
    asked = "What should the authors do?"
    options = {
        "Report the odds ratio from the output, as a very strong association": "ci-sparse",
        "Report that there is no evidence of an association, given the p-value": "separation-wald",
        f"Leave the {story.exposed} out, since the model can't fit them": "separation-drop",
        "Run the fit for more steps, until the coefficient stops changing": "separation-settles",
        "Report the counts, and an estimate and interval with Firth's penalty": ask.RIGHT,
    }
    working = "The counts are good evidence, and the penalty gives a usable interval."
    if rng.random() < 0.5:
        asked = f"With no penalty, what is the odds ratio for {story.versus()}?"
        zero, infinite = "Exactly 0", "Infinite: it divides by 0"
        right, inverse = (infinite, zero) if slope > 0 else (zero, infinite)
        options = {
            right: ask.RIGHT,
            inverse: "or-inverted",
            f"Exactly exp({slope})": "separation-settles",
            "About 1, given the p-value": "separation-wald",
        }
        odds = f"{few} / 0" if slope > 0 else f"0 / {few}"
        working = f"The odds ratio from the counts is ({odds}) / ({events} / {total - events})."
    question = ask.Choice(
        {words: options[words] for words in rng.sample(list(options), len(options))},
        hints=[
            "Write out the 2×2 table. What is in its smallest cell?",
            "Does the ordinary estimate exist? Do the counts still say something?",
        ],
        working="A cell is empty, so the coefficient and its standard error only show where the "
        f"software stopped. {working}",
    )
    return Problem(
        f"In a fictional study, {share} the {few} {story.exposed} had {story.outcome}. Of the "
        f"{total} {story.unexposed}, {events} did. The software prints a coefficient of {slope}, a "
        f"standard error of {error:,} and a p-value above 0.99. {asked}",
        question,
        f'answer = "{question.right_answer()}"',
    )
