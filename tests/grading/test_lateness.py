from datetime import timedelta

import pytest

from oddslab.grading.lateness import LatePolicy
from oddslab.grading.results import Student


@pytest.mark.parametrize(
    ("late", "hours", "earned", "penalty"),
    [
        (False, None, 20, 0),
        (None, None, 20, 0),
        (True, None, 20, 2),
        (True, 24, 20, 2),
        (True, 25, 20, 4),
        (True, 500, 20, 10),
        (True, 500, 3, 3),
    ],
)
def test_ten_percent_a_day_up_to_half_and_never_below_zero(late, hours, earned, penalty):
    student = Student("ada", late=late, late_by=timedelta(hours=hours) if hours else None)
    assert LatePolicy(10, 50).penalty(student, earned, max_score=20) == penalty
