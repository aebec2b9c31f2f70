import json
import re
import subprocess
import sys

import pytest

import oddslab as ol
from oddslab.content import LESSONS
from oddslab.tutor import lesson as lesson_module
from oddslab.tutor import progress
from oddslab.tutor.notices import Notice
from oddslab.tutor.syllabus import lesson_masters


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
    for spelling in ("task{}", "Task {}:", "#{}", "question {}", "0{}", "[{}]", "{}.0"):
        lesson.hint(spelling.format(number))
        assert f"for Task {number} (obesity_or)" in said()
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
        ('obesity_sentence = {"reference": women}', "choice between quotes"),
        ('obesity_sentence = {direction: "higher"}', 'like `"direction":`'),
        ('x = foo\nwhere_or_falls = "c"', "know the name foo"),
        ("odds_men = 1\nobesity_or = 2 / Odds_men", "one called `odds_men`"),
        ("obesity_or = −1.75", "short minus sign"),
        ('obesity_sentence = {"size": 3 × 4}', "type `*`"),
        ('pd.Series({"Female": 1})["Women"]', "copy the label exactly"),
        ('import patsy\npatsy.dmatrix("Sex", {"sex": [0, 1]})', "isn't a column"),
        ("obesity_or = ln(2)", "`np.log`"),
        ("import numpy as np\nobesity_or = np.ln(2)", "`np.log`"),
        ("x = 1\n obesity_or = 2", "Delete the spaces"),
        *[
            (f"obesity_or = {typed}", "`**` for a power")
            for typed in (
                "41%",
                "3 x 4",
                "2.5 ^ 2",
                "(3 / 4",
                "...1.46",
                "1,046 / 2",
                "float(2)(3)",
            )
        ],
        *[
            (call, "`lesson.hint(5)`")
            for call in (
                *("hint(5)", "solution([])", "lesson.hints()", "lesson.hint[5]", "ol.hint(5)"),
                *("lesson.hint(Task 5)", "lesson.hint(task=5)", 'lesson.check("cd4_or", 1, 79)'),
            )
        ],
        *[
            (call, '`problem = ol.practice("interaction")`')
            for call in ("ol.practise()", "ol.practice(odds)", "problem.check(3)", "practice()")
        ],
        ("lesson.hint", "put `()` after `hint`"),
        ('lesson.check("obesity_or")', "Give it after the name"),
        ("obesity_or = 2\nlesson.hint(obesity_or)", "(obesity_or)\n1."),
        ("obesity_or = 1.46\nlesson.check(obesity_or)", "✓ Right"),
        ("obesity_or = ...\nlesson.check(obesity_or, 1.46)", "✓ Right"),
    ],
)
def test_a_beginners_error_is_explained(cell, code, advice):
    cell("ol.lesson(2); lesson = ol.lesson(2)")
    assert cell(code).count(advice) == 1


@pytest.mark.parametrize("code", ['lesson.check("cd4_or", 1 / 0)', 'hint = int("x")', "len"])
def test_other_errors_get_no_advice_that_would_mislead(cell, code):
    cell("lesson = ol.lesson(2)")
    assert "△" not in cell(code)


def test_the_task_in_hand_may_have_failed_before_its_check_or_have_none(cell):
    cell("lesson = ol.lesson(2)")
    cell('cd4_or = 1 / 0\nlesson.check("cd4_or", cd4_or)')
    assert "(cd4_or)" in cell("lesson.hint()")
    cell('lesson.check("odds_chart")')
    assert "(odds_chart)" in cell("lesson.solution()")


def test_validate_passes_a_lesson_only_when_its_answers_are_right(lesson, capsys, monkeypatch):
    def complaint():
        lesson.progress()
        return capsys.readouterr().err

    assert not complaint()
    monkeypatch.setenv("NBGRADER_EXECUTION", "validate")
    assert "no right answer yet: 1, 2, 3," in complaint()
    for name, question in lesson._questions.items():
        lesson.check(name, question.right_answer())
    assert not complaint()
    lesson.check("obesity_or", 5)  # It was right before, but the notebook's answer is what counts.
    assert "no right answer yet: 6." in complaint()


def test_validate_looks_at_each_lessons_last_cell_of_code():
    for master in lesson_masters().values():
        cells = json.loads((LESSONS / f"{master.stem}.ipynb").read_bytes())["cells"]
        last = [cell for cell in cells if cell["cell_type"] == "code"][-1]
        assert last["metadata"]["nbgrader"]["grade"] and last["source"] == ["lesson.progress()"]


def test_read_again_never_points_ahead_of_the_task(tmp_path, monkeypatch, said):
    monkeypatch.chdir(tmp_path)
    ol.lesson(1).check("college_without", 1253 - 147)  # Another group's count.
    assert "Read again: “Start by counting”, in this lesson" in said()
