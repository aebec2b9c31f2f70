"""From each LMS's export to the file that it imports."""

import csv
import io
from pathlib import Path

import pytest

from oddslab.grading.intake import IntakeError, import_file, read_roster

ROSTERS = Path(__file__).with_name("rosters")
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (70001),{title},Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,"20,00",(read only)
"Okafor, Ada",48213,00001,aokafor,A,4.00,,80.00
"Lindqvist, Bo",48377,00002,blind,A,3.00,6.00,60.00
"=""=Chen, 梅\""",48102,00003,mchen,B,,,
"Sato, Ren",48991,00005,rsato,B,,EX,
"""
THIRTEEN = {"hw1": (16, {0: 13})}


def rows(file):
    return list(csv.reader(io.StringIO(file.content.decode("utf-8-sig"))))


def test_canvas_gets_scaled_marks_for_known_students_who_are_not_excused(course):
    roster = course.roster(CANVAS.format(title="Homework 1: odds (70412)"))
    file = import_file(roster, {"hw1": (10, {0: 7.5, 2: 0, 3: 3})})
    assert rows(file) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Homework 1: odds (70412)"],
        ["    Points Possible", "", "", "", "", "20"],
        ["Okafor, Ada", "48213", "00001", "aokafor", "A", "15"],
        ["'=Chen, 梅", "48102", "00003", "mchen", "B", "0"],
    ]
    assert file.filename == "canvas-import.csv"
    assert "out of 10 are scaled to Canvas’s 20" in file.description


def test_several_homeworks_fill_their_own_columns_and_a_gap_erases_nothing(course):
    roster = course.roster(CANVAS.format(title="HW1 (70412)"))
    scores = {"hw1": (10, {0: 7.5}), "quiz1": (10, {1: 10, 3: 2}), "hw2": (10, {2: 1})}
    file = import_file(roster, scores)
    assert [row[1:2] + row[5:] for row in rows(file)] == [
        ["ID", "HW1 (70412)", "Quiz 1 (70001)"],
        ["", "20", "5"],
        ["48213", "15", "4.00"],
        ["48377", "6.00", "5"],
        ["48991", "EX", "1"],
    ]
    assert "leaves out “hw2”" in file.description


def test_two_homeworks_never_share_a_column(course):
    roster = course.roster("Student,ID,Section,HW1 and HW2 (7)\nAda,1,A,\n")
    with pytest.raises(IntakeError, match="is hw1 or hw2"):
        import_file(roster, THIRTEEN | {"hw2": (1, {0: 1})})


@pytest.mark.parametrize(
    "title", ["Midterm exam", "Odds ratios", "Odds ratios 1", "HW 10", "HW 1b", "HW 1.5", "Show 1"]
)
def test_a_column_that_does_not_name_the_homework_is_never_chosen_unasked(course, title):
    roster = course.roster(f"Student,ID,Section,{title} (7)\nAda,48213,A,88\n")
    with pytest.raises(IntakeError, match=f"“{title} .*--column"):
        import_file(roster, THIRTEEN)
    assert rows(import_file(roster, THIRTEEN, {"hw1": title.lower()}))[1] == [
        "Ada",
        "48213",
        "A",
        "13",
    ]


@pytest.mark.parametrize("title", ["hw1", "HW 1", "Homework #01: odds", "Week 2 (hw_1)", "HW1."])
def test_a_column_that_names_the_homework_is_chosen(course, title):
    roster = course.roster(f"Student,ID,Section,HW 11 (6),{title} (7)\nAda,48213,A,88,\n")
    assert rows(import_file(roster, THIRTEEN))[0][3:] == [f"{title} (7)"]


@pytest.mark.parametrize(
    ("points", "mark"),
    [
        *[(thousand, "812.5") for thousand in ("1,000", "1.000", "1 000", "1,000.00", "1.000,00")],
        *[("12,5", "10.16"), ("12.50", "10.16"), ("1,024", "832"), ("0", "13")],
    ],
)
def test_points_possible_are_read_however_they_are_written(course, points, mark):
    text = (ROSTERS / "bb-thousand.csv").read_text(encoding="utf-8").replace("1,000", points)
    assert rows(import_file(course.roster(text), THIRTEEN))[1][-1] == mark


def test_points_that_could_be_thousands_or_decimals_are_refused(course):
    roster = course.roster("Username,HW1 [Total Pts: 1.024 Score] |11\nada,\n")
    with pytest.raises(IntakeError, match=r"“1\.024”, which is unclear"):
        import_file(roster, THIRTEEN)


def test_blackboards_calculated_columns_are_not_assignments():
    overall, totals = (read_roster(ROSTERS / f"bb-{name}.csv") for name in ("overall", "totals"))
    with pytest.raises(IntakeError, match="has no assignments"):
        import_file(overall, THIRTEEN, {"hw1": "Overall Grade"})
    with pytest.raises(IntakeError, match=r"It has “Odds ratios [^”]*”\. Run"):
        import_file(totals, THIRTEEN, {"hw1": "Total"})
    assert rows(import_file(totals, THIRTEEN, {"hw1": "Odds ratios"}))[1][-1] == "13"


def test_moodle_is_sent_no_comments_and_the_instructor_is_told_what_to_tick():
    roster = read_roster(ROSTERS / "moodle-draft.csv")
    file = import_file(roster, {"hw1": (8, {1: 6})})
    header, ben = rows(file)
    assert dict(zip(header, ben, strict=True)) == {
        "Identifier": "Participant 11",
        "Full name": "Ben Vance",
        "Email address": "bvance@example.edu",
        "Status": "Submitted for grading - 1 day  late -  -  -  -",
        "Grade": "12",
        "Maximum Grade": "16.00",
        "Grade can be changed": "Yes",
        "Last modified (submission)": "Monday, 2 March 2026, 11:10 PM",
        "Last modified (grade)": "Tuesday, 3 March 2026, 9:00 AM",
    }
    assert "tick “Allow updating records that have been modified more" in file.description
    with pytest.raises(IntakeError, match="for one assignment"):
        import_file(roster, THIRTEEN | {"hw2": (1, {})})


@pytest.mark.parametrize(
    ("roster", "name", "expected"),
    [
        (
            "IDENTIFIER,GRADE,MAXIMUM GRADE,LAST MODIFIED (GRADE)\nParticipant 7,,100.000,-\n",
            "moodle-import.csv",
            "Identifier,Grade,Maximum Grade,Last modified (grade)\nParticipant 7,75,100.000,-\n",
        ),
        (
            "Last Name\tFirst Name\tUsername\tHW1 total [Total Pts: up to 30 Score] |1\t"
            "HW1 [Total Pts: 20 Score] |550123\nOkafor\tAda\taokafor\t\t\nLind\tBo\tbl\t\t\n",
            "blackboard-import.csv",
            "Last Name,First Name,Username,HW1 [Total Pts: 20 Score] |550123\n"
            "Okafor,Ada,aokafor,15\n",
        ),
        (
            "OrgDefinedId,Last Name,First Name,HW1 Points Grade <Numeric MaxPoints:10>,"
            "End-of-Line Indicator\n#001,Okafor,Ada,,#\n#002,Lind,Bo,,#\n",
            "brightspace-import.csv",
            "OrgDefinedId,Last Name,First Name,HW1 Points Grade <Numeric MaxPoints:10>,"
            "End-of-Line Indicator\n#001,Okafor,Ada,7.5,#\n",
        ),
        (
            "id;name\n001;Okafor, Ada\n002;Lind, Bo\n",
            "roster-marks.csv",
            'id,name,hw1\n001,"Okafor, Ada",7.5\n',
        ),
    ],
)
def test_other_round_trips(course, roster, name, expected):
    file = import_file(course.roster(roster), {"hw1": (10, {0: 7.5})})
    assert (file.filename, file.content.decode("utf-8-sig").replace("\r", "")) == (name, expected)


@pytest.mark.parametrize(
    "title", ["Homework 1 peer review", "Quiz on homework 1-3", "HW1: t-tests"]
)
def test_other_marks_are_replaced_only_under_the_homeworks_own_name_or_when_asked(course, title):
    def filled(title, there, column=None):
        roster = course.roster(f"Student,ID,Section,{title} (7)\nAda,1,A,{there}\n")
        return import_file(roster, THIRTEEN, {"hw1": column})

    with pytest.raises(IntakeError, match="has other marks in it"):
        filled(title, "4.00")
    for file in (filled(title, "4.00", column=title), filled("Homework 01", "4.00")):
        assert (rows(file)[-1][-1], "changes 1 of the marks" in file.description) == ("13", True)
    for there in ("", "0.00", "13.00"):
        assert "changes" not in filled(title, there).description


def test_one_doubtful_column_keeps_no_other_from_being_filled_in(course):
    roster = course.roster("Student,ID,Section,HW1 review (7),HW2 (8)\nAda,1,A,4,\n")
    file = import_file(roster, THIRTEEN | {"hw2": (5, {0: 3})})
    assert [row[3:] for row in rows(file)] == [["HW2 (8)"], ["3"]]
    assert "“HW1 review (7)” is left out" in file.description
