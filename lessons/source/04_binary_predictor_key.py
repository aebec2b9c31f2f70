import oddslab as ol
from oddslab.tutor import kinds as ask


def questions():
    sex = ask.groups(ol.load("obesity_counts"), "sex", outcome="obese", trials="total")
    women, men = sex["Female"], sex["Male"]
    intercept, slope = ask.coefficients(women, men)
    births = ol.load("birth_weight")
    births["under_3000"] = (births["birth_weight_g"] < 3000).astype(int)
    low = ask.groups(births, "smoker", outcome="low_birth_weight")
    lighter = ask.groups(births, "smoker", outcome="under_3000")
    smoking_or = ask.odds_ratio_from_rows(low["Yes"], low["No"])
    old_outcome = ("modelled `low_birth_weight` again", "Which column is on the left of your `~`?")
    age = ask.groups(
        ol.load("breast_cancer_age_counts"), "age_group", outcome="late_stage", trials="total"
    )
    older, younger = age["Over 65"], age["65 or younger"]

    return {
        "raising_intercept": ask.Choice(
            {
                "Only the reference group's risk rises": "intercept-moves-one-group",
                "Both risks rise, and so does the odds ratio": "intercept-changes-or",
                "Both risks rise, and the odds ratio stays put": ask.RIGHT,
                "Both risks rise, and the odds ratio falls": "intercept-changes-or",
            },
            hints=[
                "Look for the intercept in each row of the table above.",
                "It is in both people's log-odds. Is it in their difference?",
            ],
            working="The intercept is in both log-odds, so both rise. It cancels when you "
            "subtract, so the odds ratio depends on the slope alone.",
        ),
        "my_intercept": ask.table_intercept(women, men),
        "my_slope": ask.table_slope(women, men),
        "model_or": ask.slope_odds_ratio(intercept, slope),
        "exp_intercept": ask.Choice(
            {
                "The odds of obesity for a man": ask.RIGHT,
                "The risk of obesity for a man": "prob-stops-at-odds",
                "The odds ratio for men against women": "intercept-called-or",
                "The odds of obesity for a woman": "intercept-is-exposed",
            },
            hints=[
                "Whose log-odds is the intercept?",
                "`np.exp` undoes the log, and nothing more. What is left of log-odds?",
            ],
            working="The intercept is the men's log-odds, so this is their odds: 899 / 1,892. "
            "It compares nobody, even when software prints it in a column of odds ratios.",
        ),
        "woman_risk": ask.exposed_risk(intercept, slope),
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
        "clinic_risk": ask.risk_after(1.875, baseline_risk=0.45),
        "late_stage_rr": ask.risk_ratio(older, younger).also(
            {"rr-of-counts": older.events / younger.events}
        ),
    }
