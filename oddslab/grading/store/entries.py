"""What the gradebook holds of a student, as plain values that load no nbgrader."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta


@dataclass(frozen=True)
class Mark:
    """One question's row. `queued` is Formgrader's "needs manual grade"."""

    auto: float | None = None
    manual: float | None = None
    extra: float | None = None
    queued: bool = True


@dataclass
class Entry:
    """One student's rows. As everywhere in the gradebook, times are in UTC, without a zone."""

    time: datetime | None = None
    extension: timedelta | None = None
    penalty: float = 0
    is_named: bool = False
    marks: dict[str, Mark] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
