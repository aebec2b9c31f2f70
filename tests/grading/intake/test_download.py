import re
from datetime import UTC, datetime

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oddslab.grading.intake import IntakeError, Submission, files, read_collected, safe_name

MARCH_2 = "Mar 2, 2026"


@pytest.mark.parametrize("unpacked", [False, True])
@pytest.mark.parametrize("wrapper", ["", "submissions/"])
@pytest.mark.parametrize(
    ("path", "layout", "expected"),
    [
        ("okaforada_48213_9910021_hw1.ipynb", "Canvas", {"student": "48213", "late": False}),
        ("bo_LATE_48377_9910388_hw1.ipynb", "Canvas", {"student": "48377", "late": True}),
        ("ruíz_a2_48990_9910600_Copy of hw_1_2_3 (2).ipynb", "Canvas", {"student": "48990"}),
        ("陈梅_48102_9910555_hw1-1.ipynb", "Canvas", {"student": "48102", "login": ""}),
        ("LATE_anon_k3Zq9_9910777_hw1.ipynb", "Canvas", {"student": "anon_k3Zq9", "late": True}),
        (
            "Ada O_77301_assignsubmission_file/a/hw1.ipynb",
            "Moodle",
            {"student": "participant-77301"},
        ),
        ("Ada O_77301_assignsubmission_file_/hw1.ipynb", "Moodle", {"name": "Ada O", "late": None}),
        ("Ada O_77301_assignsubmission_file_hw_1.ipynb", "Moodle", {"login": ""}),
        (". Ada_77301_assignsubmission_file/hw1.ipynb", "Moodle", {"student": "participant-77301"}),
        ("Participant_77301_assignsubmission_file/hw1.ipynb", "Moodle", {"name": ""}),
        ("ao_Ada O_77301_assignsubmission_file/hw1.ipynb", "Moodle", {"login": "ao"}),
        (
            "Odds 1_aokafor_attempt_2026-03-02-21-41-07_hw1.ipynb",
            "Blackboard",
            {"student": "aokafor", "time": datetime(2026, 3, 2, 21, 41, 7)},
        ),
        (
            f"31877-204519 - Ada O - {MARCH_2} 120 AM/hw1.ipynb",
            "Brightspace",
            {"student": "31877-204519", "time": datetime(2026, 3, 2, 1, 20)},
        ),
        (
            f"31877-204519 - ao - O-Li, Ada - {MARCH_2} 1205 AM - my - hw1.ipynb",
            "Brightspace",
            {"name": "O-Li, Ada", "time": datetime(2026, 3, 2, 0, 5)},
        ),
        ("00123/hw1.ipynb", "plain", {"student": "00123", "login": "00123"}),
        ("ada/work/hw1.ipynb", "plain", {"student": "ada"}),
        ("ada_2026_03_02_hw1.ipynb", "plain", {"student": "ada_2026_03_02_hw1", "login": ""}),
        ("=Ada, 梅/hw1.ipynb", "plain", {"name": "=Ada, 梅"}),
    ],
)
def test_each_layout_is_recognised(course, path, layout, expected, wrapper, unpacked):
    clutter = {".DS_Store": b"", "index.html": b"<html>", "__MACOSX/._x": b""}
    intake = course.take_in({wrapper + path: course.work()} | clutter, unpacked=unpacked)
    (submission,) = intake.submissions
    assert (submission.lms, intake.notes, course.answer(submission)) == (layout, (), "1.5")
    assert {name: getattr(submission, name) for name in expected} == expected
    assert msgspec.json.decode(msgspec.json.encode(submission), type=Submission) == submission


def ids(intake):
    return [submission.student for submission in intake.submissions]


def test_a_zipped_folder_of_folders_is_unwrapped(course):
    names = ["week 1/ada/hw1.ipynb", "week 1/bo/hw1.ipynb", "week 1/cy.ipynb"]
    assert ids(course.take_in(dict.fromkeys(names, course.work()))) == ["ada", "bo", "cy"]


@pytest.mark.parametrize("folder", ["ada", "submissions/ada", "ada/submission"])
def test_one_students_folder_is_not_taken_for_the_class(course, folder):
    names = [f"{folder}/hw1.ipynb", f"{folder}/hw1 (1).ipynb"]
    assert ids(course.take_in(dict.fromkeys(names, course.work()), unpacked=True)) == ["ada"]


def test_blackboard_logins_may_hold_underscores_and_every_attempt_is_returned(course):
    intake = course.take_in(
        {
            "HW_1_a_okafor_attempt_2026-03-01-09-00-00_hw1.ipynb": course.work("1"),
            "HW_1_a_okafor_attempt_2026-03-02-09-00-00_hw1.ipynb": course.work("2", answered=1),
            "HW_1_a_okafor_attempt_2026-03-03-09-00-00_hw1.ipynb": course.work(None),
            "HW_1_bo_attempt_2026-03-02-09-00-00.txt": b"Name: Bo",
        }
    )
    *ada, bo = intake.submissions
    assert ids(intake) == ["a_okafor"] * 3 + ["bo"]
    assert [(s.time.day, s.answered) for s in ada] == [(1, True), (2, True), (3, False)]
    assert [course.answer(attempt) for attempt in ada[:2]] == ["1", "2"]
    assert bo.problem


def test_work_added_to_a_download_by_hand_is_taken_and_strays_are_named(course):
    names = ["ada_1001_5001_hw1.ipynb", "emailed/hw1.ipynb", "notes.txt"]
    intake = course.take_in(dict.fromkeys(names, course.work()))
    assert [(s.lms, s.student) for s in intake.submissions] == [
        ("Canvas", "1001"),
        ("plain", "emailed"),
    ]
    assert "“notes.txt”" in intake.notes[0]


def test_nbgraders_submitted_folder_gives_this_homework_and_its_time(course):
    source = course.root / "submitted"
    for student, homework in [("ada", "hw1"), ("ada", "hw2"), ("bo", "hw2")]:
        folder = source / student / homework
        folder.mkdir(parents=True)
        (folder / f"{homework}.ipynb").write_bytes(course.work(homework=homework))
        (folder / "timestamp.txt").write_text(f"2026-03-0{homework[2]} 21:41:07.5 UTC")
    (ada,) = course.take_in_from(source).submissions
    assert ada.time == datetime(2026, 3, 1, 21, 41, 7, 500_000, UTC)


def test_collected_folders_keep_nbgraders_ids_times_and_secrets(course):
    folders = [course.root / "submitted" / name / "hw1" for name in ("ada+stats@x.edu", "bo")]
    for folder in folders:
        folder.mkdir(parents=True)
    (folders[0] / "mine.ipynb").write_bytes(course.work("3"))
    (folders[0] / "timestamp.txt").write_text("2026-03-01 21:41:07 +0100")
    (folders[0] / "submission_secret.txt").write_text("abc123\n")
    ada, bo = read_collected(course.folder, "hw1", ["ada+stats@x.edu", "bo"]).values()
    assert (ada.student, course.answer(ada), ada.receipt) == ("ada+stats@x.edu", "3", "abc123")
    assert ada.time == datetime(2026, 3, 1, 20, 41, 7, tzinfo=UTC)
    assert (bo.student, bo.time, bo.problem) == ("bo", None, "No notebook was handed in.")


def test_an_empty_folder_and_a_link_are_not_graded(course):
    source = course.root / "in"
    for student in ("ada", "bo", "cy"):
        (source / student).mkdir(parents=True)
    (source / "ada/hw1.ipynb").write_bytes(course.work())
    (source / "cy/hw1.ipynb").symlink_to(source / "ada/hw1.ipynb")
    _, bo, cy = course.take_in_from(source).submissions
    assert bo.problem == "No notebook was handed in."
    assert "is a link" in cy.problem


def test_every_version_is_kept_once_and_byte_for_byte(course):
    versions = [b"\xef\xbb\xbf" + course.work("1"), course.work("2"), course.work("2")]
    digests = [course.hand_in({"hw1.ipynb": version}).digest for version in versions]
    kept = (course.root / "originals/hw1/ada").iterdir()
    assert sorted(path.read_bytes() for path in kept) == sorted(versions[:2])
    assert digests[0] != digests[1] == digests[2]


def test_a_kept_copy_that_was_edited_is_neither_graded_nor_overwritten(course):
    copy = course.copy(course.hand_in({"hw1.ipynb": course.work("1")}))
    copy.write_bytes(course.work("2"))
    assert course.answer(course.hand_in({"hw1.ipynb": course.work("1")})) == "1"
    assert copy.read_bytes() == course.work("2")


def test_paths_in_a_zip_cannot_place_a_file(course):
    names = ["../ada/hw1.ipynb", "/bo/../../hw1.ipynb", "..\\cy\\hw1.ipynb"]
    assert ids(course.take_in(dict.fromkeys(names, course.work()))) == ["ada", "bo", "cy"]
    assert {path.name for path in course.root.iterdir()} == {"release", "originals", "download.zip"}


def test_ids_differ_on_a_disk_that_ignores_case(course):
    intake = course.take_in(dict.fromkeys(["Ada/a.ipynb", "ada/a.ipynb"], course.work()))
    assert len({student.lower() for student in ids(intake)}) == 2


@given(st.text(), st.text())
def test_safe_names_are_safe_and_distinct(one, other):
    assert re.fullmatch(r"\w([\w .@-]*\w)?", safe_name(one))
    assert len(safe_name(one).encode()) < 128
    assert (safe_name(one) == safe_name(other)) == (one == other)


def test_a_download_that_cannot_be_used_is_refused_with_the_cause(course, monkeypatch):
    with pytest.raises(IntakeError, match="no file or folder"):
        course.take_in_from(course.root / "absent.zip")
    with pytest.raises(IntakeError, match="holds the course itself"):
        course.take_in_from(course.root)
    with pytest.raises(IntakeError, match="holds no submissions"):
        course.take_in({"readme.txt": b"hello"})
    (course.root / "cut.zip").write_bytes(course.zipped({"a/hw1.ipynb": course.work()})[:-30])
    with pytest.raises(IntakeError, match="download did not finish"):
        course.take_in_from(course.root / "cut.zip")
    monkeypatch.setattr(files, "MAX_FILES", 2)
    with pytest.raises(IntakeError, match="more than 2 files"):
        course.take_in(dict.fromkeys(["a/1", "a/2", "a/3"], b""))
    (course.root / "release/hw1/hw1.ipynb").unlink()
    with pytest.raises(IntakeError, match="oddslab release hw1"):
        course.take_in({})


def test_another_homeworks_download_is_refused_but_a_few_wrong_files_are_not(course):
    wrong = {f"{name}/a.ipynb": course.work(homework="hw2") for name in ("ada", "bo", "cy")}
    with pytest.raises(IntakeError, match="seems to be the download for hw2"):
        course.take_in(wrong)
    assert len(course.take_in(wrong | {"di/a.ipynb": course.work()}).submissions) == 4


def test_a_loose_notebook_with_the_handouts_name_goes_by_the_id_typed_in_it(course):
    work = course.work().replace(b'student_id = \\"\\"', b"student_id = 'Ada'")
    for name in ("hw1", "HW1 (2)", "Copy of hw1", "bo", "hw1_2"):
        [submission] = course.take_in({f"{name}.ipynb": work}).submissions
        assert submission.student == (name if name in ("bo", "hw1_2") else "hw1-ada")
