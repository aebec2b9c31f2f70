from dataclasses import replace
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from oddslab.grading.pages.feedback import feedback_markdown, feedback_page
from oddslab.grading.pages.report import common_mistakes, report_page, spread_of_marks
from oddslab.grading.results import QuestionResult, Status, Student, StudentResult
from oddslab.tutor.mistakes import Mistake
from oddslab.tutor.verdicts import Outcome, Verdict

INVERTED = Mistake("or-inverted", "swapped the groups", "Who is first?", 2, "Which way round?")
RISKS = Mistake("or-is-rr", "divided risks", "What is below the line?", 3)
RIGHT = QuestionResult("odds", "The odds?", 2, 2, "0.69", Verdict(Outcome.RIGHT))
SWAPPED = QuestionResult("ratio", "The ratio?", 2, 0, "0.68", Verdict.for_mistake(INVERTED))
UNMARKED = QuestionResult("essay", "Explain.", 3, None, "Because.")


def result(student_id, *questions, **fields):
    marks = [question.marks for question in questions]
    auto = sum(question.marks or 0 for question in questions if question.verdict)
    status, score = (Status.NEEDS_MARKING, None) if None in marks else (Status.GRADED, sum(marks))
    out_of = sum(question.points for question in questions)
    return StudentResult(Student(student_id), status, out_of, auto, score, questions, **fields)


def feedback_cell(homework, result):
    return MarkdownIt("commonmark", {"html": True}).render(feedback_markdown(homework, result))


def report(*results, notes=()):
    return report_page("hw1", results, notes=notes, files={})


def text(html):
    return " ".join(BeautifulSoup(html, "html.parser").get_text(" ").split())


@pytest.mark.parametrize("render", [feedback_page, feedback_cell])
def test_feedback_has_marks_answer_mistake_reading_and_comment_but_no_private_note(render):
    essay = replace(UNMARKED, marks=1.5, comment="Give both risks.")
    page = text(render("hw1", result("ada", RIGHT, SWAPPED, essay, notes=("Same id as Bo.",))))
    for expected in ("3.5 out of 7", "0.68", "swapped the groups", "Lesson 2, “Which way round?”"):
        assert expected in page
    assert "Give both risks." in page
    assert "Same id" not in page
    assert "Worked solution" not in page
    solved = result("ada", replace(SWAPPED, solution="`a * d / (b * c)`"))
    assert "Worked solution a * d / (b * c)" in text(render("hw1", solved))


def test_a_mark_that_is_not_known_is_not_shown_as_one():
    page = text(feedback_page("hw1", result("ada", RIGHT, SWAPPED, UNMARKED)))
    assert "not final: 1 answer still to be marked. So far you have 2 out of 4." in page
    failed = StudentResult(Student("bo"), Status.NOT_GRADED, 7, student_notes=("It is a PDF.",))
    page = text(feedback_page("hw1", failed))
    assert "It is a PDF." in page
    assert "out of" not in page
    with pytest.raises(ValueError, match="exactly when it is graded"):
        replace(failed, score=0)


def test_lateness_and_its_penalty_are_stated():
    student = Student("ada", late=True, late_by=timedelta(days=1, hours=3, minutes=5))
    late = replace(result("ada", RIGHT), student=student, score=1.5, penalty=0.5)
    assert "1 day 3 hours late, which costs 0.5 marks" in text(feedback_page("hw1", late))


def test_a_mistake_that_the_marker_overruled_is_neither_shown_nor_counted():
    overruled = result("ada", replace(SWAPPED, marks=2))
    assert "swapped" not in text(feedback_page("hw1", overruled))
    assert common_mistakes([overruled]) == []


def test_a_prompt_keeps_the_handouts_number_and_its_formulas_are_drawn():
    prompt = r"**Question 4** (2 points). From $5 to $6, is it $\frac{a}{b}$?"
    page = feedback_page("hw1", result("ada", replace(RIGHT, prompt=prompt)))
    assert text(page).count("Question 4") == 1
    assert "From $5 to $6" in page
    assert "<mfrac>" in page


def test_a_students_text_stays_text():
    markup = '<script>alert(1)</script><img src=x>\n\n````\n\n"><b id=x> ![a](b) [c](d) <http://e>'
    question = QuestionResult("q", "Q?", 1, 0, markup, Verdict(Outcome.WRONG_FORM, markup), markup)
    ada = result("ada", question, notes=(markup,), student_notes=(markup,))
    ada = replace(ada, student=Student("ada", name=markup))
    for html in (feedback_page("hw1", ada), feedback_cell("hw1", ada), report(ada, notes=[markup])):
        page = BeautifulSoup(html, "html.parser")
        assert not page.select("script, link, [src], #x")
        assert {link["href"] for link in page.select("a")} <= {"#q1", "feedback/ada.html"}
        assert "<script>alert(1)</script>" in page.get_text()


def test_the_report_starts_with_what_needs_attention():
    fault = replace(RIGHT, marks=None, verdict=Verdict(Outcome.OUR_FAULT, "The key raised."))
    page = text(
        report(
            result("ada", RIGHT, UNMARKED),
            result("bo", fault, UNMARKED, notes=("Shares an id.",)),
            StudentResult(Student("cy"), Status.NOT_GRADED, 5, notes=("It is a PDF.",)),
            StudentResult(Student("di"), Status.MISSING, 5),
        )
    )
    attention = page[: page.index("The spread of marks")]
    for expected in ("key to odds failed for 1 student", "2 answers to question 2", "nothing di"):
        assert expected in attention
    assert "cy It is a PDF." in attention
    assert "bo Shares an id." in attention


def test_the_report_copes_with_a_perfect_class_and_with_no_marks():
    assert "Every submission is graded" in report(result("ada", RIGHT))
    assert "spread of marks" not in report(StudentResult(Student("cy"), Status.NOT_GRADED, 5))


def test_the_spread_leaves_out_unknown_marks_and_never_mixes_two_scales():
    marked = result("ada", RIGHT, SWAPPED, replace(UNMARKED, marks=3))
    missing = StudentResult(Student("di"), Status.MISSING, 7)
    final = spread_of_marks([marked, missing])
    assert (final.scores, final.out_of) == ([5], 7)
    early = spread_of_marks([marked, result("bo", RIGHT, replace(SWAPPED, marks=1.5), UNMARKED)])
    assert (early.is_final, early.bars) == (False, {"0": 0, "1": 0, "2": 1, "3": 1, "4": 0})


def test_difficulty_and_mistakes_are_counted_by_student():
    risks = replace(SWAPPED, verdict=Verdict.for_mistake(RISKS))
    results = [
        result("ada", SWAPPED, replace(SWAPPED, name="again")),
        result("bo", risks),
        result("cy", risks),
        result("di", replace(RIGHT, name="ratio")),
    ]
    counts = [(common.mistake, common.students) for common in common_mistakes(results)]
    assert counts == [(RISKS, 2), (INVERTED, 1)]
    assert "1 ratio ✓ 1 ✕ 3 25%" in text(report(*results))


def test_answers_waiting_to_be_marked_bury_no_hold_and_are_not_called_hard():
    waiting = [result(name, UNMARKED, notes=("To mark: essay.",)) for name in ("ada", "bo")]
    blank = result("cy", replace(UNMARKED, marks=0))
    page = text(report(*waiting, blank))
    assert "ada" not in page[: page.index("The spread of marks")]
    assert "0%" not in page
