"""Make a course folder from the bundled one."""

import filecmp
import secrets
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
from oddslab.grading.files import write_whole
from oddslab.grading.store.editions import load_editions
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

# Whether an answer that rightly carries an earlier slip keeps its marks.
[marking]
follow_through = true

# What a student's notebook may use.
[limits]
cell_seconds = 30
memory_mb = 2048

# For `oddslab site`: the web address that it will have, and the homework to publish, as ["hw1"].
[site]
address = ""
homework = []
"""


def create_course(folder: Path, homeworks: list[str] | None = None) -> Course:
    """Make a course with this bundled homework, or all of it. Nothing is overwritten."""
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o700)
    if _is_missing(folder / SETTINGS):
        if any(folder.glob("records/*/editions")):
            raise CourseError(
                f"This course has released homework, but its {SETTINGS} has gone. Restore that "
                "from a backup: it has the salt that fixes students' data, and the late penalty."
            )
        if not (folder / ".gitattributes").exists():  # Or git may alter each submission's lines.
            write_whole(folder / ".gitattributes", b"* -text\n")
        settings = _SETTINGS.format(format=FORMAT, salt=secrets.token_hex(16))
        write_whole(folder / SETTINGS, settings.encode())
    course = find_course(folder)
    names = homeworks or [master.stem for master in AUTOGRADER.glob("masters/*.md")]
    files = [NBGRADER_CONFIG, *(f"masters/{n}.md" for n in names), *(f"keys/{n}.py" for n in names)]
    for part in ("masters", "keys", "data"):
        (folder / part).mkdir(exist_ok=True)
    for name in files:
        if (AUTOGRADER / name).exists() and _is_missing(folder / name):
            write_whole(folder / name, (AUTOGRADER / name).read_bytes())
    return course


def _is_missing(path: Path) -> bool:
    """Whether a file is absent or empty, as a full disk can leave one."""
    return not path.exists() or path.stat().st_size == 0


def build_missing(course: Course) -> list[str]:
    """Release each homework that has no handout. Those still as bundled need no proof."""
    names = [name for name in course.homeworks if not _is_released(course, name)]
    faults = []
    for name in names:
        try:
            release(course, name, proved=not _is_as_bundled(course, name))
        except (CourseError, BrokenKeyError, BrokenMasterError) as fault:
            faults.append(f"{name} could not be built. {fault}")
    if faults:
        raise CourseError("\n".join([*faults, "The rest of the course is ready."]))
    return names


def _is_released(course: Course, name: str) -> bool:
    return not _is_missing(course.handout(name)) and bool(load_editions(course, name))


def bundled_course() -> Course:
    """The bundled homework where it lies, to be read and not written."""
    return Course(AUTOGRADER, "bundled")


def _is_as_bundled(course: Course, name: str) -> bool:
    files = [f"masters/{name}.md", f"keys/{name}.py"]
    same, _, _ = filecmp.cmpfiles(course.root, AUTOGRADER, files, shallow=False)
    return same == files and not course.source(name).exists()
