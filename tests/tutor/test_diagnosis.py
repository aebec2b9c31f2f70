"""Slips are tested with a learner's own code, and never with the numbers that our formulas give.

The rows in learners/*.csv were written by a model that had seen no key. `named` is model-labelled:
the name that rightly describes the row's slip, or empty if the tutor finds none.
"""

import gc
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from itertools import product

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from diagnosis import LEARNERS, cases, name_of, questions_of, variables_of
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.stats.contingency import odds_ratio

import oddslab as ol
from oddslab.tutor import kinds as ask
from oddslab.tutor.verdicts import Outcome

OBESITY = ask.table_odds_ratio(ask.Group(1253, 3056), ask.Group(899, 2791))


@pytest.mark.parametrize("path", sorted(LEARNERS.glob("*.csv")), ids=lambda path: path.stem)
def test_learners_slips_are_named_and_none_is_called_right(path):
    judged = list(cases(path, lambda row: bool(row["named"])))
    assert len(judged) > 70
    said = {(row["task"], row["slip"]): name_of(verdict) for row, verdict in judged}
    assert said == {(row["task"], row["slip"]): row["named"] for row, _ in judged}
    for row, verdict in judged:
        assert (verdict.credit == 1) == (row["class"] == "right")
        assert verdict.credit == 1 or verdict.message.startswith("It looks as if you")


def test_a_pair_of_slips_is_said_in_full_and_a_miswritten_formula_is_shown():
    message = OBESITY.judge((899 / 2791) / (1253 / 3056)).message
    assert message.startswith("It looks as if you compared risks, and not odds, and also swapped")
    assert "`1253 * 1892 / 1803 * 899`" in OBESITY.judge(1253 * 1892 / 1803 * 899).message


def test_an_unrounded_answer_supports_a_wider_search_than_a_typed_one():
    far_fetched = (1253 / 1803) * (899 / 1892)  # Multiplied the odds.
    assert OBESITY.judge(far_fetched).mistake
    named = [OBESITY.judge(1 + n / 100).mistake for n in range(1, 200)]
    assert 1 <= sum(map(bool, named)) <= 8


@pytest.mark.parametrize("figures", [2, 3, 17])
def test_few_arbitrary_numbers_are_given_a_name(figures):
    named = []
    for task in ("college_odds", "home_probability", "college_log_odds", "visit_probability"):
        question = questions_of("1")[task]
        for factor in np.geomspace(0.2001, 4.999, 1000):
            wrong = question.right_answer()[0] * factor
            named.append(bool(question.judge(float(f"{wrong:.{figures}g}")).mistake))
    assert np.mean(named) <= 0.02


def test_two_figures_name_only_the_commonest_slip_and_otherwise_ask_for_more():
    assert OBESITY.judge(round((899 / 1892) / (1253 / 1803), 2)).mistake.id == "or-inverted"
    risk_ratio = (1253 / 3056) / (899 / 2791)
    assert OBESITY.judge(round(risk_ratio, 2)).mistake.id == "or-is-rr"
    unsure = OBESITY.judge(round(risk_ratio, 1))
    assert not unsure.mistake and "give it unrounded" in unsure.message


def test_limits_typed_to_two_decimals_are_named_though_their_figures_differ():
    limits = np.round(np.exp([0.2 - 0.4, 0.2 + 0.4]), 2)
    assert ask.wald_interval(0.2, 0.4).judge(limits).mistake.id == "ci-one-se"


def test_a_name_for_a_one_figure_answer_comes_with_a_doubt():
    odds = 0.2 / 0.8 * 6
    assert "check that this is yours" in ask.risk_after(6, 0.2).judge(odds / 1 + odds).message
    assert "yours" not in ask.risk_after(6, 0.2).judge(odds).message


def test_a_guess_of_zero_is_not_blamed_on_a_wrong_row_or_model():
    assert not questions_of("7")["added_risk"].judge(0).mistake
    assert not questions_of("6")["difference_se"].judge(0).mistake


def shortened(number):
    """Every rounding and truncation of the number, to between one and four figures or decimals."""
    exact = Decimal(repr(number))
    places = [*range(1, 5), *(figures - 1 - exact.adjusted() for figures in range(1, 5))]
    ways = product(places, (ROUND_HALF_UP, ROUND_DOWN))
    return [float(exact.quantize(Decimal(1).scaleb(-place), way)) for place, way in ways]


@pytest.mark.parametrize("lesson", range(1, 15))
def test_the_right_answer_with_too_few_figures_is_never_blamed_on_a_slip(lesson):
    parts = (part for each in questions_of(str(lesson)).values() for part in each.parts().values())
    for part in parts:
        if isinstance(part, ask.Numeric) and not part.exact:
            # The one exception, such as 2.0 for 2.32, which is also 1 + 2.5 × 0.4.
            slips = [pytest.approx(numbers) for _, numbers in part.wrong_answers()]
            for answer in map(list, set(zip(*map(shortened, part.right_answer()), strict=True))):
                if all(answer) and answer != [1] and answer not in slips:
                    outcome = part.judge(answer).outcome
                    assert outcome in (Outcome.RIGHT, Outcome.ROUNDED_EARLY), (part.right, answer)


@pytest.mark.parametrize(
    ("lesson", "task", "answer", "outcome", "said"),
    [
        ("1", "education_odds", [0.231, 0.133, 0.146, 0.17], "rounded early", "near the answer"),
        ("1", "readmissions", 118, "rounded early", "nearest whole number"),
        ("5", "rare_wald", [1.58, 8.54], "rounded early", "If you rounded anything"),
        ("6", "week_34_risk", 0.122, "mistake", "it may be instead that you"),
        ("6", "week_34_risk", 0.004, "other", "give it unrounded"),
        ("10", "faster_or", 1.1**5.179371, "mistake", "`np.log(volume)`"),
        ("10", "deeper_interval", [1.524, 8.834], "mistake", "each of the slope's limits"),
        ("11", "factory_reri", 0.035, "mistake", "100 times too large or too small"),
        ("11", "factory_reri", "3.5%", "wrong form", "not a percentage"),
        ("2", "obesity_or", "146.3%", "wrong form", "not a percentage"),
        ("13", "clinic_limits", [0.657512345, 0.657512345], "other", "too narrow"),
        ("11", "trial_marginal_or", 0.47, "rounded early", "it may be instead that you"),
        (
            "14",
            "smoking_or",
            (30 / 44) / (29 / 86),
            "mistake",
            "`mother_age`, `mother_weight_lb` and",
        ),
        ("14", "night_or", 2.04, "rounded early", "If you rounded anything"),
    ],
)
def test_a_reply_fits_the_task_and_claims_only_what_is_known(lesson, task, answer, outcome, said):
    verdict = questions_of(lesson)[task].judge(answer)
    assert verdict.outcome == outcome and said in verdict.message


def test_a_review_task_points_to_the_section_that_taught_it():
    assert questions_of("12")["sample_se"].reread == (5, "The standard error from four cells")
    assert questions_of("12")["heaviest_or"].reread[0] == 6


@pytest.mark.parametrize("count", [327, 327.0, np.int64(327)])
def test_a_miscount_earns_nothing(count):
    assert [ask.Numeric(count).judge(x).credit for x in (327, 328, 330)] == [1, 0, 0]


def test_a_number_needed_may_be_rounded_up_only_to_the_whole_number():
    needed = ask.number_needed_to_treat(0.1, 0.178)  # 12.82
    assert [needed.judge(x).credit == 1 for x in (12.8, 12.99, 13)] == [True, False, True]


def test_words_that_agree_with_the_learners_own_number_are_not_a_second_mistake():
    sentence = questions_of("2")["obesity_sentence"]
    lower = sentence.right_answer() | {"direction": "lower"}
    assert name_of(sentence.judge(lower)) == "say-direction"
    assert name_of(sentence.judge(lower | {"size": 0.684})) == "or-inverted"


def test_no_slip_is_blamed_where_the_right_method_comes_nearer():
    estimate = np.log((25 / 725) / (7 / 743))
    limits = np.exp([estimate - 2 * 0.4307, estimate + 2 * 0.4307])
    assert not questions_of("5")["rare_wald"].judge(limits).mistake


def test_a_working_has_no_stray_point_or_sign():
    assert ask.odds_from_log_odds(np.log(225)).working.endswith("= 225.")
    model = ol.fit("low_birth_weight ~ smoker", ol.load("birth_weight"))
    turned = ask.log_odds_ratio(ask.compare(model, "smoker", "No", "Yes"))
    assert turned.working == "The log-odds differ by -0.7041."


def test_the_collector_is_left_as_it_was_found():
    OBESITY.judge(1.3)
    assert gc.isenabled()
    gc.disable()
    try:
        OBESITY.judge(1.3)
        assert not gc.isenabled()
    finally:
        gc.enable()


@given(st.floats(0.02, 60), st.integers(2, 5), st.sampled_from([None, 2]))
def test_of_two_typed_answers_the_closer_never_earns_less(right, figures, decimals):
    question = ask.Numeric(right, {"or-inverted": right * 1.004}, decimals=decimals)
    typed = {
        float(f"{right * (1 + step / 500):.{digits}g}")
        for step in range(-30, 31)
        for digits in (2, figures)
    }
    credits = [question.judge(x).credit for x in sorted(typed, key=lambda x: abs(x - right))]
    assert credits == sorted(credits, reverse=True)


def test_another_model_that_lands_within_the_tolerance_is_still_wrong():
    rng = np.random.default_rng(2)
    people = pd.DataFrame({"x": [0, 1] * 400, "noise": [0, 0, 1, 1] * 200})
    people["y"] = rng.binomial(1, 0.3 + 0.2 * people["x"])
    question = ask.odds_ratio(ask.compare(ol.fit("y ~ x", people), "x", 1, 0))
    crude, adjusted = (
        np.exp(smf.logit(formula, people).fit(disp=False).params["x"])
        for formula in ("y ~ x", "y ~ x + noise")
    )
    assert adjusted == pytest.approx(crude, rel=1e-3)
    assert question.judge(adjusted).mistake.id == "adjusted-for-crude"
    assert question.judge(crude).credit == question.judge(crude * 1.000512345).credit == 1


@pytest.fixture(scope="module")
def staged():
    rng = np.random.default_rng(3)
    people = pd.DataFrame({"stage": rng.integers(1, 5, 600), "age": rng.normal(0, 1, 600)})
    risks = people["stage"].map({1: 0.2, 2: 0.5, 3: 0.4, 4: 0.7})
    return people.assign(died=rng.binomial(1, risks))


def test_numbered_groups_can_be_compared_and_fitting_them_as_a_number_is_named(staged):
    question = ask.odds_ratio(ask.compare(ol.fit("died ~ C(stage)", staged), "stage", 4, 1))
    groups, line = (smf.logit(f"died ~ {x}", staged).fit(disp=False) for x in ("C(stage)", "stage"))
    assert question.judge(np.exp(groups.params["C(stage)[T.4]"])).credit == 1
    assert question.judge(np.exp(3 * line.params["stage"])).mistake.id == "level-as-number"


def test_scikit_learns_default_penalty_is_named(staged):
    x, signs = staged[["stage", "age"]].to_numpy(), 2 * staged["died"].to_numpy() - 1

    def loss(w):  # As scikit-learn documents it, with C = 1.
        return w[1:] @ w[1:] / 2 + np.logaddexp(0, -signs * (w[0] + x @ w[1:])).sum()

    question = ask.odds_ratio(ask.compare(ol.fit("died ~ stage + age", staged), "stage", 2, 1))
    assert question.judge(np.exp(minimize(loss, np.zeros(3)).x[1])).mistake.id == "fit-penalised"


def test_other_valid_methods_are_right():
    small = ask.table_odds_ratio(ask.Group(7, 10), ask.Group(3, 10))
    assert small.judge(odds_ratio([[7, 3], [3, 7]]).statistic).credit == 1
    patients = variables_of("13")["clinic_limits"]["patients"]
    gee = smf.gee("missed ~ reminder", "clinic", patients, family=sm.families.Binomial()).fit()
    limits = np.exp(gee.conf_int().loc["reminder"])
    assert questions_of("13")["clinic_limits"].judge(limits).credit == 1


def test_a_percentage_is_read_as_the_question_wants_it():
    assert ask.probability_from_odds(0.6).judge("37.5%").credit == 1
    assert ask.probability_from_odds(0.6).judge("0.375%").credit == 0
    assert ask.percent_change(1.331).judge("33.1 %").credit == 1


def test_a_p_value_is_a_number_or_a_true_bound(staged):
    model, fitted = ol.fit("died ~ stage + age", staged), smf.logit("died ~ stage + age", staged)
    p = fitted.fit(disp=False).pvalues
    small, large = (ask.p_value(ask.compare(model, name, 1, 0)) for name in ("stage", "age"))
    assert [small.judge(x).credit for x in (p["stage"], "<0.001", "p < .05", 0.01)] == [
        1,
        1,
        0.5,
        0,
    ]
    assert [large.judge(x).credit for x in (p["age"], round(p["age"], 2), "<0.001")] == [1, 1, 0]
    assert [small.judge(x).credit for x in ("<1", "<0.5", "<0.1")] == [0, 0, 0]
    assert large.judge(p["age"] / 2).mistake.id == "p-one-sided"


@pytest.mark.parametrize(
    ("question", "answer", "said"),
    [
        (OBESITY, -7.123456789, "can't be negative"),
        (OBESITY, 0.8123456789, "above 1, and yours is not"),
        (OBESITY, 1.9123456789, "too high"),
        (ask.wald_interval(1, 0.2), np.exp([0.3123456, 1.6876544]), "too wide"),
    ],
)
def test_when_nothing_fits_it_says_something_true_and_guesses_nothing(question, answer, said):
    verdict = question.judge(answer)
    assert verdict.outcome == Outcome.OTHER and said in verdict.message
    assert "logarithm" not in verdict.message and question.reread
