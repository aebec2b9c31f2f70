"""What holds however a notebook is damaged. The marks themselves are tested in flows/."""

import json
from pathlib import Path

import nbformat
from hypothesis import given
from hypothesis import strategies as st
from nbgrader.nbgraderformat import MetadataValidator

from oddslab.authoring.handouts import build_homework
from oddslab.authoring.tasks import clear_solutions
from oddslab.content import AUTOGRADER
from oddslab.grading.editions import Edition, grade_id
from oddslab.grading.lms.notebooks import read_notebook
from oddslab.grading.repair import repair
from oddslab.tutor.keys import load_key

SOLVED = build_homework(AUTOGRADER / "masters/hw1.md", load_key(AUTOGRADER / "keys/hw1.py"), "s")
HANDOUT = Edition(1, clear_solutions(SOLVED).cells, Path())
TAGS = [cell.metadata for cell in SOLVED.cells]

damaged_cells = st.builds(
    lambda cell, changes: cell | changes,
    st.sampled_from(SOLVED.cells),
    st.fixed_dictionaries(
        {},
        optional={
            "cell_type": st.sampled_from(["code", "markdown", "raw"]),
            "metadata": st.sampled_from(TAGS),
            "source": st.text(max_size=20),
        },
    ),
)


@given(st.lists(damaged_cells, max_size=60))
def test_any_jumble_of_cells_becomes_a_valid_notebook_with_each_of_ours_once(cells):
    repaired, _ = repair(read_notebook(json.dumps({"cells": cells}).encode()), HANDOUT)
    nbformat.validate(repaired)
    MetadataValidator().validate_nb(repaired)
    found = [(grade_id(cell), cell.cell_type) for cell in repaired.cells if grade_id(cell)]
    assert sorted(found) == sorted((name, cell.cell_type) for name, cell in HANDOUT.named.items())


def test_an_undamaged_notebook_keeps_its_cells_in_order():
    for cells in (SOLVED.cells, HANDOUT.cells):
        repaired, repairs = repair(nbformat.from_dict({"cells": cells}), HANDOUT)
        assert [grade_id(cell) for cell in repaired.cells[:-1]] == list(map(grade_id, cells))
        assert repairs == []
