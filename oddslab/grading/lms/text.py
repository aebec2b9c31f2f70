"""Other people's text: decoding it, comparing it, and making it safe as a name on disk."""

import hashlib
import re
import unicodedata

from bs4 import UnicodeDammit

_LONGEST_NAME = 60
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


class IntakeError(ValueError):
    """The submissions or the roster can't be used. The message is written for the instructor."""


def decode(data: bytes) -> str:
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def words(text: str) -> list[str]:
    """The words of a name or heading, without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def safe_name(text: str) -> str:
    """`text` if any system and nbgrader accept it as a folder's name, or else a unique stand-in."""
    plain = re.sub(r"[^\w .@-]", "_", text).encode()[:_LONGEST_NAME].decode(errors="ignore")
    plain = plain.strip(" .@-")
    if plain and plain == text and not _WINDOWS_DEVICE.fullmatch(plain):
        return plain
    return with_hash(plain.replace(".", "_").strip("_ @-") or "student", text)


def with_hash(name: str, text: str) -> str:
    return f"{name}-{hashlib.sha256(text.encode()).hexdigest()[:6]}"


def quoted(names: list[str], most: int = 5) -> str:
    """A short list of names for a message."""
    shown = ", ".join(f"“{name}”" for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"
