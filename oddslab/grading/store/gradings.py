"""Each student's last grading, which is the one source of their automatic marks."""

from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from oddslab.grading.course import Course
from oddslab.grading.files import read_json, write_json
from oddslab.grading.store.entries import Mark

Entered = TypeVar("Entered", float, str)  # by a person: a mark, or a comment
ByAnswer = dict[str, tuple[str, Entered]]  # by question, after the digest of the answer marked


class Slip(Struct, frozen=True, omit_defaults=True):
    """A named mistake. `did` completes "It looks as if you …"."""

    id: str
    did: str
    nudge: str
    reading: str = ""


class Doubt(Struct, frozen=True, omit_defaults=True):
    """Why an answer that lost marks may have been right on the student's own computer.

    Attributes:
        cause: The line to look at, and what happened there.
        saved: The answer in the notebook's saved output, if it has one.
        saved_credit: What that would earn.
    """

    cause: str
    saved: str = ""
    saved_credit: float = 0


class Answer(Struct, frozen=True, omit_defaults=True):
    """What was made of one answer.

    Attributes:
        text: The student's answer, as plain text.
        credit: The share of the points that it earns, or None if a person has to mark it.
        digest: Changes when the work does.
        outcome: One of the tutor's `Outcome`s. Empty for a written answer.
        message: For the student, in Markdown.
        reading: Where the course teaches this, for an answer that is not right.
        right: The right answer on their sample, for the instructor alone.
        follows: The earlier question whose slip this answer rightly carries.
        rubric: What a person is to look for, with the points for each.
    """

    text: str
    credit: float | None
    digest: str = ""
    outcome: str = ""
    message: str = ""
    slips: tuple[Slip, ...] = ()
    reading: str = ""
    right: str = ""
    follows: str = ""
    doubt: Doubt | None = None
    rubric: dict[str, float] = {}

    def marks(self, points: float) -> float | None:
        return None if self.credit is None else self.credit * points


class Grading(Struct, frozen=True, omit_defaults=True):
    """One grading of one submission.

    Attributes:
        work: The digest of the file that was graded.
        basis: A fingerprint of all else that the marks depend on, such as the key.
        typed_id: The id whose sample the answers were marked on.
        code: The student's own, without what the handout gave them.
        right_numbers, wrong_numbers: The numbers that are right for that sample, and those that
            they gave and are not, by which copying shows.
        doubts: Reasons to hold the result until the instructor accepts it.
        outdated: For each mark entered by hand on work that has changed since, the digest of
            the answer that was marked, and the mark. The digest is empty where it is the
            automatic mark that has changed, to more than the person gave.
        old_comments: The same for each comment.
        failure: The digest of a file that could not be graded since, and why.
    """

    work: str = ""
    basis: str = ""
    typed_id: str = ""
    answers: dict[str, Answer] = {}
    code: str = ""
    right_numbers: dict[str, list[float]] = {}
    wrong_numbers: dict[str, list[float]] = {}
    doubts: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    student_notes: tuple[str, ...] = ()
    outdated: dict[str, tuple[str, float]] = {}
    old_comments: dict[str, tuple[str, str]] = {}
    failure: tuple[str, str] | None = None


def is_outdated(grading: Grading, name: str, mark: Mark) -> bool:
    """Whether a mark is for earlier work, and nobody has changed or confirmed it since."""
    return name in grading.outdated and mark.queued and mark.manual == grading.outdated[name][1]


def outdated_marks(
    before: Grading, now: Grading, marks: Mapping[str, Mark], points: Mapping[str, float]
) -> ByAnswer[float]:
    """`Grading.outdated` for `now`, given each question's mark in the gradebook, and its points."""
    entered = {name: mark.manual for name, mark in marks.items() if mark.manual is not None}
    known = {n: before.outdated[n] for n in entered if is_outdated(before, n, marks[n])}
    # A mark that made up for a fault in the key must not cap the answer once that is corrected.
    overtaken = {
        name: ("", mark)
        for name, mark in entered.items()
        if before.basis
        and name in before.answers
        and (before.answers[name].marks(points[name]) or 0) <= mark
        and (now.answers[name].marks(points[name]) or 0) > mark
    }
    return overtaken | _on_earlier_answers(before, now, entered, known)


def is_old_comment(grading: Grading, name: str, comment: str) -> bool:
    """Whether a comment is on earlier work, and nobody has edited it since."""
    return name in grading.old_comments and comment == grading.old_comments[name][1]


def old_comments(before: Grading, now: Grading, comments: Mapping[str, str]) -> ByAnswer[str]:
    """`Grading.old_comments` for `now`, given the comments in the gradebook, by question."""
    entered = {name: comment for name, comment in comments.items() if comment}
    known = {n: before.old_comments[n] for n in entered if is_old_comment(before, n, comments[n])}
    return _on_earlier_answers(before, now, entered, known)


def _on_earlier_answers(
    before: Grading, now: Grading, entered: dict[str, Entered], known: ByAnswer[Entered]
) -> ByAnswer[Entered]:
    """What was entered on an answer that is not the one given `now`.

    It was entered on the answer of `before`, unless it is `known` to be on a still earlier one.
    """
    found = {}
    if before.work != now.work:
        found = {n: (a.digest, entered[n]) for n, a in before.answers.items() if n in entered}
    found |= known
    return {n: on for n, on in found.items() if n in now.answers and on[0] != now.answers[n].digest}


def read_gradings(course: Course, homework: str) -> dict[str, Grading]:
    paths = sorted(course.records(homework).glob("gradings/[!.]*.json"))
    return {path.stem: read_json(path, Grading) for path in paths}


def read_grading(course: Course, homework: str, student: str) -> Grading:
    return read_json(_path(course, homework, student), Grading, Grading())


def write_grading(course: Course, homework: str, student: str, grading: Grading) -> None:
    write_json(_path(course, homework, student), grading)


def _path(course: Course, homework: str, student: str) -> Path:
    return course.records(homework) / "gradings" / f"{student}.json"
