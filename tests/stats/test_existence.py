"""An estimate that does not exist is never a number, and one that does is given."""

import numpy as np
import pandas as pd
import patsy
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx
from scipy import linalg, optimize

import oddslab as ol


def test_quasi_separation_names_the_group_and_firth(r_paper, numbers):
    message = "All of the 13 with neovascularization = Present had the event.*method='firth'"
    with pytest.raises(ol.SeparationError, match=message):
        ol.fit("high_grade ~ neovascularization", ol.load("endometrial"))
    formula = "high_grade ~ neovascularization + pulsatility_index + endometrium_height"
    model = ol.fit(formula, ol.load("endometrial"))
    assert numbers(ol.odds_ratios(model)) == approx(r_paper["sparse"]["height"])
    with pytest.raises(ol.SeparationError, match=message):
        ol.contrast(model, {"neovascularization": "Present"}, {"neovascularization": "Absent"})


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
        model = ol.fit(f"y ~ {terms}", awkward, strata=strata)
        others = ol.fit(f"y ~ {terms}", awkward[awkward["rare"] == 0], strata=strata)
        assert model.deviance == approx(others.deviance)
        ol.contrast(model, {"rare": 1}, {"rare": 0}, {"x": 0} if "x *" in terms else None)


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
        ("low ~ one", "one has no odds ratio.*same in every row"),
    ],
)
def test_collinearity_names_the_terms(births, formula, message):
    with pytest.raises(ol.CollinearityError, match=message):
        ol.fit(formula, births.assign(copy=births["smoke"], one=1))


def test_a_redundant_term_leaves_the_others_standing(births):
    table = ol.odds_ratios(
        ol.fit("low ~ smoke + age + copy + one", births.assign(copy=births["age"], one=1))
    )
    assert table["estimate"][0] == approx(
        np.exp(ol.fit("low ~ smoke + age", births).coefficients["smoke"])
    )
    assert table["estimate"][1:].isna().all()
    assert "worked out from age" in table["note"][1]
    assert "the same in every row" in table["note"][3]


def test_a_spline_that_repeats_the_intercept_is_still_a_curve(births):
    free = ol.fit("low ~ cr(age, df=3)", births)
    centred = ol.fit("low ~ cr(age, df=2, constraints='center')", births)
    assert ol.odds_ratios(free)["p_value"].item() == approx(
        ol.odds_ratios(centred)["p_value"].item()
    )


@pytest.mark.parametrize(("race", "smoke"), [("White", 0), ("Black", 1)])
def test_an_empty_interaction_cell_is_named(births, race, smoke):
    model = ol.fit(
        "low ~ race * smoke", births[(births["race"] != race) | (births["smoke"] != smoke)]
    )
    with pytest.raises(ol.CollinearityError, match=f"No row has race = {race} and smoke = {smoke}"):
        ol.contrast(model, {"smoke": 1}, {"smoke": 0}, at={"race": ["Other", race]})
    other = ol.contrast(model, {"smoke": 1}, {"smoke": 0}, at={"race": "Other"})
    assert other["estimate"].item() == approx((5 * 35) / (7 * 20))


def test_beside_an_empty_cell_the_fit_is_rs(births, r_paper, numbers):
    model = ol.fit("low ~ race * smoke + age", births.query("race != 'Black' or smoke == 0"))
    r = r_paper["sparse"]
    assert numbers(ol.contrast(model, {"smoke": 1}, {"smoke": 0}, {"race": "Other"})) == approx(
        r["gap"]
    )
    assert model.aic == approx(r["gap_aic"])
    test = ol.likelihood_ratio_test(model.refit("race + smoke + age"), model)
    assert [test.statistic, test.df, test.p_value] == approx(r["gap_interaction"])
    assert list(ol.overall_tests(model).iloc[-1][["statistic", "df", "p_value"]]) == approx(
        r["gap_interaction"]
    )


@pytest.fixture
def rare(births):
    """One mother had six visits, and her baby was not small."""
    return ol.fit("low ~ C(visits) + smoke", births)


def test_beside_a_sparse_level_the_fit_is_rs(births, rare, r_paper, numbers):
    r = r_paper["sparse"]
    assert numbers(ol.odds_ratios(rare)) == approx(r["smoke"])
    assert numbers(ol.odds_ratios(rare, ci="profile"))[1:] == approx(r["smoke_profile"])
    assert [rare.deviance, rare.aic, rare.df_residual] == approx(r["fit"])
    assert list(ol.standardize(rare, "smoke", 1, 0)["estimate"][:2]) == approx(r["risks"])
    assert numbers(ol.odds_ratios(ol.fit(rare.formula, births, cluster="age"))) == approx(
        r["clustered"]
    )
    for test, expected in [(None, r["visits"]), ("wald", r["visits_wald"])]:
        assert list(ol.overall_tests(rare, test).loc[0, ["statistic", "df", "p_value"]]) == approx(
            expected
        )


def test_what_does_not_exist_is_never_a_number(rare):
    fact, name = "The only one with visits = 6 did not have the event.", "C(visits)[T.6]"
    row = ol.odds_ratios(rare).set_index("comparison").loc["6 vs 0"]
    assert row[["estimate", "conf_low", "conf_high", "p_value"]].isna().all()
    assert row["note"] == fact
    assert np.isnan(
        [rare.coefficients[name], rare.standard_errors[name], *rare.covariance[name]]
    ).all()
    assert list(ol.predict(rare)["estimate"].isna()) == list(rare.data["visits"] == 6)
    assert fact in repr(rare)
    assert (
        f"the data give no odds ratio for low = 1 for visits = 6 against visits = 0. {fact}"
        in ol.interpret(rare)
    )
    for ask in (
        lambda: ol.contrast(rare, {"visits": 6}, {"visits": 1}),
        lambda: ol.predict(rare, {"visits": [0, 6], "smoke": 0}),
        lambda: ol.standardize(rare, "visits", 6, 0),
        lambda: ol.additive_interaction(rare, {"visits": 6, "smoke": 1}, {"visits": 0, "smoke": 0}),
        lambda: rare.result,
        rare.require_complete,
    ):
        with pytest.raises(ol.SeparationError, match=fact):
            ask()


def test_a_sparse_reference_leaves_the_other_groups_comparable(births, r_paper, numbers):
    model = ol.fit("low ~ C(visits) + smoke", births, reference={"visits": 6})
    assert "choose another reference" in ol.odds_ratios(model)["note"][1]
    pair = ol.contrast(model, {"visits": 2}, {"visits": 1})
    assert numbers(pair) == approx(r_paper["sparse"]["two_against_one"])
    assert numbers(ol.odds_ratios(model, reference={"visits": 1}).loc[[3]]) == approx(numbers(pair))
    with pytest.raises(ol.SeparationError, match="choose another reference"):
        ol.odds_ratios(model.refit("C(visits)"))


@pytest.fixture
def sets():
    data = ol.load("infertility")
    return data.assign(loss=1 * (data["spontaneous_abortions"] > 0), older=data["age"] > 30)


def test_a_matching_variable_has_no_odds_ratio(sets):
    with pytest.raises(ol.CollinearityError, match="never varies within a matched set"):
        ol.fit("case ~ age", sets, strata="matched_set")
    row = ol.odds_ratios(ol.fit("case ~ loss + age", sets, strata="matched_set")).iloc[1]
    assert np.isnan(row["estimate"])
    assert row["note"].startswith("age never varies within a matched set")


@pytest.mark.parametrize("terms", ["loss * older", "loss + loss:older", "C(loss) + C(loss):older"])
def test_a_matching_variable_can_modify(sets, r_paper, terms):
    model, r = ol.fit(f"case ~ {terms}", sets, strata="matched_set"), r_paper["matched"]
    table = ol.contrast(model, {"loss": 1}, {"loss": 0}, at={"older": [False, True]})
    found = table[["estimate", "conf_low", "conf_high"]].to_numpy()
    assert found == approx(np.array([r["younger"], r["older"]]))
    assert list(ol.overall_tests(model).loc[0, ["statistic", "df"]]) == approx(
        [r["interaction"], 1]
    )
    assert ol.likelihood_ratio_test(model.refit("loss"), model).statistic == approx(
        r["interaction"]
    )


def test_a_matched_fit_counts_its_informative_sets(sets, r_paper):
    model = ol.fit("case ~ loss", sets, strata="matched_set")
    assert model.informative_sets == r_paper["matched"]["informative"]
    assert ol.overall_tests(model)["statistic"].item() == approx(r_paper["matched"]["loss"])
    pairs = pd.DataFrame({"x": [1, 0, 0, 1, 1, 1, 1, 0], "case": [1, 0, 1, 0, 1, 0, 0, 0]})
    model = ol.fit("case ~ x", pairs.assign(pair=pairs.index // 2), strata="pair")
    said = "4 sets, of which 3 have both a case and a control, and 2 are informative"
    assert said in repr(model)
    assert said in " ".join(ol.report_table(model).notes)


def test_separation_within_sets_leaves_the_rest_standing(sets, r_paper, numbers):
    rare = (
        (sets["case"] == 0) & (sets["matched_set"] <= 4) & ~sets.duplicated(["matched_set", "case"])
    )
    table = ol.odds_ratios(
        ol.fit("case ~ rare + loss", sets.assign(rare=rare), strata="matched_set")
    )
    assert numbers(table) == approx(r_paper["matched"]["beside_rare"])
    assert table["note"][1] == "None of the 4 with rare = True had the event."


def can_be_positive(margins):
    """Which margins some direction makes positive while none is negative, by linear programming."""
    count, width = margins.shape
    gain = optimize.linprog(
        np.r_[np.zeros(width), -np.ones(count)],
        np.c_[-margins, np.eye(count)],
        np.zeros(count),
        bounds=[(None, None)] * width + [(0, 1)] * count,
    )
    return gain.x[width:] > 0.5


@pytest.mark.parametrize("strata", [None, "set"])
@given(st.integers(0, 10**6))
def test_a_coefficient_exists_just_when_linear_programming_says_so(strata, seed):
    random = np.random.default_rng(seed)
    size = random.integers(12, 45)
    data = pd.DataFrame({"x": random.integers(0, 9, size), "g": np.resize([*"aaabbcd"], size)})
    data = data.assign(z=random.integers(0, 2, size), set=data.index // 4)
    data["y"] = random.permutation(data.index < random.integers(3, size // 2))
    matrix, y = np.asarray(patsy.dmatrix("x + g * z", data)), data["y"].to_numpy()
    margins = matrix * np.where(y, 1, -1)[:, None]
    if strata:
        cases, controls = np.nonzero(
            (y[:, None] > y) & np.equal.outer(*[data["set"].to_numpy()] * 2)
        )
        assume(len(cases))
        margins = (matrix[cases] - matrix[controls])[:, 1:]
    overlap = np.vstack([margins[~can_be_positive(margins)], 0 * margins[0]])
    exists = np.abs(linalg.null_space(overlap)).sum(axis=1) < 1e-9
    try:
        found = ol.fit("y ~ x + g * z", data, strata=strata).coefficients.notna()
    except (ol.SeparationError, ol.CollinearityError):
        assert not exists[0 if strata else 1 :].any()
    else:
        assert list(found) == list(exists)
