"""Every stored R value, reached through the public functions."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import oddslab as ol

FIRTH = "high_grade ~ neovascularization + pulsatility_index + endometrium_height"
FULL = "y ~ smoker * arm + x + group"


def test_odds_ratios_with_both_kinds_of_limit(r_model, awkward, numbers):
    data = awkward if r_model["dataset"] == "awkward" else ol.load(r_model["dataset"])
    for column, value in r_model.get("where", {}).items():
        data = data[data[column] == value]
    model = ol.fit(r_model["formula"], data, trials=r_model.get("trials"))
    assert [model.deviance, model.aic] == approx([r_model["deviance"], r_model["aic"]], abs=1e-5)
    for pair in r_model["contrasts"]:
        for ci in ("wald", "profile"):
            result = ol.contrast(model, pair["a"], pair["b"], ci=ci)
            assert numbers(result) == approx([pair["estimate"], *pair[ci]], rel=1e-5)


def test_the_reference_holds_all_63_odds_ratios(r_values):
    assert sum(len(model["contrasts"]) for model in r_values["models"]) == 63


@pytest.mark.parametrize("position", range(4))
def test_tables(r_values, position, numbers):
    r = r_values["tables"][position]
    table = ol.TwoByTwo(exposed=r["exposed"], unexposed=r["unexposed"])
    assert numbers(table.risk_ratio()) == approx([r["risk_ratio"], *r["risk_ratio_wald"]])
    difference = [r["risk_difference"], *r["risk_difference_wald"]]
    assert numbers(table.risk_difference()) == approx(difference)
    exact = table.odds_ratio("exact")
    assert exact.p_value == approx(r["fisher_p"])
    assert table.conditional_odds_ratio().estimate == approx(r["conditional_odds_ratio"], rel=1e-3)
    # fisher.test finds 1 / limit to 1e-4, so the defining tail areas are checked tightly too.
    assert numbers(exact)[1:] == approx(r["exact"], rel=2e-3)
    (a, exposed), (c, unexposed) = r["exposed"], r["unexposed"]
    margins = (exposed + unexposed, exposed, a + c)
    assert stats.nchypergeom_fisher.sf(a - 1, *margins, exact.conf_low) == approx(0.025)
    assert stats.nchypergeom_fisher.cdf(a, *margins, exact.conf_high) == approx(0.025)


def test_mantel_haenszel(r_values, r_awkward, awkward, numbers):
    pooled = ol.mantel_haenszel(
        ol.load("berkeley_admissions"),
        exposure="sex",
        exposed="Male",
        outcome="admitted",
        trials="total",
        strata="department",
    )
    r = r_values["mantel_haenszel"]
    assert numbers(pooled) == approx([r["estimate"], *r["wald"]])
    sparse = ol.mantel_haenszel(awkward, exposure="smoker", exposed=1, outcome="y", strata="site")
    assert [*numbers(sparse), sparse.p_value] == approx(r_awkward["mantel_haenszel"])


def test_firth(r_values, r_awkward):
    model = ol.fit(FIRTH, ol.load("endometrial"), method="firth")
    assert list(model.coefficients) == approx(list(r_values["firth"]["coefficients"].values()))
    assert list(model.standard_errors) == approx(r_awkward["firth"]["standard_errors"])
    table = ol.odds_ratios(model).dropna()
    limits = np.log(table[["conf_low", "conf_high"]].to_numpy())
    assert limits == approx(np.array(r_awkward["firth"]["profile"]), abs=1e-5)
    assert set(table["interval"]) == {"95% penalised profile"}


def test_conditional_with_one_case_in_each_set(r_values):
    formula = "case ~ spontaneous_abortions + induced_abortions"
    table = ol.odds_ratios(ol.fit(formula, ol.load("infertility"), strata="matched_set"))
    estimates = table.set_index("variable")["estimate"].to_dict()
    assert estimates == approx(r_values["conditional"]["odds_ratios"])


def _with_r_names(values):
    return {
        name.replace("[T.", "").strip("]").replace("Intercept", "(Intercept)"): value
        for name, value in values.items()
    }


def test_conditional_with_several_cases_in_a_set(r_awkward, awkward, numbers):
    model, r = ol.fit("y ~ smoker + x + group", awkward, strata="site"), r_awkward["conditional"]
    assert _with_r_names(model.coefficients) == approx(r["coefficients"])
    assert _with_r_names(model.standard_errors) == approx(r["standard_errors"])
    assert model.aic == approx(r["aic"])
    smoker = ol.contrast(model, {"smoker": 1}, {"smoker": 0}, ci="profile")
    assert np.log(numbers(smoker)[1:]) == approx(r["smoker_profile"], abs=1e-6)


def test_cluster_robust_errors(r_awkward, awkward):
    model = ol.fit("y ~ smoker + x + group", awkward, cluster="site")
    assert _with_r_names(model.standard_errors) == approx(r_awkward["cluster"]["standard_errors"])
    assert _with_r_names(model.result.bse) == approx(r_awkward["cluster"]["standard_errors"])
    assert ol.odds_ratios(model)["interval"][0] == "95% Wald, cluster-robust (30 clusters)"


def test_standardised_risks_in_a_trial(r_values):
    r = r_values["standardized"]
    model = ol.fit(r["formula"], ol.load(r["dataset"]))
    risks = ol.standardize(model, "arm", "Indomethacin", "Placebo")["estimate"][:2]
    assert list(risks) == approx([r["risks"]["Indomethacin"], r["risks"]["Placebo"]])


def test_limits_of_marginal_and_additive_measures(r_awkward, awkward, numbers):
    model = ol.fit(FULL, awkward)
    both, neither = {"smoker": 1, "arm": "v"}, {"smoker": 0, "arm": "u"}
    results = {
        "standardized": ol.standardize(model, "smoker", 1, 0),
        "additive": ol.additive_interaction(model, both, neither),
    }
    for name, table in results.items():
        for measure, expected in r_awkward[name].items():
            assert numbers(table[table["measure"] == measure]) == approx(expected, rel=1e-5)


def test_predictions_on_three_scales(r_awkward, awkward, numbers):
    model, r = ol.fit(FULL, awkward), r_awkward["prediction"]
    odds = np.exp(r["logit"])
    assert numbers(ol.predict(model, r["at"], "logit")) == approx(r["logit"])
    assert numbers(ol.predict(model, r["at"], "odds")) == approx(odds)
    assert numbers(ol.predict(model, r["at"])) == approx(odds / (1 + odds))


def test_models_with_different_gaps_are_compared_on_shared_rows(r_awkward, awkward):
    small, large, r = ol.fit("y ~ smoker", awkward), ol.fit(FULL, awkward), r_awkward["test"]
    assert (small.n, large.n) == (239, 230)
    for test in ol.likelihood_ratio_test(small, large), ol.likelihood_ratio_test(large, small):
        assert [test.statistic, test.df, test.p_value] == approx(
            [r["statistic"], r["df"], r["p_value"]]
        )
    table = ol.compare_models({"crude": small, "full": large})
    assert list(table["model"]) == ["crude", "full"]
    assert list(table["deviance"]) == approx(r["deviance"])
    assert list(table["df_residual"]) == r["df_residual"]
    assert list(table["n"]) == [230, 230]
    assert list(table["delta_aic"]) == approx([r["statistic"] - 2 * r["df"], 0])


def test_a_raw_cubic_in_calendar_year(r_awkward, awkward):
    model = ol.fit("y ~ smoker + year + I(year**2) + I(year**3)", awkward)
    r = r_awkward["cubic"]
    assert [model.coefficients["smoker"], model.deviance] == approx([r["smoker"], r["deviance"]])
