from collections.abc import Sequence

import oddslab as ol
from oddslab.tutor import kinds as ask
from oddslab.tutor.kinds.chances import odds
from oddslab.tutor.kinds.groups import read_group
from oddslab.tutor.kinds.ranges import ODDS
from oddslab.tutor.working.steps import PLAUSIBLE, Slip, Steps

HINTS = {
    "s_curve": [
        "`np.exp(many_log_odds)` gives all 200 odds. Store them in a variable.",
        "The probabilities are odds / (1 + odds). Store them in another variable.",
        "Give `plt.plot` the log-odds first, and the probabilities second.",
    ]
}


def questions():
    education = ask.groups(
        ol.load("framingham_counts"), "education", outcome="high_risk", trials="total"
    )
    college = education["College"]

    return {
        "college_without": count_without(college).but(
            hints=[
                "Find the row College. `total` counts everyone, and `high_risk` the flagged.",
                "Subtract the number flagged from the total.",
            ]
        ),
        "college_probability": ask.risk(college),
        "odds_guess": ask.Choice(
            {
                "The odds will be a little smaller": "odds-below-prob",
                "The odds will be exactly the same": "odds-equal-prob",
                "The odds will be a little larger": ask.RIGHT,
                "The odds will be many times as large": "odds-against",
            },
            hints=[
                "Both fractions have the 70 flagged people on top. What does each divide by?",
                "The odds divide by a slightly smaller number. Does that raise or lower a result?",
            ],
            working="The probability divides by everyone. The odds divide by the people who were "
            "not flagged, which is a slightly smaller number. So the odds are a little larger.",
        ),
        "college_odds": ask.odds(college),
        "home_probability": ask.probability_from_odds(2.5),
        "odds_in_people": ask.Choice(
            {
                "One in every five patients is late": ask.RIGHT,
                "One in every four patients is late": "odds-equal-prob",
                "Four in every five patients are late": "odds-against",
                "We can't tell without the number of patients": (
                    "thought that you need the counts to convert odds",
                    "The formula odds / (1 + odds) uses only the odds.",
                ),
            },
            hints=[
                "Odds of 1/4 mean one late patient for every four who are not late.",
                "Add the late patient and the others. How many patients is that in all?",
            ],
            working="One is late for every four who are not. That is five patients in all, so the "
            "probability is 1/5.",
        ),
        "college_log_odds": ask.log_odds(college),
        "which_scale": ask.Choice(
            {
                "Odds, but not probability or log-odds": "log-odds-capped",
                "Log-odds, but not probability or odds": "odds-capped",
                "It could be probability, odds or log-odds": "prob-above-one",
                "Odds or log-odds, but not probability": ask.RIGHT,
            },
            hints=[
                "Look for the place of 1.8 on each of the three rulers.",
                "Read the largest value on each ruler. Is it more than 1.8?",
            ],
            working="A probability is never more than 1. Odds can be any number from 0 upwards, "
            "and log-odds can be any number. So always say which scale you are using.",
        ),
        "visit_probability": ask.probability_from_log_odds(-0.85),
        "after_doubling": ask.Choice(
            {
                "Their probabilities all double": "double-odds-doubles-prob",
                "Their log-odds all rise by the same amount": ask.RIGHT,
                "Their probabilities all rise by the same amount": "double-odds-same-points",
                "Their log-odds all double": "double-odds-doubles-log",
            },
            hints=[
                "The three odds are 1/9, 1 and 9. After doubling, they are 2/9, 2 and 18.",
                "For two of the people, find the probability and the log-odds before and after.",
            ],
            working="Multiplying the odds by 2 adds log 2 to the log-odds, whatever they were.",
        ),
        "adding_one": ask.Choice(
            {
                "They go up by 1": (
                    "added to the odds what was added to the log-odds",
                    "Adding to the log-odds multiplies the odds.",
                ),
                "They go up by about 2.7": (
                    "added exp(1) to the odds",
                    "Adding to the log-odds multiplies the odds.",
                ),
                "We can't tell what they are multiplied by": (
                    "thought that the multiplier depends on the starting value",
                    "Compare `np.exp(1) / np.exp(0)` with `np.exp(3) / np.exp(2)`.",
                ),
                "They are multiplied by a number close to 2.7": ask.RIGHT,
            },
            hints=[
                "Try an example. Log-odds of 2 become 3. Use `np.exp` to find both odds.",
                "Divide the new odds by the old. Then do the same for log-odds of 0 and 1.",
            ],
            working="Adding 1 to the log-odds multiplies the odds by exp(1) = 2.718, whatever "
            "they were before.",
        ),
        "education_odds": odds_in_each(list(education.values())),
        "flag_in_words": ask.Choice(
            {
                "For about 19 in 100, follow-up ended within ten years": ask.RIGHT,
                "About 19 in 100 had heart disease within ten years": "outcome-misnamed",
                "For about 23 in 100, follow-up ended within ten years": "prob-is-odds",
                "About 19 in 100 were judged by a doctor to be at high risk": "outcome-misnamed",
            },
            hints=[
                "“19 in 100” is a share of the whole group. Is that a probability, or odds?",
                "The meaning of `high_risk` is in bold, in the section “Start by counting”.",
            ],
            working="323 / 1,720 is about 19 in 100, and the flag says only that follow-up ended.",
        ),
        "response_log_odds": ask.log_odds(0.85).but(
            hints=[
                "Write 85% as the proportion 0.85. Then find the odds, p / (1 − p).",
                "Take the log of the odds, with `np.log`.",
            ]
        ),
        "readmissions": ask.expected_count(-1.4, total=600),
    }


def count_without(group: ask.Group) -> ask.Numeric:
    """How many of the group did not have the outcome."""

    def method(steps: Steps) -> float:
        counts = read_group(steps, group)
        a, b = counts["a"], counts["b"]
        slips = [
            Slip("count-other-outcome", a),
            Slip("count-is-total", a + b),
            Slip("wrong-order", -b, PLAUSIBLE, "subtracted in the other order"),
        ]
        return float(steps.choose("count", slips.copy) or b)

    return ask.Numeric.from_method(
        method,
        lambda _: f"{group.total:,} − {group.events:,} = {group.others:,}.",
        exact=True,
        hints=["Everyone either had the outcome or did not.", "Subtract from the group's total."],
    )


def odds_in_each(groups: Sequence[ask.Group]) -> ask.Numeric:
    """The odds in several groups, in order."""
    methods = [odds(group).method for group in groups]
    fractions = [f"{group.events:,} / {group.others:,} = {group.odds:#.3g}" for group in groups]
    return ask.Numeric.from_method(
        lambda steps: [method(steps) for method in methods if method],
        lambda *_: f"The odds are {'; '.join(fractions)}.",
        within=ODDS,
        hints=[
            "Arithmetic on a column works on every row at once.",
            "Subtract one column from another to count those without the outcome. Then divide.",
        ],
    )
