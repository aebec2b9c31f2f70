import oddslab as ol
from oddslab.tutor import kinds as ask

HEAVY = ["80-119", "120+"]
ONE_BAND = (
    "counted only one row as heavy drinkers",
    "Two rows are 80 grams a day or more. Add them together.",
)
LIGHTEST = (
    "compared with the lightest drinkers alone",
    "Two rows are below 80 grams a day. Add them together.",
)
WHOSE_ODDS = (
    "Write down the odds of all three women. The case's odds go on top, and the total below."
)
ANY_MISCARRIAGE = (
    "used the 0/1 column `miscarriage`",
    "Use `spontaneous_abortions`, which counts them.",
)
HINTS = {
    "alcohol_plot": [
        "Start with `percentages = 100 * by_alcohol / by_alcohol.sum()`.",
        "Draw it with `percentages.plot.bar()`.",
        'On the next lines, use `plt.xlabel("...")` and `plt.ylabel("...")` with your own words.',
    ]
}


def questions():
    study = ol.load("esophageal_cancer").eval("total = cases + controls")

    def drinking(levels, among=study):
        heavy = among[among["alcohol_g_per_day"].isin(levels)]
        groups = (ask.Group(heavy[c].sum(), among[c].sum()) for c in ("cases", "controls"))
        return ask.case_control_odds_ratio(*groups)

    by_age = ol.fit("cases ~ alcohol_g_per_day + age_group", study, trials="total")
    full = by_age.refit("alcohol_g_per_day + age_group + tobacco_g_per_day")
    pair = ask.compare(full, "alcohol_g_per_day", "80-119", "0-39")
    alcohol_or = ask.odds_ratio(pair)
    women = ol.load("infertility")
    women["miscarriage"] = women["spontaneous_abortions"].clip(upper=1)
    any_or_none = ol.fit("case ~ miscarriage + induced_abortions", women, strata="matched_set")
    exposed = women.groupby(["matched_set", "case"])["spontaneous_abortions"].first().unstack() > 0
    pairs = exposed[[1, 0]].value_counts().sort_index(ascending=False)

    return {
        "survivor_guess": ask.Choice(
            {
                "The risk difference": "sampling-keeps-difference",
                "The risk ratio": "case-control-risk",
                "The odds ratio": ask.RIGHT,
                "None of the three": "sampling-spoils-or",
            },
            hints=[
                "Write out her table. It has the same ill people, but fewer well people.",
                "Divide 880 and 3,920 by 8, and try each measure.",
            ],
            working="Both groups' odds are multiplied by 8, which leaves their ratio unchanged.",
        ),
        "study_rr": ask.risk_ratio(ask.Group(120, 164), ask.Group(80, 276)).but(
            hints=[
                "His controls are 880 / 20 exposed people, and 3,920 / 20 unexposed people.",
                "In each row of his table, divide the cases by the cases plus the controls.",
                "Divide the share for the exposed by the share for the unexposed.",
            ],
            working="(120 / 164) / (80 / 276) = 2.52. The town's true risk ratio is 6, and her "
            "table gives 3.72. The answer depends on the number of controls.",
        ),
        "heavy_or": drinking(HEAVY)
        .also(
            {
                ONE_BAND: drinking(HEAVY, study.query("alcohol_g_per_day != '120+'")).right,
                LIGHTEST: drinking(HEAVY, study.query("alcohol_g_per_day != '40-79'")).right,
            }
        )
        .but(
            hints=[
                "The heavy drinkers are the rows 80-119 and 120+. The others are the first two "
                "rows.",
                "For cases and for controls, divide the heavy drinkers by the others.",
                "Divide the cases' odds by the controls' odds.",
            ]
        ),
        "region_risk": ask.population_risk(-0.6 + 1.3, 0.8, 0.05).also(
            {"other-group": ask.population_risk(-0.6, 0.8, 0.05).right}
        ),
        "alcohol_or": alcohol_or.but(
            hints=[
                "Fit a model like `age_model`, with `+ tobacco_g_per_day` added to its formula.",
                "Exponentiate the coefficient of `alcohol_g_per_day[T.80-119]`.",
            ]
        ),
        "alcohol_sentence": ask.odds_ratio_sentence(
            alcohol_or,
            outcome="oesophageal cancer",
            group="men who drank 80 to 119 grams a day",
            reference="men who drank 0 to 39 grams",
            not_reference=["the controls", "all other men"],
            covariates="age and tobacco",
            adjusted=True,
        ),
        "prediction_meaning": ask.Choice(
            {
                "The share of such men in this study who are cases": ask.RIGHT,
                "The share of such men in Brittany who get the cancer": "case-control-risk",
                "The share of this study's cases who are such men": (
                    "read the probability backwards",
                    "The model gives the chance of being a case, among men with the given values.",
                ),
                "We can't tell, because it depends on how the men were chosen": (
                    "took the prediction to have no meaning",
                    "It does depend on the sampling, so it describes only the men who were "
                    "sampled.",
                ),
            },
            hints=[
                "A prediction uses the intercept. What did the sampling do to that?",
                "Would this number change if the researchers had recruited twice the controls?",
            ],
            working="The model describes the men who were sampled, among whom cases are far more "
            "common than in Brittany.",
        ),
        "register_sentence": ask.Sentence(
            "Exposed people have a ten-year risk of {risk}. So they have 2.14 times the {measure} "
            "of unexposed people. The study's design supports a claim of {claim}.",
            {
                "risk": ask.risk_after(3, baseline_risk=0.2),
                "measure": ask.words({"risk": ask.RIGHT, "odds": "say-odds-for-risk"}),
                "claim": ask.words(
                    {"association only": ask.RIGHT, "cause and effect": "say-causal"}
                ),
            },
            hints=[
                "Turn 0.2 into odds, multiply by 3, and turn the result back into a risk.",
                "Divide that risk by 0.2. And did anyone assign the exposure at random?",
            ],
            working="The odds go from 0.25 to 0.75, so the risk goes from 0.2 to 0.429. The risk "
            "ratio, 2.14, is well below the odds ratio, because this disease is common.",
        ),
        "clinic_controls": ask.Choice(
            {
                "It would have been too large": "control-bias-direction",
                "It would have been too small": ask.RIGHT,
                "It would have been about right": "control-bias-ignored",
                "It could have been too large or too small": (
                    "expected the direction to be unknown",
                    "These controls drink more, and the controls' odds are the bottom of the "
                    "ratio.",
                ),
            },
            hints=[
                "The odds ratio is the cases' odds of heavy drinking, divided by the controls'.",
                "The cases are the same men as before. What happens to the controls' odds?",
            ],
            working="These controls drink more than the population does. So we divide by odds that "
            "are too large, and that hides some or all of the association.",
        ),
        "pairs_or": ask.matched_pairs_odds_ratio(*pairs),
        "set_probability": ask.Numeric(
            1 / 9,
            {
                ("found the probability for one of the controls", WHOSE_ODDS): 4 / 9,
                ("counted only one of the two controls", WHOSE_ODDS): 1 / 5,
                ("left the case out of the total", WHOSE_ODDS): 1 / 8,
                ("gave the answer for set 5", WHOSE_ODDS): 4 / 6,
                ("gave all three women the same odds", WHOSE_ODDS): 1 / 3,
            },
            hints=[
                "The case is unexposed, so call her odds w. What are each control's odds?",
                "Divide the case's odds by the total of all three women's odds. The w cancels.",
            ],
            working="w / (w + 4w + 4w) = 1/9. With an odds ratio of 1 it would be 1/3, so a small "
            "odds ratio fits this set better.",
        ),
        "per_miscarriage_or": ask.matched_odds_ratio(
            women,
            "case ~ spontaneous_abortions + induced_abortions",
            "spontaneous_abortions",
            sets="matched_set",
        ).also({ANY_MISCARRIAGE: ask.compare(any_or_none, "miscarriage", 1, 0).odds_ratio}),
        "age_question": ask.Choice(
            {
                "Age doesn't matter: the two groups are equally old": "matched-means-no-effect",
                "We can find out by adding `age` to the model": "matched-variable-estimated",
                "Nothing: with this design, we can't tell whether age matters": ask.RIGHT,
            },
            hints=[
                "Look at the ages within one matched set.",
                "Conditional logistic regression compares women only within their sets.",
            ],
            working="Age is the same throughout each set, so its term cancels with the set's "
            "intercept. The researchers made the ages equal, so that is not a finding.",
        ),
        "sample_se": ask.table_standard_error(ask.Group(120, 230), ask.Group(80, 570)),
        "heaviest_or": ask.odds_ratio(
            ask.compare(by_age, "alcohol_g_per_day", "120+", "40-79")
        ).but(taught_in=(6, "Two groups, neither of them the reference")),
    }
