import pytest

import oddslab as ol


def test_nesting_is_judged_by_what_a_model_can_fit(births):
    line, spline = ol.fit("low ~ age", births), ol.fit("low ~ ns(age, 3)", births)
    assert ol.likelihood_ratio_test(line, spline).df == 2
    with pytest.raises(ValueError, match="compare_models"):
        ol.likelihood_ratio_test(line, ol.fit("low ~ log(age) + smoke", births))


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (150, {}, "same observations.*189 rows.*150"),
        (189, {"event": 0}, "low = 1.*low = 0"),
        (189, {"method": "firth"}, "Firth's penalty"),
        (189, {"cluster": "age"}, "cluster-robust"),
        (189, {"strata": "race"}, "same matched sets"),
    ],
)
def test_likelihoods_of_different_things_are_not_compared(births, rows, options, message):
    other = ol.fit("low ~ smoke + age", births.head(rows), **options)
    with pytest.raises(ValueError, match=message):
        ol.compare_models(ol.fit("low ~ smoke", births), other)


def test_a_spline_keeps_its_knots_on_the_shared_rows(births):
    births["smoke"] = births["smoke"].where(births.index >= 40)
    small, large = (ol.fit(f"low ~ ns(age, 3){more}", births) for more in ("", " + smoke"))
    # R's anova, with subset = !is.na(smoke) in the smaller model.
    assert ol.likelihood_ratio_test(small, large).statistic == pytest.approx(8.463554183)
