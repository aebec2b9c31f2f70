import pytest
from pytest import approx

import oddslab as ol


@pytest.fixture
def model(awkward):
    return ol.fit("y ~ group * log(dose) + bs(x, df=4) + smoker", awkward)


def test_lists_in_at_give_a_row_for_every_combination(model):
    table = ol.contrast(model, {"dose": 4}, {"dose": 2}, at={"group": ["a", "b"], "smoker": [0, 1]})
    assert table[["group", "smoker"]].to_numpy().tolist() == [
        ["a", 0],
        ["a", 1],
        ["b", 0],
        ["b", 1],
    ]
    assert set(table["comparison"]) == {"dose: 4 vs 2"}
    slope = model.coefficients["log(dose)"]
    assert list(table["estimate"][:2]) == approx([2**slope] * 2)


def test_the_same_person_twice_has_an_odds_ratio_of_one(model, numbers):
    for ci in ("wald", "profile"):
        assert numbers(ol.contrast(model, {"dose": 1}, {"dose": 1}, ci=ci)) == [1, 1, 1]


@pytest.mark.parametrize(
    ("a", "b", "at", "message"),
    [
        ({"dose": 4}, {"dose": 2}, None, r"depends on group.*\['a', 'b', 'c'\]"),
        ({"group": "a"}, {"group": "b"}, None, "depends on dose"),
        ({"smoker": 1}, {"x": 0}, None, "same variables"),
        ({"smoker": 1}, {"smoker": 0}, {"smoker": 1}, "cannot also be fixed"),
        ({"smoke": 1}, {"smoke": 0}, None, "Did you mean 'smoker'"),
        ({"smoker": "Yes"}, {"smoker": "No"}, None, "must be a number, but got 'Yes'"),
        ({"smoker": 0}, {"smoker": [0, 1]}, None, "one value for smoker"),
        ({"group": "d"}, {"group": "a"}, {"dose": 1}, "group is never 'd'"),
        ({"dose": 0}, {"dose": 1}, {"group": "a"}, "no finite value where dose is 0"),
        ({"x": 9}, {"x": 0}, None, "x must stay between"),
    ],
)
def test_an_unanswerable_contrast_is_refused(model, a, b, at, message):
    with pytest.raises(ValueError, match=message):
        ol.contrast(model, a, b, at)


def test_a_prediction_needs_every_variable(model):
    with pytest.raises(ValueError, match="depends on x, smoker"):
        ol.predict(model, {"group": "a", "dose": 1})


def test_a_prediction_does_not_depend_on_the_other_new_rows(births):
    model = ol.fit("low ~ center(age) + race", births)
    some = ol.predict(model, births.iloc[[50, 3]])
    assert list(some.index) == [50, 3]
    assert list(some["estimate"]) == approx(list(model.result.fittedvalues[[50, 3]]))


def test_a_row_with_a_gap_has_no_prediction(births):
    births["age"] = births["age"].where(births.index >= 3)
    model = ol.fit("low ~ age + race", births)
    estimates = ol.predict(model, births)["estimate"]
    assert estimates[:3].isna().all()
    assert list(estimates[3:]) == approx(list(model.result.fittedvalues))
    with pytest.raises(ValueError, match="age is missing"):
        ol.predict(model, births[:3])


def test_a_variable_cannot_overwrite_a_result_column(births):
    table = ol.predict(ol.fit("low ~ n", births.rename(columns={"age": "n"})), {"n": 30})
    assert table.loc[0, ["at_n", "n"]].tolist() == [30, 189]


def test_a_conditional_model_gives_no_risks(awkward):
    model = ol.fit("y ~ smoker * arm", awkward, strata="site")
    with pytest.raises(ValueError, match="no risks"):
        ol.predict(model)
    with pytest.raises(ValueError, match="no risks"):
        ol.standardize(model, "smoker", 1, 0)
    table = ol.additive_interaction(model, {"smoker": 1, "arm": "v"}, {"smoker": 0, "arm": "u"})
    first, second, both = table["estimate"][:3]
    assert table["measure"].iloc[-1] == "RERI from odds ratios"
    assert table["estimate"].iloc[-1] == approx(both - first - second + 1)


def test_a_model_with_no_predictor_predicts_the_overall_risk(births):
    assert list(ol.predict(ol.fit("low ~ 1", births))["estimate"]) == approx([59 / 189] * 189)
