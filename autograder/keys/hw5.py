import oddslab as ol
from oddslab.tutor import kinds as ask

RACE, INCOME = "race_ethnicity", "income_poverty_ratio"
WHITE, BLACK = "Non-Hispanic White", "Non-Hispanic Black"
SAMPLES = {
    "adults": ask.Sample(
        "nhanes_adults", ["obese", "sex", RACE], rows=2000, where={RACE: [WHITE, BLACK]}
    ),
    "incomes": ask.Sample("nhanes_adults", ["obese", "sex", INCOME], rows=2000),
}


def conclusions(low, high):
    differ = not low <= 1 <= high
    return {
        "They are evidence that the two differ": ask.RIGHT if differ else "int-evidence-misread",
        "They don't show whether the two differ": "int-evidence-misread" if differ else ask.RIGHT,
        "They show that the two are the same": "int-evidence-misread" if differ else "int-absent",
    }


def questions(adults, incomes):
    by_race = ol.fit(f"obese ~ {RACE} * sex", adults, reference={RACE: BLACK})
    women, men = (
        ask.compare(by_race, RACE, WHITE, BLACK, at={"sex": sex}) for sex in ("Female", "Male")
    )
    ratio_interval = ask.ratio_of_odds_ratios_interval(women, men)
    # Men's slope on income is near 0, so with them as the reference some slips would go unseen.
    by_income = ol.fit(f"obese ~ sex * {INCOME}", incomes, reference={"sex": "Female"})

    def sexes_at(income):
        return ask.compare(by_income, "sex", "Male", "Female", at={INCOME: income})

    sex_among_white = ask.compare(by_race, "sex", "Female", "Male", at={RACE: WHITE})

    return {
        "crude_or": ask.odds_ratio(ask.compare(by_race.refit(RACE), RACE, WHITE, BLACK)),
        "women_or": ask.odds_ratio(women)
        .also({"int-wrong-variable": sex_among_white.odds_ratio})
        .but(points=2),
        "men_or": ask.odds_ratio(men),
        "men_interval": ask.interval(men),
        "ratio": ask.ratio_of_odds_ratios(women, men),
        "ratio_interval": ratio_interval,
        "evidence": ask.choice_from(conclusions, ratio_interval, points=0.5),
        "white_woman_risk": ask.predicted_risk(by_race, {RACE: WHITE, "sex": "Female"}),
        "income_or": ask.odds_ratio(ask.compare(by_income, INCOME, 4, 1, at={"sex": "Female"})),
        "well_off_or": ask.odds_ratio(sexes_at(4)).but(points=2),
        "well_off_interval": ask.interval(sexes_at(4)),
        "equal_income": ask.crossing_point(sexes_at(4)),
        "higher_odds": ask.higher_odds(
            by_income,
            {
                "A woman with an income of 4": {"sex": "Female", INCOME: 4},
                "A man with an income of 3": {"sex": "Male", INCOME: 3},
            },
        ).but(points=0.5),
        "income_sentence": ask.interaction_sentence(
            ask.odds_ratio(sexes_at(1.5)),
            outcome="obesity",
            group="men",
            reference="women",
            where="at an income of 1.5",
            everywhere="at any one income",
        ).but(points=2),
        "advice": ask.Written(
            {
                "Rejects the comparison of two significance tests, and cites their own ratio of "
                "odds ratios with its interval (or the product term's test)": 1,
                "Explains that the overall odds ratio blends the women's and the men's": 1,
                "Rewrites the line with an odds ratio and two risks for each sex, from their own "
                "sample, naming the reference and claiming no cause": 1,
            }
        ),
    }
