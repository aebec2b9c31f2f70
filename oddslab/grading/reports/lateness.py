"""How late work was, and what that costs."""

import math
from dataclasses import replace
from datetime import datetime, timedelta

from oddslab.grading.course import LatePolicy
from oddslab.grading.store.students import Student, in_utc

_ON_TIME = timedelta()
# All that Canvas's "late" says.
_ANY_LATENESS = (timedelta.resolution, timedelta(days=10_000))


def with_lateness(
    student: Student, due: datetime | None, given: timedelta | None, extension: timedelta
) -> tuple[Student, tuple[timedelta, timedelta]]:
    """The student with their lateness filled in, and the least and the most that it can be.

    The instructor's word comes first, then the LMS's, which knows its own extensions, and then
    the gradebook's due date.
    """
    time = in_utc(student.submitted_at)
    if given is not None:
        span = (given, given)
    elif student.late is not None:
        span = (student.late_by or _ANY_LATENESS) if student.late else (_ON_TIME, _ON_TIME)
    elif due and time:
        span = (time - due, time - due)
    else:
        return student, (_ON_TIME, _ON_TIME)
    least, most = (max(length - extension, _ON_TIME) for length in span)
    late = True if least else None if most else False
    late_by = (least, most) if late and span != _ANY_LATENESS else None
    return replace(student, late=late, late_by=late_by, extension=extension), (least, most)


def penalty(policy: LatePolicy, late_by: timedelta, earned: float, max_score: float) -> float:
    """The marks to take off, which are never more than were earned."""
    days = math.ceil(late_by / timedelta(days=1))
    percent = min(days * policy.percent_per_day, policy.most_percent)
    return max(min(max_score * percent / 100, earned), 0.0)
