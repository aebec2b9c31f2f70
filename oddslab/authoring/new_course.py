"""Make a course folder from the bundled one."""

import secrets
import shutil
from pathlib import Path

from oddslab.authoring.release import release
from oddslab.content import AUTOGRADER
from oddslab.grading.course import (
    FORMAT,
    NBGRADER_CONFIG,
    SETTINGS,
    Course,
    CourseError,
    find_course,
)
from oddslab.grading.lateness import LatePolicy
from oddslab.grading.runner import Limits
from oddslab.tutor.keys import BrokenKeyError
from oddslab.tutor.masters import BrokenMasterError

_SETTINGS = """\
format = {format}

# With a student's id, this fixes their data. Leave it as it is.
salt = "{salt}"

# The penalty for each day or part of a day, and in all, as percentages of the homework's points.
[late]
percent_per_day = 0
most_percent = 100

# What a student's notebook may use.
[limits]
cell_seconds = 30
memory_mb = 2048
"""


def create_course(folder: Path, homeworks: list[str] | None = None) -> Course:
    """Add whatever is missing, and overwrite nothing. All the bundled homework by default."""
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o700)
    if not (folder / SETTINGS).exists():
        settings = _SETTINGS.format(format=FORMAT, salt=secrets.token_hex(16))
        (folder / SETTINGS).write_text(settings, encoding="utf-8")
    course = find_course(folder)
    names = homeworks or [master.stem for master in AUTOGRADER.glob("masters/*.md")]
    files = [NBGRADER_CONFIG, *(f"masters/{n}.md" for n in names), *(f"keys/{n}.py" for n in names)]
    for part in ("masters", "keys", "data"):
        (folder / part).mkdir(exist_ok=True)
    for name in files:
        if (AUTOGRADER / name).exists() and not (folder / name).exists():
            shutil.copyfile(AUTOGRADER / name, folder / name)
    return course


def build_missing(course: Course) -> list[str]:
    """Release each homework that has no handout. Those still as bundled need no proof."""
    names = [name for name in course.homeworks if not course.handout(name).exists()]
    faults = []
    for name in names:
        try:
            release(course, name, proved=not _is_as_bundled(course, name))
        except (CourseError, BrokenKeyError, BrokenMasterError) as fault:
            faults.append(f"{name} could not be built. {fault}")
    if faults:
        raise CourseError("\n".join([*faults, "The rest of the course is ready."]))
    return names


def bundled_course() -> Course:
    """The bundled homework where it lies, to be read and not written."""
    return Course(AUTOGRADER, "bundled", LatePolicy(), Limits())


def _is_as_bundled(course: Course, name: str) -> bool:
    bundled = bundled_course()
    pairs = [(course.master(name), bundled.master(name)), (course.key(name), bundled.key(name))]
    return not course.source(name).exists() and all(
        ours.exists() and theirs.exists() and ours.read_bytes() == theirs.read_bytes()
        for theirs, ours in pairs
    )
