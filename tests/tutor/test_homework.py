"""A handout in the student's kernel."""

import pandas as pd
import pytest

from oddslab.authoring.handouts import build_homework
from oddslab.authoring.tasks import clear_solutions
from oddslab.content import AUTOGRADER
from oddslab.tutor import handout
from oddslab.tutor.keys import load_key
from oddslab.tutor.masters import BrokenMasterError, read_master

# A set-up cell as format 1 has it, with no numbers or ranges.
FORMAT_1 = """student_id = "ada"
homework = ol.homework("quiz", student_id, seed="0123456789abcdef",
samples={'mine': {'dataset': 'clinic.csv', 'columns': ['ill'], 'rows': 20}},
forms={'share': 1})
mine = homework.data["mine"]"""


@pytest.fixture(scope="module")
def solved():
    master, key = AUTOGRADER / "masters" / "hw1.md", load_key(AUTOGRADER / "keys" / "hw1.py")
    return build_homework(master, key, "seed")


@pytest.fixture
def run_all(cell):
    """Runs a handout, with some cells' code replaced, and gives what the last cell shows."""

    def run_all(notebook, **edits):
        edits = {"student_id": 'student_id = "ada"'} | edits
        for each in notebook.cells:
            if each.cell_type == "code":
                shown = cell(edits.get(handout.grade_id(each), each.source), each.id)
                assert cell.result.success, "Run All would stop here"
        return shown

    return run_all


def number(notebook, name):
    (prompt,) = [c for c in notebook.cells if handout.grade_id(c) == f"prompt_{name}"]
    return f"Question {handout.read_prompt(prompt.source)[0]}"


def test_the_last_cell_is_a_checklist_by_question_number(solved, run_all):
    shown = run_all(solved)
    assert "checked answers are there" in shown and "Not ready" not in shown
    assert f"{number(solved, 'leaflet')}: ☐ Written" in shown and "`.ipynb`" in shown
    shown = run_all(clear_solutions(solved), arthritis_or="arthritis_or = 2")
    assert "Not ready" in shown and "\n1 of " in shown
    assert f"{number(solved, 'arthritis_or')}: ✓" in shown
    assert f"{number(solved, 'arthritis_sentence')}: ○ Not answered" in shown


def test_a_percentage_for_a_risk_is_not_in_the_right_form(solved, run_all, cell):
    shown = run_all(solved, older_risk="older_risk = 71.3")
    assert f"{number(solved, 'older_risk')}: △ Your answer has 71.3" in shown
    assert "Give a proportion" in cell(handout.check_source("older_risk"))
    assert "Give a proportion" in cell('homework.check("arthritis_rd", -6.8)')
    assert "can't be below 0." in cell('homework.check("arthritis_or", -0.3)')
    assert "Answer noted" in cell('homework.check("older_risk", "71.3%")')


def test_an_error_is_made_known_with_its_place_until_it_is_mended(solved, run_all, cell):
    shown = run_all(solved, older_risk="older_risk = 1 / 0")
    assert f"error in the cell for {number(solved, 'older_risk')}." in shown
    assert shown.count("There is an error") == 1 and "ZeroDivisionError" in shown
    run_all(solved)
    cell("adults.hed()", "added")
    assert "the cell that begins `adults.hed()`, after Question" in cell(handout.SUMMARY_SOURCE)
    cell("adults.head()", "added")
    assert "Not ready" not in cell(handout.SUMMARY_SOURCE)


def test_while_nbgrader_runs_it_an_error_stays_an_error(cell, monkeypatch, tmp_path):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    pd.DataFrame({"ill": [0, 1] * 50}).to_csv(tmp_path / "clinic.csv")
    cell(FORMAT_1)
    cell("1 / 0")
    assert not cell.result.success


@pytest.mark.parametrize(
    ("code", "warned"),
    [
        ('share = pd.read_csv("clinic.csv")["ill"].mean()', True),
        ("mine = pd.read_csv('./clinic.csv').dropna()\nshare = mine.ill.mean()", True),
        ('name = "clinic.csv"\nrows = pd.read_csv(name)\nshare = rows.ill.mean()', True),
        ('# pd.read_csv("clinic.csv")\nshare = mine.ill.mean()', False),
    ],
)
def test_working_on_the_whole_file_is_warned_about(cell, tmp_path, code, warned):
    pd.DataFrame({"ill": [0, 1] * 50}).to_csv(tmp_path / "clinic.csv")
    cell(FORMAT_1)
    cell(code)
    shown = cell(handout.SUMMARY_SOURCE)
    assert ("marked against `mine` (20 rows)" in shown) == ("Not ready" in shown) == warned
    assert "`share`: ✓" in shown


def test_a_master_in_another_encoding_gets_its_cause_and_fix(tmp_path):
    (tmp_path / "quiz.md").write_bytes("# Quiz\n\nA 2×2 table".encode("cp1252"))
    with pytest.raises(BrokenMasterError, match=r"not saved as UTF-8.* line 3 .*Save As"):
        read_master(tmp_path / "quiz.md")
