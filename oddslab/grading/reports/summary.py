"""What `oddslab grade` prints when it has finished."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from oddslab.grading.reports.changes import MarkChange
from oddslab.grading.reports.results import Status, StudentResult

_MOST_CHANGES = 10
_MEANINGS = {
    Status.GRADED: "graded",
    Status.NEEDS_MARKING: "waiting for you to mark an answer, or held",
    Status.NOT_GRADED: "could not be graded",
    Status.MISSING: "handed in nothing",
}


@dataclass(frozen=True)
class Graded:
    """What to tell the instructor of a run. The class report says the same.

    Attributes:
        files: Each file or folder, by its name in `folder`, and what it is for.
        warnings: What needs their attention, such as why there is no file for the LMS.
        ran: How many notebooks were run. The others had not changed.
    """

    folder: Path
    results: list[StudentResult]
    files: dict[str, str]
    warnings: list[str]
    notes: Sequence[str]
    changes: Sequence[MarkChange]
    ran: int = 0


def summary(graded: Graded) -> str:
    counts = Counter(result.status for result in graded.results)
    unchanged = (
        len(graded.results) - counts[Status.MISSING] - counts[Status.NOT_GRADED] - graded.ran
    )
    lines = [f"Notebooks run: {graded.ran}." + f" Unchanged: {unchanged}." * (unchanged > 0)]
    lines += [f"{counts[s]:>5} {meaning}" for s, meaning in _MEANINGS.items() if counts[s]]
    if changes := graded.changes:
        lines += ["", f"Marks that changed since the last run: {len(changes)}."]
        lines += [f"  {c.result.student.label}: {c.description}" for c in changes[:_MOST_CHANGES]]
        lines += ["  The report has the rest."] * (len(changes) > _MOST_CHANGES)
    lines += ["", f"In {graded.folder}:"]
    width = max(map(len, graded.files))
    lines += [f"  {name:<{width}}  {use}" for name, use in graded.files.items()]
    lines += [f"\nNote: {note}" for note in (*graded.warnings, *graded.notes)]
    waiting = [q for result in graded.results for q in result.questions if q.marks is None]
    if any(question.item.by_hand for question in waiting):
        lines.append(
            "\nTo mark, open marking.html in a browser. Put the file that it saves beside it, and "
            "grade again."
        )
    if any(not (question.item.by_hand or question.answer.doubt) for question in waiting):
        lines.append(
            f"\nTo mark what the key could not, {_way_to_formgrader()} Manual Grading. "
            "Then grade again."
        )
    return "\n".join(lines)


def _way_to_formgrader() -> str:
    # A hub lets no page be framed, so JupyterLab's Formgrader tab stays empty there.
    if server := os.environ.get("JUPYTERHUB_SERVICE_PREFIX"):
        return f"open {server}formgrader on this hub in a new browser tab, and choose"
    return "run `jupyter lab` in the course folder and choose Nbgrader > Formgrader >"
