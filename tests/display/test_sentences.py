import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st

import oddslab as ol

FORBIDDEN = re.compile(
    r"times (higher|lower|more|less|greater)|likel(y|ihood)|chance|caus|effect|leads? to|"
    r"(in|de)creas|reduc|rais|protect|signific|\bnan\b"
)
SMOKING = (
    "smoker = Yes are 2.02 times the odds for smoker = No (95% confidence interval 1.08 to 3.78"
)


def test_a_model_and_a_table_give_the_same_sentence(births):
    expected = f"The estimated odds of low_birth_weight = 1 for {SMOKING}, Wald; n = 189)."
    table = ol.two_by_two(births, exposure="smoker", exposed="Yes", outcome="low_birth_weight")
    assert ol.interpret(ol.fit("low_birth_weight ~ smoker", births)) == expected
    assert ol.interpret(table.odds_ratio()) == expected


def test_a_statsmodels_result_is_read_too(births):
    assert SMOKING in ol.interpret(smf.logit("low_birth_weight ~ smoker", births).fit(disp=0))


def test_the_other_event_is_named_and_inverts_the_ratio(births):
    said = ol.interpret(ol.fit("low_birth_weight ~ smoker", births, event=0))
    assert "odds of low_birth_weight = 0 for smoker = Yes are 0.49 times" in said


@pytest.mark.parametrize(
    ("per", "top", "bottom"), [(10, "higher", "lower"), (-10, "lower", "higher")]
)
def test_a_slope_has_its_unit_direction_and_adjustment(birth_model, births, per, top, bottom):
    name = "mother_weight_lb"
    ratio = np.exp(per * smf.logit(birth_model.formula, births).fit(disp=0).params[name])
    labels = {name: "weight", "low_birth_weight": "a small baby"}
    said = ol.interpret(birth_model, name, per={name: per}, labels=labels, units={name: "lb"})
    assert said.startswith(
        "Comparing values of weight 10 lb apart, holding smoker and race constant"
    )
    size = re.search(
        rf"odds of a small baby at the {top} value are (\S+) times the odds at the {bottom} ", said
    )
    assert float(size[1]) == pytest.approx(ratio, abs=0.005)


def test_rows_of_an_interaction_say_what_they_are(beetle_model):
    assert ol.interpret(beetle_model, 0).startswith("The reference group is insecticide = DDT")
    assert ol.interpret(beetle_model, 1).startswith("At deposit = 1, the estimated odds")
    assert "deposit in the ratio 2 to 1, at insecticide = DDT," in ol.interpret(beetle_model, 3)
    assert ol.interpret(beetle_model, 4).endswith("this is a ratio of odds ratios.")


def test_a_contrast_names_both_people_and_where(beetle_model):
    at = {"insecticide": ["DDT", "both"]}
    results = ol.contrast(beetle_model, {"deposit": 4}, {"deposit": 2}, at=at, ci="profile")
    said = ol.interpret(results.iloc[1])
    assert said.startswith(
        "At insecticide = both, the estimated odds of deaths for deposit = 4 are"
    )
    assert "times the odds for deposit = 2" in said
    assert "profile" in said


@given(st.permutations(range(6)))
def test_a_sentence_follows_its_row_through_sorting_and_renumbering(birth_model, order):
    results = ol.odds_ratios(birth_model)
    shuffled = results.iloc[order].reset_index(drop=True)
    assert ol.interpret(shuffled, 0) == ol.interpret(results, order[0])


def test_rows_that_lost_their_meaning_are_refused(birth_model):
    results = ol.odds_ratios(birth_model)
    for changed in (results.assign(comparison="No vs Yes"), results.drop(columns="changes")):
        with pytest.raises(ValueError, match="no longer says what it compares"):
            ol.interpret(changed)


@pytest.mark.parametrize("kind", ["csv", "parquet", "pickle"])
def test_rows_keep_their_meaning_when_joined_and_saved(
    beetle_model, matched_model, standardised, kind, tmp_path
):
    parts = [ol.odds_ratios(beetle_model), ol.odds_ratios(matched_model), standardised]
    getattr(pd.concat(parts, ignore_index=True), f"to_{kind}")(tmp_path / "results")
    read = getattr(pd, f"read_{kind}")(tmp_path / "results")
    assert ol.interpret(read) == "\n".join(map(ol.interpret, parts))


def test_special_fits_say_how_they_were_made(firth_model, matched_model, cluster_model):
    assert "are 18.71 times the odds" in ol.interpret(firth_model, 1)
    assert "penalised profile" in ol.interpret(firth_model, 1)
    assert re.search("within matched sets.* are 7.29 times", ol.interpret(matched_model, 0))
    assert "cluster-robust (83 clusters)" in ol.interpret(cluster_model, 0)


def test_standardised_risks_are_not_called_odds(standardised):
    risk, reference, difference, ratio, marginal = ol.interpret(standardised).splitlines()
    assert "arm = Indomethacin is 9.01%" in risk
    assert "arm = Placebo is 17.2%" in reference
    assert "is -8.17 percentage points" in difference
    assert "is 0.52 times the risk with everyone at arm = Placebo" in ratio
    assert "are 0.48 times the odds" in marginal
    assert "odds" not in risk + reference + difference + ratio
    assert "constant" not in marginal


def test_no_sentence_overstates(births, birth_model, beetle_model, standardised):
    both = {"smoker": "Yes", "hypertension": "Yes"}
    joint = ol.fit("low_birth_weight ~ smoker * hypertension + ns(mother_age, 2)", births)
    triple = ol.fit("low_birth_weight ~ smoker * mother_age * log(mother_weight_lb)", births)
    table = ol.TwoByTwo((30, 74), (29, 115))
    sources = [
        *(birth_model, beetle_model, standardised, joint, triple),
        ol.additive_interaction(joint, both, dict.fromkeys(both, "No")),
        *(table.risk_ratio(), table.risk_difference(), table.conditional_odds_ratio()),
        ol.odds_ratio_from_coefficient(0.05, 0.01, per=10),
    ]
    for sentence in "\n".join(map(ol.interpret, sources)).splitlines():
        assert not FORBIDDEN.search(sentence), sentence
        assert "95% confidence interval" in sentence or sentence.startswith("No single odds ratio")


def test_an_infinite_estimate_is_not_a_multiple():
    said = ol.interpret(ol.TwoByTwo((5, 5), (3, 9)).odds_ratio("exact"))
    assert "times" not in said
    assert "A cell is zero" in said


def test_mistaken_arguments_are_explained(birth_model):
    with pytest.raises(ValueError, match="Did you mean 'smoker'"):
        ol.interpret(birth_model, "smokes")
    with pytest.raises(TypeError, match=r"A bare number, 2\.1,"):
        ol.interpret(2.1)
    with pytest.raises(ValueError, match="have no rows"):
        ol.interpret(ol.odds_ratios(birth_model).query("variable == 'age'"))


def test_a_value_outside_the_data_is_pointed_out(births, beetle_model):
    assert ol.interpret(beetle_model, 1).endswith("The data do not reach deposit = 1.")
    inside, beyond = (
        ol.interpret(
            ol.contrast(beetle_model, {"deposit": x}, {"deposit": 2}, {"insecticide": "DDT"})
        )
        for x in (8, 9)
    )
    assert "do not reach" not in inside
    assert beyond.endswith("The data do not reach deposit = 9.")
    rooted = ol.fit("low_birth_weight ~ smoker * sqrt(mother_age)", births)
    assert ol.interpret(rooted, 1).endswith("The data do not reach sqrt(mother_age) = 0.")
