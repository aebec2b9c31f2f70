"""What a marker sees in Formgrader: each notebook with its verdicts and rubric, and the marks."""

from collections.abc import Mapping
from typing import Any

from oddslab.grading.course import Course
from oddslab.grading.files import remove
from oddslab.grading.judging.grader import Grader, Outputs, Repaired
from oddslab.grading.repair.cells import RepairedCell
from oddslab.grading.reports.render import as_notebook
from oddslab.grading.reports.results import StudentResult, format_marks
from oddslab.grading.reports.sanitise import safe_markdown, safe_outputs, without_mathjax
from oddslab.grading.reports.tally import Tally
from oddslab.grading.runner import Output
from oddslab.grading.store.entries import Entry
from oddslab.grading.store.gradebook import Book
from oddslab.grading.store.gradings import Answer, Grading
from oddslab.grading.store.students import in_utc
from oddslab.grading.store.submitted import pass_on_receipts
from oddslab.tutor.handout import SUMMARY
from oddslab.tutor.notices import AMBER, BLUE, GREEN, RED, Notice
from oddslab.tutor.questions import Written

Json = dict[str, Any]

# Without our configuration, nbgrader would make feedback from this notebook, rubric and all. It
# first looks up each answer's comment, and stops at this cell, which the gradebook doesn't have.
NO_PLAIN_FEEDBACK: Json = {
    "cell_type": "raw",
    "source": "",
    "metadata": {
        "nbgrader": {
            "schema_version": 3,
            "grade_id": "make-feedback-with-oddslabs-nbgrader_config",
            "solution": True,
            "grade": False,
            "locked": False,
        }
    },
}


def marker_notebook(grader: Grader, repaired: Repaired, outputs: Outputs, grading: Grading) -> Json:
    """The notebook for autograded/."""
    items = {item.grade_id: item for item in grader.current.items.values()}
    cells = [NO_PLAIN_FEEDBACK]
    for cell, shown in zip(repaired.cells[:-1], outputs, strict=False):
        item = items.get(cell.grade_id)
        if item and isinstance(question := grader.questions.get(item.name), Written):
            cells.append(_rubric(question, grader.solutions.get(item.name, "")))
        if item and not item.by_hand:
            shown = [_verdict(grading.answers[item.name])]
        elif cell.kind == "code":
            shown = safe_outputs(shown)
        if cell.grade_id != SUMMARY:
            ours = grader.current.named.get(cell.grade_id)
            metadata = {"nbgrader": ours.metadata.nbgrader} if ours else {}
            cells.append(_content(cell, list(shown)) | {"metadata": metadata})
    return as_notebook(cells)


def _content(cell: RepairedCell, outputs: list[Output]) -> Json:
    if cell.kind == "code":
        return {
            "cell_type": "code",
            "source": cell.text,
            "outputs": outputs,
            "execution_count": None,
        }
    if cell.is_given:
        return {"cell_type": cell.kind, "source": cell.text, "attachments": cell.pictures}
    return {"cell_type": "markdown", "source": safe_markdown(cell.text, cell.pictures.values())}


def _rubric(question: Written, model: str) -> Json:
    rows = [f"- **{format_marks(points)}** {what}" for what, points in question.rubric.items()]
    text = "\n".join(rows) + (f"\n\n**A model answer.** {model}" if model else "")
    html = Notice("Rubric (students don't see this)", text, BLUE)._repr_html_()
    return {"cell_type": "markdown", "source": html.replace("\n", "&#10;"), "metadata": {}}


def _verdict(answer: Answer) -> Output:
    colour = GREEN if answer.credit == 1 else RED if answer.credit == 0 else AMBER
    parts = [answer.text, answer.message]
    if answer.credit != 1 and answer.right:
        parts.append(f"**The right answer** (students don't see this): {answer.right}")
    if doubt := answer.doubt:
        saved = f"Their saved output has {doubt.saved}. " * bool(doubt.saved)
        parts.append(f"**This may have worked on their computer.** {saved}{doubt.cause}.")
    notice = Notice(answer.outcome.capitalize(), "\n\n".join(parts), colour)
    data = {"text/plain": repr(notice), "text/html": without_mathjax(notice._repr_html_())}
    return {"output_type": "display_data", "data": data, "metadata": {}}


def update_formgrader(course: Course, tally: Tally, book: Book) -> None:
    """Copy the results to the gradebook, and take back the marks for work that no longer counts."""
    homework = tally.homework
    for student in tally.graded:
        result = tally.results[student]
        _copy_result(result, tally.entries.get(student, Entry()), book)
        assert result.student.work is not None
        pass_on_receipts(course, homework, result.student.work)
    for student in tally.entries.keys() - tally.graded.keys():
        blank = {item.grade_id: (None, True) for item in tally.items.values()}
        _copy_marks(student, blank, tally.entries[student], book)
        remove(course.autograded(homework, student).parent)
    book.commit()


def _copy_result(result: StudentResult, entry: Entry, book: Book) -> None:
    student = result.student
    marks = {q.item.grade_id: (q.automatic_marks, q.marks is None) for q in result.questions}
    _copy_marks(student.id, marks, entry, book)
    if (time := in_utc(student.submitted_at)) != entry.time:
        book.set_time(student.id, time)
    if result.penalty != entry.penalty:
        book.set_penalty(student.id, result.penalty)
    # A name that the instructor entered stays, and Canvas's file names run the words together.
    if not entry.is_named and " " in student.name:
        book.set_name(student.id, student.name)


def _copy_marks(
    student: str, marks: Mapping[str, tuple[float | None, bool]], entry: Entry, book: Book
) -> None:
    held = {label: (mark.auto, mark.queued) for label, mark in entry.marks.items()}
    if changed := {label: mark for label, mark in marks.items() if mark != held.get(label)}:
        book.set_automatic(student, changed)
