import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oddslab.grading.intake import Unreadable, read_notebook
from oddslab.grading.intake.notebooks import MAX_CELLS
from oddslab.tutor.handout import ANSWER_MIME


def as_read(cells):
    return [(cell.kind, cell.source, cell.grade_id) for cell in cells]


def as_written(notebook):
    return [
        (cell.cell_type, cell.source, cell.metadata.get("nbgrader", {}).get("grade_id", ""))
        for cell in notebook.cells
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_encodings_and_line_ends_make_no_difference(course, encoding, newline):
    notebook = course.notebook()
    for cell in notebook.cells:
        cell.source = cell.source.replace("\n", newline).splitlines(keepends=True)
    text = json.dumps(notebook, indent=1, ensure_ascii=False).replace("\n", newline)
    assert as_read(read_notebook(text.encode(encoding)).cells) == as_written(course.notebook())


@pytest.mark.parametrize("minor", [0, 2, 4, 5, 99])
@pytest.mark.parametrize("cell_id", [None, "same", "not valid!", 7])
def test_any_minor_version_cell_ids_and_kernel_give_the_same_cells(course, minor, cell_id):
    notebook = course.notebook()
    notebook.nbformat_minor = minor
    notebook.metadata.kernelspec = {"name": "conda-env-stats-py"}
    for cell in notebook.cells:
        cell.id = cell_id
        if cell_id is None:
            del cell["id"]
    assert as_read(read_notebook(json.dumps(notebook).encode()).cells) == as_written(notebook)


def test_fifty_megabytes_of_outputs_and_any_tags_are_dropped(course):
    notebook = course.notebook()
    notebook.cells[3].outputs = [{"output_type": "stream", "text": ["x" * 999 + "\n"] * 50_000}]
    notebook.cells[4].metadata.tags = ["skip-execution"]
    submission = course.hand_in({"hw1.ipynb": json.dumps(notebook).encode()})
    plain = course.notebook()
    plain.cells[3].execution_count = 1
    assert course.cells(submission) == read_notebook(json.dumps(plain).encode()).cells


def test_a_picture_pasted_into_an_answer_is_kept(course):
    notebook = course.notebook()
    notebook.cells[0].attachments = {"a.png": {"image/png": "AAAA", "text/html": "<script>"}}
    read = read_notebook(json.dumps(notebook).encode())
    assert read.cells[0].pictures == {"a.png": {"image/png": "AAAA"}}


def test_the_checks_saved_reports_are_read_by_name(course):
    notebook = course.notebook()
    reports = [{"student_id": "ada", "name": name, "answer": 1.5} for name in ("a", "b")]
    for index, report in [(4, reports[0]), (5, "not a report"), (6, reports[1])]:
        notebook.cells[index].outputs = [{"data": {ANSWER_MIME: report}}, {"text": "printed"}]
    assert read_notebook(json.dumps(notebook).encode()).saved_reports == dict(
        zip("ab", reports, strict=True)
    )


def test_too_many_cells_are_refused():
    with pytest.raises(Unreadable, match="2,001 cells"):
        read_notebook(json.dumps({"cells": [{}] * (MAX_CELLS + 1)}).encode())


_KEYS = st.sampled_from(["nbgrader", "oddslab", "grade_id", "image/png", "tags"])
_JSON = st.recursive(
    st.none() | st.integers() | st.text() | st.sampled_from(["code", "markdown", "\ud83d"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_KEYS, inner, max_size=3),
    max_leaves=6,
)
_FIELDS = dict.fromkeys(["cell_type", "id", "source", "metadata", "attachments", "outputs"], _JSON)


@given(st.lists(st.fixed_dictionaries({}, optional=_FIELDS) | _JSON, max_size=4), _JSON)
def test_any_list_of_cells_gives_plain_values_that_can_be_saved(cells, metadata):
    read = read_notebook(json.dumps({"cells": cells, "metadata": metadata}).encode())
    assert msgspec.json.decode(msgspec.json.encode(read), type=type(read)) == read
    assert {cell.kind for cell in read.cells} <= {"code", "markdown", "raw"}


@pytest.mark.parametrize(
    ("saved", "worked"),
    [
        ({"execution_count": 3, "outputs": []}, True),
        ({"execution_count": None, "outputs": [{"output_type": "stream"}]}, True),
        ({"execution_count": None, "metadata": {"executionInfo": {"status": "ok"}}}, True),
        ({"execution_count": 3, "outputs": [{"output_type": "error"}]}, False),
        ({"execution_count": None, "outputs": []}, None),
    ],
)
def test_a_cell_worked_if_it_was_saved_as_having_run_with_no_error(saved, worked):
    [cell] = read_notebook(json.dumps({"cells": [{"cell_type": "code"} | saved]}).encode()).cells
    assert cell.worked == worked
