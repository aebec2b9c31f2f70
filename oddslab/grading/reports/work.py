"""A student's own code, outputs and pictures, question by question, from the marker's notebook."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from oddslab.grading.course import Course
from oddslab.grading.files import read_json
from oddslab.grading.reports.render import shortened
from oddslab.grading.reports.sanitise import PICTURES
from oddslab.grading.store.editions import Edition
from oddslab.tutor.handout import PROMPT_PREFIX, STUDENT_ID

_LONGEST_CELL, _MOST_OUTPUTS = 10_000, 10
_PASTED = re.compile(r'<img src="(data:image/[^"]+)">')


@dataclass(frozen=True)
class Work:
    """Each goes by the question that it is under, or by "" if it is above the first.

    Attributes:
        outputs: What else the code showed, each as text and as HTML if it has any.
        pictures: Figures that the code drew, and pictures that were pasted in, as data addresses.
    """

    code: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    outputs: dict[str, list[tuple[str, str]]] = field(default_factory=lambda: defaultdict(list))
    pictures: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


WorkReader = Callable[[str], Work]


def work_reader(course: Course, homework: str, edition: Edition) -> WorkReader:
    """Reads one student's work at a time, so that a class's figures are never all in memory."""
    given = {cell.source.strip() for cell in edition.cells}

    def read(student: str) -> Work:
        notebook = read_json(course.autograded(homework, student), dict[str, Any], {})
        work, question = Work(), ""
        for cell in notebook.get("cells", ()):
            tags, source = cell["metadata"].get("nbgrader", {}), "".join(cell["source"]).strip()
            label = tags.get("grade_id", "")
            if (name := label.removeprefix(PROMPT_PREFIX)) in edition.items:
                question = name
            if label == STUDENT_ID or (label and not tags.get("solution")):
                continue
            if cell["cell_type"] != "code":
                work.pictures[question] += _PASTED.findall(source)
            elif source and source not in given:
                work.code[question].append(shortened(source, _LONGEST_CELL))
            for output in cell.get("outputs", [])[-_MOST_OUTPUTS:]:
                _add_output(output, work, question)
        return work

    return read


def _add_output(output: dict[str, Any], work: Work, question: str) -> None:
    # nbformat saves a text either whole or as a list of lines.
    shown = {kind: "".join(content) for kind, content in output.get("data", {}).items()}
    if kind := next((kind for kind in PICTURES if kind in shown), None):
        work.pictures[question].append(f"data:{kind};base64,{shown[kind]}")
    elif shown or output.get("name") == "stdout":
        text = shown.get("text/plain") or "".join(output.get("text", ""))
        html = shown.get("text/html", "")
        html = html if len(html) <= _LONGEST_CELL else ""
        work.outputs[question].append((shortened(text, _LONGEST_CELL), html))
