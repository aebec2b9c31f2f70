"""The steps that grade one submission. `oddslab grade` and nbgrader's own commands share them."""

import re
from dataclasses import replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path

from nbformat import NotebookNode, from_dict

from oddslab.grading.agreement import require_agreement
from oddslab.grading.course import Course, CourseError, digest, read_json, write_json
from oddslab.grading.editions import Edition, edition_used, grade_id, load_editions
from oddslab.grading.gradebook import Book, Mark
from oddslab.grading.judging import judge
from oddslab.grading.lms.notebooks import shown_id
from oddslab.grading.marker_view import marker_view
from oddslab.grading.records import Record, read_record, write_record
from oddslab.grading.repair import repair
from oddslab.grading.results import format_marks
from oddslab.grading.runner import Runner
from oddslab.tutor.keys import Key, Questions, load_key
from oddslab.tutor.masters import BEGIN, END
from oddslab.tutor.questions import Written


class Grader:
    """Only `run` may be called from more than one thread."""

    def __init__(
        self, course: Course, homework: str, editions: list[Edition] | None = None
    ) -> None:
        course.require(homework)
        self.course, self.homework = course, homework
        self.editions = editions or load_editions(course, homework)
        if not self.editions:
            raise CourseError(f"{homework} has no handout yet. Run `oddslab release {homework}`.")
        self.current = self.editions[-1]
        self.key: Key = load_key(course.key(homework))

    @cached_property
    def questions(self) -> Questions:
        """The key's questions on the blank id's sample, once they are known to fit the handout."""
        return require_agreement(self.homework, self.key, self.current)

    @cached_property
    def solutions(self) -> dict[str, str]:
        """Each worked solution, as Markdown."""
        return worked_solutions(self.course.source(self.homework))

    def fingerprint(self, submission_digest: str) -> str:
        return digest(submission_digest, self._shared_fingerprint)

    @cached_property
    def _shared_fingerprint(self) -> str:
        handouts = [edition.fingerprint for edition in self.editions]
        return digest(self.key.source, handouts, self.course.limits, version("oddslab"))

    def prepare(self, submission: NotebookNode, submission_digest: str = "") -> NotebookNode:
        used, doubt = edition_used(submission, self.editions)
        notebook, repairs = repair(submission, used.brought_up_to(self.current))
        notebook.metadata["oddslab"] = {
            "edition": self.editions.index(used),
            "doubt": doubt,
            "shown_id": shown_id(submission),
            "repairs": repairs,
            "fingerprint": self.fingerprint(submission_digest),
        }
        return notebook

    def run(self, prepared: NotebookNode, runner: Runner) -> NotebookNode:
        files = self.editions[prepared.metadata.oddslab.edition].files
        executed = from_dict(prepared)
        cells = [cell for cell in executed.cells if cell.cell_type == "code"]
        figures = bool(self.key.namespace.get("SHOW_FIGURES"))
        outputs = runner.run(["".join(cell.source) for cell in cells], files, figures)
        for count, (cell, shown) in enumerate(zip(cells, outputs, strict=True), 1):
            cell.outputs, cell.execution_count = from_dict(shown), count
        return executed

    def judge(self, executed: NotebookNode) -> Record:
        found = executed.metadata.oddslab
        record = judge(executed, self.key, self.current, self.editions[found.edition])
        repairs = found.repairs[:5] + ["and more"] * (len(found.repairs) > 5)
        notes = [f"Repaired: {'; '.join(repairs)}."] if repairs else []
        return replace(
            record,
            fingerprint=found.fingerprint,
            doubts=[*filter(None, [found.doubt]), *record.doubts],
            notes=list(dict.fromkeys(record.notes + notes)),
            student_notes=list(dict.fromkeys(record.student_notes)),
        )

    def save(self, student: str, executed: NotebookNode, book: Book) -> NotebookNode:
        """Judge, and store the marks and the notebook for Formgrader, which is returned."""
        guides = self._guides
        record = self.judge(executed)
        view = marker_view(executed, record, self.current, guides)
        # The record goes last, so a run that is killed on the way does this student again.
        before = self._withdraw(student)
        write_json(self.course.autograded(self.homework, student), view)
        entry = book.entries(student).get(student)
        changes, outdated = {}, {}
        for name, item in self.current.items.items():
            answer = record.answers[name]
            mark = entry.marks[item.grade_id] if entry else Mark()
            marked = _work_marked(before, name, mark)
            if mark.manual is not None and marked not in (None, answer.digest):
                outdated[name] = (marked, mark.manual)
            is_unmarked = answer.credit is None and mark.manual is None
            changes[item.grade_id] = {
                "auto_score": answer.marks(item.points),
                "needs_manual_grade": is_unmarked or name in outdated,
            }
        book.save(student, changes)
        write_record(self.course, self.homework, student, replace(record, outdated=outdated))
        return view

    def forget(self, student: str, book: Book) -> None:
        """Take back the automatic marks for work that has been replaced by nothing gradable."""
        self._withdraw(student)
        self.course.autograded(self.homework, student).unlink(missing_ok=True)
        if book.entries(student):
            blank = {"auto_score": None, "needs_manual_grade": True}
            book.save(student, {item.grade_id: blank for item in self.current.items.values()})

    def _withdraw(self, student: str) -> Record:
        record = read_record(self.course, self.homework, student)
        if record.fingerprint:
            write_record(self.course, self.homework, student, replace(record, fingerprint=""))
        return record

    @cached_property
    def _guides(self) -> dict[str, str]:
        guides = {}
        for name, question in self.questions.items():
            if isinstance(question, Written):
                rows = [f"- **{format_marks(n)}** {what}" for what, n in question.rubric.items()]
                model = self.solutions.get(name)
                guides[name] = "\n".join(rows) + (
                    f"\n\n**A model answer.** {model}" if model else ""
                )
        return guides


def _work_marked(before: Record, name: str, mark: Mark) -> str | None:
    """The digest of the work that was in front of the marker when they gave this mark."""
    if is_outdated(before, name, mark):
        return before.outdated[name][0]
    return before.answers[name].digest if name in before.answers else None


def is_outdated(record: Record, name: str, mark: Mark) -> bool:
    """Whether a mark is for earlier work, and nobody has changed or confirmed it since."""
    return name in record.outdated and mark.queued and mark.manual == record.outdated[name][1]


def worked_solutions(source: Path) -> dict[str, str]:
    solutions = {}
    for cell in from_dict(read_json(source, {})).get("cells", ()):
        regions = re.findall(f"{BEGIN}\n(.*?)\n *{END}", "".join(cell.source), flags=re.DOTALL)
        if text := "\n".join(regions):
            solutions[grade_id(cell)] = (
                f"```python\n{text}\n```" if cell.cell_type == "code" else text
            )
    return solutions
