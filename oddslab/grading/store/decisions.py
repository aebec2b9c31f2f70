"""What the instructor has decided, with who decided it and when."""

import getpass
import platform
from datetime import UTC, datetime, timedelta
from pathlib import Path

from msgspec import Struct, field

from oddslab.grading.course import Course, CourseError
from oddslab.grading.files import read_json, write_json
from oddslab.grading.runner import ConfinementUnavailable, Runner


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "unknown"


class Decision(Struct, frozen=True, kw_only=True):
    by: str = field(default_factory=_user)
    at: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))


class Acceptance(Decision, frozen=True):
    """Lets a held result stand, until the student hands in with another id or a new doubt.

    Attributes:
        id: The typed id, if that was in doubt.
        work: The digest of the file, whose doubtful answers stand as they were rerun.
    """

    id: str | None
    doubts: tuple[str, ...]
    work: str = ""


class Extension(Decision, frozen=True):
    length: timedelta


class GivenLateness(Decision, frozen=True):
    """How late the file with the digest `work` really was."""

    length: timedelta
    work: str


class Decisions(Struct):
    """One homework's, or the term's.

    `excused` and `extended` can be set before a student has handed in, so they go by any id or
    name. The others go by the id in grades.csv.
    """

    accepted: dict[str, Acceptance] = {}
    excused: dict[str, Decision] = {}
    extended: dict[str, Extension] = {}
    late: dict[str, GivenLateness] = {}


def read_decisions(course: Course, homework: str | None) -> Decisions:
    """The decisions about a homework, or with None, about the whole term."""
    return read_json(_path(course, homework), Decisions, Decisions())


def write_decisions(course: Course, homework: str | None, decisions: Decisions) -> None:
    write_json(_path(course, homework), decisions)


def _path(course: Course, homework: str | None) -> Path:
    return course.records(homework or "") / "decisions.json"


def runner_for(course: Course, *, consent: bool = False) -> Runner:
    """A runner for students' code. Consent to run it unconfined is kept, for this computer only."""
    try:
        return Runner([course.root], course.limits)
    except ConfinementUnavailable as error:
        path = course.root / "records" / "unconfined.json"
        given = read_json(path, dict[str, Decision], {})
        if platform.node() not in given:
            if not consent:
                raise CourseError(
                    f"{error} Grade on Linux instead or, to accept that risk on this "
                    "computer, run `oddslab grade` once with --allow-unconfined."
                ) from error
            write_json(path, given | {platform.node(): Decision()})
        return Runner([course.root], course.limits, allow_unconfined=True)
