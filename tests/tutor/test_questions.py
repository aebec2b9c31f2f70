import pytest
from hypothesis import given
from hypothesis import strategies as st

from oddslab.tutor import kinds as ask
from oddslab.tutor.verdicts import Outcome

WOMEN, MEN = ask.Group(1253, 3056), ask.Group(899, 2791)
OBESITY = ask.table_odds_ratio(WOMEN, MEN)
SENTENCE = ask.odds_ratio_sentence(OBESITY, outcome="obesity", group="women", reference="men")
GOOD_SENTENCE = {
    "adjustment": "with nothing held constant",
    "direction": "higher",
    "measure": "odds",
    "reference": "men",
    "size": 1.46,
    "claim": "association only",
}


@pytest.mark.parametrize(
    ("answer", "outcome", "credit"),
    [
        (1.46257042, Outcome.RIGHT, 1),
        (1.463, Outcome.RIGHT, 1),
        (1.46, Outcome.RIGHT, 1),
        (1.461, Outcome.RIGHT, 1),
        (1.46012345678, Outcome.OTHER, 0),
        (1.47, Outcome.ROUNDED_EARLY, 0.5),
        (1.52, Outcome.OTHER, 0),
        (0.69 / 0.48, Outcome.ROUNDED_EARLY, 0.5),
        (1.5, Outcome.ROUNDED_EARLY, 0.5),
        (0.684, Outcome.MISTAKE, 0),
        ("1.46 times", Outcome.WRONG_FORM, 0),
        (..., Outcome.NOT_ATTEMPTED, 0),
    ],
)
def test_verdicts(answer, outcome, credit):
    verdict = OBESITY.judge(answer)
    assert (verdict.outcome, verdict.credit) == (outcome, credit)
    assert "1.46" not in verdict.message or outcome == Outcome.WRONG_FORM


@given(st.floats(1e-6, 1e6), st.integers(3, 12), st.sampled_from([1, -1]))
def test_three_or_more_figures_are_right_and_one_per_cent_off_is_not(size, figures, sign):
    question = ask.Numeric(sign * size)
    assert question.judge(float(f"{sign * size:.{figures}g}")).outcome == Outcome.RIGHT
    assert question.judge(sign * size * 1.0101010101).outcome != Outcome.RIGHT


def test_a_count_has_no_tolerance():
    assert ask.Numeric(1803, exact=True).judge(1803).credit == 1
    assert [ask.Numeric(1803, exact=True).judge(near).credit for near in (1804, 1800)] == [0, 0]


def test_guessing_no_association_earns_nothing():
    assert ask.Numeric(1.04).judge(1).credit == 0


def test_an_impossible_value_gets_a_reminder():
    assert "can't be negative" in OBESITY.judge(-3).message


def test_a_sentence_names_the_wrong_slot_and_its_mistake():
    assert SENTENCE.judge(GOOD_SENTENCE).outcome == Outcome.RIGHT
    verdict = SENTENCE.judge(GOOD_SENTENCE | {"measure": "risk", "claim": "cause and effect"})
    assert (verdict.mistake.id, verdict.credit) == ("say-likely", pytest.approx(4 / 6))
    assert "**measure**" in verdict.message and "**claim**" in verdict.message


def test_a_sentence_follows_the_direction_of_the_sample_and_keeps_its_options():
    reverse = ask.table_odds_ratio(MEN, WOMEN)
    other = ask.odds_ratio_sentence(reverse, outcome="obesity", group="women", reference="men")
    assert other.judge(GOOD_SENTENCE | {"direction": "lower", "size": 0.68}).credit == 1
    assert other.form == SENTENCE.form


def test_a_choice_needs_one_right_option():
    with pytest.raises(ValueError, match="Exactly one"):
        ask.Choice({"Yes": ask.RIGHT, "No": ask.RIGHT})


def test_limits_rounded_to_two_decimals_are_told_to_keep_more_figures():
    limits = ask.Numeric([0.961762, 1.7758])
    assert limits.judge([0.96, 1.78]).outcome == Outcome.ROUNDED_EARLY
    assert limits.judge([0.96, 1.87]).outcome == Outcome.OTHER


def test_a_slip_worked_from_rounded_figures_is_still_named():
    for risk_ratio in (0.41 / 0.32, 0.41 / 0.322, 0.41 / 0.3221, 0.410 / (899 / 2791)):
        assert OBESITY.judge(risk_ratio).mistake.id == "or-is-rr"
