"""Files of marks as they reach results/NAME/, and the shares that they come from."""

import json

import pytest

from oddslab.grading.course import Course
from oddslab.grading.marking.saved import heading, read_saved
from oddslab.grading.marking.shares import deal

MARK = {"student": "ada", "question": "essay", "answer": "x", "marker": "Ann", "at": 1, "points": 2}


@pytest.fixture
def course(tmp_path):
    (tmp_path / "results/hw1").mkdir(parents=True)
    return Course(tmp_path, "salt")


def saved(course, /, **changes):
    ours = {"format": "oddslab-marks", "version": 1, "course": heading(course, "hw1")["course"]}
    return json.dumps(ours | {"homework": "hw1", "marks": [MARK]} | changes)


def test_a_file_is_read_under_any_name_and_a_copy_is_kept(course):
    (course.results("hw1") / "from Ann").mkdir()
    (course.results("hw1") / "from Ann/Mine (1).JSON").write_text(saved(course), "utf-8-sig")
    (course.results("hw1") / "._Mine.json").write_bytes(b"\0")
    files, faults = read_saved(course, "hw1")
    assert ([mark.points for mark in files["from Ann/Mine (1).JSON"]], faults) == ([2], [])
    [copy] = (course.records("hw1") / "marks-read").iterdir()
    assert copy.read_text("utf-8-sig") == saved(course)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"homework": "hw2"}, "has marks for hw2. Move it to results/hw2/."),
        ({"course": "0123"}, "another course"),
        ({"version": 2}, "version 2"),
        ({"format": "other"}, "not saved by the marking page"),
        ({"marks": [MARK, MARK | {"points": -1}]}, "damaged"),
        ({"marks": [MARK | {"marker": " "}]}, "no marker's name"),
        ({"marks": [MARK | {"lines": [{"text": "", "points": 3, "earned": 3}]}]}, "don't add up"),
        (None, "truncated"),
    ],
)
def test_a_file_that_does_not_fit_gives_its_cause_and_no_mark(course, changes, cause):
    text = saved(course, **changes) if changes else saved(course)[:-9]
    (course.results("hw1") / "bad.json").write_text(text)
    (course.results("hw1") / "good.json").write_text(saved(course))
    files, [fault] = read_saved(course, "hw1")
    assert (list(files), "“bad.json”" in fault, cause in fault) == (["good.json"], True, True)


def test_shares_are_even_and_remembered_and_late_work_moves_nobody(course):
    students = [f"s{n}" for n in range(14)]
    assert deal(course, "hw1", students[:10], None) == {}
    first = deal(course, "hw1", students[:10], 3)
    later = deal(course, "hw1", students, None)
    assert sorted(map(len, later.values())) == [4, 5, 5]
    assert sorted(s for share in later.values() for s in share) == sorted(students)
    assert all(set(first[n]) < set(later[n]) for n in (1, 2, 3))
    assert deal(course, "hw1", students, 3) == later
    assert deal(course, "hw1", students, 1) == deal(course, "hw1", students, None) == {}
