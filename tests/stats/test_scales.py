import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import oddslab as ol


@given(st.floats(0, 1))
def test_the_scales_undo_each_other(risk):
    assert ol.probability(ol.odds(risk)) == approx(risk)
    assert ol.inverse_logit(ol.logit(risk)) == approx(risk)


def test_known_values_keep_their_labels():
    odds = ol.odds(pd.Series({"never": 0, "rare": 0.2, "always": 1}))
    assert odds.to_dict() == {"never": 0, "rare": 0.25, "always": np.inf}
    assert ol.risk_from_odds_ratio(2, baseline_risk=[0.1, 0.5]) == approx([2 / 11, 2 / 3])


def test_a_value_on_the_wrong_scale_is_refused():
    with pytest.raises(ValueError, match=r"got 20\. If it is a percentage"):
        ol.odds(20)
    with pytest.raises(ValueError, match="inverse_logit"):
        ol.probability(-0.7)


def test_an_odds_ratio_from_a_published_coefficient(numbers):
    decade = ol.odds_ratio_from_coefficient(0.056965, 0.003204, per=10)
    assert numbers(decade) == approx([1.77, 1.66, 1.88], abs=0.005)
    younger = ol.odds_ratio_from_coefficient(0.056965, 0.003204, per=-10)
    assert younger.conf_low == approx(1 / decade.conf_high)
    with pytest.raises(ValueError, match="positive standard error"):
        ol.odds_ratio_from_coefficient(0.05, -1)
