"""A student's own code and pictures, question by question, from the marker's notebook."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from oddslab.grading.course import Course
from oddslab.grading.files import read_json
from oddslab.grading.reports.sanitise import PICTURES
from oddslab.grading.store.editions import Edition
from oddslab.tutor.handout import PROMPT_PREFIX, STUDENT_ID

_LONGEST_CELL = 10_000
_PASTED = re.compile(r'<img src="(data:image/[^"]+)">')


@dataclass(frozen=True)
class Work:
    """Each goes by the question that it is under, or by "" if it is above the first.

    Attributes:
        pictures: Figures that the code drew, and pictures that were pasted in, as data addresses.
    """

    code: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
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
                work.code[question].append(_shortened(source))
            for shown in (output.get("data", {}) for output in cell.get("outputs", ())):
                kinds = [kind for kind in PICTURES if kind in shown][:1]
                work.pictures[question] += [f"data:{k};base64,{''.join(shown[k])}" for k in kinds]
        return work

    return read


def _shortened(code: str) -> str:
    is_long = len(code) > _LONGEST_CELL
    return code[:_LONGEST_CELL] + "\n# … (the rest is in the notebook)" * is_long
