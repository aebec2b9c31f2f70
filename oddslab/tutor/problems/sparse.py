"""Practice for lesson 13: when not to trust the number."""

import random

from oddslab.tutor import kinds as ask
from oddslab.tutor.problems import Problem
from oddslab.tutor.problems.stories import tell_story


def fill_an_empty_cell(rng: random.Random) -> Problem:
    story, few = tell_story(rng), rng.randint(6, 20)
    first = ask.Group(rng.choice([0, few]), few)
    second = ask.Group(rng.randint(4, 12), rng.randint(30, 70))
    return Problem(
        f"In a small fictional study, {first.events} of {first.total} {story.exposed} had "
        f"{story.outcome}, and {second.events} of {second.total} {story.unexposed}. Find the odds "
        f"ratio for {story.exposed} against {story.unexposed}, with Firth's penalty.",
        ask.firth_odds_ratio(first, second),
        f"a, b, c, d = np.array({[first.events, first.others, second.events, second.others]}) + 0.5"
        "\nanswer = (a / b) / (c / d)",
    )


def compare_on_a_curve(rng: random.Random) -> Problem:
    story = tell_story(rng)
    bend = -rng.randint(6, 15) / 10000
    slope = round(-2 * bend * rng.randint(40, 60), 3)
    younger = rng.randrange(20, 65, 5)
    older = younger + rng.choice([10, 15, 20])
    return Problem(
        f"A fictional paper models the log-odds of {story.outcome} with age and its square.\n\n"
        f"| Term | Coefficient |\n|:--|--:|\n| Intercept | {-rng.randint(300, 500) / 100:.2f} |\n"
        f"| `age` | {slope:.3f} |\n| `I(age ** 2)` | {bend:.4f} |\n\n"
        f"Find the odds ratio for someone of {older} against someone of {younger}.",
        ask.curved_odds_ratio(slope, bend, older, younger),
        f"answer = np.exp({slope} * ({older} - {younger}) - {-bend} * ({older}**2 - {younger}**2))",
    )


def undo_the_copies(rng: random.Random) -> Problem:
    story, copies, printed = tell_story(rng), rng.randint(2, 9), rng.randint(60, 190) / 1000
    return Problem(
        f"A fictional study asks how many {story.exposed} and {story.unexposed} had "
        f"{story.outcome}. "
        f"A faulty merge left each person with {copies} identical rows, and the log odds ratio's "
        f"standard error came out as {printed:.3f}. What would it be with one row each?",
        ask.standard_error_without_copies(printed, copies),
        f"answer = {printed} * np.sqrt({copies})",
    )


def read_a_runaway_fit(rng: random.Random) -> Problem:
    story, few = tell_story(rng), rng.randint(9, 20)
    events, total = rng.randint(8, 15), rng.randint(50, 90)
    slope, error = rng.randint(200, 260) / 10, rng.randrange(20_000, 60_000, 100)
    options = {
        "Report the odds ratio from the output, as a very strong association": "ci-sparse",
        "Report that there is no evidence of an association, given the p-value": "separation-wald",
        f"Leave the {story.exposed} out, since the model can't cope with them": "separation-drop",
        "Run the fit for more steps, until the coefficient stops changing": "separation-settles",
        "Report the counts, and an estimate and interval with Firth's penalty": ask.RIGHT,
    }
    question = ask.Choice(
        {words: options[words] for words in rng.sample(list(options), len(options))},
        hints=[
            "Write out the 2×2 table. What is in its smallest cell?",
            "Does the ordinary estimate exist? Do the counts still say something?",
        ],
        working="A cell is empty, so the coefficient and its standard error only show where the "
        "software stopped. The counts are good evidence, and the penalty gives a usable interval.",
    )
    return Problem(
        f"In a fictional study, all {few} {story.exposed} had {story.outcome}, against {events} of "
        f"{total} {story.unexposed}. The software prints a coefficient of {slope}, a standard "
        f"error of {error:,} and a p-value above 0.99. What should the authors do?",
        question,
        f'answer = "{question.right_answer()}"',
    )
