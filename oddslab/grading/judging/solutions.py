"""A homework's worked solutions, from its source notebook and its master."""

import re
from pathlib import Path

from oddslab.grading.course import Course
from oddslab.grading.intake import Cell, Notebook, read_notebook
from oddslab.tutor.handout import STUDENT_ID
from oddslab.tutor.masters import BEGIN, END, read_master

TRIAL_ID = "trial-1"


def worked_solutions(source: Path, corrections: dict[str, str] | None = None) -> dict[str, str]:
    """Each solution in a source notebook, as Markdown."""
    cells = solved_notebook(source, corrections).cells if source.exists() else ()
    return {
        cell.grade_id: f"```python\n{text}\n```" if cell.kind == "code" else text
        for cell in cells
        if (text := _solution(cell.source))
    }


def solved_notebook(source: Path, corrections: dict[str, str] | None = None) -> Notebook:
    """A source notebook as a student would hand it in, with `corrections` in place of cells."""
    changed = {STUDENT_ID: f"student_id = {TRIAL_ID!r}", **(corrections or {})}
    cells = read_notebook(source.read_bytes()).cells
    return Notebook(
        tuple(Cell(c.kind, changed.get(c.grade_id, c.source), c.grade_id) for c in cells)
    )


def corrected_in_master(course: Course, homework: str) -> dict[str, str]:
    """The cells whose solutions have been changed in the master since the last release."""
    built = course.last_built(homework)
    cells = read_notebook(built.read_bytes()).cells if built.exists() else ()
    master = read_master(course.master(homework)).cells
    now = {cell.metadata["task"]: cell.source for cell in master if "task" in cell.metadata}
    return {
        cell.grade_id: now[cell.grade_id]
        for cell in cells
        if cell.grade_id in now and _solution(now[cell.grade_id]) != _solution(cell.source)
    }


def _solution(source: str) -> str:
    return "\n".join(re.findall(f"{BEGIN}\n(.*?)\n *{END}", source, flags=re.DOTALL))
