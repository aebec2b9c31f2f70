"""Whose work is current, however it arrives. No notebook is run."""

import json
import os
import shutil
import sys
import tempfile
import zipfile
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oddslab.grading.course import Course, CourseError
from oddslab.grading.store.arrivals import take_in, take_in_one
from oddslab.grading.store.class_list import list_class
from oddslab.grading.store.students import named
from oddslab.grading.store.submissions import Record

MARCH = datetime(2026, 3, 1, 10)


def notebook(answer):
    cells = [
        ("setup", 'homework = ol.homework("hw1", student_id, seed="x")'),
        ("odds", f"odds = {answer}"),
        ("check_odds", 'homework.check("odds", odds)'),
    ]
    return json.dumps(
        {
            "cells": [
                {"cell_type": "code", "source": text, "metadata": {"nbgrader": {"grade_id": name}}}
                for name, text in cells
            ]
        }
    )


class Office:
    """A course, and each way of getting work into it. An answer of None is a damaged file."""

    def __init__(self, folder):
        self.folder, self.course = folder, Course(folder / "course", "salt")
        self.course.handout("hw1").parent.mkdir(parents=True)
        self.course.handout("hw1").write_text(notebook("..."))

    def download(self, name, files, **options):
        with zipfile.ZipFile(self.folder / f"{name}.zip", "w") as archive:
            for filename, answer in files.items():
                archive.writestr(filename, "{" if answer is None else notebook(answer))
        return " ".join(take_in(self.course, "hw1", self.folder / f"{name}.zip", **options)[1])

    def blackboard(self, name, *attempts):
        """Each attempt is a student, a day in March, and an answer."""
        times = [f"{MARCH + timedelta(days=day - 1):%Y-%m-%d-%H-%M-%S}" for _, day, _ in attempts]
        names = [
            f"HW1_{a[0]}_attempt_{time}_hw1.ipynb" for a, time in zip(attempts, times, strict=True)
        ]
        return self.download(name, {n: a[2] for n, a in zip(names, attempts, strict=True)})

    def put(self, student, answer, day=None, receipt=None):
        path = self.course.submitted("hw1", student)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(notebook(answer))
        if day:
            time = (MARCH + timedelta(days=day - 1)).astimezone()
            path.with_name("timestamp.txt").write_text(time.isoformat())
        if receipt:
            path.with_name("submission_secret.txt").write_text(receipt)

    def autograde(self, student, *work, **receipt):
        self.put(student, *work, **receipt)
        take_in_one(self.course, "hw1", student)

    def students(self):
        record = Record(self.course, "hw1")
        return {student.id: student for student in list_class(record.arrivals, record.roster())}

    def answers(self):
        """Each student's current answer, which the record and submitted/ must agree on."""
        found = {}
        for name, student in self.students().items():
            if student.work and student.work.digest:
                kept = (self.course.originals("hw1") / student.work.path).read_text()
                assert self.course.submitted("hw1", name).read_text() == kept
                found[name] = json.loads(kept)["cells"][1]["source"].removeprefix("odds = ")
        return found

    @property
    def record(self):
        return (self.course.records("hw1") / "submissions.jsonl").read_bytes()


@pytest.fixture
def office(tmp_path):
    return Office(tmp_path)


attempts = st.lists(
    st.tuples(st.sampled_from(["ada", "bo"]), st.integers(1, 9)),
    min_size=2,
    max_size=6,
    unique=True,
)


@given(attempts, st.data())
def test_the_order_of_timed_downloads_and_routes_never_changes_whose_work_is_current(made, data):
    latest = {student: str(max(d for s, d in made if s == student)) for student, _ in made}
    repeats = data.draw(st.lists(st.sampled_from(made), max_size=3))
    with tempfile.TemporaryDirectory() as folder:
        office, before = Office(Path(folder)), b""
        for student, day in data.draw(st.permutations(made + repeats)):
            route = data.draw(st.sampled_from(["one.zip", "another.zip", "autograde", "collect"]))
            if route.endswith(".zip"):
                beside = data.draw(st.lists(st.sampled_from(made), max_size=2))
                office.blackboard(route, *((s, d, d) for s, d in {(student, day), *beside}))
            elif route == "autograde":
                office.autograde(student, day, day)
            else:
                office.put(student, day, day, receipt=f"{day}abc")
                take_in(office.course, "hw1")
            assert office.record.startswith(before), "the record is only ever added to"
            before = office.record
        assert office.answers() == latest


def test_an_older_attempt_never_replaces_a_newer_one_and_is_pointed_out(office):
    office.blackboard("new", ("ada", 5, 5))
    assert "older work by “ada”" in office.blackboard("old", ("ada", 1, 1))
    assert "older" not in office.blackboard("new", ("ada", 5, 5))
    assert office.answers() == {"ada": "5"}
    assert "Not graded: “hw1.ipynb” of 2026-03-01 10:00" in office.students()["ada"].notes[0]


def test_canvas_files_are_ordered_by_their_numbers_and_can_cease_to_be_late(office):
    office.download("new", {"ada_LATE_101_9002_hw1.ipynb": 2})
    office.download("old", {"ada_101_9001_hw1.ipynb": 1})
    assert (office.answers(), office.students()["101"].late) == ({"101": "2"}, True)
    office.download("extended", {"ada_101_9002_hw1.ipynb": 2})
    assert office.students()["101"].late is False


@pytest.mark.parametrize("name", ["ada/hw1.ipynb", "HW1_ada_attempt_2026-03-01-10-00-00_hw1.ipynb"])
def test_a_resubmission_through_nbgrader_outlasts_the_first_download(office, name):
    office.download("first", {name: 1})
    office.autograde("ada", 2)
    record = office.record
    for again in ("first", "a copy of the first"):
        office.download(again, {name: 1})
    assert (office.answers(), office.record) == ({"ada": "2"}, record)


def test_earlier_work_returns_only_when_someone_puts_it_back(office):
    for answer in (1, 2, 1):
        office.download("inbox", {"ada/hw1.ipynb": answer})
        assert office.answers() == {"ada": str(answer)}
    office.autograde("ada", 2)
    assert office.answers() == {"ada": "2"}


@pytest.mark.parametrize("is_put_in_submitted", [False, True])
def test_collecting_again_does_not_undo_work_that_came_by_email(office, is_put_in_submitted):
    office.autograde("ada", 1, 1, receipt="0a")
    if is_put_in_submitted:
        shutil.rmtree(office.course.root / "submitted")
        office.autograde("ada", 2)
    else:
        office.download("email", {"ada/hw1.ipynb": 2})
    office.autograde("ada", 1, 1, receipt="0a")
    assert office.answers() == {"ada": "2"}


def test_the_instructor_can_correct_a_collected_time_and_collecting_again_leaves_it(office):
    for day, counted in ((5, 5), (2, 2), (5, 2), (6, 6)):
        office.autograde("ada", 1, day, receipt="0a")
        assert office.students()["ada"].submitted_at.astimezone().day == counted


def test_a_later_attempt_that_is_blank_is_passed_over_and_a_damaged_one_holds(office):
    office.blackboard("all", ("ada", 1, 1), ("ada", 2, "..."), ("bo", 1, 1), ("bo", 2, None))
    assert office.answers() == {"ada": "1", "bo": "1"}
    assert office.students()["ada"].doubts == ()
    assert "A later attempt could not be graded" in office.students()["bo"].doubts[0]


def test_an_id_in_another_letter_case_is_the_same_student(office):
    office.download("first", {"Ada/hw1.ipynb": 1})
    office.download("second", {"ada/hw1.ipynb": 2})
    assert office.answers() == {"Ada": "2"}


def test_replace_leaves_out_earlier_work_and_loses_none_of_it(office):
    office.download("wrong", {"ada/hw1.ipynb": 1})
    office.put("bo", 2)
    office.download("right", {"cy/hw1.ipynb": 3}, afresh=True)
    take_in(office.course, "hw1")
    assert office.answers() == {"cy": "3"}
    assert {path.name for path in office.course.originals("hw1").iterdir()} == {"ada", "bo", "cy"}


def test_submitted_is_made_again_from_the_record(office):
    office.blackboard("first", ("ada", 1, 1))
    (office.course.root / "submitted").rename(office.folder / "lost")
    take_in(office.course, "hw1")
    assert office.answers() == {"ada": "1"}


def test_the_roster_joins_one_persons_ids_and_outlives_its_file(office):
    roster = office.folder / "roster.csv"
    roster.write_text("id,username,name\n001,ada,Ada Demo\n002,bo,Bo Demo\n003,cy,Cy Demo\n")
    office.download("all", {"001/a.ipynb": 1, "002/a.ipynb": 2, "bo/a.ipynb": 3}, roster=roster)
    roster.unlink()
    office.download("email", {"ada/a.ipynb": 4})
    students = office.students()
    assert {name: s.roster_row for name, s in students.items()} == {
        "ada": 0,
        "002": 1,
        "bo": 1,
        "cy": 2,
    }
    assert "Takes the place of the same student's work as “001”" in students["ada"].notes[0]
    assert "2 submissions match this student" in students["bo"].notes[0]


def test_moodle_says_when_and_how_late_and_a_draft_is_held(office):
    roster = office.folder / "worksheet.csv"
    roster.write_text(
        "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)\n"
        "Participant 1,Ada Demo,Submitted for grading - 2 days 3 hours late,,10,"
        '"2 March 2026, 9:41 PM"\n'
        "Participant 2,Bo Demo,Draft (not submitted),,10,-\n"
    )
    files = {
        "Ada Demo_1_assignsubmission_file/a.ipynb": 1,
        "Bo Demo_2_assignsubmission_file/a.ipynb": 2,
    }
    office.download("moodle", files, roster=roster)
    ada, bo = office.students().values()
    assert (ada.late, ada.late_by[0], ada.doubts) == (True, timedelta(days=2, hours=3), ())
    assert ada.submitted_at == datetime(2026, 3, 2, 21, 41).astimezone()
    assert "draft" in bo.doubts[0].lower()


def test_a_damaged_record_is_named(office):
    office.autograde("ada", 1)
    (office.course.records("hw1") / "submissions.jsonl").write_bytes(office.record[:50])
    with pytest.raises(CourseError, match=r"submissions\.jsonl is damaged"):
        office.students()


def test_a_worksheet_that_is_saved_over_by_next_weeks_is_not_read_again(office):
    roster, heading = office.folder / "gradebook.csv", "Identifier,Full name,Status,Grade\n"
    roster.write_text(f"{heading}Participant 1,Ada Demo,Submitted - 2 days late,\n")
    office.download("moodle", {"Ada Demo_1_assignsubmission_file/a.ipynb": 1}, roster=roster)
    roster.write_text(f"{heading}Participant 7,Ada Demo,Submitted,\n")
    take_in(office.course, "hw1")
    assert [(s.roster_row, s.late) for s in office.students().values()] == [(0, True)]


def test_hearing_more_of_old_work_does_not_put_it_before_work_under_another_id(office):
    roster = office.folder / "roster.csv"
    roster.write_text("Student,ID,SIS Login ID,Section\nAda Demo,101,ada,A\n")
    office.download("first", {"demoada_LATE_101_9001_hw1.ipynb": 1}, roster=roster)
    office.download("email", {"ada/hw1.ipynb": 2})
    office.download("extended", {"demoada_101_9001_hw1.ipynb": 1})
    assert office.answers() == {"ada": "2"}


def test_replace_with_no_download_keeps_what_the_lms_said_of_those_who_are_left(office):
    office.download("all", {"ada_LATE_101_9001_hw1.ipynb": 1, "bo_102_9002_hw1.ipynb": 2})
    (office.course.root / "submitted/102").rename(office.folder / "removed")
    take_in(office.course, "hw1", afresh=True)
    assert {name: s.late for name, s in office.students().items()} == {"101": True}


def test_an_emptied_folder_is_no_new_submission(office):
    office.download("first", {"ada/hw1.ipynb": 1})
    path = office.course.submitted("hw1", "ada")
    path.rename(path.with_name(".hw1.ipynb.part"))
    take_in(office.course, "hw1")
    assert office.answers() == {"ada": "1"}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_a_download_and_roster_may_have_names_that_are_not_utf8(office):
    roster = office.folder / "\udce9l\udce8ves.csv"
    roster.write_text("id,name\nada,Ada Demo\n")
    office.download("d\udce9p\udcf4t", {"ada/hw1.ipynb": 1}, roster=roster)
    take_in(office.course, "hw1")
    assert office.students()["ada"].name == "Ada Demo"


def test_a_rosters_age_is_kept_though_its_files_dates_change(office):
    roster = office.folder / "roster.csv"
    roster.write_text("id\nada\n")
    for time in (1000, 2000):
        os.utime(roster, (time, time))
        office.download("first", {"ada/hw1.ipynb": 1}, roster=roster)
    assert Record(office.course, "hw1").last_roster.modified == 1000


def test_a_worksheet_is_not_taken_to_describe_work_that_is_newer_or_older(office):
    def worksheet(ada, bo, cy):
        rows = [
            f"Participant {n},,{status},,{time}" for n, (status, time) in enumerate((ada, bo, cy))
        ]
        path = office.folder / "worksheet.csv"
        path.write_text(
            "\n".join(["Identifier,Name,Status,Grade,Last modified (submission)", *rows])
        )
        return path

    def files(**answers):
        return {f"_{n[1]}_assignsubmission_file/a.ipynb": answer for n, answer in answers.items()}

    def found():
        students = sorted(office.students().items())
        return [(s.late, s.late_by and s.late_by[1].days, len(s.doubts)) for _, s in students]

    on_time, late = ("Submitted", "1 March 2026"), ("Submitted - 4 days late", "5 March 2026")
    office.download(
        "one", files(p0=1, p2=1), roster=worksheet(on_time, ("No submission", ""), on_time)
    )
    office.download("two", files(p0=2, p1=2))
    assert found() == [(True, 10_000, 0), (True, 10_000, 0), (False, None, 0)]
    take_in(office.course, "hw1", roster=worksheet(late, late, late))
    assert found() == [(True, 4, 0), (True, 4, 0), (True, 4, 1)]


@pytest.mark.parametrize(
    ("routes", "stands", "doubt"),
    [
        ({"canvas": 1, "email": 2}, "2", None),
        ({"canvas": 1, "email": "..."}, "1", None),
        ({"canvas": 1, "email": None}, "1", "A later attempt could not be graded"),
        ({"email": 2, "canvas": 1}, "1", "may be older than their work as “ada”"),
        ({"email": 1, "canvas": 1}, "1", None),
    ],
)
def test_work_under_two_ids_keeps_what_the_lms_said_and_is_held_if_unclear(
    office, routes, stands, doubt
):
    roster = office.folder / "roster.csv"
    roster.write_text('Student,ID,SIS Login ID,Section\n"Demo, Ada",101,ada,A\n')
    names = {"canvas": "demoada_LATE_101_9001_hw1.ipynb", "email": "ada/hw1.ipynb"}
    for route, answer in routes.items():
        office.download(route, {names[route]: answer}, roster=roster)
    [ada] = named("ada demo", office.students().values())
    assert (office.answers()[ada.id], ada.late) == (stands, True)
    assert ada.feedback_name == "demoada_LATE_101_9001_hw1"
    assert [doubt in each for each in ada.doubts] == [True] * bool(doubt)


def test_work_is_as_late_as_when_it_first_came_or_as_the_work_that_it_corrects(office):
    office.blackboard("all", ("ada", 1, 1), ("ada", 4, 1), ("bo", 4, 1))
    office.download("email", {"bo/hw1.ipynb": 2})
    days = {name: s.submitted_at.astimezone().day for name, s in office.students().items()}
    assert (days, office.answers()) == ({"ada": 1, "bo": 4}, {"ada": "1", "bo": "2"})


def test_new_work_that_has_lost_most_of_the_answers_is_held(office):
    office.download("first", {"ada/hw1.ipynb": 1})
    office.download("second", {"ada/hw1.ipynb": "..."})
    assert "0 of the questions, and “hw1.ipynb” answers 1" in office.students()["ada"].doubts[0]


def test_a_loose_file_keeps_its_student_when_its_name_is_read_otherwise(office):
    office.download("all", {"mine.ipynb": 1})
    for _ in range(2):
        office.download("all", {"3-900 - Cy Demo - Mar 2, 2026 1110 PM - mine.ipynb": 1})
        assert (office.answers(), office.students()["mine"].name) == ({"mine": "1"}, "Cy Demo")
