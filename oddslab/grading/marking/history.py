"""Every mark that an answer has been given, and which of them stands.

A mark gives way only to a later one by the same marker, or to one whose marker was shown it. That
depends on neither the order in which files are read nor on two computers' clocks.
"""

from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from oddslab.grading.course import Course
from oddslab.grading.files import read_json, write_json
from oddslab.grading.marking.saved import GivenMark, Line
from oddslab.grading.store.editions import Item
from oddslab.grading.store.entries import Entry, Mark
from oddslab.grading.store.gradings import Grading, is_outdated


class BookRow(Struct, frozen=True, omit_defaults=True):
    """What the gradebook holds for an answer, with the digest of the answer that was marked."""

    points: float | None = None
    comment: str = ""
    answer: str = ""


class History(Struct, frozen=True, omit_defaults=True):
    """One answer's marks.

    Attributes:
        rows: What the gradebook was left holding, so that anything else is someone's edit. While
            it is being written to, this has both the old row and the new.
        is_queued: Whether it was left in dispute, and so in Formgrader's queue.
    """

    marks: tuple[GivenMark, ...] = ()
    rows: tuple[BookRow, ...] = (BookRow(),)
    is_queued: bool = False

    @property
    def standing(self) -> list[GivenMark]:
        """The marks that no other has replaced."""
        return [m for m in self.marks if not any(_replaces(other, m) for other in self.marks)]

    @property
    def is_from_page(self) -> bool:
        """Whether any standing mark was saved by the marking page."""
        return any(mark.marker for mark in self.standing)

    def adding(self, marks: Iterable[GivenMark]) -> "History":
        every = sorted({*self.marks, *marks}, key=lambda mark: (mark.marker, mark.at, repr(mark)))
        return replace(self, marks=tuple(every))

    def with_edits(self, student: str, item: Item, grading: Grading, entry: Entry) -> "History":
        """With anything that has been entered in Formgrader since, as one more mark."""
        mark, comment = entry.marks.get(item.grade_id, Mark()), entry.comments.get(item.name, "")
        is_old = is_outdated(grading, item.name, mark)
        answer = grading.outdated[item.name][0] if is_old else grading.answers[item.name].digest
        row = BookRow(mark.manual, comment, "" if mark.manual is None else answer)
        same = [left for left in self.rows if left.points == row.points]
        same = [left for left in same if is_old or left.answer == row.answer]
        is_confirmed = self.is_queued and row.points is not None and not mark.queued
        if not is_confirmed and any(left.comment == comment for left in same):
            return replace(self, rows=(row,))
        # A comment alone settles no dispute.
        shown = [] if self.is_queued and same and not is_confirmed else self.standing
        edit = GivenMark(
            student,
            item.name,
            answer,
            marker="",
            at=1 + sum(not earlier.marker for earlier in self.marks),
            points=row.points,
            lines=self.lines(answer, row.points),
            comment=comment,
            replaces=tuple((earlier.marker, earlier.at) for earlier in shown),
        )
        return replace(self.adding([edit]), rows=(row,))

    def dispute(self, item: Item, answer: str) -> str:
        """Why a person has to look again at the answer with this digest, if they have to."""
        marks = [mark for mark in self.standing if mark.points is not None]
        if old := [mark for mark in marks if mark.answer != answer]:
            return f"The answer has changed since {_gave(old)}."
        if unfit := [mark for mark in marks if not _fits(mark, item.points)]:
            return f"The question is now worth {item.points:g}, and was not when {_gave(unfit)}."
        if len({mark.points for mark in marks}) > 1:
            return f"The marks clash: {_gave(marks)}."
        if len({tuple(line.earned for line in mark.lines) for mark in marks if mark.lines}) > 1:
            return f"The marks clash: {_gave(marks)}, but for different rubric lines."
        return ""

    def row(self, item: Item, answer: str) -> BookRow:
        """What the gradebook should hold. In a dispute, that is only what was typed into it."""
        if self.dispute(item, answer):
            marks = [mark for mark in self.standing if not mark.marker]
        else:
            marks = [mark for mark in self.standing if mark.answer == answer]
        comment = "\n\n".join(dict.fromkeys(mark.comment for mark in marks if mark.comment))
        given = next((mark for mark in marks if mark.points is not None), None)
        return BookRow(given.points, comment, given.answer) if given else BookRow(None, comment)

    def lines(self, answer: str, points: float | None) -> tuple[Line, ...]:
        """The rubric as it was ticked to give that answer those points, if it was."""
        marks = [m for m in self.standing if (m.answer, m.points) == (answer, points)]
        return next((mark.lines for mark in marks if mark.lines), ())


Histories = dict[str, dict[str, History]]  # By student, and then by question.


def read_histories(course: Course, homework: str) -> Histories:
    return read_json(_path(course, homework), Histories, {})


def write_histories(course: Course, homework: str, histories: Histories) -> None:
    write_json(_path(course, homework), histories)


def _path(course: Course, homework: str) -> Path:
    return course.records(homework) / "marking.json"


def _replaces(new: GivenMark, old: GivenMark) -> bool:
    if new.marker.casefold() == old.marker.casefold():
        return new.at > old.at
    return any(marker == old.marker and at >= old.at for marker, at in new.replaces)


def _fits(mark: GivenMark, points: float) -> bool:
    out_of = sum(line.points for line in mark.lines) if mark.lines else points
    return abs(out_of - points) < 1e-6 and (mark.points or 0) <= points + 1e-6


def _gave(marks: Iterable[GivenMark]) -> str:
    return " and ".join(f"{mark.marker or 'Formgrader'} gave {mark.points:g}" for mark in marks)
