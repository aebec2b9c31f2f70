"""What grading found for each student: the input to every page and spreadsheet."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from oddslab.tutor.verdicts import Verdict

# Starts the note of a result whose written answers have not been marked yet.
TO_MARK = "To mark"


class Status(StrEnum):
    GRADED = "graded"
    NEEDS_MARKING = "needs_marking"
    NOT_GRADED = "not_graded"
    MISSING = "missing"


@dataclass(frozen=True)
class Student:
    """Who handed in, and when. Intake fills it in; `Student(id)` is enough for a feedback page.

    Attributes:
        id: Safe as an nbgrader student id and as a folder name. For someone who handed in, it
            depends on the download alone, so adding a roster later does not change it.
        name: As the roster or the LMS writes it; empty if neither does.
        ids: Every id by which the LMS or the roster knows them, in lower case.
        login_known: Whether `ids` should hold the id that they would type. If False (Canvas or
            Moodle without a roster, say), a typed id that is not in `ids` means nothing.
        late: None where the LMS does not say. Canvas and a Moodle worksheet do.
        late_by: How late, where the LMS says: a Moodle worksheet does, extensions allowed for.
        submitted_at: Without a time zone when it is the LMS's own clock; with one from nbgrader.
        feedback_name: The feedback's path in the LMS's bulk upload, without a suffix.
        roster_row: Their position in `Roster.entries`.
    """

    id: str
    name: str = ""
    ids: frozenset[str] = frozenset()
    login_known: bool = False
    late: bool | None = None
    late_by: timedelta | None = None
    submitted_at: datetime | None = None
    feedback_name: str = ""
    roster_row: int | None = None

    @property
    def label(self) -> str:
        return self.name or self.id


@dataclass(frozen=True)
class QuestionResult:
    """One student's result on one question. The student sees all of it.

    Attributes:
        prompt: Markdown, with LaTeX between dollar signs. The handout's cell will do as it is.
        marks: None while unknown, as for a written answer that nobody has marked.
        answer: What the student gave, shown as plain text.
        verdict: None for a written answer.
        comment: The marker's, shown as plain text.
        solution: Markdown. Set it only when the instructor has asked for solutions.
    """

    name: str
    prompt: str
    points: float
    marks: float | None
    answer: str = ""
    verdict: Verdict | None = None
    comment: str = ""
    solution: str = ""


@dataclass(frozen=True)
class StudentResult:
    """One student's result on one homework. A score that isn't known is None, never 0.

    Attributes:
        auto_score: The marks on the automatically graded questions.
        score: The final mark, with `penalty` already taken off. Set only when status is GRADED.
        questions: In the homework's order; empty when there was nothing to grade.
        notes: For the instructor alone, in grades.csv and the class report. Include the
            submission's own `problem` and `notes`. The first should say why a result is held.
        student_notes: Shown at the top of the feedback page, so they name no other student.
        penalty: The marks taken off for lateness. Lateness itself is in `student`.
    """

    student: Student
    status: Status
    max_score: float
    auto_score: float | None = None
    score: float | None = None
    questions: tuple[QuestionResult, ...] = ()
    notes: tuple[str, ...] = ()
    student_notes: tuple[str, ...] = ()
    penalty: float = 0.0

    def __post_init__(self) -> None:
        if (self.score is not None) != (self.status == Status.GRADED):
            raise ValueError(
                f"{self.student.id} is {self.status} with a score of {self.score}, "
                "but a result has a score exactly when it is graded."
            )


def format_marks(marks: float | None) -> str:
    """7.5 as "7.5", 8.0 as "8", and an unknown mark as nothing."""
    return "" if marks is None else f"{round(marks, 2) + 0.0:g}"
