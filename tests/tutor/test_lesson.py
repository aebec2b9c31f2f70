import subprocess
import sys

import pytest

import oddslab as ol
from oddslab.tutor import lesson as lesson_module
from oddslab.tutor import progress
from oddslab.tutor.notices import Notice


@pytest.fixture
def lesson(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return ol.lesson(2)


@pytest.fixture
def said(capsys):
    """What has been shown since the last call, as plain text."""
    return lambda: capsys.readouterr().out


def test_a_mistake_is_named_without_giving_the_answer(lesson, said):
    lesson.check("obesity_or", 1.2729)
    text = said()
    assert "compared risks, and not odds" in text and "1.46" not in text


def test_hints_come_one_at_a_time_and_then_point_to_the_solution(lesson, said):
    for expected in ("Hint 1 of 2", "Hint 2 of 2", 'lesson.solution("obesity_or")'):
        lesson.hint("obesity_or")
        assert expected in said()
    lesson.solution("obesity_or")
    assert "odds_women = 1253 / 1803" in said()


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["obesity_OR", 1], 'mean `"obesity_or"`'),
        ([1.46], "name first"),
        (["odds_chart"], "check this task yourself"),
    ],
)
def test_a_muddled_call_gets_advice_and_no_traceback(lesson, said, arguments, advice):
    lesson.check(*arguments)
    assert advice in said()


def test_a_fault_in_the_key_is_reported_as_ours(tmp_path, monkeypatch, said):
    (tmp_path / "key.py").write_text("def questions():\n    return {\n 'a': 1 / 0,\n }")
    monkeypatch.setattr(lesson_module, "key_path", lambda master: tmp_path / "key.py")
    ol.lesson(2).check("obesity_or", 1.46)
    text = said()
    assert "it is ours" in text and "key.py, line 3, question 'a'" in text


def test_a_learners_text_stays_text():
    assert "<img" not in Notice("<img>", "<img src=x> ![](x)", "red")._repr_html_()


def test_progress_survives_a_restart_and_is_shared_by_two_notebooks(lesson, said):
    lesson.check("obesity_or", 1.46)
    other = "import oddslab as ol; ol.lesson(2).check('obesity_rr', 1.27); ol.lesson(2).progress()"
    shown = subprocess.run([sys.executable, "-Xutf8", "-c", other], capture_output=True, check=True)
    assert b"2 of 13" in shown.stdout
    lesson.check("cd4_or", 1.79)
    lesson.check("obesity_or", 5)
    ol.lesson(2).progress()
    assert "3 of 13" in said()


def test_damaged_progress_costs_only_the_damaged_lines(lesson, said, tmp_path):
    lesson.check("obesity_or", 1.46)
    (own,) = (tmp_path / progress.FOLDER).iterdir()
    own.write_bytes(own.read_bytes() + b'\n[1]\nnull\n\xff\x00\n{"time": 1.0, "less')
    (tmp_path / progress.FOLDER / "folder.jsonl").mkdir()
    lesson.check("obesity_rr", 1.27)
    lesson.progress()
    assert "2 of 13" in said()


def test_progress_that_cannot_be_saved_still_counts(lesson, said, tmp_path):
    (tmp_path / progress.FOLDER).write_text("a file where the folder should be")
    lesson.check("obesity_or", 1.46)
    lesson.progress()
    assert "1 of 13" in said()


def test_practice_favours_a_recent_mistake(lesson, said):
    lesson.check("reversed_percent", 24.87)
    said()
    for seed in range(40):
        ol.practice(seed=seed)
    # One of the topic's three makers provokes it, so chance alone would give about 13.
    assert said().count("By how many per cent") > 26


def test_a_practice_problem_has_a_check_hints_and_a_solution(lesson, said):
    problem = ol.practice("Tables", seed=1)
    assert "problem.check(answer)" in said()
    problem.check(-12345)
    problem.hint()
    problem.solution()
    text = said()
    assert all(part in text for part in ("Not yet", "Hint 1", "answer ="))
    with pytest.raises(ValueError, match="Choose from: odds, table"):
        ol.practice("tabel")
