import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.contingency_tables import StratifiedTable

import oddslab as ol
from oddslab.tutor import kinds as ask
from oddslab.tutor.verdicts import Outcome

# A published model of late-stage breast cancer. The answers below were worked out by hand.
INTERCEPT, SLOPE, ERROR, CENTRE = -0.989422, 0.056965, 0.003204, 61.71


@pytest.mark.parametrize(
    ("question", "right", "wrong", "mistake"),
    [
        (ask.odds_ratio_for_step(SLOPE, 10), 1.768, 1.586, "k-adds-percent"),
        (ask.percent_for_step(SLOPE, 10), 76.8, 56.97, "pct-from-beta"),
        (ask.interval_for_step(SLOPE, ERROR, 10), [1.66, 1.88], [1.757, 1.779], "k-se-unscaled"),
        (ask.centred_risk(INTERCEPT, SLOPE, CENTRE, 70), 0.3735, 0.9525, "centre-forgotten"),
        (ask.rescaled_odds_ratio(1.5, per=10, step=30), 3.375, 4.5, "k-times-or"),
    ],
)
def test_a_published_model_gives_its_answer_and_names_a_slip(question, right, wrong, mistake):
    assert question.judge(right).outcome == Outcome.RIGHT
    assert question.judge(wrong).mistake.id == mistake


def test_a_power_of_a_rounded_odds_ratio_is_the_right_method():
    assert ask.odds_ratio_for_step(SLOPE, 10).judge(1.06**10).outcome == Outcome.ROUNDED_EARLY


def test_the_crude_interval_is_recognised_where_the_adjusted_one_is_wanted():
    model = ol.fit("high_risk ~ education + age", ol.load("framingham_counts"), trials="total")
    question = ask.interval(ask.compare(model, "education", "College", "Some high school"))
    assert question.judge([0.733, 1.31]).outcome == Outcome.RIGHT
    assert question.judge([0.567, 0.995]).mistake.id == "crude-for-adjusted"


@given(st.lists(st.tuples(*[st.integers(1, 500)] * 4), min_size=1, max_size=4))
def test_mantel_haenszel_agrees_with_statsmodels(tables):
    strata = [(ask.Group(a, a + b), ask.Group(c, c + d)) for a, b, c, d in tables]
    expected = StratifiedTable([[[a, b], [c, d]] for a, b, c, d in tables]).oddsratio_pooled
    assert ask.mantel_haenszel(strata).right == pytest.approx(expected)
