"""Round trips: each LMS's download and export in, and what it needs for import out."""

import csv
import zipfile
from datetime import datetime, timedelta

import nbformat
import pytest

from oddslab.grading.lms.outputs import write_results
from oddslab.grading.results import QuestionResult, Status, StudentResult

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (70001),{title},Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,"20,00",(read only)
"Okafor, Ada",48213,00001,aokafor,A,4.00,,80.00
"Lindqvist, Bo",48377,00002,blind,A,3.00,6.00,60.00
"=""=Chen, 梅\""",48102,00003,mchen,B,,,
"Ruiz, Ana",48990,00004,aruiz,B,,,
"Sato, Ren",48991,00005,rsato,B,,EX,
"""


def grade(course, files, roster=None, **options):
    """A stand-in for the grader: the mark out of 10 is the answer to the first question."""
    intake = course.take_in(files, roster)
    results = [StudentResult(student, Status.MISSING, 10) for student in intake.missing]
    for submission in intake.submissions:
        if submission.problem:
            notes = (submission.problem,)
            results.append(StudentResult(submission.student, Status.NOT_GRADED, 10, notes=notes))
        else:
            mark = float(course.answer(submission))
            questions = (QuestionResult("odds_women", "The odds?", 10, mark),)
            results.append(
                StudentResult(submission.student, Status.GRADED, 10, mark, mark, questions)
            )
    folder = course.root / "results/hw1"
    return folder, write_results(folder, intake, results, **options)


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.fixture
def canvas(course):
    return {
        "okaforada_48213_9910021_hw1-1.ipynb": course.work("7.5"),
        "lindqvistbo_LATE_48377_9910388_hw1.ipynb": b"",
        "chen梅_48102_9910555_my_link.ipynb": course.work("0"),
        "satoren_48991_9910556_hw1.ipynb": course.work("3"),
    }


def test_canvas_round_trip(course, canvas):
    folder, written = grade(course, canvas, CANVAS.format(title="Homework 1: odds (70412)"))
    assert rows(folder / "canvas-import.csv") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Homework 1: odds (70412)"],
        ["    Points Possible", "", "", "", "", "20"],
        ["Okafor, Ada", "48213", "00001", "aokafor", "A", "15"],
        ["'=Chen, 梅", "48102", "00003", "mchen", "B", "0"],
    ]
    assert "scaled" in written.files["canvas-import.csv"]
    assert rows(folder / "grades.csv")[:5] == [
        "name student_id roster_id status auto_score score max_score late penalty note".split(),  # noqa: SIM905
        ["'=Chen, 梅", "48102", "mchen", "graded", "0", "0", "10", "no", "", ""],
        [
            "Lindqvist, Bo",
            "48377",
            "blind",
            "not_graded",
            "",
            "",
            "10",
            "yes",
            "",
            "“hw1.ipynb” is empty.",
        ],
        ["Okafor, Ada", "48213", "aokafor", "graded", "7.5", "7.5", "10", "no", "", ""],
        ["Ruiz, Ana", "48990", "aruiz", "missing", "", "", "10", "", "", ""],
    ]
    assert [row[-1] for row in rows(folder / "marks.csv")] == [
        "odds_women",
        "0",
        "",
        "7.5",
        "",
        "3",
    ]
    pages = members(folder / "feedback.zip")
    assert set(pages) == {
        "okaforada_48213_9910021_hw1-1.html",
        "lindqvistbo_LATE_48377_9910388_hw1.html",
        "chen梅_48102_9910555_my_-link.html",
        "satoren_48991_9910556_hw1.html",
    }
    own_page = (folder / "feedback/48213.html").read_text(encoding="utf-8")
    assert pages["okaforada_48213_9910021_hw1-1.html"] == own_page
    notebooks = members(folder / "feedback-notebooks.zip")
    notebook = nbformat.reads(notebooks["okaforada_48213_9910021_hw1-1.ipynb"], 4)
    nbformat.validate(notebook)
    assert "7.5 out of 10" in notebook.cells[0].source


@pytest.mark.parametrize("title", ["Odds ratios (70412)", "HW 10 (70412)"])
def test_an_unclear_column_is_asked_for_not_guessed(course, canvas, title):
    folder, written = grade(course, canvas, CANVAS.format(title=title))
    assert not (folder / "canvas-import.csv").exists()
    assert title in written.notes[0]
    grade(course, canvas, CANVAS.format(title=title), column=title.removesuffix(" (70412)").lower())
    assert rows(folder / "canvas-import.csv")[0][-1] == title


@pytest.mark.parametrize(("title", "filled"), [("Odds ratios 1", True), ("Odds ratios 2", False)])
def test_a_sole_column_is_filled_unless_it_is_another_weeks(course, canvas, title, filled):
    folder, _ = grade(course, canvas, f"Student,ID,Section,{title} (7)\nAda,48213,A,\n")
    assert (folder / "canvas-import.csv").exists() == filled


def test_moodle_round_trip(course):
    header = (
        "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
        "Last modified (submission),Last modified (grade),Feedback comments\n"
    )
    ada = (
        "Participant 77301,Ada Okafor,ada@example.edu,Submitted for grading - 2 days 3 hours late,"
        '{},100.00,Yes,"Monday, 2 March 2026, 9:41 PM",-,- see me\n'
    )
    bo = "Participant 77302,Bo Lind,bo@example.edu,No submission - overdue,,100.00,Yes,-,-,\n"
    files = {"Ada Okafor_77301_assignsubmission_file/hw1.ipynb": course.work("7.5")}
    worksheet = header.upper() + ada.format("") + bo
    folder, _ = grade(course, files, worksheet)
    assert (folder / "moodle-import.csv").read_text(encoding="utf-8") == header + ada.format("75")
    assert set(members(folder / "feedback.zip")) == {
        "Ada Okafor_77301_assignsubmission_file_feedback.html"
    }
    student = course.take_in(files, worksheet).submissions[0].student
    assert (student.late, student.late_by) == (True, timedelta(days=2, hours=3))
    assert student.submitted_at == datetime(2026, 3, 2, 21, 41)


@pytest.mark.parametrize(
    ("path", "roster", "name", "expected"),
    [
        (
            "Odds 1_aokafor_attempt_2026-03-02-21-41-07_hw1.ipynb",
            "Last Name\tFirst Name\tUsername\tTotal [Total Pts: up to 30 Score] |1\t"
            "HW1 [Total Pts: 20 Score] |550123\nOkafor\tAda\taokafor\t\t\nLind\tBo\tbl\t\t\n",
            "blackboard-import.csv",
            "Last Name,First Name,Username,HW1 [Total Pts: 20 Score] |550123\n"
            "Okafor,Ada,aokafor,15\n",
        ),
        (
            "31877-204519 - Ada Okafor - Mar 2, 2026 941 PM/hw1.ipynb",
            "OrgDefinedId,Last Name,First Name,Odds Points Grade <Numeric MaxPoints:10>,"
            "End-of-Line Indicator\n#001,Okafor,Ada,,#\n#002,Lind,Bo,,#\n",
            "brightspace-import.csv",
            "OrgDefinedId,Last Name,First Name,Odds Points Grade <Numeric MaxPoints:10>,"
            "End-of-Line Indicator\n#001,Okafor,Ada,7.5,#\n",
        ),
        (
            "001/hw1.ipynb",
            "id;name\n001;Okafor, Ada\n002;Lind, Bo\n",
            "roster-marks.csv",
            'id,name,hw1\n001,"Okafor, Ada",7.5\n',
        ),
    ],
)
def test_other_round_trips(course, path, roster, name, expected):
    folder, _ = grade(course, {path: course.work("7.5")}, roster)
    assert (folder / name).read_text(encoding="utf-8-sig") == expected
    assert len(members(folder / "feedback.zip")) == 1


def test_a_student_with_two_submissions_gets_neither_mark(course):
    files = {"001/a.ipynb": course.work("1"), "ada/a.ipynb": course.work("2")}
    folder, _ = grade(course, files, "id,username\n001,ada\n")
    assert rows(folder / "roster-marks.csv") == [["id", "username", "hw1"]]
