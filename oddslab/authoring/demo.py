"""A fictional class hands in through Canvas, not always tidily, and is graded."""

from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_output

from oddslab.authoring.demo_class import ABSENT, CLASS, Pupil, zipped
from oddslab.authoring.new_course import build_missing, create_course
from oddslab.authoring.simulation import choose_mistakes, simulate
from oddslab.grading import decide
from oddslab.grading.batch import grade_class
from oddslab.grading.course import SETTINGS, Course, CourseError, find_course
from oddslab.grading.files import write_json, write_whole
from oddslab.grading.intake import write_csv
from oddslab.grading.judging.grader import Grader
from oddslab.grading.marking.saved import GivenMark, Line, heading
from oddslab.grading.repair.snippets import without_fences
from oddslab.grading.reports.summary import summary
from oddslab.grading.runner import Runner
from oddslab.grading.store.gradings import read_grading
from oddslab.tutor.handout import ANSWER_MIME, CHECK_PREFIX, grade_id
from oddslab.tutor.questions import Question

HOMEWORK, WRITTEN = "hw1", "leaflet"
PLANTED = "planted_mistakes.json"

_BY_USER = dict(enumerate(CLASS, 48001))
_TOUR = """In the report, choose a name to see their work:
  Badger         turned the odds ratio over, and pays once for the answers that carry it.
  Dormouse       was two days late, within an extension. Echidna had none, and pays a penalty.
  Jackal         is held: a line failed here that worked on their own computer.
  Koala, Lemur   have the same code and essay, which copying.html shows side by side."""


def run_demo(folder: Path) -> str:
    """Make the course and its class, grade it, and return what to tell the user."""
    if folder.exists() and any(folder.iterdir()) and not (folder / PLANTED).exists():
        raise CourseError(f"{folder} is in use. Name a new folder: oddslab demo DIR")
    write_json(folder / PLANTED, {})
    course = _with_late_penalty(create_course(folder, [HOMEWORK]))
    build_missing(course)
    grader = Grader(course, HOMEWORK)
    download, roster = course.root / "submissions.zip", course.root / "roster.csv"
    write_whole(download, _download(grader))
    write_whole(roster, _roster(grader.current.max_score))
    # Its notebooks are our own, so the demo needs no consent where there is no confinement.
    with Runner([course.root], course.limits, allow_unconfined=True) as runner:
        first = grade_class(course, HOMEWORK, download, runner, roster=roster)
        _settle_lateness(course)
        _save_marks(course)
        graded = grade_class(course, HOMEWORK, download, runner, roster=roster)
    return (
        f"A fictional class of {len(CLASS) + 1} did {HOMEWORK}. A simulated marker has marked "
        f"some of the written answers, and left the rest for you.\n"
        f"{summary(replace(graded, ran=first.ran))}\n\n{_TOUR}\n\n"
        f"To grade again, run this in {course.root}:\n  oddslab grade {HOMEWORK}"
    )


def _with_late_penalty(course: Course) -> Course:
    path = course.root / SETTINGS
    write_whole(path, path.read_bytes().replace(b"percent_per_day = 0", b"percent_per_day = 10"))
    return find_course(course.root)


def _download(grader: Grader) -> bytes:
    files, planted = {}, {}
    for user, pupil in _BY_USER.items():
        typed = pupil.login if pupil.typed_id is None else pupil.typed_id
        planted[pupil.name] = choose_mistakes(grader, typed, pupil.mistakes)
        late = "LATE_" * bool(pupil.days_late)
        name = f"{pupil.login}demo_{late}{user}_99{user}_{pupil.filename}"
        files[name] = pupil.save(_notebook(grader, pupil, typed, planted[pupil.name]))
    write_json(grader.course.root / PLANTED, planted)
    return zipped(files)


def _notebook(grader: Grader, pupil: Pupil, typed: str, mistakes: dict[str, str]) -> NotebookNode:
    data = grader.current.data_for(typed)
    low, high = data["adults"].groupby("obese")["arthritis"].mean()
    writing = pupil.writing.format(
        low=f"{100 * low:.0f}",
        high=f"{100 * high:.0f}",
        rr=f"{high / low:.1f}",
        odds_ratio=f"{high / (1 - high) / (low / (1 - low)):.1f}",
    )
    notebook = simulate(grader, typed, mistakes, writing)
    cells = {grade_id(cell): cell for cell in notebook.cells}
    for name, code in pupil.code.items():
        solution = without_fences(grader.solutions[name]).strip()
        cells[name].source = code + cells[name].source.partition(solution)[2]
    if name := pupil.worked_at_home:
        question = grader.key.questions(**data)[name]
        assert isinstance(question, Question)
        report = {"student_id": typed, "name": name, "answer": question.right_answer()}
        saved = new_output("display_data", {ANSWER_MIME: report})
        cells[CHECK_PREFIX + name].outputs = [saved]
    return notebook


def _roster(points: float) -> bytes:
    rows = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", f"{HOMEWORK} (7001)"],
        ["    Points Possible", "", "", "", "", f"{points:.2f}"],
    ]
    for user, pupil in (_BY_USER | {max(_BY_USER) + 1: ABSENT}).items():
        rows.append([pupil.name, str(user), f"00{user}", pupil.login, "Demo", ""])
    return write_csv(rows, for_excel=False)


def _settle_lateness(course: Course) -> None:
    for pupil in CLASS:
        if pupil.days_extended:
            decide.extend(course, HOMEWORK, [pupil.login], timedelta(pupil.days_extended))
        if pupil.days_late:
            decide.set_lateness(course, HOMEWORK, pupil.login, timedelta(pupil.days_late))


def _save_marks(course: Course) -> None:
    """Leave a file in results/, as a marker would after saving it from the marking page."""
    marks = []
    for user, pupil in _BY_USER.items():
        if pupil.ticks is not None:
            answer = read_grading(course, HOMEWORK, str(user)).answers[WRITTEN]
            lines = tuple(
                Line(text, points, points * (number in pupil.ticks))
                for number, (text, points) in enumerate(answer.rubric.items(), 1)
            )
            place, total = (str(user), WRITTEN, answer.digest), sum(n.earned for n in lines)
            marks.append(GivenMark(*place, "Demo marker", 1, total, lines, pupil.comment))
    path = course.results(HOMEWORK) / f"{HOMEWORK}-marks-Demo-marker.json"
    write_json(path, heading(course, HOMEWORK) | {"marks": marks})
