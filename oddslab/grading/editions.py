"""Every handout that was ever released, so that a student is marked on the one that they got."""

import ast
import re
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
from nbformat import NotebookNode, from_dict
from nbgrader.utils import is_grade, is_solution

from oddslab.grading.course import Course, CourseError, digest, read_json, write_json
from oddslab.tutor.samples import Sample, draw_samples

SETUP, STUDENT_ID, SUMMARY = "setup", "student_id", "summary"

_HEADING = re.compile(r"\A\*\*Question \d+\*\* \([^)]*\)\. ")
_OPTION = re.compile(r"^- \(([a-z])\) (.*)$", re.MULTILINE)
_SEED = re.compile(r"""\bseed=["']([0-9a-f]{16})["']""")


def grade_id(cell: Mapping[str, Any]) -> str:
    return str(cell["metadata"].get("nbgrader", {}).get("grade_id", ""))


@dataclass(frozen=True)
class Item:
    """A question as the handout shows it. `grade_id` names the cell that carries its points."""

    name: str
    grade_id: str
    points: float
    prompt: str
    by_hand: bool

    @property
    def options(self) -> dict[str, str]:
        """The words of each lettered option."""
        return dict(_OPTION.findall(self.prompt))


@dataclass(frozen=True)
class Edition:
    """A handout's cells, and the folder of files that went out with it."""

    number: int
    cells: list[NotebookNode]
    files: Path

    @cached_property
    def named(self) -> dict[str, NotebookNode]:
        return {grade_id(cell): cell for cell in self.cells if grade_id(cell)}

    @cached_property
    def items(self) -> dict[str, Item]:
        items = {}
        for label, cell in self.named.items():
            if is_grade(cell):
                name = label if is_solution(cell) else label.removeprefix("check_")
                asked = self.named.get(f"prompt_{name}")
                prompt = asked.source if asked else ""
                points = float(cell.metadata.nbgrader.points)
                items[name] = Item(name, label, points, _HEADING.sub("", prompt), is_solution(cell))
        return items

    @property
    def max_score(self) -> float:
        return sum(item.points for item in self.items.values())

    @cached_property
    def setup(self) -> dict[str, Any]:
        """The `seed`, `samples` and `forms` that the set-up cell gives the student's kernel."""
        try:
            tree = ast.parse(self.named[SETUP].source)
            call = next(node for node in ast.walk(tree) if isinstance(node, ast.Call))
            given = {keyword.arg: ast.literal_eval(keyword.value) for keyword in call.keywords}
            return {name: given[name] for name in ("seed", "samples", "forms")}
        except (KeyError, StopIteration, SyntaxError, ValueError) as error:
            raise CourseError(
                "The source notebook's set-up cell, which draws each student's data, is missing "
                "or edited. Undo that edit, and change SAMPLES in the key instead."
            ) from error

    @cached_property
    def draw(self) -> str:
        """Editions with the same draw give each student the same data."""
        samples = self.setup["samples"]
        paths = [self.files / sample["dataset"] for sample in samples.values()]
        return digest(self.setup["seed"], samples, [p.read_bytes() for p in paths if p.is_file()])

    @cached_property
    def fingerprint(self) -> str:
        cells = [
            (c.cell_type, c.source, sorted(c.metadata.get("nbgrader", {}).items()))
            for c in self.cells
        ]
        files = sorted(path for path in self.files.rglob("*") if path.is_file())
        return digest(cells, [(p.relative_to(self.files).parts, p.read_bytes()) for p in files])

    def data_for(self, student_id: str) -> dict[str, pd.DataFrame]:
        samples = {name: Sample(**fields) for name, fields in self.setup["samples"].items()}
        return draw_samples(samples, student_id, self.setup["seed"], self.files)

    def brought_up_to(self, current: "Edition") -> "Edition":
        """This edition's words and data, with the questions and points of the current one."""
        if self is current:
            return self
        added = [cell for label, cell in current.named.items() if label not in self.named]
        return replace(self, cells=[*self._still_current(current), *added])

    def _still_current(self, current: "Edition") -> Iterator[NotebookNode]:
        for cell in self.cells:
            label = grade_id(cell)
            if not label or (label == SETUP and self.draw != current.draw):
                yield cell
            elif label in current.named:
                now = current.named[label]
                is_theirs = label != SETUP and now.cell_type == cell.cell_type
                yield from_dict(now | {"source": cell.source}) if is_theirs else now


def load_editions(course: Course, homework: str) -> list[Edition]:
    """Oldest first. The last is the current one."""
    paths = course.records(homework).glob("editions/*/cells.json")
    editions = [
        Edition(int(path.parent.name), from_dict(read_json(path, [])), path.with_name("files"))
        for path in paths
    ]
    return sorted(editions, key=lambda edition: edition.number)


def keep_edition(course: Course, homework: str, handout: NotebookNode, files: Path) -> Edition:
    """Add a handout, and the files beside it, unless it is the current edition already."""
    earlier = load_editions(course, homework)
    number = earlier[-1].number + 1 if earlier else 1
    folder = course.records(homework) / "editions" / str(number)
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "files").mkdir(parents=True)
    if files.is_dir():
        skip = shutil.ignore_patterns("*.ipynb")
        shutil.copytree(files, folder / "files", ignore=skip, dirs_exist_ok=True)
    edition = Edition(number, handout.cells, folder / "files")
    if earlier and edition.fingerprint == earlier[-1].fingerprint:
        shutil.rmtree(folder)
        return earlier[-1]
    write_json(folder / "cells.json", handout.cells)
    return edition


def edition_used(notebook: NotebookNode, editions: list[Edition]) -> tuple[Edition, str]:
    """The edition most like a student's notebook, and any doubt that it gave them their data."""
    texts = {cell.source.strip() for cell in notebook.cells}
    seeds = {seed for text in texts for seed in _SEED.findall(text)}

    def likeness(edition: Edition) -> int:
        fixed = [cell.source.strip() for cell in edition.cells if not is_solution(cell)]
        return sum(1 if text in texts else -1 for text in fixed)

    possible = [e for e in editions if e.named[SETUP].source.strip() in texts]
    possible = possible or [e for e in editions if e.setup["seed"] in seeds]
    best = max(possible or editions, key=lambda edition: (likeness(edition), edition.number))
    if seeds and not possible:
        return best, "The notebook is from another course's handout, which draws other data."
    if any(edition.draw != best.draw for edition in possible or editions):
        return best, "The notebook doesn't show which of this homework's samples it was given."
    return best, ""
