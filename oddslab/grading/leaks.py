"""Look for a solution, a rubric or a key in what is about to go to students."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import find_all_files

from oddslab.grading.course import CourseError
from oddslab.grading.judging.solutions import worked_solutions
from oddslab.grading.repair.snippets import without_fences
from oddslab.tutor.handout import is_answer
from oddslab.tutor.keys import Questions
from oddslab.tutor.questions import Written

_SIGN_OF_A_SECRET = re.compile(rb"BEGIN SOLUTION|def questions\(")
_NAME_OF_A_SECRET = re.compile(r"(?<![a-z])solution|answer.?key", re.IGNORECASE)
# Anything shorter, such as a rubric's "Direction", may be in a prompt by chance.
_SHORTEST_SECRET = 25


def require_no_leak(handout: NotebookNode, source: Path, questions: Questions) -> None:
    _refuse(source, [*_in_the_notebook(handout, source, questions), *_beside(source, "source")])


def require_no_leak_beside(handout: Path) -> None:
    """Check what an instructor has put in release/NAME/, which goes out with the handout."""
    _refuse(handout, list(_beside(handout, "release")))


def drop_unused_pictures(handout: NotebookNode) -> None:
    """Remove the pictures that were pasted into a solution, which nbgrader leaves behind."""
    for cell in handout.cells:
        if is_answer(cell) and (pictures := cell.get("attachments")):
            cell.attachments = {n: p for n, p in pictures.items() if n in unquote(cell.source)}


def _refuse(notebook: Path, leaks: list[str]) -> None:
    if leaks:
        raise CourseError("\n- ".join([f"{notebook.stem} would give too much away.", *leaks]))


def _in_the_notebook(handout: NotebookNode, source: Path, questions: Questions) -> Iterator[str]:
    text = _plain("\n".join(cell.source for cell in handout.cells))
    if "BEGIN SOLUTION" in text.upper() or "END SOLUTION" in text.upper():
        yield "A solution's marker is misspelt. Write ### BEGIN SOLUTION and ### END SOLUTION."
    solutions = worked_solutions(source)
    for name, question in questions.items():
        solution = _plain(without_fences(solutions.get(name, "")))
        is_telling = len(solution) >= _SHORTEST_SECRET or solution.startswith(f"{name} =")
        if is_telling and re.search(rf"(?<!\w){re.escape(solution)}(?!\w)", text):
            yield f"The solution to {name} is also outside its markers. Remove that copy."
        rubric = question.rubric if isinstance(question, Written) else ()
        if any(len(line) >= _SHORTEST_SECRET and _plain(line) in text for line in rubric):
            yield f"A line of the rubric for {name} is in the notebook. Reword one of them."


def files_beside(source: Path) -> list[Path]:
    """The files that nbgrader hands out with a source notebook."""
    paths = map(Path, find_all_files(str(source.parent), CourseDirectory().ignore))
    return [path for path in paths if path != source]


def _beside(notebook: Path, step: str) -> Iterator[str]:
    for path in files_beside(notebook):
        content = path.read_bytes()
        is_spare = path.suffix == ".ipynb" and (step == "source" or b"homework.check(" in content)
        is_named_so = path.suffix != ".csv" and _NAME_OF_A_SECRET.search(path.name)
        if is_spare or is_named_so or _SIGN_OF_A_SECRET.search(content):
            yield (
                f"Students get everything in {step}/{notebook.stem}/, and {path.name} there may "
                "hold answers. Move it elsewhere."
            )


def _plain(text: str) -> str:
    return " ".join(text.split())
