import oddslab as ol
from oddslab.tutor import kinds as ask

COLUMNS = ["arthritis", "smoking", "age", "sex", "education", "bmi"]
SAMPLES = {"adults": ask.Sample("nhanes_adults", COLUMNS, rows=2000)}
SHOW_FIGURES = True  # The marker needs to see the forest plot.

PLANNED = "smoking + sex + education + age + I(age ** 2)"


def questions(adults):
    groups = ask.groups(adults, "smoking", outcome="arthritis")
    planned = ol.fit(f"arthritis ~ {PLANNED}", adults)
    current = ask.compare(planned, "smoking", "Current", "Never")
    quitting = ask.compare(planned, "smoking", "Former", "Current")
    former = ask.compare(planned, "smoking", "Former", "Never")
    with_bmi = current.under(f"{PLANNED} + bmi")
    adjusted_or = ask.odds_ratio(current).also({"mediator-adjusted": with_bmi.odds_ratio})
    everyone = ask.fitted_population(current)
    main_result = ask.results_paragraph(
        current,
        everyone,
        outcome="arthritis",
        group="current smokers",
        reference="never smokers",
        covariates="age, sex and education",
    )
    ages = adults.groupby("smoking", observed=True)["age"].mean()
    older = ages["Former"] > ages["Current"]

    def person(smoking, sex="Male", age=50):
        return {"smoking": smoking, "sex": sex, "age": age, "education": "Some college"}

    return {
        "bmi_role": ask.Choice(
            {
                "A confounder, so the main model should hold it constant": "confounder-misread",
                "A mediator, so the main model should leave it out": ask.RIGHT,
                "A collider, so the main model should leave it out": "collider-misread",
                "Its p-value should decide whether it is in the model": "plan-by-p-value",
            },
            points=0.5,
        ),
        "cells": ask.table_cells(groups["Current"], groups["Never"]),
        "crude_or": ask.odds_ratio(current.under("smoking")),
        "headline_or": ask.odds_ratio(quitting.under("smoking")),
        "age_push": ask.Choice(
            {
                "Raise it": "confounding-direction" if older else ask.RIGHT,
                "Leave it as it is": "confounding-ignored",
                "Lower it": ask.RIGHT if older else "confounding-direction",
            },
            points=0.5,
        ),
        "adjusted_or": adjusted_or.but(points=2),
        "former_or": ask.odds_ratio(former),
        "smoking_or_sex": ask.higher_odds(
            planned,
            {
                "A man who is a current smoker": person("Current"),
                "A woman who never smoked": person("Never", sex="Female"),
            },
        ).but(points=0.5),
        "smoking_or_age": ask.higher_odds(
            planned,
            {
                "A current smoker aged 50": person("Current"),
                "A never smoker aged 60": person("Never", age=60),
            },
        ).but(points=0.5),
        # This odds ratio is too near 1 to ask for: its reverse would sometimes earn the mark.
        "quitting_se": ask.standard_error(quitting).but(points=2),
        "quitting_verdict": ask.interval_verdict(quitting.limits("wald")),
        "risk_gap": ask.standardised_difference(everyone).but(points=2),
        "with_bmi_or": ask.odds_ratio(with_bmi),
        "main_result": main_result.but(points=2, slots={**main_result.slots, "size": adjusted_or}),
        "report": ask.Written(
            {
                "The table has each group's counts, a marked reference, and crude and adjusted "
                "odds ratios with intervals": 1,
                "The forest plot has the four intervals on a log axis, a line at 1, and labels "
                "that name the outcome and the reference": 2,
                "Says who was studied, and gives current against never as times the odds, with "
                "its interval, what was held constant, two risks and what adding bmi did": 2,
                "Explains the headline's comparison by former smokers' greater age, and reads "
                "their own adjusted interval without claiming that the groups are the same": 2,
                "Gives two limitations that bear on this question, such as quitting because of "
                "illness or an unmeasured confounder, and a headline that claims no cause": 1,
            }
        ),
    }
