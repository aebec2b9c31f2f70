from oddslab.tutor import kinds as ask

SAMPLES = {"adults": ask.Sample("nhanes_adults", ["obese", "arthritis", "age"], rows=1500)}


def questions(adults):
    by_obesity = ask.groups(adults, "obese", outcome="arthritis")
    obese, not_obese = by_obesity[1], by_obesity[0]
    odds_ratio = obese.odds / not_obese.odds
    arthritis_or = ask.table_odds_ratio(obese, not_obese)

    def risk_from(baseline):
        # The odds ratio may be given to three figures, so what follows from that is right too.
        from_reported = ask.risk_after(float(f"{odds_ratio:.3g}"), baseline_risk=baseline)
        question = ask.risk_after(odds_ratio, baseline_risk=baseline)
        return question.also({"risk-carries-rr": baseline * obese.risk / not_obese.risk}).but(
            also_right=[from_reported.right]
        )

    return {
        "arthritis_table": ask.table_cells(obese, not_obese),
        "risk_with_obesity": ask.risk(obese).also(
            {
                "other-group": not_obese.risk,
                "risk-of-cases": obese.events / (obese.events + not_obese.events),
                "risk-of-everyone": obese.events / len(adults),
            }
        ),
        "log_odds_without_obesity": ask.log_odds(not_obese).also(
            {"other-group": ask.log_odds(obese).right}
        ),
        "arthritis_rd": ask.risk_difference(obese, not_obese),
        "times_as_likely": ask.risk_ratio(obese, not_obese).also(
            {"rr-of-counts": obese.events / not_obese.events}
        ),
        "arthritis_or": arthritis_or.but(points=2),
        "arthritis_sentence": ask.odds_ratio_sentence(
            arthritis_or,
            outcome="arthritis",
            group="adults with obesity",
            reference="adults without obesity",
        ).but(points=2),
        "older_risk": risk_from(0.55),
        "younger_risk": risk_from(0.06),
        "more_misleading": ask.Choice(
            {
                "The older people's service": ask.RIGHT,
                "The sports service": "rare-reversed",
                "It is equally far off in both": "same-or-same-rr",
            }
        ),
        "leaflet": ask.Written(
            {
                "Gives both risks from their own sample, in a form that a patient can picture": 1,
                "Compares them correctly, and doesn't present the odds ratio as a risk ratio": 1,
                "Says that the data don't show a cause, and gives a reason": 1,
            }
        ),
    }
