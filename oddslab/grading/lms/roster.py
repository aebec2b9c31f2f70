"""The class list: an LMS's own export, or any table with a column of ids."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from dateutil import parser as dates

from oddslab.grading.lms.layouts import Layout, moodle_sender
from oddslab.grading.lms.tables import Table, readings
from oddslab.grading.lms.text import IntakeError, quoted, words

# Headings, as `key` writes them. The ids come in the order in which a student is likely to be
# known by them.
_IDS = (
    *("studentid", "sisloginid", "username", "login", "loginid", "netid", "userid", "user"),
    *("studentnumber", "studentno", "idnumber", "sisuserid", "orgdefinedid", "sid", "id"),
    *("matriculationnumber", "candidatenumber", "integrationid", "identifier"),
    *("email", "emailaddress", "studentemail", "mail"),
)
_FULL_NAMES = ("fullname", "name", "studentname", "student")
_FIRST_NAMES = ("firstname", "givenname", "forename", "first")
_LAST_NAMES = ("lastname", "surname", "familyname", "last")
_KNOWN = {*_IDS, *_FULL_NAMES, *_FIRST_NAMES, *_LAST_NAMES}
_NO_VALUE = {"n/a", "na", "#n/a", "null", "none", "nan"}
_SECONDS = {"year": 31_536_000, "day": 86_400, "hour": 3_600, "min": 60, "sec": 1}
_TITLE_ROWS = 30


@dataclass(frozen=True)
class Entry:
    """One student's row."""

    cells: tuple[str, ...]
    name: str
    ids: tuple[str, ...]  # as written, the likeliest first
    sender: str = ""  # what the same LMS's download calls them
    late: bool | None = None
    late_by: timedelta | None = None
    submitted_at: datetime | None = None


@dataclass(frozen=True)
class Roster:
    filename: str
    layout: Layout
    header: tuple[str, ...]
    entries: tuple[Entry, ...]
    points_possible: tuple[str, ...] = ()  # Canvas's row of that name

    def column(self, heading: str) -> int | None:
        keys = [key(cell) for cell in self.header]
        return keys.index(key(heading)) if key(heading) in keys else None

    @property
    def id_columns(self) -> list[int]:
        """The columns that say who a row is about."""
        return [index for index, cell in enumerate(self.header) if key(cell) in _KNOWN]


def key(heading: str) -> str:
    return "".join(words(heading))


def read_roster(path: Path) -> Roster:
    """Read a CSV or xlsx class list, or raise `IntakeError` with the cause."""
    table, top = _find_table(path)
    header = table[top]
    keys = [key(cell) for cell in header]
    named = [index for index, heading in enumerate(keys) if heading in _KNOWN]
    layout = _layout(header)
    entries: dict[str, tuple[int, Entry]] = {}
    points: tuple[str, ...] = ()
    for number, row in enumerate(table[top + 1 :], start=top + 2):
        where = f"Row {number} of {path.name}"
        if any(row[len(header) :]):
            raise IntakeError(
                f"{where} has more cells than the headings do: {quoted(row)}. "
                "Put quotation marks around any name with a comma in it."
            )
        cells = tuple((row + [""] * len(header))[: len(header)])
        if any(re.search(r"[\r\n].*[,;\t]", cells[index]) for index in named):
            raise IntakeError(f"{where} opens a quotation mark that it doesn't close.")
        if any(key(cell) == "pointspossible" for cell in cells):
            points = cells
        elif _is_about_a_student(cells, keys) and (entry := _entry(cells, keys, layout)):
            _check_ids(entry, where)
            identity = (entry.sender or next(iter(entry.ids), f"row {number}")).casefold()
            first, earlier = entries.setdefault(identity, (number, entry))
            if words(earlier.name) != words(entry.name):
                raise IntakeError(
                    f"Rows {first} and {number} of {path.name} give the id “{identity}” to both "
                    f"{earlier.name} and {entry.name}. Correct one of them."
                )
    if not entries:
        raise IntakeError(f"{path.name} has headings but no students under them.")
    students = tuple(entry for _, entry in entries.values())
    return Roster(path.name, layout, tuple(header), students, points)


def _find_table(path: Path) -> tuple[Table, int]:
    """The reading of the file, and the row in it, with the most headings that we know."""
    tables = list(readings(path))
    candidates = [
        (len({key(cell) for cell in row} & _KNOWN), index, top)
        for index, table in enumerate(tables)
        for top, row in enumerate(table[:_TITLE_ROWS])
    ]
    known, index, top = max(candidates, key=lambda found: found[0], default=(0, 0, 0))
    if not known:
        firsts = [next(filter(any, table), []) for table in tables]
        seen = [cell[:40] for cell in max(firsts, key=len, default=[])]
        raise IntakeError(
            f"{path.name} has no column of ids or names that oddslab knows: "
            + (f"it starts with {quoted(seen)}. " if seen else "it is empty. ")
            + "Head a column student_id, username, email or name. Export from an LMS in English."
        )
    sheets = [i for count, i, row in candidates if count == known and tables[i] != tables[index]]
    if sheets and path.suffix.lower().startswith(".xls"):
        raise IntakeError(
            f"{path.name} has a class list on more than one sheet. Put the whole class on one "
            "sheet and delete the others, or save that sheet as CSV."
        )
    return tables[index], top


def _layout(header: list[str]) -> Layout:
    keys = {key(cell) for cell in header}
    if {"id", "section"} <= keys and (
        keys & {"sisloginid", "sisuserid"} or any(re.search(r"\(\d+\)$", cell) for cell in header)
    ):
        return Layout.CANVAS
    if {"identifier", "grade"} <= keys:
        return Layout.MOODLE
    if "endoflineindicator" in keys:
        return Layout.BRIGHTSPACE
    if "username" in keys and any("totalpts" in heading for heading in keys):
        return Layout.BLACKBOARD
    return Layout.PLAIN


def _entry(cells: tuple[str, ...], keys: list[str], layout: Layout) -> Entry | None:
    def values(*headings: str) -> list[str]:
        return [
            cell
            for heading in headings
            for column, cell in zip(keys, cells, strict=True)
            if column == heading and cell
        ]

    parts = values(*_FIRST_NAMES)[:1] + values(*_LAST_NAMES)[:1]
    full = values(*_FULL_NAMES)
    name = " ".join(parts if len(parts) == 2 else (full[:1] + parts)[:2])
    name = " ".join(name.split())
    # Brightspace starts each id with #, and pandas ends a whole number with .0.
    ids = [re.sub(r"^#|(?<=\d)\.0+$", "", cell) for cell in values(*_IDS)]
    ids = [value for value in ids if words(value) and value.lower() not in _NO_VALUE]
    if layout is Layout.CANVAS:
        user = "".join(values("id")[:1]).partition(".")[0]
        is_student = ids and sorted(words(name)) != ["student", "test"]
        return Entry(cells, name, tuple(ids), user) if is_student else None
    if layout is Layout.MOODLE:
        identifier = "".join(values("identifier"))
        if not (participant := re.search(r"\d+$", identifier)):
            return None
        late, late_by = _moodle_lateness("".join(values("status")))
        time = _moodle_time("".join(values("lastmodifiedsubmission")))
        logins = tuple(value for value in ids if value != identifier)
        return Entry(cells, name, logins, moodle_sender(participant[0]), late, late_by, time)
    return Entry(cells, name, tuple(ids)) if ids or name else None


def _is_about_a_student(cells: tuple[str, ...], keys: list[str]) -> bool:
    """Not the headings again, a total, or a remark under the table."""
    first = next(filter(None, cells), "")
    is_remark = sum(map(bool, cells)) == 1 < len(set(keys) & _KNOWN) and len(first.split()) > 3
    is_total = re.fullmatch(r"(?i)(grand |sub)?totals?\b.*|#\s.*", first)
    return not (is_remark or is_total or [key(cell) for cell in cells] == keys)


def _check_ids(entry: Entry, where: str) -> None:
    for value in entry.ids:
        if re.fullmatch(r"\d[.,]\d+E\+\d+", value, re.IGNORECASE):
            raise IntakeError(
                f"{where} has the id “{value}”: a spreadsheet has rounded a long number. Export "
                "the roster again and use it unopened, or format that column as text."
            )


def _moodle_lateness(status: str) -> tuple[bool | None, timedelta | None]:
    """From a status such as "Submitted for grading - 2 days 3 hours late - Graded"."""
    phrases = status.lower().split(" - ")
    for phrase in phrases:
        if re.search(r"\blate\b", phrase):
            amounts = re.findall(rf"(\d+) ({'|'.join(_SECONDS)})", phrase)
            seconds = sum(int(count) * _SECONDS[unit] for count, unit in amounts)
            return True, timedelta(seconds=seconds) if amounts else None
    return (False if phrases[0].startswith("submitted") else None), None


def _moodle_time(text: str) -> datetime | None:
    # Without the month in words or the year first, 02/03 could be either of two days.
    if not re.search(r"[A-Za-z]{3}.*\d{4}|^\d{4}-", text):
        return None
    try:
        return dates.parse(text, ignoretz=True)
    except (ValueError, OverflowError):
        return None
