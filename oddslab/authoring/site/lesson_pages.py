"""Run the lessons with their solutions, and lay each out as a page to read."""

import base64
import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from bs4 import BeautifulSoup
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from oddslab.authoring.install import is_install_step
from oddslab.authoring.lessons import build_lesson
from oddslab.grading.course import CourseError
from oddslab.tutor.keys import load_key
from oddslab.tutor.masters import END, split_solution
from oddslab.tutor.syllabus import key_path

# What these show depends on who runs them.
_PERSONAL = re.compile(r"\blesson\.progress\(|\.practice\(|\bproblem\.\w|\.course_map\(")
_KERNEL_OPTIONS = ("--InlineBackend.figure_formats=retina", "--IPKernelApp.log_level=ERROR")
_FRESH_START = 'import pandas; pandas.reset_option("^display")\n%reset -f'


@dataclass(frozen=True)
class Output:
    """One of a picture, some HTML, some Markdown, or plain text."""

    kind: str
    content: str = ""
    png: bytes = b""
    width: int = 0
    height: int = 0


@dataclass(frozen=True)
class Block:
    """A stretch of the page: "text", "code", "drawing" (whose code is folded) or "task"."""

    kind: str
    text: str = ""
    code: str = ""
    outputs: list[Output] = field(default_factory=list)
    starter: str = ""
    hints: tuple[str, ...] = ()
    working: str = ""


def run_lessons(masters: list[Path], on_done: Callable[[], None]) -> dict[Path, NotebookNode]:
    """The lessons, solved and with their outputs. They share a kernel, and so its slow imports."""
    notebooks = {master: _solved(master) for master in masters}
    client = NotebookClient(new_notebook(), extra_arguments=list(_KERNEL_OPTIONS))
    with (
        tempfile.TemporaryDirectory(prefix="oddslab-lesson-") as folder,
        client.setup_kernel(cwd=folder),
    ):
        for master, notebook in notebooks.items():
            client.nb = new_notebook(cells=[new_code_cell(_FRESH_START)])
            client.nb.cells += notebook.cells
            try:
                for index, cell in enumerate(client.nb.cells):
                    client.execute_cell(cell, index)
            except CellExecutionError as error:
                raise CourseError(f"{master.name} did not run to its end.\n{error}") from error
            on_done()
    return notebooks


def _solved(master: Path) -> NotebookNode:
    """The lesson with each task's solution in place of its check."""
    notebook = build_lesson(master)
    notebook.cells = [
        cell
        for cell in notebook.cells
        if not is_install_step(cell) and "navigation" not in cell.metadata.get("tags", ())
    ]
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        if "task" in cell.metadata:
            cell.source = cell.source.partition(END)[0] + END
        elif _PERSONAL.search(cell.source):
            cell.metadata["tags"] = ["skip-execution"]
    return notebook


def lay_out(master: Path, notebook: NotebookNode) -> list[Block]:
    key = load_key(key_path(master)) if key_path(master).exists() else None
    questions = key.questions() if key else {}
    unchecked_hints = key.namespace.get("HINTS", {}) if key else {}
    blocks: list[Block] = []
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            blocks.append(Block("text", cell.source))
            continue
        outputs = [found for output in cell.outputs if (found := _output(output, cell))]
        if "task" in cell.metadata:
            question = questions.get(cell.metadata.task)
            starter, solution = split_solution(cell.source)
            hints = tuple(getattr(question, "hints", unchecked_hints.get(cell.metadata.task, ())))
            working = getattr(question, "working", "")
            prompt = blocks.pop().text
            blocks.append(Block("task", prompt, solution, outputs, starter, hints, working))
        else:
            is_folded = cell.metadata.get("jupyter", {}).get("source_hidden")
            blocks.append(Block("drawing" if is_folded else "code", "", cell.source, outputs))
    return blocks


def _output(output: NotebookNode, cell: NotebookNode) -> Output | None:
    if output.output_type == "stream":
        return Output("text", output.text.rstrip()) if output.name == "stdout" else None
    data = output.data
    if "image/png" in data:
        return _picture("figure", data["image/png"], cell.metadata.get("alt", ""))
    if "text/html" in data:
        still = BeautifulSoup(data["text/html"], "html.parser").select_one(".oddslab-still img")
        if still:
            return _picture("explorer", str(still["src"]).partition(",")[2], str(still["alt"]))
        return Output("html", data["text/html"])
    if "text/markdown" in data:
        return Output("markdown", data["text/markdown"])
    if any("widget" in kind for kind in data):
        return None
    return Output("text", data["text/plain"])


def _picture(kind: str, encoded: str, description: str) -> Output:
    png = base64.b64decode(encoded)
    width, height = (int.from_bytes(png[start : start + 4]) for start in (16, 20))
    return Output(kind, description, png, width, height)
