"""Write results/NAME/: the sheets, the file for the LMS, the feedback and the class report."""

import io
import zipfile
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from oddslab.display.table import spreadsheet_text
from oddslab.grading import intake
from oddslab.grading.intake import PLAIN, IntakeError, Roster, write_csv
from oddslab.grading.reports.changes import MarkChange
from oddslab.grading.reports.feedback import feedback_notebook, feedback_page
from oddslab.grading.reports.folder import Content, replace_folder
from oddslab.grading.reports.report import report_page
from oddslab.grading.reports.results import Status, StudentResult, format_marks
from oddslab.grading.reports.summary import Graded
from oddslab.grading.reports.work import Work, WorkReader


def write_results(
    folder: Path,
    homework: str,
    results: Iterable[StudentResult],
    *,
    roster: Roster | None = None,
    column: str | None = None,
    solutions: Mapping[str, str] = {},
    warnings: Sequence[str] = (),
    notes: Sequence[str] = (),
    changes: Sequence[MarkChange] = (),
    copying: tuple[str, str] | None = None,
    marking: Mapping[str, tuple[Content, str]] = {},
    read_work: WorkReader = lambda student: Work(),
) -> Graded:
    """Replace `folder` in one step, keeping any file that the instructor put there."""
    results = sorted(results, key=lambda r: (intake.words(r.student.label), r.student.id))
    handed_in = [result for result in results if result.status != Status.MISSING]
    lms = max((result.student.lms for result in handed_in), key=PLAIN.__ne__, default=PLAIN)
    pages = {r.student.id: _bytes(feedback_page(homework, r, solutions)) for r in handed_in}
    files: dict[str, Content] = {f"feedback/{s}.html": page for s, page in pages.items()}
    files |= {name: page for name, (page, _) in marking.items()}
    files |= {"grades.csv": _grades(results, roster), "marks.csv": _marks(results)}
    uses = {name: use for name, (_, use) in marking.items()}
    uses["grades.csv"] = "Each student’s status and mark. A mark that isn’t known is empty."
    warnings = list(warnings)

    if roster:
        try:
            filled = intake.import_file(
                roster, {homework: scores_by_row(results)}, {homework: column}
            )
            files[filled.filename], uses[filled.filename] = filled.content, filled.description
        except IntakeError as error:
            warnings.append(str(error))
    elif lms != PLAIN:
        uses["grades.csv"] += f" For a file to import, give {lms}’s export as --roster."
    if copying:
        files["copying.html"] = _bytes(copying[0])
        uses["copying.html"] = "Work that is very like a classmate’s or the solution, side by side."
        warnings.append(copying[1])
    uses["marks.csv"] = "Each student’s marks, question by question."
    uses["feedback/"] = "A page for each student who handed in."

    upload = intake.feedback_upload(lms)
    # Without a name of its own making, the LMS can't tell whose a page is.
    names = {r.student.feedback_name if upload else r.student.id: r for r in handed_in}
    names.pop("", None)
    files["feedback.zip"] = _zip((f"{n}.html", pages[r.student.id]) for n, r in names.items())
    uses["feedback.zip"] = upload.pages if upload else "The same pages, in one zip."
    if upload and upload.notebooks:
        files["feedback-notebooks.zip"] = _zip(
            (f"{name}.ipynb", _bytes(feedback_notebook(homework, result, solutions)))
            for name, result in names.items()
        )
        uses["feedback-notebooks.zip"] = upload.notebooks
    files["report.html"] = report_page(
        homework, results, read_work, warnings=warnings, notes=notes, changes=changes, files=uses
    )
    for path in replace_folder(folder, files.items()):
        warnings.append(f"A file of yours was in the way of a new one, and is now “{path.name}”.")
    uses = {"report.html": "The class report. Read this first.", **uses}
    return Graded(folder, results, uses, warnings, notes, changes)


def scores_by_row(results: Sequence[StudentResult]) -> tuple[float, dict[int, float]]:
    """What a homework is out of, and each final mark by the roster's row, if only one claims it."""
    claims = Counter(result.student.roster_row for result in results)
    return results[0].max_score if results else 0, {
        row: result.score
        for result in results
        if (row := result.student.roster_row) is not None
        and result.score is not None
        and claims[row] == 1
    }


def _bytes(page: str) -> bytes:
    return page.encode(errors="replace")


def _grades(results: Sequence[StudentResult], roster: Roster | None) -> bytes:
    header = "name student_id roster_id status auto_score score max_score late penalty note"
    rows = [header.split()]
    for result in results:
        student = result.student
        row = student.roster_row
        ids = roster.rows[row].ids if roster and row is not None else ()
        rows.append(
            [
                *map(spreadsheet_text, (student.name, student.id, ids[0] if ids else "")),
                result.status,
                *map(format_marks, (result.auto_score, result.score, result.max_score)),
                {True: "yes", False: "no", None: ""}[student.late],
                format_marks(result.penalty or None),
                spreadsheet_text(" ".join(" ".join(result.remarks).split())),
            ]
        )
    return write_csv(rows, for_excel=True)


def _marks(results: Sequence[StudentResult]) -> bytes:
    names = list(dict.fromkeys(q.item.name for result in results for q in result.questions))
    rows = [["name", "student_id", "status", *map(spreadsheet_text, names)]]
    for result in results:
        marks = {question.item.name: question.marks for question in result.questions}
        who = map(spreadsheet_text, (result.student.name, result.student.id))
        rows.append([*who, result.status, *(format_marks(marks.get(name)) for name in names)])
    return write_csv(rows, for_excel=True)


def _zip(members: Iterable[tuple[str, bytes]]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in members:
            member = zipfile.ZipInfo(name)  # undated, so that the same marks give the same zip
            member.external_attr = 0o644 << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED, compresslevel=1)
    return content.getvalue()
