import pandas as pd
import pytest
from matplotlib.figure import Figure

import oddslab as ol
from oddslab.display.explorers import sparse
from oddslab.tutor import kinds as ask


@pytest.mark.parametrize("events", [0, 13])
def test_adding_halves_is_firths_estimate(events):
    counts = pd.DataFrame({"x": [1, 0], "y": [events, 17], "total": [13, 66]})
    penalised = ol.fit("y ~ x", counts, trials="total", method="firth")
    question = ask.firth_odds_ratio(ask.Group(events, 13), ask.Group(17, 66))
    assert question.judge(ol.odds_ratios(penalised)["estimate"].iloc[-1]).credit == 1


def test_the_explorers_grid_finds_the_profile_limits():
    exact = ol.TwoByTwo(exposed=(11, 13), unexposed=(17, 66)).odds_ratio(ci="profile")
    low, high = sparse.draw(Figure(), moved=2, penalty=False).rstrip(".").split("about ")[1:]
    assert float(low.removesuffix(" to ")) == pytest.approx(exact.conf_low, rel=0.05)
    assert float(high) == pytest.approx(exact.conf_high, rel=0.05)


def test_ages_either_side_of_a_quadratics_peak_have_equal_odds():
    assert ask.curved_odds_ratio(0.1, -0.001, 60, 40).right_answer() == pytest.approx([1])


def test_passing_a_faulty_sentence_is_its_authors_mistake():
    question = ask.referee_manuscript({"A": "say-causal", "B": None})
    assert question.judge({"A": "cause", "B": "sound"}).credit == 1
    assert question.judge({"A": "sound", "B": "sound"}).mistake.id == "say-causal"
    assert question.judge({"A": "measure", "B": "sound"}).mistake.id == "referee-wrong-fault"
    assert question.judge({"A": "cause", "B": "cause"}).mistake.id == "referee-false-alarm"


def test_rs_profile_interval_is_told_from_the_wald_one():
    rows = {"Wald": (3.66, 1.57, 8.51), "profile": (3.66, 1.66, 9.22)}
    assert ask.not_wald(rows).right_answer() == "b"
