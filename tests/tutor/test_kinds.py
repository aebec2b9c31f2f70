"""One declaration must diagnose each slip. The wrong answers here were worked out separately."""

import pytest

import oddslab as ol
from oddslab.tutor import kinds as ask


def fitted(dataset, formula, **options):
    return ol.fit(formula, ol.load(dataset), trials="total", **options)


WOMEN, MEN = ask.Group(1253, 3056), ask.Group(899, 2791)
SEX = ask.compare(fitted("obesity_counts", "obese ~ sex"), "sex", "Female", "Male")
EDUCATION = ask.compare(
    fitted("framingham_counts", "high_risk ~ education"),
    "education",
    "College",
    "High school or GED",
)
ADJUSTED = ask.compare(
    fitted("framingham_counts", "high_risk ~ education + age"),
    "education",
    "College",
    "Some high school",
)
DECADE = ask.compare(fitted("framingham_counts", "high_risk ~ age"), "age", 60, 50)
BEETLES = fitted(
    "insecticide", "deaths ~ insecticide * deposit", reference={"insecticide": "g-BHC"}
)
MIXTURE = ask.compare(BEETLES, "insecticide", "both", "g-BHC", at={"deposit": 5})
LOG_DOSE = fitted(
    "insecticide", "deaths ~ insecticide * log(deposit)", reference={"insecticide": "g-BHC"}
)


def dose(a, b):
    return ask.odds_ratio(ask.compare(LOG_DOSE, "deposit", a, b, at={"insecticide": "g-BHC"}))


CASES = {
    "odds": (ask.odds(WOMEN), 0.695, {"odds-is-prob": 0.41, "odds-against": 1.439}),
    "log-odds": (ask.log_odds(MEN), -0.7441, {"log-base-10": -0.3232, "log-of-prob": -1.133}),
    "table": (
        ask.table_odds_ratio(WOMEN, MEN),
        1.463,
        {"or-is-rr": 1.273, "or-column-shares": 1.193, "or-difference": 0.2198},
    ),
    "risk ratio": (ask.risk_ratio(WOMEN, MEN), 1.273, {"rr-table-order": 1.149}),
    "risk": (
        ask.risk_after(3.20897616, 310 / 750),
        0.6933,
        {"risk-times-or": 1.326, "risk-no-baseline": 0.7624, "risk-half-converted": 0.5701},
    ),
    "binary": (
        ask.odds_ratio(SEX),
        1.463,
        {"beta-as-or": 0.3802, "or-intercept": 0.4752, "fit-gaussian": 1.092},
    ),
    "interval": (
        ask.wald_interval(1.2975, 0.4308),
        [1.573, 8.515],
        {"ci-not-exp": [0.4531, 2.142], "ci-mixed-scales": [2.816, 4.504]},
    ),
    "levels": (
        ask.odds_ratio(EDUCATION),
        1.307,
        {"level-wrong-ref": 0.7513, "level-add-betas": 0.4319, "level-divide-betas": 1.676},
    ),
    "levels' error": (
        ask.standard_error(EDUCATION),
        0.1564,
        {"se-no-cov": 0.1792, "se-added": 0.2508, "se-cov-sign": 0.1993},
    ),
    "decade": (ask.odds_ratio(DECADE), 2.133, {"k-times-or": 10.79, "k-adds-percent": 1.787}),
    "adjusted": (ask.odds_ratio(ADJUSTED), 0.98, {"crude-for-adjusted": 0.7513}),
    "interaction": (
        ask.odds_ratio(MIXTURE),
        21.68,
        {
            "int-main-only": 3.407,
            "int-term-only": 1.448,
            "int-forgot-x": 4.933,
            "int-extra-main": 486.2,
            "int-add-ors": 9.77,
        },
    ),
    "interaction's error": (
        ask.standard_error(MIXTURE),
        0.4903,
        {"int-se-no-cov": 1.242, "int-se-main": 0.6718},
    ),
    "doubling": (
        dose(4, 2),
        7.151,
        {"log-unit-or": 17.08, "log-exp-2b": 291.8, "log-wrong-base": 2.35},
    ),
    "a tenth more": (dose(2.2, 2), 1.311, {"log-pct-approx": 1.328, "log-pct-as-factor": 0.001452}),
    "2 to 3": (dose(3, 2), 3.161, {"log-of-difference": 1}),
}


@pytest.mark.parametrize(("question", "right", "wrong"), CASES.values(), ids=CASES)
def test_a_declaration_derives_the_right_answer_and_the_wrong_ones(question, right, wrong):
    assert question.judge(right).credit == 1
    assert {id_: question.judge(answer).mistake.id for id_, answer in wrong.items()} == {
        id_: id_ for id_ in wrong
    }


def test_either_interval_is_right_unless_one_is_named():
    wald, profile = [0.961761588, 1.77580038], [0.957510719, 1.76946798]
    marks = {
        ci: [ask.interval(EDUCATION, ci).judge(limits).credit == 1 for limits in (wald, profile)]
        for ci in (None, "wald", "profile")
    }
    assert marks == {None: [True, True], "wald": [True, False], "profile": [False, True]}


def test_a_comparison_must_say_where_it_is_made():
    with pytest.raises(ValueError, match="depends on 'deposit'"):
        ask.compare(BEETLES, "insecticide", "both", "g-BHC")
