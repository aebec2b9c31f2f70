"""Read a master: a Jupytext Markdown file whose `task="name"` cells hold marked solutions."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nbformat import NotebookNode

BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"

# Starts the prompt of a task, and is replaced by its number.
PROMPT_MARK = "**Task.**"

_TASK_CELL = re.compile(r'^```python [^\n]*?\btask="(\w+)"[^\n]*\n(.*?)\n```$', re.M | re.DOTALL)


class BrokenMasterError(Exception):
    pass


@dataclass(frozen=True)
class Outline:
    """A lesson's title, its opening question, and each task's worked solution in order."""

    title: str
    opening: str
    solutions: dict[str, str]
    # For each task, the headings of the sections up to its own.
    read_by: dict[str, list[str]]


def read_master(path: Path) -> "NotebookNode":
    import jupytext  # Slow to import, and a student's homework never needs it.

    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BrokenMasterError(
            f"{path} is not saved as UTF-8, so a character on line {line} can't be read. It may "
            "be in Windows-1252 (ANSI) or UTF-16. Open it in your editor, choose Save As, and "
            "set the encoding to UTF-8."
        ) from None
    return jupytext.reads(text, fmt="md")


def read_outline(path: Path) -> Outline:
    """Read a lesson's master as plain text, since a learner's computer may not have Jupytext."""
    text = path.read_text(encoding="utf-8-sig")
    title, opening, _ = text.split("\n\n", 2)
    solutions = {name: split_solution(source)[1] for name, source in _TASK_CELL.findall(text)}
    read_by = {
        task[1]: re.findall(r"^## (.+)$", text[: task.start()], flags=re.MULTILINE)
        for task in _TASK_CELL.finditer(text)
    }
    question = " ".join(opening.strip("*").split())
    return Outline(title.removeprefix("# "), question, solutions, read_by)


def split_solution(source: str) -> tuple[str, str]:
    """A task cell's starter text, and its solution."""
    match = re.fullmatch(f"(.*?){BEGIN}\n(.*)\n{END}\\s*", source, flags=re.DOTALL)
    if not match or source.count(BEGIN) != 1 or source.count(END) != 1:
        raise BrokenMasterError(
            f"A task's cell must end with one solution, between the lines {BEGIN} and {END}. "
            f"This one doesn't:\n{source}"
        )
    return match[1].rstrip(), match[2]
