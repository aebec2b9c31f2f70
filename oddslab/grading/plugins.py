"""What a course's nbgrader_config.py plugs into nbgrader, so that its commands grade as ours do."""

import atexit
import json
import secrets
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter, NotebookExporter
from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell
from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin
from nbgrader.preprocessors import NbGraderPreprocessor

from oddslab.display.table import spreadsheet_text
from oddslab.grading.batch import judge_and_show, repair_work, save_grading
from oddslab.grading.course import Course, CourseError, find_course
from oddslab.grading.files import write_whole
from oddslab.grading.intake import RECEIPT, TIME, Submission, write_csv
from oddslab.grading.judging.agreement import require_agreement
from oddslab.grading.judging.grader import Grader, Repaired
from oddslab.grading.leaks import drop_unused_pictures, files_beside, require_no_leak
from oddslab.grading.reports.feedback import feedback_page
from oddslab.grading.reports.marker_view import update_formgrader
from oddslab.grading.reports.render import as_notebook
from oddslab.grading.reports.results import StudentResult, format_marks
from oddslab.grading.reports.tally import Tally
from oddslab.grading.runner import Runner, RunnerError
from oddslab.grading.store.arrivals import take_in_collected, take_in_one
from oddslab.grading.store.class_list import read_class
from oddslab.grading.store.decisions import runner_for
from oddslab.grading.store.editions import Edition, keep_edition, load_editions
from oddslab.grading.store.gradebook import open_book
from oddslab.grading.store.students import in_utc
from oddslab.grading.store.submitted import kept_file
from oddslab.tutor.keys import load_key

Resources = dict[str, Any]
Step = tuple[NotebookNode, Resources]


def _task(resources: Resources) -> tuple[Course, str, str]:
    """The course, homework and student. nbgrader works in the course's folder."""
    return find_course(), resources["nbgrader"]["assignment"], resources["nbgrader"]["student"]


def _results(course: Course, homework: str) -> dict[str, StudentResult]:
    with course.locked(), open_book(course, homework) as book:
        take_in_collected(course, homework)
        return Tally.read(course, homework, book).results


class SaveHandout(NbGraderPreprocessor):
    """In place of SaveCells. It keeps the edition, and copes with a change after grading."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> Step:
        course, homework, _ = _task(resources)
        course.require(homework)
        source, key = course.source(homework), load_key(course.key(homework))
        questions = require_agreement(homework, key, Edition(0, nb.cells, source.parent))
        require_no_leak(nb, source, questions)
        built = course.last_master(homework)
        if built.exists() and built.read_bytes() != course.master(homework).read_bytes():
            self.log.warning(
                f"This handout does NOT have your edits to masters/{homework}.md, since nbgrader "
                f"reads only source/. To bring them in, run `oddslab release {homework}`."
            )
        drop_unused_pictures(nb)
        edition = keep_edition(course, homework, nb.cells, files_beside(source))
        edition.keep_right_answers(questions)
        with open_book(course, homework) as book:
            book.set_cells(edition)
        return nb, resources


def name_the_notebook(notebooks: list[str], **_: str) -> None:
    """Add a file of the expected name to a submission, without which nbgrader passes over it."""
    folder = Path(notebooks[0]).parent
    expected = folder / f"{folder.name}.ipynb"
    if not expected.exists():
        course, any_notebook = find_course(), Path(notebooks[0]).read_bytes()
        with course.locked():  # The choice among their files comes first, or this would sway it.
            work = take_in_one(course, folder.name, folder.parent.name)
            write_whole(expected, kept_file(course, folder.name, work) or any_notebook)
        notebooks.append(str(expected))


@dataclass(frozen=True)
class _Job:
    grader: Grader
    work: Submission
    repaired: Repaired


class SubmissionReader(NotebookExporter):
    """Records what is in submitted/, and repairs the student's current work, for the steps below.

    They find it in `job`, since this is their parent.
    """

    job: _Job

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self._graders: dict[str, Grader] = {}
        self.proved: set[str] = set()

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> Any:
        course, homework, student = _task(resources)
        if Path(filename).resolve() != course.submitted(homework, student).resolve():
            return super().from_filename(filename, resources, **kw)
        grader = self._graders.get(homework) or Grader(course, homework)
        self._graders[homework] = grader
        with course.locked():
            take_in_one(course, homework, student)
            work = next((s.work for s in read_class(course, homework) if s.id == student), None)
            if not (work and work.digest):
                with open_book(course, homework) as book:
                    update_formgrader(course, Tally.read(course, homework, book), book)
                problem = work.problem if work else "They have newer work under another id."
                raise CourseError(problem)
        self.job = _Job(grader, work, repair_work(grader, work))
        return self.from_notebook_node(from_dict(as_notebook([])), resources)


class Repair(NbGraderPreprocessor):
    """In place of nbgrader's sanitising steps. It gives the code that is to be run."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> Step:
        nb.cells = [new_code_cell(cell.code) for cell in self.parent.job.repaired.cells]
        return nb, resources


class RunConfined(NbGraderPreprocessor):
    """In place of Execute."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> Step:
        job: _Job = self.parent.job
        runner = _runner(job.grader.course)
        try:
            if job.grader.homework not in self.parent.proved:
                job.grader.require_sound_key(runner)
                self.parent.proved.add(job.grader.homework)
            outputs = job.grader.run(job.repaired, runner)
        except RunnerError:
            runner.close()
            _runner.cache_clear()
            raise
        for cell, shown in zip(nb.cells, outputs, strict=True):
            cell.outputs = from_dict(list(shown))
        return nb, resources


@lru_cache(maxsize=8)
def _runner(course: Course) -> Runner:
    """A runner that is kept from one student to the next, since it is slow to start."""
    runner = runner_for(course)
    atexit.register(runner.close)
    return runner


class Judge(NbGraderPreprocessor):
    """In place of SaveAutoGrades and AssignLatePenalties."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> Step:
        job: _Job = self.parent.job
        course, homework = job.grader.course, job.grader.homework
        outputs = json.loads(json.dumps([cell.outputs for cell in nb.cells]))
        grading, notebook = judge_and_show(job.grader, job.repaired, outputs)
        with course.locked(), open_book(course, homework) as book:
            save_grading(job.grader, job.work, grading, book)
            update_formgrader(course, Tally.read(course, homework, book), book)
        return from_dict(json.loads(notebook)), resources


class FeedbackPage(Exporter):
    """Our page, in place of the marker's notebook, which holds the rubric."""

    def _file_extension_default(self) -> str:
        return ".html"

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> Any:
        course, homework, student = _task(resources)
        if homework not in self._classes:
            self._classes[homework] = _results(course, homework)
        result = self._classes[homework].get(student)
        if not (result and result.questions):
            raise CourseError(
                f"{student}'s {homework} has changed or was not graded. Grade it again."
            )
        # Work that came by another route lacks these, and release_feedback would stop there.
        converter: Any = self.parent
        folder = Path(converter._format_dest(homework, student))
        for name, text in {TIME: "", RECEIPT: secrets.token_hex()}.items():
            if not (folder / name).exists():
                write_whole(folder / name, text.encode())
        return feedback_page(homework, result), resources | {"output_extension": ".html"}

    @cached_property
    def _classes(self) -> dict[str, dict[str, StudentResult]]:
        return {}


class ExportMarks(ExportPlugin):
    """`nbgrader export`, with its usual columns, and any score that isn't final left empty."""

    def export(self, gradebook: Gradebook) -> None:
        course = find_course(Path(self.parent.coursedir.root))
        header = "assignment duedate timestamp student_id last_name first_name email raw_score"
        rows = [[*header.split(), "late_submission_penalty", "score", "max_score"]]
        wanted = set(map(str, self.student))
        students = [s for s in gradebook.students if not wanted or s.id in wanted]
        for assignment in gradebook.assignments:
            name = assignment.name
            if self.assignment and name not in map(str, self.assignment):
                continue
            results = _results(course, name) if load_editions(course, name) else {}
            for student in students:
                result = results.get(student.id)
                time = result and in_utc(result.student.submitted_at)
                who = (student.id, student.last_name, student.first_name, student.email)
                texts = [str(each or "") for each in (name, assignment.duedate, time, *who)]
                marks: list[float | None] = [None] * 3
                if result and result.score is not None:
                    marks = [result.marks_so_far, result.penalty, result.score]
                marks.append(assignment.max_score)
                rows.append([*map(spreadsheet_text, texts), *map(format_marks, marks)])
        write_whole(Path(self.to or "grades.csv"), write_csv(rows, for_excel=False))
