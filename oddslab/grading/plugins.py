"""What a course's nbgrader_config.py plugs into nbgrader, so that its commands grade as ours do."""

import atexit
import shutil
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter, NotebookExporter
from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from oddslab.grading.agreement import require_agreement
from oddslab.grading.course import Course, CourseError, find_course
from oddslab.grading.editions import Edition, keep_edition
from oddslab.grading.gradebook import open_book
from oddslab.grading.grader import Grader
from oddslab.grading.leaks import require_no_leak
from oddslab.grading.lms.attempts import Search
from oddslab.grading.lms.files import open_download
from oddslab.grading.lms.handouts import read_handouts
from oddslab.grading.lms.layouts import Upload
from oddslab.grading.lms.notebooks import read_notebook
from oddslab.grading.pages.feedback import feedback_page
from oddslab.grading.records import read_class, read_record, recorded_students
from oddslab.grading.results import Student
from oddslab.grading.runner import Runner, RunnerError
from oddslab.grading.tally import Tally

Resources = dict[str, Any]
Step = tuple[NotebookNode, Resources]


def _job(resources: Resources) -> tuple[Course, str, str]:
    """The course, homework and student. nbgrader works in the course's folder."""
    return find_course(), resources["nbgrader"]["assignment"], resources["nbgrader"]["student"]


def _grader(course: Course, homework: str) -> Grader:
    """nbgrader makes its steps anew for each student. Formgrader's server outlives an edit."""
    course.require(homework)
    inputs = (course.key(homework), course.source(homework), course.records(homework) / "editions")
    return _grader_as_of(course, homework, *(p.stat().st_mtime_ns for p in inputs if p.exists()))


@lru_cache(maxsize=8)
def _grader_as_of(course: Course, homework: str, *edit_times: int) -> Grader:
    return Grader(course, homework)


class SaveHandout(NbGraderPreprocessor):
    """In place of SaveCells. It keeps the edition, and copes with a change after grading."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> Step:
        course, homework, _ = _job(resources)
        files = course.handout(homework).parent
        grader = Grader(course, homework, [Edition(0, nb.cells, files)])
        questions = require_agreement(homework, grader.key, grader.current)
        require_no_leak(nb, course.source(homework), questions)
        with open_book(course, homework) as book:
            book.set_cells(keep_edition(course, homework, nb, files))
        return nb, resources


def name_the_notebook(notebooks: list[str], **_: str) -> None:
    """nbgrader passes over a submission with no file of the expected name, so this adds one."""
    folder = Path(notebooks[0]).parent
    expected = folder / f"{folder.name}.ipynb"
    if not expected.exists():
        shutil.copyfile(notebooks[0], expected)
        notebooks.append(str(expected))


class SubmissionReader(NotebookExporter):
    """Finds and reads a student's notebook as `oddslab grade` does."""

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> Any:
        course, homework, student = _job(resources)
        if Path(filename).resolve() != course.submitted(homework, student).resolve():
            return super().from_filename(filename, resources, **kw)
        handouts = read_handouts(course.handout(homework).parent.parent, homework)
        search = Search(homework, handouts, course.originals / homework / student)
        with open_download(Path(filename).parent) as files:
            choice = search.choose([Upload(file, student, "/".join(file.parts)) for file in files])
        if choice.attempt is None:
            with course.locked(), open_book(course, homework) as book:
                _grader(course, homework).forget(student, book)
            raise CourseError(choice.problem)
        resources["digest"] = choice.attempt.digest
        return self.from_notebook_node(read_notebook(choice.attempt.path.read_bytes()), resources)


class Repair(NbGraderPreprocessor):
    """Rebuilds the handout around the student's own cells."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> Step:
        course, homework, _ = _job(resources)
        return _grader(course, homework).prepare(nb, resources.get("digest", "")), resources


class RunConfined(NbGraderPreprocessor):
    """In place of Execute."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> Step:
        course, homework, _ = _job(resources)
        try:
            return _grader(course, homework).run(nb, _runner(course)), resources
        except RunnerError:
            _runner(course).close()
            _runner.cache_clear()
            raise


@lru_cache(maxsize=8)
def _runner(course: Course) -> Runner:
    """Kept from one student to the next, since a runner is slow to start."""
    runner = course.runner()
    atexit.register(runner.close)
    return runner


class Judge(NbGraderPreprocessor):
    """In place of SaveAutoGrades and AssignLatePenalties."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> Step:
        course, homework, name = _job(resources)
        grader = _grader(course, homework)
        with course.locked(), open_book(course, homework) as book:
            view = grader.save(name, nb, book)
            student = read_class(course, homework).get(name, Student(name))
            tally = Tally(grader, [student], {name: read_record(course, homework, name)})
            book.set_penalty(name, tally.result(student, book.entries(name)[name]).penalty)
            book.commit()
        return view, resources


class FeedbackPage(Exporter):
    """Our page, in place of the marker's notebook, which holds the rubric."""

    def _file_extension_default(self) -> str:
        return ".html"

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> Any:
        course, homework, name = _job(resources)
        if homework not in self._classes:
            self._classes[homework] = _tally_class(course, homework)
        students, tally = self._classes[homework]
        if name not in students:
            raise CourseError(f"{name}'s {homework} has changed or was not graded. Grade it again.")
        with open_book(course, homework) as book:
            result = tally.result(students[name], book.entries(name)[name])
        return feedback_page(homework, result), resources | {"output_extension": ".html"}

    @cached_property
    def _classes(self) -> dict[str, tuple[dict[str, Student], Tally]]:
        return {}


def _tally_class(course: Course, homework: str) -> tuple[dict[str, Student], Tally]:
    grader, known = _grader(course, homework), read_class(course, homework)
    records = {
        name: record
        for name in recorded_students(course, homework)
        if (record := read_record(course, homework, name)).fingerprint
        and record.answers.keys() == grader.current.items.keys()
    }
    graded = {name: known.get(name, Student(name)) for name in records}
    return graded, Tally(grader, (known | graded).values(), records)
