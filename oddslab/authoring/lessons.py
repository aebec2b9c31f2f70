"""Build a lesson's notebook from its master and key."""

import hashlib
import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from oddslab.authoring.install import is_install_step, with_install_step
from oddslab.authoring.tasks import Task, clear_solutions, read_parts, to_notebook
from oddslab.tutor.keys import load_key
from oddslab.tutor.masters import BEGIN
from oddslab.tutor.syllabus import key_path, lesson_masters

_PAGES = {"00_start_here": "Start page", "glossary": "Glossary", "formulas": "Formula sheet"}
# In a table of the glossary or the formula sheet, a first or last cell of lessons' numbers.
_LESSON_COLUMN = re.compile(r"^\| [\d, ]+ \||\| [\d, ]+ \|$", re.MULTILINE)
# nbgrader's Validate looks only at graded cells, and reports success if there are none.
_VALIDATED = {
    "schema_version": 3,
    "grade_id": "progress",
    "grade": True,
    "points": 1,
    "solution": False,
    "locked": False,
    "task": False,
}


def build_lesson(master: Path) -> NotebookNode:
    key = key_path(master)
    questions = load_key(key).questions() if key.exists() else {}
    cells = []
    for part in read_parts(master, questions):
        cells += _task_cells(part) if isinstance(part, Task) else [part]
    for cell in cells:
        if cell.source == "lesson.progress()":
            cell.metadata["nbgrader"] = _VALIDATED
    if not key.exists():
        for cell in cells:
            cell.source = _LESSON_COLUMN.sub(_link_lessons, cell.source)
    return to_notebook([_navigation(master), *with_install_step(cells), _navigation(master)])


def lesson_text(master: Path) -> str:
    """What the learner's .ipynb file holds. Its edition changes whenever its cells' text does."""
    notebook = clear_solutions(build_lesson(master))
    text = "\0".join(cell.source for cell in notebook.cells if not is_install_step(cell))
    notebook.metadata["oddslab"] = {"edition": hashlib.sha256(text.encode()).hexdigest()[:12]}
    return nbformat.writes(notebook) + "\n"


def _task_cells(task: Task) -> list[NotebookNode]:
    name, source = task.name, task.source
    if task.question:
        source += f'\nlesson.check("{name}", {name})'
    else:
        room = "# Write your code on the next line.\n\n" * source.startswith(BEGIN)
        source = f'{room}{source}\nlesson.check("{name}")'
    prompt = new_markdown_cell(f"**Task {task.number}.** {task.prompt}")
    return [prompt, new_code_cell(source, metadata=task.metadata | {"task": name})]


def _link_lessons(numbers: re.Match[str]) -> str:
    masters = lesson_masters()
    return re.sub(r"\d+", lambda n: f"[{n[0]}]({masters[int(n[0])].stem}.ipynb)", numbers[0])


def _navigation(master: Path) -> NotebookNode:
    links = {stem: label for stem, label in _PAGES.items() if stem != master.stem}
    lessons = lesson_masters()
    for number in (n for n, path in lessons.items() if path == master):
        for other, label in ((number - 1, "← Lesson {}"), (number + 1, "Lesson {} →")):
            if other in lessons:
                links[lessons[other].stem] = label.format(other)
    line = " · ".join(f"[{label}]({stem}.ipynb)" for stem, label in links.items())
    return new_markdown_cell(line, metadata={"tags": ["navigation"]})
