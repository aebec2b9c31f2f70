"""Moodle: "Download all submissions", the offline grading worksheet, and bulk feedback."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import datetime, timedelta

from dateutil import parser as dates

from oddslab.grading.intake.lms import (
    UNKNOWN_LATENESS,
    Assignment,
    FeedbackUpload,
    Lms,
    Roster,
    Row,
    Submission,
)
from oddslab.grading.intake.text import IntakeError, letters, names_agree, quoted

# Ada Okafor_77301_assignsubmission_file/hw1.ipynb. Some sites put a login first.
_FILE = re.compile(
    r"(?:(?P<login>[^/]+)_)??(?P<name>[^_/]*)_(?P<number>\d*)"
    r"_assignsubmission_(?:file|onlinetext)_?/?(?P<filename>.*)"
)
_SECONDS = {"year": 31_536_000, "day": 86_400, "hour": 3_600, "min": 60, "sec": 1}


class Moodle(Lms):
    name = "Moodle"
    has_own_numbers = True
    has_one_assignment = True
    before_marks = ("Identifier", "Full name", "Email address", "Status")
    # Not "Feedback comments": the export flattens them, and Moodle would save that as an edit.
    after_marks = (
        *("Maximum Grade", "Grade can be changed"),
        *("Last modified (submission)", "Last modified (grade)"),
    )
    import_advice = (
        "Under “Upload grading worksheet”, tick “Allow updating records that have been modified "
        "more recently in Moodle than in the spreadsheet”, or Moodle skips everyone whose grade "
        "or feedback has changed since you downloaded the worksheet."
    )
    feedback = FeedbackUpload(
        "The same pages, for Moodle’s upload of multiple feedback files in a zip."
    )

    def read_name(self, path: str, logins: Collection[str]) -> Submission | None:
        if "_assignsubmission_" not in path or not (match := _FILE.fullmatch(path)):
            return None
        name, number = match["name"], match["number"]
        return Submission(
            lms=self.name,
            sender=f"participant-{number}" if number else name,
            filename=match["filename"],
            name="" if name == "Participant" else name,  # blind marking
            login=match["login"] or "",
            feedback_name=f"{name.lstrip('.~')}_{number}_assignsubmission_file_feedback",
        )

    def exported(self, header: list[str]) -> bool:
        return {"identifier", "grade"} <= set(map(letters, header))

    def complete(self, row: Row, cells: Mapping[str, str]) -> Row | None:
        if not (number := re.search(r"\d+$", cells["identifier"])):
            return None
        status = [phrase.strip() for phrase in cells.get("status", "").lower().split(" - ")]
        lateness = next((phrase for phrase in status if re.search(r"\blate\b", phrase)), "")
        is_unsent = status[0].startswith(("draft", "reopened"))
        # Any work of theirs came after the worksheet was downloaded.
        is_ahead = status[0].startswith("no submission")
        return replace(
            row,
            ids=tuple(value for value in row.ids if value != cells["identifier"]),
            sender=f"participant-{number[0]}",
            late=bool(lateness) if lateness or status[0].startswith("submitted") else None,
            late_by=UNKNOWN_LATENESS if is_ahead else _late_by(lateness),
            submitted_at=_time(cells.get("lastmodifiedsubmission", "")),
            doubt="Moodle has this as a draft, which was never submitted." if is_unsent else "",
            group=cells.get("group", ""),
        )

    def confirm(self, work: Submission, row: int | None, roster: Roster) -> tuple[int | None, str]:
        """Go by the name for a group, whose own number may be some participant's too."""
        name, numbered = letters(work.name), roster.rows[row].name if row is not None else ""
        if not name or name == letters(numbered):
            return row, ""
        members = [
            i for i, own in enumerate(roster.rows) if own.group and name == letters(own.group)
        ]
        if len(members) == 1:
            return members[0], ""
        if members:
            names = quoted([roster.rows[i].name or roster.rows[i].sender for i in members], 12)
            return None, (
                f"Handed in by the group “{work.name}”. The file for Moodle leaves it out, so "
                f"enter the mark by hand for {names}."
            )
        if names_agree(work.name, numbered):
            return row, ""
        return None, (
            f"Handed in as “{work.name}”, but {roster.filename} gives that number to {numbered}. "
            "The file for Moodle leaves it out."
        )

    def assignments(self, roster: Roster) -> list[Assignment]:
        needed = ["Grade", "Maximum Grade", "Last modified (grade)"]
        columns = roster.columns(needed)
        if absent := [heading for heading in needed if heading not in columns]:
            raise IntakeError(
                f"{roster.filename} has no column {quoted(absent)}, so it was not filled in. "
                "Set the assignment to be graded in points, and download its worksheet again."
            )
        points = max(row.cells[columns["Maximum Grade"]] for row in roster.rows)  # all the same
        return [Assignment(columns["Grade"], "Grade", "Grade", points)]

    def points(self, text: str) -> float:
        """The points possible. Moodle never marks thousands, and may show three decimals."""
        is_plain = re.fullmatch(r"\d+[.,]\d+", text)
        return float(text.replace(",", ".")) if is_plain else super().points(text)


def _late_by(phrase: str) -> tuple[timedelta, timedelta] | None:
    """The least and most that "2 days 3 hours late" can mean. Moodle shows two units at most."""
    amounts = re.findall(rf"(\d{{1,4}})\s+({'|'.join(_SECONDS)})", phrase)
    if not amounts:
        return None
    least = sum(int(count) * _SECONDS[unit] for count, unit in amounts)
    step = max((size for size in _SECONDS.values() if size < _SECONDS[amounts[0][1]]), default=1)
    return timedelta(seconds=least), timedelta(seconds=least + step - 1)


def _time(text: str) -> datetime | None:
    # Without the month in words or the year first, 02/03 could be either of two days.
    if not re.search(r"[A-Za-z]{3}.*\d{4}|^\d{4}-", text):
        return None
    try:
        return dates.parse(text, ignoretz=True)
    except (ValueError, OverflowError):
        return None
