import numpy as np
import pytest
from pytest import approx

import oddslab as ol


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
    assert table.attrs["details"][2]["held"] == ["age", "smoke"]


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
def test_in_an_interaction_each_row_holds_where_it_says(awkward, numbers, terms):
    model = ol.fit(f"y ~ {terms}", awkward)
    table = ol.odds_ratios(model)
    plain = table.index[table["measure"] == "odds ratio"]
    assert any(", at " in comparison for comparison in table["comparison"][plain])
    for row in plain:
        about = table.attrs["details"][row]
        values = {
            "level": (about.get("level"), about.get("reference")),
            "units": (2, 1),
            "fold": (2, 1),
        }
        a, b = ({about["variable"]: value} for value in values[about["kind"]])
        assert numbers(table.loc[[row]]) == approx(numbers(ol.contrast(model, a, b, about["at"])))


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
        ({"ci": "profile"}, "cluster-robust"),
    ],
)
def test_a_wrong_option_is_refused(awkward, options, message):
    with pytest.raises(ValueError, match=message):
        ol.odds_ratios(ol.fit("y ~ arm + log(dose)", awkward, cluster="site"), **options)
