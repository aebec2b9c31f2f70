"""The instructor's own roster with the marks filled in, ready for the LMS to import."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from oddslab.display.table import spreadsheet_text
from oddslab.grading.lms.layouts import Layout
from oddslab.grading.lms.roster import Roster, key
from oddslab.grading.lms.tables import write_csv
from oddslab.grading.lms.text import quoted, words
from oddslab.grading.results import StudentResult, format_marks

# Each importer wants these headings exactly, and Canvas wants them in this order.
_BEFORE_MARKS = {
    Layout.CANVAS: (
        *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"),
        *("Integration ID", "Root Account", "Section"),
    ),
    Layout.MOODLE: ("Identifier", "Full name", "Email address", "Status"),
    Layout.BLACKBOARD: ("Last Name", "First Name", "Username", "Student ID"),
    Layout.BRIGHTSPACE: ("OrgDefinedId", "Username", "Last Name", "First Name", "Email"),
}
_AFTER_MARKS = {
    Layout.MOODLE: (
        *("Maximum Grade", "Grade can be changed", "Last modified (submission)"),
        *("Last modified (grade)", "Feedback comments"),
    ),
    Layout.BRIGHTSPACE: ("End-of-Line Indicator",),
}
_ASSIGNMENT = {
    Layout.CANVAS: r"(?P<title>.*?) ?\(\d+\)",
    Layout.BLACKBOARD: r"(?P<title>.*?) ?\[Total Pts: (?:up to )?(?P<points>[\d.,]*).*\|\d+",
    Layout.BRIGHTSPACE: r"(?P<title>.*?) Points Grade(?:.*MaxPoints:(?P<points>[\d.,]+))?.*",
}


@dataclass(frozen=True)
class Export:
    filename: str
    content: bytes
    description: str


class ExportError(Exception):
    """The roster can't be filled in without a guess. The message is for the instructor."""


def fill_in(
    roster: Roster, results: Sequence[StudentResult], homework: str, column: str | None = None
) -> Export:
    """Only students with a known mark get a row, since an LMS may take a blank as "erase"."""
    claims = Counter(result.student.roster_row for result in results)
    known = {
        row: (result.score, result.max_score)
        for result in results
        if (row := result.student.roster_row) is not None
        and result.score is not None
        and claims[row] == 1
    }
    if roster.layout is Layout.PLAIN:
        return _plain_export(roster, {row: mark[0] for row, mark in known.items()}, homework)

    target = _marks_column(roster, homework, column)
    before = _columns(roster, _BEFORE_MARKS[roster.layout])
    after = _columns(roster, _AFTER_MARKS.get(roster.layout, ()))
    heading = "Grade" if roster.layout is Layout.MOODLE else roster.header[target]
    points = _points_possible(roster, target)

    def line(cells: Sequence[str], mark: str) -> list[str]:
        # A comment goes back as it came: Moodle would take any change for a new one.
        return [
            *(spreadsheet_text(cells[i]) for i in before.values()),
            mark,
            *(cells[i] for i in after.values()),
        ]

    rows = [[*before, heading, *after]]
    if roster.layout is Layout.CANVAS and points:
        rows.append(["    Points Possible", *[""] * (len(before) - 1), format_marks(points)])
    filled = [row for row in sorted(known) if roster.entries[row].cells[target].upper() != "EX"]
    for row in filled:
        score, out_of = known[row]
        scaled = score * points / out_of if points and out_of else score
        rows.append(line(roster.entries[row].cells, format_marks(scaled)))

    description = f"Import this into {roster.layout}. It fills in “{heading}” for "
    description += f"{len(filled)} of {len(roster.entries)} students and leaves the rest alone."
    if points and results and points != results[0].max_score:
        description += (
            f" Marks out of {format_marks(results[0].max_score)} are scaled to "
            f"{roster.layout}’s {format_marks(points)}."
        )
    elif not points:
        description += f" The marks are not scaled, as {roster.filename} gives no points possible."
    filename = f"{roster.layout.lower()}-import.csv"
    return Export(filename, write_csv(rows, for_excel=False), description)


def _plain_export(roster: Roster, scores: dict[int, float], homework: str) -> Export:
    columns = roster.id_columns
    rows = [[*(spreadsheet_text(roster.header[index]) for index in columns), homework]]
    for row in sorted(scores):
        cells = roster.entries[row].cells
        rows.append(
            [*(spreadsheet_text(cells[index]) for index in columns), format_marks(scores[row])]
        )
    description = (
        f"The names and ids in {roster.filename}, with the mark, for the {len(scores)} of "
        f"{len(roster.entries)} students whose mark is known."
    )
    return Export("roster-marks.csv", write_csv(rows, for_excel=True), description)


def _columns(roster: Roster, headings: Sequence[str]) -> dict[str, int]:
    found = {heading: roster.column(heading) for heading in headings}
    return {heading: index for heading, index in found.items() if index is not None}


def _marks_column(roster: Roster, homework: str, wanted: str | None) -> int:
    if roster.layout is Layout.MOODLE:
        needed = ["Grade", "Maximum Grade", "Last modified (grade)"]
        columns = _columns(roster, needed)
        if absent := [heading for heading in needed if heading not in columns]:
            raise ExportError(
                f"{roster.filename} has no column {quoted(absent)}, so it was not filled in. "
                "Set the assignment to be graded in points, and download its worksheet again."
            )
        return columns["Grade"]

    titles = {
        index: match["title"]
        for index, heading in enumerate(roster.header)
        if (match := re.fullmatch(_ASSIGNMENT[roster.layout], heading, re.IGNORECASE))
    }
    if wanted:
        chosen = [i for i in titles if key(wanted) in (key(titles[i]), key(roster.header[i]))]
    else:
        chosen = [index for index, title in titles.items() if _is_named(title, homework)]
        # Last week's export has one assignment too, and filling it in would replace its marks.
        if len(titles) == 1 and _numbers(*titles.values()) in ([], _numbers(homework)):
            chosen = list(titles)
    if len(chosen) == 1:
        return chosen[0]
    seen = quoted([roster.header[index] for index in chosen or titles], most=12)
    raise ExportError(
        f"No file for {roster.layout} was made, as it isn't clear which column of "
        f"{roster.filename} is {f'“{wanted}”' if wanted else homework}. "
        + (
            f'It has {seen}. Grade again with --column "TITLE".'
            if titles
            else "It has no assignments. Create this one, export the gradebook and grade again."
        )
    )


def _numbers(title: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", title)]


def _is_named(title: str, homework: str) -> bool:
    """Whether the title holds the name: "Homework 01: odds" is hw1, and "HW 10" is not."""

    def pieces(text: str) -> str:
        spaced = re.sub(r"0*(\d+)", r" \1 ", text.lower().replace("homework", "hw"))
        return f" {' '.join(words(spaced))} "

    return pieces(homework) in pieces(title)


def _points_possible(roster: Roster, target: int) -> float | None:
    if roster.layout is Layout.CANVAS:
        text = roster.points_possible[target] if roster.points_possible else ""
    elif roster.layout is Layout.MOODLE:
        (index,) = _columns(roster, ["Maximum Grade"]).values()
        text = max(entry.cells[index] for entry in roster.entries)  # the same in each row
    else:
        match = re.fullmatch(_ASSIGNMENT[roster.layout], roster.header[target], re.IGNORECASE)
        text = (match["points"] or "") if match else ""
    if not text:
        return None
    # Either 1,000.00 or 1.000,00: a separator that has another after it marks thousands.
    plain = re.sub(r"[.,\s](?=\d{3}(?!\d))(?=.*[.,])", "", text).replace(",", ".")
    if not re.fullmatch(r"\d+(\.\d*)?", plain):
        raise ExportError(
            f"No file for {roster.layout} was made, as {roster.filename} gives the points "
            f"possible as “{text}”, which is not a number. Export it again."
        )
    return float(plain)
