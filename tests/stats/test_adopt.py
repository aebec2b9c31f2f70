"""A learner's own statsmodels result gets the same answers, and the same guards."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from pytest import approx

import oddslab as ol
from oddslab.stats.results import source_of

pytestmark = pytest.mark.filterwarnings("ignore")

LEVEL = "Other"
ERRORS = ["HC0", "HC1", "HC2", "HC3", "X2", "dev", "cluster"]
CLOGLOG = sm.families.Binomial(sm.families.links.CLogLog())


def glm(formula, data, errors=None, **options):
    return smf.glm(formula, data, family=sm.families.Binomial(), **options).fit(**errors or {})


def asking_for(kind, clusters):
    if kind == "cluster":
        return {"cov_type": kind, "cov_kwds": {"groups": clusters}}
    return {"cov_type" if kind.startswith("HC") else "scale": kind}


def logit(formula, data, **options):
    return smf.logit(formula, data).fit(disp=False, **options)


@pytest.fixture
def groups(births):
    counts = births.groupby(["smoke", "race"], observed=True)["low"].agg(k="sum", n="size")
    return counts.reset_index()


@pytest.mark.parametrize("fit", [glm, logit])
def test_gaps_references_and_notebook_constants(births, fit):
    births.loc[:9, "smoke"] = np.nan
    births.index = [0] * len(births)
    formula = "low ~ C(race, Treatment(LEVEL)) + smoke * center(age) + np.log2(grams % 97 + 1)"
    result = fit(formula, births)
    table = ol.odds_ratios(result)
    assert table["comparison"][0] == "Other (reference)"
    assert (table["n"][0], source_of(table.loc[0]).dropped) == (179, 10)
    assert sorted(table["estimate"][1:]) == approx(sorted(np.exp(result.params.iloc[1:])))


def test_a_subset_is_kept(births):
    result = glm("low ~ smoke", births, subset=births["race"] == "White")
    row = ol.odds_ratios(result).iloc[0]
    assert [row.estimate, row.n] == approx([(19 * 40) / (33 * 4), 96])


def test_the_formulaic_engine(births, monkeypatch):
    pytest.importorskip("statsmodels", minversion="0.15")
    monkeypatch.setattr("statsmodels.formula.options.formula_engine", "formulaic")
    births.loc[:9, "age"] = np.nan
    result = glm("low ~ C(race) + np.log(age) + smoke", births)
    assert ol.odds_ratios(result)["estimate"].iloc[-1] == approx(np.exp(result.params["smoke"]))


def test_every_right_way_to_give_counts(births, groups):
    cells = births.value_counts(["low", "smoke", "race"]).reset_index()
    for result in (
        glm("k + I(n - k) ~ race + smoke", groups),
        glm("I(k / n) ~ race + smoke", groups, var_weights=groups["n"]),
        glm("low ~ race + smoke", cells, freq_weights=cells["count"]),
    ):
        row = ol.odds_ratios(result).iloc[-1]
        standard_error = np.log(row.conf_high / row.estimate) / 1.959964
        assert [row.estimate, standard_error, row.n] == approx([3.0526, 0.3692, 189], abs=1e-4)


@pytest.mark.parametrize("left", ["k + n", "k + (n - k)", "k / n", "I(k / n)"])
def test_every_wrong_way_to_give_counts(groups, left):
    with pytest.raises(ValueError, match="trials="):
        ol.odds_ratios(glm(f"{left} ~ smoke", groups))


def test_a_total_is_told_from_the_rest_by_its_values_too(groups):
    counts = groups.assign(y=groups["n"] - groups["k"], n=groups["k"], seen=groups["n"])
    result = glm("y + n ~ race + smoke", counts)
    assert ol.odds_ratios(result)["estimate"].iloc[-1] == approx(1 / 3.0526, abs=1e-4)
    with pytest.raises(ValueError, match="seen without it"):
        ol.odds_ratios(glm("y + seen ~ race + smoke", counts))


def test_a_weighted_outcome_still_names_its_event(births):
    cells = births.value_counts(["low", "smoke"]).reset_index()
    result = glm("low ~ smoke", cells, freq_weights=cells["count"])
    assert ol.odds_ratios(result)["event"].item() == "low = 1"


@pytest.mark.parametrize(
    ("fit", "message"),
    [
        (lambda d: glm("low ~ smoke", d.astype({"low": bool})), "low is False"),
        (lambda d: glm("low ~ smoke", d.assign(low=d.low.map({0: "no", 1: "yes"}))), "low is no"),
        (lambda d: glm("C(low) ~ smoke", d), "upside down"),
        (lambda d: glm("I(grams < 2500) ~ smoke", d), "upside down"),
        (lambda d: glm("low ~ smoke", d.assign(low=d.low + 1)), "values 1, 2"),
        (lambda d: smf.glm("low ~ smoke", d).fit(), "Gaussian"),
        (lambda d: smf.probit("low ~ smoke", d).fit(disp=False), "Probit"),
        (lambda d: smf.glm("low ~ smoke", d, family=CLOGLOG).fit(), "CLogLog link"),
        (lambda d: smf.gee("low ~ smoke", "race", d).fit(), "cluster="),
        (lambda d: smf.logit("low ~ smoke", d).fit_regularized(alpha=3, disp=False), "penalised"),
        (lambda d: sm.Logit(d.low, d.smoke).fit(disp=False), "from a formula"),
        (lambda d: glm("low ~ grams", d), "separation"),
        (lambda d: glm("low ~ smoke + I(smoke * 2)", d), "worked out from smoke"),
        (lambda d: logit("low ~ I(age^2)", d), "not a power"),
        (lambda d: logit("low ~ age + age**2", d), "means just age"),
        (lambda d: logit("low ~ smoke + age", d, maxiter=1), "did not converge"),
        (lambda d: logit("low ~ I(age > 25)", d.assign(age=d.age[60:])), "kept 60 rows"),
        (lambda d: glm("low ~ smoke", d, offset=d.age / 50), "offset.*from statsmodels"),
        (lambda d: glm("low ~ x", d.assign(x=np.where(d.age > 30, "", d.race))), "blank text"),
        (lambda d: logit("low ~ 0 + smoke", d), "no intercept"),
        (lambda d: glm("low ~ smoke", d, weights=d.age), "ignored weights="),
        (lambda d: glm("low ~ smoke", d, var_weights=d.age / 7), "not counts of people"),
        (lambda d: smf.logit("low ~ smoke", d, freq_weights=d.age).fit(disp=False), "ignored"),
    ],
)
def test_a_wrong_model_does_not_slip_through(births, fit, message):
    result = fit(births)
    with pytest.raises(ValueError, match=message):
        ol.odds_ratios(result)


def test_an_emptied_reference_level_is_repaired(births):
    result = glm("low ~ race", births[births["race"] != "White"])
    assert list(ol.odds_ratios(result)["estimate"]) == approx([1, (25 * 15) / (42 * 11)])


def test_robust_errors_are_kept(births, numbers):
    result = logit("low ~ smoke", births, cov_type="cluster", cov_kwds={"groups": births["age"]})
    table = ol.odds_ratios(result)
    assert numbers(table)[1:] == approx(list(np.exp(result.conf_int().loc["smoke"])))
    assert "robust" in table["interval"].item()


def test_something_that_is_not_a_fitted_model(births):
    with pytest.raises(TypeError, match=r"Call \.fit\(\)"):
        ol.odds_ratios(smf.logit("low ~ smoke", births))
    with pytest.raises(TypeError, match="got DataFrame"):
        ol.odds_ratios(pd.DataFrame())


@pytest.fixture
def wards(r_paper):
    return pd.DataFrame(r_paper["robust"]["wards"]).eval("patients = ill + well")


@pytest.mark.parametrize("kind", ERRORS)
def test_grouped_rows_get_the_errors_that_r_gives(wards, r_paper, numbers, kind):
    errors, r = asking_for(kind, wards["town"]), r_paper["robust"]
    for result in (
        glm("ill + well ~ size + arm", wards, errors),
        glm("I(ill / patients) ~ size + arm", wards, errors, var_weights=wards["patients"]),
        glm("I(ill / patients) ~ size + arm", wards, errors, freq_weights=wards["patients"]),
    ):
        assert numbers(ol.odds_ratios(result)) == approx(r["grouped"][kind])
    crude = ol.report_table(result).to_frame().iloc[-1]
    assert list(crude[["crude_estimate", "crude_conf_low", "crude_conf_high"]]) == approx(
        r["crude"][kind]
    )


@pytest.mark.parametrize("kind", ERRORS)
def test_a_frequency_table_gets_the_errors_of_its_people(births, r_paper, numbers, kind):
    cells = births.value_counts(["low", "smoke", "race", "age"]).reset_index()
    for data, weights in [(births, None), (cells, cells["count"])]:
        result = glm(
            "low ~ race + smoke", data, asking_for(kind, data["age"]), freq_weights=weights
        )
        assert numbers(ol.odds_ratios(result)) == approx(r_paper["robust"]["people"][kind])


def test_a_fixed_scale_is_kept_and_named(births, numbers):
    result = glm("low ~ smoke", births, {"scale": 2.0})
    table = ol.odds_ratios(result)
    assert numbers(table)[1:] == approx(list(np.exp(result.conf_int().loc["smoke"])))
    assert table["interval"].item() == "95% Wald, dispersion fixed at 2"


def refitted(result):
    result.model.fit()
    return result


@pytest.mark.parametrize(
    ("fit", "message"),
    [
        (lambda d: glm("ill + well ~ arm", d, freq_weights=d.patients), "count them again"),
        (lambda d: glm("ill + well ~ arm", d, var_weights=d.patients), "count them again"),
        (
            lambda d: glm(
                "I(ill / patients) ~ arm", d, var_weights=d.patients, freq_weights=d.patients
            ),
            "just once",
        ),
        (
            lambda d: glm("ill + well ~ arm", d[5:7], {"cov_type": "HC0"}),
            "fits some of its rows exactly",
        ),
        (lambda d: refitted(glm("ill + well ~ arm", d, {"scale": "X2"})), "fitted again since"),
        (
            lambda d: glm("I(1 * (ill > 20)) ~ arm", d, {"cov_type": "HC0"}, var_weights=d.town),
            "survey",
        ),
        (
            lambda d: glm("I(1 * (ill > 20)) ~ arm", d, {"scale": "X2"}, var_weights=d.town),
            "survey",
        ),
        (
            lambda d: glm("ill + well ~ arm", d, {"cov_type": "HAC", "cov_kwds": {"maxlags": 1}}),
            "Cannot check",
        ),
    ],
)
def test_doubtful_weights_and_errors_are_refused(wards, fit, message):
    result = fit(wards)
    with pytest.raises(ValueError, match=message):
        ol.odds_ratios(result)


def test_every_display_says_how_two_outcome_columns_were_read(wards):
    result = glm("ill + patients ~ arm", wards.drop(columns="well"))
    reading = "ill (with patients counting those without it)"
    assert ol.odds_ratios(result)["event"][0] == reading
    assert reading in ol.interpret(result)
    assert f"Event: {reading}." in ol.report_table(result).notes


def test_a_family_that_was_reused_does_not_change_the_counts(wards, births):
    family = sm.families.Binomial()
    first = smf.glm("ill + well ~ arm", wards, family=family).fit()
    smf.glm("ill + I(2 * well) ~ arm", wards, family=family).fit()
    assert ol.odds_ratios(first)["n"][0] == wards["patients"].sum()


def test_a_sparse_level_leaves_the_rest_of_a_result_standing(births, r_paper, numbers):
    table = ol.odds_ratios(glm("low ~ C(visits) + smoke", births))
    assert numbers(table) == approx(r_paper["sparse"]["smoke"])
    assert np.isnan(table["estimate"].iloc[-2])
