"""A workspace that version 0.1.0 made still opens whole, and its right answers are still right.

workspace_1.zip must never be rebuilt. It has that version's notebooks with the worked solutions
typed in, the progress of a learner who finished lessons 1 and 2, and each task's right answer.
"""

import json
import shutil
from pathlib import Path

import nbformat
import pytest
from typer.testing import CliRunner

import oddslab as ol
from oddslab.cli import app
from oddslab.tutor import progress
from oddslab.tutor.syllabus import TOPICS


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).with_name("workspace_1.zip"), tmp_path)
    monkeypatch.chdir(tmp_path / "oddslab-lessons")
    return Path.cwd()


def right_answers(workspace, number):
    return json.loads((workspace.parent / "right_answers.json").read_text())[str(number)]


@pytest.mark.parametrize("number", TOPICS, ids="{:02}_".format)
def test_its_notebook_runs_and_its_answers_are_right(workspace, number, run):
    answers = right_answers(workspace, number)
    (path,) = workspace.glob(f"{number:02}_*.ipynb")
    notebook = nbformat.read(path, as_version=4)
    typed = f"for name, answer in {answers}.items():\n    lesson.check(name, answer)"
    notebook.cells.append(nbformat.v4.new_code_cell(typed))
    shutil.rmtree(progress.FOLDER)
    run(notebook, workspace, draw=False)
    verdicts = [(attempt.question, attempt.outcome) for attempt in progress.attempts(workspace)]
    assert sorted(verdicts) == sorted(2 * [(name, "right") for name in answers])


def test_start_offers_newer_editions_beside_it_and_its_progress_counts(workspace, capsys):
    before = {path: path.read_bytes() for path in workspace.rglob("*") if path.is_file()}
    said = CliRunner().invoke(app, ["start", str(workspace), "--no-lab"]).output
    assert "newer editions" in said and "  02_two_by_two_table_v2.ipynb\n" in said
    assert {path: path.read_bytes() for path in before} == before
    assert "(glossary_v2.ipynb)" in Path("02_two_by_two_table_v2.ipynb").read_text("utf-8")
    assert "0 added" in CliRunner().invoke(app, ["start", str(workspace), "--no-lab"]).output

    assert progress.solved(workspace, 2) == set(right_answers(workspace, 2))
    ol.course_map()
    (row,) = [line for line in capsys.readouterr().out.splitlines() if "| [2. " in line]
    assert "table_v2.ipynb) ([earlier edition](02_two_by_two_table.ipynb))" in row
    assert "| 13 of " in row


def test_its_own_task_numbers_are_used(workspace, monkeypatch, capsys):
    monkeypatch.setenv("JPY_SESSION_NAME", str(workspace / "02_two_by_two_table.ipynb"))
    lesson = ol.lesson(2)
    lesson.hint(10)
    lesson.progress()
    said = capsys.readouterr().out
    assert "Task 10 (college_vs_high_school)" in said and "13 of 13" in said
