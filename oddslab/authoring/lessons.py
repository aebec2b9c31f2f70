"""Build a lesson's notebook from its master and key."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from oddslab.authoring.tasks import Task, clear_solutions, read_parts, to_notebook
from oddslab.tutor.keys import load_key
from oddslab.tutor.syllabus import key_path


def build_lesson(master: Path) -> NotebookNode:
    key = key_path(master)
    questions = load_key(key).questions() if key.exists() else {}
    cells = []
    for part in read_parts(master, questions):
        if not isinstance(part, Task):
            cells.append(part)
            continue
        name = part.name
        last_line = (
            f'lesson.check("{name}", {name})'
            if part.question
            else f'# When you have tried, compare with: lesson.solution("{name}")'
        )
        cells.append(new_markdown_cell(f"**Task {part.number}.** {part.prompt}"))
        cells.append(new_code_cell(f"{part.source}\n{last_line}"))
    return to_notebook(cells)


def lesson_text(master: Path) -> str:
    """What the learner's .ipynb file holds."""
    return nbformat.writes(clear_solutions(build_lesson(master))) + "\n"
