import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import special

import oddslab as ol


@pytest.mark.parametrize(
    ("scale", "convert"),
    [("probability", np.asarray), ("odds", lambda p: p / (1 - p)), ("logit", special.logit)],
)
def test_curves_match_statsmodels_at_the_stated_values(births, scale, convert):
    theirs = smf.logit("low_birth_weight ~ smoker + race + mother_age", births).fit(disp=0)
    ax = ol.plot.curves(theirs, by="smoker", at={"race": "Black"}, scale=scale)
    age, height = ax.lines[0].get_data()
    people = pd.DataFrame({"mother_age": age, "smoker": "No", "race": "Black"})
    assert np.asarray(height) == pytest.approx(convert(theirs.predict(people).to_numpy()))
    assert "Fitted at race = Black." in ax.texts[0].get_text()


def test_points_are_each_groups_observed_proportions(beetle_model):
    ax = ol.plot.curves(beetle_model)
    ddt = ol.load("insecticide").query("insecticide == 'DDT'")
    expected = np.column_stack([ddt["deposit"], ddt["deaths"] / ddt["total"]])
    assert np.asarray(ax.collections[1].get_offsets()) == pytest.approx(expected)
    assert [x.get_text() for x in ax.get_legend().texts] == ["DDT", "g-BHC", "both"]


def test_a_proportion_of_one_is_marked_at_the_edge_of_the_logit_scale(beetle_model):
    ax = ol.plot.curves(beetle_model, scale="logit")
    assert [x.get_xydata().tolist() for x in ax.lines if x.get_marker() == "^"] == [[[8, 1]]]


def test_a_contour_joins_points_of_its_probability():
    data = ol.load("vasoconstriction")
    theirs = smf.logit("vasoconstriction ~ volume_l + rate_l_per_s", data).fit(disp=0)
    ax = ol.plot.contours(theirs, probabilities=[0.25])
    others, events, lines = ax.collections
    on_line = pd.DataFrame(lines.get_paths()[0].vertices, columns=["volume_l", "rate_l_per_s"])
    assert theirs.predict(on_line).to_numpy() == pytest.approx(0.25, abs=0.002)
    assert (len(others.get_offsets()), len(events.get_offsets())) == (19, 20)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"x": "race"}, "cannot run along race. Choose from 'mother_weight_lb'"),
        ({"by": "smokes"}, "Did you mean 'smoker'"),
        ({"at": {"race": "Blue"}}, "race is never 'Blue'"),
        ({"bins": 0}, "bins=0 must be"),
    ],
)
def test_curves_explain_a_mistaken_argument(birth_model, options, message):
    with pytest.raises(ValueError, match=message):
        ol.plot.curves(birth_model, **options)


def test_contours_explain_what_they_cannot_draw(birth_model, firth_model):
    with pytest.raises(ValueError, match="need two numeric variables"):
        ol.plot.contours(birth_model)
    with pytest.raises(ValueError, match="divide by 100"):
        ol.plot.contours(firth_model, probabilities=[50])
    with pytest.raises(ValueError, match=r"none of \[0.999\] has a line"):
        ol.plot.contours(firth_model, probabilities=[0.999])


def test_a_conditional_model_has_no_risks_to_draw(matched_model):
    with pytest.raises(ValueError, match="odds ratios but no risks"):
        ol.plot.contours(matched_model)


def test_points_follow_a_right_curve_despite_a_strong_covariate():
    x, z = (each.ravel() for each in np.meshgrid(np.arange(-3.0, 4), np.arange(-2.0, 3)))
    data = pd.DataFrame({"x": x, "z": z + x, "n": 10**6})
    data["k"] = (10**6 * special.expit(0.5 * data["x"] - 2 * data["z"])).round()
    ax = ol.plot.curves(ol.fit("k ~ x + z", data, trials="n"), "x", at={"z": 1})
    across, up = ax.collections[1].get_offsets().T
    assert np.asarray(up) == pytest.approx(special.expit(0.5 * across - 2), abs=1e-4)
    assert "adjusted to those values" in " ".join(ax.texts[0].get_text().split())

    data["k"] = (10**6 * special.expit(0.5 * data["x"] - 2 * data["z"] + (x == 0))).round()
    ax = ol.plot.curves(ol.fit("k ~ x + z", data, trials="n"), "x", at={"z": 1})
    across, up = ax.collections[1].get_offsets().T
    misfit = special.logit(up) - special.logit(np.interp(across, *ax.lines[0].get_data()))
    assert misfit[3] - misfit[2] == pytest.approx(1, abs=0.15)


def test_a_group_with_no_estimate_has_no_curve(births):
    model = ol.fit("low_birth_weight ~ mother_age + C(first_trimester_visits)", births)
    drawn = [np.isfinite(line.get_ydata()).all() for line in ol.plot.curves(model).lines]
    assert drawn == [True] * 5 + [False]
    assert len(ol.plot.linearity(model).lines[0].get_xdata())


def test_a_reference_with_no_estimate_is_not_where_a_plot_is_held(births):
    visits = births["first_trimester_visits"]
    formula = "low_birth_weight ~ mother_age + mother_weight_lb + C(first_trimester_visits)"
    model = ol.fit(formula, births, reference={"first_trimester_visits": 6})
    theirs = smf.logit(formula, births[visits < 6]).fit(disp=0)
    age, risk = (
        ol.plot.curves(model, "mother_age", at={"mother_weight_lb": 120}).lines[0].get_data()
    )
    people = pd.DataFrame({"mother_age": age, "mother_weight_lb": 120, visits.name: 0})
    assert np.asarray(risk) == pytest.approx(theirs.predict(people).to_numpy())
    for ax in (ol.plot.contours(model), ol.plot.linearity(model, "mother_age")):
        assert "first_trimester_visits = 0" in " ".join(ax.texts[-1].get_text().split())
