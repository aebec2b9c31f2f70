"""Build a homework's nbgrader source from its master and key."""

import math
import re
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from oddslab.authoring.install import with_install_step
from oddslab.authoring.tasks import COLLAPSED, Task, read_parts, to_notebook
from oddslab.tutor import handout
from oddslab.tutor.keys import Key, Questions
from oddslab.tutor.masters import BEGIN, END, BrokenMasterError
from oddslab.tutor.numeric import Numeric
from oddslab.tutor.questions import Question, Written

_BLANK_ID = re.compile(r"""student_id = *(""|'')(\s*#.*)*\s*""")


def build_homework(
    master: Path, key: Key, seed: str, folder: Path = Path(), site_address: str = ""
) -> NotebookNode:
    """The nbgrader source. `folder` holds any CSV that the key's samples name."""
    questions = key.questions_for("", seed, folder)
    parts = list(read_parts(master, questions))
    numbers = {p.name: p.number for p in parts if isinstance(p, Task)}
    cells = []
    for part in parts:
        if isinstance(part, Task):
            cells += _task_cells(part)
        elif part.source.startswith("student_id ="):
            cells.append(_id_cell(master, key, part))
            cells.append(_setup_cell(master.stem, key, seed, questions, numbers))
        else:
            cells.append(part)
    if not any(cell.source.startswith("student_id =") for cell in cells):
        raise BrokenMasterError(f'{master} needs a code cell that holds: student_id = ""')
    cells.append(new_markdown_cell(_BEFORE_HANDING_IN))
    cells.append(_for_nbgrader(new_code_cell(handout.SUMMARY_SOURCE), handout.SUMMARY))
    notebook = to_notebook(with_install_step(cells, site_address))
    notebook.metadata["oddslab"] = {"homework": master.stem, "format": handout.FORMAT}
    return notebook


def _id_cell(master: Path, key: Key, cell: NotebookNode) -> NotebookNode:
    if not _BLANK_ID.fullmatch(cell.source):
        raise BrokenMasterError(
            f'{master}: students get this cell, so it must hold only student_id = "". '
            f"It holds:\n{cell.source}"
        )
    names = dict.fromkeys(sample.dataset for sample in key.samples.values())
    if files := " and ".join(name for name in names if name.lower().endswith(".csv")):
        cell.source += f"\n# Keep {files}, unchanged, in the same folder as this notebook."
    # Without the markers, nbgrader would blank the whole cell.
    cell.source += f"\n{BEGIN}\n{handout.CONFIG_GUARD}\n{END}"
    return _for_nbgrader(cell, handout.STUDENT_ID, solution=True)


def _setup_cell(
    name: str, key: Key, seed: str, questions: Questions, numbers: dict[str, int]
) -> NotebookNode:
    samples = {label: sample.settings for label, sample in key.samples.items()}
    forms = {label: q.form for label, q in questions.items() if isinstance(q, Question)}
    source = handout.setup_source(
        name,
        seed,
        samples,
        samples=samples,
        forms=forms,
        numbers=numbers,
        written=[label for label, q in questions.items() if isinstance(q, Written)],
        ranges={label: ends for label, q in questions.items() if (ends := _range(q))},
    )
    return _for_nbgrader(new_code_cell(source, metadata=COLLAPSED), handout.SETUP)


def _range(question: Question | Written) -> list[float | None]:
    """The least and greatest values that the kind of quantity can take, if it has either."""
    ends = [question.within.low, question.within.high] if isinstance(question, Numeric) else []
    limits = [end if math.isfinite(end) else None for end in ends]
    return [] if limits == [None, None] else limits


def _task_cells(task: Task) -> list[NotebookNode]:
    name, question = task.name, task.question
    points = question.points if question else None
    prompt = new_markdown_cell(handout.prompt_source(task.number, points, task.prompt))
    cells = [_for_nbgrader(prompt, handout.PROMPT_PREFIX + name)]
    if isinstance(question, Written):
        answer = (new_code_cell if task.is_code else new_markdown_cell)(task.source)
        return [*cells, _for_nbgrader(answer, name, solution=True, points=points)]
    cells.append(
        _for_nbgrader(new_code_cell(task.source, metadata=task.metadata), name, solution=True)
    )
    if question:
        check = new_code_cell(handout.check_source(name))
        cells.append(_for_nbgrader(check, handout.CHECK_PREFIX + name, points=points))
    return cells


def _for_nbgrader(
    cell: NotebookNode, grade_id: str, *, solution: bool = False, points: float | None = None
) -> NotebookNode:
    cell.metadata["nbgrader"] = {
        "schema_version": 3,
        "grade_id": grade_id,
        "solution": solution,
        "grade": points is not None,
        "locked": not solution,
        "task": False,
    } | ({} if points is None else {"points": points})
    return cell


_BEFORE_HANDING_IN = """## Before you hand in

Choose **Kernel → Restart Kernel and Run All Cells**. Your notebook will be marked by running it
from top to bottom in just that way. Read the checklist that the last cell shows, save, and hand in
the `.ipynb` file. **If no checklist appears, a cell above has failed:** scroll up to its red box.

The checks in this notebook, and nbgrader's **Validate** button if you have one, test only that
each answer is there and in the right form. They don't know whether it is right."""
