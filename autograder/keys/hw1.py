from oddslab.tutor import kinds as ask

SAMPLES = {"adults": ask.Sample("nhanes_adults", ["obese", "arthritis", "age"], rows=1500)}


def other_clinic(risk_ratio, odds_ratio):
    """How risks of 50% and 37% compare with the sample's: their ratios are 1.35 and 1.70."""
    options = {
        (True, True): "Its risk ratio and its odds ratio are both larger than mine",
        (False, False): "Its risk ratio and its odds ratio are both smaller than mine",
        (False, True): "Its risk ratio is smaller than mine, and its odds ratio is larger",
        (True, False): "Its risk ratio is larger than mine, and its odds ratio is smaller",
    }
    larger = (risk_ratio < 0.5 / 0.37, odds_ratio < 0.63 / 0.37)
    return {
        text: ask.RIGHT if case == larger else "ratios-not-compared"
        for case, text in options.items()
    }


def questions(adults):
    by_obesity = ask.groups(adults, "obese", outcome="arthritis")
    obese, not_obese = by_obesity[1], by_obesity[0]
    risk_ratio, arthritis_or = (
        ask.risk_ratio(obese, not_obese),
        ask.table_odds_ratio(obese, not_obese),
    )

    def risk_from(baseline):
        question = ask.risk_after(arthritis_or.right, baseline_risk=baseline)
        # The odds ratio may be given to three figures, so what follows from that is right too.
        from_reported = ask.risk_after(float(f"{arthritis_or.right:.3g}"), baseline_risk=baseline)
        return question.also({"risk-carries-rr": baseline * risk_ratio.right}).but(
            also_right=[from_reported.right]
        )

    return {
        "arthritis_table": ask.table_cells(obese, not_obese),
        "risk_with_obesity": ask.risk(obese),
        "log_odds_without_obesity": ask.log_odds(not_obese),
        "arthritis_rd": ask.risk_difference(obese, not_obese),
        "times_as_likely": risk_ratio,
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
            },
            points=0.5,
        ),
        "other_clinic": ask.choice_from(other_clinic, risk_ratio, arthritis_or, points=0.5),
        "leaflet": ask.Written(
            {
                "Gives both risks from their own sample, in a form that a patient can picture": 1,
                "Compares them correctly, and doesn't present the odds ratio as a risk ratio": 1,
                "Says that the data don't show a cause, and gives a reason": 1,
            }
        ),
    }
