import oddslab as ol
from oddslab.tutor import kinds as ask

COPIED_CRUDE = (
    "copied the crude odds ratio",
    "The question holds a variable constant, so use the model that includes it.",
)
HOSPITAL = [(ask.Group(18, 20), ask.Group(60, 80)), (ask.Group(210, 300), ask.Group(60, 100))]
HINTS = {
    "age_plot": [
        'Start with `sns.histplot(two_groups, x="age", hue="education")`, and run it.',
        'Add `stat="percent", common_norm=False` inside the brackets, after a comma.',
        'On the next lines, use `plt.xlabel("...")` and `plt.ylabel("...")` with your own words.',
    ]
}


def questions():
    _, large = (
        tuple(ask.groups(rows, "treatment", outcome="successes", trials="total").values())
        for _, rows in ol.load("kidney_stones").groupby("stone_size", observed=True)
    )
    model = ol.fit("high_risk ~ education + age", ol.load("framingham_counts"), trials="total")
    school = ask.compare(model, "education", "High school or GED", "Some high school", {"age": 55})
    college = ask.compare(model, "education", "College", "Some high school")
    school_or = ask.odds_ratio(school)
    heart = ol.fit("chd ~ education + age", ol.load("framingham_counts"), trials="total")
    admissions = ol.fit(
        "admitted ~ sex + department", ol.load("berkeley_admissions"), trials="total"
    )
    berkeley = ask.compare(admissions, "sex", "Female", "Male")

    return {
        "which_confounder": ask.Choice(
            {
                "A gene, which harms the heart and is equally common in both groups": (
                    "chose a variable that influences only the outcome",
                    "If both groups have it equally often, it can't make them differ.",
                ),
                "Liking bitter food, which leads to coffee and does nothing to the heart": (
                    "chose a variable that influences only the exposure",
                    "If it does nothing to the heart, it can't change either group's odds.",
                ),
                "We can't tell until we have fitted a model": (
                    "expected a model to say what a confounder is",
                    "The definition is enough: a confounder influences both the exposure and the "
                    "outcome.",
                ),
                "Night work, which leads to coffee and also harms the heart": ask.RIGHT,
            },
            hints=[
                "The exposure is coffee, and the outcome is heart disease.",
                "For each variable, ask whether it influences both of them.",
            ],
            working="Night work influences both. The coffee drinkers would have more heart disease "
            "even if coffee did nothing, because more of them work at night.",
        ),
        "pooled_guess": ask.Choice(
            {
                "It must be above 1": "strata-bind-total",
                "It must be between the odds ratios for the two sizes": "crude-between-strata",
                "It could be above 1 or below 1": ask.RIGHT,
            },
            hints=[
                "In this study, look at the `total` column. Did both treatments get mostly small "
                "stones?",
                "Compare open surgery on large stones with keyhole on small ones.",
            ],
            working="Each treatment's overall rate depends on how many of its stones were large. "
            "The better treatment can have the lower overall rate, if it gets the harder cases.",
        ),
        "large_stones_or": ask.table_odds_ratio(*large).but(
            hints=[
                "Use the two rows for large stones. Failures are the total minus the successes.",
                "For each treatment, divide the successes by the failures. Those are its odds.",
                "Divide the odds for open surgery by the odds for keyhole.",
            ]
        ),
        "hospital_mh": ask.mantel_haenszel(HOSPITAL),
        "school_or": school_or.also({COPIED_CRUDE: 0.57}).but(
            hints=[
                "Both adults have the same age, so the term for age cancels when you subtract.",
                'What is left is `adjusted_model.params["education[T.High school or GED]"]`.',
                "That is a difference in log-odds. Put it inside `np.exp`.",
            ]
        ),
        "chd_or": ask.odds_ratio(
            ask.compare(heart, "education", "High school or GED", "Some high school")
        ).but(
            hints=[
                "The outcome goes on the left of `~`. Which column records heart disease?",
                'Fit `"chd ~ education + age"` with `smf.logit`, and give the fit a new name.',
                "Exponentiate its coefficient for `education[T.High school or GED]`.",
            ]
        ),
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
                "It could be on either side of 1": (
                    "expected the direction to be unknown",
                    "You know which group is older, and you know what age does to the odds.",
                ),
            },
            hints=[
                "A crude comparison does not hold age constant.",
                "Here it is a comparison of older people against younger ones.",
            ],
            working="The graduates are older, and older people have higher odds. "
            "So the graduates have higher odds overall, although education does nothing.",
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
        .also({COPIED_CRUDE: 0.54})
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
        "stroke_sentence": ask.Sentence(
            "Compared with patients on placebo, and {adjustment}, patients on the drug had 0.60 "
            "times the {measure} of a stroke. The study's design supports a claim of {claim}.",
            {
                "adjustment": ask.words(
                    {
                        "with nothing held constant": ask.RIGHT,
                        "holding age constant": "say-adjusted",
                    }
                ),
                "measure": ask.words({"risk": ask.RIGHT, "odds": "say-odds-for-risk"}),
                "claim": ask.words(
                    {"cause and effect": ask.RIGHT, "association only": "say-too-timid"}
                ),
            },
            hints=[
                "Calculate the risk ratio and the odds ratio. Which one is 0.60?",
                "Did your calculation use anyone's age? And what decided who got the drug?",
            ],
            working="The risks are 0.15 and 0.25, and their ratio is 0.60. The odds ratio is 0.53. "
            "This comparison is crude, but randomisation means that it is not confounded.",
        ),
        "obesity_row": ask.Choice(
            {
                "People with and without obesity, with blood pressure ignored": (
                    "adjusted-row-as-crude"
                ),
                "The odds with and without obesity: its total effect": ("table-2-fallacy"),
                "People with and without obesity, who have the same blood pressure": ask.RIGHT,
            },
            hints=[
                "Every row of a model holds all the other rows' variables constant.",
                "Take obesity as the exposure. Which role does blood pressure have now?",
            ],
            working="For obesity, blood pressure is a mediator. The row holds it constant, so it "
            "leaves out that part of obesity's effect, and is not the total effect.",
        ),
        "waist_or": ask.rescaled_odds_ratio(1.4, per=10, step=25),
        "second_risk": ask.risk_after(2.5, baseline_risk=0.3),
    }
