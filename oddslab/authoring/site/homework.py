"""The homework that a course publishes, and the proof that it gives nothing away."""

from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from oddslab.authoring.install import is_install_step
from oddslab.grading.course import Course, CourseError
from oddslab.grading.judging.grader import Grader
from oddslab.grading.leaks import require_no_leak


@dataclass(frozen=True)
class Homework:
    """`notebook` and `data` are paths among the site's notebooks."""

    name: str
    title: str
    notebook: str
    data: list[str]


def handout_files(course: Course, name: str) -> dict[str, Path]:
    """What students get, by its path among the site's notebooks."""
    course.require(name)
    if not course.handout(name).is_file():
        raise CourseError(f"{name} has no handout yet. Run `oddslab release {name}`.")
    files = _files_in(course.handout(name).parent)
    return {f"homework/{name}/{relative}": path for relative, path in files.items()}


def require_nothing_secret(course: Course, notebooks: Path) -> list[Homework]:
    """Check the site's copies of the homework as `release` checks a handout, and list them."""
    return [_checked(course, name, notebooks) for name in dict.fromkeys(course.site.homework)]


def _checked(course: Course, name: str, notebooks: Path) -> Homework:
    grader, folder = Grader(course, name), f"homework/{name}"
    files = _files_in(notebooks / folder)
    handout = nbformat.read(files.pop(f"{name}.ipynb"), as_version=4)
    require_no_leak(handout, course.source(name), grader.questions)
    # No search would know an answer typed into the handout, or a class list left beside it.
    released = _files_in(grader.current.files)
    strays = [
        relative
        for relative, path in files.items()
        if relative not in released or path.read_bytes() != released[relative].read_bytes()
    ]
    strays += sorted(released.keys() - files.keys())
    strays += [f"{name}.ipynb"] * (_text(handout.cells) != _text(grader.current.cells))
    if strays:
        raise CourseError(
            f"{name} can't be published, because release/{name}/ was changed after it was "
            f"checked: see {', '.join(strays)}. Move any file of your own out of that folder, "
            f"and run `oddslab release {name}`."
        )
    heading = next(iter(_text(handout.cells))).partition("\n")[0]
    title = heading.removeprefix("# ") if heading.startswith("# ") else name
    return Homework(name, title, f"{folder}/{name}.ipynb", [f"{folder}/{file}" for file in files])


def _text(cells: list[NotebookNode]) -> list[str]:
    return [cell.source for cell in cells if not is_install_step(cell)]


def _files_in(folder: Path) -> dict[str, Path]:
    files = {path.relative_to(folder): path for path in sorted(folder.rglob("*")) if path.is_file()}
    return {
        relative.as_posix(): path
        for relative, path in files.items()
        if not any(part.startswith(".") for part in relative.parts)
    }
