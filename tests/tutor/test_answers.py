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
        ("1.5", 1, "without quotes"),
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
        (ol.TwoByTwo(exposed=(7, 10), unexposed=(3, 10)).odds_ratio(), 1, "estimate"),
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
    st.none() | st.floats() | st.integers() | st.sampled_from(["a", "odds", "", True]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["measure", "size"]), inner),
    max_leaves=4,
)


@given(ANYTHING)
def test_anything_is_either_refused_or_survives_the_trip_to_the_grader(value):
    for form in (1, 2, ["a", "b"], SENTENCE):
        try:
            plain = read_answer(value, form)
        except (NotAttemptedError, WrongFormError):
            continue
        assert read_answer(json.loads(json.dumps(plain, allow_nan=False)), form) == plain


def test_our_own_table_is_read_as_its_four_cells():
    table = ol.TwoByTwo(exposed=(7, 10), unexposed=(4, 12))
    assert read_answer(table, 4) == [7, 3, 4, 8]


def test_a_whole_table_of_results_is_named_as_one():
    table = pd.DataFrame({"comparison": ["age: 75 vs 65"], "estimate": [0.78], "conf_low": [0.72]})
    with pytest.raises(WrongFormError, match="table of results"):
        read_answer(table, 1)
