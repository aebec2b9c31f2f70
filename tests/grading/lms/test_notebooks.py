import json

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oddslab.grading.lms.files import Unreadable
from oddslab.grading.lms.notebooks import MAX_CELLS, read_notebook


def valid(notebook):
    # Unlike validate(), this does not first repair the cell ids.
    assert not list(nbformat.validator.iter_validate(notebook))
    assert len({cell.id for cell in notebook.cells}) == len(notebook.cells)
    nbformat.writes(notebook).encode()
    return notebook


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_encodings_and_line_ends_make_no_difference(course, encoding, newline):
    notebook = course.notebook()
    for cell in notebook.cells:
        cell.source = cell.source.replace("\n", newline).splitlines(keepends=True)
    text = json.dumps(notebook, indent=1, ensure_ascii=False).replace("\n", newline)
    assert valid(read_notebook(text.encode(encoding))).cells == course.notebook().cells


@pytest.mark.parametrize("minor", [0, 2, 4, 5, 99])
@pytest.mark.parametrize("cell_id", [None, "same", "not valid!", 7])
def test_any_minor_version_cell_ids_and_kernel_give_a_valid_notebook(course, minor, cell_id):
    notebook = course.notebook()
    notebook.nbformat_minor = minor
    notebook.metadata.kernelspec = {"name": "conda-env-stats-py"}
    for cell in notebook.cells:
        cell.id = cell_id
        if cell_id is None:
            del cell["id"]
    read = valid(read_notebook(json.dumps(notebook).encode()))
    assert read.metadata.kernelspec.name == "python3"
    assert [cell.source for cell in read.cells] == [cell.source for cell in notebook.cells]


def test_fifty_megabytes_of_outputs_and_any_tags_are_dropped(course):
    notebook = course.notebook()
    notebook.cells[3].outputs = [{"output_type": "stream", "text": ["x" * 999 + "\n"] * 50_000}]
    notebook.cells[4].metadata.tags = ["skip-execution"]
    submission = course.hand_in({"hw1.ipynb": json.dumps(notebook).encode()})
    assert submission.notebook().cells == course.notebook().cells


def test_a_picture_pasted_into_an_answer_is_kept(course):
    notebook = course.notebook()
    notebook.cells[0].attachments = {"a.png": {"image/png": "AAAA", "text/html": "<script>"}}
    read = valid(read_notebook(json.dumps(notebook).encode()))
    assert read.cells[0].attachments == {"a.png": {"image/png": "AAAA"}}


def test_too_many_cells_are_refused():
    with pytest.raises(Unreadable, match="2,001 cells"):
        read_notebook(json.dumps({"cells": [{}] * (MAX_CELLS + 1)}).encode())


_KEYS = st.sampled_from(["nbgrader", "oddslab", "grade_id", "image/png", "tags"])
_JSON = st.recursive(
    st.none() | st.integers() | st.text() | st.sampled_from(["code", "markdown", "\ud83d"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_KEYS, inner, max_size=3),
    max_leaves=6,
)
_FIELDS = dict.fromkeys(["cell_type", "id", "source", "metadata", "attachments"], _JSON)


@given(st.lists(st.fixed_dictionaries({}, optional=_FIELDS) | _JSON, max_size=4), _JSON)
def test_any_list_of_cells_gives_a_valid_notebook(cells, metadata):
    valid(read_notebook(json.dumps({"cells": cells, "metadata": metadata}).encode()))
