"""Each student's result, from the autograder's record and what people have entered or decided."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import timedelta

from oddslab.grading.decisions import read_decisions
from oddslab.grading.editions import Item
from oddslab.grading.gradebook import Entry
from oddslab.grading.grader import Grader, is_outdated
from oddslab.grading.lms.text import quoted
from oddslab.grading.records import Record
from oddslab.grading.results import (
    TO_MARK,
    QuestionResult,
    Status,
    Student,
    StudentResult,
    format_marks,
)
from oddslab.tutor.samples import normalise_id


class Tally:
    """`students` is the whole class, and `records` has those whose work was graded."""

    def __init__(
        self,
        grader: Grader,
        students: Iterable[Student],
        records: Mapping[str, Record],
        *,
        solutions: bool = False,
    ) -> None:
        self._grader, self._records = grader, records
        self._solutions = grader.solutions if solutions else {}
        self._decisions = read_decisions(grader.course, grader.homework)
        self._owners: defaultdict[str, list[Student]] = defaultdict(list)
        self._users: defaultdict[str, list[Student]] = defaultdict(list)
        for student in students:
            for known in _ids(student):
                self._owners[known].append(student)
            if student.id in records:
                self._users[records[student.id].typed_id].append(student)

    def result(self, student: Student, entry: Entry) -> StudentResult:
        record, current = self._records[student.id], self._grader.current
        student = _with_lateness(student, entry.late_by)
        questions = tuple(self._question(item, record, entry) for item in current.items.values())
        holds = [*self._id_holds(student, record.typed_id), *record.doubts]
        if holds and self._decisions.accepts(student.id, record):
            holds, remarks = [], [f"Accepted by the instructor: {' '.join(holds)}"]
        elif holds:
            remarks = [f"To let it stand: oddslab accept {self._grader.homework} {student.id}"]
        elif student.login_known and record.typed_id not in _ids(student):
            remarks = [f"Typed the id {_shown(record.typed_id)}, and was marked on that sample."]
        else:
            remarks = []
        waiting = list(_waiting(questions, record))
        automatic = [
            credit * item.points
            for name, item in current.items.items()
            if not item.by_hand and (credit := record.answers[name].credit) is not None
        ]
        earned = sum(question.marks or 0 for question in questions)
        penalty = self._grader.course.late_policy.penalty(student, earned, current.max_score)
        penalty = 0.0 if student.id in self._decisions.excused else penalty
        is_final = not (holds or waiting)
        elsewhere = [text for name, text in entry.comments.items() if name not in current.items]
        return StudentResult(
            student,
            Status.GRADED if is_final else Status.NEEDS_MARKING,
            current.max_score,
            auto_score=sum(automatic) if automatic else None,
            score=earned - penalty if is_final else None,
            questions=questions,
            notes=(*holds, *waiting, *record.notes, *remarks),
            student_notes=(*record.student_notes, *filter(None, elsewhere)),
            penalty=penalty,
        )

    def _question(self, item: Item, record: Record, entry: Entry) -> QuestionResult:
        answer, mark = record.answers[item.name], entry.marks[item.grade_id]
        marks = mark.auto if mark.manual is None else mark.manual
        if is_outdated(record, item.name, mark):
            marks = None
        return QuestionResult(
            item.name,
            item.prompt,
            item.points,
            None if marks is None else marks + (mark.extra or 0),
            answer.text,
            answer.verdict,
            entry.comments.get(item.name, ""),
            self._solutions.get(item.name, ""),
        )

    def _id_holds(self, student: Student, typed: str) -> Iterator[str]:
        if not typed:
            yield "The student id was left blank."
            return
        is_own = typed in _ids(student)
        if not is_own and (owners := self._owners.get(typed)):
            yield f"Typed the id {_shown(typed)}, which belongs to {_names(owners)}."
        elif others := [user for user in self._users[typed] if user.id != student.id]:
            whose = "Their own id" if is_own else "The id"
            yield f"{whose} {_shown(typed)} was also typed by {_names(others)}."


def _waiting(questions: Iterable[QuestionResult], record: Record) -> Iterator[str]:
    reasons = defaultdict(list)
    for question in questions:
        if question.marks is not None:
            continue
        if question.name in record.outdated:
            earlier = format_marks(record.outdated[question.name][1])
            reason = f"Changed since it was given {earlier}, so mark it again"
        else:
            reason = "Not marked automatically" if question.verdict else TO_MARK
        reasons[reason].append(question.name)
    for reason, names in reasons.items():
        yield f"{reason}: {', '.join(names)}."


def _with_lateness(student: Student, late_by: timedelta | None) -> Student:
    """The LMS knows about its own extensions, so its word comes before the gradebook's."""
    if student.late is not None or late_by is None:
        return student
    is_late = late_by > timedelta()
    return replace(student, late=is_late, late_by=late_by if is_late else None)


def _ids(student: Student) -> set[str]:
    return set(map(normalise_id, (student.id, *student.ids)))


def _names(students: list[Student]) -> str:
    return quoted([student.label for student in students])


def _shown(typed: str) -> str:
    return f"“{typed[:60]}”"
