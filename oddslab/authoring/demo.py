"""A fictional class hands in through Canvas, not always tidily, and is graded."""

import io
import json
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from nbgrader.utils import is_grade

from oddslab.authoring.new_course import build_missing, create_course
from oddslab.authoring.simulation import choose_mistakes, simulate
from oddslab.grading.batch import grade_class
from oddslab.grading.course import CourseError
from oddslab.grading.files import write_json, write_whole
from oddslab.grading.intake import write_csv
from oddslab.grading.judging.grader import Grader
from oddslab.grading.reports.summary import summary
from oddslab.grading.runner import Runner
from oddslab.grading.store.gradebook import open_book

HOMEWORK = "hw1"
PLANTED = "planted_mistakes.json"


def _saved(notebook: NotebookNode) -> bytes:
    return json.dumps(notebook, indent=1).encode()


def _zipped(notebook: NotebookNode) -> bytes:
    return _zip({"homework/Untitled.ipynb": _saved(notebook), "__MACOSX/._Untitled.ipynb": b"\0"})


def _without_checks(notebook: NotebookNode) -> bytes:
    notebook.cells = [c for c in notebook.cells if not (is_grade(c) and c.cell_type == "code")]
    return _saved(notebook)


def _without_metadata(notebook: NotebookNode) -> bytes:
    for cell in notebook.cells:
        cell.metadata = {}
    return b"\xef\xbb\xbf" + _saved(notebook)


def _with_accidents(notebook: NotebookNode) -> bytes:
    accidents = ['import os\nos.chdir("C:/Users/me/Desktop")', 'input("Ready?")']
    notebook.cells[1:1] = map(new_code_cell, accidents)
    return _saved(notebook)


def _cut_short(notebook: NotebookNode) -> bytes:
    return _saved(notebook)[:3000]


@dataclass(frozen=True)
class _Pupil:
    """`share` is how much of the written answer's points the simulated marker gives, if any."""

    name: str
    mistakes: int = 0
    share: float | None = 1
    filename: str = f"{HOMEWORK}.ipynb"
    save: Callable[[NotebookNode], bytes] = _saved
    typed_id: str | None = None
    late: bool = False

    @property
    def login(self) -> str:
        return self.name.partition(",")[0].lower()


_CLASS = (
    _Pupil("Aardvark, Demo"),
    _Pupil("Badger, Demo", 1),
    _Pupil("Capybara, Demo", 2, share=0),
    _Pupil("Dormouse, Demo", 3, late=True),
    _Pupil("Echidna, Demo", 2, filename=f"{HOMEWORK} (1).ipynb"),
    _Pupil("Ferret, Demo", 1, filename="my homework.zip", save=_zipped),
    _Pupil("Gecko, Demo", save=_without_checks),
    _Pupil("Heron, Demo", 4, share=0, save=_without_metadata),
    _Pupil("Ibex, Demo", save=_with_accidents),
    _Pupil("Jackal, Demo", 5, share=0),
    _Pupil("Koala, Demo", 3, share=None),
    _Pupil("Lemur, Demo", 1, share=None),
    _Pupil("Marmot, Demo", 2, typed_id=""),
    _Pupil("Narwhal, Demo", save=_cut_short),
)
_ABSENT = _Pupil("Ocelot, Demo")
_THIN_ANSWER = "The odds ratio is above 1, so one thing causes the other."
_FIRST_USER = 48001


def run_demo(folder: Path) -> str:
    """Make the course and its class, grade it, and return what to tell the user."""
    if folder.exists() and any(folder.iterdir()) and not (folder / PLANTED).exists():
        raise CourseError(f"{folder} is in use. Name a new folder: oddslab demo DIR")
    write_json(folder / PLANTED, {})
    course = create_course(folder, [HOMEWORK])
    build_missing(course)
    grader = Grader(course, HOMEWORK)
    download, roster = course.root / "submissions.zip", course.root / "roster.csv"
    write_whole(download, _download(grader))
    write_whole(roster, _roster(grader.current.max_score))
    # Its notebooks are our own, so the demo needs no consent where there is no confinement.
    with Runner([course.root], course.limits, allow_unconfined=True) as runner:
        first = grade_class(course, HOMEWORK, download, runner, roster=roster)
        _mark_written_answers(grader)
        graded = grade_class(course, HOMEWORK, download, runner, roster=roster)
    return (
        f"A fictional class of {len(_CLASS) + 1} did {HOMEWORK}. A simulated marker has marked "
        f"most of the written answers.\n{summary(replace(graded, ran=first.ran))}\n\n"
        f"To grade it yourself, run this in {course.root}:\n"
        f"  oddslab grade {HOMEWORK} {download.name} --roster {roster.name}"
    )


def _download(grader: Grader) -> bytes:
    files, planted = {}, {}
    for user, pupil in enumerate(_CLASS, _FIRST_USER):
        typed = pupil.login if pupil.typed_id is None else pupil.typed_id
        planted[pupil.name] = choose_mistakes(grader, typed, pupil.mistakes)
        writing = _THIN_ANSWER if pupil.share == 0 else None
        notebook = simulate(grader, typed, planted[pupil.name], writing)
        name = f"{pupil.login}demo_{'LATE_' * pupil.late}{user}_99{user}_{pupil.filename}"
        files[name] = pupil.save(notebook)
    write_json(grader.course.root / PLANTED, planted)
    return _zip(files)


def _roster(points: float) -> bytes:
    rows = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", f"{HOMEWORK} (7001)"],
        ["    Points Possible", "", "", "", "", f"{points:.2f}"],
    ]
    for user, pupil in enumerate((*_CLASS, _ABSENT), _FIRST_USER):
        rows.append([pupil.name, str(user), f"00{user}", pupil.login, "Demo", ""])
    return write_csv(rows, for_excel=False)


def _mark_written_answers(grader: Grader) -> None:
    written = [item for item in grader.current.items.values() if item.by_hand]
    with grader.course.locked(), open_book(grader.course, HOMEWORK) as book:
        entries = book.entries()
        for user, pupil in enumerate(_CLASS, _FIRST_USER):
            for item in written if pupil.share is not None and str(user) in entries else ():
                if entries[str(user)].marks[item.grade_id].manual is None:
                    book.enter(str(user), item.grade_id, (pupil.share or 0) * item.points)
        book.commit()


def _zip(files: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return content.getvalue()
