import oddslab as ol
from oddslab.tutor import kinds as ask

COPIED_CRUDE = ("copied the crude odds ratio", "What does the question hold constant?")
HOSPITAL = [(ask.Group(18, 20), ask.Group(60, 80)), (ask.Group(210, 300), ask.Group(60, 100))]


def questions():
    _, large = (
        tuple(ask.groups(rows, "treatment", outcome="successes", trials="total").values())
        for _, rows in ol.load("kidney_stones").groupby("stone_size", observed=True)
    )
    model = ol.fit("high_risk ~ education + age", ol.load("framingham_counts"), trials="total")
    school, some_college, college = (
        ask.compare(model, "education", level, "Some high school")
        for level in ("High school or GED", "Some college or vocational school", "College")
    )
    school_or = ask.odds_ratio(school)
    applicants = ol.load("berkeley_admissions")
    berkeley, from_totals = (
        ask.compare(
            ol.fit("admitted ~ sex + department", rows, trials="total"), "sex", "Female", "Male"
        )
        for rows in (applicants, applicants.eval("total = total + admitted"))
    )

    return {
        "pooled_guess": ask.Choice(
            {
                "It is above 1, but could be any size": "strata-bind-total",
                "It lies between those for the two sizes": "crude-between-strata",
                "It could lie on either side of 1": ask.RIGHT,
            },
            hints=[
                "Look at the `total` column. Did the treatments get the same mix of stones?",
                "Compare open surgery on large stones with keyhole on small ones.",
            ],
            working="Each overall rate depends on that treatment's mix of easy and hard cases.",
        ),
        "large_stones_or": ask.table_odds_ratio(*large),
        "hospital_mh": ask.mantel_haenszel(HOSPITAL),
        "school_or": school_or.also({"other-row": some_college.odds_ratio, COPIED_CRUDE: 0.57}),
        "college_interval": ask.interval(college).but(
            hints=[
                "`adjusted_model.conf_int()` gives each coefficient's limits, as log odds ratios.",
                'Pick the row with `.loc["education[T.College]"]`, and exponentiate it.',
            ]
        ),
        "gap_guess": ask.Choice(
            {
                "Above 1": ask.RIGHT,
                "Exactly 1": "confounding-ignored",
                "Below 1": "confounding-direction",
            },
            hints=[
                "A crude comparison takes each group as it comes, ages and all.",
                "Here it is a comparison of older people against younger ones.",
            ],
            working="The graduates are older, and older people have higher odds. "
            "A crude odds ratio puts that down to education.",
        ),
        "school_sentence": ask.odds_ratio_sentence(
            school_or.also({COPIED_CRUDE: 0.57}),
            outcome="`high_risk`",
            group="adults with high school or GED",
            reference="adults with some high school",
            not_reference=["all other adults"],
            adjusted=True,
        ),
        "berkeley_or": ask.odds_ratio(berkeley)
        .also({"fit-successes-totals": from_totals.odds_ratio, COPIED_CRUDE: 0.54})
        .but(
            hints=[
                "Make a column of the number rejected: `total` minus `admitted`.",
                'Fit `"admitted + rejected ~ sex + department"`, with '
                "`family=sm.families.Binomial()`.",
                "Exponentiate the coefficient of `sex[T.Female]`.",
            ]
        ),
        "adjust_for": ask.Choice(
            {
                "None of the three": "adjust-for-nothing",
                "Age, and nothing else": ask.RIGHT,
                "Age and artery damage": "mediator-adjusted",
                "Age and hospital stays": "collider-adjusted",
                "All of the three": "adjust-for-everything",
            },
            hints=[
                "Draw the five variables, with an arrow from each cause to its effect.",
                "Match each of the three others to one of the diagrams above.",
            ],
            working="Age is a confounder. Artery damage is a mediator, and part of the total "
            "effect. Hospital stays are a collider.",
        ),
        "obesity_row": ask.Choice(
            {
                "People with and without obesity, whatever their blood pressure": (
                    "adjusted-row-as-crude"
                ),
                "People's odds as they are, and as they would be without obesity": (
                    "table-2-fallacy"
                ),
                "People with and without obesity who have the same blood pressure": ask.RIGHT,
            },
            hints=[
                "Every row of a model holds all the other rows' variables constant.",
                "Take obesity as the exposure. What part does blood pressure play now?",
            ],
            working="For obesity, blood pressure is a mediator. The row holds it constant, so it "
            "leaves out that route to a stroke, and is not obesity's total effect.",
        ),
        "waist_or": ask.rescaled_odds_ratio(1.4, per=10, step=25),
        "second_risk": ask.risk_after(2.5, baseline_risk=0.3),
    }
