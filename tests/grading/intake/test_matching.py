import pytest

from oddslab.grading.intake import known_ids, match_roster

ROSTER = """student_id,name,email
00123,"Okafor, Ada",aokafor@example.edu
00456,José Ruiz,jruiz@example.edu
00777,Mei Chen,mchen@example.edu
00888,Mei Chen,mchen2@example.edu
"""


@pytest.mark.parametrize(
    ("path", "row"),
    [
        ("00123/hw1.ipynb", 0),
        ("123/hw1.ipynb", 0),
        ("AOkafor/hw1.ipynb", 0),
        ("Ada Okafor/hw1.ipynb", 0),
        ("hw1_jruiz.ipynb", 1),
        ("Jose Ruiz hw1.ipynb", 1),
        ("ruizjosé_48990_9910600_hw1.ipynb", 1),
        ("Ada Okafor_77301_assignsubmission_file/hw1.ipynb", 0),
        ("Mei Chen/hw1.ipynb", None),
        ("stranger/hw1.ipynb", None),
        # Canvas's number for one student may be the registry's number for another.
        ("ruizjosé_123_9910600_hw1.ipynb", 1),
        ("vanceben_123_9910600_hw1.ipynb", None),
    ],
)
def test_a_sender_is_matched_only_to_the_one_student_they_can_be(course, path, row):
    (submission,) = course.take_in({path: course.work()}).submissions
    matches = match_roster([submission], course.roster(ROSTER))
    assert (matches.rows.get(submission.student), matches.doubts) == (row, {})


def test_a_matched_student_has_every_id(course):
    row = course.roster(ROSTER).rows[0]
    assert known_ids(row.ids) == {"00123", "aokafor", "aokafor@example.edu"}
    assert row.name == "Okafor, Ada"


def rows(course, names, roster):
    download = course.take_in(dict.fromkeys(names, course.work()))
    return match_roster(download.submissions, course.roster(roster)).rows


def test_a_namesake_of_another_sender_is_not_matched(course):
    names = [f"Ada Okafor_{number}_assignsubmission_file/a.ipynb" for number in (1, 2)]
    assert rows(course, names, ROSTER) == {}


def test_a_students_own_attempts_are_not_namesakes(course):
    names = [f"11-22 - Ada Okafor - Mar {day}, 2026 941 PM/a.ipynb" for day in (1, 2)]
    assert rows(course, names, ROSTER) == {"11-22": 0}


def test_work_under_two_of_a_students_ids_shares_their_row(course):
    assert rows(course, ["001/a.ipynb", "ada/a.ipynb"], "id,username\n001,ada\n") == {
        "001": 0,
        "ada": 0,
    }


def test_another_assignments_moodle_worksheet_matches_nobody(course):
    worksheet = "Identifier,Full name,Grade\nParticipant 5,Ada Okafor,\n"
    assert rows(course, ["Ada Okafor_9_assignsubmission_file/a"], worksheet) == {}


def test_one_students_work_in_two_of_brightspaces_folders_shares_their_row(course):
    names = [f"11-{folder} - Ada Okafor - Mar 1, 2026 941 PM/a.ipynb" for folder in (22, 23)]
    assert rows(course, names, ROSTER) == {"11-22": 0, "11-23": 0}


@pytest.mark.parametrize(
    ("path", "row"),
    [
        ("11-22 - Mei Chen - Mar 1, 2026 941 PM/a.ipynb", 3),
        ("11-22 - Ben Vance - Mar 1, 2026 941 PM/a.ipynb", None),
        ("someone/a.ipynb", None),
    ],
)
def test_a_typed_id_chooses_only_among_rows_that_the_lms_s_name_fits(course, path, row):
    work = course.work().replace(b'student_id = \\"\\"', b"student_id = '00888'")
    [submission] = course.take_in({path: work}).submissions
    assert match_roster([submission], course.roster(ROSTER)).rows.get(submission.student) == row
