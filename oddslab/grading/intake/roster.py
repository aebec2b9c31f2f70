"""The class list: an LMS's own export, or any table with a column of ids or names."""

import re
import unicodedata
from pathlib import Path

from oddslab.grading.intake.lms import PLAIN, Roster, Row
from oddslab.grading.intake.systems import SYSTEMS
from oddslab.grading.intake.tables import read_table
from oddslab.grading.intake.text import IntakeError, letters, quoted, words

MAX_ROSTER_MB = 20
MAX_ROWS = 50_000

# Headings, as `letters` writes them. The ids come in the order in which a student is likely to
# be known by them.
_IDS = (
    *("studentid", "sisloginid", "username", "login", "loginid", "netid", "userid", "user"),
    *("studentnumber", "studentno", "idnumber", "sisuserid", "orgdefinedid", "sid", "id"),
    *("matriculationnumber", "candidatenumber", "integrationid", "identifier"),
    *("email", "emailaddress", "studentemail", "mail"),
)
_FULL_NAMES = ("fullname", "name", "studentname", "student")
_FIRST_NAMES = ("firstname", "givenname", "forename", "first")
_LAST_NAMES = ("lastname", "surname", "familyname", "last")
WHO = frozenset({*_IDS, *_FULL_NAMES, *_FIRST_NAMES, *_LAST_NAMES})

_NO_VALUE = {"n/a", "na", "#n/a", "null", "none", "nan"}
_REMARK = re.compile(r"(\S+\s+){3}|.*:\s|(?i:section|group|class) \w+$")


def read_roster(path: Path) -> Roster:
    """Read a CSV or xlsx class list, or raise `IntakeError` with the cause."""
    table = read_table(path, lambda row: len(WHO & set(map(letters, row))), most_mb=MAX_ROSTER_MB)
    header = [_unwrapped(cell) for cell in table.header]
    headings = [letters(cell) for cell in header]
    if not WHO & set(headings):
        seen = [cell[:40] for cell in header if cell]
        raise IntakeError(
            f"{path.name} has no column of ids or names that oddslab knows: "
            + (f"it starts with {quoted(seen)}. " if seen else "it is empty. ")
            + "Head a column student_id, username, email or name. Export from an LMS in English."
        )
    lms = next((lms for lms in SYSTEMS.values() if lms.exported(header)), SYSTEMS[PLAIN])
    students: dict[str, tuple[int, Row]] = {}
    points: tuple[str, ...] = ()
    for count, (number, written) in enumerate(table.rows()):
        if count == MAX_ROWS:
            raise IntakeError(f"{path.name} has more than {MAX_ROWS:,} rows, which is the limit.")
        cells = tuple(map(_unwrapped, written))
        if letters(next(filter(None, cells), "")) == "pointspossible":
            points = cells
            continue
        row = _row(cells, headings, f"Row {number} of {path.name}")
        by_heading = dict(zip(headings[::-1], cells[::-1], strict=True))  # the first of two counts
        if row and (row := lms.complete(row, by_heading)):
            identity = (row.sender or next(iter(row.ids), f"row {number}")).casefold()
            first, earlier = students.setdefault(identity, (number, row))
            if words(earlier.name) != words(row.name):
                raise IntakeError(
                    f"Rows {first} and {number} of {path.name} give the id “{identity}” to both "
                    f"{earlier.name} and {row.name}. Correct one of them."
                )
    if not students:
        raise IntakeError(f"{path.name} has headings but no students under them.")
    rows = tuple(row for _, row in students.values())
    note = table.encoding_note(text for row in rows for text in (row.name, *row.ids))
    return Roster(path.name, lms.name, rows, tuple(header), points, (note,) if note else ())


def _row(cells: tuple[str, ...], headings: list[str], where: str) -> Row | None:
    """The name and ids in a row, or None if it is the headings again, a total or a remark."""
    who = [(h, cell) for h, cell in zip(headings, cells, strict=True) if cell and h in WHO]

    def values(wanted: tuple[str, ...]) -> list[str]:
        return [cell for heading in wanted for own, cell in who if own == heading]

    if any(re.search(r"[\r\n].*[,;\t]", cell) for _, cell in who):
        raise IntakeError(f"{where} opens a quotation mark that it doesn't close.")
    first = next(filter(None, cells), "")
    is_alone = sum(map(bool, cells)) == 1 and len(WHO & set(headings)) > 1
    is_remark = is_alone and _REMARK.match(first)
    is_total = re.fullmatch(r"(?i)(grand |sub)?totals?\b.*|#\s.*", first)
    if is_remark or is_total or all(letters(cell) == heading for heading, cell in who):
        return None
    if len(who) > 1 and all(letters(cell) in WHO for _, cell in who):
        raise IntakeError(f"{where} starts a second table, with other headings. Make them one.")
    parts = values(_FIRST_NAMES)[:1] + values(_LAST_NAMES)[:1]
    name = " ".join(parts if len(parts) == 2 else (values(_FULL_NAMES)[:1] + parts)[:2])
    # Brightspace starts each id with #, and pandas ends a whole number with .0.
    ids = [re.sub(r"^#|(?<=\d)\.0+$", "", cell) for cell in values(_IDS)]
    ids = [value for value in ids if words(value) and value.lower() not in _NO_VALUE]
    for value in ids:
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", value, re.IGNORECASE):
            raise IntakeError(
                f"{where} has the id “{value}”: a spreadsheet has rounded a long number. Export "
                "the roster again and use it unopened, or format that column as text."
            )
    return Row(" ".join(name.split()), tuple(ids), cells=cells) if ids or words(name) else None


def _unwrapped(cell: str) -> str:
    """Strip invisible marks, and the ="…" and '… that keep it as text in a spreadsheet."""
    cell = unicodedata.normalize("NFC", cell).strip("\ufeff\u200b\x1a")
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    return cell[1:] if re.match(r"'[\d=+@-]", cell) else cell
