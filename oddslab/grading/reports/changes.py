"""Whose marks have changed since the results were last written, and why."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct

from oddslab.grading.course import Course
from oddslab.grading.files import read_json, write_json
from oddslab.grading.reports.results import QuestionResult, StudentResult, format_marks


class Reported(Struct, frozen=True):
    """One student's known marks, as the results last gave them."""

    work: str
    marks: dict[str, float]
    penalty: float

    @property
    def total(self) -> float:
        return sum(self.marks.values()) - self.penalty


@dataclass(frozen=True)
class MarkChange:
    result: StudentResult
    description: str


def find_changes(
    before: Mapping[str, Reported], results: Iterable[StudentResult]
) -> list[MarkChange]:
    """Each student whose marks differ from `before`. A first mark on an answer is no change."""
    changes = []
    for result in results:
        ids = (result.student.id, *result.student.replaces)
        old, new = next((before[id_] for id_ in ids if id_ in before), None), _reported(result)
        if old and (reasons := list(_reasons(old, new, result))):
            way = "Rose" if new.total > old.total else "Fell" if new.total < old.total else "Went"
            totals = f"{way} from {format_marks(old.total)} to {format_marks(new.total)}"
            so_far = " so far" if result.score is None else ""
            changes.append(MarkChange(result, f"{totals}{so_far}: {'; '.join(reasons)}."))
    return changes


def _reasons(old: Reported, new: Reported, result: StudentResult) -> Iterator[str]:
    questions = {question.item.name: question for question in result.questions}
    changed = defaultdict(list)
    for name, marks in old.marks.items():
        if marks != new.marks.get(name):
            reason = "new work" if old.work != new.work else _reason(questions.get(name))
            changed[reason].append(name)
    for reason, names in changed.items():
        yield f"{reason} ({', '.join(names)})"
    if old.penalty != new.penalty and old.marks.keys() == new.marks.keys():
        yield f"a late penalty of {format_marks(new.penalty)}, not {format_marks(old.penalty)}"


def _reason(question: QuestionResult | None) -> str:
    if question is None:
        return "no longer graded"
    if question.marks is None:
        return "now held"
    if question.is_marked_by_hand:
        return "changed by a marker"
    return "followed through" if question.answer.follows else "graded again"


def read_reported(course: Course, homework: str) -> dict[str, Reported]:
    return read_json(_path(course, homework), dict[str, Reported], {})


def write_reported(course: Course, homework: str, results: Iterable[StudentResult]) -> None:
    reported = {result.student.id: _reported(result) for result in results if result.questions}
    write_json(_path(course, homework), reported)


def _reported(result: StudentResult) -> Reported:
    marks = {q.item.name: q.marks for q in result.questions if q.marks is not None}
    work = result.student.work
    return Reported(work.digest if work else "", marks, result.penalty)


def _path(course: Course, homework: str) -> Path:
    return course.records(homework) / "reported.json"
