"""The sheets and zips in results/. Each LMS's own import file is tested with intake."""

import csv
import zipfile

import nbformat

from oddslab.grading.intake import read_roster
from oddslab.grading.reports.outputs import write_results
from oddslab.grading.reports.results import QuestionResult, StudentResult
from oddslab.grading.store.editions import Item
from oddslab.grading.store.gradings import Answer
from oddslab.grading.store.students import Student

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (70001),{title}
    Points Possible,,,,,5.00,"20,00"
"Okafor, Ada",48213,00001,aokafor,A,4.00,
"Lindqvist, Bo",48377,00002,blind,A,3.00,6.00
"=""=Chen, 梅\""",48102,00003,mchen,B,,
"Ruiz, Ana",48990,00004,aruiz,B,,
"""


def graded(student, mark):
    answer = Answer("1", mark / 10, outcome="other")
    question = QuestionResult(Item("odds", 1, "check_odds", 10, "The odds?", False), answer, mark)
    return StudentResult(student, 10, (question,))


def on_canvas(number, name, row, late=False):
    return Student(
        number, name, lms="Canvas", feedback_name=f"x_{number}", roster_row=row, late=late
    )


CLASS = [
    graded(on_canvas("48213", "Okafor, Ada", 0), 7.5),
    StudentResult(
        on_canvas("48377", "Lindqvist, Bo", 1, True), 10, problem="“hw1.ipynb” is empty."
    ),
    graded(on_canvas("48102", "=Chen, 梅", 2), 0),
    StudentResult(Student("48990", "Ruiz, Ana", roster_row=3), 10),
]


def write(folder, results, roster, **options):
    (folder / "roster.csv").write_text(roster, encoding="utf-8")
    roster = read_roster(folder / "roster.csv")
    return write_results(folder / "hw1", "hw1", results, roster=roster, **options)


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return ["|".join(row) for row in csv.reader(file)]


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_a_canvas_class_gets_its_sheets_and_both_kinds_of_feedback(tmp_path):
    written = write(tmp_path, CLASS, CANVAS.format(title="Homework 1: odds (70412)"))
    folder = tmp_path / "hw1"
    assert rows(folder / "canvas-import.csv")[2:] == [
        "Okafor, Ada|48213|00001|aokafor|A|15",
        "'=Chen, 梅|48102|00003|mchen|B|0",
    ]
    assert "scaled" in written.files["canvas-import.csv"]
    assert rows(folder / "grades.csv") == [
        "name|student_id|roster_id|status|auto_score|score|max_score|late|penalty|note",
        "'=Chen, 梅|48102|mchen|graded|0|0|10|no||",
        "Lindqvist, Bo|48377|blind|not_graded|||10|yes||“hw1.ipynb” is empty.",
        "Okafor, Ada|48213|aokafor|graded|7.5|7.5|10|no||",
        "Ruiz, Ana|48990|aruiz|missing|||10|||",
    ]
    assert [row.split("|")[-1] for row in rows(folder / "marks.csv")] == [
        "odds",
        "0",
        "",
        "7.5",
        "",
    ]
    pages = members(folder / "feedback.zip")
    assert set(pages) == {"x_48213.html", "x_48377.html", "x_48102.html"}
    assert pages["x_48213.html"] == (folder / "feedback/48213.html").read_text(encoding="utf-8")
    notebook = nbformat.reads(members(folder / "feedback-notebooks.zip")["x_48213.ipynb"], 4)
    nbformat.validate(notebook)
    assert "7.5 out of 10" in notebook.cells[0].source
    assert notebook.metadata.kernelspec.name == "python3"


def test_an_unclear_column_is_asked_for_and_the_rest_is_still_written(tmp_path):
    roster = CANVAS.format(title="Odds ratios (70412)")
    assert "Odds ratios (70412)" in write(tmp_path, CLASS, roster).warnings[0]
    assert not (tmp_path / "hw1/canvas-import.csv").exists()
    assert write(tmp_path, CLASS, roster, column="odds ratios").warnings == []
    assert rows(tmp_path / "hw1/canvas-import.csv")[0].endswith("|Odds ratios (70412)")


def test_a_student_with_two_submissions_gets_neither_mark(tmp_path):
    both = [graded(Student(name, roster_row=0), 1) for name in ("001", "ada")]
    write(tmp_path, both, "id,username\n001,ada\n")
    assert rows(tmp_path / "hw1/roster-marks.csv") == ["id|username|hw1"]
    assert set(members(tmp_path / "hw1/feedback.zip")) == {"001.html", "ada.html"}
