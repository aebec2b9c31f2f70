import pytest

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
    ],
)
def test_a_sender_is_matched_only_to_the_one_student_they_can_be(course, path, row):
    alone = course.take_in({path: course.work()}).submissions[0]
    intake = course.take_in({path: course.work()}, ROSTER)
    (submission,) = intake.submissions
    assert (submission.student.id, submission.student.roster_row) == (alone.student.id, row)
    assert [s.roster_row for s in intake.missing] == [r for r in range(4) if r != row]
    assert any("roster.csv" in note for note in submission.notes) == (row is None)


def test_a_matched_student_has_every_id(course):
    student = course.take_in({"aokafor/a.ipynb": course.work()}, ROSTER).submissions[0].student
    assert student.ids == {"00123", "aokafor", "aokafor@example.edu"}
    assert (student.name, student.login_known) == ("Okafor, Ada", True)


def test_a_namesake_of_another_sender_is_not_matched(course):
    names = [f"Ada Okafor_{number}_assignsubmission_file/a.ipynb" for number in (1, 2)]
    intake = course.take_in(dict.fromkeys(names, course.work()), ROSTER)
    assert [s.student.roster_row for s in intake.submissions] == [None, None]


def test_another_assignments_moodle_worksheet_matches_nobody(course):
    worksheet = "Identifier,Full name,Grade\nParticipant 5,Ada Okafor,\n"
    intake = course.take_in({"Ada Okafor_9_assignsubmission_file/a": course.work()}, worksheet)
    assert intake.submissions[0].student.roster_row is None
    assert "this assignment's" in intake.notes[0]
