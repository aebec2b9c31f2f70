"""Which homework a notebook is, and how much of it was attempted, judged by its content."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

from oddslab.grading.course import Course
from oddslab.grading.intake.files import Unreadable
from oddslab.grading.intake.notebooks import Cell, Notebook, read_notebook
from oddslab.grading.intake.text import IntakeError
from oddslab.tutor.handout import CHECKED_NAME, HOMEWORK_NAME, STUDENT_ID

_ASSIGNED = re.compile(r"^[ \t(`]*+([\w, ]++)\)? *+(?::[^=\n]*+)?=(?!=)", re.MULTILINE)

# A student can lose or edit any one sign of a homework, so they are added up. The share of its
# questions that are present counts for up to 1.
_CALL_WEIGHT, _METADATA_WEIGHT = 0.6, 0.5
_ENOUGH, _BEYOND_DOUBT = 0.5, 1.5


@dataclass(frozen=True)
class Handout:
    """What a homework's notebook holds before a student starts on it."""

    questions: frozenset[str]
    sources: frozenset[str]
    lines: frozenset[str]

    def answered(self, notebook: Notebook) -> frozenset[str]:
        """The questions that have something in them that the handout did not."""
        touched: set[str] = set()
        for cell in notebook.cells:
            if cell.pictures:
                touched.add(cell.grade_id)
            if cell.source not in self.sources and (lines := _lines(cell)) - self.lines:
                filled = "\n".join(line for line in lines if not line.endswith("= ..."))
                touched |= {cell.grade_id, *_assigned(filled)}
        return self.questions & touched


def read_handouts(course: Course, homework: str) -> dict[str, Handout]:
    """Each NAME/NAME.ipynb in the release folder. Only `homework`'s has to be there."""
    handouts = {}
    for path in sorted(course.root.glob("release/*/*.ipynb")):
        if path.stem == path.parent.name:
            with suppress(Unreadable):
                handouts[path.stem] = _handout(read_notebook(path.read_bytes()).cells)
    if homework not in handouts:
        raise IntakeError(
            f"The handout {course.handout(homework)} is missing or damaged. "
            f"Run `oddslab release {homework}` to build it."
        )
    return handouts


def recognise(notebook: Notebook, handouts: dict[str, Handout], expected: str) -> str | None:
    """The name of the homework that this notebook is, or None if it is none."""
    text = "\n".join(cell.source for cell in notebook.cells)
    names = {cell.grade_id for cell in notebook.cells}
    names |= {*CHECKED_NAME.findall(text), *_assigned(text)}
    evidence: defaultdict[str, float] = defaultdict(float)
    for name in sorted(set(HOMEWORK_NAME.findall(text))):
        evidence[name.lower() if name.lower() in handouts else name] += _CALL_WEIGHT
    if notebook.homework:
        evidence[notebook.homework] += _METADATA_WEIGHT
    if not evidence and ".lesson(" in text:
        return None
    for name, handout in handouts.items():
        evidence[name] += len(names & handout.questions) / max(len(handout.questions), 1)
    if evidence[expected] >= _BEYOND_DOUBT:
        return expected
    best = max(evidence, key=lambda name: (evidence[name], name == expected))
    return best if evidence[best] >= _ENOUGH else None


def _handout(cells: tuple[Cell, ...]) -> Handout:
    questions = {name for cell in cells for name in CHECKED_NAME.findall(cell.source)}
    questions |= {cell.grade_id for cell in cells if cell.is_answer}
    return Handout(
        frozenset(questions - {STUDENT_ID, ""}),
        frozenset(cell.source for cell in cells),
        frozenset(line for cell in cells for line in _lines(cell)),
    )


def _lines(cell: Cell) -> set[str]:
    """A cell's lines without comments, which are no answer and may differ between releases."""
    lines = cell.source.splitlines()
    if cell.kind == "code":
        lines = [line.partition("#")[0] for line in lines]
    return {line.strip() for line in lines} - {""}


def _assigned(text: str) -> set[str]:
    return {name.strip() for names in _ASSIGNED.findall(text) for name in names.split(",")}
