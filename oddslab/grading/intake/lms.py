"""The values that intake returns, and what it needs to know about each LMS."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from oddslab.grading.intake.files import File
from oddslab.grading.intake.text import IntakeError, letters

PLAIN = "plain"  # in place of an LMS's name, where there is none
UNKNOWN_LATENESS = (timedelta(), timedelta(days=10_000))  # at least, and at most


@dataclass(frozen=True)
class Submission:
    """What one sender handed in at one time: a notebook, or else a `problem`."""

    student: str = ""  # safe as a folder's name, and the same in each of this LMS's downloads
    sender: str = ""  # the LMS's own id for them
    lms: str = PLAIN
    name: str = ""
    login: str = ""
    filename: str = ""  # the student's own name for the file
    feedback_name: str = ""  # for the LMS's bulk upload, without a suffix
    time: datetime | None = None  # without a zone if it is by the LMS's own clock
    late: bool | None = None
    serial: int = 0  # Canvas's id for the newest file, which rises with each upload
    path: str = ""  # of the unchanged copy, within the homework's folder of originals
    digest: str = ""  # that file's SHA-256
    answered: bool = False
    answer_count: int = 0
    typed_id: str = ""
    problem: str = ""  # why it can't be graded, fit for the student to read
    notes: tuple[str, ...] = ()  # for the instructor
    receipt: str = ""  # the secret by which nbgrader's exchange addresses feedback
    doubt: str = ""  # why a person should confirm that this is the work to mark
    documents: tuple[str, ...] = ()  # handed in beside it, which may hold a written answer


class Upload(NamedTuple):
    """A file in a download, and what the download says of it before it is opened."""

    file: File
    work: Submission


@dataclass(frozen=True)
class Row:
    """One student in a roster."""

    name: str
    ids: tuple[str, ...]  # as written, the likeliest to be typed first
    sender: str = ""  # what the same LMS's download calls them
    late: bool | None = None
    late_by: tuple[timedelta, timedelta] | None = None  # at least, and at most
    submitted_at: datetime | None = None
    doubt: str = ""  # why their work should wait for a person
    group: str = ""
    cells: tuple[str, ...] = ()


@dataclass(frozen=True)
class Roster:
    """A class list: an LMS's own export, or any table with a column of ids or names."""

    filename: str
    lms: str
    rows: tuple[Row, ...]
    header: tuple[str, ...] = ()
    points_possible: tuple[str, ...] = ()  # Canvas's row of that name
    notes: tuple[str, ...] = ()  # for the instructor

    def columns(self, headings: Iterable[str]) -> dict[str, int]:
        """The position of each of these headings that it has, in any letter case."""
        own = [letters(cell) for cell in self.header]
        return {name: own.index(letters(name)) for name in headings if letters(name) in own}


@dataclass(frozen=True)
class Assignment:
    """A roster's column of marks."""

    position: int
    heading: str
    title: str
    points: str  # as written


@dataclass(frozen=True)
class FeedbackUpload:
    """An LMS's bulk upload of feedback, whose files are called by each `feedback_name`."""

    pages: str  # what a zip of web pages is for
    notebooks: str = ""  # the same for a zip of notebooks, if it needs one


class Lms:
    """One system's formats. A subclass overrides what it has."""

    name: str
    sender_is_login = False  # rather than a number that only the LMS knows
    has_own_numbers = False  # which its roster shares with its download
    has_one_assignment = False  # in a roster
    before_marks: tuple[str, ...] = ()  # the import file's headings, exactly and in order
    after_marks: tuple[str, ...] = ()
    import_advice = ""
    marks_heading: re.Pattern[str]  # with the groups "title" and "points"
    feedback: FeedbackUpload | None = None

    def uploads(self, files: list[File], logins: Collection[str]) -> list[Upload]:
        """Those of the files that are named as this LMS names them. `logins` are in lower case."""
        return [Upload(file, work) for file in files if (work := self.read_name(file.path, logins))]

    def read_name(self, path: str, logins: Collection[str]) -> Submission | None:
        """What a file's name says of it, or None if this LMS did not name it."""
        raise NotImplementedError

    def exported(self, header: list[str]) -> bool:
        """Whether a roster with these headings came from this LMS."""
        return False

    def complete(self, row: Row, cells: Mapping[str, str]) -> Row | None:
        """The row with what this LMS adds, or None if it is no student's.

        `cells` is keyed by the `letters` of each heading.
        """
        return row

    def confirm(self, work: Submission, row: int | None, roster: Roster) -> tuple[int | None, str]:
        """The row that gets the mark, and any doubt, given the row with the sender's number."""
        return row, ""

    def assignments(self, roster: Roster) -> list[Assignment]:
        """The columns that can take a mark."""
        return [
            Assignment(position, heading, match["title"], match["points"] or "")
            for position, heading in enumerate(roster.header)
            if (match := self.marks_heading.fullmatch(heading))
        ]

    def points(self, text: str) -> float:
        """The points possible, from 20, 20,00, 1,000 or 1.000,00."""
        plain = re.sub(r"[\s']|,(?=\d{3}$)|[.,](?=\d{3}[.,])", "", text).replace(",", ".")
        if not re.fullmatch(r"\d+(\.\d*)?", plain) or re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
            raise IntakeError(
                f"No file for {self.name} was made, as the roster gives the points possible as "
                f"“{text}”, which is unclear. Write it there as a plain number, such as 20 or 12.5."
            )
        return float(plain)

    def rows_above_marks(self, width: int, points: list[str]) -> list[list[str]]:
        """What the import file has under its headings, after `width` columns of names and ids."""
        return []
