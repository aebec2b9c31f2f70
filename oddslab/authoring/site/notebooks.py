"""The notebooks and data on a site, as they are downloaded and as they open in the browser."""

import copy
import hashlib
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from oddslab.authoring.install import is_install_step, with_install_step
from oddslab.authoring.lessons import lesson_text
from oddslab.authoring.site.homework import handout_files
from oddslab.grading.course import Course, CourseError
from oddslab.tutor.syllabus import lesson_masters, page_masters

Files = dict[str, NotebookNode | bytes]

_PYODIDE_KERNEL = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}


def published_files(course: Course | None) -> Files:
    """Each notebook and data file, by its path in the learner's folder."""
    files: Files = {
        f"{master.stem}.ipynb": nbformat.reads(lesson_text(master), as_version=4)
        for master in (*lesson_masters().values(), *page_masters())
    }
    if course:
        for name in course.site.homework:
            for target, path in handout_files(course, name).items():
                files[target] = _handout(path) if path.suffix == ".ipynb" else path.read_bytes()
    return {path: _marked(path, file) for path, file in files.items()}


def write_downloads(folder: Path, files: Files, address: str) -> None:
    """For Colab, or any other Jupyter."""

    def prepare(notebook: NotebookNode) -> None:
        notebook.cells = with_install_step(notebook.cells, address)

    _write(folder, files, prepare)


def write_for_browser(folder: Path, files: Files, address: str) -> None:
    """For JupyterLite, which hides the install step. That is kept for when the file leaves it."""

    def prepare(notebook: NotebookNode) -> None:
        cells = with_install_step(notebook.cells, address)
        # At the top, Shift+Enter never has to pass through it.
        notebook.cells = sorted(cells, key=lambda cell: not is_install_step(cell))
        notebook.metadata["kernelspec"] = _PYODIDE_KERNEL

    _write(folder, files, prepare)


def _write(folder: Path, files: Files, prepare: Callable[[NotebookNode], None]) -> None:
    for path, file in copy.deepcopy(files).items():
        if not isinstance(file, bytes):
            prepare(file)
            file = nbformat.writes(file).encode() + b"\n"
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(file)


def _handout(path: Path) -> NotebookNode:
    try:
        notebook = nbformat.read(path, as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} is not a readable notebook: {error}") from error
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return notebook


def _marked(path: str, file: NotebookNode | bytes) -> NotebookNode | bytes:
    """Add what browser/work.js needs to notice a correction, and to carry answers over to it.

    An answer's cell is known by its task's name, and any other cell by its text.
    """
    if isinstance(file, bytes):
        return file
    file.cells = [cell for cell in file.cells if not is_install_step(cell)]
    seen: Counter[str] = Counter()
    for cell in file.cells:
        grading = cell.metadata.get("nbgrader", {})
        task = grading["grade_id"] if grading.get("solution") else cell.metadata.get("task")
        key = task or _digest(cell.source)
        seen[key] += 1
        stub = {"stub": cell.source} if task else {}
        cell.metadata["published"] = {"key": f"{key}-{seen[key]}", **stub}
    edition = _digest("\0".join(cell.source for cell in file.cells))
    file.metadata["published"] = {"path": path, "edition": edition}
    return file


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
