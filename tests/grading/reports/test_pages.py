from dataclasses import replace
from datetime import timedelta

import nbformat
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from msgspec import structs

from oddslab.grading.marking.saved import Line
from oddslab.grading.reports.feedback import feedback_notebook, feedback_page
from oddslab.grading.reports.report import common_slips, report_page, spread_of_marks
from oddslab.grading.reports.results import QuestionResult, StudentResult
from oddslab.grading.reports.work import Work
from oddslab.grading.store.editions import Item
from oddslab.grading.store.gradings import Answer, Doubt, Slip
from oddslab.grading.store.students import Student

INVERTED = Slip(
    "or-inverted", "swapped the groups", "Who is first?", "Lesson 2, “Which way round?”"
)
RISKS = Slip("or-is-rr", "divided risks", "What is below the line?", "Lesson 3")


def question(name, answer, marks, *, points=2, number=1, prompt="What?", **fields):
    item = Item(name, number, name, points, prompt, by_hand=not answer.outcome)
    return QuestionResult(item, answer, marks, **fields)


def slipped(slip, name="ratio"):
    message = f"It looks as if you {slip.did}."
    answer = Answer("0.68", 0, "", "mistake", message, (slip,), slip.reading, right="1.4706")
    return question(name, answer, 0)


RIGHT = question("odds", Answer("0.69", 1, outcome="right"), 2)
SWAPPED = slipped(INVERTED)
UNMARKED = question("essay", Answer("Because.", None), None, points=3, number=2)


def result(student_id, *questions, **fields):
    out_of = sum(question.item.points for question in questions)
    return StudentResult(Student(student_id), out_of, questions, **fields)


def feedback_cell(*arguments):
    [cell] = nbformat.reads(feedback_notebook(*arguments), as_version=4).cells
    return MarkdownIt("commonmark", {"html": True}).render(cell.source)


def report(*results, notes=()):
    return "".join(report_page("hw1", results, lambda _: Work(), warnings=notes, notes=notes))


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
    assert "1.47" not in page
    assert "Worked solution" not in page
    solved = render("hw1", result("ada", SWAPPED), {"ratio": "`a * d / (b * c)`"})
    assert "Worked solution a * d / (b * c)" in text(solved)


def test_a_mark_that_is_not_known_is_not_shown_as_one():
    page = text(feedback_page("hw1", result("ada", RIGHT, SWAPPED, UNMARKED)))
    assert "not final: 1 answer still to be marked. So far you have 2 out of 4." in page
    failed = StudentResult(Student("bo"), 7, problem="It is a PDF.")
    page = text(feedback_page("hw1", failed))
    assert "It is a PDF." in page
    assert "out of" not in page
    assert failed.score is None


def test_lateness_and_its_penalty_are_stated():
    student = Student("ada", late=True, late_by=(timedelta(days=1, hours=3, minutes=5),) * 2)
    late = replace(result("ada", RIGHT), student=student, penalty=0.5)
    assert "1 day 3 hours late, which costs 0.5 marks" in text(feedback_page("hw1", late))


def test_a_mistake_that_the_marker_overruled_is_neither_shown_nor_counted():
    overruled = result("ada", replace(SWAPPED, marks=2, is_marked_by_hand=True))
    page = text(feedback_page("hw1", overruled))
    assert "swapped" not in page
    assert "A marker changed this mark. Automatic marking gave it 0." in page
    assert (common_slips([overruled]), spread_of_marks([overruled]).scores) == ([], [2])


def test_a_slip_that_may_be_the_computers_is_not_put_to_the_student():
    answer = structs.replace(SWAPPED.answer, doubt=Doubt("A line was skipped"))
    held = result("ada", replace(SWAPPED, answer=answer, marks=None))
    page = text(feedback_page("hw1", held))
    assert ("swapped" in page, "may have worked on your computer" in page) == (False, True)
    assert common_slips([held]) == []


def test_a_prompt_keeps_the_handouts_number_and_its_formulas_are_drawn():
    prompt = r"From $5 to $6, is it $\frac{a}{b}$?"
    page = feedback_page(
        "hw1", result("ada", question("q", RIGHT.answer, 2, number=4, prompt=prompt))
    )
    assert text(page).count("Question 4") == 1
    assert "From $5 to $6" in page
    assert "<mfrac>" in page


def test_a_students_text_stays_text():
    markup = '<script>alert(1)</script><img src=x>\n\n````\n\n"><b id=x> ![a](b) [c](d) <http://e>'
    typed = question("q", Answer(markup, 0, "", "wrong form", markup), 0, comment=markup)
    ada = result("ada", typed, notes=(markup,), student_notes=(markup,))
    ada = replace(ada, student=Student("ada", name=markup))
    for html in (feedback_page("hw1", ada), feedback_cell("hw1", ada), report(ada, notes=[markup])):
        page = BeautifulSoup(html, "html.parser")
        assert not page.select("link, [src], #x")
        assert not [script for script in page.select("script") if "a.file" not in script.text]
        ours = {"#q1", "#students", "#work-ada", "feedback/ada.html"}
        assert {link["href"] for link in page.select("a")} <= ours
        assert "<script>alert(1)</script>" in page.get_text()


@pytest.mark.parametrize("render", [feedback_page, feedback_cell])
def test_markdown_and_maths_in_an_answer_or_a_comment_are_drawn_and_safe(render):
    unsafe = r"<img src=x> [a](b) $\href{javascript:c}{d}$ $\text{<i id=x>}$ \(\href{e}{f}\)"
    typed = rf"**Odds** of $\frac{{a}}{{b}} < 1$, for $5 or $6. {unsafe}"
    essay = question("essay", Answer(typed, None), 1, comment=f"{typed}\nNext line.")
    page = BeautifulSoup(render("hw1", result("ada", essay)), "html.parser")
    assert [bold.text for bold in page.select("strong")].count("Odds") == 2
    assert len(page.select("mfrac")) == 2 or page.text.count(r"$\frac{a}{b} \lt 1$") == 2
    assert (page.text.count("for $5 or $6"), len(page.select("br"))) == (2, 1)
    assert not page.select("img, #x, [href]:not([href='#q1'])")
    if render is feedback_cell:  # MathJax finds no command that is cut off from its backslash.
        assert not page.find(string=lambda piece: "\\href" in piece)


@pytest.mark.parametrize("render", [feedback_page, feedback_cell])
def test_the_rubric_is_shown_once_a_person_has_marked_the_answer(render):
    def shown(marks, credit=None, **fields):
        answer = Answer("Because.", credit, rubric={"Risks": 1, "Cause": 2})
        by_hand = {"is_marked_by_hand": marks is not None and credit is None}
        essay = question("essay", answer, marks, points=3, **by_hand, **fields)
        return text(render("hw1", result("ada", essay))).replace(":", "")

    assert "Risks" not in shown(None) + shown(0, credit=0) + shown(2, comment="Say more.")
    ticked = shown(1, ticks=(Line("Risks", 1, 0), Line("Cause", 2, 1)))
    assert ("Missing Risks" in ticked, "Partly met Cause" in ticked) == (True, True)
    assert "Missing Cause" in shown(0)
    assert "What the marker looked for Risks (1) Cause (2)" in shown(2)
    assert "3 / 3, and 2 extra" in shown(5, extra=2)


def test_the_report_has_each_value_the_right_one_and_any_doubt_with_its_line_as_code():
    answer = structs.replace(SWAPPED.answer, doubt=Doubt("`x.to_csv(y)` failed", "1.47", 1))
    held = result("ada", replace(SWAPPED, answer=answer, marks=None), holds=("See `a < b`.",))
    page = BeautifulSoup(report(held), "html.parser")
    work = page.select_one(page.find("a", string="ada")["href"])
    assert "answer 0.68 The right one 1.4706 Why It looks as if you swapped" in text(str(work))
    assert "Saved answer 1.47, which would earn 2" in text(str(work))
    assert {"x.to_csv(y)", "a < b"} <= {code.text for code in work.select("code")}


def test_routine_notes_come_after_what_needs_attention():
    page = "".join(report_page("hw1", [result("ada", RIGHT)], lambda _: Work(), notes=["As ever."]))
    assert page.index("Every submission is graded") < page.index("Notes<") < page.index("As ever.")


def test_the_report_starts_with_what_needs_attention():
    fault = question("odds", Answer("", None, "", "our fault", "The key raised."), None)
    page = text(
        report(
            result("ada", RIGHT, UNMARKED),
            result("bo", fault, UNMARKED, holds=("Shares an id.",)),
            StudentResult(Student("cy"), 5, problem="It is a PDF."),
            StudentResult(Student("di"), 5),
        )
    )
    attention = page[: page.index("The spread of marks")]
    for expected in ("key to odds failed for 1 student", "2 answers to question 2", "nothing di"):
        assert expected in attention
    assert "cy It is a PDF." in attention
    assert "bo Shares an id." in attention


def test_the_report_copes_with_a_perfect_class_and_with_no_marks():
    assert "Every submission is graded" in report(result("ada", RIGHT))
    assert "spread of marks" not in report(StudentResult(Student("cy"), 5, problem="A PDF."))


def test_the_spread_leaves_out_unknown_marks_and_never_mixes_two_scales():
    marked = result("ada", RIGHT, SWAPPED, replace(UNMARKED, marks=3))
    missing = StudentResult(Student("di"), 7)
    final = spread_of_marks([marked, missing])
    assert (final.scores, final.out_of) == ([5], 7)
    early = spread_of_marks([marked, result("bo", RIGHT, replace(SWAPPED, marks=1.5), UNMARKED)])
    assert (early.is_final, early.bars) == (False, {"0": 0, "1": 0, "2": 1, "3": 1, "4": 0})


def test_difficulty_and_mistakes_are_counted_by_student():
    risks = slipped(RISKS)
    results = [
        result("ada", SWAPPED, slipped(INVERTED, "again")),
        result("bo", risks),
        result("cy", risks),
        result("di", question("ratio", RIGHT.answer, 2)),
    ]
    counts = [(common.slip, common.students) for common in common_slips(results)]
    assert counts == [(RISKS, 2), (INVERTED, 1)]
    assert "1 ratio ✓ 1 ✕ 3 25%" in text(report(*results))


def test_answers_waiting_to_be_marked_bury_no_hold_and_are_not_called_hard():
    waiting = [result(name, UNMARKED, notes=("Repaired.",)) for name in ("ada", "bo")]
    blank = result("cy", replace(UNMARKED, marks=0))
    page = text(report(*waiting, blank))
    assert "ada" not in page[: page.index("The spread of marks")]
    assert "0%" not in page
