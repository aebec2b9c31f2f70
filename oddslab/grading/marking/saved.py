"""The file that the marking page saves."""

from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from oddslab.grading.course import Course
from oddslab.grading.files import digest, sha256, write_whole

_FORMAT, _VERSION = "oddslab-marks", 1
_MOST_MB = 50


class Line(Struct, frozen=True):
    """A line of a rubric, and how many of its points an answer earned."""

    text: str
    points: float
    earned: float


class GivenMark(Struct, frozen=True, omit_defaults=True):
    """What one person made of one answer.

    Attributes:
        answer: The digest of the answer that they read.
        marker: Their name. It is empty for what was entered straight into the gradebook.
        at: When, in milliseconds by their own clock. It only orders their own marks.
        points: None if they gave only a comment, or took a mark back.
        replaces: The `marker` and `at` of each mark that they were shown, and marked over.
    """

    student: str
    question: str
    answer: str
    marker: str
    at: int
    points: Annotated[float, Meta(ge=0)] | None = None
    lines: tuple[Line, ...] = ()
    comment: str = ""
    replaces: tuple[tuple[str, int], ...] = ()


class _Heading(Struct):
    format: str = ""
    version: int = 0
    course: str = ""
    homework: str = ""


class _Body(Struct):
    marks: list[GivenMark]


class MarksFileError(Exception):
    """Why a file can't be read, as the rest of a sentence that starts with its name."""


def heading(course: Course, homework: str) -> dict[str, object]:
    """What a file of this homework's marks begins with."""
    return msgspec.structs.asdict(_Heading(_FORMAT, _VERSION, _course_id(course), homework))


def _course_id(course: Course) -> str:
    """Tells one course from another, without giving away its salt."""
    return digest("marking", course.salt)[:16]


def read_saved(course: Course, homework: str) -> tuple[dict[str, list[GivenMark]], list[str]]:
    """The marks in each file in results/NAME/, of which a copy is kept; and any file's fault."""
    folder, found, faults = course.results(homework), {}, []
    for path in sorted(folder.rglob("[!.]*.[jJ][sS][oO][nN]")):
        name = path.relative_to(folder).as_posix()
        try:
            content = _content(path)
            found[name] = _marks(content, course, homework)
        except MarksFileError as error:
            faults.append(f"No marks were read from “{name}”, which {error}")
            continue
        copy = course.records(homework) / "marks-read" / f"{sha256(content)[:16]}.json"
        if not copy.exists():
            write_whole(copy, content)
    return found, faults


def _content(path: Path) -> bytes:
    try:
        if path.stat().st_size > _MOST_MB * 2**20:
            raise MarksFileError(f"is over {_MOST_MB} MB, too large to be a file of marks.")
        return path.read_bytes()
    except OSError as error:
        raise MarksFileError(f"can't be opened ({error.strerror}).") from error


def _marks(content: bytes, course: Course, homework: str) -> list[GivenMark]:
    try:
        text = content.decode("utf-8-sig")
        _require_ours(msgspec.json.decode(text, type=_Heading), course, homework)
        marks = msgspec.json.decode(text, type=_Body).marks
        for mark in marks:
            if not mark.marker.strip():
                raise ValueError("a mark has no marker's name")
            if mark.lines and abs(sum(n.earned for n in mark.lines) - (mark.points or 0)) > 1e-6:
                raise ValueError(f"the rubric lines for {mark.student} don't add up to the mark")
    except (ValueError, msgspec.DecodeError) as error:
        raise MarksFileError(
            f"is damaged ({error}). Save it again from the marking page, and remove this one."
        ) from error
    return marks


def _require_ours(found: _Heading, course: Course, homework: str) -> None:
    if found.format != _FORMAT:
        raise MarksFileError("was not saved by the marking page.")
    if found.version != _VERSION:
        raise MarksFileError(
            f"is in version {found.version} of the format. This oddslab reads version {_VERSION}."
        )
    if found.course != _course_id(course):
        raise MarksFileError("is from another course's marking page.")
    if found.homework != homework:
        raise MarksFileError(
            f"has marks for {found.homework}. Move it to results/{found.homework}/."
        )
