"""Canvas: "Download Submissions", the gradebook's export and import, and bulk feedback."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from oddslab.grading.intake.lms import Assignment, FeedbackUpload, Lms, Roster, Row, Submission
from oddslab.grading.intake.text import letters, names_agree, words

# okaforada_LATE_48213_9910021_hw1.ipynb, or LATE_anon_k3Zq9_9910021_hw1.ipynb
_FILE = re.compile(
    r"(?P<prefix>(?:(?P<anonymous_late>LATE_)?(?P<anonymous>anon_[A-Za-z0-9]{5})"
    r"|(?P<name>[^\sA-Z/]*?)_(?P<late>LATE_)?(?P<user>\d+))"
    r"_(?:(?P<attachment>\d{1,18})_|(?=(?:text|link)\.html$)))(?P<filename>.+)"
)
_DATE = re.compile(r"(20\d\d_\d\d?_\d\d?|\d\d?_\d\d?_20\d\d)(?!\d)")
_ASSIGNMENT = re.compile(r"(?P<title>.*?) ?\(\d+\)")


class Canvas(Lms):
    name = "Canvas"
    has_own_numbers = True
    before_marks = (
        *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"),
        *("Integration ID", "Root Account", "Section"),
    )
    feedback = FeedbackUpload(
        "The same pages, named for Canvas’s bulk upload.",
        "The same feedback as notebooks. Canvas may give feedback the name of the student’s own "
        ".ipynb file, and then only a notebook will open: upload this one if unsure.",
    )

    def read_name(self, path: str, logins: Collection[str]) -> Submission | None:
        match = _FILE.fullmatch(path)
        if not match or _DATE.match(path, match.start("user")):  # as in ada_2026_03_02.ipynb
            return None
        # Canvas ignores feedback whose last piece starts with "link".
        stem = re.sub(r"(^|_)link", r"\1-link", PurePosixPath(match["filename"].split("/")[0]).stem)
        return Submission(
            lms=self.name,
            sender=match["user"] or match["anonymous"],
            filename=match["filename"],
            name=match["name"] or "",
            feedback_name=match["prefix"] + stem if match["attachment"] else "",
            late=bool(match["late"] or match["anonymous_late"]),
            serial=int(match["attachment"] or 0),
        )

    def exported(self, header: list[str]) -> bool:
        headings = set(map(letters, header))
        has_sis_ids = bool(headings & {"sisloginid", "sisuserid"})
        return {"id", "section"} <= headings and (
            has_sis_ids or any(map(_ASSIGNMENT.fullmatch, header))
        )

    def complete(self, row: Row, cells: Mapping[str, str]) -> Row | None:
        if not row.ids or sorted(words(row.name)) == ["student", "test"]:
            return None
        return replace(row, sender=cells["id"].partition(".")[0])

    def confirm(self, work: Submission, row: int | None, roster: Roster) -> tuple[int | None, str]:
        """Doubt a name that isn't the row's: a group's file has one member's number."""
        if row is None or names_agree(work.name, roster.rows[row].name):
            return row, ""
        return row, (
            f"Handed in as “{work.name}”, which may be a group. The file for Canvas gives the "
            f"mark to {roster.rows[row].name} alone, so enter any other member's by hand."
        )

    def assignments(self, roster: Roster) -> list[Assignment]:
        points = roster.points_possible or ("",) * len(roster.header)
        return [
            Assignment(position, heading, match["title"], points[position])
            for position, heading in enumerate(roster.header)
            if (match := _ASSIGNMENT.fullmatch(heading)) and letters(points[position]) != "readonly"
        ]

    def rows_above_marks(self, width: int, points: list[str]) -> list[list[str]]:
        return [["    Points Possible", *[""] * (width - 1), *points]] if any(points) else []
