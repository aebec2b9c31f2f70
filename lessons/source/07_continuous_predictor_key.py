import oddslab as ol
from oddslab.tutor import kinds as ask

# The published model of late-stage breast cancer.
INTERCEPT, SLOPE, STANDARD_ERROR, CENTRE = -0.989422, 0.056965, 0.003204, 61.71
OTHER_MODEL = ("used the Framingham model", "Which table describes the breast-cancer patients?")


def questions():
    model = ol.fit("high_risk ~ age", ol.load("framingham_counts"), trials="total")
    decade = ask.compare(model, "age", 60, 50)
    cancer = ask.groups(
        ol.load("breast_cancer_age_counts"), "age_group", outcome="late_stage", trials="total"
    )
    slide = ask.Sentence(
        "In this model, being ten years older {link} the {measure} of a late-stage diagnosis "
        "being {change} {size}, starting from {start}.",
        {
            "link": ask.words({"goes with": ask.RIGHT, "causes": "say-causal"}),
            "measure": ask.words({"odds": ask.RIGHT, "risk": "say-likely"}),
            "change": ask.words({"multiplied by": ask.RIGHT, "increased by": "say-increase-by"}),
            "size": ask.odds_ratio_for_step(SLOPE, 10).also({OTHER_MODEL: decade.odds_ratio}),
            "start": ask.words({"any age": ask.RIGHT, "the mean age only": "say-only-at-centre"}),
        },
        hints=[
            "The size is the published model's odds ratio for ten years. What does it multiply?",
            "When you subtract two people's log-odds, does the age that you started from remain?",
        ],
    )

    return {
        "decade_guess": ask.Choice(
            {
                "Somewhat less than 60% higher": "k-fades",
                "Exactly 60% higher": "k-adds-percent",
                "Somewhat more than 60% higher": ask.RIGHT,
            },
            hints=[
                "Think of savings that earn 6% a year.",
                "Start from 100, and add 6%. Then add 6% of what you now have.",
            ],
            working="Each year's 6% is taken of odds that have already grown, so the rises get "
            "larger. You will work out the exact figure in this lesson.",
        ),
        "year_or": ask.odds_ratio(ask.compare(model, "age", 51, 50)),
        "decade_or": ask.odds_ratio(decade),
        "larger_ratio": ask.Choice(
            {
                "Smoking, whatever the starting blood pressure": "near-one-is-trivial",
                "The 20 mmHg, whatever the starting blood pressure": ask.RIGHT,
                "Either, depending on the starting blood pressure": "say-only-at-centre",
            },
            hints=[
                "The 1.03 compares two people who are only 1 mmHg apart.",
                "Each of the 20 steps multiplies the odds by 1.03.",
            ],
            working="Over 20 mmHg, the odds ratio is 1.03 to the power of 20, or 1.81. An odds "
            "ratio near 1 may only mean that its unit is small.",
        ),
        "decade_percent": ask.percent_for_step(SLOPE, 10).also(
            {("multiplied the yearly 6% by ten", "The second year's 6% is 6% of what?"): 60}
        ),
        "published_interval": ask.interval_for_step(SLOPE, STANDARD_ERROR, 10),
        "risk_at_70": ask.centred_risk(INTERCEPT, SLOPE, CENTRE, 70),
        "window_guess": ask.Choice(
            {
                "The decade from 30 to 40 adds more": "added-risk-falls-early",
                "The decade from 50 to 60 adds more": ask.RIGHT,
                "The two decades add the same": "constant-or-constant-risk",
            },
            hints=[
                "Look back at the risk panel of the figure with three scales. Is it straight?",
                "The risk is below one half at all four ages. Where is the curve steeper?",
            ],
            working="Below a risk of one half, the curve gets steeper as the risk rises.",
        ),
        "added_risk": ask.added_risk(ask.compare(model, "age", 65, 55)),
        "slide_sentence": slide.but(working=slide.describe(slide.right_answer())),
        "obesity_reading": ask.Choice(
            {
                "Obesity rises until middle age, and then falls": ask.RIGHT,
                "Obesity is about equally common at every age": ("flat-slope-no-association"),
                "Obesity falls slowly and steadily with age": "slope-hides-bend",
            },
            hints=[
                "Follow your dots from left to right. Where is the highest?",
                "Lay a ruler through the dots. Do they scatter about it, or make a shape?",
            ],
            working="The dots make an arch, with its top in middle age. The rise and the fall "
            "cancel, so the best straight line is flat, although age matters.",
        ),
        "cut_interval": ask.table_interval(cancer["Over 65"], cancer["65 or younger"]),
        "current_vs_former": ask.printed_level_odds_ratio(-2.1, 1.3, 0.4),
    }
