import json
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import oddslab as ol
from oddslab.tutor.answers import NotAttemptedError, WrongFormError, read_answer

SENTENCE = {"measure": ["odds", "log-odds"], "size": 1}


class EqualToEverything:
    def __eq__(self, other):
        return True


@pytest.mark.parametrize(
    "value",
    [
        1.5,
        np.float32(1.5),
        Fraction(3, 2),
        Decimal("1.5"),
        [1.5],
        np.array(1.5),
        np.array([[1.5]]),
        pd.Series({"sex": 1.5}, dtype="Float64"),
        pd.DataFrame({"estimate": [1.5]}),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_number_is_read_in_any_ordinary_form(value):
    assert read_answer(value, 1) == [1.5]


@pytest.mark.parametrize(
    ("value", "form", "advice"),
    [
        ("1.5 times", 1, "without quotes"),
        ("1,5", 1, "point for decimals"),
        (None, 1, "print"),
        (True, 1, "bool"),
        (1j, 1, "complex"),
        (float("nan"), 1, "nan"),
        (10**400, 1, "infinite"),
        ((1, 46), 1, "comma"),
        (pd.Series([1, 2, 3]), 1, "found 3"),
        ([1.2, ...], 2, "still there"),
        (EqualToEverything(), 1, "EqualToEverything"),
        (EqualToEverything(), ["a", "b"], "in quotes"),
        (pd.Series([0.5] * 600), 1, "mean"),
        ({"mesure": "odds", "size": 2}, SENTENCE, 'is called `.mesure.`. Write `"measure"`'),
        ("<0.001", 1, "is text"),
        ("e", ["a", "b"], "not one of the choices"),
        ({"measure": "odds", "size": ...}, SENTENCE, "still empty: size"),
        ({"measure": "ods", "size": 2}, SENTENCE, "measure"),
        ("odds", SENTENCE, "dictionary"),
    ],
)
def test_the_wrong_form_is_explained(value, form, advice):
    with pytest.raises(WrongFormError, match=advice):
        read_answer(value, form)


@pytest.mark.parametrize(
    ("value", "form"),
    [(..., 1), ([..., ...], 2), ("", ["a"]), ({"measure": ..., "size": ...}, SENTENCE)],
)
def test_a_stub_is_not_an_attempt(value, form):
    with pytest.raises(NotAttemptedError):
        read_answer(value, form)


def test_case_spaces_and_brackets_do_not_matter_in_a_choice():
    assert read_answer(" (B) ", ["a", "b"]) == "b"
    assert read_answer({"measure": "Log odds", "size": 2}, SENTENCE)["measure"] == "log-odds"


ANYTHING = st.recursive(
    st.none()
    | st.floats()
    | st.integers()
    | st.sampled_from(["a", "odds", "", True, "7", "5%", "p < .01"]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["measure", "size"]), inner),
    max_leaves=4,
)


@given(ANYTHING)
def test_anything_is_either_refused_or_survives_the_trip_to_the_grader(value):
    for form in (1, 2, "p-value", ["a", "b"], SENTENCE):
        try:
            plain = read_answer(value, form)
        except (NotAttemptedError, WrongFormError):
            continue
        assert read_answer(json.loads(json.dumps(plain, allow_nan=False)), form) == plain


def test_our_own_table_is_read_as_its_four_cells():
    table = ol.TwoByTwo(exposed=(7, 10), unexposed=(4, 12))
    assert read_answer(table, 4) == [7, 3, 4, 8]


def test_the_courses_own_results_are_read_where_the_meaning_is_plain():
    # 7 of 10 against 3 of 10: 49/9, with Woolf's limits and G = 4 × (7 log 1.4 + 3 log 0.6).
    counts = pd.DataFrame({"arm": ["a", "b"], "cured": [3, 7], "total": [10, 10]})
    model = ol.fit("cured ~ arm", counts, trials="total")
    results = [
        ol.TwoByTwo(exposed=(7, 10), unexposed=(3, 10)).odds_ratio(),
        ol.contrast(model, {"arm": "b"}, {"arm": "a"}),
        ol.odds_ratios(model),
        ol.odds_ratios(model).iloc[-1],
    ]
    for result in results:
        assert read_answer(result, 1) == pytest.approx([49 / 9])
        assert read_answer(result, 2) == pytest.approx([0.8041, 36.87], rel=1e-3)
        assert read_answer(result, "p-value") == pytest.approx([0.0825], rel=1e-2)
    test = ol.likelihood_ratio_test(model.refit("1"), model)
    assert read_answer(test, 1) == pytest.approx([3.2913], rel=1e-4)


def test_a_table_of_several_results_is_not_guessed_at():
    model = ol.fit("high_risk ~ education", ol.load("framingham_counts"), trials="total")
    with pytest.raises(WrongFormError, match="has 3 results"):
        read_answer(ol.odds_ratios(model), 1)


@pytest.mark.parametrize(
    ("value", "form", "read"),
    [
        (" 7 ", 1, [7]),
        ("−0.5", 1, [-0.5]),
        ({"upper": 3, "Lower": 2}, 2, [2, 3]),
        (pd.Series({"upper": 3, "lower": 2}), 2, [2, 3]),
        ("P < .001", "p-value", "<0.001"),
        (
            "nothing held constant",
            ["holding age constant", "with nothing held constant"],
            "with nothing held constant",
        ),
        ("1", ["-1", "1"], "1"),
        ("−1", ["-1", "1"], "-1"),
        ("0.5", ["5", "0.5", ".5"], "0.5"),
        ("A", ["a", "A"], "A"),
    ],
)
def test_other_ways_of_writing_an_answer(value, form, read):
    assert read_answer(value, form) == read
