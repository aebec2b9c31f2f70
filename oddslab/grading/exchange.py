"""Collect from nbgrader's exchange, where a student controls every name, link and date."""

import os
import re
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from nbgrader.exchange.default import ExchangeCollect
from nbgrader.utils import parse_utc

from oddslab.grading.course import write_whole

_TIME, _SECRET = "timestamp.txt", "submission_secret.txt"
_TIME_TO_SUBMIT = timedelta(minutes=1)


class Collect(ExchangeCollect):
    """nbgrader's own follows links with the instructor's rights, and believes a folder's name."""

    def _path_to_record(self, path: str) -> dict[str, Any]:
        import pwd  # Windows has none, and nbgrader loads this class for every command.

        folder = Path(path)
        student, owner = folder.name.split("+")[0], folder.lstat().st_uid
        # An instructor may hand in on a student's behalf.
        if self.check_owner and owner != os.getuid():
            try:
                sender = pwd.getpwuid(owner).pw_name
            except KeyError:
                sender = f"user-{owner}"
            if sender != student:
                self.log.warning(f"{sender} handed in as {student!r}. It counts as {sender}'s.")
            student = sender
        return {"username": student, "filename": folder.name, "timestamp": _stated_time(folder)}

    def do_copy(self, src: str, dest: str, log: object = None) -> None:
        folder, copy = Path(src), Path(dest)
        owner, written = folder.lstat().st_uid, _changed_at(folder)
        room, secret = 1000 * self.coursedir.max_dir_size, b""
        for path in self._files(folder):
            name = path.relative_to(folder)
            try:
                content = _read_own(path, owner, room)
                room, written = room - len(content), max(written, _changed_at(path))
                if name == Path(_SECRET):
                    secret = content
                elif name.parts[0] not in (_TIME, _SECRET):
                    write_whole(copy / name, content)
            except _Refused as reason:
                self.log.warning(f"Left out {str(name)!r} from {copy.parent.name}: {reason}.")
        time = _stated_time(folder)
        if abs(time - written) > _TIME_TO_SUBMIT:
            self.log.warning(
                f"{copy.parent.name}'s work is dated {time} UTC, but was last changed at "
                f"{written} UTC, which counts. To overrule that, edit {copy / _TIME}."
            )
            time = written
        write_whole(copy / _TIME, f"{time} UTC".encode())
        # Without a usable secret, release_feedback would stop part of the way through the class.
        usable = re.fullmatch(rb"[0-9a-f]+", secret)
        write_whole(copy / _SECRET, secret if usable else secrets.token_hex().encode())

    def _files(self, folder: Path) -> Iterator[Path]:
        for parent, subfolders, names in os.walk(folder):
            ignored = shutil.ignore_patterns(*self.coursedir.ignore)(parent, subfolders + names)
            subfolders[:] = set(subfolders) - ignored
            yield from (Path(parent, name) for name in sorted(set(names) - ignored))


class _Refused(Exception):
    """Why a file is not collected."""


def _read_own(path: Path, owner: int, room: int) -> bytes:
    """The file is judged once it is open, so that it can't be swapped for another meanwhile."""
    try:
        with os.fdopen(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            found = os.fstat(file.fileno())
            if not stat.S_ISREG(found.st_mode) or found.st_uid != owner:
                raise _Refused("it is not an ordinary file of their own")
            if found.st_size > room:
                raise _Refused("it takes the submission past CourseDirectory.max_dir_size")
            return file.read(found.st_size)
    except OSError as error:
        raise _Refused("it is a link" if path.is_symlink() else error.strerror) from error


def _stated_time(folder: Path) -> datetime:
    """From a name of the form STUDENT+HOMEWORK+TIME+RANDOM."""
    with suppress(ValueError, OverflowError):
        return parse_utc(folder.name.split("+")[2])
    return _changed_at(folder)


def _changed_at(path: Path) -> datetime:
    """The one date on a file that its owner can't set."""
    return datetime.fromtimestamp(path.lstat().st_ctime, UTC).replace(tzinfo=None)
