"""What the instructor has decided about particular students, with who decided it and when."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from oddslab.grading.course import Course, CourseError, read_json, signature, write_json
from oddslab.grading.editions import load_editions
from oddslab.grading.gradebook import open_book
from oddslab.grading.records import Record, read_class, read_record, recorded_students
from oddslab.tutor.samples import normalise_id


@dataclass(frozen=True)
class Decisions:
    accepted: dict[str, dict[str, Any]] = field(default_factory=dict)
    excused: dict[str, dict[str, Any]] = field(default_factory=dict)

    def accepts(self, student: str, record: Record) -> bool:
        """An acceptance lapses if the student hands in again with another id or a new doubt."""
        accepted = self.accepted.get(student, {})
        return accepted.get("id") == record.typed_id and set(record.doubts) <= {*accepted["doubts"]}


def read_decisions(course: Course, homework: str) -> Decisions:
    return Decisions(**read_json(_path(course, homework), {}))


def accept(course: Course, homework: str, students: Iterable[str]) -> None:
    """Let held results stand."""
    with course.locked():
        decisions = read_decisions(course, homework)
        for student in _find(course, homework, students):
            record = read_record(course, homework, student)
            decisions.accepted[student] = {
                "id": record.typed_id,
                "doubts": record.doubts,
            } | signature()
        write_json(_path(course, homework), asdict(decisions))


def excuse(course: Course, homework: str, students: Iterable[str]) -> None:
    """Waive the late penalty."""
    with course.locked():
        decisions = read_decisions(course, homework)
        decisions.excused.update(dict.fromkeys(_find(course, homework, students), signature()))
        write_json(_path(course, homework), asdict(decisions))


def award(course: Course, homework: str, question: str, marks: float) -> int:
    """Give marks, as if by hand, to all who weren't asked a question, or on whom it failed."""
    course.require(homework)
    editions = load_editions(course, homework)
    items = editions[-1].items if editions else {}
    if question not in items:
        raise CourseError(f"{homework} has no question {question!r}. It has {', '.join(items)}.")
    item, count = items[question], 0
    if not 0 <= marks <= item.points:
        raise CourseError(f"{question} is worth {item.points:g}, so it can't be given {marks:g}.")
    with course.locked(), open_book(course, homework) as book:
        for student, entry in book.entries().items():
            answer = read_record(course, homework, student).answers.get(question)
            is_unjudged = answer and answer.verdict and answer.credit is None
            if is_unjudged and entry.marks[item.grade_id].manual is None:
                book.enter(student, item.grade_id, marks)
                count += 1
    return count


def _find(course: Course, homework: str, names: Iterable[str]) -> list[str]:
    """Students by their id in grades.csv, or by any id or name that only one of them has."""
    course.require(homework)
    graded, known = recorded_students(course, homework), read_class(course, homework)
    aliases = {
        student: {
            student,
            *((known[student].name, *known[student].ids) if student in known else ()),
        }
        for student in graded
    }
    found = []
    for name in names:
        matches = [s for s in graded if normalise_id(name) in map(normalise_id, aliases[s])]
        if name not in graded and len(matches) != 1:
            raise CourseError(
                f"{name!r} matches {len(matches)} students graded for {homework}. Use the "
                f"student_id column of results/{homework}/grades.csv. Nothing was changed."
            )
        found.append(name if name in graded else matches[0])
    return found


def _path(course: Course, homework: str) -> Path:
    return course.records(homework) / "decisions.json"
