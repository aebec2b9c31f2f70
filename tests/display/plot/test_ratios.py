import numpy as np
import pytest
import statsmodels.formula.api as smf

import oddslab as ol

SMOKERS = {"smoker": "Yes"}, {"smoker": "No"}


def test_the_odds_ratio_along_a_number_follows_the_coefficients(births):
    theirs = smf.logit("low_birth_weight ~ smoker * mother_age", births).fit(disp=0)
    ax = ol.plot.odds_ratio_by(theirs, *SMOKERS, "mother_age")
    age, ratio = ax.lines[1].get_xydata().T
    _, smoker, _, product = theirs.params
    assert ratio == pytest.approx(np.exp(smoker + product * age))
    assert (age[0], age[-1], ax.get_yscale()) == (14, 45, "log")


def test_the_odds_ratio_by_group_is_each_groups_own(births):
    ax = ol.plot.odds_ratio_by(ol.fit("low_birth_weight ~ smoker * race", births), *SMOKERS, "race")
    assert [x.get_text() for x in ax.get_xticklabels()] == ["White", "Black", "Other"]
    expected = [19 * 40 / (33 * 4), 6 * 11 / (4 * 5), 5 * 35 / (7 * 20)]
    assert ax.lines[1].get_xydata()[:, 1] == pytest.approx(expected)


def test_a_second_modifier_is_asked_for_and_never_assumed(births):
    model = ol.fit("low_birth_weight ~ smoker * (race + mother_age)", births)
    with pytest.raises(ValueError, match="depends on race"):
        ol.plot.odds_ratio_by(model, *SMOKERS, "mother_age")
    ax = ol.plot.odds_ratio_by(model, *SMOKERS, "mother_age", at={"race": "Black"})
    assert "at race = Black" in ax.texts[0].get_text().replace("\n", " ")


@pytest.mark.parametrize("given", [4, [4], {"Trial": 4}, ol.TwoByTwo((50, 100), (20, 100))])
def test_risk_by_baseline_multiplies_the_odds(given):
    _, curve, mark, _ = ol.plot.risk_by_baseline(given, 0.2).lines
    baseline, risk = curve.get_data()
    assert risk == pytest.approx(4 * baseline / (1 + 3 * baseline))
    assert mark.get_xydata()[0] == pytest.approx([0.2, 0.5])


def test_risk_by_baseline_draws_no_reference_row_or_ratio_of_ratios(beetle_model):
    assert len(ol.plot.risk_by_baseline(beetle_model).get_legend().texts) == 3


def test_a_coefficient_or_a_percentage_is_refused():
    with pytest.raises(ValueError, match=r"take np\.exp"):
        ol.plot.risk_by_baseline(-0.7)
    with pytest.raises(ValueError, match="divide by 100"):
        ol.plot.risk_by_baseline(2, 10)


def test_a_curve_is_drawn_against_its_reference(births, r_paper):
    model = ol.fit("low_birth_weight ~ smoker * ns(mother_weight_lb, 3)", births)
    at = {"smoker": "Yes", "mother_weight_lb": [100, 150, 200]}
    weights, ratios = ol.plot.odds_ratio_curve(model, reference=120, at=at).lines[1].get_data()
    first, *others = (each[0] for each in r_paper["strata"]["curve"])
    assert list(weights) == [100, 120, 150, 200]
    assert list(ratios) == pytest.approx([first, 1, *others])


def test_a_stratum_with_no_estimate_is_named_and_left_out(births):
    model = ol.fit(
        "low_birth_weight ~ smoker * race", births.query("race != 'Black' or smoker == 'No'")
    )
    ax = ol.plot.odds_ratio_by(model, {"smoker": "Yes"}, {"smoker": "No"}, "race")
    assert [label.get_text() for label in ax.get_xticklabels()] == ["White", "Other"]
    assert "no estimate at Black" in " ".join(ax.texts[0].get_text().split())
