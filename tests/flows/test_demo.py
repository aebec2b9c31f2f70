import csv
import json
import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbgrader.api import Gradebook
from typer.testing import CliRunner

from oddslab.cli import app
from oddslab.tutor.mistakes import catalogue

# The marks that are lost on the written answer, and for lateness.
LOST = {"Capybara": 3, "Dormouse": 1, "Echidna": 1 + 1.5, "Ferret": 1}
UNFINISHED = {
    **dict.fromkeys(["Gecko", "Heron", "Jackal", "Koala", "Lemur", "Marmot"], "needs_marking"),
    "Narwhal": "not_graded",
    "Ocelot": "missing",
}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    result = CliRunner().invoke(app, ["demo", str(folder)], catch_exceptions=False)
    assert (result.exit_code, "report.html" in result.output) == (0, True)
    return folder


def rows(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_each_student_loses_the_points_for_their_mistakes_and_is_told_which(demo):
    planted = json.loads((demo / "planted_mistakes.json").read_bytes())
    planted["Badger, Demo"] = {"arthritis_or": "or-inverted"}  # This one is in their code.
    assert len({mistake for own in planted.values() for mistake in own.values()}) >= 8
    cells = nbformat.read(demo / "release/hw1/hw1.ipynb", 4).cells
    tags = [c.metadata.nbgrader for c in cells if c.metadata.get("nbgrader", {}).get("grade")]
    points = {tag.grade_id.removeprefix("check_"): tag.points for tag in tags if not tag.solution}
    written = sum(tag.points for tag in tags if tag.solution)
    grades = rows(demo / "results/hw1/grades.csv")
    assert len(grades) == 15
    for row in grades:
        surname = row["name"].partition(",")[0]
        assert row["status"] == UNFINISHED.get(surname, "graded")
        if row["status"] in ("not_graded", "missing"):
            assert row["auto_score"] == row["score"] == ""
            continue
        mistakes = planted[row["name"]]
        automatic = sum(n for name, n in points.items() if name not in mistakes)
        automatic -= surname == "Jackal"  # The answer that is in doubt.
        automatic += 2 * 5 / 6 * ("arthritis_sentence" in mistakes)  # Five of its six slots.
        assert float(row["auto_score"]) == pytest.approx(automatic, abs=0.005)
        total = automatic + written - LOST.get(surname, 0)
        assert row["score"] == ("" if surname in UNFINISHED else f"{round(total, 2):g}")
        with Gradebook(f"sqlite:///{demo / 'gradebook.db'}") as book:
            score = book.find_submission("hw1", row["student_id"]).code_score
            assert score == pytest.approx(automatic, abs=0.005)

        page = (demo / "results/hw1/feedback" / f"{row['student_id']}.html").read_bytes()
        text = BeautifulSoup(page, "html.parser").text
        assert text.count("It looks as if you") == len(mistakes)
        for mistake in mistakes.values():
            assert catalogue()[mistake].did.replace("*", "").replace("`", "") in text


def test_it_shows_a_carried_slip_an_extension_a_doubt_a_copied_pair_and_answers_to_mark(demo):
    def page(name):
        return BeautifulSoup((demo / "results/hw1" / name).read_bytes(), "html.parser")

    report = page("report.html")
    assert "follows correctly" in report.find(id="work-48002").text
    assert "extension of 3 days" in report.find(id="work-48004").text
    assert "may have worked on their computer" in report.find(id="work-48010").text
    assert "5 answers to question 12" in report.text
    assert set(re.findall(r"(\w+), Demo", page("copying.html").text)) == {"Koala", "Lemur"}


def test_the_file_for_canvas_has_only_the_final_marks(demo):
    final = {
        r["student_id"]: r["score"] for r in rows(demo / "results/hw1/grades.csv") if r["score"]
    }
    imported = rows(demo / "results/hw1/canvas-import.csv")
    assert {row["ID"]: row["hw1 (7001)"] for row in imported if row["ID"]} == final


def test_it_leaves_a_folder_in_use_alone(tmp_path):
    (tmp_path / "mine.txt").touch()
    assert "is in use" in CliRunner().invoke(app, ["demo", str(tmp_path)]).output
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]
