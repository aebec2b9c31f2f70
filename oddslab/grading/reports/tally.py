"""Each student's result, from their grading and from what people have entered or decided."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from oddslab.grading.course import Course, LatePolicy
from oddslab.grading.intake import quoted
from oddslab.grading.judging.answers import as_slip
from oddslab.grading.marking.history import Histories, History, read_histories
from oddslab.grading.reports.holds import Holds, command, to_mark_again
from oddslab.grading.reports.lateness import penalty, with_lateness
from oddslab.grading.reports.render import duration
from oddslab.grading.reports.results import QuestionResult, StudentResult, format_marks
from oddslab.grading.store.class_list import read_class
from oddslab.grading.store.decisions import Decisions, read_decisions
from oddslab.grading.store.editions import Item, released_editions
from oddslab.grading.store.entries import Entry, Mark
from oddslab.grading.store.gradings import Grading, is_old_comment, is_outdated, read_gradings
from oddslab.grading.store.students import Student, named

if TYPE_CHECKING:  # Gradescope's autograder has no nbgrader.
    from oddslab.grading.store.gradebook import Book


@dataclass(frozen=True)
class Tally:
    """All that one homework's results come from. Each mapping goes by the student's id."""

    homework: str
    items: Mapping[str, Item]
    students: Sequence[Student]
    gradings: Mapping[str, Grading]
    entries: Mapping[str, Entry]
    decisions: Decisions
    term_decisions: Decisions
    late_policy: LatePolicy
    due: datetime | None
    histories: Histories = field(default_factory=dict)

    @classmethod
    def read(cls, course: Course, homework: str, book: "Book") -> "Tally":
        return cls(
            homework,
            released_editions(course, homework)[-1].items,
            read_class(course, homework),
            read_gradings(course, homework),
            book.entries(),
            read_decisions(course, homework),
            read_decisions(course, None),
            course.late_policy,
            book.due(),
            read_histories(course, homework),
        )

    @cached_property
    def results(self) -> dict[str, StudentResult]:
        return {student.id: self._result(student) for student in self.students}

    @cached_property
    def graded(self) -> dict[str, Grading]:
        """The gradings that are of a student's current work, and of today's questions."""
        return {
            student.id: grading
            for student in self.students
            if (grading := self.gradings.get(student.id))
            and student.work
            and grading.work == student.work.digest != ""
            and grading.answers.keys() == self.items.keys()
            and not grading.failure
        }

    @cached_property
    def holds(self) -> Holds:
        return Holds(self)

    @cached_property
    def notes(self) -> list[str]:
        """A warning for each extension or excusal that is given to nobody."""
        names = {*self.decisions.excused, *self.decisions.extended, *self.term_decisions.extended}
        unknown = sorted(name for name in names if len(named(name, self.students)) != 1)
        note = (
            f"These have an extension or are excused, but match no one student: {quoted(unknown)}."
        )
        return [note] if unknown else []

    def history(self, student: str, item: Item) -> History:
        """The marks that people have given a graded student's answer."""
        stored = self.histories.get(student, {}).get(item.name, History())
        entry = self.entries.get(student, Entry())
        return stored.with_edits(student, item, self.graded[student], entry)

    def _result(self, student: Student) -> StudentResult:
        max_score = sum(item.points for item in self.items.values())
        entry = self.entries.get(student.id, Entry())
        student, late_by = self._with_lateness(student, entry)
        if student.id not in self.graded:
            problem = self._problem(student)
            return StudentResult(student, max_score, problem=problem, notes=student.notes)
        grading = self.graded[student.id]
        questions = tuple(self._question(student, item, entry) for item in self.items.values())
        holds, notes = self.holds.to_accept(student, questions)
        holds += to_mark_again(questions, grading)
        if extension := self._extensions.get(student.id):
            notes.append(f"Has an extension of {duration(extension)}.")
        notes += [
            f"The comment on {q.item.name} is on an earlier answer, so the feedback leaves it out."
            for q in questions
            if q.marks is not None and q.comment != entry.comments.get(q.item.name, "")
        ]
        notes += [
            f"As “{other}”, they were given {format_marks(mark.manual)} for {q.item.name} by hand."
            for other in student.replaces
            for q in questions
            if (mark := self.entries.get(other, Entry()).marks.get(q.item.grade_id))
            and mark.manual is not None
            and not q.is_marked_by_hand
        ]

        earned = sum(question.marks or 0 for question in questions)
        # Until every answer is marked, any of the points may yet be earned.
        at_most = earned + sum(q.item.points for q in questions if q.marks is None)
        least, most = (penalty(self.late_policy, by, at_most, max_score) for by in late_by)
        if least != most:
            holds.append(
                "The LMS doesn't say exactly how late this was, and the penalty depends on it. "
                f"Run `{command('late', self.homework, student.id)} LENGTH`, such as 26h."
            )
        elsewhere = [text for name, text in entry.comments.items() if name not in self.items]
        return StudentResult(
            student,
            max_score,
            questions,
            holds=tuple(holds),
            notes=(*grading.notes, *student.notes, *notes),
            student_notes=(*grading.student_notes, *filter(None, elsewhere)),
            penalty=min(least, earned) if least == most and earned > 0 else 0.0,
        )

    def _problem(self, student: Student) -> str:
        if student.work is None or student.work.problem:
            return student.work.problem if student.work else ""
        failure = self.gradings.get(student.id, Grading()).failure
        if failure and failure[0] == student.work.digest:
            return failure[1]
        return f"This is still to be graded, by `oddslab grade {self.homework}`."

    def _question(self, student: Student, item: Item, entry: Entry) -> QuestionResult:
        grading, mark = self.graded[student.id], entry.marks.get(item.grade_id, Mark())
        answer = grading.answers[item.name]
        if (copy := self.holds.copies.get(student.id)) and item.name in copy.questions:
            verdict = copy.verdict
            slips = tuple(map(as_slip, verdict.mistakes))
            answer = replace(
                answer, credit=0.0, outcome=verdict.outcome, message=verdict.message, slips=slips
            )
        accepted = self.decisions.accepted.get(student.id)
        history = self.history(student.id, item) if item.by_hand else History()
        dispute = history.dispute(item, answer.digest) if history.is_from_page else ""
        comment = entry.comments.get(item.name, "")
        if dispute or (is_old_comment(grading, item.name, comment) and not history.is_from_page):
            comment = ""
        # As when the points were lowered after the mark was entered.
        if (mark.manual or 0) > item.points and not dispute:
            dispute = f"It was given {mark.manual:g}, but is worth {item.points:g}."
        if dispute or is_outdated(grading, item.name, mark):
            marks = None
        elif mark.manual is not None:
            marks = mark.manual
        elif answer.doubt and not (accepted and accepted.work == grading.work):
            marks = None
        else:
            marks = answer.marks(item.points)
        return QuestionResult(
            item,
            answer,
            None if marks is None else marks + (mark.extra or 0),
            marks is not None and mark.manual is not None,
            comment,
            mark.extra or 0,
            () if marks is None else history.lines(answer.digest, mark.manual),
            dispute,
        )

    def _with_lateness(
        self, student: Student, entry: Entry
    ) -> tuple[Student, tuple[timedelta, timedelta]]:
        """The student, and the least and the most lateness that is to be charged for."""
        if student.work is None:
            return student, (timedelta(), timedelta())
        given = self.decisions.late.get(student.id)
        length = given.length if given and given.work == student.work.digest else None
        extension = self._extensions.get(student.id, timedelta())
        due = self.due and self.due + (entry.extension or timedelta())
        student, late_by = with_lateness(student, due, length, extension)
        return student, (timedelta(), timedelta()) if student.id in self._excused else late_by

    @cached_property
    def _extensions(self) -> dict[str, timedelta]:
        """A homework's own extension takes the place of the term's, until it is taken back."""
        term, own = (
            {self._id_of(name): extension.length for name, extension in decisions.extended.items()}
            for decisions in (self.term_decisions, self.decisions)
        )
        return term | {student: length for student, length in own.items() if length}

    @cached_property
    def _excused(self) -> set[str]:
        return set(map(self._id_of, self.decisions.excused))

    def _id_of(self, name: str) -> str:
        found = named(name, self.students)
        return found[0].id if len(found) == 1 else ""
