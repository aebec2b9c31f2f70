"""What is particular to each LMS: whose a file is, when it came, and what the roster says of it."""

from datetime import datetime, timedelta
from pathlib import Path

import pytest

from oddslab.grading.intake import feedback_upload, match_roster, read_roster

ROSTERS = Path(__file__).with_name("rosters")
ATTEMPT = "_attempt_2026-03-05-10-00-00"


def one(course, path, **options):
    (submission,) = course.take_in({path: course.work()}, **options).submissions
    return submission


@pytest.mark.parametrize(
    ("stems", "logins", "students"),
    [
        (["HW1_j_smith"], ["j_smith", "smith"], ["j_smith"]),
        (["HW1_smith"], ["j_smith", "smith"], ["smith"]),
        (["HW1_j_smith"], [], ["j_smith"]),
        (["HW_1_J_Smith"], ["j_smith", "smith"], ["J_Smith"]),
        (["Odds_ratios_1_bo"], [], ["bo"]),
        (["Odds_a_b_c"], ["c", "b_c", "a_b_c"], ["a_b_c"]),
        (["Odds_j_jones", "Odds_j_smith"], ["j_jones", "j_smith", "smith"], ["j_jones", "j_smith"]),
        (["HW1_odds_ada", "HW1_odds_bo"], [], ["ada", "bo"]),
        (["Early_j_smith", "Late_bo"], ["j_smith", "smith", "bo"], ["j_smith", "bo"]),
    ],
)
def test_blackboards_title_is_cut_from_the_login(course, stems, logins, students):
    files = {f"{stem}{ATTEMPT}_hw1.ipynb": course.work() for stem in stems}
    submissions = course.take_in(files, logins=logins).submissions
    assert [(s.student, s.doubt) for s in submissions] == [(student, "") for student in students]


def test_a_blackboard_login_that_could_be_two_is_held_unless_the_receipt_settles_it(course):
    files = {f"Odds_j_smith{ATTEMPT}_hw1.ipynb": course.work()}
    (held,) = course.take_in(files, logins=["smith"]).submissions
    assert "“smith” or of “j_smith”" in held.doubt
    files[f"Odds_j_smith{ATTEMPT}.txt"] = b"Name: Jo (Joanna) Smith (j_smith)\nAssignment: Odds\n"
    (sure,) = course.take_in(files, logins=["smith"]).submissions
    assert (sure.student, sure.doubt) == ("j_smith", "")


@pytest.mark.parametrize("end", ["/hw1.ipynb", " - hw1.ipynb", "_hw1.ipynb"])
@pytest.mark.parametrize(
    ("middle", "login"),
    [
        ("N0123456 - Ada Okafor- 2 March, 2026 1110 PM", "N0123456"),
        ("A00123456_Ada_Okafor_Mar 2, 2026 1110 PM", "A00123456"),
        ("aokafor_Ada_Okafor_Mar 2, 2026 11_10 PM", "aokafor"),
        ("Ada Okafor - N0123456 - March 2, 2026 11:10\u202fp.m.", "N0123456"),
        ("Ada_Okafor_02 Mar 2026 2310", ""),
        ("Ada Okafor - 2 mars 2026 23 h 10", ""),
        ("Ada Okafor - 2 de marzo de 2026 2310", ""),
        ("Ada Okafor - 2026-03-02 2310", ""),
    ],
)
def test_brightspace_names_give_the_student_and_the_time(course, middle, login, end):
    work = one(course, f"1001-77 - {middle}{end}", logins=["aokafor"])
    assert (work.lms, work.student, work.filename) == ("Brightspace", "1001-77", "hw1.ipynb")
    assert (work.name, work.login, work.doubt) == ("Ada Okafor", login, "")
    assert work.time == datetime(2026, 3, 2, 23, 10)


def test_each_brightspace_attempt_has_its_own_time(course):
    times = {"2 March, 2026 1110 PM": "2", "27 February, 2026 1005 AM": "1"}
    files = {
        f"133940-80551 - N0123456 - Ada Okafor- {time} - hw1.ipynb": course.work(answer)
        for time, answer in times.items()
    }
    assert {s.time: course.answer(s) for s in course.take_in(files).submissions} == {
        datetime(2026, 2, 27, 10, 5): "1",
        datetime(2026, 3, 2, 23, 10): "2",
    }


@pytest.mark.parametrize("date", ["02-03-2026 2310", "2 maaliskuuta 2026", "2 marca 2026 9999"])
def test_a_brightspace_time_that_cannot_be_read_is_held(course, date):
    work = one(course, f"1001-77 - Ada Okafor - {date}/hw1.ipynb")
    assert (work.student, work.time) == ("1001-77", None)
    assert "could not be read" in work.doubt


@pytest.mark.parametrize(
    ("folder", "row", "doubt"),
    [
        ("Team Red_12", None, "by hand for “Ada Okafor”, “Ben Vance”"),
        ("Team Red_10", None, "by hand for “Ada Okafor”, “Ben Vance”"),
        ("Team Red_400", None, "by hand for “Ada Okafor”, “Ben Vance”"),
        ("Team Blue_10", 2, ""),
        ("Team Green_12", None, "gives that number to Cy Quill"),
        ("Cy Quill_12", 2, ""),
        ("cquill Quill, Cyrus_12", 2, ""),
        ("Participant_12", 2, ""),
    ],
)
def test_a_moodle_groups_number_is_not_a_participants(course, folder, row, doubt):
    work = one(course, f"{folder}_assignsubmission_file/hw1.ipynb")
    matches = match_roster([work], read_roster(ROSTERS / "moodle-group.csv"))
    assert matches.rows.get(work.student) == row
    assert doubt in matches.doubts[work.student] if doubt else not matches.doubts


def test_a_moodle_draft_is_held(course):
    names = [f"{who}_assignsubmission_file/a.ipynb" for who in ("Ada Okafor_10", "Ben Vance_11")]
    download = course.take_in(dict.fromkeys(names, course.work()))
    matches = match_roster(download.submissions, read_roster(ROSTERS / "moodle-draft.csv"))
    assert matches.rows == {"participant-10": 0, "participant-11": 1}
    assert list(matches.doubts) == ["participant-10"]
    assert "draft" in matches.doubts["participant-10"]


@pytest.mark.parametrize(
    ("status", "late", "seconds"),
    [
        ("Submitted for grading - 1 day  late -  -  - ", True, (86_400, 89_999)),
        ("Submitted for grading - 2 days 3 hours late - Graded", True, (183_600, 187_199)),
        ("Submitted for grading - 23 hours 59 mins late", True, (86_340, 86_399)),
        ("Submitted for grading - 1 min 5 secs late", True, (65, 65)),
        ("Submitted for grading - late", True, None),
        ("Submitted for grading - Graded", False, None),
        ("No submission - Assignment is overdue by: 2 days", None, (0, 864_000_000)),
    ],
)
def test_moodles_lateness_is_the_range_that_its_words_allow(course, status, late, seconds):
    (row,) = course.roster(
        "Identifier,Status,Grade,Last modified (submission)\n"
        f'Participant 1,{status},,"Monday, 2 March 2026, 9:41 PM"'
    ).rows
    assert (row.late, row.submitted_at) == (late, datetime(2026, 3, 2, 21, 41))
    assert row.late_by == (seconds and tuple(timedelta(seconds=s) for s in seconds))


@pytest.mark.parametrize(("name", "is_held"), [("teamred", True), ("okaforada", False)])
def test_a_canvas_groups_work_is_held_under_the_member_whose_id_it_has(course, name, is_held):
    work = one(course, f"{name}_4821_900001_hw1.ipynb")
    matches = match_roster([work], read_roster(ROSTERS / "canvas-group.csv"))
    assert matches.rows == {"4821": 0}
    assert ("to Okafor, Ada alone" in matches.doubts.get("4821", "")) == is_held


def test_a_canvas_submission_has_the_serial_of_its_newest_file(course):
    files = {"ada_1_500_hw1.ipynb": course.work(), "ada_1_501_hw1.pdf": b"%PDF"}
    (work,) = course.take_in(files).submissions
    assert (work.serial, work.feedback_name) == (501, "ada_1_500_hw1")


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("bo_LATE_48377_9910388_hw1-1.ipynb", "bo_LATE_48377_9910388_hw1-1"),
        ("chen梅_48102_9910555_my_link.ipynb", "chen梅_48102_9910555_my_-link"),
        ("Ada O_7_assignsubmission_file/a.ipynb", "Ada O_7_assignsubmission_file_feedback"),
        (f"HW1_ada{ATTEMPT}_hw1.ipynb", ""),
        ("ada/hw1.ipynb", ""),
    ],
)
def test_feedback_is_named_for_the_bulk_upload_where_there_is_one(course, path, name):
    work = one(course, path)
    assert work.feedback_name == name
    assert bool(feedback_upload(work.lms)) == bool(name)
