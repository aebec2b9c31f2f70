"""Which homework a notebook is, and how much of it was attempted, judged by its content."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from oddslab.grading.editions import grade_id
from oddslab.grading.lms.notebooks import Json
from oddslab.grading.lms.text import IntakeError

_CALL = re.compile(r"""\bhomework\(\s*(?:name\s*=\s*)?["']([\w -]{1,40})["']""")
_CHECK = re.compile(r"""\.check\(\s*["'](\w+)["']""")
_ASSIGNED = re.compile(r"^[ \t(`]*+([\w, ]++)\)? *+(?::[^=\n]*+)?=(?!=)", re.MULTILINE)

# A student can lose or edit any one sign of a homework, so they are added up. The share of its
# questions that are present counts for up to 1.
_CALL_WEIGHT, _METADATA_WEIGHT = 0.6, 0.5
_ENOUGH, _BEYOND_DOUBT = 0.5, 1.5


@dataclass(frozen=True)
class Handout:
    questions: frozenset[str]
    lines: frozenset[str]

    def answered(self, notebook: Json) -> int:
        """How many questions have something in them that the handout did not."""
        touched: set[str] = set()
        for cell in notebook["cells"]:
            if (lines := _lines(cell)) - self.lines:
                filled = "\n".join(line for line in lines if not line.endswith("= ..."))
                touched |= {grade_id(cell), *_assigned(filled)}
        return len(touched & self.questions)


def read_handouts(release: Path, homework: str) -> dict[str, Handout]:
    """Each NAME/NAME.ipynb in the release folder. Only `homework`'s has to be there."""
    handouts = {}
    for path in sorted(release.glob("*/*.ipynb")):
        if path.stem == path.parent.name:
            try:
                handouts[path.stem] = _handout(json.loads(path.read_bytes())["cells"])
            except (ValueError, KeyError):
                continue
    if homework not in handouts:
        raise IntakeError(
            f"The handout {release / homework / homework}.ipynb is missing or damaged. "
            f"Run `oddslab release {homework}` to build it."
        )
    return handouts


def recognise(notebook: Json, handouts: dict[str, Handout], expected: str) -> str | None:
    """The name of the homework that this notebook is, or None if it is none."""
    text = "\n".join(cell["source"] for cell in notebook["cells"])
    names = {*map(grade_id, notebook["cells"]), *_CHECK.findall(text), *_assigned(text)}
    evidence: defaultdict[str, float] = defaultdict(float)
    for name in sorted(set(_CALL.findall(text))):
        evidence[name.lower() if name.lower() in handouts else name] += _CALL_WEIGHT
    labelled = notebook["metadata"].get("oddslab", {}).get("homework")
    if isinstance(labelled, str):
        evidence[labelled[:40]] += _METADATA_WEIGHT
    if not evidence and ".lesson(" in text:
        return None
    for name, handout in handouts.items():
        evidence[name] += len(names & handout.questions) / max(len(handout.questions), 1)
    if evidence[expected] >= _BEYOND_DOUBT:
        return expected
    best = max(evidence, key=lambda name: (evidence[name], name == expected))
    return best if evidence[best] >= _ENOUGH else None


def _handout(cells: list[Json]) -> Handout:
    cells = [cell | {"source": "".join(cell["source"])} for cell in cells]
    questions = {name for cell in cells for name in _CHECK.findall(cell["source"])}
    questions |= {
        grade_id(cell) for cell in cells if cell["metadata"].get("nbgrader", {}).get("solution")
    }
    lines = frozenset(line for cell in cells for line in _lines(cell))
    return Handout(frozenset(questions - {"student_id", ""}), lines)


def _lines(cell: Json) -> set[str]:
    """Without comments, which are no answer and may differ between releases of a handout."""
    lines = cell["source"].splitlines()
    if cell["cell_type"] == "code":
        lines = [line.partition("#")[0] for line in lines]
    return {line.strip() for line in lines} - {""}


def _assigned(text: str) -> set[str]:
    return {name.strip() for names in _ASSIGNED.findall(text) for name in names.split(",")}
