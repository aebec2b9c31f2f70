import oddslab as ol
from oddslab.tutor import kinds as ask

# The published model of late-stage breast cancer.
INTERCEPT, SLOPE, STANDARD_ERROR, CENTRE = -0.989422, 0.056965, 0.003204, 61.71
OTHER_MODEL = (
    "used the Framingham model",
    "Use the published table for the breast-cancer patients.",
)
NOT_ODDS = (
    "called this ratio an odds ratio",
    "The two numbers that were divided are probabilities, and not odds.",
)
HINTS = {
    "risk_plot": [
        "The ages are `shares.index`, and the shares are `shares`.",
        'Call `plt.plot(shares.index, shares, "o")`. Then use `plt.xlabel` and `plt.ylabel`.',
    ],
    "log_odds_plot": [
        '`by_band["obese"]` holds a probability p for each band. The odds are p / (1 − p).',
        "`np.log` turns all seven odds into log-odds at once.",
        'Call `plt.plot(by_band["age"], your_log_odds, "o")`, and then label the axes.',
    ],
}


def questions():
    model = ol.fit("high_risk ~ age", ol.load("framingham_counts"), trials="total")
    decade = ask.compare(model, "age", 60, 50)
    cancer = ask.groups(
        ol.load("breast_cancer_age_counts"), "age_group", outcome="late_stage", trials="total"
    )
    slide = ask.Sentence(
        "Within the range of the data, being ten years older {link} a change in the {measure} of "
        "a late-stage diagnosis. The model says that the {measure} will be {change} {size}, "
        "starting from {start}.",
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
    centring_changes_more = (
        "expected centring to change what the model says about people",
        "Subtracting 50 from every age doesn't change the difference between any two people.",
    )

    return {
        "decade_guess": ask.Choice(
            {
                "Less than 60% higher": "k-fades",
                "Exactly 60% higher": "k-adds-percent",
                "More than 60% higher": ask.RIGHT,
                "It depends on the starting odds": (
                    "thought that the percentage depends on the starting odds",
                    "Raise 100 by 6% twice. Then do the same from 200. Compare the percentages.",
                ),
            },
            hints=[
                "Start from 100, and add 6%. Then add 6% of what you now have.",
                "Was the second rise smaller than the first, the same, or larger?",
            ],
            working="Each year adds 6% of odds that have already grown, so the rises get larger. "
            "You will calculate the exact figure in this lesson.",
        ),
        "year_or": ask.odds_ratio(ask.compare(model, "age", 51, 50)),
        "decade_or": ask.odds_ratio(decade).but(
            hints=[
                "Each year adds the slope to the log-odds, so ten years add 10 times the slope.",
                "Multiply the slope by 10, and then apply `np.exp`.",
            ]
        ),
        "larger_ratio": ask.Choice(
            {
                "Smoking, at any starting blood pressure": "near-one-is-trivial",
                "The extra 20 mmHg, at any starting blood pressure": ask.RIGHT,
                "It depends on the starting blood pressure": "say-only-at-centre",
            },
            hints=[
                "The 1.03 compares two people who are only 1 mmHg apart.",
                "Each of the 20 steps multiplies the odds by 1.03.",
            ],
            working="Over 20 mmHg, the odds ratio is 1.03 to the power of 20, or 1.81. An odds "
            "ratio near 1 may only mean that its unit is small.",
        ),
        "decade_percent": ask.percent_for_step(SLOPE, 10).also(
            {
                ("multiplied the yearly 6% by ten", "Each year multiplies the odds again."): 60,
                "k-adds-percent": 10 * 5.9,
            }
        ),
        "published_interval": ask.interval_for_step(SLOPE, STANDARD_ERROR, 10),
        "risk_at_70": ask.centred_risk(INTERCEPT, SLOPE, CENTRE, 70),
        "after_centring": ask.Choice(
            {
                "The model's intercept": ask.RIGHT,
                "The odds ratio": centring_changes_more,
                "Each person's fitted risk": centring_changes_more,
                "It depends on whether 50 is the mean age": centring_changes_more,
            },
            hints=[
                "Ada and Ben now have the values 1 and 0. How far apart are they?",
                "Whose log-odds was the intercept before? Whose is it now?",
            ],
            working="The intercept is now the log-odds at age 50, and not at age 0. The line is "
            "the same line, so the slope, the odds ratio and the risks stay the same.",
        ),
        "window_guess": ask.Choice(
            {
                "The decade from 30 to 40 adds more": "added-risk-falls-early",
                "The decade from 50 to 60 adds more": ask.RIGHT,
                "The two decades add the same": "constant-or-constant-risk",
                "We can't tell from this model": (
                    "thought that the model gives only odds ratios",
                    "You have just used it to find a risk. You can do that at any of these ages.",
                ),
            },
            hints=[
                "A model's risk follows an S. Is the S equally steep everywhere?",
                "The risk is below one half at all four ages. Where is the curve steeper?",
            ],
            working="Below a risk of one half, the curve gets steeper as the risk rises.",
        ),
        "added_risk": ask.added_risk(ask.compare(model, "age", 65, 55)).but(
            hints=[
                "No single coefficient gives this. Find each person's risk, and then subtract.",
                '`age_model.predict(pd.DataFrame({"age": [55, 65]}))` gives both risks.',
                "Store that result. Its `.iloc[0]` is the first risk, and `.iloc[1]` the second.",
            ]
        ),
        "slide_sentence": slide.but(working=slide.describe(slide.right_answer())),
        "two_ages_sentence": ask.Sentence(
            "A patient of 60 has about 1.6 times the {measure} of a late-stage diagnosis, compared "
            "with a patient of 50. For 80 against 70, the same calculation gives {elsewhere} "
            "ratio.",
            {
                "measure": ask.words({"risk": ask.RIGHT, "odds": NOT_ODDS, "log-odds": NOT_ODDS}),
                "elsewhere": ask.words(
                    {
                        "a smaller": ask.RIGHT,
                        "the same": "same-or-same-rr",
                        "a larger": (
                            "expected the risk ratio to grow with the baseline risk",
                            "Find the risks at 70 and at 80, and divide.",
                        ),
                    }
                ),
            },
            hints=[
                "She divided two probabilities. What is that kind of ratio called?",
                "You found the risk at 70. Find the risk at 80 in the same way, and divide.",
            ],
            working="It is a risk ratio. For 80 against 70 it is 0.513 / 0.374 = 1.37. As in "
            "lesson 3, one odds ratio gives a smaller risk ratio when the baseline risk is higher.",
        ),
        "bands_sentence": ask.Sentence(
            "People in their 40s had about 1.6 times the {measure} of obesity, compared with "
            "people of 80 or more. The study's design supports a claim of {claim}.",
            {
                "measure": ask.words(
                    {
                        "prevalence": ask.RIGHT,
                        "odds": NOT_ODDS,
                        "risk": (
                            "called a prevalence a risk",
                            "A risk needs follow-up over time. These people were examined only "
                            "once.",
                        ),
                    }
                ),
                "claim": ask.words(
                    {"association only": ask.RIGHT, "cause and effect": "say-causal"}
                ),
            },
            hints=[
                "The column `obese` holds a share of each band. Was anyone followed over time?",
                "The two bands are different people. Could they differ in more than age?",
            ],
            working="A survey measures prevalence. It doesn't show that people lose weight as they "
            "age: the oldest were born in another time, and are those who lived longest.",
        ),
        "obesity_reading": ask.Choice(
            {
                "It is most common in middle age": ask.RIGHT,
                "It is about equally common at every age": "flat-slope-no-association",
                "It falls slowly and steadily with age": "slope-hides-bend",
            },
            hints=[
                "Follow your dots from left to right. Where is the highest?",
                "Are the dots close to the model's line, or do they follow a curve?",
            ],
            working="The dots rise until middle age, and then fall. A straight line can't do both, "
            "so the best line is almost flat, although obesity does differ by age.",
        ),
        "cut_interval": ask.table_interval(cancer["Over 65"], cancer["65 or younger"]),
        "current_vs_former": ask.printed_level_odds_ratio(-2.1, 1.3, 0.4),
    }
