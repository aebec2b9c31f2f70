"""The term's totals, from each homework's results. No notebook is run."""

import csv
from dataclasses import replace

import pytest

from oddslab.grading.intake import Submission, read_roster
from oddslab.grading.reports.results import QuestionResult, StudentResult
from oddslab.grading.reports.totals import total_up
from oddslab.grading.store.editions import Item
from oddslab.grading.store.gradings import Answer
from oddslab.grading.store.students import Student

CANVAS = """Student,ID,SIS Login ID,Section,Homework 1 (71),Midterm (72),HW 2 (73)
    Points Possible,,,,10,100,20
"Demo, Ada",101,ada,A,,88,
"Demo, Bo",102,bo,A,,70,13
"=Demo, Cy",103,cy,A,,,
"""


def result(student_id, mark, name="", ids=()):
    work = Submission(student_id, digest="file")
    student = Student(student_id, name, work, frozenset(ids), login_known=bool(ids))
    essay = QuestionResult(Item("essay", 1, "essay", 10, "Why?", True), Answer("So.", None), mark)
    return StudentResult(student, 10, (essay,))


def tables(results, roster=None, zero_missing=False):
    files, _ = total_up(results, roster, zero_missing=zero_missing)
    return {
        name: ["|".join(row) for row in csv.reader(content.decode("utf-8-sig").splitlines())][1:]
        for name, content in files.items()
    }


@pytest.fixture
def roster(tmp_path):
    (tmp_path / "gradebook.csv").write_text(CANVAS)
    return read_roster(tmp_path / "gradebook.csv")


def test_what_is_unsettled_is_left_empty_and_listed(roster):
    first = [result("101", 7.5), result("102", 4), result("103", 0)]
    term = {"hw1": first, "hw2": [result("ada", 9), result("102", None)]}
    found = tables(term, roster)
    assert found["totals.csv"] == [
        "Demo, Ada|ada|7.5|9|16.5|20",
        "Demo, Bo|bo|4|||20",
        "'=Demo, Cy|cy|0|||20",
    ]
    assert [row.split("|")[1:3] for row in found["unsettled.csv"]] == [["bo", "hw2"], ["cy", "hw2"]]
    assert found["unsettled.csv"][0].endswith("To mark: essay.")
    # Each is scaled to its own column, and a gap keeps what the gradebook had.
    assert [row.split("|")[-2:] for row in found["canvas-import.csv"]] == [
        ["10", "20"],
        ["7.5", "18"],
        ["4", "13"],
        ["0", ""],
    ]
    totals = tables(term, roster, zero_missing=True)["totals.csv"]
    assert [row.split("|")[-2] for row in totals] == ["16.5", "", "0"]


def test_nobody_gets_a_zero_while_some_work_matches_nobody(roster):
    found = tables({"hw1": [result("101", 7), result("my homework", 9)]}, roster, zero_missing=True)
    assert [row.split("|")[2] for row in found["totals.csv"]] == ["7", "", "", "9"]
    assert (
        found["unsettled.csv"][-1] == "|my homework|hw1|Matches no single student in gradebook.csv."
    )


def test_ids_that_change_with_each_homework_are_joined_by_address_or_by_a_name_of_ones_own():
    term = {
        "hw1": [
            result("participant-1", 1, "Ada Demo", ["ada@example.edu"]),
            result("participant-2", 2, "Ada Demo", ["other@example.edu"]),
            result("participant-3", 3, "Bo Demo"),
            result("participant-4", 4, "Cy Demo"),
        ],
        "hw2": [
            result("participant-5", 5, "Ada Demo", ["other@example.edu"]),
            result("participant-6", 6, "Ada Demo", ["ada@example.edu"]),
            result("participant-7", 7, "Demo, Bo"),
            result("participant-8", 8, "Cy Demo"),
            result("participant-9", 9, "Cy Demo"),
        ],
    }
    marks = [row.split("|")[2:5] for row in tables(term)["totals.csv"]]
    assert marks[:3] == [["1", "6", "7"], ["2", "5", "7"], ["3", "7", "10"]]
    assert marks[3:] == [["4", "", ""], ["", "8", ""], ["", "9", ""]]


def test_a_column_that_was_chosen_comes_before_one_that_names_the_homework(roster):
    term = {"hw1": [result("101", 5)], "hw2": [result("101", 5)]}
    files, _ = total_up(term, roster, zero_missing=False, columns={"hw1": "Midterm", "hw2": None})
    header, _, ada = csv.reader(files["canvas-import.csv"].decode().splitlines())
    assert (header[4:], ada[4:]) == (["Midterm (72)", "HW 2 (73)"], ["50", "10"])


def test_a_zero_for_no_work_never_replaces_a_mark_that_was_entered_in_the_lms(roster):
    found = tables({"hw2": [result("101", 5)]}, roster, zero_missing=True)["canvas-import.csv"]
    assert [row.split("|")[-3::2] for row in found[1:]] == [["ada", "10"], ["cy", "0"]]


@pytest.mark.parametrize(("student", "logins"), [("999", []), ("0left", ["0left"])])
def test_work_by_someone_whom_the_lms_knows_to_be_another_keeps_nobody_from_a_zero(
    roster, student, logins
):
    trial = result(student, 9, ids=logins)
    trial = replace(trial, student=replace(trial.student, lms="Canvas"))
    found = tables({"hw1": [result("101", 7), trial]}, roster, zero_missing=True)
    assert [row.split("|")[2] for row in found["totals.csv"]] == ["9", "7", "0", "0"]
