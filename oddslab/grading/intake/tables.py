"""The one reader of CSV files and workbooks, however they were saved, and the one writer."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from oddslab.grading.intake.files import MB
from oddslab.grading.intake.text import IntakeError, decode, quoted

_TITLE_ROWS = 30
_MAX_COLUMNS = 2_000
_END = "\0"  # a line put after the last, which only an open quotation mark can swallow

Rows = Callable[[], Iterator[list[str]]]


@dataclass(frozen=True)
class Table:
    """Headings, and rows that are read afresh each time so that a large file stays small."""

    filename: str
    header: list[str]
    separator: str  # empty for a workbook
    encoding: str
    _top: int
    _rows: Rows

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row that isn't empty, with its number, as wide as the header and stripped."""
        width, number = len(self.header), self._top + 1
        try:
            for number, row in enumerate(islice(self._rows(), self._top + 1, None), self._top + 2):
                if row and row[-1].endswith(_END) and row != [_END]:
                    raise csv.Error
                if not any(cells := list(map(str.strip, row))) or row == [_END]:
                    continue
                if any(cells[width:]):
                    raise IntakeError(
                        f"Row {number} of {self.filename} has more cells than the headings do: "
                        f"{quoted(cells)}. Put quotation marks around any value with "
                        f"{self.separator or ','!r} in it."
                    )
                yield number, cells if len(cells) == width else (cells + [""] * width)[:width]
        except csv.Error:
            raise IntakeError(
                f"Row {number} of {self.filename}, or the next, opens a quotation mark that it "
                "doesn't close."
            ) from None

    def encoding_note(self, texts: Iterable[str]) -> str:
        """A warning that shows these texts, if they rest on a guess at the encoding."""
        if self.encoding.startswith("utf"):
            return ""
        at_risk = list(dict.fromkeys(text for text in texts if not text.isascii()))
        note = (
            f"{self.filename} is not UTF-8, so it was read as {self.encoding}, which gives "
            f"{quoted(at_risk)}. If any of that is garbled, save the file as “CSV UTF-8”."
        )
        return note if at_risk else ""


def read_table(path: Path, known: Callable[[list[str]], int], *, most_mb: int) -> Table:
    """The table under the row with the most `known` headings, by any separator or on any sheet.

    If no row has any, the header is the widest, for the caller's message.
    """
    if not path.is_file():
        raise IntakeError(f"There is no file called {path}.")
    _check_size(path, path.stat().st_size, most_mb)
    data = path.read_bytes()
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise IntakeError(
            f"{path.name} is an old or password-protected Excel file. Save it as .xlsx or CSV."
        )
    readings: list[tuple[str, Rows]]
    if data.startswith(b"PK\x03\x04"):
        readings, encoding = [("", sheet.__iter__) for sheet in _sheets(path, most_mb)], "utf-8"
    else:
        text, encoding = decode(data)
        data = text.encode()
        readings = [(separator, partial(_split, data, separator)) for separator in ",;\t|"]
    tables = [
        Table(path.name, [cell.strip() for cell in row], separator, encoding, top, rows)
        for separator, rows in readings
        for top, row in enumerate(_first_rows(rows))
    ] or [Table(path.name, [], "", encoding, 0, [[""]].__iter__)]
    most = max(known(table.header) for table in tables)
    best = [table for table in tables if known(table.header) == most]
    if not most:
        return max(best, key=lambda table: sum(map(bool, table.header)))
    if not best[0].separator and any(list(t._rows()) != list(best[0]._rows()) for t in best):
        raise IntakeError(
            f"{path.name} has a table like this on more than one sheet. Put it all on one sheet "
            "and delete the others, or save that sheet as CSV."
        )
    return best[0]


def write_csv(rows: Iterable[Sequence[object]], *, for_excel: bool) -> bytes:
    """UTF-8 with commas. Excel needs a byte-order mark to see that; an LMS may trip over one."""
    encoding = "utf-8-sig" if for_excel else "utf-8"
    content = io.BytesIO()
    with io.TextIOWrapper(content, encoding, errors="replace", newline="") as text:
        csv.writer(text).writerows(rows)
        text.flush()
        return content.getvalue()


def _split(utf8: bytes, separator: str) -> Iterator[list[str]]:
    lines = io.TextIOWrapper(io.BytesIO(utf8), "utf-8", newline="")
    return csv.reader(chain(lines, [_END]), delimiter=separator, skipinitialspace=True)


def _first_rows(rows: Rows) -> Iterator[list[str]]:
    try:
        yield from (row for row in islice(rows(), _TITLE_ROWS) if row != [_END])
    except csv.Error:  # by the wrong separator, a quotation mark may never close
        return


def _check_size(path: Path, size: int, most_mb: int) -> None:
    if size > most_mb * MB:
        raise IntakeError(f"{path.name} holds {size / MB:,.0f} MB, and the limit is {most_mb} MB.")


def _sheets(path: Path, most_mb: int) -> list[list[list[str]]]:
    import openpyxl  # slow to import, and most tables are CSV

    try:
        with path.open("rb") as file:
            unpacked = sum(member.file_size for member in zipfile.ZipFile(file).infolist())
            _check_size(path, unpacked, 5 * most_mb)
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            for sheet in sheets:
                sheet.reset_dimensions()  # some programs state a wrong size
            return [[list(map(_shown, row[:_MAX_COLUMNS])) for row in s.rows] for s in sheets]
    except IntakeError:
        raise
    except Exception as error:  # openpyxl raises whatever its parsers do
        raise IntakeError(
            f"{path.name} could not be read as an Excel workbook. Save it as .xlsx or CSV."
        ) from error


def _shown(cell: Any) -> str:
    """A cell as Excel shows it, with the leading zeros of a format such as 000000."""
    value = cell.value
    if isinstance(value, int | float) and value == int(value):
        padded = re.fullmatch("0+", cell.number_format or "")
        return str(int(value)).zfill(len(padded[0]) if padded else 0)
    return "" if value is None else str(value)
