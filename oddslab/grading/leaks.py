"""Look for a solution, a rubric or a key in what is about to go to students."""

import re
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import find_all_files

from oddslab.grading.course import CourseError
from oddslab.grading.judging.solutions import worked_solutions
from oddslab.grading.repair.snippets import without_fences
from oddslab.tutor.keys import Questions
from oddslab.tutor.questions import Written

_SIGNS_OF_A_SECRET = (b"BEGIN SOLUTION", b"def questions(")
# Anything shorter, such as a rubric's "Direction", may be in a prompt by chance.
_SHORTEST_SECRET = 25


def require_no_leak(handout: NotebookNode, source: Path, questions: Questions) -> None:
    if leaks := [*_in_the_notebook(handout, source, questions), *_beside_it(source)]:
        listed = "".join(f"\n- {leak}" for leak in leaks)
        raise CourseError(f"{source.stem} would give too much away.{listed}")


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


def _beside_it(source: Path) -> Iterator[str]:
    for path in files_beside(source):
        if path.suffix == ".ipynb" or any(sign in path.read_bytes() for sign in _SIGNS_OF_A_SECRET):
            yield (
                f"nbgrader hands out everything in source/{source.stem}/, and {path.name} there "
                "may hold answers. Move it elsewhere."
            )


def _plain(text: str) -> str:
    return " ".join(text.split())
