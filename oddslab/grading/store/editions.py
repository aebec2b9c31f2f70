"""Every handout that was ever released, so that a student is marked on the one that they got."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
from nbformat import NotebookNode, from_dict

from oddslab.grading.course import Course, CourseError
from oddslab.grading.files import digest, read_json, remove, write_json, write_whole
from oddslab.tutor import handout
from oddslab.tutor.answers import describe_answer
from oddslab.tutor.handout import SETUP, grade_id, is_answer, is_graded
from oddslab.tutor.keys import Questions
from oddslab.tutor.questions import Question
from oddslab.tutor.samples import Sample, draw_samples

_RIGHT_ANSWERS = "right-answers.json"


@dataclass(frozen=True)
class Item:
    """A question as the handout shows it. `grade_id` names the cell that carries its points."""

    name: str
    number: int
    grade_id: str
    points: float
    prompt: str
    by_hand: bool
    is_code: bool = False

    @property
    def options(self) -> dict[str, str]:
        return handout.read_options(self.prompt)

    @property
    def words(self) -> str:
        """What it asks, without any options."""
        return " ".join(handout.OPTION.sub("", self.prompt).split())


@dataclass(frozen=True)
class Edition:
    """A handout's cells, and the folder of files that went out with it, which may not exist."""

    number: int
    cells: list[NotebookNode]
    files: Path

    @cached_property
    def named(self) -> dict[str, NotebookNode]:
        return {grade_id(cell): cell for cell in self.cells if grade_id(cell)}

    @cached_property
    def items(self) -> dict[str, Item]:
        items: dict[str, Item] = {}
        for label, cell in self.named.items():
            if is_graded(cell):
                name = label if is_answer(cell) else handout.question_of(label)
                asked = self.named.get(handout.PROMPT_PREFIX + name)
                number, prompt = handout.read_prompt(asked.source if asked else "")
                points = float(cell.metadata.nbgrader.points)
                number = number or len(items) + 1
                is_code = cell.cell_type == "code"
                items[name] = Item(name, number, label, points, prompt, is_answer(cell), is_code)
        return items

    @property
    def max_score(self) -> float:
        return sum(item.points for item in self.items.values())

    def is_code_to_mark(self, name: str) -> bool:
        """Whether a question asks for code, such as a plot's, that a person marks."""
        return self.items[name].by_hand and self.items[name].is_code

    @cached_property
    def setup(self) -> dict[str, Any]:
        """What the set-up cell gives the student's kernel, as `read_setup` returns it."""
        try:
            return handout.read_setup(self.named[SETUP].source)
        except (KeyError, ValueError) as error:
            raise CourseError(
                "The source notebook's set-up cell, which draws each student's data, is missing "
                "or edited. Undo that edit, and change SAMPLES in the key instead."
            ) from error

    @cached_property
    def draw(self) -> str:
        """A fingerprint that editions share if they give each student the same data."""
        samples = self.setup["samples"]
        paths = [self.files / sample["dataset"] for sample in samples.values()]
        return digest(self.setup["seed"], samples, [p.read_bytes() for p in paths if p.is_file()])

    @cached_property
    def fingerprint(self) -> str:
        cells = [
            (c.cell_type, c.source, sorted(c.metadata.get("nbgrader", {}).items()))
            for c in self.cells
        ]
        return digest(cells, self.contents())

    def contents(self) -> dict[str, bytes]:
        """The files that went out with the handout, by their paths beside it."""
        paths = sorted(path for path in self.files.rglob("*") if path.is_file())
        return {path.relative_to(self.files).as_posix(): path.read_bytes() for path in paths}

    @cached_property
    def right_answers(self) -> dict[str, str]:
        """Each automatic question's on the blank id's sample, when this was last released."""
        return read_json(self.files.with_name(_RIGHT_ANSWERS), dict[str, str], {})

    def keep_right_answers(self, questions: Questions) -> None:
        automatic = {n: q for n, q in questions.items() if isinstance(q, Question)}
        right = {name: describe_answer(q.right_answer()) for name, q in automatic.items()}
        write_json(self.files.with_name(_RIGHT_ANSWERS), right)

    def asked_otherwise(self, name: str, current: "Edition") -> bool:
        """Whether a question had other words here, which had another right answer."""
        then, now = self.right_answers.get(name), current.right_answers.get(name)
        if name not in self.items:
            return False
        words = [edition.items[name].words for edition in (self, current)]
        if then is None:  # It went out before those were kept, so its numbers are all that tell.
            return bool(now) and re.findall(r"\d+", words[0]) != re.findall(r"\d+", words[1])
        return then != now and words[0] != words[1]

    def table_names(self, current: "Edition") -> dict[str, str]:
        """What the current edition calls each table that has been renamed since this one."""
        then, now = self.setup["samples"], current.setup["samples"]
        pairs = zip(
            (n for n in then if n not in now), (n for n in now if n not in then), strict=False
        )
        return {old: new for old, new in pairs if then[old]["dataset"] == now[new]["dataset"]}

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
    """A homework's editions, oldest first. The last is the current one."""
    editions = [
        Edition(int(path.parent.name), from_dict(read_json(path, list)), path.with_name("files"))
        for path in course.records(homework).glob("editions/*/cells.json")
    ]
    return sorted(editions, key=lambda edition: edition.number)


def released_editions(course: Course, homework: str) -> list[Edition]:
    """The editions of a homework that must have been released."""
    course.require(homework)
    if editions := load_editions(course, homework):
        return editions
    raise CourseError(f"{homework} has no handout yet. Run `oddslab release {homework}`.")


def keep_edition(
    course: Course, homework: str, cells: list[NotebookNode], files: Iterable[Path]
) -> Edition:
    """Add a handout, with these files from source/NAME/, unless it is the current one already."""
    earlier = load_editions(course, homework)
    number = earlier[-1].number + 1 if earlier else 1
    folder = course.records(homework) / "editions" / str(number)
    remove(folder)
    edition = Edition(number, cells, folder / "files")
    for path in files:
        name = path.relative_to(course.source(homework).parent)
        write_whole(edition.files / name, path.read_bytes())
    if earlier and edition.fingerprint == earlier[-1].fingerprint:
        remove(folder)
        return earlier[-1]
    write_json(folder / "cells.json", cells)
    return edition


def edition_used(sources: Iterable[str], editions: list[Edition]) -> tuple[Edition, str]:
    """The edition most like a student's cells, and any doubt that it gave them their data."""
    texts = {source.strip() for source in sources}
    seeds = {seed for text in texts for seed in handout.SEED.findall(text)}

    def likeness(edition: Edition) -> int:
        fixed = [cell.source.strip() for cell in edition.cells if not is_answer(cell)]
        return sum(1 if text in texts else -1 for text in fixed)

    possible = [e for e in editions if e.named[SETUP].source.strip() in texts]
    possible = possible or [e for e in editions if e.setup["seed"] in seeds]
    best = max(possible or editions, key=lambda edition: (likeness(edition), edition.number))
    if seeds and not possible:
        return best, "The notebook is from another course's handout, which draws other data."
    if any(edition.draw != best.draw for edition in possible or editions):
        return best, "The notebook doesn't show which of this homework's samples it was given."
    return best, ""
