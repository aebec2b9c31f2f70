import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st

import oddslab as ol


def numbers(model, **options):
    return ol.report_table(model, **options).to_frame().set_index("comparison")


@pytest.fixture(scope="module")
def adults():
    return ol.load("nhanes_adults")


def test_a_row_has_counts_then_crude_then_adjusted(birth_model, births):
    theirs = smf.logit(birth_model.formula, births).fit(disp=0)
    name = "smoker[T.Yes]"
    adjusted = np.exp([theirs.params[name], *theirs.conf_int().loc[name]])
    assert ol.report_table(birth_model).rows[:3] == [
        ["smoker"],
        ["No", "29 / 115", "1 (reference)", "1 (reference)", ""],
        # Hosmer and Lemeshow's table: (30 × 86) / (44 × 29).
        [
            "Yes vs No",
            "30 / 74",
            "2.02 (1.08 to 3.78)",
            "{:.2f} ({:.2f} to {:.2f})".format(*adjusted),
            f"{theirs.pvalues[name]:.3f}",
        ],
    ]


def test_crude_uses_only_the_adjusted_models_rows(adults):
    model = ol.fit("diabetes ~ sex + age + income_poverty_ratio", adults)
    complete = adults.dropna(subset=["diabetes", "income_poverty_ratio"])
    slope = smf.logit("diabetes ~ age", complete).fit(disp=0).params["age"]
    table = numbers(model, per={"age": 10})
    assert table.loc["per 10 units", "crude_estimate"] == pytest.approx(np.exp(10 * slope))
    assert table.loc["Female vs Male", "total"] == (complete["sex"] == "Female").sum()
    assert f"leaving out {len(adults) - len(complete)} incomplete rows" in repr(
        ol.report_table(model)
    ).replace("\n", " ")


def test_crude_keeps_the_adjusted_models_centres_and_interactions(adults):
    formula = "diabetes ~ sex * center(age) + standardize(bmi) + income_poverty_ratio"
    table = numbers(ol.fit(formula, adults))
    complete = adults.dropna(subset=["diabetes", "income_poverty_ratio", "bmi"])
    complete = complete.assign(
        a=complete["age"] - adults["age"].mean(), b=complete["bmi"] / adults["bmi"].std(ddof=0)
    )
    joint, alone = (
        smf.logit(f"diabetes ~ {x}", complete).fit(disp=0).params for x in ("sex * a", "b")
    )
    table = table[table["measure"] == "odds ratio"]
    crude = table["crude_estimate"]
    assert crude.notna().all()
    assert crude.iloc[0] == pytest.approx(np.exp(joint["sex[T.Female]"]))
    assert crude[table["variable"] == "bmi"].item() == pytest.approx(np.exp(alone["b"]))


@given(st.lists(st.integers(1, 40), min_size=8, max_size=8))
def test_the_crude_odds_ratio_is_the_cross_product_of_the_counts_shown(cells):
    events, others = np.reshape(cells, (2, 4))
    data = pd.DataFrame({"x": list("aabb"), "z": list("uvuv"), "y": events, "n": events + others})
    table = numbers(ol.fit("y ~ x + z", data, trials="n"))
    top, bottom = (table.loc[name] for name in ("b vs a", "a (reference)"))
    odds = [row["events"] / (row["total"] - row["events"]) for row in (top, bottom)]
    assert top["events"] == events[2:].sum()
    assert top["crude_estimate"] == pytest.approx(odds[0] / odds[1])


def test_counts_follow_the_subgroup_that_a_row_is_about(births):
    table = numbers(ol.fit("low_birth_weight ~ smoker * race", births))
    white_smokers = births.query("smoker == 'Yes' and race == 'White'")["low_birth_weight"]
    counts = table.loc["Yes vs No, at race = White", ["events", "total"]]
    assert list(counts) == [white_smokers.sum(), len(white_smokers)]


def test_a_zero_one_variable_shows_both_groups(births):
    data = births.assign(smokes=(births["smoker"] == "Yes").astype(int))
    table = ol.report_table(ol.fit("low_birth_weight ~ smokes", data))
    assert table.header == ["", "Events / total", "OR (95% CI)", "p"]
    assert table.rows[1][:2] == ["1 vs 0", "30 / 74 vs 29 / 115"]


def test_rows_outside_the_data_and_ratios_of_ratios_are_pointed_out(beetle_model):
    notes = ol.report_table(ol.odds_ratios(beetle_model)).notes
    assert "Rows at deposit = 1 lie outside the data." in notes
    assert "Rows marked × are ratios of odds ratios." in notes
    assert (
        "Rows at deposit = 9 lie outside the data."
        in ol.report_table(beetle_model, at={"deposit": 9}).notes
    )


def test_a_spline_has_no_odds_ratio(births):
    table = ol.report_table(ol.fit("low_birth_weight ~ ns(mother_age, 3) + smoker", births))
    assert table.rows[1][:4] == ["curve: no single odds ratio", "59 / 189", "", ""]


def test_options_reach_both_columns(birth_model):
    table = ol.report_table(birth_model, ci="profile", level=0.9, labels={"smoker": "Smoked"})
    crude = ol.TwoByTwo((30, 74), (29, 115)).odds_ratio("profile", 0.9)
    assert table.to_frame()["crude_conf_high"][1] == pytest.approx(crude.conf_high)
    assert (table.header[2], table.rows[0]) == ("Crude OR (90% CI)", ["Smoked"])
    assert "crude_estimate" not in numbers(birth_model, crude=False)


def test_a_statsmodels_result_gives_the_same_table(birth_model, births):
    theirs = smf.logit(birth_model.formula, births).fit(disp=0)
    assert ol.report_table(theirs).rows == ol.report_table(birth_model).rows


def test_firth_is_penalised_in_both_columns(firth_model):
    table = ol.report_table(firth_model)
    # On a 2×2 table, Firth's penalty adds a half to each cell.
    assert table.to_frame()["crude_estimate"][1] == pytest.approx(13.5 * 49.5 / (0.5 * 17.5))
    assert table.to_frame()["estimate"][1] == pytest.approx(np.exp(2.92927335), rel=1e-4)
    assert "Estimates use Firth's penalty." in table.notes


def test_a_conditional_crude_odds_ratio_keeps_the_matching(matched_model):
    from statsmodels.discrete.conditional_models import ConditionalLogit

    data = matched_model.data
    theirs = ConditionalLogit(
        data["case"], data[["spontaneous_abortions"]], groups=data["matched_set"]
    )
    row = ol.report_table(matched_model).to_frame().iloc[0]
    assert row["crude_estimate"] == pytest.approx(
        np.exp(theirs.fit(disp=0).params.item()), rel=1e-3
    )
    assert row["estimate"] == pytest.approx(7.2854231, rel=1e-4)


def clustered(formula, data):
    options = {"groups": data["matched_set"], "use_correction": False}
    return smf.logit(formula, data).fit(disp=0, cov_type="cluster", cov_kwds=options)


def test_crude_limits_are_cluster_robust_too(cluster_model):
    row = ol.report_table(cluster_model).to_frame().iloc[0]
    error = clustered("case ~ spontaneous_abortions", cluster_model.data).bse.iloc[1]
    reach = np.log(row["crude_conf_high"] / row["crude_estimate"])
    assert reach == pytest.approx(1.959964 * error * np.sqrt(83 / 82), rel=1e-5)


def test_a_covariance_that_cannot_be_repeated_says_why_it_has_no_crude_column(cluster_model):
    unfitted = smf.logit(cluster_model.formula, cluster_model.data)
    table = ol.report_table(unfitted.fit(disp=0, cov_type="HAC", cov_kwds={"maxlags": 2}))
    assert "crude_estimate" not in table.to_frame()
    assert "Use oddslab.fit with cluster=." in " ".join(table.notes)


def test_standardised_results_name_each_measure(standardised):
    table = ol.report_table(standardised)
    assert [row[1] for row in table.rows[1:]] == list(standardised["measure"])
    assert table.rows[1][2].startswith("0.090 (")
    assert "Standardised to the sample's risk_score." in table.notes


def test_contrasts_are_named_by_where_they_are_made(beetle_model):
    results = ol.contrast(
        beetle_model, {"deposit": 4}, {"deposit": 2}, at={"insecticide": ["DDT", "both"]}
    )
    names = [row[0] for row in ol.report_table(results.reset_index()).rows]
    assert names == ["deposit: 4 vs 2", "at insecticide = DDT", "at insecticide = both"]


def test_options_that_would_be_ignored_are_refused(standardised):
    with pytest.raises(ValueError, match=r"level=0\.9 cannot change results"):
        ol.report_table(standardised, level=0.9)


def test_units_name_the_steps_of_their_own_variable(births):
    model = ol.fit("low_birth_weight ~ mother_weight_lb * center(mother_age)", births)
    table = ol.report_table(model, at={"mother_weight_lb": 120}, units={"mother_age": "years"})
    centre = f"mother_age = {births['mother_age'].mean():.6g}"
    assert [row[0] for row in table.rows] == [
        *("mother_weight_lb: per 1 unit", "all", centre),
        *("mother_age: per 1 year", "all", "mother_weight_lb = 120"),
        *("mother_weight_lb × mother_age", "p for interaction"),
    ]
    assert table.to_frame()["comparison"][3] == "per 1 year, at mother_weight_lb = 120"


def cell(estimate, low, high):
    return f"{estimate:.2f} ({low:.2f} to {high:.2f})"


@pytest.mark.parametrize("terms", ["smoker * race", "race + race:smoker", "0 + smoker:race"])
def test_an_interaction_is_each_stratums_odds_ratio_with_its_counts(births, r_paper, terms):
    model, r = ol.fit(f"low_birth_weight ~ {terms} + mother_age", births), r_paper["strata"]
    rows = ol.report_table(model, variables="smoker").rows
    counts = {
        "White": "19 / 52 vs 4 / 44",
        "Black": "6 / 10 vs 5 / 16",
        "Other": "5 / 12 vs 20 / 55",
    }
    assert rows[0] == ["smoker: Yes vs No"]
    assert [row[:4] for row in rows[1:4]] == [
        [f"race = {race}", counts[race], cell(*crude), cell(*adjusted)]
        for race, crude, adjusted in zip(counts, r["crude_by_race"], r["by_race"], strict=True)
    ]
    assert rows[5:] == [["p for interaction", "", "", "", f"{r['interaction']:.2f}"]]


def test_a_numeric_modifier_is_held_at_its_quartiles(births, r_paper):
    model, r = ol.fit("low_birth_weight ~ smoker * mother_age + race", births), r_paper["strata"]
    assert [[row[0], row[1], row[2]] for row in ol.report_table(model, crude=False).rows[1:5]] == [
        ["all", "30 / 74 vs 29 / 115", ""],
        *(
            [f"mother_age = {age}", "", cell(*x)]
            for age, x in zip(r["quartiles"], r["by_age"], strict=True)
        ),
    ]


@pytest.mark.parametrize(
    "modifier",
    [
        "mother_age",
        "log(mother_age)",
        "sqrt(mother_age)",
        "I(mother_age - 70)",
        "bs(mother_age, 4)",
        "I(mother_weight_lb / mother_age)",
        "mother_age * mother_weight_lb",
    ],
)
def test_no_default_lies_outside_the_data(births, modifier):
    table = ol.report_table(ol.fit(f"low_birth_weight ~ smoker * ({modifier})", births))
    assert "outside" not in " ".join(table.notes)
    assert not table.to_frame()["comparison"].str.contains(r"= (?:0|1|70)(?:,|$)").any()
    assert table.to_frame()["estimate"].dropna().between(0.1, 10).all()


def test_a_sparse_level_has_its_counts_and_its_reason(births, r_paper):
    model = ol.fit("low_birth_weight ~ smoker + C(first_trimester_visits)", births)
    name = "first_trimester_visits"
    table = ol.report_table(model, overall=True, trend=name, labels={name: "visits"})
    assert table.rows[2][3] == cell(*r_paper["sparse"]["smoke"])
    assert table.rows[-3:] == [
        ["6 vs 0", "0 / 1", "not estimable", "not estimable", ""],
        ["overall p", "", "", "", f"{r_paper['sparse']['visits'][2]:.2f}"],
        ["p for trend", "", "", "", f"{r_paper['trend']['visits'][3]:.2f}"],
    ]
    assert table.notes[-1] == "Not estimable: The only one with visits = 6 did not have the event."


def test_a_variable_with_no_odds_ratio_alone_does_not_stop_the_crude_column(firth_model):
    rows = ol.report_table(ol.fit(firth_model.formula, firth_model.data)).rows
    assert rows[2][1:4] == ["13 / 13", "not estimable", "not estimable"]
    assert rows[4][2].startswith("1.01 (")


def test_a_matching_variable_appears_only_as_strata(matched_model):
    model = matched_model.refit("spontaneous_abortions * I(age > 30)")
    names = [row[0] for row in ol.report_table(model).rows]
    assert names[:3] == ["spontaneous_abortions: per 1 unit", "age > 30: False", "age > 30: True"]
    assert len(names) == 5


def test_a_curve_is_tabled_against_a_reference(births, r_paper):
    name = "mother_weight_lb"
    model = ol.fit(f"low_birth_weight ~ smoker * ns({name}, 3)", births)
    at = {name: [100, 150, 200], "smoker": "Yes"}
    rows = ol.report_table(model, at=at, reference={name: 120}, variables=name).rows
    assert rows[0] == [f"{name}: 100 vs 120"]
    assert [row[2] for row in rows[1:6:2]] == [cell(*x) for x in r_paper["strata"]["curve"]]


def test_models_stand_side_by_side(birth_model):
    models = {"Alone": birth_model.refit("smoker"), "Full": birth_model}
    table = ol.report_table(models, per={"mother_weight_lb": 10}, overall=True)
    assert table.header == ["", "Events / total", "Alone", "Full"]
    assert table.rows[2] == ["Yes vs No", "30 / 74", "2.02 (1.08 to 3.78)", "2.89 (1.38 to 6.06)"]
    assert table.rows[7][:3] == ["overall p", "", ""]
    assert table.rows[7][3].startswith("p = 0.0")
    assert "Full: smoker, race and mother_weight_lb." in table.notes
    assert list(table.to_frame()["model"][:3]) == ["Alone", "Alone", "Full"]


def test_models_of_different_people_say_so_and_share_their_strata(adults):
    halves = [
        ol.fit("diabetes ~ obese * age", rows) for _, rows in adults.groupby("sex", observed=True)
    ]
    table = ol.report_table(halves, variables="obese")
    assert table.header == ["", "Model 1", "Model 2"]
    assert all(all(row) for row in table.rows)
    assert table.rows[-1][1:] == [f"{x.events.sum():,.0f} / {x.n:,}" for x in halves]
    assert "The models do not all describe the same observations." in table.notes


def test_mantel_haenszel_is_laid_out_under_its_strata(births, r_paper):
    roles = {"exposure": "smoker", "exposed": "Yes", "outcome": "low_birth_weight"}
    rows = ol.report_table(ol.mantel_haenszel(births, **roles, strata="race")).rows
    assert [row[2] for row in rows[1:4]] == [cell(*x) for x in r_paper["strata"]["crude_by_race"]]
    assert rows[4][:3] == ["pooled (Mantel-Haenszel)", "30 / 74 vs 29 / 115", "3.09 (1.49 to 6.39)"]
    assert rows[5] == ["p for homogeneity", "", "", f"{r_paper['homogeneity']['births'][2]:.2f}"]


def test_a_rewritten_label_is_shown_as_written(birth_model):
    results = ol.odds_ratios(birth_model).loc[[1]].assign(variable="Smoking", comparison="Ever")
    assert [row[0] for row in ol.report_table(results).rows] == ["Smoking", "Ever"]


def test_a_level_that_looks_like_a_label_is_not_parsed():
    arms = ["a vs b: c", "per 10 units × 2"]
    data = pd.DataFrame({"arm": arms, "k": [5, 9], "n": 20})
    table = ol.two_by_two(data, exposure="arm", exposed=arms[1], outcome="k", trials="n")
    model = ol.fit("k ~ arm", data, trials="n")
    assert ol.report_table(model, units={"arm": "mg"}).rows[2][0] == arms[1]
    assert ol.interpret(table) == ol.interpret(model)


def test_a_long_reference_is_named_once_unless_its_row_is_gone(adults):
    results = ol.odds_ratios(ol.fit("diabetes ~ education", adults))
    assert [row[0] for row in ol.report_table(results).rows[1:3]] == [
        "Less than 9th grade",
        "Some high school",
    ]
    assert ol.report_table(results[1:]).rows[1][0] == "Some high school vs Less than 9th grade"


def test_each_reason_for_a_blank_is_given_once():
    model = ol.fit("survived ~ travel_class * age_group + sex", ol.load("titanic"), trials="total")
    assert ol.report_table(model).notes[-1] == (
        "Not estimable: All of the 6 with travel_class = 1st and age_group = Child had the event. "
        "No row has travel_class = Crew and age_group = Child. "
        "All of the 24 with travel_class = 2nd and age_group = Child had the event."
    )


@pytest.mark.parametrize("ci", ["wald", "profile"])
def test_an_effect_that_the_formula_leaves_out_is_not_shown_as_an_estimate(births, r_paper, ci):
    data = births.assign(smoke=1 * (births["smoker"] == "Yes"))
    model = ol.fit("low_birth_weight ~ smoke + smoke:mother_age", data)
    table = ol.report_table(model, variables="mother_age", ci=ci)
    assert table.rows[1] == ["smoke = 0", "29 / 115", "not estimable", ""]
    assert "assumes no effect of mother_age (per 1 unit, at smoke = 0)" in " ".join(table.notes)
    assert table.to_frame()["estimate"][1] == pytest.approx(r_paper["strata"]["only_together"][0])


def test_no_one_is_counted_between_two_groups(adults):
    model = ol.fit("diabetes ~ sex * obese", adults)
    counted, between = ol.report_table(model, at={"obese": 0.5}, variables="sex").rows[1:3]
    assert (counted[0], between[:2]) == ("all", ["obese = 0.5", ""])


def test_a_trends_note_gives_each_level_its_own_score(birth_model):
    table = ol.report_table(birth_model, trend="race", reference={"race": "Black"})
    assert "scored Black = 2, White = 1, Other = 3." in " ".join(table.notes)


def test_a_trend_that_cannot_be_given_is_not_passed_over(births):
    model = ol.fit("low_birth_weight ~ C(mother_age // 15)", births)
    with pytest.raises(ValueError, match="make them a column"):
        ol.report_table(model, trend="mother_age")
    with pytest.raises(TypeError, match="trend= takes the names"):
        ol.report_table(model, trend=True)


def test_a_step_applies_to_the_models_that_have_a_slope(birth_model):
    models = [birth_model, birth_model.refit("ns(mother_weight_lb, 3)")]
    table = ol.report_table(models, {"mother_weight_lb": 10}, variables="mother_weight_lb")
    assert table.rows[1] == ["per 10 units", "59 / 189", "0.88 (0.77 to 0.99)", ""]
    with pytest.raises(ValueError, match="per= cannot apply"):
        ol.report_table(models[1:], {"mother_weight_lb": 10})


def test_a_test_follows_the_levels_of_every_model(birth_model, births):
    models = [birth_model, ol.fit("low_birth_weight ~ race", births, reference={"race": "Other"})]
    rows = ol.report_table(models, variables="race", overall=True).rows
    assert rows[-1][0] == "overall p"
