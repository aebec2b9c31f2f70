import pandas as pd

import oddslab as ol
from oddslab.tutor import kinds as ask


def adults(rows, **where):
    return ask.Sample("nhanes_adults", ["arthritis", "obese", "age"], rows, where=where)


UNDER_40 = list(range(20, 40))
MATCHED = ["matched_set", "case", "spontaneous_abortions", "induced_abortions"]
SAMPLES = {
    "survey": adults(2000),
    "cases": adults(400, arthritis=[1]),
    "controls": adults(400, arthritis=[0]),
    "pilot_cases": adults(5, arthritis=[1], age=UNDER_40),
    "pilot_controls": adults(20, arthritis=[0], age=UNDER_40),
    "women": ask.Sample("infertility", MATCHED, rows=60, sets="matched_set"),
}
NO_PENALTY = ("gave the ordinary odds ratio", "What does Firth's penalty do to a 2×2 table?")
SMALL_IS_EMPTY = ("took a small cell for an empty one", "Can you work out ad / bc from your table?")


def questions(survey, cases, controls, pilot_cases, pilot_controls, women):
    def obesity(rows, predictors="obese + age", **options):
        return ask.compare(ol.fit(f"arthritis ~ {predictors}", rows, **options), "obese", 1, 0)

    surveyed = obesity(survey)
    readers = ask.fitted_population(surveyed, among="age < 50")
    misread = {
        "standardise-boundary": ask.fitted_population(surveyed, among="age <= 50"),
        "standardise-refitted": ask.fitted_population(obesity(survey.query("age < 50"))),
    }
    own_people = ask.fitted_population(surveyed, among="age < 50 and obese == 1")
    risk_slips = misread | {"observed-for-standardised": own_people}

    studied = obesity(pd.concat([cases, controls], ignore_index=True))
    exposure = [ask.Group(rows["obese"].sum(), len(rows)) for rows in (cases, controls)]
    log_odds = studied.model.design_row({"obese": 1, "age": 45}) @ studied.model.coefficients

    pilot = pd.concat([pilot_cases, pilot_controls], ignore_index=True)
    without, obese = ask.groups(pilot, "obese", outcome="arthritis").values()
    empty_cell = 0 in (obese.events, obese.others, without.events, without.others)
    pilot_or = ask.firth_odds_ratio(obese, without)
    if not empty_cell:
        pilot_or = pilot_or.also({NO_PENALTY: obese.odds / without.odds})

    women = women.assign(
        miscarriage=women["spontaneous_abortions"].clip(upper=1),
        termination=women["induced_abortions"].clip(upper=1),
    )

    return {
        "conditional_or": ask.odds_ratio(surveyed),
        "risk_with_obesity": ask.standardised_risk(readers).also(
            {name: people.risks[0] for name, people in risk_slips.items()}
        ),
        "readers_difference": ask.standardised_difference(readers).also(
            {name: people.difference for name, people in misread.items()}
        ),
        "marginal_or": ask.marginal_odds_ratio(readers),
        "leaflet_sentence": ask.standardised_sentence(
            readers,
            "{whom}, the {measure} of arthritis with obesity would be {size} times the {measure} "
            "without it.",
            everyone="the under-50s",
        ).but(points=2),
        "study_crude_or": ask.case_control_odds_ratio(*exposure),
        "study_adjusted_or": ask.odds_ratio(studied),
        "population_risk": ask.population_risk(log_odds, 400 / 1568, 400 / 3595).but(points=2),
        "pilot_estimate": ask.Choice(
            {
                "Yes: its likelihood has a peak": "separation-settles" if empty_cell else ask.RIGHT,
                "No: its likelihood keeps rising": ask.RIGHT if empty_cell else SMALL_IS_EMPTY,
            },
            working="With one yes-or-no predictor, the likelihood has a peak unless a cell of the "
            f"table is empty. Yours has {'an' if empty_cell else 'no'} empty cell.",
        ),
        "pilot_or": pilot_or,
        "pilot_interval": ask.firth_interval(obesity(pilot, "obese", method="firth")),
        "advice": ask.Written(
            {
                "Explains that the share of cases in a case-control study is set by its design, "
                "and so is not a risk": 1,
                "Sets the pilot aside because of its few cases or wide interval, "
                "and not because of where its estimate fell": 1,
                "Writes a line from their own standardised risks (or their ratio or difference) "
                "that says whom it describes and claims no cause": 1,
            }
        ),
        "matched_or": ask.matched_odds_ratio(
            women, "case ~ miscarriage + termination", "miscarriage", sets="matched_set"
        ).but(points=2),
    }
