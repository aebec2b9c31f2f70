import oddslab as ol
from oddslab.tutor import kinds as ask

COLUMNS = ["diabetes", "age", "physically_active", "bmi"]
SAMPLES = {"adults": ask.Sample("nhanes_adults", COLUMNS, rows=2000)}


def questions(adults):
    def decade(rows):
        return ask.compare(ol.fit("diabetes ~ age", rows), "age", 60, 50)

    def inactivity(predictors):
        model = ol.fit(f"diabetes ~ {predictors}", adults, reference={"physically_active": "Yes"})
        return ask.compare(model, "physically_active", "No", "Yes")

    def per_unit(pair, variable):
        return ask.compare(pair.model, variable, 31, 30).odds_ratio

    everyone = decade(adults)
    younger, older = decade(adults[adults["age"] < 50]), decade(adults[adults["age"] >= 50])
    flattens = younger.odds_ratio > older.odds_ratio
    crude = inactivity("physically_active")
    adjusted = inactivity("physically_active + age")
    with_bmi = inactivity("physically_active + age + bmi")
    adjusted_or = ask.odds_ratio(adjusted)

    return {
        "decade_or": ask.odds_ratio(everyone),
        "decade_interval": ask.interval(everyone),
        "intercept_at_60": ask.centred_intercept(everyone),
        "added_risk": ask.added_risk(ask.compare(everyone.model, "age", 75, 55)),
        "younger_decade_or": ask.odds_ratio(younger).also(
            {"subgroup-ignored": everyone.odds_ratio}
        ),
        "older_decade_or": ask.odds_ratio(older).also({"subgroup-ignored": everyone.odds_ratio}),
        "shape_of_age": ask.Choice(
            {
                "They climb at the same rate before and after 50": "slope-hides-bend",
                "They climb faster after 50 than before": "bend-misread" if flattens else ask.RIGHT,
                "They climb faster before 50 than after": ask.RIGHT if flattens else "bend-misread",
            }
        ),
        "crude_or": ask.odds_ratio(crude).also({"adjusted-for-crude": adjusted.odds_ratio}),
        "adjusted_or": adjusted_or.also({"other-row": per_unit(adjusted, "age")}).but(points=2),
        "adjusted_interval": ask.interval(adjusted),
        "inactive_risk": ask.predicted_risk(
            adjusted.model, {"physically_active": "No", "age": 65}
        ).also(
            {
                "other-group": ask.predicted_risk(
                    adjusted.model, {"physically_active": "Yes", "age": 65}
                ).right,
                "adjust-left-out": ask.predicted_risk(everyone.model, {"age": 65}).right,
            }
        ),
        "inactivity_sentence": ask.odds_ratio_sentence(
            adjusted_or,
            outcome="diabetes",
            group="inactive adults",
            reference="active adults",
            adjusted=True,
        ).but(points=2),
        "with_bmi_or": ask.odds_ratio(with_bmi).also(
            {"adjust-left-out": adjusted.odds_ratio, "other-row": per_unit(with_bmi, "bmi")}
        ),
        "advice": ask.Written(
            {
                "Explains the change from crude to age-adjusted by both of age's links: "
                "inactive adults are older, and older adults have more diabetes": 1,
                "Sees that BMI may be a mediator (or both mediator and confounder), "
                "so that holding it constant changes the question": 1,
                "Recommends one odds ratio from their own sample, and gives a reason why it "
                "can't be read as the effect of exercise": 1,
            }
        ),
    }
