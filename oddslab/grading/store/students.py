"""One student, and their current work, as the record alone gives them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from oddslab.grading.intake import (
    PLAIN,
    Submission,
    known_ids,
    words,
)
from oddslab.grading.store.submissions import (
    Arrival,
    current_work,
    first_time,
    is_later,
)
from oddslab.tutor.samples import normalise_id


@dataclass(frozen=True)
class Student:
    """Who handed in what, and when.

    Attributes:
        id: nbgrader's student id. For someone who handed in, it depends on the download alone,
            so adding a roster later does not change it.
        work: Their current work, or None if they handed in nothing.
        ids: Every id by which the LMS or the roster knows them, in lower case.
        login_known: Whether `ids` should hold the id that they would type. If not, as with
            Canvas and no roster, a typed id that is not in `ids` means nothing.
        late, late_by: What the LMS says, if anything. It may give only the least and the most.
        extension: The instructor's, once `late` and `late_by` allow for it.
        feedback_name: The feedback's path in the LMS's bulk upload, without a suffix.
        replaces: Their other ids, whose work this takes the place of.
        documents: Whatever else they have handed in that may hold a written answer.
        doubts: Reasons for a person to confirm that this is the work to mark.
    """

    id: str
    name: str = ""
    work: Submission | None = None
    ids: frozenset[str] = frozenset()
    login_known: bool = False
    late: bool | None = None
    late_by: tuple[timedelta, timedelta] | None = None
    extension: timedelta = timedelta()
    submitted_at: datetime | None = None
    lms: str = PLAIN
    feedback_name: str = ""
    roster_row: int | None = None
    replaces: tuple[str, ...] = ()
    documents: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return self.name or self.id

    @property
    def all_ids(self) -> set[str]:
        return set(map(normalise_id, (self.id, *self.ids)))


def named(name: str, students: Iterable[Student]) -> list[Student]:
    """Whom an instructor may mean: by the id in grades.csv, or else by any other id or name."""
    wanted, parts = normalise_id(name), sorted(words(name)) or None
    found = [s for s in students if wanted in s.all_ids or parts == sorted(words(s.name))]
    return [student for student in found if student.id == name] or found


def in_utc(time: datetime | None) -> datetime | None:
    """A time as nbgrader keeps it: in UTC, without a zone."""
    return time.astimezone(UTC).replace(tzinfo=None) if time else None


def from_the_lms(arrivals: Sequence[Arrival]) -> Submission:
    """The submission that says most about its sender. One that came by e-mail says nothing."""
    return current_work([a for a in arrivals if a.submission.lms != PLAIN] or arrivals).submission


def student_from(student: str, arrivals: Sequence[Arrival]) -> Student:
    """The student who has these arrivals."""
    work, known = current_work(arrivals).submission, from_the_lms(arrivals)
    others = [a.submission for a in arrivals if a.submission.digest != work.digest]
    failed = [other for other in others if other.problem and is_later(other, work)]
    doubts = [work.doubt, *(later_attempt_failed(work, other) for other in failed)]
    doubts += [
        f"{described(work)} was graded as their latest work, but answers {work.answer_count} of "
        f"the questions, and {described(other)} answers {other.answer_count}."
        for other in others
        if work.digest and 2 * work.answer_count < other.answer_count and not is_later(other, work)
    ]
    notes = work.notes
    if rivals := [o for o in others if o.answered and (is_later(work, o) or is_later(o, work))]:
        notes += (
            f"More than one attempt was handed in. {described(work)} was graded because it was "
            f"handed in last. Not graded: {', '.join(dict.fromkeys(map(described, rivals)))}.",
        )
    return Student(
        student,
        known.name or ("" if student == known.sender else known.sender),
        work,
        known_ids([known.sender, known.login]),
        login_known=bool(known.login) and " " not in known.login,
        late=known.late if known is work else known.late or None,
        submitted_at=first_time(work, arrivals) or known.time,
        lms=known.lms,
        feedback_name=known.feedback_name,
        documents=tuple(dict.fromkeys(n for a in arrivals for n in a.submission.documents)),
        doubts=tuple(dict.fromkeys(filter(None, doubts))),
        notes=notes,
    )


def described(work: Submission) -> str:
    """A submission's name and any time, for a message."""
    return f"“{work.filename}”" + (f" of {work.time:%Y-%m-%d %H:%M}" if work.time else "")


def later_attempt_failed(work: Submission, later: Submission) -> str:
    return f"A later attempt could not be graded, so {described(work)} was. {later.problem}"
