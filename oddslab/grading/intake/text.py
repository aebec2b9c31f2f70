"""Other people's text: decoding it, comparing it, and making it safe as a name on disk."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from bs4 import UnicodeDammit
from dateutil import parser as dates

from oddslab.grading.course import CourseError

_LONGEST_NAME = 60
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


class IntakeError(CourseError):
    """A download or a table can't be used. The message is written for the instructor."""


def decode(data: bytes) -> tuple[str, str]:
    """The text of these bytes, and the encoding in which they were read."""
    if not data:  # which Beautiful Soup would report as undecodable
        return "", "utf-8"
    read = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    return read.unicode_markup or "", read.original_encoding or "utf-8"


def read_utc(text: str) -> datetime:
    """A time in UTC, which is also its zone if it states none."""
    time = dates.parse(text)
    return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)


def words(text: str) -> list[str]:
    """The words of a name or heading, without case, accents or punctuation."""
    apart = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in apart if not unicodedata.combining(c)))


def letters(text: str) -> str:
    """The `words` run together, so that "Student ID" and "student_id" compare equal."""
    return "".join(words(text))


def known_ids(ids: Iterable[str]) -> frozenset[str]:
    """Ids in lower case, and each e-mail address without its domain too."""
    folded = {value.strip().casefold() for value in ids}
    return frozenset(folded | {value.partition("@")[0] for value in folded}) - {""}


def names_agree(one: str, other: str) -> bool:
    """Whether two names could be one person's: they share a word, or one is blank."""
    pairs = [(words(one), letters(other)), (words(other), letters(one))]
    return any(not own or any(word in whole for word in own) for own, whole in pairs)


def safe_name(text: str) -> str:
    """`text` if any system and nbgrader accept it as a folder's name, or else a unique stand-in."""
    plain = re.sub(r"[^\w .@-]", "_", text).encode()[:_LONGEST_NAME].decode(errors="ignore")
    plain = plain.strip(" .@-")
    if plain and plain == text and not _WINDOWS_DEVICE.fullmatch(plain):
        return plain
    return with_hash(plain.replace(".", "_").strip("_ @-") or "student", text)


def with_hash(name: str, text: str) -> str:
    """`name` with a suffix that tells one `text` from another."""
    return f"{name}-{hashlib.sha256(text.encode()).hexdigest()[:6]}"


def quoted(names: Sequence[str], most: int = 5) -> str:
    """A short list of names for a message."""
    shown = ", ".join(f"“{name}”" for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"
