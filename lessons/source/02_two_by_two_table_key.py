import oddslab as ol
from oddslab.tutor import kinds as ask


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
    vs_some_college = ask.table_odds_ratio(college, education["Some college or vocational school"])
    obesity_or = ask.table_odds_ratio(women, men)

    return {
        "obesity_table": ask.table_cells(women, men),
        "obesity_rd": ask.risk_difference(women, men),
        "obesity_rr": ask.risk_ratio(women, men).also({"rr-of-counts": women.events / men.events}),
        "where_or_falls": ask.Choice(
            {
                "Between 1 and the risk ratio": "or-nearer-one",
                "Equal to the risk ratio": "or-equals-rr",
                "Above the risk ratio": ask.RIGHT,
                "Below 1": "or-other-side",
            },
            hints=[
                "In the mosaic, the women's blue tile is longer. What about their grey one?",
                "Going from men to women, the top of the odds grows while the bottom shrinks.",
            ],
            working="In a risk, only the top of the fraction changes from group to group. "
            "In odds the bottom changes too, the opposite way, so odds move further.",
        ),
        "obesity_or": obesity_or,
        "obesity_sentence": ask.odds_ratio_sentence(
            obesity_or, outcome="obesity", group="women", reference="men"
        ),
        "after_transposing": ask.Choice(
            {
                "The odds ratio and the risk ratio both stay the same": "transpose-keeps-rr",
                "The odds ratio stays the same, and the risk ratio changes": ask.RIGHT,
                "The odds ratio turns upside down, to 1 over what it was": "transpose-inverts-or",
            },
            hints=[
                "Transposing exchanges b and c, and leaves a and d where they are.",
                "Exchange b and c in ad / bc. Then do so in a / (a + b) and c / (c + d).",
            ],
            working="Exchanging b and c leaves ad / bc alone, but gives each risk a new total.",
        ),
        "cd4_or": ask.table_odds_ratio(low_cd4, high_cd4)
        .also({"cells-totals": ask.risk_ratio(high_cd4, low_cd4).right})
        .but(
            hints=[
                "`total` includes those who responded. How many in each group did not?",
                "Find each group's odds: those who responded, divided by those who didn't.",
                "Divide one odds by the other, with Below 250 on top.",
            ]
        ),
        "college_vs_high_school": vs_high_school.also({"other-reference": vs_some_school.right}),
        "college_vs_some_school": vs_some_school.also({"other-reference": vs_some_college.right}),
        # The lesson prints 0.751 and 25% just above this task.
        "reversed_percent": ask.percent_change(1 / vs_some_school.right)
        .also({("kept the same percentage", "Lower than whose odds? Higher than whose?"): 25})
        .but(
            also_right=[ask.percent_change(1 / 0.751).right],
            hints=[
                "First find the odds ratio with Some high school on top, and College below.",
                "Subtract 1 from that ratio, and multiply by 100.",
            ],
        ),
        "men_log_odds": ask.log_odds(men).also({"other-group": ask.log_odds(women).right}),
        "missed_probability": ask.probability_from_odds(0.6),
    }
