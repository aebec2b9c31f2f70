"""What holds however a notebook is damaged. The marks themselves are tested in flows/."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oddslab.authoring.handouts import build_homework
from oddslab.authoring.install import with_install_step
from oddslab.authoring.tasks import clear_solutions
from oddslab.content import AUTOGRADER
from oddslab.grading.intake import Cell
from oddslab.grading.repair.cells import repair
from oddslab.grading.store.editions import Edition
from oddslab.tutor.handout import grade_id
from oddslab.tutor.keys import load_key

SOLVED = build_homework(AUTOGRADER / "masters/hw1.md", load_key(AUTOGRADER / "keys/hw1.py"), "s")
HANDOUT = Edition(1, clear_solutions(SOLVED).cells, Path())


def handed_in(cells):
    return [Cell(cell.cell_type, cell.source, grade_id(cell)) for cell in cells]


damaged_cells = st.builds(
    lambda cell, changes: Cell(**vars(cell) | changes),
    st.sampled_from(handed_in(SOLVED.cells)),
    st.fixed_dictionaries(
        {},
        optional={
            "kind": st.sampled_from(["code", "markdown", "raw"]),
            "grade_id": st.sampled_from(["", *HANDOUT.named]),
            "source": st.text(max_size=20),
        },
    ),
)


@given(st.lists(damaged_cells, max_size=60))
def test_any_jumble_of_cells_becomes_a_notebook_with_each_of_ours_once(cells):
    found = [(cell.grade_id, cell.kind) for cell in repair(cells, HANDOUT)[0] if cell.grade_id]
    assert sorted(found) == sorted((name, cell.cell_type) for name, cell in HANDOUT.named.items())


def test_an_undamaged_notebook_keeps_its_cells_in_order_and_installs_nothing():
    from_the_site = with_install_step(SOLVED.cells, "https://example.edu/odds")
    for cells in (SOLVED.cells, HANDOUT.cells, from_the_site):
        repaired, repairs = repair(handed_in(cells), HANDOUT)
        expected = [grade_id(cell) for cell in cells if "pip" not in cell.source]
        assert ([cell.grade_id for cell in repaired[:-1]], repairs) == (expected, [])
        assert not any("pip" in cell.code for cell in repaired)


@pytest.mark.parametrize(
    ("text", "is_beside"),
    [
        ("It is no risk ratio.", True),
        ("# 37 in 100", True),
        ('print(f"About {risk:.0%}")', True),
        ("# Q12: about 37 in 100 adults with obesity had arthritis", False),
        ('print(f"About {risk:.0%} of the adults with obesity had arthritis")', False),
    ],
)
def test_a_written_answer_in_a_code_cell_of_its_own_reaches_the_marker(text, is_beside):
    cells = handed_in(HANDOUT.cells)
    below = [cell.grade_id for cell in cells].index("leaflet") + 1
    cells.insert(below if is_beside else len(cells), Cell("code", text))
    assert [c.text for c in repair(cells, HANDOUT)[0] if c.grade_id == "leaflet"] == [text]
