import oddslab as ol
from oddslab.tutor import kinds as ask

HEAVY = ["80-119", "120+"]
ONE_BAND = ("counted only one row as heavy drinkers", "Which rows are 80 grams a day or more?")
LIGHTEST = ("compared with the lightest drinkers alone", "Is every man in one of your two groups?")
NO_AGE = ("put tobacco in place of age", "Which two variables does the question hold constant?")
ANY_MISCARRIAGE = ("used the 0/1 column `miscarriage`", "Which column counts the miscarriages?")


def questions():
    study = ol.load("esophageal_cancer").eval("total = cases + controls")

    def drinking(levels, among=study):
        heavy = among[among["alcohol_g_per_day"].isin(levels)]
        groups = (ask.Group(heavy[c].sum(), among[c].sum()) for c in ("cases", "controls"))
        return ask.case_control_odds_ratio(*groups)

    by_age = ol.fit("cases ~ alcohol_g_per_day + age_group", study, trials="total")
    full = by_age.refit("alcohol_g_per_day + age_group + tobacco_g_per_day")
    pair = ask.compare(full, "alcohol_g_per_day", "80-119", "0-39")
    alcohol_or = ask.odds_ratio(pair).also(
        {
            "adjust-left-out": pair.under("alcohol_g_per_day + age_group").odds_ratio,
            NO_AGE: pair.under("alcohol_g_per_day + tobacco_g_per_day").odds_ratio,
        }
    )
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
                "Write out her table. The `ill` column stays, and the `well` column shrinks.",
                "Divide 880 and 3,920 by 8, and try each measure.",
            ],
            working="Both groups' odds are multiplied by 8, which leaves their ratio unchanged.",
        ),
        "heavy_or": drinking(HEAVY).also(
            {
                ONE_BAND: drinking(HEAVY, study.query("alcohol_g_per_day != '120+'")).right,
                LIGHTEST: drinking(HEAVY, study.query("alcohol_g_per_day != '40-79'")).right,
            }
        ),
        "region_risk": ask.population_risk(-0.6 + 1.3, 0.8, 0.05).also(
            {"other-group": ask.population_risk(-0.6, 0.8, 0.05).right}
        ),
        "alcohol_or": alcohol_or.but(
            hints=[
                "Copy the code for `age_model`, and add `+ tobacco_g_per_day` to its formula.",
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
                    "Which variable is the model's outcome, and which are you given?",
                ),
            },
            hints=[
                "A prediction uses the intercept. What did the sampling do to that?",
                "Would this number change if the researchers had recruited twice the controls?",
            ],
            working="The model describes the men who were sampled, among whom cases are far more "
            "common than in Brittany.",
        ),
        "clinic_controls": ask.Choice(
            {
                "It would have been too large": "control-bias-direction",
                "It would have been too small": ask.RIGHT,
                "It would have been about right": "control-bias-ignored",
            },
            hints=[
                "The odds ratio is the cases' odds of heavy drinking, divided by the controls'.",
                "The cases are the same men as before. What happens to the controls' odds?",
            ],
            working="These controls drink more than the population does. That inflates the "
            "denominator, and hides some or all of the association.",
        ),
        "pairs_or": ask.matched_pairs_odds_ratio(*pairs),
        "per_miscarriage_or": ask.matched_odds_ratio(
            women,
            "case ~ spontaneous_abortions + induced_abortions",
            "spontaneous_abortions",
            sets="matched_set",
        ).also({ANY_MISCARRIAGE: ask.compare(any_or_none, "miscarriage", 1, 0).odds_ratio}),
        "age_question": ask.Choice(
            {
                "Age doesn't matter: cases and controls are equally old": "matched-means-no-effect",
                "Adding `age` to the conditional model will tell us": "matched-variable-estimated",
                "Its design leaves no way to estimate age's odds ratio": ask.RIGHT,
            },
            hints=[
                "Look at the ages within one matched set.",
                "Conditional logistic regression compares women only within their sets.",
            ],
            working="Age is the same throughout each set, so its term cancels with the set's "
            "intercept. The researchers made the ages equal, so their equality shows nothing.",
        ),
        "sample_se": ask.table_standard_error(ask.Group(120, 230), ask.Group(80, 570)),
        "heaviest_or": ask.odds_ratio(ask.compare(by_age, "alcohol_g_per_day", "120+", "40-79")),
    }
