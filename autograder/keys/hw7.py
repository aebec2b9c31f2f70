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
SMALL_IS_EMPTY = ("took a small cell for an empty one", "Only a count of 0 is an empty cell.")


def questions(survey, cases, controls, pilot_cases, pilot_controls, women):
    def obesity(rows, predictors="obese + age", **options):
        return ask.compare(ol.fit(f"arthritis ~ {predictors}", rows, **options), "obese", 1, 0)

    surveyed = obesity(survey)
    readers = ask.fitted_population(surveyed, among="age < 50")

    studied = obesity(pd.concat([cases, controls], ignore_index=True))
    exposure = [ask.Group(rows["obese"].sum(), len(rows)) for rows in (cases, controls)]
    log_odds = ask.predicted_log_odds(studied.model, {"obese": 1, "age": 45}).right

    pilot = pd.concat([pilot_cases, pilot_controls], ignore_index=True)
    without, obese = ask.groups(pilot, "obese", outcome="arthritis").values()
    empty_cell = 0 in (obese.events, obese.others, without.events, without.others)
    padded = [ask.Group(group.events + 0.5, group.total + 1) for group in (obese, without)]

    women = women.assign(
        miscarriage=women["spontaneous_abortions"].clip(upper=1),
        termination=women["induced_abortions"].clip(upper=1),
    )

    return {
        "conditional_or": ask.odds_ratio(surveyed),
        # Both, since either alone too often matches its group's observed risk by chance.
        "readers_risks": ask.standardised_risks(readers),
        "readers_difference": ask.standardised_difference(readers),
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
        "pilot_or": ask.firth_odds_ratio(obese, without),
        "pilot_interval": ask.firth_interval(obesity(pilot, "obese", method="firth")).also(
            {"ci-other-method": ask.table_interval(*padded).right}
        ),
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
