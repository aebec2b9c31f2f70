import numpy as np
import pandas as pd
import pytest
from pytest import approx

import oddslab as ol
from oddslab.stats.results import meaning_of


def test_rows_follow_the_formula_and_say_what_they_are(births):
    model = ol.fit("low ~ age + race + smoke", births)
    table = ol.odds_ratios(model, per={"age": 10}, level=0.9)
    assert table[["variable", "comparison", "measure"]].to_numpy().tolist() == [
        ["age", "per 10 units", "odds ratio"],
        ["race", "White (reference)", "reference"],
        ["race", "Black vs White", "odds ratio"],
        ["race", "Other vs White", "odds ratio"],
        ["smoke", "1 vs 0", "odds ratio"],
    ]
    assert table.loc[0, ["event", "interval", "n"]].tolist() == ["low = 1", "90% Wald", 189]
    limits = np.exp(10 * model.result.conf_int(0.1).loc["age"])
    assert table.loc[0, ["conf_low", "conf_high"]].tolist() == approx(list(limits))
    assert table["p_value"][0] == approx(model.result.pvalues["age"])
    assert meaning_of(table.loc[2]).held == ["age", "smoke"]
    assert table.loc[2, ["compared_level", "reference_level"]].tolist() == ["Black", "White"]


@pytest.mark.parametrize(
    ("terms", "per", "comparison", "a", "b"),
    [
        ("x", {"x": -2}, "per -2 units", {"x": 0}, {"x": 2}),
        ("site", None, "per 1 unit", {"site": 3}, {"site": 2}),
        ("I(year / 10)", None, "per 10 units", {"year": 2010}, {"year": 2000}),
        ("standardize(dose)", {"dose": 1}, "per 1 unit", {"dose": 2}, {"dose": 1}),
        ("log(dose)", None, "per doubling", {"dose": 6}, {"dose": 3}),
        ("np.log10(dose)", None, "per 10-fold increase", {"dose": 10}, {"dose": 1}),
        ("log2(dose)", {"dose": 1.1}, "per 10% increase", {"dose": 2.2}, {"dose": 2}),
        ("sqrt(dose)", None, "per 1 unit", {"dose": 4}, {"dose": 1}),
        ("np.where(year == 2001, 2003, year)", None, "per 1 unit", {"year": 2001}, {"year": 2002}),
        ("I(x > 0)", None, "True vs False", {"x": 1}, {"x": 0}),
        ("C(group, Sum)", None, "c vs a", {"group": "c"}, {"group": "a"}),
        ("0 + group", None, "c vs a", {"group": "c"}, {"group": "a"}),
    ],
)
def test_a_row_is_the_contrast_that_it_names(awkward, numbers, terms, per, comparison, a, b):
    model = ol.fit(f"y ~ {terms}", awkward)
    table = ol.odds_ratios(model, per)
    assert table["comparison"].iloc[-1] == comparison
    assert numbers(table) == approx(numbers(ol.contrast(model, a, b)))


@pytest.mark.parametrize(
    "terms",
    [
        "group * log(dose)",
        "group * center(x) * arm",
        "group + group:x",
        "group:arm",
        "0 + group:arm",
        "arm * ns(dose, 3) + x",
        "arm * (x + I(x**2))",
    ],
)
@pytest.mark.parametrize("at", [{}, {"x": [-1, 2], "dose": 3, "arm": "v", "group": ["c", "b"]}])
def test_in_an_interaction_each_row_holds_where_it_says(awkward, numbers, terms, at):
    model = ol.fit(f"y ~ {terms}", awkward)
    at = {name: at[name] for name in model.variables if name in at}
    table = ol.odds_ratios(model, at=at)
    plain = table.index[table["measure"] == "odds ratio"]
    assert any(", at " in comparison for comparison in table["comparison"][plain])
    for row in plain:
        about = meaning_of(table.loc[row])
        a, b = about.a or {about.variable: 2}, about.b or {about.variable: 1}
        assert numbers(table.loc[[row]]) == approx(numbers(ol.contrast(model, a, b, about.at)))
        assert all(about.at[name] in np.ravel(at[name]) for name in about.at if at)


def test_an_interaction_is_a_ratio_of_odds_ratios(awkward):
    model = ol.fit("y ~ arm * x", awkward)
    last = ol.odds_ratios(model, per={"x": 2}).iloc[-1]
    in_u, in_v = ol.contrast(model, {"x": 2}, {"x": 0}, at={"arm": ["u", "v"]})["estimate"]
    assert (last.measure, last.comparison) == ("ratio of odds ratios", "(v vs u) × (per 2 units)")
    assert last.estimate == approx(in_v / in_u)


@pytest.mark.parametrize("terms", ["x + I(x**2)", "poly(x, 2)", "bs(x, df=4)", "ns(x, 3)"])
def test_a_curve_is_never_an_odds_ratio(awkward, terms):
    model = ol.fit(f"y ~ {terms}", awkward)
    (row,) = ol.odds_ratios(model).itertuples()
    assert row.measure == "curve"
    assert np.isnan([row.estimate, row.conf_low, row.conf_high]).all()
    joint = model.result.wald_test(np.eye(len(model.coefficients))[1:], scalar=True)
    assert row.p_value == approx(joint.pvalue, rel=1e-6, abs=0)
    with pytest.raises(ValueError, match="contrast"):
        ol.odds_ratios(model, per={"x": 10})


def test_a_profile_p_value_is_the_likelihood_ratio_test(awkward):
    model = ol.fit("steep ~ arm + x", awkward)
    p_value = ol.odds_ratios(model, ci="profile")["p_value"].iloc[-1]
    expected = ol.likelihood_ratio_test(model.refit("arm"), model).p_value
    assert np.log(p_value) == approx(np.log(expected))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"level": 95}, "level=0.95"),
        ({"level": 0.05}, "level=0.95"),
        ({"ci": "exact"}, "ci='profile'"),
        ({"per": {"Dose": 2}}, "Did you mean 'dose'"),
        ({"per": {"dose": 1}}, "2 for a doubling"),
        ({"per": {"dose": 0}}, "other than zero"),
        ({"per": {"arm": 2}}, "cannot apply to arm"),
        ({"at": {"Dose": 2}}, "Did you mean 'dose'"),
        ({"at": {"arm": "w"}}, "arm is never 'w'"),
        ({"at": {"dose": []}}, "needs a value for dose"),
        ({"reference": {"dose": [1, 2]}}, "takes one value"),
        ({"reference": {"dose": 1}, "at": {"dose": 1}}, "other than its reference"),
        ({"ci": "profile"}, "cluster-robust"),
    ],
)
def test_a_wrong_option_is_refused(awkward, options, message):
    with pytest.raises(ValueError, match=message):
        ol.odds_ratios(ol.fit("y ~ arm + log(dose)", awkward, cluster="site"), **options)


def test_a_special_case_is_not_called_a_slope(awkward):
    table = ol.odds_ratios(ol.fit("y ~ np.where(year == 2001, 2003, year)", awkward))
    assert table["variable"].item() == "np.where(year == 2001, 2003, year)"


def test_at_gives_the_odds_ratios_there(births, r_paper, numbers):
    table = ol.odds_ratios(ol.fit("low ~ smoke * age + race", births), at={"age": [19, 23, 26]})
    assert list(table["comparison"][:3]) == [f"1 vs 0, at age = {age}" for age in (19, 23, 26)]
    for row, expected in enumerate(r_paper["strata"]["by_age"]):
        assert numbers(table.loc[[row]]) == approx(expected)


def test_a_curve_has_odds_ratios_against_a_reference(births, r_paper):
    model, weights = ol.fit("low ~ smoke * ns(weight, 3)", births), [100, 150, 200]
    table = ol.odds_ratios(model, at={"weight": weights, "smoke": 1}, reference={"weight": 120})
    table = table[table["variable"] == "weight"]
    assert list(table["comparison"][:2]) == [
        "120 (reference), at smoke = 1",
        "100 vs 120, at smoke = 1",
    ]
    listed = ol.contrast(model, {"weight": weights}, {"weight": 120}, at={"smoke": 1})
    for rows in (table[1:], listed):
        found = rows[["estimate", "conf_low", "conf_high"]].to_numpy()
        assert found == approx(np.array(r_paper["strata"]["curve"]))


def test_a_curves_p_value_names_its_stratum(births, r_paper):
    table = ol.odds_ratios(ol.fit("low ~ smoke * ns(weight, 3)", births), at={"smoke": [0, 1]})
    curves = table[table["variable"] == "weight"]
    assert [label.split(", ")[1] for label in curves["comparison"]] == [
        "at smoke = 0",
        "at smoke = 1",
    ]
    assert list(curves["p_value"]) == approx(r_paper["overall"]["curve_p"])


def test_terms_that_share_variables_are_tested_together(births):
    (row,) = ol.odds_ratios(ol.fit("low ~ smoke + age + I(smoke * age)", births)).itertuples()
    joint = ol.fit("low ~ smoke * age", births).result.wald_test(np.eye(4)[1:], scalar=True)
    assert (row.variable, row.p_value) == ("smoke × age", approx(joint.pvalue))


def test_results_keep_nothing_outside_their_columns_and_print_briefly(births):
    table = ol.odds_ratios(ol.fit("low ~ smoke + race", births))
    assert not table.attrs
    assert len(table.dropna().drop_duplicates()) == 3
    assert "holds_at" not in table._repr_html_() + repr(table)
    assert "holds_at" in repr(table[["holds_at"]])


@pytest.mark.parametrize(
    ("cut", "expected"),
    [
        (lambda age: pd.qcut(age, 2), ["14 to 23", ">23 to 45"]),
        (lambda age: pd.cut(age, [0, 20, 50], include_lowest=True), ["0 to 20", ">20 to 50"]),
        (lambda age: pd.cut(age, [-np.inf, 20, np.inf]), ["≤20", ">20"]),
        (lambda age: pd.cut(age / 10, [1, 2.5, np.inf], right=False), ["1 to <2.5", "≥2.5"]),
    ],
)
def test_bands_have_tidy_labels_that_also_name_them(births, cut, expected):
    model = ol.fit("low ~ band", births.assign(band=cut(births["age"])))
    assert list(ol.odds_ratios(model)["compared_level"]) == expected
    named = ol.contrast(model, {"band": expected[1]}, {"band": expected[0]})
    assert named["estimate"].item() == approx(np.exp(model.coefficients.iloc[1]))


def test_a_column_of_coefficients_is_refused_in_words():
    with pytest.raises(TypeError, match="one coefficient at a time"):
        ol.odds_ratio_from_coefficient(np.array([0.5, 0.1]), np.array([0.1, 0.2]))
