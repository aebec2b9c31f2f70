import oddslab as ol
from oddslab.tutor import kinds as ask


def questions():
    education = ask.groups(
        ol.load("framingham_counts"), "education", outcome="high_risk", trials="total"
    )
    college, school = education["College"], education["High school or GED"]

    return {
        "college_without": ask.count_without(college).also({"other-group": school.others}),
        "college_probability": ask.risk(college).also({"other-group": school.risk}),
        "odds_guess": ask.Choice(
            {
                "The odds will be a little smaller": "odds-below-prob",
                "The odds will be exactly the same": "odds-equal-prob",
                "The odds will be a little larger": ask.RIGHT,
                "The odds will be many times as large": "odds-against",
            },
            hints=[
                "Both fractions have the flagged people on top. Who is below the line in each?",
                "Dividing by a slightly smaller number does what to the result?",
            ],
            working="The odds leave the flagged people out of the bottom of the fraction. "
            "They are a small part of this group, so the result is only a little larger.",
        ),
        "college_odds": ask.odds(college).also({"other-group": school.odds}),
        "home_probability": ask.probability_from_odds(2.5),
        "college_log_odds": ask.log_odds(college).also({"other-group": ask.log_odds(school).right}),
        "which_scale": ask.Choice(
            {
                "Odds, but not probability or log-odds": "log-odds-capped",
                "Log-odds, but not probability or odds": "odds-capped",
                "Any of probability, odds and log-odds": "prob-above-one",
                "Odds or log-odds, but not probability": ask.RIGHT,
            },
            hints=[
                "Look for 1.8 on each of the three rulers.",
                "Two of the rulers go on for ever to the right. Which one stops?",
            ],
            working="A probability stops at 1. Odds can be any number from 0 upwards, and "
            "log-odds any number at all. So always say which scale you are on.",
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
                "The three odds are 1/9, 1 and 9. Double each, and convert one or two.",
                "What does a logarithm turn multiplying into?",
            ],
            working="Multiplying the odds by 2 adds log 2 to the log-odds, wherever they start.",
        ),
        "education_odds": ask.odds_in_each(list(education.values())),
        "flag_in_words": ask.Choice(
            {
                "About 19 in 100 had follow-up that ended within ten years": ask.RIGHT,
                "About 19 in 100 developed heart disease within ten years": "outcome-misnamed",
                "About 23 in 100 had follow-up that ended within ten years": "prob-is-odds",
                "About 19 in 100 were judged by a doctor to be at high risk": "outcome-misnamed",
            },
            hints=[
                "Is “so many in 100” a probability, or odds?",
                "The definition of `high_risk` is in bold, under the first table.",
            ],
            working="323 / 1,720 is about 19 in 100, and the flag says only that follow-up ended.",
        ),
        "response_log_odds": ask.log_odds(0.85),
        "readmissions": ask.expected_count(-1.4, total=600),
    }
