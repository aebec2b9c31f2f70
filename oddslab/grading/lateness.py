"""What handing in late costs."""

import math
from dataclasses import asdict, dataclass
from datetime import timedelta

from oddslab.grading.results import Student


@dataclass(frozen=True)
class LatePolicy:
    """Percentages of the homework's points. A day that has begun counts in full."""

    percent_per_day: float = 0
    most_percent: float = 100

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if not isinstance(value, int | float) or not 0 <= value <= 100:
                raise ValueError(f"{name} is {value!r}. Give a number from 0 to 100")

    def penalty(self, student: Student, earned: float, max_score: float) -> float:
        if not student.late:
            return 0.0
        # Canvas says that work is late, but not how late.
        days = math.ceil(student.late_by / timedelta(days=1)) if student.late_by else 1
        percent = min(days * self.percent_per_day, self.most_percent)
        return max(min(max_score * percent / 100, earned), 0.0)
