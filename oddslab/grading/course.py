"""A course folder: where things are in it, and its settings."""

import hashlib
import re
import stat
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
from filelock import AcquireReturnProxy, FileLock, Timeout
from jupyter_core.paths import jupyter_data_dir
from traitlets.config import Config, PyFileConfigLoader

from oddslab.grading.runner import Limits

if TYPE_CHECKING:
    from nbgrader.coursedir import CourseDirectory

FORMAT = 2
SETTINGS = "course.toml"
NBGRADER_CONFIG = "nbgrader_config.py"

Percent = Annotated[float, msgspec.Meta(ge=0, le=100)]


class CourseError(Exception):
    """Something for the instructor to put right. The message says how."""


class _Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A table of course.toml."""


class LatePolicy(_Table, frozen=True):
    """Percentages of the homework's points. A day that has begun counts in full."""

    percent_per_day: Percent = 0
    most_percent: Percent = 100


class Site(_Table, frozen=True):
    """Where `oddslab site`'s pages will be, and which homework they publish."""

    address: str = ""
    homework: tuple[str, ...] = ()


class Marking(_Table, frozen=True):
    follow_through: bool = True


class _Settings(_Table, frozen=True):
    format: int
    salt: Annotated[str, msgspec.Meta(min_length=1)] | int
    late: LatePolicy = LatePolicy()
    limits: dict[str, float] = {}
    marking: Marking = Marking()
    site: Site = Site()


@dataclass(frozen=True)
class Course:
    root: Path
    salt: str
    late_policy: LatePolicy = field(default_factory=LatePolicy)
    limits: Limits = field(default_factory=Limits)
    marking: Marking = field(default_factory=Marking)
    site: Site = field(default_factory=Site)

    def master(self, homework: str) -> Path:
        return self.root / "masters" / f"{homework}.md"

    def key(self, homework: str) -> Path:
        return self.root / "keys" / f"{homework}.py"

    def source(self, homework: str) -> Path:
        return self.root / "source" / homework / f"{homework}.ipynb"

    def last_built(self, homework: str) -> Path:
        """The source notebook as the master last gave it, without any edits to it since."""
        return self.records(homework) / "built.ipynb"

    def last_master(self, homework: str) -> Path:
        """A copy of the master from which that was built."""
        return self.records(homework) / "built.md"

    def handout(self, homework: str) -> Path:
        return self.root / "release" / homework / f"{homework}.ipynb"

    def submitted(self, homework: str, student: str) -> Path:
        return self.root / "submitted" / student / homework / f"{homework}.ipynb"

    def autograded(self, homework: str, student: str) -> Path:
        return self.root / "autograded" / student / homework / f"{homework}.ipynb"

    def originals(self, homework: str) -> Path:
        return self.root / "originals" / homework

    def records(self, homework: str) -> Path:
        """What oddslab remembers about a homework, beyond what nbgrader's gradebook can hold."""
        return self.root / "records" / homework

    def results(self, homework: str) -> Path:
        return self.root / "results" / homework

    @property
    def homeworks(self) -> list[str]:
        # On another system's disk, macOS puts a hidden file beside each, such as ._hw1.md.
        return sorted(master.stem for master in self.root.glob("masters/[!.]*.md"))

    def require(self, homework: str) -> None:
        if homework not in self.homeworks:
            raise CourseError(
                f"There is no homework called {homework!r}: masters/ has no such .md file. "
                f"This course has {', '.join(self.homeworks) or 'none'}."
            )
        if not self.key(homework).is_file():
            raise CourseError(f"{homework} has no key. Write it in {self.key(homework)}.")

    @cached_property
    def nbgrader_config(self) -> Config:
        path = self.root / NBGRADER_CONFIG
        try:
            config = PyFileConfigLoader(str(path)).load_config()
        except Exception as error:
            raise CourseError(
                f"{path} can't be used ({type(error).__name__}: {error}). Correct it, or "
                "remove it and run `oddslab init .` for a new one."
            ) from error
        point_nbgrader_at(config, self.root)
        return config

    def directory(self) -> "CourseDirectory":
        from nbgrader.coursedir import CourseDirectory  # nbgrader takes a second to load.

        return CourseDirectory(config=self.nbgrader_config)

    def locked(self) -> AcquireReturnProxy:
        """Wait to be the only writer, for a `with` block. A holder that is killed lets go."""
        lock = FileLock(self.root / ".oddslab.lock")
        try:
            return lock.acquire(timeout=0)
        except Timeout:
            print("Waiting for another run in this course to finish.", file=sys.stderr)
            return lock.acquire()


def find_course(start: Path = Path(), otherwise: Course | None = None) -> Course:
    """The course that `start` is in, made private and brought up to this format if need be."""
    start = start.resolve()
    root = next((f for f in (start, *start.parents) if (f / SETTINGS).is_file()), None)
    if root is None:
        if otherwise:
            return otherwise
        raise CourseError(
            f"{start} is not a course folder: it has no {SETTINGS}. Change to your course's "
            "folder, or make one with `oddslab init DIR`."
        )
    # Git and zip files don't keep a folder's permissions.
    if root.stat().st_mode & stat.S_IRWXO:
        with suppress(PermissionError):
            root.chmod(0o700)
    found, course = read_settings(root)
    if found < FORMAT:
        from oddslab.grading.upgrade import upgrade

        upgrade(course)
    return course


def read_settings(root: Path) -> tuple[int, Course]:
    """The folder's format, and the course as its settings describe it."""
    path = root / SETTINGS
    try:
        table = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"))
        if (found := table.get("format")) not in range(1, FORMAT + 1):
            raise ValueError(
                f"its format is {found!r}, and this oddslab reads formats up to {FORMAT}. "
                "Use the version of oddslab that last opened the course"
            )
        given = msgspec.convert(table, _Settings)
        limits = Limits(**table.get("limits", {}))
    except (ValueError, TypeError, msgspec.DecodeError) as error:
        raise CourseError(f"{path} can't be used: {_settings_fault(error, path)}.") from error
    return found, Course(root, str(given.salt), given.late, limits, given.marking, given.site)


def _settings_fault(error: Exception, path: Path) -> str:
    if isinstance(error, UnicodeError):
        return "it is not in UTF-8. Save it again with that encoding"
    cause = str(error).rstrip(".").replace("`$.", "`")
    if unknown := re.search(r"(?:unknown field `|unexpected keyword argument ')(.*?)[`']", cause):
        return f"there is no setting called {unknown[1]!r}"
    if "salt" in cause:
        return "its salt is missing. Restore that line from a backup"
    if place := re.search(r"at line (\d+)", cause):
        line = path.read_text(encoding="utf-8-sig").split("\n")[int(place[1]) - 1]
        return f"line {place[1]} is “{line.strip()}”. Write NAME = VALUE, with any text in quotes"
    return f"{cause}. Correct that setting, or remove its line"


def point_nbgrader_at(config: Config, root: Path) -> None:
    """Tell nbgrader where the course is, whatever characters are in its path."""
    directory = config.CourseDirectory
    directory.root = str(root)
    # nbgrader reads these as part of a pattern or a URL, so it is given a link with a plain name.
    if re.search(r"[\[%?]", str(root)):
        link = Path(jupyter_data_dir(), "oddslab", hashlib.sha256(bytes(root)).hexdigest()[:16])
        link.parent.mkdir(parents=True, exist_ok=True)
        try:
            with suppress(FileExistsError):
                link.symlink_to(root, target_is_directory=True)
        except OSError as error:
            raise CourseError(
                f"nbgrader can't work in {root}. Rename it without [ or %."
            ) from error
        if "[" in str(root):
            for step in ("source", "release", "submitted", "autograded", "feedback"):
                directory[f"{step}_directory"] = str(link / step)
        if "db_url" not in directory:
            directory.db_url = f"sqlite:///{link}/gradebook.db"
