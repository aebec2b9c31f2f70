import re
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


def test_a_mistake_is_named_without_giving_the_answer(lesson, said):
    lesson.check("obesity_or", 1.2729)
    text = said()
    assert "compared risks, and not odds" in text and "1.46" not in text


def test_hints_come_one_at_a_time_and_then_point_to_the_solution(lesson, said):
    for expected in ("Hint 1 of", "Hint 2 of", 'lesson.solution("obesity_or")'):
        lesson.hint("obesity_or")
        assert expected in said()
    lesson.solution("obesity_or")
    assert "odds_women = 1253 / 1803" in said()


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["obesty_or", 1], 'mean `"obesity_or"`'),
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
    assert b"first try: 2" in shown.stdout
    lesson.check("cd4_or", 1.79)
    lesson.check("obesity_or", 5)
    ol.lesson(2).progress()
    assert "first try: 3" in said()


def test_damaged_progress_costs_only_the_damaged_lines(lesson, said, tmp_path):
    lesson.check("obesity_or", 1.46)
    (own,) = (tmp_path / progress.FOLDER).iterdir()
    own.write_bytes(own.read_bytes() + b'\n[1]\nnull\n\xff\x00\n{"time": 1.0, "less')
    (tmp_path / progress.FOLDER / "folder.jsonl").mkdir()
    lesson.check("obesity_rr", 1.27)
    lesson.progress()
    assert "first try: 2" in said()


def test_progress_that_cannot_be_saved_still_counts(lesson, said, tmp_path):
    (tmp_path / progress.FOLDER).write_text("a file where the folder should be")
    lesson.check("obesity_or", 1.46)
    lesson.progress()
    assert "first try: 1" in said()


def test_a_choice_found_by_trying_each_letter_is_not_known(lesson, said):
    for letter in "abc":
        lesson.check("where_or_falls", letter)
    lesson.progress()
    text = said()
    assert "first try: 0" in text and re.search(r"not yet known: Task \d+ \(`where_or_falls", text)


def test_a_check_unfolds_its_hints_and_links_to_the_section(lesson, monkeypatch):
    shown = []
    monkeypatch.setattr("oddslab.tutor.notices.display", lambda n: shown.append(n._repr_html_()))
    lesson.check("obesity_or", 1.2729)
    lesson.check("missed_probability", 0.6)
    lesson.check("where_or_falls", "")
    lesson.check("obesity_or", 987.654321)
    here, elsewhere, untouched, unrecognised = shown
    assert "Read again" in unrecognised
    assert 'href="#' in here and 'href="01_three_ways_to_state_a_chance.ipynb#' in elsewhere
    assert "Show a hint" in here and "Show another hint" in untouched


def test_a_task_is_found_by_its_number_or_by_being_the_one_in_hand(lesson, said):
    lesson.hint("obesity_or")
    number = int(re.search(r"Task (\d+)", said())[1])
    lesson.check("obesity_or", 5)
    for arguments in ([], [number], [f"Task {number}"], [f"{number}"], ["Obesity_OR"]):
        lesson.solution(*arguments)
        assert f"solution for Task {number} (obesity_or)" in said()
    for muddled in ([], ..., 1.46, 99, "c", ""):
        lesson.solution(muddled)
        assert "Which task is this?" in said()


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("where_or_falls = c", 'Write `"c"`'),
        ('obesity_sentence = {"direction": higher}', 'Write `"higher"`'),
        ('obesity_sentence = {"claim": association only}', "quotes and commas"),
        ("where_or_falls = “c”", "straight quotes"),
        ("obesity_or = odds_woman / 2", "Run All"),
        ("odds_men = ...\nobesity_or = 2 / odds_men", "still `...`"),
    ],
)
def test_a_beginners_error_is_explained(cell, code, advice):
    cell("ol.lesson(2); lesson = ol.lesson(2)")
    assert cell(code).count(advice) == 1


def test_read_again_never_points_ahead_of_the_task(tmp_path, monkeypatch, said):
    monkeypatch.chdir(tmp_path)
    ol.lesson(1).check("college_without", 1253 - 147)  # Another group's count.
    assert "Read again: “Start by counting”, in this lesson" in said()
