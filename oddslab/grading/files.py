"""Read, write and fingerprint the files in a course folder."""

import hashlib
import stat
import sys
from pathlib import Path
from typing import Any

import msgspec

from oddslab.grading.course import CourseError


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def digest(*parts: object) -> str:
    """A fingerprint of plain values."""
    return sha256(repr(parts).encode(errors="replace"))


def read_json(path: Path, kind: Any, default: Any = None) -> Any:
    """The file's value, checked to be of that type, or `default` if there is no such file."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except FileNotFoundError:
        return default
    except msgspec.DecodeError as error:
        raise damaged(path, error) from error


def damaged(path: Path, error: Exception) -> CourseError:
    return CourseError(f"{path} is damaged ({error}). Restore it from a backup.")


def write_json(path: Path, value: object) -> None:
    write_whole(path, msgspec.json.format(msgspec.json.encode(value), indent=1) + b"\n")


def write_whole(path: Path, content: bytes) -> None:
    """Write a file so that a run that is killed leaves the old one or the new, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}.part")
    unfinished.write_bytes(content)
    if sys.platform == "win32" and path.exists():
        _make_writable(path)
    unfinished.replace(path)


def remove(path: Path) -> None:
    """Delete a file or folder, if it is there, even one that is read-only as nbgrader's are."""
    if path.is_dir() and not path.is_symlink():
        _make_writable(path)
        for child in path.iterdir():
            remove(child)
        path.rmdir()
    else:
        if sys.platform == "win32" and path.exists():
            _make_writable(path)
        path.unlink(missing_ok=True)


def _make_writable(path: Path) -> None:
    if not (mode := path.stat().st_mode) & stat.S_IWUSR:
        path.chmod(mode | stat.S_IWUSR)
