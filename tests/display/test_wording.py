import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oddslab.display.wording import event_of, limits, number, p_value


@pytest.mark.parametrize(
    ("value", "written"),
    [
        (2.0219, "2.02"),
        (18.71, "18.7"),
        (1234.6, "1,235"),
        (0.00551, "0.0055"),
        (0.05, "0.050"),
        (8.1e10, "8.1e+10"),
        (-0.594, "-0.59"),
        (0, "0"),
        (np.inf, "∞"),
    ],
)
def test_numbers_keep_two_or_three_figures(value, written):
    assert number(value) == written


@given(st.floats(-40, 40))
def test_a_written_ratio_is_within_five_percent_and_never_zero(log_ratio):
    ratio = np.exp(log_ratio)
    assert float(number(ratio).replace(",", "")) == pytest.approx(ratio, rel=0.05, abs=0)


def test_limits_gain_decimals_until_they_differ():
    assert limits(1.00021, 1.00012, 1.00033) == ["1.0002", "1.0001", "1.0003"]


@pytest.mark.parametrize(
    ("values", "written"),
    [
        ((0.9822, 0.9691, 0.9954), ["0.982", "0.969", "0.995"]),
        ((0.8823, 0.7785, 0.99989), ["0.8823", "0.7785", "0.9999"]),
        ((5.758, 1.782, 18.599), ["5.76", "1.78", "18.60"]),
        ((0.59, 0.059, 5.91), ["0.59", "0.06", "5.91"]),
        ((0.026, 0.0051, 0.131), ["0.026", "0.005", "0.131"]),
        ((45.31, 12.04, 170.2), ["45.3", "12.0", "170.2"]),
        ((2.5, 0, np.inf), ["2.50", "0", "∞"]),
    ],
)
def test_a_cell_has_even_decimals_and_no_limit_is_rounded_onto_one(values, written):
    assert limits(*values) == written


@given(st.floats(-4, 4), st.floats(0.001, 4))
def test_any_cell_has_even_decimals_and_three_different_numbers(log_ratio, reach):
    written = limits(*np.exp([log_ratio, log_ratio - reach, log_ratio + reach]))
    assert len({len(text.partition(".")[2]) for text in written}) == 1
    estimate, low, high = (float(text.replace(",", "")) for text in written)
    assert 0 < low < estimate < high


def test_p_values_are_never_zero_or_one():
    written = [p_value(p) for p in (1e-30, 0.0496, 0.0998, 0.234, 1, np.nan)]
    assert written == ["<0.001", "0.050", "0.10", "0.23", ">0.99", ""]


def test_a_label_never_hides_that_the_event_is_no():
    labels = {"dm": "diabetes"}
    assert event_of("dm", "Yes", labels) == "diabetes"
    assert event_of("dm", "No", labels) == "diabetes = No"
    assert event_of("dm", 0, labels) == "diabetes = 0"
