"""The files in a download or in a student's own zip, within limits. Nothing is unpacked to disk."""

import io
import os
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from oddslab.grading.intake.text import IntakeError, decode

MB = 1_000_000
MAX_FILES = 100_000
MAX_BYTES = 20_000 * MB
MAX_FILE_BYTES = 150 * MB

_CLUTTER = {"__macosx", "__pycache__", "site-packages", "node_modules", "thumbs.db", "desktop.ini"}
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, NotImplementedError)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


class Unreadable(Exception):
    """A file is of no use. The message completes a sentence that starts with the file's name."""


@dataclass(frozen=True)
class File:
    """A file in a folder or a zip, which is read only when asked for."""

    parts: tuple[str, ...]
    size: int
    _read: Callable[[], bytes]

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def is_clutter(self) -> bool:
        return any(map(is_clutter, self.parts))

    @property
    def cost(self) -> int:
        """The bytes that reading it takes. An oversized file is refused unread."""
        return self.size if self.size <= MAX_FILE_BYTES else 0

    def read(self) -> bytes:
        if self.size > MAX_FILE_BYTES:
            raise Unreadable(
                f"is {self.size / MB:,.0f} MB, and the limit is {MAX_FILE_BYTES / MB:,.0f} MB"
            )
        return self._read()


def no_file(*folder: str) -> File:
    """A stand-in for an empty folder's files, so that its student is not passed over in silence."""
    return File((*folder, ".empty"), 0, bytes)


@contextmanager
def open_download(source: Path) -> Iterator[list[File]]:
    """The files in a folder or a zip, in order of name. They can be read until the block ends."""
    if source.is_dir():
        yield _within_limits(source, _folder_files(source))
    elif not source.is_file():
        raise IntakeError(f"There is no file or folder called {source}.")
    elif source.suffix.lower() == ".ipynb":
        yield [File((source.name,), source.stat().st_size, partial(_read_path, source))]
    else:
        try:
            archive = zipfile.ZipFile(source)
        except _ZIP_ERRORS as error:
            raise IntakeError(
                f"{source} is not a zip file, or its download did not finish. Download it again, "
                "or give a folder with one subfolder for each student."
            ) from error
        with archive:
            yield _within_limits(source, _zip_files(archive))


def files_in_zip(data: bytes) -> list[File]:
    """The files in a zip that a student handed in."""
    # Counted before the listing is parsed, which for a million names would take a gigabyte.
    if data.count(b"PK\x01\x02") > MAX_FILES:
        raise Unreadable(f"is a zip of more than {MAX_FILES:,} files")
    try:
        files = list(_zip_files(zipfile.ZipFile(io.BytesIO(data))))
    except _ZIP_ERRORS as error:
        raise Unreadable("is a damaged or incomplete zip") from error
    if any(file.parts == ("[Content_Types].xml",) for file in files):
        raise Unreadable("is an Office document, not a notebook")
    return sorted(files, key=lambda file: file.parts)


def _within_limits(source: Path, files: Iterator[File]) -> list[File]:
    listed: list[File] = []
    size = 0
    for file in files:
        listed.append(file)
        size += file.cost
        if len(listed) > MAX_FILES or size > MAX_BYTES:
            raise IntakeError(
                f"{source} holds more than {MAX_FILES:,} files or {MAX_BYTES / MB / 1000:g} GB, "
                "which is the limit. Check that it holds one homework's submissions and no more."
            )
    return sorted(listed, key=lambda file: file.parts)


def _folder_files(source: Path) -> Iterator[File]:
    for folder, subfolders, names in os.walk(source):
        subfolders[:] = [name for name in subfolders if not is_clutter(name)]
        links = [name for name in subfolders if Path(folder, name).is_symlink()]
        inside = Path(folder).relative_to(source).parts
        if len(inside) == 1 and not names and not subfolders:
            yield no_file(_name(os.fsencode(inside[0])))
        for name in names + links:
            path = Path(folder, name)
            parts = tuple(_name(os.fsencode(part)) for part in (*inside, name))
            yield File(parts, path.lstat().st_size, partial(_read_path, path))


def _read_path(path: Path) -> bytes:
    # A link could point at a classmate's work or at the solutions.
    if path.is_symlink() or not path.is_file():
        raise Unreadable("is a link to somewhere else, not a file")
    try:
        return path.read_bytes()
    except OSError as error:
        raise Unreadable(f"could not be opened ({error.strerror})") from error


def _zip_files(archive: zipfile.ZipFile) -> Iterator[File]:
    for member in archive.infolist():
        # Many programs write UTF-8 names without saying so, and zipfile then reads code page 437.
        stated = "utf-8" if member.flag_bits & _UTF8_NAME else "cp437"
        path = _name(member.orig_filename.encode(stated)).replace("\\", "/")
        parts = tuple(part for part in path.split("/") if part not in ("", ".", ".."))
        if parts and not path.endswith("/"):
            yield File(parts, member.file_size, partial(_read_member, archive, member))


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise Unreadable("is locked with a password")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile can bound the memory that unpacking takes for these two methods alone.
        raise Unreadable("is zipped by an unusual method; zip it with the system's own tool")
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    except _ZIP_ERRORS as error:
        raise Unreadable("is damaged inside the zip") from error


def _name(name: bytes) -> str:
    """A name as text, with accents composed: macOS stores them apart from their letters."""
    return unicodedata.normalize("NFC", decode(name)[0])


def is_clutter(name: str) -> bool:
    """Whether a file or folder of this name is a program's, and no student's work."""
    # In Moodle, a student with one name may have "." for the other.
    is_hidden = name.startswith((".", "~$")) and not name.startswith(". ")
    return is_hidden or name.lower() in _CLUTTER
