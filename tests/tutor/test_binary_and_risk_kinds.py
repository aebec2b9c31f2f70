"""Make each slip for real, as a learner would, and see that it gets its own name."""

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import oddslab as ol
from oddslab.tutor import kinds as ask


def slip(question, answer):
    return question.judge(answer).mistake.id


@pytest.mark.parametrize(
    ("outcome", "family", "mistake"),
    [
        ("I(low_birth_weight == 1)", sm.families.Binomial, "fit-bool-outcome"),
        ("low_birth_weight", sm.families.Gaussian, "fit-gaussian"),
    ],
)
def test_a_faulty_fit_to_rows_is_named(outcome, family, mistake):
    births = ol.load("birth_weight")
    by_smoking = ask.groups(births, "smoker", outcome="low_birth_weight")
    question = ask.odds_ratio_from_new_outcome(by_smoking["Yes"], by_smoking["No"])
    fit = smf.glm(f"{outcome} ~ smoker", births, family=family()).fit()
    assert slip(question, np.exp(fit.params["smoker[T.Yes]"])) == mistake


def test_totals_as_the_second_column_are_named():
    counts = ol.load("titanic").query("total > 0")
    by_sex = ask.groups(counts, "sex", outcome="survived", trials="total")
    question = ask.odds_ratio_from_counts(by_sex["Female"], by_sex["Male"])
    fit = smf.glm("survived + total ~ sex", counts, family=sm.families.Binomial()).fit()
    assert slip(question, np.exp(fit.params["sex[T.Female]"])) == "fit-successes-totals"


def test_a_slip_in_the_new_risk_is_still_named_one_step_later():
    # Odds of 1 halve to 1/2, a risk of 1/3. Halving the risk itself gives 1/4.
    assert slip(ask.risk_difference_after(0.5, 0.5), 1 / 4 - 1 / 2) == "risk-times-or"
    assert slip(ask.number_needed_after(0.5, 0.5), 4) == "risk-times-or"
    assert slip(ask.risk_ratio_after(0.5, 0.5), 0.5) == "or-read-as-rr"
    assert ask.number_needed_after(0.5, 0.5).judge(6).credit == 1
