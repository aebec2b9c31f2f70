import oddslab as ol
from oddslab.tutor import kinds as ask

COLUMNS = ["diabetes", "age", "physically_active", "bmi"]
SAMPLES = {"adults": ask.Sample("nhanes_adults", COLUMNS, rows=2000)}


def shapes(younger_or, older_or):
    flattens = younger_or > older_or
    return {
        "They climb at the same rate before and after 50": "slope-hides-bend",
        "They climb faster after 50 than before": "bend-misread" if flattens else ask.RIGHT,
        "They climb faster before 50 than after": ask.RIGHT if flattens else "bend-misread",
    }


def questions(adults):
    def decade(rows):
        return ask.compare(ol.fit("diabetes ~ age", rows), "age", 60, 50)

    def inactivity(predictors):
        model = ol.fit(f"diabetes ~ {predictors}", adults, reference={"physically_active": "Yes"})
        return ask.compare(model, "physically_active", "No", "Yes")

    everyone = decade(adults)
    younger, older = decade(adults[adults["age"] < 50]), decade(adults[adults["age"] >= 50])
    crude = inactivity("physically_active")
    adjusted = inactivity("physically_active + age")
    with_bmi = inactivity("physically_active + age + bmi")
    adjusted_or = ask.odds_ratio(adjusted)

    return {
        "decade_or": ask.odds_ratio(everyone),
        "decade_interval": ask.interval(everyone),
        "intercept_at_60": ask.centred_intercept(everyone),
        "added_risk": ask.added_risk(ask.compare(everyone.model, "age", 75, 55)),
        "younger_decade_or": ask.odds_ratio(younger),
        "older_decade_or": ask.odds_ratio(older),
        "shape_of_age": ask.choice_from(shapes, younger.odds_ratio, older.odds_ratio, points=0.5),
        "crude_or": ask.odds_ratio(crude),
        "adjusted_or": adjusted_or.but(points=2),
        "adjusted_interval": ask.interval(adjusted),
        "inactive_risk": ask.predicted_risk(adjusted.model, {"physically_active": "No", "age": 65}),
        "higher_odds": ask.higher_odds(
            adjusted.model,
            {
                "An inactive adult of 50": {"physically_active": "No", "age": 50},
                "An active adult of 58": {"physically_active": "Yes", "age": 58},
            },
        ).but(points=0.5),
        "inactivity_sentence": ask.odds_ratio_sentence(
            adjusted_or,
            outcome="diabetes",
            group="inactive adults",
            reference="active adults",
            adjusted=True,
        ).but(points=2),
        "with_bmi_or": ask.odds_ratio(with_bmi),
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
