import pandas as pd
import pytest
from pytest import approx

import oddslab as ol

NUMBERS = ["statistic", "df", "p_value"]
BANDS = ["under 20", "20 to 24", "25 to 29", "30 or over"]


@pytest.mark.parametrize("test", ["likelihood-ratio", "wald"])
@pytest.mark.parametrize(
    "terms",
    [
        "smoke * race + age + I(age**2)",
        "smoke * C(race, Sum) + poly(age, 2)",
        "poly(age, 2) + smoke:race + race",
    ],
)
def test_each_term_is_tested_as_a_whole_however_it_is_coded(births, r_paper, terms, test):
    table = ol.overall_tests(ol.fit(f"low ~ {terms} + weight", births), test).set_index("variable")
    assert list(table.index) == list(r_paper["overall"][test])
    for name, expected in r_paper["overall"][test].items():
        assert list(table.loc[name, NUMBERS]) == approx(expected)


def test_a_curves_interaction(births, r_paper):
    table = ol.overall_tests(ol.fit("low ~ smoke * ns(weight, 3)", births))
    assert list(table.loc[0, NUMBERS]) == approx(r_paper["overall"]["curve_interaction"])


def test_special_fits_get_the_test_that_suits_them(births, r_paper):
    formula, r = "low ~ smoke + race + weight", r_paper["overall"]
    clustered = ol.fit(formula, births, cluster="age")
    assert list(ol.overall_tests(clustered).loc[1, NUMBERS]) == approx(r["clustered"])
    with pytest.raises(ValueError, match="would ignore"):
        ol.overall_tests(clustered, "likelihood-ratio")
    firth = ol.overall_tests(ol.fit(formula, births, method="firth")).loc[1]
    assert (firth["test"], firth["statistic"]) == ("penalised likelihood-ratio", approx(r["firth"]))


@pytest.fixture
def banded(births):
    return births.assign(band=pd.cut(births["age"], [0, 19, 24, 29, 99], labels=BANDS))


@pytest.mark.parametrize("reference", BANDS[::2])
def test_a_trend_follows_the_levels_order_and_not_the_reference(
    banded, r_paper, numbers, reference
):
    model = ol.fit("low ~ band + smoke", banded, reference={"band": reference})
    for name, scores in {
        "ranks": None,
        "scores": dict(zip(BANDS, [17, 22, 27, 33], strict=True)),
    }.items():
        wald, profile = (ol.trend_test(model, "band", scores, ci=ci) for ci in ("wald", "profile"))
        assert [*numbers(wald), wald.p_value, profile.p_value] == approx(r_paper["trend"][name])


def test_scores_can_be_a_series_but_must_name_their_levels(banded, r_paper, numbers):
    model, scores = ol.fit("low ~ band + smoke", banded), pd.Series([17, 22, 27, 33], BANDS)
    trend = ol.trend_test(model, "band", scores[::-1])
    assert numbers(trend) == approx(r_paper["trend"]["scores"][:3])
    with pytest.raises(ValueError, match=r"Name each level.*trend=\{'band': \{'under 20': 1"):
        ol.report_table(model, trend={"band": list(scores)})


def test_a_trend_keeps_the_models_knots(banded, r_paper, numbers):
    banded["smoke"] = banded["smoke"].mask(banded["weight"] > 150)
    trend = ol.trend_test(ol.fit("low ~ band + ns(weight, 3) + smoke", banded), "band")
    assert numbers(trend) == approx(r_paper["trend"]["with_gaps"])


def test_numbers_are_their_own_scores(births, r_paper, numbers):
    trend = ol.trend_test(ol.fit("low ~ C(visits) + smoke", births), "visits")
    assert [*numbers(trend), trend.p_value] == approx(r_paper["trend"]["visits"][:4])


@pytest.mark.parametrize("dtype", ["str", "category"])
@pytest.mark.parametrize(
    "names", [["low", "mid", "high", "top"], ["0-39", "40-79", "80-119", "120+"]]
)
def test_the_alphabet_is_not_taken_for_an_order(banded, dtype, names):
    banded["band"] = banded["band"].cat.rename_categories(names).astype(str).astype(dtype)
    with pytest.raises(ValueError, match="order of band is not clear"):
        ol.trend_test(ol.fit("low ~ band", banded), "band")


@pytest.mark.parametrize(("terms", "name"), [("band * smoke", "band"), ("band + weight", "weight")])
def test_a_trend_needs_groups_with_one_effect(banded, terms, name):
    with pytest.raises(ValueError, match="groups that are in no interaction"):
        ol.trend_test(ol.fit(f"low ~ {terms}", banded), name)
