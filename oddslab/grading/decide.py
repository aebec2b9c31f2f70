"""The instructor's commands that settle a held result, a late one, or a question."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

from oddslab.grading.course import Course, CourseError
from oddslab.grading.intake import quoted
from oddslab.grading.reports.results import StudentResult
from oddslab.grading.reports.tally import Tally
from oddslab.grading.store.class_list import read_class
from oddslab.grading.store.decisions import (
    Acceptance,
    Decision,
    Extension,
    GivenLateness,
    read_decisions,
    write_decisions,
)
from oddslab.grading.store.entries import Entry, Mark
from oddslab.grading.store.gradebook import Book, open_book
from oddslab.grading.store.students import Student, named

_LENGTH = re.compile(
    r"(\d{1,4}(?:\.\d+)?) *(w(?:eeks?)?|d(?:ays?)?|h(?:ours?)?|m(?:in(?:ute)?s?)?) *"
)
_UNITS = {"w": "weeks", "d": "days", "h": "hours", "m": "minutes"}


def accept(course: Course, homework: str, names: Sequence[str], *, saved: bool = False) -> None:
    """Let held results stand. With `saved`, doubtful answers get what their saved outputs earn."""
    with _deciding(course, homework) as (tally, book):
        for student in _graded(tally, names):
            grading = tally.graded[student.id]
            typed = grading.typed_id if tally.holds.id_holds(student) else None
            doubts = tuple(tally.holds.doubts(student))
            tally.decisions.accepted[student.id] = Acceptance(typed, doubts, grading.work)
            if saved:
                _enter_saved_credit(tally.results[student.id], book)


def _enter_saved_credit(result: StudentResult, book: Book) -> None:
    for question in result.questions:
        doubt, item, earned = question.answer.doubt, question.item, question.answer.credit or 0
        if doubt and doubt.saved_credit > earned and not question.is_marked_by_hand:
            book.enter(result.student.id, item.grade_id, doubt.saved_credit * item.points)


def set_lateness(course: Course, homework: str, name: str, length: timedelta) -> None:
    """Say how long after the deadline a student's current work was handed in."""
    with _deciding(course, homework) as (tally, _):
        [student] = _graded(tally, [name])
        tally.decisions.late[student.id] = GivenLateness(length, tally.graded[student.id].work)


def award(course: Course, homework: str, question: str, marks: float, *, everyone: bool) -> int:
    """Give marks, as if by hand, to all whose answer couldn't be judged. Returns how many.

    With `everyone`, all who have fewer get them, except where a person has entered a mark.
    """
    with _deciding(course, homework) as (tally, book):
        if (item := tally.items.get(question)) is None:
            listed = ", ".join(tally.items)
            raise CourseError(f"{homework} has no question {question!r}. It has {listed}.")
        if not 0 <= marks <= item.points:
            raise CourseError(f"{question} is worth {item.points:g}, so can't be given {marks:g}.")
        count = 0
        for student, result in tally.results.items():
            for own in (q for q in result.questions if q.item == item):
                is_unjudged = own.answer.outcome and own.answer.credit is None
                is_short = everyone and (own.marks is None or own.marks < marks)
                # An earlier award is given again if their answer has changed since.
                entry = tally.entries.get(student, Entry()).marks.get(item.grade_id, Mark())
                is_free = entry.manual in (None, marks) and not own.is_marked_by_hand
                if (is_unjudged or is_short) and is_free:
                    book.enter(student, item.grade_id, max(marks, own.automatic_marks or 0))
                    count += 1
        return count


def excuse(course: Course, homework: str, names: Sequence[str]) -> list[str]:
    """Waive the late penalty. Returns the names that match nobody yet."""
    with course.locked():
        course.require(homework)
        unknown = _not_known_yet(course, [homework], names)
        decisions = read_decisions(course, homework)
        decisions.excused |= dict.fromkeys(names, Decision())
        write_decisions(course, homework, decisions)
    return unknown


def extend(
    course: Course, homework: str | None, names: Sequence[str], length: timedelta
) -> list[str]:
    """Move students' deadline for a homework, or for all. Returns names that match nobody yet."""
    with course.locked():
        if homework:
            course.require(homework)
        unknown = _not_known_yet(course, [homework] if homework else course.homeworks, names)
        decisions = read_decisions(course, homework)
        for name in names:
            decisions.extended.pop(name, None)  # The last one given counts, under any name.
            decisions.extended[name] = Extension(length)
        write_decisions(course, homework, decisions)
    return unknown


def read_length(text: str) -> timedelta:
    """A length of time such as "3d", "36 hours" or "1d 2h"."""
    text = text.strip().lower()
    if text != "0" and (not text or _LENGTH.sub("", text)):
        raise CourseError(f"“{text}” is not a length of time. Write 3d, 36h, 90m or 1d2h.")
    parts = [timedelta(**{_UNITS[unit[0]]: float(n)}) for n, unit in _LENGTH.findall(text)]
    return sum(parts, timedelta())


@contextmanager
def _deciding(course: Course, homework: str) -> Iterator[tuple[Tally, Book]]:
    """The class as it stands. Changes to its decisions and to the book are kept, or none is."""
    course.require(homework)
    with course.locked(), open_book(course, homework) as book:
        tally = Tally.read(course, homework, book)
        yield tally, book
        book.commit()
        write_decisions(course, homework, tally.decisions)


def _graded(tally: Tally, names: Sequence[str]) -> list[Student]:
    graded = [student for student in tally.students if student.id in tally.graded]
    for name in names:
        count = len(named(name, graded))
        if not count and named(name, tally.students):
            raise CourseError(
                f"{name!r} has no notebook that could be graded for {tally.homework}. To mark "
                "other work of theirs, grade the blank handout in a folder of that name, and enter "
                "the marks in Formgrader. Nothing was changed."
            )
        if count != 1:
            raise CourseError(
                f"{name!r} matches {count} students graded for {tally.homework}. Use the "
                f"student_id column of results/{tally.homework}/grades.csv. Nothing was changed."
            )
    return [named(name, graded)[0] for name in names]


def _not_known_yet(course: Course, homeworks: Sequence[str], names: Sequence[str]) -> list[str]:
    """The names that nobody in these classes has. One that two people have is refused."""
    known = set()
    for homework in homeworks:
        students = read_class(course, homework)
        for name in names:
            if len(found := named(name, students)) > 1:
                raise CourseError(
                    f"{name!r} could be {quoted([student.id for student in found])}. Use a login "
                    "or an e-mail address. Nothing was changed."
                )
            if found:
                known.add(name)
    return [name for name in names if name not in known]
