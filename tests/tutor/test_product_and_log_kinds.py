"""Slips with product terms and logs, each against the fit that a learner who made it would run."""

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import oddslab as ol
from oddslab.tutor import kinds as ask

BEETLES = ol.load("insecticide").assign(alive=lambda rows: rows["total"] - rows["deaths"])
BEETLES["spray"] = BEETLES["insecticide"].cat.reorder_categories(["g-BHC", "DDT", "both"])
BOTH, PRODUCT = "spray[T.both]", "spray[T.both]:deposit"


def glm(predictors):
    return smf.glm(f"deaths + alive ~ {predictors}", BEETLES, family=sm.families.Binomial()).fit()


def limits(predictors, row):
    return np.exp(glm(predictors).conf_int().loc[row])


def compare(predictors, variable, a, b, **at):
    model = ol.fit(f"deaths ~ {predictors}", BEETLES, trials="total")
    return ask.compare(model, variable, a, b, at=at)


def mixture(deposit):
    return compare("spray * deposit", "spray", "both", "g-BHC", deposit=deposit)


def diagnosis(question, answer):
    verdict = question.judge(answer)
    return "right" if verdict.credit == 1 else verdict.mistake.id


@pytest.mark.parametrize(
    ("predictors", "row", "expected"),
    [
        ("spray * I(deposit - 5)", BOTH, "right"),
        ("spray * deposit", BOTH, "int-main-only"),
        ("spray * deposit", PRODUCT, "int-term-only"),
        ("spray * I(deposit / 5)", "spray[T.both]:I(deposit / 5)", "int-main-dropped"),
        ("spray * I(deposit - 1)", BOTH, "int-forgot-x"),
        ("spray + deposit", BOTH, "int-left-out"),
    ],
)
def test_a_slip_is_named_in_an_odds_ratio_and_in_its_interval(predictors, row, expected):
    ends = limits(predictors, row)
    assert diagnosis(ask.interval(mixture(5)), ends) == expected
    assert diagnosis(ask.odds_ratio(mixture(5)), np.sqrt(ends.prod())) == expected


def test_a_product_term_added_at_the_reference_is_named():
    pair = compare("spray * deposit", "deposit", 3, 2, spray="g-BHC")
    ends = limits("insecticide * deposit", "deposit")  # DDT is this fit's reference.
    assert diagnosis(ask.interval(pair), ends) == "int-at-reference"
    assert diagnosis(ask.odds_ratio(pair), 1.617) == "int-at-reference"
    assert diagnosis(ask.odds_ratio(pair), 1.804) == "int-left-out"


def test_a_ratio_of_odds_ratios_is_the_product_row():
    ratio = ask.ratio_of_odds_ratios(mixture(8), mixture(2))
    answers = {"right": 65.80 / 7.142, "ror-difference": 65.80 - 7.142, "k-ignored": 1.448}
    assert [diagnosis(ratio, answer) for answer in answers.values()] == list(answers)
    interval = ask.ratio_of_odds_ratios_interval(mixture(3), mixture(2))
    assert diagnosis(interval, limits("spray * deposit", PRODUCT)) == "right"


@pytest.mark.parametrize("function", ["log", "log2", "log10"])
def test_a_doubling_is_the_same_in_any_base_and_its_slips_follow_the_base(function):
    question = ask.interval(compare(f"{function}(deposit)", "deposit", 2, 1))
    column = f"np.{function}(deposit)"
    assert diagnosis(question, limits("np.log2(deposit)", "np.log2(deposit)")) == "right"
    assert diagnosis(question, limits("deposit", "deposit")) == "log-not-taken"
    as_printed = "right" if function == "log2" else "log-unit-or"
    assert diagnosis(question, limits(column, column)) == as_printed
