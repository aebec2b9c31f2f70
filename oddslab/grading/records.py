"""What is remembered about each student's homework, beside the marks in the gradebook."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import Any

from oddslab.grading.course import Course, read_json, write_json
from oddslab.grading.results import Student
from oddslab.tutor.mistakes import Mistake
from oddslab.tutor.verdicts import Outcome, Verdict


@dataclass(frozen=True)
class Answer:
    """`credit` is None when a person has to mark it. `digest` changes when the work does."""

    text: str
    digest: str
    credit: float | None
    verdict: Verdict | None = None

    def marks(self, points: float) -> float | None:
        return None if self.credit is None else self.credit * points


@dataclass(frozen=True)
class Record:
    """One grading of one submission.

    Attributes:
        fingerprint: Of all that the marks depend on. Empty while they can't be relied on.
        typed_id: The id whose sample the answers were marked on.
        doubts: Reasons to hold the result until the instructor accepts it.
        outdated: For each mark entered by hand on work that has changed since, the digest of
            the work that was marked, and the mark.
    """

    fingerprint: str = ""
    typed_id: str = ""
    answers: dict[str, Answer] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    student_notes: list[str] = field(default_factory=list)
    outdated: dict[str, tuple[str, float]] = field(default_factory=dict)


def read_record(course: Course, homework: str, student: str) -> Record:
    saved = read_json(_path(course, homework, student), {})
    answers = {name: _answer(**fields) for name, fields in saved.get("answers", {}).items()}
    return Record(**saved | {"answers": answers})


def write_record(course: Course, homework: str, student: str, record: Record) -> None:
    write_json(_path(course, homework, student), asdict(record))


def recorded_students(course: Course, homework: str) -> list[str]:
    return sorted(path.stem for path in course.records(homework).glob("students/*.json"))


def _path(course: Course, homework: str, student: str) -> Path:
    return course.records(homework) / "students" / f"{student}.json"


def _answer(verdict: dict[str, Any] | None, **fields: Any) -> Answer:
    if verdict is None:
        return Answer(**fields)
    mistake = Mistake(**verdict["mistake"]) if verdict["mistake"] else None
    return Answer(
        **fields, verdict=Verdict(Outcome(verdict["outcome"]), verdict["message"], mistake)
    )


def write_class(course: Course, homework: str, students: Iterable[Student]) -> None:
    """Keep what the LMS and the roster said, for nbgrader's own commands, which see neither."""
    known = {
        student.id: {
            "name": student.name,
            "ids": sorted(student.ids),
            "late": student.late,
            "seconds_late": student.late_by.total_seconds() if student.late_by else None,
        }
        for student in students
    }
    write_json(course.records(homework) / "class.json", known)


def read_class(course: Course, homework: str) -> dict[str, Student]:
    return {
        student: Student(
            student,
            name=known["name"],
            ids=frozenset(known["ids"]),
            late=known["late"],
            late_by=timedelta(seconds=known["seconds_late"]) if known["seconds_late"] else None,
        )
        for student, known in read_json(course.records(homework) / "class.json", {}).items()
    }
