"""Practice as a learner meets it: which problem an answer belongs to, and when a skill is known."""

import random
import time

import pytest

import oddslab as ol
from oddslab.tutor import mastery, progress
from oddslab.tutor.picking import lesson_of, pick_problem
from oddslab.tutor.practice import Practice
from oddslab.tutor.problems import abstracts, adjustment, interval, odds
from oddslab.tutor.skills import SKILLS

DAY = 86_400


@pytest.fixture(autouse=True)
def wait(tmp_path, monkeypatch):
    """Moves the clocks on by some seconds, from noon."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Practice, "_shown", [])
    now = [time.mktime((2026, 3, 2, 12, 0, 0, 0, 0, -1))]
    monkeypatch.setattr(time, "time", lambda: now[0])
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    return lambda seconds: now.__setitem__(0, now[0] + seconds)


def fresh(seed, maker=odds.from_percentage):
    return Practice(SKILLS[0], maker(random.Random(seed)))


def solve(problem):
    problem.check(problem._question.right_answer())


def level(folder):
    return mastery.standings(progress.attempts(folder))["1a"].level.name


def test_a_skill_is_known_after_three_first_tries_on_more_than_one_day(tmp_path, said, wait):
    for seed in range(12):
        solve(fresh(seed))
    assert "12 in a row" in said() and level(tmp_path) == "WAITING"
    wait(DAY)
    assert level(tmp_path) == "TO_CONFIRM"
    solve(fresh(20))
    assert "You now know this skill" in said() and level(tmp_path) == "KNOWN"
    ol.course_map()
    assert "Find odds and log-odds: **✓ known**" in said()
    wait(7 * DAY)
    assert level(tmp_path) == "DUE"
    solve(fresh(21))
    wait(13 * DAY)
    assert level(tmp_path) == "KNOWN"
    fresh(22).check(-77)
    assert level(tmp_path) == "WEAK"


def test_trying_each_letter_or_taking_help_or_repeating_a_problem_shows_nothing(tmp_path, wait):
    def by_elimination(seed):
        problem = fresh(seed, adjustment.name_the_role)
        for _, letter in problem._question.wrong_answers():
            problem.check(letter)
            problem.check(letter)
        solve(problem)

    def helped(seed):
        problem = fresh(seed)
        problem.hint() if seed % 2 else problem.solution()
        solve(fresh(seed))

    for way in (by_elimination, helped, lambda seed: solve(fresh(99))):
        for seed in range(4):
            way(seed)
            wait(DAY)
            assert level(tmp_path) in ("WEAK", "LEARNING")


def test_an_unreadable_answer_does_not_use_up_the_first_try(said):
    problem = fresh(1)
    problem.check("I don't know")
    solve(problem)
    assert "1 of 3 in a row" in said()


def test_weak_and_old_skills_come_back_more_than_known_ones():
    def attempt(skill, days_ago, outcome="right"):
        when = time.time() - days_ago * DAY
        return progress.Attempt(when, int(skill[0]), None, outcome, None, skill, f"{skill}{when}")

    attempts = [attempt("1a", days) for days in (41, 40.1, 40)]
    attempts += [attempt(skill, days) for skill in ("1b", "2a") for days in (2, 1.1, 1)]
    attempts += [attempt("2b", 1, "other")]
    picked = [pick_problem(None, attempts, random.Random(seed))[0].id for seed in range(60)]
    assert picked.count("1a") > 15 and picked.count("2b") > 20
    assert picked.count("1a") + picked.count("2b") > 55


def test_practice_favours_a_recent_mistake(said):
    ol.lesson(2).check("reversed_percent", 24.87)
    said()
    for seed in range(40):
        ol.practice(seed=seed)
    # One of the lesson's five makers provokes it, so chance alone would give about 10.
    assert said().count("By how many per cent") > 26


def test_a_problem_has_a_check_hints_and_a_solution(said):
    problem = ol.practice("odds", seed=1)
    assert "problem.check(answer)" in said()
    problem.check(-12345)
    problem.hint()
    problem.solution()
    text = said()
    assert all(part in text for part in ("Not yet", "Hint 1", "answer ="))
    assert ol.practice("odds", seed=1)._id == problem._id


@pytest.mark.parametrize(
    ("topic", "lesson"),
    [
        *[("log transforms", 10), ("Log-odds", 1), ("Tables", 2), ("tabel", 2), ("2×2", 2)],
        *[("odds ratios", 2), ("Lesson 9", 9), (9, 9), ("case-control studies", 12), (15, None)],
        *[("confidence intervals", 5), ("How sure are we?", 5), ("zebras", None), ([], None)],
        *[("lesson9", 9), ("chapter 9", 9), (9.0, 9), ("logistic", 4), ("relative risk", 2)],
        *[("log transformed odds ratios", 10), ("log odds ratio", 4), ("CI", 5), ("adjusting", 8)],
    ],
)
def test_a_topic_is_understood(topic, lesson):
    assert lesson_of(topic) == lesson


def test_an_unknown_topic_gets_the_list_and_no_traceback(said):
    ol.practice("zebras")
    assert '`"interaction"`' in said()


def test_after_a_bare_call_the_problem_on_the_screen_is_the_one_checked(cell, wait):
    cell('problem = ol.practice("odds")')
    cell('ol.practice("log");')
    wait(60)
    assert "✓ Right" in cell("problem.check(problem._question.right_answer())")
    assert cell.variables["problem"].topic == "log"
    cell('other = ol.practice("risk")')
    assert cell.variables["problem"].topic == "log"


def test_an_answer_to_another_problem_is_never_recorded(cell, wait, tmp_path):
    draw, answer = 'problem = ol.practice("odds")', "problem.check(-77)"
    cell(draw)
    assert "before the problem appeared" in cell(answer), "Run All"
    wait(60)
    assert "Not yet" in cell(answer)

    cell(draw)
    Practice._shown.clear()  # As after a restart.
    wait(60)
    assert "the problem before" in cell(answer), "stepping through the page"

    cell(f"{draw}\nright = problem._question.right_answer()")
    cell('ol.practice("risk")')
    wait(60)
    assert "the problem before" in cell("problem.check(right)")

    cell('other = ol.practice("risk")')
    wait(60)
    assert "A newer problem" in cell("problem.check(-5)")
    assert [a.answer for a in progress.attempts(tmp_path)] == ["-77"]


def test_help_that_run_all_asks_for_is_not_given_or_counted(cell, wait, tmp_path):
    cell('problem = ol.practice("odds")')
    assert "No hint yet" in cell("problem.hint()")
    assert "No solution yet" in cell("problem.solution()")
    assert not progress.attempts(tmp_path)
    wait(60)
    assert "Worked solution" in cell("problem.solution()")


def test_a_problem_takes_the_arguments_that_a_lesson_does(said):
    problem = fresh(1, interval.from_a_paper)
    problem.hint(1)
    problem.solution("answer")
    assert "Hint 1" in said()
    problem.check("answer", problem._question.right_answer())
    assert "✓ Right" in said()
    problem = fresh(1, abstracts.add_the_interval)
    problem.check(*problem._question.right_answer())
    assert "✓ Right" in said()
