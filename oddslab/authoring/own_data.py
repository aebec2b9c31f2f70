"""An instructor's CSV, however it was saved, as the plain file that goes out with the handout."""

import logging
import math
import re
import unicodedata
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from oddslab.grading.course import CourseError
from oddslab.grading.files import digest
from oddslab.grading.intake import quoted, write_csv
from oddslab.grading.intake.tables import Table, read_table
from oddslab.stats.datasets import catalogue
from oddslab.tutor.keys import Key
from oddslab.tutor.samples import Sample

_MOST_MB = 50
_BATCH_CELLS = 100_000
_MOST_LABELS = 100_000  # past this a column holds ids, whose spelling is not compared
_MISSING = {"", ".", "na", "n/a", "#n/a", "nan", "null"}
_NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\d*[.,]\d+)(?:[eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_FORMATTED_NUMBER = re.compile(r"(?:[-−$€£(]\s?){0,2}\d[\d\s.,'’]*[%$€£)]?")
_TOTAL = re.compile(r"(?i)((grand|sub|column)[ -]?)?(total|sum|mean|average)s?\s?:?")
_MARKS = {".": "point", ",": "comma"}
_USUAL_MARKS = {",": ".", ";": ",", "": "."}  # by the separator, which a workbook lacks

_log = logging.getLogger(__name__)


def tidy_files(key: Key, data: Path, source: Path, ours: Mapping[str, str]) -> dict[str, bytes]:
    """Each CSV that the key names, with only the columns that it uses, since students get it all.

    `ours` has the digest of each file that an earlier release put in `source`.
    """
    wanted: defaultdict[str, list[str]] = defaultdict(list)
    groups: defaultdict[str, list[str]] = defaultdict(list)
    if not (isinstance(key.samples, Mapping) and all(map(_is_sample, key.samples.values()))):
        example = '{"name": ask.Sample("file.csv", ["column"], rows=500)}'
        raise CourseError(f"{key.path}: write SAMPLES as {example}.")
    for sample in key.samples.values():
        if str(sample.dataset).lower().endswith(".csv"):
            wanted[sample.dataset] += sample.columns_needed
            groups[sample.dataset] += sample.groups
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
        files[name] = tidy_csv(
            data / name, list(dict.fromkeys(columns)), groups[name], ours.get(name)
        )
        copy = source / name
        if copy.exists() and digest(copy.read_bytes()) not in (ours.get(name), digest(files[name])):
            raise CourseError(
                f"{copy} would be replaced by a copy of {data / name}. Make your changes in that "
                "one, and remove this one."
            )
    return files


def _is_sample(value: object) -> bool:
    return isinstance(value, Sample) and not isinstance(value.columns, str)


def tidy_csv(
    path: Path, columns: list[str], groups: Collection[str] = (), released: str | None = None
) -> bytes:
    """These columns in UTF-8, with commas, decimal points, and an empty cell for a missing value.

    Students' samples are drawn from these bytes, so what a file gives must never change. A
    doubtful file is refused, and never mended, unless it gives the digest already `released`.
    """
    table, read = _open(path, columns)
    rows, last = table.rows(), deque[tuple[int, list[str]]](maxlen=3)
    while batch := list(islice(rows, 1 + _BATCH_CELLS // len(table.header))):
        last.extend(batch)
        for column in read:
            column.take(batch)
    body = ([column.tidy(cells[column.place]) for column in read] for _, cells in table.rows())
    content = write_csv(chain([columns], body), for_excel=False)
    for fault in chain(_totals(path, table, read, last), _column_faults(path, table, read, groups)):
        if digest(content) != released:
            raise CourseError(fault)
        _log.warning(f"{fault} It is unchanged for now, as students already have these data.")
    if note := table.encoding_note(label for column in read for label in column.labels.values()):
        _log.warning(note)
    return content


@dataclass
class _Column:
    """What a column holds, gathered a batch of rows at a time."""

    name: str
    place: int
    firsts: dict[str, str] = field(default_factory=dict)  # where each kind of value first comes
    decimal_marks: set[str] = field(default_factory=set)  # that can't be marking thousands
    labels: dict[str, str] = field(default_factory=dict)
    size: float = 0  # of all its numbers together
    nonzero: int = 0

    def take(self, batch: list[tuple[int, list[str]]]) -> None:
        cells = [cells[self.place] for _, cells in batch]
        for cell, count in Counter(cells).items():
            for kind in self._kinds(cell, count):
                if kind not in self.firsts:
                    self.firsts[kind] = f"row {batch[cells.index(cell)][0]} has “{cell}”"

    def _kinds(self, cell: str, count: int) -> Iterator[str]:
        """Count a value that comes `count` times, and name each kind of value that it is."""
        if _NUMBER.fullmatch(cell):
            yield "number"
            if value := abs(float(cell.replace(",", "."))):
                self.size += count * value
                self.nonzero += count
            for mark in _MARKS.keys() & set(cell):
                yield mark
                if mark not in self.decimal_marks and not _THOUSANDS.fullmatch(cell):
                    self.decimal_marks.add(mark)
        elif cell.casefold() not in _MISSING:
            yield "text"
            if _FORMATTED_NUMBER.fullmatch(cell):
                yield "formatted number"
            folded = " ".join(unicodedata.normalize("NFKC", cell).casefold().split())
            if len(self.labels) < _MOST_LABELS and self.labels.setdefault(folded, cell) != cell:
                yield f"spelling “{self.labels[folded]}”"

    def tidy(self, cell: str) -> str:
        if cell.casefold() in _MISSING:
            return ""
        return cell if "text" in self.firsts else cell.replace(",", ".")

    def sums_to(self, cell: str) -> bool:
        """Whether this cell of the column is the sum of all the others."""
        if self.nonzero < 10 or not _NUMBER.fullmatch(cell):
            return False
        return math.isclose(2 * float(cell.replace(",", ".")), self.size, rel_tol=1e-3)


def _open(path: Path, columns: list[str]) -> tuple[Table, list[_Column]]:
    wanted = {name.casefold() for name in columns}
    table = read_table(path, lambda row: len(wanted & set(_folded(row))), most_mb=_MOST_MB)
    header = _folded(table.header)
    if absent := [name for name in columns if name.casefold() not in header]:
        seen = quoted([cell for cell in table.header if cell], 30) or "missing"
        raise CourseError(f"{path} has no column {quoted(absent)}. Its headings seem to be {seen}.")
    for name in columns:
        if header.count(name.casefold()) > 1:
            raise CourseError(f"{path} has two columns called {name!r}. Rename one.")
    return table, [_Column(name, header.index(name.casefold())) for name in columns]


def _folded(row: list[str]) -> list[str]:
    return [cell.casefold() for cell in row]


def _totals(
    path: Path, table: Table, read: list[_Column], last: Sequence[tuple[int, list[str]]]
) -> Iterator[str]:
    """A complaint for each of the `last` rows that sums up the others, or alone says so."""
    for number, cells in last:
        says_so = any(
            sum(row[place] == cell for _, row in table.rows()) == 1
            for place, cell in enumerate(cells)
            if _TOTAL.fullmatch(cell)
        )
        if says_so or any(column.sums_to(cells[column.place]) for column in read):
            shown = quoted([cell for cell in cells if cell])
            yield f"Row {number} of {path} looks like a row of totals: {shown}. Delete it."


def _column_faults(
    path: Path, table: Table, read: list[_Column], groups: Collection[str]
) -> Iterator[str]:
    """A complaint for each thing that would turn numbers into text, or into other numbers."""
    numeric = [column for column in read if "text" not in column.firsts]
    # The file's decimal mark is the one that its numbers show, or else the usual one.
    marks = {mark for column in numeric for mark in column.decimal_marks}
    marks = marks or {_USUAL_MARKS.get(table.separator, "")}
    for column in read:
        where, firsts = f"{path}, column {column.name!r}", column.firsts
        as_groups = f"If they are the names of groups, give its Sample groups=[{column.name!r}]."
        for kind, row in firsts.items():
            if kind.startswith("spelling"):
                yield f"{where}: {row} beside the {kind}. Spell them alike, or they are two groups."
        if column.name in groups and column not in numeric:
            continue
        if "text" in firsts and "number" in firsts:
            yield (
                f"{where} mixes text with numbers: {firsts['text']}, and {firsts['number']}. "
                f"Write plain numbers, and leave a missing one empty. {as_groups}"
            )
        elif row := firsts.get("formatted number", ""):
            yield f"{where}: {row}, which would be text. Write plain numbers. {as_groups}"
        used = sorted(_MARKS.keys() & firsts.keys()) if column in numeric else []
        for mark in used:
            if len(used) > 1 or (mark not in column.decimal_marks and marks != {mark}):
                yield (
                    f"{where}: {firsts[mark]}, whose {_MARKS[mark]} could mark decimals or "
                    "thousands. Save it with commas between the columns, a decimal point, and "
                    "no thousands separator."
                )
