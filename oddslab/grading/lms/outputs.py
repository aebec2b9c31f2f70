"""Everything that grading leaves in results/NAME/."""

import io
import json
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from oddslab.display.table import spreadsheet_text
from oddslab.grading.lms.exports import ExportError, fill_in
from oddslab.grading.lms.folder import replace_folder
from oddslab.grading.lms.intake import Intake
from oddslab.grading.lms.layouts import Layout
from oddslab.grading.lms.tables import write_csv
from oddslab.grading.lms.text import words
from oddslab.grading.pages.feedback import feedback_markdown, feedback_page
from oddslab.grading.pages.report import report_page
from oddslab.grading.results import Status, StudentResult, format_marks

_ZIP_USES = {
    Layout.CANVAS: "The same pages, named for Canvas’s bulk upload.",
    Layout.MOODLE: "The same pages, for Moodle’s upload of multiple feedback files in a zip.",
}


@dataclass(frozen=True)
class Written:
    """What to tell the instructor. The class report says the same.

    Attributes:
        files: Each file or folder, by its name in the results folder, and what it is for.
        notes: The intake's notes, and any about the outputs, such as why there is no LMS file.
    """

    files: dict[str, str]
    notes: tuple[str, ...]


def write_results(
    folder: Path,
    intake: Intake,
    results: Sequence[StudentResult],
    *,
    column: str | None = None,
) -> Written:
    """Replace `folder` (results/NAME) in one step, keeping any file that the instructor put there.

    The caller makes sure that only one run writes at a time.

    Args:
        results: One for each of `intake.submissions` and of `intake.missing`, with the `Student`
            that intake made.
        column: The assignment's title in the roster, when it can't be told from the homework's
            name. A note asks for it as `--column`, so `oddslab grade` must pass that option on.

    Raises:
        PermissionError: On Windows, if a file in the folder is open. Nothing has then changed.
    """
    homework = intake.homework
    results = sorted(results, key=lambda r: (words(r.student.label), r.student.id))
    handed_in = [result for result in results if result.status != Status.MISSING]
    pages = {result.student.id: _bytes(feedback_page(homework, result)) for result in handed_in}
    files = {f"feedback/{student}.html": page for student, page in pages.items()}
    files |= {"grades.csv": _grades(intake, results), "marks.csv": _marks(results)}
    uses = {"grades.csv": "Each student’s status and mark. A mark that isn’t known is empty."}
    notes = intake.notes

    if intake.roster:
        try:
            export = fill_in(intake.roster, results, homework, column)
            files[export.filename], uses[export.filename] = export.content, export.description
        except ExportError as error:
            notes += (str(error),)
    elif intake.layout is not Layout.PLAIN:
        uses["grades.csv"] += f" For a file to import, give {intake.layout}’s export as --roster."
    uses["marks.csv"] = "Each student’s marks, question by question."
    uses["feedback/"] = "A page for each student who handed in."

    uploads = dict(_upload_names(handed_in, intake.layout))
    files["feedback.zip"] = _zip(
        (f"{name}.html", pages[result.student.id]) for name, result in uploads.items()
    )
    uses["feedback.zip"] = _ZIP_USES.get(intake.layout, "The same pages, in one zip.")
    if intake.layout is Layout.CANVAS:
        files["feedback-notebooks.zip"] = _zip(
            (f"{name}.ipynb", _notebook(feedback_markdown(homework, result)))
            for name, result in uploads.items()
        )
        uses["feedback-notebooks.zip"] = (
            "The same feedback as notebooks. Canvas may give feedback the name of the student’s "
            "own .ipynb file, and then only a notebook will open: upload this one if unsure."
        )
    files["report.html"] = _bytes(report_page(homework, results, notes=notes, files=uses))
    for path in replace_folder(folder, files.items()):
        notes += (f"A file of yours was in the way of a new one, and is now “{path.name}”.",)
    return Written({"report.html": "The class report. Read this first.", **uses}, notes)


def _bytes(page: str) -> bytes:
    return page.encode(errors="replace")


def _grades(intake: Intake, results: Sequence[StudentResult]) -> bytes:
    header = "name student_id roster_id status auto_score score max_score late penalty note"
    rows = [header.split()]
    for result in results:
        student, roster = result.student, intake.roster
        row = student.roster_row
        ids = roster.entries[row].ids if roster and row is not None else ()
        rows.append(
            [
                *map(spreadsheet_text, (student.name, student.id, ids[0] if ids else "")),
                result.status,
                *map(format_marks, (result.auto_score, result.score, result.max_score)),
                {True: "yes", False: "no", None: ""}[student.late],
                format_marks(result.penalty or None),
                spreadsheet_text(" ".join(" ".join(result.notes).split())),
            ]
        )
    return write_csv(rows, for_excel=True)


def _marks(results: Sequence[StudentResult]) -> bytes:
    names = list(dict.fromkeys(q.name for result in results for q in result.questions))
    rows = [["name", "student_id", "status", *map(spreadsheet_text, names)]]
    for result in results:
        marks = {question.name: question.marks for question in result.questions}
        who = map(spreadsheet_text, (result.student.name, result.student.id))
        rows.append([*who, result.status, *(format_marks(marks.get(name)) for name in names)])
    return write_csv(rows, for_excel=True)


def _upload_names(
    results: Sequence[StudentResult], layout: Layout
) -> Iterator[tuple[str, StudentResult]]:
    for result in results:
        if layout not in _ZIP_USES:
            yield result.student.id, result
        elif result.student.feedback_name:  # without one, the LMS can't tell whose it is
            yield result.student.feedback_name, result


def _zip(members: Iterable[tuple[str, bytes]]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in members:
            member = zipfile.ZipInfo(name)  # undated, so that the same marks give the same zip
            member.external_attr = 0o644 << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED, compresslevel=1)
    return content.getvalue()


def _notebook(markdown: str) -> bytes:
    cell = {"id": "feedback", "cell_type": "markdown", "metadata": {}, "source": markdown}
    notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": [cell]}
    return _bytes(json.dumps(notebook, ensure_ascii=False))
