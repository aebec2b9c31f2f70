"""When no file has changed since the last run there is nothing to do, not even to load nbgrader."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from stat import S_ISDIR

from oddslab.grading.course import NBGRADER_CONFIG, SETTINGS, Course, digest, read_json, write_json

_MOST = 500_000  # Far more than intake accepts.


class LastRun:
    """Each stamp is taken as its files are read, so a change during a run is seen by the next."""

    def __init__(self, course: Course, homework: str, download: Path, *options: object) -> None:
        self._course, self._homework, self._download = course, homework, download
        self._options = digest(download.resolve(), *options, version("oddslab"))
        self._path = course.records(homework) / ".last-run.json"
        self._inputs = self._marks = ""
        self._roster: Path | None = None

    def summary(self, roster: Path | None) -> str | None:
        """What the last run had to say, if it would all be the same again."""
        self._course.require(self._homework)
        saved = read_json(self._path, {})
        if not saved:
            return None
        self.stamp_inputs(roster or (Path(saved["roster"]) if saved["roster"] else None))
        self.stamp_marks()
        return saved["summary"] if saved["stamp"] == self._stamp() else None

    def stamp_inputs(self, roster: Path | None) -> None:
        self._roster = roster.resolve() if roster else None
        own = (SETTINGS, NBGRADER_CONFIG, "keys", "release", f"source/{self._homework}")
        paths = [*(self._course.root / name for name in own), self._download.resolve()]
        self._inputs = _stamp([*paths, *filter(None, [self._roster])])

    def stamp_marks(self) -> None:
        gradebook = self._course.gradebook
        self._marks = digest(gradebook.read_bytes()) if gradebook.exists() else ""

    def save(self, summary: str) -> None:
        # A change to a gradebook on a database server can't be seen from here.
        if self._course.directory().db_url == f"sqlite:///{self._course.gradebook}":
            roster = self._roster and str(self._roster)
            write_json(self._path, {"stamp": self._stamp(), "roster": roster, "summary": summary})

    def _stamp(self) -> str:
        written = [
            *self._course.root.glob(f"*/{self._homework}"),
            *self._course.root.glob(f"*/*/{self._homework}"),
        ]
        return digest(self._options, self._inputs, self._marks, _stamp(written, self._path))


def _stamp(paths: Iterable[Path], *ignored: Path) -> str:
    found = []
    for path in {path for top in paths for path in islice(_files(top), _MOST)} - set(ignored):
        with suppress(OSError):
            status = path.stat()
            state = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
            found.append((str(path), () if S_ISDIR(status.st_mode) else state))
    return digest(sorted(found))


def _files(top: Path) -> Iterator[Path]:
    """With the folders, since an empty one stands for a student too."""
    yield top
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        yield from (Path(folder, name) for name in (*subfolders, *names))
