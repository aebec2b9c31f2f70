"""Data and formulas that statsmodels misreads give the right answer here, or a clear refusal."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import oddslab as ol

SMOKING = (30 * 86) / (44 * 29)


def smoking(model):
    return ol.contrast(model, {"smoke": 1}, {"smoke": 0})["estimate"].item()


@pytest.mark.parametrize(
    ("recode", "event", "label"),
    [
        (lambda y: y, None, "low = 1"),
        (lambda y: y == 1, None, "low = True"),
        (lambda y: y.map({0: "no", 1: "yes"}), None, "low = yes"),
        (lambda y: pd.Categorical(y.map({0: "No", 1: "Yes"}), ["Yes", "No"]), None, "low = Yes"),
        (lambda y: y.map({0: "normal", 1: "low"}), "low", "low = low"),
        (lambda y: y + 1, 2, "low = 2"),
        (lambda y: 1 - y, 0, "low = 0"),
    ],
)
def test_any_coding_of_the_outcome_models_the_stated_event(births, recode, event, label):
    model = ol.fit("low ~ smoke", births.assign(low=recode(births["low"])), event=event)
    assert smoking(model) == approx(SMOKING)
    assert ol.odds_ratios(model)["event"].item() == label


def test_an_outcome_can_be_a_condition(births):
    assert smoking(ol.fit("I(grams < 2500) ~ smoke", births)) == approx(SMOKING)


@pytest.mark.parametrize(
    ("recode", "message"),
    [
        (lambda y: y + 1, "values 1, 2.*event="),
        (lambda y: 2 * y - 1, "values -1, 1.*event="),
        (lambda y: y.where(y.index > 0, 9), "has 3: 0, 1, 9.*missing-value code"),
        (lambda y: y.map({0: "alive", 1: "dead"}), "event='dead'"),
        (lambda y: y * 0, "No one in the 189 rows"),
        (lambda y: y.index / 200, "proportions"),
    ],
)
def test_an_unclear_outcome_is_refused(births, recode, message):
    with pytest.raises(ValueError, match=message):
        ol.fit("low ~ smoke", births.assign(low=recode(births["low"])))


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("low ~ age + age**2", r"I\(age\*\*2\)"),
        ("low ~ age * age", r"I\(age\*\*2\)"),
        ("low ~ age^2", r"\^ is not a power"),
        ("low ~ I(age^2)", r"\^ is not a power"),
        ("low ~ age / 10", r"I\(age / 10\)"),
        ("low ~ SMOKING", "no column 'SMOKING'"),
        ("low ~ Age", "Did you mean 'age'"),
        ("low ~ I(age - age.mean())", r"center\(age\)"),
        ("low ~ I(age > age.median())", "depends on the other rows"),
        ("low + (age - low) ~ smoke", "trials="),
        ("low + age ~ smoke", "trials="),
        ("low / age ~ smoke", "trials="),
        ("cbind(low, age) ~ smoke", "trials="),
        ("low ~ smoke + offset(age)", "Offsets are not supported"),
        ("low ~ smoke + strata(race)", "strata='column'"),
        ("low ~ log(smoke)", "no finite value where smoke is 0"),
        ("low ~ np.log(age - 20)", "no finite value where age is 14"),
        ("low ~ log(race)", r"Cannot work out log\(race\)"),
        ("low ~ low + age", "both sides"),
        ("low ~ I((age > 25) + (smoke == 1))", r"True \+ True is True.*I\(1 \* a"),
        ("low ~ I((age > 25) * (smoke == 1) + (age > 30))", "would not count"),
        ("low ~ .", "List the predictors"),
        ("low ~ as.factor(race)", r"Write C\(x\)"),
        ("low ~ I(race %in% c('White'))", "isin"),
        ("low ~ smoke + (1 | race)", "cluster="),
        ("low ~ poly(age, 2, raw=TRUE)", r"x \+ I\(x\*\*2\)"),
        ("low ~ pd.qcut(age, 3)", "Make a column first"),
        ("low ~ 0 + smoke", "no intercept.*one group's odds"),
        ("low ~ age + I(1 * (age > 25)) - 1", "no intercept"),
        ("low = age", "outcome ~ predictors"),
    ],
)
def test_a_misleading_formula_is_refused(births, formula, message):
    with pytest.raises(ValueError, match=message):
        ol.fit(formula, births)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "bayes"}, "'ml' or 'firth'"),
        ({"method": "firth", "cluster": "age"}, "cannot be combined"),
        ({"cluster": "race"}, "only 3 clusters"),
        ({"strata": "low"}, "No matched set has both"),
        ({"reference": {"race": "white"}}, "Did you mean 'White'"),
        ({"reference": {"grams": 1}}, "not a predictor"),
        ({"reference": {"age": 20}}, r"C\(age\)"),
        ({"event": "Yes"}, "low is never 'Yes'"),
        ({"counts": True}, "needs the column of totals"),
        ({"counts": "age"}, "trials='age'"),
        ({"trials": "smoke"}, "low is 1 where smoke is only 0"),
    ],
)
def test_a_wrong_option_is_refused(births, options, message):
    with pytest.raises(ValueError, match=message):
        ol.fit("low ~ race + age", births, **options)


@pytest.mark.parametrize(
    ("column", "dtype"),
    [
        *(("age", x) for x in ("float32", "Int64", "UInt8", "Float64", "object", "int64[pyarrow]")),
        *(("smoke", x) for x in ("boolean", "bool[pyarrow]", "category", "double[pyarrow]")),
        *(("race", x) for x in ("object", "string", "string[pyarrow]", "large_string[pyarrow]")),
        *(("low", x) for x in ("boolean", "Int8", "bool[pyarrow]", "category", "object")),
    ],
)
def test_a_gap_in_any_dtype_drops_just_that_row(births, column, dtype):
    formula = "low ~ smoke + race + center(age) + I(age**2)"
    expected = ol.fit(formula, births.iloc[3:])
    source = births[column].astype(bool if "bool" in dtype else object)
    births[column] = pd.array([None] * 3 + source.tolist()[3:], dtype=dtype)
    model = ol.fit(formula, births.set_axis([7] * len(births)))
    assert (model.n, model.dropped) == (186, 3)
    assert [smoking(model), model.deviance] == approx([smoking(expected), expected.deviance])


def test_a_gap_is_dropped_before_a_condition_can_hide_it(births):
    births.loc[:59, "age"] = np.nan
    assert ol.fit("low ~ I(age > 25)", births).n == 129


def test_values_outside_the_bands_are_counted_as_dropped(births):
    births["band"] = pd.cut(births["age"], [14, 20, 40])
    model = ol.fit("low ~ band", births, reference={"band": "(20, 40]"})
    assert "185 used, 4 dropped" in repr(model)
    assert ol.odds_ratios(model)["comparison"][1] == ">14 to 20 vs >20 to 40"


def test_small_integers_do_not_overflow(births):
    wide, narrow = (ol.fit("low ~ I(age**2)", births.astype({"age": x})) for x in (int, "uint8"))
    assert list(narrow.coefficients) == approx(list(wide.coefficients))


@pytest.mark.parametrize(
    ("recode", "message"),
    [
        (lambda age: age.astype(str), "numbers stored as text"),
        (lambda age: age.astype(str).replace("14", "n/a"), "as text .'n/a'"),
        (lambda age: pd.to_datetime(age, unit="D"), "plain number"),
        (lambda age: age.replace(14, np.inf), "infinite in 3 rows"),
        (lambda age: age * np.nan, "age has 0"),
    ],
)
def test_an_unclear_predictor_is_refused(births, recode, message):
    with pytest.raises(ValueError, match=message):
        ol.fit("low ~ age", births.assign(age=recode(births["age"])))


@pytest.mark.parametrize(
    ("name", "term"),
    [
        ("smoked at all", "smoked at all"),
        ("smoked at all", "Q('smoked at all')"),
        ("smoke (y~n^)", "`smoke (y~n^)`"),
        ("smoke.ever", "smoke.ever"),
        ("class", "class"),
        ("C", "C"),
    ],
)
def test_awkward_column_names(births, name, term):
    table = ol.odds_ratios(
        ol.fit(f"low ~ {term} + C(race)", births.rename(columns={"smoke": name}))
    )
    assert table["variable"][0] == name
    assert table["estimate"][0] == approx(3.0526, abs=1e-4)


def test_a_reference_is_a_value_not_a_position(births):
    births["race"] = 10 * (births["race"].cat.codes + 1)
    assert ol.fit("low ~ factor(race)", births, reference={"race": 30}).reference == {"race": 30}
    by_position = ol.odds_ratios(ol.fit("low ~ C(race, Treatment(1))", births))
    assert by_position["comparison"][0] == "20 (reference)"
    with pytest.raises(ValueError, match="race is never 1"):
        ol.fit("low ~ C(race)", births, reference={"race": 1})
    with pytest.raises(ValueError, match="Keep only one"):
        ol.fit("low ~ C(race, Treatment(20))", births, reference={"race": 30})


@pytest.mark.parametrize("ordered", [False, True])
def test_an_emptied_level_is_dropped(births, ordered):
    births["race"] = pd.Categorical(births["race"], ["White", "Black", "Other", "Unused"], ordered)
    table = ol.odds_ratios(ol.fit("low ~ race", births[births["race"] != "White"]))
    assert list(table["comparison"]) == ["Black (reference)", "Other vs Black"]
    assert table["estimate"][1] == approx((25 * 15) / (42 * 11))


def test_counts_give_the_fit_statistics_of_r(births):
    groups = births.groupby(["smoke", "race"], observed=True)["low"].agg(k="sum", n="size")
    groups = groups.reset_index()
    groups.loc[6] = [1, "White", 0, 0]
    model = ol.fit("k ~ smoke + race", groups, trials="n")
    assert (model.n, model.dropped, model.df_residual) == (189, 0, 2)
    expected = approx([-11.943, 31.886, 3.157], abs=1e-3)
    assert [model.log_likelihood, model.aic, model.deviance] == expected
    assert [model.result.llf, model.result.aic, model.result.deviance] == expected
    with pytest.raises(ValueError, match="proportion"):
        ol.fit("k ~ smoke", groups.assign(k=groups["k"] / 50), trials="n")


@pytest.mark.parametrize("levels", [{0: "No", 1: "Yes"}, {0: False, 1: True}])
def test_a_frequency_table_of_yes_and_no_needs_no_event(births, levels):
    cells = births.assign(low=births["low"].map(levels)).value_counts(["low", "smoke"])
    assert smoking(ol.fit("low ~ smoke", cells.reset_index(), trials="count")) == approx(SMOKING)


@pytest.mark.parametrize(
    ("term", "in_r"),
    [
        ("scale(age)", 0.7625837303),
        ("log(age, 2)", 0.4681491883),
        ("log(age, base=2)", 0.4681491883),
        ("I(1 * (age > 25) + 1 * (smoke == 1))", 1.1746396487),
    ],
)
def test_a_term_means_what_it_does_in_r(births, term, in_r):
    model = ol.fit(f"low ~ {term}", births)
    assert np.exp(model.coefficients.iloc[1]) == approx(in_r)
    assert ol.odds_ratios(model)["estimate"].item() == approx(in_r)


def test_boolean_columns_are_not_added_as_either(births):
    births = births.assign(older=births["age"] > 25, smoke=births["smoke"] == 1)
    with pytest.raises(ValueError, match=r"older \+ smoke would not count"):
        ol.fit("low ~ I(older + smoke >= 2)", births)


def test_the_statsmodels_result_is_the_same_fit(births):
    model = ol.fit("low ~ smoke * race + log(age)", births, reference={"race": "Other"})
    pd.testing.assert_frame_equal(model.result.cov_params(), model.covariance)
    predicted = ol.predict(model, births.head())["estimate"]
    assert list(model.result.predict(births.head())) == approx(list(predicted))
    assert ol.odds_ratios(model.result).equals(ol.odds_ratios(model))


def test_a_model_describes_its_terms(births):
    model = ol.fit("low ~ smoke * log(age)", births)
    assert model.term_variables == {
        "Intercept": set(),
        "smoke": {"smoke"},
        "log(age)": {"age"},
        "smoke:log(age)": {"smoke", "age"},
    }
    assert list(model.design_row({"smoke": 1, "age": np.e**2})) == approx([1, 1, 2, 2])


def test_a_refit_keeps_the_rows_and_the_reference(births):
    births.loc[:9, "age"] = np.nan
    crude = ol.fit("low ~ race + age", births, reference={"race": "Other"}).refit("race")
    assert (crude.n, crude.reference) == (179, {"race": "Other"})


def test_a_refit_keeps_the_centre_unless_it_has_new_data(births):
    births.loc[:59, "smoke"] = np.nan
    model, centre = ol.fit("low ~ center(age) + smoke", births), births["age"].mean()
    births["age"] += 100
    assert model.refit("center(age)").design_row({"age": centre}).iloc[1] == approx(0)
    assert model.refit(data=births).design_row({"age": centre, "smoke": 0}).iloc[1] == approx(-100)


def test_later_edits_to_the_data_do_not_reach_the_model(births):
    model = ol.fit("low ~ smoke", births)
    births.loc[:, "smoke"] = 0
    assert model.data["smoke"].sum() == 74


@pytest.mark.parametrize(
    ("terms", "options"),
    [
        ("smoke * race + center(age) + ns(weight, 3)", {"reference": {"race": "Other"}}),
        ("smoke + C(visits) + poly(weight, 2)", {"cluster": "age"}),
        ("smoke + log(weight)", {"method": "firth"}),
        ("smoke + scale(weight)", {"strata": "age"}),
    ],
)
def test_a_model_survives_pickling_and_copying(births, terms, options):
    births.loc[:9, "smoke"] = np.nan
    model = ol.fit(f"low ~ {terms}", births, **options)
    expected = ol.odds_ratios(model)
    if "reference" in options:
        assert model.result.nobs == 179
    for twin in (pickle.loads(pickle.dumps(model)), copy.deepcopy(model)):
        pd.testing.assert_frame_equal(ol.odds_ratios(twin), expected)
        assert twin.design_matrix(model.data) == approx(model.design_matrix(model.data))
        assert twin.refit("smoke").n == 179


def test_a_polars_frame_is_told_how_to_convert(births):
    frame = type("DataFrame", (), {"__module__": "polars.dataframe.frame", "to_pandas": None})()
    model = ol.fit("low ~ smoke", births)
    for use in (
        lambda: ol.fit("low ~ smoke", frame),
        lambda: ol.two_by_two(frame, exposure="smoke", exposed=1, outcome="low"),
        lambda: ol.predict(model, frame),
    ):
        with pytest.raises(TypeError, match=r"polars.DataFrame. Convert it with \.to_pandas\(\)"):
            use()
