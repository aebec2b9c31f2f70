"""Collect from nbgrader's exchange, where a student controls every name, link and date."""

import os
import re
import secrets
import shutil
import stat
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from nbgrader.exchange.default import ExchangeCollect
from nbgrader.utils import parse_utc

from oddslab.grading.files import write_whole
from oddslab.grading.intake import RECEIPT, TIME

_TIME_TO_SUBMIT = timedelta(minutes=1)


class Collect(ExchangeCollect):
    """Collects only a student's own ordinary files, under their own name and at the true time."""

    src_records: list[dict[str, Any]]

    def init_src(self) -> None:
        self._claims: defaultdict[str, set[str]] = defaultdict(set)
        super().init_src()
        # On some hubs every student is one Unix user, and then a file's owner shows nothing.
        self._shared = {
            sender: strangers
            for sender, names in self._claims.items()
            if (strangers := {name for name in names if not _is_user(name)})
            and (len(strangers) > 1 or (_is_user(sender) and sender not in names))
        }
        self.src_records = [r for r in self.src_records if r["username"] not in self._shared]

    def copy_files(self) -> None:
        super().copy_files()
        for sender, names in self._shared.items():
            self.fail(
                f"The Unix user {sender} handed in as {', '.join(sorted(names)[:5])}. There are no "
                "such Unix users, so that work was not collected. If your students share one Unix "
                "user, add `c.ExchangeCollect.check_owner = False` to nbgrader_config.py, and "
                "collect again. Each student's name is then taken on trust."
            )

    def _path_to_record(self, path: str) -> dict[str, Any]:
        folder = Path(path)
        student = self._name_parts(folder)[0]
        # An instructor may hand in on a student's behalf.
        if self.check_owner and (owner := folder.lstat().st_uid) != os.getuid():
            sender = _user_name(owner)
            self._claims[sender].add(student)
            if sender != student:
                self.log.warning(f"{sender} handed in as {student!r}. It counts as {sender}'s.")
            student = sender
        return {
            "username": student,
            "filename": folder.name,
            "timestamp": self._stated_time(folder),
        }

    def _name_parts(self, folder: Path) -> tuple[str, str]:
        """The student and the time in STUDENT+HOMEWORK+TIME+RANDOM. A student may have a +."""
        student, _, rest = folder.name.rpartition(f"+{self.coursedir.assignment_id}+")
        return student, rest.partition("+")[0]

    def _stated_time(self, folder: Path) -> datetime:
        with suppress(ValueError, OverflowError):
            return parse_utc(self._name_parts(folder)[1])
        return _changed_at(folder)

    def do_copy(self, src: str, dest: str, log: object = None) -> None:
        folder, copy = Path(src), Path(dest)
        owner, written = folder.lstat().st_uid, _changed_at(folder)
        room, secret = 1000 * self.coursedir.max_dir_size, b""
        for path in self._files(folder):
            name = path.relative_to(folder)
            try:
                content = _read_own(path, owner, room)
                room, written = room - len(content), max(written, _changed_at(path))
                if name == Path(RECEIPT):
                    secret = content
                elif name.parts[0] not in (TIME, RECEIPT):
                    write_whole(copy / name, content)
            except _Refused as reason:
                self.log.warning(f"Left out {str(name)!r} from {copy.parent.name}: {reason}.")
        time = self._stated_time(folder)
        if abs(time - written) > _TIME_TO_SUBMIT:
            self.log.warning(
                f"{copy.parent.name}'s work is dated {time} UTC, but was last changed at "
                f"{written} UTC, which counts. To overrule that, edit {copy / TIME}."
            )
            time = written
        write_whole(copy / TIME, f"{time} UTC".encode())
        # Without a usable secret, release_feedback would stop part of the way through the class.
        usable = re.fullmatch(rb"[0-9a-f]+", secret)
        write_whole(copy / RECEIPT, secret if usable else secrets.token_hex().encode())

    def _files(self, folder: Path) -> Iterator[Path]:
        for parent, subfolders, names in os.walk(folder):
            ignored = shutil.ignore_patterns(*self.coursedir.ignore)(parent, subfolders + names)
            subfolders[:] = set(subfolders) - ignored
            yield from (Path(parent, name) for name in sorted(set(names) - ignored))


class _Refused(Exception):
    """Why a file is not collected."""


def _read_own(path: Path, owner: int, room: int) -> bytes:
    """Read a file, checked once it is open so that it can't be swapped for another meanwhile."""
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


def _user_name(uid: int) -> str:
    import pwd  # Windows has none, and nbgrader loads this module for every command.

    with suppress(KeyError):
        return pwd.getpwuid(uid).pw_name
    return f"user-{uid}"


def _is_user(name: str) -> bool:
    import pwd

    with suppress(KeyError):
        return bool(pwd.getpwnam(name))
    return False


def _changed_at(path: Path) -> datetime:
    """The one date on a file that its owner can't set."""
    return datetime.fromtimestamp(path.lstat().st_ctime, UTC).replace(tzinfo=None)
