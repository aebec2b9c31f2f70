"""A formula sees the data as pandas does: their precision, their order and their gaps."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import oddslab as ol


def last_odds_ratio(terms, data, **options):
    return ol.odds_ratios(ol.fit(f"k ~ {terms}", data, trials="n", **options))["estimate"].iloc[-1]


def by_hand(data, chosen):
    inside, outside = (data.loc[rows, ["k", "n"]].sum() for rows in (chosen, ~chosen))
    return ol.odds(inside["k"] / inside["n"]) / ol.odds(outside["k"] / outside["n"])


@pytest.fixture
def table():
    return pd.DataFrame({"x": [5.5, 5.6, 5.7, 5.8, 5.9], "k": [10, 12, 30, 25, 28], "n": 100})


@pytest.mark.parametrize("dtype", ["float32", "Float32", "float32[pyarrow]"])
@pytest.mark.parametrize(
    "test", ["x >= 5.7", "x > 5.8", "x == 5.6", "x.between(5.7, 5.8)", "x.isin([5.7])"]
)
def test_a_short_float_is_cut_where_it_was_typed(table, dtype, test):
    expected = by_hand(table, eval(test, {"x": table["x"]}))
    assert last_odds_ratio(f"I({test})", table.astype({"x": dtype})) == approx(expected)


@given(st.lists(st.floats(1, 1024, width=32), min_size=3, max_size=3, unique=True).map(sorted))
def test_a_cut_at_a_short_floats_own_value_agrees_with_pandas(values):
    data = pd.DataFrame({"x": np.array(values, "float32"), "k": [10, 30, 50], "n": 100})
    for test in (f"x > {values[1]!r}", f"x >= {data['x'][1]!s}"):
        expected = by_hand(data, eval(test, {"x": data["x"]}))
        assert last_odds_ratio(f"I({test})", data) == approx(expected)


@pytest.mark.parametrize("terms", ["C(x)", "bs(x, 3)", "log(x)"])
def test_short_floats_give_the_labels_and_risks_of_long_ones(table, terms):
    short = table.astype({"x": "float32"})
    models = [ol.fit(f"k ~ {terms}", data, trials="n") for data in (table, short)]
    pd.testing.assert_frame_equal(*map(ol.odds_ratios, models))
    assert list(ol.predict(models[1], short)["estimate"]) == approx(
        list(ol.predict(models[0])["estimate"])
    )


@pytest.mark.parametrize(
    "test", ["x > 'low'", "x >= 'mid'", "x.between('mid', 'high')", "x.cat.codes > 1"]
)
@pytest.mark.parametrize("reference", [None, {"x": "high"}])
def test_ordered_categories_keep_their_order(table, test, reference):
    levels = ["none", "low", "mid", "high"]
    table["x"] = pd.Categorical(["low", "low", "mid", "high", "high"], levels, ordered=True)
    assert last_odds_ratio(f"I({test})", table, reference=reference) == approx(
        (83 / 217) / (22 / 178)
    )


@pytest.mark.parametrize(
    ("terms", "in_r"),
    [
        ("I(x.fillna(0))", "filled"),
        ("np.nan_to_num(x)", "filled"),
        ("np.where(np.isnan(x), 0, x)", "filled"),
        ("center(x.where(x.notna(), 0))", "filled"),
        ("x.mask(x.isna(), 0)", "filled"),
        ("x.isna() + I(x.fillna(0))", "indicated"),
        ("I(x.fillna(0) > 0.5)", "filled_then_cut"),
        ("I(x.notna() & (x > 0.5))", "filled_then_cut"),
        ("I(x > 0.5)", "cut"),
        ("I((x > 0.5) | (arm == 'u'))", "either"),
        ("np.where(arm == 'u', 0, x)", "chosen"),
        ("group.fillna('unknown')", "unknown_level"),
        ("C(group.fillna('unknown'))", "unknown_level"),
        ("group.replace('', 'unknown')", "unknown_level"),
        ("group", "group"),
        ("group.astype(object).fillna('unknown')", "unknown_level"),
        ("total.replace(9, np.nan)", "recoded"),
        ("center(np.where(total == 9, np.nan, total))", "recoded"),
        ("I(total.replace(9, np.nan) > 4)", "recoded_then_cut"),
        ("I(total.where(total < 9) > 4)", "recoded_then_cut"),
        ("I(total.mask(total == 9, other=np.nan) > 4)", "recoded_then_cut"),
        ("I(group.map({'a': 1, 'b': 2}) > 1)", "mapped"),
        ("np.select([arm == 'u', x > 0.5], ['none', 'high'], 'low')", "selected"),
        ("I(steep | (total > 4))", "flags"),
    ],
)
@pytest.mark.parametrize("blank", [None, " "])
def test_a_gap_is_dropped_unless_the_formula_deals_with_it(
    awkward, r_paper, numbers, terms, in_r, blank
):
    awkward["group"] = awkward["group"].fillna(blank) if blank else awkward["group"]
    model = ol.fit(f"y ~ {terms} + smoker", awkward)
    assert [model.n, *numbers(ol.odds_ratios(model))] == approx(r_paper["expressions"][in_r])
    assert ol.predict(model, awkward.dropna(subset="y"))["estimate"].count() == model.n


def test_a_filled_variable_and_its_indicator_each_have_an_odds_ratio(awkward):
    model = ol.fit("y ~ x.isna() + I(x.fillna(0))", awkward)
    assert list(ol.odds_ratios(model)["estimate"][1:]) == approx(
        list(np.exp(model.coefficients[1:]))
    )
    assert "Holding x.fillna(0) constant" in ol.interpret(model, 1)
    assert ol.likelihood_ratio_test(model.refit("x.isna()"), model).n == 239


def test_a_value_that_the_formula_makes_missing_has_no_odds_ratio(awkward):
    model = ol.fit("y ~ I(total.replace(9, np.nan) > 4)", awkward)
    with pytest.raises(ValueError, match="no finite value where total is 9"):
        ol.contrast(model, {"total": 9}, {"total": 5})


@pytest.mark.parametrize("dtype", ["boolean", "bool[pyarrow]", "object", "Int64", "float"])
def test_one_side_of_an_or_can_settle_a_missing_condition(awkward, r_paper, numbers, dtype):
    awkward["high"] = (awkward["x"].astype("Float64") > 0.5).astype(dtype)
    model = ol.fit("y ~ I(high | (arm == 'u')) + smoker", awkward)
    assert [model.n, *numbers(ol.odds_ratios(model))] == approx(r_paper["expressions"]["either"])


def test_a_nullable_boolean_can_be_filled(awkward):
    awkward["high"] = awkward["x"].astype("Float64") > 0
    assert ol.fit("y ~ high.fillna(False)", awkward).n == 239


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ("x.fillna(x.mean())", "depends on the other rows"),
        ("group.map({'A': 1, 'B': 2})", r"group.map\(.*\) has 0"),
        ("x.bfill()", "depends on the other rows"),
        ("I((x > 0).fillna(True))", "Fill them first"),
    ],
)
def test_a_fill_that_would_mislead_is_refused(awkward, terms, message):
    with pytest.raises(ValueError, match=message):
        ol.fit(f"y ~ {terms}", awkward)


@pytest.mark.parametrize("dtype", ["object", "string", "category"])
@pytest.mark.parametrize("column", ["low", "smoke", "race"])
def test_blank_text_is_missing_wherever_it_is(births, column, dtype):
    words = births.assign(**{x: births[x].map({0: "no", 1: "yes"}) for x in ("low", "smoke")})
    blanked = words.astype({column: object})
    blanked.loc[:9, column] = ["", " "] * 5
    found = []
    for data in (words[10:], blanked.astype({column: dtype})):
        matched = ol.fit("low ~ smoke", data, strata="race")
        pooled = ol.mantel_haenszel(
            data, exposure="smoke", exposed="yes", outcome="low", strata="race"
        )
        found.append([matched.n, *matched.coefficients, pooled.n, pooled.estimate])
    assert found[1] == approx(found[0])


def test_a_stata_file_gives_what_its_source_does(awkward):
    file = io.BytesIO()
    awkward.astype({"dose": "float32"}).fillna({"group": ""}).to_stata(file, write_index=False)
    read = pd.read_stata(io.BytesIO(file.getvalue()))
    tables = (ol.report_table(ol.fit("y ~ group + I(dose >= 0.7) + x", x)) for x in (awkward, read))
    assert len(set(map(repr, tables))) == 1


@pytest.mark.parametrize("typed", ["Black ", "\N{NO-BREAK SPACE}Black", "BLACK"])
def test_a_level_typed_in_two_ways_is_refused_with_a_fix_that_works(births, typed):
    data = births.assign(race=births["race"].astype(str).where(births.index > 0, typed))
    with pytest.raises(ValueError, match="look like one group") as refusal:
        ol.fit("low ~ race", data)
    data["race"] = eval(re.search(r"data\[.*\)(?=\.)", str(refusal.value))[0])
    assert ol.fit("low ~ race", data).deviance == approx(ol.fit("low ~ race", births).deviance)


def test_genotypes_differ_by_case_alone(births):
    genotypes = births["race"].astype(str).map({"White": "AA", "Black": "Aa", "Other": "aa"})
    assert len(ol.fit("low ~ race", births.assign(race=genotypes)).levels["race"]) == 3
