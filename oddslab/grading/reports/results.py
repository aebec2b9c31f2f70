"""What grading found for each student: the input to every page and spreadsheet."""

from dataclasses import dataclass
from enum import StrEnum

from oddslab.grading.marking.saved import Line
from oddslab.grading.store.editions import Item
from oddslab.grading.store.gradings import Answer
from oddslab.grading.store.students import Student


class Status(StrEnum):
    GRADED = "graded"
    NEEDS_MARKING = "needs_marking"
    NOT_GRADED = "not_graded"
    MISSING = "missing"


@dataclass(frozen=True)
class QuestionResult:
    """One student's result on one question.

    Attributes:
        marks: None while it waits for a person.
        is_marked_by_hand: Whether `marks` were entered by a person.
        comment: The marker's.
        extra: Formgrader's extra credit, which `marks` includes.
        ticks: The rubric's lines as the marker ticked them, if they did.
        dispute: Why the marks that people have given it don't stand.
    """

    item: Item
    answer: Answer
    marks: float | None
    is_marked_by_hand: bool = False
    comment: str = ""
    extra: float = 0
    ticks: tuple[Line, ...] = ()
    dispute: str = ""

    @property
    def automatic_marks(self) -> float | None:
        return self.answer.marks(self.item.points)

    @property
    def is_overruled(self) -> bool:
        return self.is_marked_by_hand and self.automatic_marks not in (None, self.marks)


@dataclass(frozen=True)
class StudentResult:
    """One student's result on one homework. A score that isn't known is None, never 0.

    Attributes:
        questions: In the homework's order. Empty when there was nothing to grade.
        problem: Why what they handed in has no marks, in words fit for them to read.
        holds: What the instructor has to settle, besides marking written answers.
        notes: Anything else for the instructor alone.
        student_notes: For the top of the feedback page, so they name no other student.
        penalty: The marks taken off for lateness. Lateness itself is in `student`.
    """

    student: Student
    max_score: float
    questions: tuple[QuestionResult, ...] = ()
    problem: str = ""
    holds: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    student_notes: tuple[str, ...] = ()
    penalty: float = 0.0

    @property
    def status(self) -> Status:
        if not self.questions:
            return Status.NOT_GRADED if self.problem else Status.MISSING
        is_waiting = self.holds or any(question.marks is None for question in self.questions)
        return Status.NEEDS_MARKING if is_waiting else Status.GRADED

    @property
    def marks_so_far(self) -> float:
        return sum(question.marks or 0 for question in self.questions)

    @property
    def score(self) -> float | None:
        """The final mark, with the penalty taken off."""
        return self.marks_so_far - self.penalty if self.status == Status.GRADED else None

    @property
    def auto_score(self) -> float | None:
        """The known marks on the automatic questions, with any that a marker has overruled."""
        automatic = [question for question in self.questions if not question.item.by_hand]
        marks = [q.automatic_marks if q.marks is None else q.marks for q in automatic]
        known = [each for each in marks if each is not None]
        return sum(known) if known else None

    @property
    def remarks(self) -> tuple[str, ...]:
        """All that the instructor should know, with the reason for having no score first."""
        waiting = [question for question in self.questions if question.marks is None]
        unmarked = [q.item.name for q in waiting if not (q.answer.outcome or q.dispute)]
        to_mark = f"To mark: {', '.join(unmarked)}." if unmarked else ""
        return tuple(filter(None, (self.problem, *self.holds, to_mark, *self.notes)))


def format_marks(marks: float | None) -> str:
    """7.5 as "7.5", 8.0 as "8", and an unknown mark as nothing."""
    return "" if marks is None else f"{round(marks, 2) + 0.0:g}"
