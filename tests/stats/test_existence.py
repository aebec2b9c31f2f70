"""An estimate that does not exist is refused, and one that does is not."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

import oddslab as ol


def test_quasi_separation_names_the_group_and_firth():
    formula = "high_grade ~ neovascularization + pulsatility_index + endometrium_height"
    message = "All of the 13 with neovascularization = Present had the event.*method='firth'"
    with pytest.raises(ol.SeparationError, match=message):
        ol.fit(formula, ol.load("endometrial"))


def test_complete_separation_names_only_the_culprit(births):
    with pytest.raises(ol.SeparationError, match=r"perfectly by grams \("):
        ol.fit("low ~ race + grams + age", births)


@pytest.mark.parametrize(
    "terms",
    ["year + I(year**2) + I(year**3) + rare", "I(year + rare) + year", "coded + rare", "x * rare"],
)
@pytest.mark.parametrize("strata", [None, "site"])
def test_separation_is_found_beside_awkward_columns(awkward, terms, strata):
    awkward["rare"] = ((awkward["y"] == 1) & (awkward.index % 20 == 0)).astype(int)
    awkward["coded"] = awkward["dose"].where(awkward.index != 30, 999_999_999)
    with pytest.raises(ol.SeparationError):
        ol.fit(f"y ~ {terms}", awkward, strata=strata)


@given(st.lists(st.tuples(st.integers(-4, 4), st.booleans()), min_size=3, max_size=14))
def test_one_predictor_is_refused_exactly_when_its_ranges_do_not_overlap(people):
    data = pd.DataFrame(people, columns=["x", "y"])
    assume(data.nunique().min() > 1)
    cases, controls = data["x"][data["y"]], data["x"][~data["y"]]
    if cases.min() >= controls.max() or controls.min() >= cases.max():
        with pytest.raises(ol.SeparationError):
            ol.fit("y ~ x", data)
        table = ol.odds_ratios(ol.fit("y ~ x", data, method="firth"))
    else:
        table = ol.odds_ratios(ol.fit("y ~ x", data), ci="profile")
    assert 0 < table["conf_low"][0] < table["estimate"][0] < table["conf_high"][0] < np.inf


def test_firth_adds_a_half_to_each_cell_of_a_table():
    groups = pd.DataFrame({"x": [1, 0], "k": [10, 3], "n": [10, 10]})
    model = ol.fit("k ~ x", groups, trials="n", method="firth")
    assert ol.odds_ratios(model)["estimate"].item() == approx((10.5 * 7.5) / (0.5 * 3.5))


def test_firth_finds_the_higher_of_two_peaks():
    x = np.array([-3, -2, -1, -1, 0, 0, 1, 1, 2, 3, 60.0])
    y = np.array([0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1])
    intercept, slope = np.meshgrid(np.linspace(-1, 1, 201), np.linspace(0.001, 3, 1500))
    risk = ol.inverse_logit(intercept[..., None] + slope[..., None] * x)
    weight = risk * (1 - risk)
    determinant = weight.sum(-1) * (weight @ x**2) - (weight @ x) ** 2
    height = np.log(np.where(y, risk, 1 - risk)).sum(-1) + np.log(determinant) / 2
    model = ol.fit("y ~ x", pd.DataFrame({"x": x, "y": y}), method="firth")
    assert model.coefficients["x"] == approx(slope.flat[height.argmax()], abs=0.005)
    plausible = slope[height > height.max() - 1.92]
    assert plausible.min() < 0.01
    assert ol.odds_ratios(model)["conf_low"].item() < np.exp(0.01)


@pytest.mark.filterwarnings("error")
def test_a_saturated_grouped_model_raises_no_alarm():
    groups = ol.load("breast_cancer_race_counts")
    model = ol.fit("late_stage ~ race_ethnicity", groups, trials="total")
    observed = list(groups["late_stage"] / groups["total"])
    assert list(ol.predict(model)["estimate"]) == approx(observed)
    assert list(model.result.fittedvalues) == approx(observed)


def test_a_very_rare_event_is_not_separation():
    groups = pd.DataFrame({"x": [1, 0], "k": [1, 5], "n": [10**10, 10]})
    estimate = ol.odds_ratios(ol.fit("k ~ x", groups, trials="n"))["estimate"].item()
    assert estimate * 1e10 == approx(1)


def test_an_extreme_value_that_fits_changes_nothing(awkward, numbers):
    extreme = pd.concat([awkward, pd.DataFrame({"x": [1e9], "y": [1]})])
    tables = [ol.odds_ratios(ol.fit("y ~ x", data), ci="profile") for data in (awkward, extreme)]
    assert numbers(tables[1]) == approx(numbers(tables[0]))


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("low ~ smoke + copy", "copy has no odds ratio.*from smoke"),
        ("low ~ age + I(age * 12 + 3)", "from age"),
        ("low ~ smoke + one", "one has no odds ratio.*same in every row"),
        ("low ~ cr(age, df=3)", r"Use ns\("),
    ],
)
def test_collinearity_names_the_terms(births, formula, message):
    with pytest.raises(ol.CollinearityError, match=message):
        ol.fit(formula, births.assign(copy=births["smoke"], one=1))


@pytest.mark.parametrize(("race", "smoke"), [("White", 0), ("Black", 1)])
def test_an_empty_interaction_cell_is_named(births, race, smoke):
    rest = births[(births["race"] != race) | (births["smoke"] != smoke)]
    with pytest.raises(ol.CollinearityError, match=f"No row has race = {race} and smoke = {smoke}"):
        ol.fit("low ~ race * smoke", rest)


def test_a_matching_variable_has_no_odds_ratio():
    with pytest.raises(ol.CollinearityError, match="never varies within a matched set"):
        ol.fit("case ~ induced_abortions + age", ol.load("infertility"), strata="matched_set")
