import oddslab as ol
from oddslab.tutor import kinds as ask

HINTS = {
    "odds_chart": [
        'The number without the outcome is `by_education["total"] - by_education["high_risk"]`.',
        "Divide the column `high_risk` by that number, and store the result as `odds`.",
        "Call `sns.barplot(x=odds, y=by_education.index)`. Then use `plt.xlabel` and `plt.ylabel`.",
    ]
}
NOT_ODDS = (
    "called this ratio an odds ratio",
    "This ratio divides one share of people by another. An odds ratio divides odds.",
)
NOT_PREVALENCE, NOT_RISK = "risk-called-prevalence", "prevalence-called-risk"


def questions():
    sex = ask.groups(ol.load("obesity_counts"), "sex", outcome="obese", trials="total")
    women, men = sex["Female"], sex["Male"]
    cd4 = ask.groups(
        ol.load("cd4_response_counts"), "baseline_cd4", outcome="responded", trials="total"
    )
    education = ask.groups(
        ol.load("framingham_counts"), "education", outcome="high_risk", trials="total"
    )
    low_cd4, high_cd4 = cd4["Below 250"], cd4["250 or more"]
    college = education["College"]
    vs_high_school = ask.table_odds_ratio(college, education["High school or GED"])
    vs_some_school = ask.table_odds_ratio(college, education["Some high school"])
    obesity_or = ask.table_odds_ratio(women, men)

    return {
        "obesity_table": ask.table_cells(women, men).but(
            hints=[
                "Use the last form in the table above: `.loc` with two lists.",
                'The first list gives the rows in order, `["Female", "Male"]`. The second gives '
                "the columns. Which column label means obesity?",
            ]
        ),
        "which_is_prevalence": ask.Choice(
            {
                "The share of runners who get injured during the next year": NOT_PREVALENCE,
                "The share of patients who die in the week after surgery": NOT_PREVALENCE,
                "The share of new drivers who crash within a month": NOT_PREVALENCE,
                "The share of a town's children who have asthma on one day": ask.RIGHT,
            },
            hints=[
                "A risk needs a period of time, during which something new happens.",
                "Which share could you find by examining each person only once?",
            ],
            working="This counts the children who have a condition at one time. The other three "
            "count new events during a period, so they are risks.",
        ),
        "obesity_rd": ask.risk_difference(women, men).but(
            hints=[
                "A prevalence is the number with obesity, divided by everyone in that group.",
                "Subtract the men's prevalence from the women's.",
            ],
            working=f"The prevalences are {women.risk:.4f} and {men.risk:.4f}. "
            f"Their difference is {women.risk - men.risk:.4f}.",
        ),
        "obesity_rr": ask.risk_ratio(women, men).but(
            hints=[
                "You found the two prevalences in the last task.",
                "Divide one by the other, with the women's on top.",
            ],
            working=f"{women.risk:.4f} / {men.risk:.4f} = {women.risk / men.risk:.2f}.",
        ),
        "where_or_falls": ask.Choice(
            {
                "Between 1 and the prevalence ratio": "or-nearer-one",
                "Equal to the prevalence ratio": "or-equals-rr",
                "Above the prevalence ratio": ask.RIGHT,
                "Below 1": "or-other-side",
            },
            hints=[
                "The odds are the blue tile's length, divided by the grey tile's length.",
                "The women have a longer blue tile, and also a shorter grey one. What does each "
                "of those do to their odds?",
            ],
            working="The women have a larger share with obesity, which raises both ratios. They "
            "also have a smaller share without it, which raises the odds ratio a second time.",
        ),
        "obesity_or": obesity_or,
        "obesity_sentence": ask.odds_ratio_sentence(
            obesity_or, outcome="obesity", group="women", reference="men"
        ),
        "vaccine_sentence": ask.Sentence(
            "Vaccinated people had {direction} {measure} of influenza than the others: 0.375 times "
            "the {measure}. The study's design supports a claim of {claim}.",
            {
                "direction": ask.words({"lower": ask.RIGHT, "higher": "say-direction"}),
                "measure": ask.words(
                    {"risk": ask.RIGHT, "odds": NOT_ODDS, "prevalence": NOT_PREVALENCE}
                ),
                "claim": ask.words(
                    {"cause and effect": ask.RIGHT, "association only": "say-too-timid"}
                ),
            },
            hints=[
                "Divide the two probabilities. Then divide the two odds. Which gives 0.375?",
                "Were the people followed over time? What decided who got the vaccine?",
            ],
            working="(60 / 400) / (160 / 400) = 0.375. Healthy people were followed for a winter, "
            "so these are risks. Chance formed the groups, so the trial can show a cause.",
        ),
        "after_transposing": ask.Choice(
            {
                "The odds ratio and the risk ratio both stay the same": "transpose-keeps-rr",
                "The odds ratio stays the same, and the risk ratio changes": ask.RIGHT,
                "The new odds ratio is 1 divided by the old odds ratio": "transpose-inverts-or",
                "We can't tell what the odds ratio will do until we calculate it": (
                    "thought that the result depends on the counts",
                    "In ad / bc, b and c are multiplied together, so their order doesn't matter.",
                ),
            },
            hints=[
                "Transposing exchanges b and c, and leaves a and d where they are.",
                "Exchange b and c in ad / bc. Then do so in a / (a + b) and c / (c + d).",
            ],
            working="Exchanging b and c doesn't change ad / bc. But each risk gets a new total.",
        ),
        "cd4_or": ask.table_odds_ratio(low_cd4, high_cd4).but(
            hints=[
                "`total` includes those who responded. How many in each group did not?",
                "Find each group's odds: those who responded, divided by those who didn't.",
                "Divide one odds by the other, with Below 250 on top.",
            ]
        ),
        "college_vs_high_school": vs_high_school,
        "college_vs_some_school": vs_some_school,
        # A learner may start from the last task's answer as its check prints it, 0.751.
        "reversed_percent": ask.percent_change(1 / vs_some_school.right)
        .also({("kept the same percentage", "Reverse the odds ratio first."): 25})
        .but(
            also_right=[ask.percent_change(1 / 0.751).right],
            hints=[
                "First find the odds ratio with Some high school on top, and College below.",
                "Subtract 1 from that ratio, and multiply by 100.",
            ],
        ),
        "hearing_sentence": ask.Sentence(
            "{adjustment}, office workers had {direction} {measure} of hearing loss than factory "
            "workers: 0.4 times the {measure}. The study's design supports a claim of {claim}.",
            {
                "adjustment": ask.words(
                    {
                        "holding age constant": ask.RIGHT,
                        "with nothing held constant": (
                            "missed something that was held constant",
                            "Look at the ages in the two groups. Comparing people of one age "
                            "holds age constant.",
                        ),
                    }
                ),
                "direction": ask.words({"lower": ask.RIGHT, "higher": "say-direction"}),
                "measure": ask.words({"prevalence": ask.RIGHT, "odds": NOT_ODDS, "risk": NOT_RISK}),
                "claim": ask.words(
                    {"association only": ask.RIGHT, "cause and effect": "say-causal"}
                ),
            },
            hints=[
                "Divide the two probabilities. Then divide the two odds. Which gives 0.4?",
                "Was anyone followed over time? Did chance decide who worked in a factory?",
            ],
            working="(60 / 300) / (100 / 200) = 0.4. Each person was tested once, so these are "
            "prevalences. Everyone was the same age, but the groups may differ in other ways.",
        ),
        "men_log_odds": ask.log_odds(men),
        "missed_probability": ask.probability_from_odds(0.6),
    }
