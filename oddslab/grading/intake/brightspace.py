"""Brightspace: an assignment's download, and the export and import of grades."""

import re
from collections.abc import Collection
from datetime import datetime

from oddslab.grading.intake.lms import Lms, Submission
from oddslab.grading.intake.text import letters, words

# 31877-204519 - Ada Okafor - Mar 2, 2026 941 PM/hw1.ipynb. Sites differ in what parts the
# pieces, in whether a login comes with the name, and in how they write the date.
_MONTH = r"[^\W\d_]{3,}\.?"
_FILE = re.compile(
    r"(?P<numbers>\d+-\d+) ?- (?P<who>[^/]+?)(?: ?- |_)(?:[^\W_]+, )?"
    rf"(?P<date>(?:{_MONTH} \d\d?|\d\d?\.?[ -](?:de )?{_MONTH}(?: de)?),?[ -]\d{{4}}"
    r"|\d{4}\D\d\d?\D\d\d?|\d\d?\D\d\d?\D\d{4})"
    r"(?:,?[\s_-](?P<hour>\d\d?)(?:[:_.h]| h )?(?P<minute>\d\d)(?:[:_.]\d\d)?"
    r"(?:\s?(?P<half>[ap])\.?\s?m)?)?[^/]*?(?:/| - |_)(?P<filename>.+)",
    re.IGNORECASE,
)
# How each month starts in English, French, Spanish, Portuguese, Dutch and German.
_MONTHS = (
    *("jan|ene", "fe[bv]", "mar(?!r)|maa|mrt", "a[pvb]r", "ma[yi]|mei", "jui?n", "jui?l"),
    *("aug|aou|ago", "se[pt]", "o[cku]t", "nov", "d[ei][cz]"),
)
_NO_TIME = "The time of “{}” could not be read, so check that this is their last attempt."
_ASSIGNMENT = re.compile(
    r"(?P<title>.*?) Points Grade(?:.*MaxPoints: ?(?P<points>\d(?:[\d.,\s]*\d)?))?.*", re.IGNORECASE
)


class Brightspace(Lms):
    name = "Brightspace"
    before_marks = ("OrgDefinedId", "Username", "Last Name", "First Name", "Email")
    after_marks = ("End-of-Line Indicator",)
    marks_heading = _ASSIGNMENT

    def read_name(self, path: str, logins: Collection[str]) -> Submission | None:
        if not (match := _FILE.fullmatch(path)):
            return None
        login, name = _login_and_name(match["who"], logins)
        time = _time(match)
        return Submission(
            lms=self.name,
            sender=match["numbers"],
            filename=match["filename"],
            name=name,
            login=login,
            time=time,
            doubt="" if time else _NO_TIME.format(match["date"]),
        )

    def exported(self, header: list[str]) -> bool:
        return "endoflineindicator" in map(letters, header)


def _login_and_name(who: str, logins: Collection[str]) -> tuple[str, str]:
    """From "N012 - Ada Okafor", "Ada Okafor - N012", "N012_Ada_Okafor", or a name alone."""
    pieces = who.split(" - " if " - " in who else "_")
    ids = [
        piece
        for piece in pieces
        if " " not in piece
        and (" - " in who or re.search(r"\d", piece) or piece.casefold() in logins)
    ]
    login = ids[0] if ids and len(pieces) > 1 else ""
    return login, " ".join(piece for piece in pieces if piece != login)


def _time(match: re.Match[str]) -> datetime | None:
    """The time in a file's name, or None if it could be read in two ways, or in none."""
    # By hand, since strptime reads "120 AM" as midnight and wants the machine's own language.
    pieces = words(match["date"])
    numbers = [int(piece) for piece in pieces if piece.isdecimal()]
    months = [n for n, start in enumerate(_MONTHS, 1) for p in pieces if re.match(start, p)]
    if months and len(numbers) == 2:
        numbers = [numbers[1], months[-1], numbers[0]]
    # Without the month in words or the year first, 02-03 could be either of two days.
    if len(numbers) != 3 or numbers[0] < 2000 or not match["hour"]:
        return None
    hour = int(match["hour"])
    if match["half"]:
        hour = hour % 12 + (12 if match["half"].lower() == "p" else 0)
    try:
        return datetime(numbers[0], numbers[1], numbers[2], hour, int(match["minute"]))
    except ValueError:
        return None
