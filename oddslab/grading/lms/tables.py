"""A CSV file or an Excel workbook as rows of text, however it was saved."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from oddslab.grading.lms.files import MB
from oddslab.grading.lms.text import IntakeError, decode

MAX_ROSTER_BYTES = 20 * MB
MAX_ROWS = 50_000
_MAX_COLUMNS = 2_000

Table = list[list[str]]


def readings(path: Path) -> Iterator[Table]:
    """Each table that the file might be: one for each sheet, or one for each separator."""
    if not path.is_file():
        raise IntakeError(f"There is no roster file called {path}.")
    _check_size(path, path.stat().st_size, MAX_ROSTER_BYTES)
    data = path.read_bytes()
    if data.startswith(b"PK"):
        yield from _sheets(path, data)
        return
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise IntakeError(
            f"{path.name} is an old or password-protected Excel file. Save it as .xlsx or CSV."
        )
    for _, rows in splittings(decode(data).rstrip("\x1a")):
        yield _tidy(path, rows)


def splittings(text: str) -> Iterator[tuple[str, Table]]:
    """Each separator that people use, with the rows that it would give."""
    for separator in ",;\t|":
        lines = io.StringIO(text, newline="")
        try:
            rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        except csv.Error:
            continue
        yield separator, rows


def _check_size(path: Path, size: int, limit: int) -> None:
    if size > limit:
        raise IntakeError(
            f"{path.name} holds {size / MB:,.0f} MB, and a roster's limit is {limit // MB} MB."
        )


def _sheets(path: Path, data: bytes) -> list[Table]:
    import openpyxl  # slow to import, and most rosters are CSV

    try:
        unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
        _check_size(path, unpacked, 5 * MAX_ROSTER_BYTES)
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        tables = []
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()  # some programs state a wrong size
                rows = [[_shown(cell) for cell in row[:_MAX_COLUMNS]] for row in sheet.iter_rows()]
                tables.append(_tidy(path, rows))
    except IntakeError:
        raise
    except Exception as error:  # openpyxl raises whatever its parsers do
        raise IntakeError(
            f"{path.name} could not be read as an Excel workbook. Save it as .xlsx or CSV."
        ) from error
    return tables


def _shown(cell: Any) -> str:
    """A cell as Excel shows it, with the leading zeros of a format such as 000000."""
    value = cell.value
    if isinstance(value, int | float) and value == int(value):
        padded = re.fullmatch("0+", cell.number_format or "")
        return str(int(value)).zfill(len(padded[0]) if padded else 0)
    return "" if value is None else str(value)


def _tidy(path: Path, rows: Table) -> Table:
    if sum(map(any, rows)) > MAX_ROWS:
        raise IntakeError(f"{path.name} has more than {MAX_ROWS:,} rows, which is the limit.")
    return [[_unwrapped(cell) for cell in row] for row in rows]


def _unwrapped(cell: str) -> str:
    """Without outer spaces, or the ="…" and '… that keep a spreadsheet from reading a value."""
    cell = cell.strip().strip("\ufeff\u200b")
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    return cell[1:] if re.match(r"'[\d=+@-]", cell) else cell


def write_csv(rows: Table, *, for_excel: bool) -> bytes:
    """UTF-8 with commas. Excel needs a byte-order mark to see that; an LMS may trip over one."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig" if for_excel else "utf-8", errors="replace")
