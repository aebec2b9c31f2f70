from scipy.special import expit

import oddslab as ol
from oddslab.tutor import kinds as ask

SAMPLES = {"adults": ask.Sample("nhanes_adults", ["education", "smoking"], rows=2000)}

LEAST, SOME_SCHOOL, HIGH_SCHOOL = "Less than 9th grade", "Some high school", "High school or GED"
SOME_COLLEGE, GRADUATE = "Some college", "College graduate"


def questions(adults):
    adults = adults.assign(
        smokes=(adults["smoking"] == "Current").astype(int),
        step=adults["education"].cat.codes.astype(int),
    )
    groups = ask.groups(adults, "education", outcome="smokes")
    model, numbered = ol.fit("smokes ~ education", adults), ol.fit("smokes ~ step", adults)
    first_step = ask.compare(model, "education", SOME_SCHOOL, LEAST)
    numbered_step = ask.compare(numbered, "step", 1, 0)
    college_school = ask.compare(model, "education", SOME_COLLEGE, SOME_SCHOOL)
    college_or = ask.odds_ratio(college_school).also(
        {"level-wrong-row": ask.compare(model, "education", SOME_COLLEGE, HIGH_SCHOOL).odds_ratio}
    )
    school_graduate = ask.compare(model, "education", SOME_SCHOOL, GRADUATE)

    return {
        "first_step_or": ask.odds_ratio(first_step).also(
            {"level-as-number": numbered_step.odds_ratio}
        ),
        "some_college_risk": ask.exposed_risk(
            *ask.coefficients(groups[SOME_COLLEGE], groups[LEAST])
        ).also({"level-adds-all-rows": expit(model.coefficients.iloc[:4].sum())}),
        "education_lr": ask.likelihood_ratio_statistic(model),
        "college_vs_school": college_or.but(points=2),
        "college_vs_school_se": ask.standard_error(college_school),
        "college_sentence": ask.odds_ratio_sentence(
            college_or,
            outcome="smoking",
            group="the Some college group",
            reference="the Some high school group",
            not_reference=["the Less than 9th grade group", "all other adults"],
        ).but(points=2),
        "new_intercept": ask.log_odds(groups[GRADUATE]).also(
            {"level-ref-keeps-intercept": model.coefficients["Intercept"]}
        ),
        "high_school_interval": ask.interval(
            ask.compare(model, "education", HIGH_SCHOOL, GRADUATE), "wald"
        )
        .also({"level-wrong-row": school_graduate.limits("wald")})
        .but(points=2),
        "two_ends": ask.interval_verdict(
            ask.compare(model, "education", LEAST, GRADUATE).limits("wald")
        ),
        "numbered_or": ask.odds_ratio(numbered_step).also(
            {"level-indicators-for-number": first_step.odds_ratio}
        ),
        "advice": ask.Written(
            {
                "Describes the pattern in their own sample with risks, and names the top group": 1,
                "Explains that one slope forces equal steps in log-odds, all in one direction": 1,
                "Says that the data don't show an effect of schooling, and gives a reason": 1,
            }
        ),
    }
