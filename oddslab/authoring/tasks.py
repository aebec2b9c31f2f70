"""Read a master as cells and tasks, and make a notebook, which holds solutions until cleared."""

import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.preprocessors import ClearSolutions

from oddslab.tutor.keys import Questions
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

COLLAPSED = {"jupyter": {"source_hidden": True}}


@dataclass(frozen=True)
class Task:
    number: int
    name: str
    question: Question | Written | None
    prompt: str
    source: str
    metadata: dict[str, object]
    is_code: bool


def read_parts(master: Path, questions: Questions) -> Iterator[NotebookNode | Task]:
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
            number, is_code = names.index(name) + 1, cell.cell_type == "code"
            yield Task(number, name, question, prompt, source, _metadata(cell), is_code)
            prompt = None
        elif "BEGIN SOLUTION" in cell.source:
            raise BrokenMasterError(f'{master}: mark this cell with task="…":\n{cell.source}')
        elif cell.cell_type == "code":
            yield new_code_cell(cell.source, metadata=_metadata(cell))
        else:
            text, mark, rest = cell.source.partition(PROMPT_MARK)
            prompt = rest if mark else None
            if PROMPT_MARK in rest:
                raise _unpaired(master, rest)
            if text.strip():
                yield new_markdown_cell(text.strip())
    if prompt is not None:
        raise _unpaired(master, prompt)


def _metadata(cell: NotebookNode) -> dict[str, object]:
    """What a built cell keeps of its attributes. `alt` describes the figure that it draws."""
    kept = {"alt": cell.metadata["alt"]} if "alt" in cell.metadata else {}
    return kept | COLLAPSED if cell.metadata.get("hide") else kept


def _unpaired(master: Path, prompt: str | None, name: str | None = None) -> BrokenMasterError:
    alone = f'task="{name}"' if prompt is None else f"“{prompt.strip()[:60]}”"
    return BrokenMasterError(
        f'{master}: a prompt that starts with exactly {PROMPT_MARK} and a cell marked task="…" '
        f"must come as a pair, with no code between them, but {alone} is on its own."
    )


def _task_source(
    master: Path, name: str, cell: NotebookNode, question: Question | Written | None
) -> str:
    if cell.cell_type == "markdown" and not isinstance(question, Written):
        raise BrokenMasterError(
            f"{master}, task {name!r}: a Markdown cell is a written answer, which needs "
            "ask.Written(...) in the key. Any other task needs a code cell."
        )
    try:
        starter, solution = split_solution(cell.source.strip())
    except BrokenMasterError as error:
        raise BrokenMasterError(f"{master}, task {name!r}: {error}") from None
    if isinstance(question, Question) and not re.search(f"^{name} =", starter, re.MULTILINE):
        starter += "\n" + stub(name, question)
    elif isinstance(question, Written) and cell.cell_type == "code":
        starter = starter or "# Write your code here."
    return f"{starter}\n{BEGIN}\n{solution}\n{END}".lstrip("\n")


def to_notebook(cells: list[NotebookNode]) -> NotebookNode:
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"  # Random ids would make every build look like a change.
    kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.from_dict(new_notebook(cells=cells, metadata={"kernelspec": kernelspec}))


def clear_solutions(notebook: NotebookNode) -> NotebookNode:
    clear = ClearSolutions(code_stub=CODE_STUB, text_stub=TEXT_STUB, enforce_metadata=False)
    return clear.preprocess(copy.deepcopy(notebook), {})[0]
