"""The notebook that a marker sees in Formgrader: the work, each verdict, and the rubric."""

from collections.abc import Mapping

from nbformat import NotebookNode, from_dict

from oddslab.grading.editions import SUMMARY, Edition, grade_id
from oddslab.grading.inert import inert_outputs, without_mathjax
from oddslab.grading.records import Answer, Record
from oddslab.tutor.notices import AMBER, BLUE, GREEN, RED, Notice


def marker_view(
    executed: NotebookNode, record: Record, current: Edition, guides: Mapping[str, str]
) -> NotebookNode:
    """`guides` holds the Markdown to put above each written answer."""
    items = {item.grade_id: item for item in current.items.values()}
    cells = []
    for cell in executed.cells[:-1]:
        label = grade_id(cell)
        text = cell.metadata.pop("oddslab", {}).get("text", "")
        if cell.cell_type == "code":
            cell.source, cell.outputs = text, inert_outputs(cell.outputs)
        if label in items and not items[label].by_hand:
            cell.outputs = [_verdict(record.answers[items[label].name])]
        if label in guides:
            html = Notice("Rubric (students don't see this)", guides[label], BLUE)._repr_html_()
            guide = {"cell_type": "markdown", "source": html.replace("\n", "&#10;"), "metadata": {}}
            cells.append(guide | {"id": f"{cell.id}-rubric"})
        if label != SUMMARY:
            cells.append(cell)
    return from_dict(
        executed | {"cells": cells, "metadata": {"kernelspec": executed.metadata.kernelspec}}
    )


def _verdict(answer: Answer) -> NotebookNode:
    assert answer.verdict is not None
    colour = GREEN if answer.credit == 1 else RED if answer.credit == 0 else AMBER
    title = answer.verdict.outcome.capitalize()
    notice = Notice(title, f"{answer.text}\n\n{answer.verdict.message}", colour)
    data = {"text/plain": repr(notice), "text/html": without_mathjax(notice._repr_html_())}
    return from_dict({"output_type": "display_data", "data": data, "metadata": {}})
