"""Build notebooks from masters. A built notebook holds its solutions until they are cleared."""

import copy
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from pprint import pformat

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.preprocessors import ClearSolutions

from oddslab.tutor.keys import Key, Questions, load_key
from oddslab.tutor.masters import (
    BEGIN,
    END,
    PROMPT_MARK,
    BrokenMasterError,
    read_master,
    split_solution,
)
from oddslab.tutor.prompts import CODE_STUB, TEXT_STUB, options_text, stub
from oddslab.tutor.questions import Question, Written
from oddslab.tutor.syllabus import key_path

HANDOUT_FORMAT = 1

_COLLAPSED = {"jupyter": {"source_hidden": True}}
_BLANK_ID = re.compile(r"""student_id = *(""|'')(\s*#.*)*\s*""")


@dataclass(frozen=True)
class _Task:
    number: int
    name: str
    question: Question | Written | None
    prompt: str
    source: str


def build_lesson(master: Path) -> NotebookNode:
    key = key_path(master)
    questions = load_key(key).questions() if key.exists() else {}
    cells = []
    for part in _parts(master, questions):
        if not isinstance(part, _Task):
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
    return _notebook(cells)


def build_homework(master: Path, key: Key, seed: str, folder: Path = Path()) -> NotebookNode:
    """The nbgrader source. `folder` holds any CSV that the key's samples name."""
    questions = key.questions_for("", seed, folder)
    cells = []
    for part in _parts(master, questions):
        if isinstance(part, _Task):
            cells += _homework_task(part)
        elif part.source.startswith("student_id ="):
            if not _BLANK_ID.fullmatch(part.source):
                raise BrokenMasterError(
                    f'{master}: students get this cell, so it must hold only student_id = "". '
                    f"It holds:\n{part.source}"
                )
            part.source += _note_on_files(key)
            part.source += f"\n{BEGIN}\n{END}"  # Or nbgrader would blank the whole cell.
            cells.append(_for_nbgrader(part, "student_id", solution=True))
            cells.append(_setup_cell(master.stem, key, seed, questions))
        else:
            cells.append(part)
    if not any(cell.source.startswith("student_id =") for cell in cells):
        raise BrokenMasterError(f'{master} needs a code cell that holds: student_id = ""')
    cells.append(new_markdown_cell(_BEFORE_HANDING_IN))
    cells.append(_for_nbgrader(new_code_cell("homework.summary(globals())"), "summary"))
    notebook = _notebook(cells)
    notebook.metadata["oddslab"] = {"homework": master.stem, "format": HANDOUT_FORMAT}
    return notebook


def clear_solutions(notebook: NotebookNode) -> NotebookNode:
    clear = ClearSolutions(code_stub=CODE_STUB, text_stub=TEXT_STUB, enforce_metadata=False)
    return clear.preprocess(copy.deepcopy(notebook), {})[0]


def lesson_text(master: Path) -> str:
    """What the learner's .ipynb file holds."""
    return nbformat.writes(clear_solutions(build_lesson(master))) + "\n"


def _parts(master: Path, questions: Questions) -> Iterator[NotebookNode | _Task]:
    """The master's cells, with each task joined to its prompt and its question."""
    cells = [cell for cell in read_master(master).cells if not cell.metadata.get("holds")]
    names = [cell.metadata["task"] for cell in cells if "task" in cell.metadata]
    for name in (*questions, *names):
        if names.count(name) != 1:
            raise BrokenMasterError(
                f'{master} needs one cell marked task="{name}", and has {names.count(name)}. '
                f"Its tasks are: {', '.join(map(str, names)) or 'none'}. A task's first line is "
                f'```python task="{name}", or <!-- #region task="{name}" --> for a written answer.'
            )
    prompt = None
    for cell in cells:
        name = cell.metadata.get("task")
        if (name is None) != (prompt is None):
            raise _unpaired(master, prompt, name)
        if prompt is not None:
            question = questions.get(name)
            prompt = f"{prompt.strip()}\n\n{options_text(question)}".strip()
            source = _task_source(master, name, cell, question)
            yield _Task(names.index(name) + 1, name, question, prompt, source)
            prompt = None
        elif "BEGIN SOLUTION" in cell.source:
            raise BrokenMasterError(f'{master}: mark this cell with task="…":\n{cell.source}')
        elif cell.cell_type == "code":
            yield new_code_cell(
                cell.source, metadata=_COLLAPSED if cell.metadata.get("hide") else {}
            )
        else:
            text, mark, rest = cell.source.partition(PROMPT_MARK)
            prompt = rest if mark else None
            if PROMPT_MARK in rest:
                raise _unpaired(master, rest)
            if text.strip():
                yield new_markdown_cell(text.strip())
    if prompt is not None:
        raise _unpaired(master, prompt)


def _unpaired(master: Path, prompt: str | None, name: str | None = None) -> BrokenMasterError:
    alone = f'task="{name}"' if prompt is None else f"“{prompt.strip()[:60]}”"
    return BrokenMasterError(
        f'{master}: a prompt that starts with exactly {PROMPT_MARK} and a cell marked task="…" '
        f"must come as a pair, with no code between them, but {alone} is on its own."
    )


def _task_source(
    master: Path, name: str, cell: NotebookNode, question: Question | Written | None
) -> str:
    if isinstance(question, Written) != (cell.cell_type == "markdown"):
        raise BrokenMasterError(
            f"{master}, task {name!r}: a written answer needs both a Markdown cell here "
            "and ask.Written(...) in the key. Any other task needs a code cell."
        )
    try:
        starter, solution = split_solution(cell.source.strip())
    except BrokenMasterError as error:
        raise BrokenMasterError(f"{master}, task {name!r}: {error}") from None
    if isinstance(question, Question) and not re.search(f"^{name} =", starter, re.MULTILINE):
        starter += "\n" + stub(name, question)
    return f"{starter}\n{BEGIN}\n{solution}\n{END}".lstrip("\n")


def _homework_task(task: _Task) -> list[NotebookNode]:
    name, question = task.name, task.question
    worth = f"{question.points:g} point{'s' * (question.points != 1)}" if question else "no points"
    prompt = new_markdown_cell(f"**Question {task.number}** ({worth}). {task.prompt}")
    cells = [_for_nbgrader(prompt, f"prompt_{name}")]
    if isinstance(question, Written):
        answer = new_markdown_cell(task.source)
        return [*cells, _for_nbgrader(answer, name, solution=True, points=question.points)]
    cells.append(_for_nbgrader(new_code_cell(task.source), name, solution=True))
    if question:
        check = new_code_cell(f'homework.check("{name}", {name})')
        cells.append(_for_nbgrader(check, f"check_{name}", points=question.points))
    return cells


def _note_on_files(key: Key) -> str:
    names = dict.fromkeys(sample.dataset for sample in key.samples.values())
    files = " and ".join(name for name in names if name.lower().endswith(".csv"))
    return f"\n# Keep {files}, unchanged, in the same folder as this notebook." if files else ""


def _setup_cell(name: str, key: Key, seed: str, questions: Questions) -> NotebookNode:
    samples = {
        label: {field: value for field, value in asdict(sample).items() if value}
        for label, sample in key.samples.items()
    }
    forms = {label: q.form for label, q in questions.items() if isinstance(q, Question)}
    lines = [
        "# Run this cell to draw your own data. There is nothing in it to change.",
        "import oddslab as ol",
        "",
        f'homework = ol.homework("{name}", student_id, seed="{seed}",',
        f"samples={pformat(samples, sort_dicts=False, compact=True)},",
        f"forms={pformat(forms, sort_dicts=False, compact=True)})",
        *(f'{label} = homework.data["{label}"]' for label in samples),
    ]
    return _for_nbgrader(new_code_cell("\n".join(lines), metadata=_COLLAPSED), "setup")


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


def _notebook(cells: list[NotebookNode]) -> NotebookNode:
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"  # Random ids would make every build look like a change.
    kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.from_dict(new_notebook(cells=cells, metadata={"kernelspec": kernelspec}))


_BEFORE_HANDING_IN = """## Before you hand in

Choose **Kernel → Restart Kernel and Run All Cells**, read what the last cell says, and save.
Your notebook will be marked by running it from top to bottom in just that way.

The checks in this notebook, and nbgrader's **Validate** button if you have one, test only that
each answer is there and in the right form. They don't know whether it is right."""
