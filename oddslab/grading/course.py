"""A course folder: where things are in it, and its settings."""

import getpass
import hashlib
import json
import platform
import sys
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout
from traitlets.config import Config, PyFileConfigLoader

from oddslab.grading.lateness import LatePolicy
from oddslab.grading.runner import ConfinementUnavailable, Limits, Runner

if TYPE_CHECKING:
    from nbgrader.coursedir import CourseDirectory

FORMAT = 1
SETTINGS = "course.toml"
NBGRADER_CONFIG = "nbgrader_config.py"


class CourseError(Exception):
    """Something for the instructor to put right. The message says how."""


@dataclass(frozen=True)
class Site:
    """Where `oddslab site`'s pages will be, and which homework they publish."""

    address: str = ""
    homework: tuple[str, ...] = ()


@dataclass(frozen=True)
class Course:
    root: Path
    salt: str
    late_policy: LatePolicy
    limits: Limits
    site: Site = Site()

    def master(self, homework: str) -> Path:
        return self.root / "masters" / f"{homework}.md"

    def key(self, homework: str) -> Path:
        return self.root / "keys" / f"{homework}.py"

    def source(self, homework: str) -> Path:
        return self.root / "source" / homework / f"{homework}.ipynb"

    def handout(self, homework: str) -> Path:
        return self.root / "release" / homework / f"{homework}.ipynb"

    def submitted(self, homework: str, student: str) -> Path:
        return self.root / "submitted" / student / homework / f"{homework}.ipynb"

    def autograded(self, homework: str, student: str) -> Path:
        return self.root / "autograded" / student / homework / f"{homework}.ipynb"

    def records(self, homework: str) -> Path:
        """What oddslab remembers about a homework, beyond what nbgrader's gradebook can hold."""
        return self.root / "records" / homework

    @property
    def originals(self) -> Path:
        return self.root / "originals"

    @property
    def gradebook(self) -> Path:
        return self.root / "gradebook.db"

    @property
    def homeworks(self) -> list[str]:
        return sorted(master.stem for master in self.root.glob("masters/*.md"))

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
        config.CourseDirectory.root = str(self.root)
        return config

    def directory(self) -> "CourseDirectory":
        from nbgrader.coursedir import CourseDirectory  # nbgrader takes seconds to load.

        return CourseDirectory(config=self.nbgrader_config)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """One writer at a time. The system frees the lock if its holder is killed."""
        lock = FileLock(self.root / ".oddslab.lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            print("Waiting for another run in this course to finish.", file=sys.stderr)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def runner(self, *, consent: bool = False) -> Runner:
        """For students' code. Consent to run it unconfined is kept, for this computer alone."""
        try:
            return Runner([self.root], self.limits)
        except ConfinementUnavailable as error:
            path = self.root / "records" / "unconfined.json"
            given = read_json(path, {})
            if platform.node() not in given:
                if not consent:
                    raise CourseError(
                        f"{error} Grade on Linux instead or, to accept that risk on this "
                        "computer, run `oddslab grade` once with --allow-unconfined."
                    ) from error
                write_json(path, given | {platform.node(): signature()})
            return Runner([self.root], self.limits, allow_unconfined=True)


def find_course(start: Path = Path(), otherwise: Course | None = None) -> Course:
    """The course that `start` is in."""
    start = start.resolve()
    for folder in (start, *start.parents):
        if (folder / SETTINGS).is_file():
            return _read_settings(folder / SETTINGS)
    if otherwise:
        return otherwise
    raise CourseError(
        f"{start} is not a course folder: it has no {SETTINGS}. Change to your course's folder, "
        "or make one with `oddslab init DIR`."
    )


def _read_settings(path: Path) -> Course:
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        if (found := settings.pop("format", None)) != FORMAT:
            raise ValueError(
                f"its format is {found!r}, and this oddslab reads format {FORMAT}. "
                "Use the version of oddslab that made the course"
            )
        if not (salt := settings.pop("salt", "")):
            raise ValueError("its salt is missing. Restore that line from a backup")
        late, limits = settings.pop("late", {}), settings.pop("limits", {})
        site = settings.pop("site", {})
        site = Site(site.get("address", ""), tuple(site.get("homework", ())))
        if settings:
            raise ValueError(f"there is no setting called {next(iter(settings))!r}")
        return Course(path.parent, str(salt), LatePolicy(**late), Limits(**limits), site)
    except (ValueError, TypeError) as error:
        raise CourseError(f"{path} can't be used: {str(error).rstrip('.')}.") from error


def signature() -> dict[str, str]:
    """Who decided something, and when."""
    try:
        user = getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        user = "unknown"
    return {"by": user, "at": datetime.now(UTC).isoformat(timespec="seconds")}


def digest(*parts: object) -> str:
    return sha256(repr(parts).encode(errors="replace"))


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def read_json(path: Path, default: Any) -> Any:
    try:
        return json.loads(path.read_bytes())
    except FileNotFoundError:
        return default
    except ValueError as error:
        raise CourseError(f"{path} is damaged ({error}). Restore it from a backup.") from error


def write_json(path: Path, data: object) -> None:
    write_whole(path, json.dumps(data, indent=1).encode() + b"\n")


def write_whole(path: Path, content: bytes) -> None:
    """A run that is killed leaves the old file or the new one, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}.part")
    unfinished.write_bytes(content)
    if sys.platform == "win32" and path.exists():
        path.chmod(0o600)  # nbgrader leaves files read-only, and Windows won't replace those.
    unfinished.replace(path)
