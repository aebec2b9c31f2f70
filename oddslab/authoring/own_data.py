"""An instructor's CSV, however it was saved, as the plain file that goes out with the handout."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from oddslab.grading.course import CourseError, digest
from oddslab.grading.lms.files import MB
from oddslab.grading.lms.tables import Table, splittings, write_csv
from oddslab.grading.lms.text import decode, quoted
from oddslab.stats.datasets import catalogue
from oddslab.tutor.keys import Key
from oddslab.tutor.samples import Sample

_MOST_BYTES = 50 * MB
_TITLE_ROWS = 30
_MISSING = {"", ".", "na", "n/a", "#n/a", "nan", "null"}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_DECIMAL_COMMA = re.compile(r"[-+]?\d*,\d+([eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def tidy_files(key: Key, data: Path, source: Path, ours: Mapping[str, str]) -> dict[str, bytes]:
    """Each CSV that the key names, with only the columns that it uses, since students get it all.

    `ours` has the digest of each file that an earlier release put in `source`.
    """
    wanted: defaultdict[str, list[str]] = defaultdict(list)
    is_mapping = isinstance(key.samples, Mapping)
    for sample in key.samples.values() if is_mapping else [None]:
        if not isinstance(sample, Sample) or isinstance(sample.columns, str):
            raise CourseError(
                f"{key.path}: write SAMPLES as "
                '{"name": ask.Sample("file.csv", ["column"], rows=500)}.'
            )
        if str(sample.dataset).lower().endswith(".csv"):
            wanted[sample.dataset] += [*sample.columns, *sample.where]
        elif sample.dataset not in catalogue():
            raise CourseError(
                f"{key.path} draws from {sample.dataset!r}, which is not in ol.datasets(). For "
                f"your own data, save a CSV in {data} and give its whole name, ending in .csv."
            )
    files = {}
    for name, columns in wanted.items():
        if Path(name).name != name or not (data / name).is_file():
            raise CourseError(
                f"{key.path} draws from {name!r}. Put that file in {data}, and give its name "
                "without a folder."
            )
        files[name] = tidy_csv(data / name, list(dict.fromkeys(columns)))
        copy = source / name
        if copy.exists() and digest(copy.read_bytes()) not in (ours.get(name), digest(files[name])):
            raise CourseError(
                f"{copy} would be replaced by a copy of {data / name}. Make your changes in that "
                "one, and remove this one."
            )
    return files


def tidy_csv(path: Path, columns: list[str]) -> bytes:
    if (size := path.stat().st_size) > _MOST_BYTES:
        raise CourseError(f"{path} holds {size / MB:,.0f} MB. The limit is {_MOST_BYTES // MB} MB.")
    separator, rows, top = _find_table(path, columns)
    header = [cell.casefold() for cell in rows[top]]
    body = {}
    for number, row in enumerate(rows[top + 1 :], start=top + 2):
        if any(row[len(header) :]):
            raise CourseError(
                f"Row {number} of {path} has more cells than the headings do: {quoted(row)}. "
                f"Put quotation marks around any value with {separator!r} in it."
            )
        if any(row):
            body[number] = row + [""] * (len(header) - len(row))
    tidied = []
    for name in columns:
        if header.count(name.casefold()) > 1:
            raise CourseError(f"{path} has two columns called {name!r}. Rename one.")
        place = header.index(name.casefold())
        cells = {number: row[place] for number, row in body.items()}
        tidied.append([name, *_tidy_column(cells, separator, f"{path}, column {name!r}")])
    return write_csv([list(row) for row in zip(*tidied, strict=True)], for_excel=False)


def _find_table(path: Path, columns: list[str]) -> tuple[str, Table, int]:
    """The separator, the rows, and the position of the row that names all the columns."""
    text, wanted = decode(path.read_bytes()), {name.casefold() for name in columns}
    nearest: tuple[int, int, list[str]] = (0, 0, [])
    for separator, split in splittings(text):
        rows = [[cell.strip() for cell in row] for row in split]
        for top, row in enumerate(rows[:_TITLE_ROWS]):
            found = wanted & {cell.casefold() for cell in row}
            if found == wanted:
                return separator, rows, top
            if (len(found), len(row)) > nearest[:2]:
                nearest = (len(found), len(row), row)
    absent = [name for name in columns if name.casefold() not in map(str.casefold, nearest[2])]
    headings = [cell for cell in nearest[2] if cell]
    raise CourseError(
        f"{path} has no column {quoted(absent)}. Its headings seem to be {quoted(headings, 30)}."
    )


def _tidy_column(cells: Mapping[int, str], separator: str, where: str) -> list[str]:
    given = {number: cell for number, cell in cells.items() if cell.casefold() not in _MISSING}
    commas = {number: cell for number, cell in given.items() if _DECIMAL_COMMA.fullmatch(cell)}
    words = {n: c for n, c in given.items() if n not in commas and not _NUMBER.fullmatch(c)}
    if len(words) > len(given) / 10:
        _require_one_spelling(given, where)
    elif words:
        number, cell = next(iter(words.items()))
        raise CourseError(
            f"{where} holds numbers, but row {number} has “{cell}”. Correct it, or leave it empty."
        )
    elif commas:
        could_be_thousands = separator != ";" and all(map(_THOUSANDS.fullmatch, commas.values()))
        if could_be_thousands or any("." in cell for cell in given.values()):
            number, cell = next(iter(commas.items()))
            raise CourseError(
                f"{where}: the comma in “{cell}” (row {number}) could mark decimals or thousands. "
                "Save the numbers without a thousands separator, and with a decimal point."
            )
        given |= {number: cell.replace(",", ".") for number, cell in commas.items()}
    return [given.get(number, "") for number in cells]


def _require_one_spelling(labels: Mapping[int, str], where: str) -> None:
    spellings: dict[str, str] = {}
    for number, label in labels.items():
        if (first := spellings.setdefault(label.casefold(), label)) != label:
            raise CourseError(
                f"{where} has both “{first}” and “{label}” (row {number}), which would be two "
                "groups. Spell them alike."
            )
