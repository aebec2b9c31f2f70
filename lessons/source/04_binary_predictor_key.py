import oddslab as ol
from oddslab.tutor import kinds as ask

HINTS = {
    "smoking_chart": [
        "The table is `births`. Which column holds the groups, and which holds the 0s and 1s?",
        'Give `sns.barplot` the arguments `x="smoker"` and `y="low_birth_weight"`.',
        "Label the axes on the next two lines, with `plt.xlabel` and `plt.ylabel`.",
    ]
}


def questions():
    sex = ask.groups(ol.load("obesity_counts"), "sex", outcome="obese", trials="total")
    women, men = sex["Female"], sex["Male"]
    intercept, slope = ask.coefficients(women, men)
    births = ol.load("birth_weight")
    births["under_3000"] = (births["birth_weight_g"] < 3000).astype(int)
    low = ask.groups(births, "smoker", outcome="low_birth_weight")
    lighter = ask.groups(births, "smoker", outcome="under_3000")
    smoking_or = ask.odds_ratio_from_rows(low["Yes"], low["No"])
    old_outcome = (
        "modelled `low_birth_weight` again",
        "Put the new outcome's column on the left of the `~`.",
    )
    age = ask.groups(
        ol.load("breast_cancer_age_counts"), "age_group", outcome="late_stage", trials="total"
    )
    older, younger = age["Over 65"], age["65 or younger"]
    not_log_odds = (
        "read the slope on the wrong scale",
        "A coefficient is on the same scale as the left side of the model.",
    )
    not_the_groups = (
        "blamed the coding of the groups",
        "Reversing the groups changes the coefficients, but not anyone's probability.",
    )

    return {
        "raising_intercept": ask.Choice(
            {
                "Only the reference group's probability rises": "intercept-moves-one-group",
                "Both probabilities rise, and the odds ratio rises": "intercept-changes-or",
                "Both probabilities rise, and the odds ratio stays exactly the same": ask.RIGHT,
                "Both probabilities rise, and the odds ratio falls": "intercept-changes-or",
                "Both probabilities rise, and the odds ratio may rise or fall": (
                    "intercept-changes-or"
                ),
            },
            hints=[
                "Look for the intercept in each row of the table above.",
                "It is in both people's log-odds. Is it in their difference?",
            ],
            working="The intercept is in both log-odds, so both rise. It disappears when you "
            "subtract, so the odds ratio depends only on the slope.",
        ),
        "my_intercept": ask.table_intercept(women, men),
        "my_slope": ask.table_slope(women, men),
        "slope_sentence": ask.Sentence(
            "For people with a mask, the {measure} of a cold were 0.6 {direction} "
            "than for people with no mask. The study's design supports a claim of {claim}.",
            {
                "measure": ask.words(
                    {"log-odds": ask.RIGHT, "odds": not_log_odds, "risk": not_log_odds}
                ),
                "direction": ask.words({"lower": ask.RIGHT, "higher": "slope-direction"}),
                "claim": ask.words(
                    {"cause and effect": ask.RIGHT, "association only": "say-too-timid"}
                ),
            },
            hints=[
                "Put x = 1 into the model, and then x = 0. What are the two results?",
                "Subtract the second from the first. What scale is the difference on?",
            ],
            working="The log-odds are −1.7 with a mask, and −1.1 without. Chance decided who wore "
            "a mask, so a clear difference would show a cause.",
        ),
        "model_or": ask.slope_odds_ratio(intercept, slope),
        "exp_intercept": ask.Choice(
            {
                "The odds of obesity for a man": ask.RIGHT,
                "The prevalence of obesity in men": "prob-stops-at-odds",
                "The odds ratio for men against women": "intercept-called-or",
                "The odds of obesity for a woman": "intercept-is-exposed",
            },
            hints=[
                "Whose log-odds is the intercept?",
                "`np.exp` reverses the log. What do you get when you exponentiate log-odds?",
            ],
            working="The intercept is the men's log-odds, so this is their odds: 899 / 1,892. "
            "It is not a comparison, even when software prints it in a column of odds ratios.",
        ),
        "woman_risk": ask.exposed_risk(intercept, slope).but(
            hints=[
                "A woman has x = 1, so her log-odds are the intercept plus the slope.",
                "Exponentiate her log-odds, to get her odds.",
                "The probability is odds / (1 + odds).",
            ]
        ),
        "reversed_coding": ask.recoded_coefficients(intercept, slope),
        "smoking_or": smoking_or,
        "late_stage_or": ask.odds_ratio_from_counts(older, younger),
        # The lesson quotes 1.875, which a learner may round up.
        "late_stage_sentence": ask.odds_ratio_sentence(
            ask.slope_odds_ratio(*ask.coefficients(older, younger)).but(also_right=[1.88]),
            outcome="a late-stage diagnosis",
            group="patients over 65",
            reference="younger patients",
            covariates="income",
        ),
        "under_3000_or": ask.odds_ratio_from_new_outcome(lighter["Yes"], lighter["No"]).also(
            {old_outcome: smoking_or.right}
        ),
        "mean_prediction": ask.Choice(
            {
                "The untreated group was coded as 1": not_the_groups,
                "The predictions are odds, and not probabilities": (
                    "took the output of `.predict()` for odds",
                    "It gives probabilities. And a probability of 10% is odds of 0.11, and not "
                    "0.9.",
                ),
                "We can't tell without seeing the odds ratio": (
                    "thought that the mean prediction is not enough",
                    "The mean prediction is the share who had the model's outcome. Find who "
                    "makes up 0.9.",
                ),
                "The outcome in the model was surviving, and not dying": ask.RIGHT,
            },
            hints=[
                "The mean prediction equals the share who had the outcome that was modelled.",
                "What happened to 90% of the patients?",
            ],
            working="90% survived, so the model is of survival. `died` probably holds True and "
            "False, or Yes and No. Your friend should make it 0 or 1, and fit again.",
        ),
        "clinic_risk": ask.risk_after(1.875, baseline_risk=0.45),
        "late_stage_rr": ask.risk_ratio(older, younger),
    }
