"""What must hold for every lesson and homework. A new master is covered without a change here."""

import copy
import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import unquote

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from oddslab.authoring.audit import audit
from oddslab.authoring.handouts import build_homework
from oddslab.authoring.lessons import build_lesson, lesson_text
from oddslab.authoring.tasks import clear_solutions
from oddslab.content import AUTOGRADER, LESSONS
from oddslab.tutor import progress
from oddslab.tutor.handout import ANSWER_MIME
from oddslab.tutor.keys import load_key
from oddslab.tutor.masters import read_master, read_outline, split_solution
from oddslab.tutor.questions import Question, Sentence, Written
from oddslab.tutor.syllabus import anchor, key_path, lesson_masters, page_masters
from oddslab.tutor.verdicts import Outcome

SEED = "tests"
LESSON_MASTERS = list(lesson_masters().values())
HOMEWORK_MASTERS = sorted(AUTOGRADER.glob("masters/*.md"))

# Decimals, percentages and thousands. Small whole numbers are mostly not results.
FIGURE = re.compile(r"(?<![\w.,])(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?%?|\d+\.\d+%?|\d+%)")
HOLD = """
def hold(figures, given=()):
    import json
    print(json.dumps([{text: float(value) for text, value in figures.items()}, list(given)]))
"""


@dataclass
class Built:
    master: Path
    solved: nbformat.NotebookNode
    questions: dict

    @property
    def checked(self):
        return {name: q for name, q in self.questions.items() if isinstance(q, Question)}


def homework_key(master):
    return load_key(AUTOGRADER / "keys" / f"{master.stem}.py")


@cache
def build(master):
    if master in LESSON_MASTERS:
        return Built(master, build_lesson(master), load_key(key_path(master)).questions())
    key = homework_key(master)
    return Built(master, build_homework(master, key, SEED), key.questions_for("", SEED))


def over(masters):
    return pytest.mark.parametrize("master", masters, ids=lambda master: master.stem)


def right_answers(built, outputs, folder):
    if built.master in LESSON_MASTERS:
        return progress.solved(folder, int(built.master.name[:2]))
    reports = [o.data[ANSWER_MIME] for o in outputs if ANSWER_MIME in o.get("data", {})]
    assert [report["name"] for report in reports] == list(built.checked)
    return {
        report["name"]
        for report in reports
        if built.questions[report["name"]].judge(report.get("answer", ...)).credit == 1
    }


@over(LESSON_MASTERS + HOMEWORK_MASTERS)
class TestEveryNotebook:
    def test_untouched_it_runs_to_the_end_and_scores_nothing(self, master, tmp_path, run):
        built = build(master)
        outputs = run(clear_solutions(built.solved), tmp_path, draw=False)  # The next test draws.
        assert right_answers(built, outputs, tmp_path) == set()
        shown = [output.get("data", {}).get("text/plain", "") for output in outputs]
        assert sum("Not answered yet" in text for text in shown) == len(built.checked)

    def test_its_solutions_pass_every_check_and_give_the_figures_in_its_prose(
        self, master, tmp_path, run
    ):
        built = build(master)
        cells = read_master(master).cells
        holds = [cell.source for cell in cells if cell.metadata.get("holds")]
        prose = " ".join(cell.source for cell in cells if cell.cell_type == "markdown")
        notebook = copy.deepcopy(built.solved)
        notebook.cells.append(new_code_cell(HOLD + "".join(holds or ["hold({})"])))
        outputs = run(notebook, tmp_path)
        assert right_answers(built, outputs, tmp_path) == set(built.checked)
        if master in LESSON_MASTERS:
            code = [cell for cell in notebook.cells if cell.cell_type == "code"]
            drawing = [code[o.cell] for o in outputs if "image/png" in o.get("data", {})]
            assert drawing and [c.source for c in drawing if not c.metadata.get("alt")] == []
        else:
            (checklist,) = [str(o.data) for o in outputs if "hand in the" in str(o.get("data"))]
            assert not re.search("△ [^N]|✗|○", checklist), "only the id may be missing"

        figures, given = json.loads([o.text for o in outputs if "text" in o][-1])
        prose = re.sub(r"`[^`]*`|\]\([^)]*\)", "", prose).replace("{,}", ",").replace("\\%", "%")
        held = {text.lstrip("-") for text in [*figures, *given]}
        assert set(FIGURE.findall(prose)) - held == set(), "in the prose, but not in hold(...)"
        assert [text for text in held if text not in prose] == [], "held, but not in the prose"
        for text, value in figures.items():
            digits = text.replace(",", "").removesuffix("%")
            scaled = value * 100 if text.endswith("%") else value
            half_unit = 0.5 * 10 ** -len(digits.partition(".")[2])
            assert abs(scaled - float(digits)) <= half_unit * (1 + 1e-9), f"{text} is {scaled}"

    def test_each_listed_mistake_is_rejected_with_its_own_message(self, master):
        for name, question in build(master).checked.items():
            assert question.judge(question.right_answer()).outcome == Outcome.RIGHT, name
            assert question.wrong_answers(), f"{name} recognises no mistake"
            for mistake, answer in question.wrong_answers():
                verdict = question.judge(answer)
                assert verdict.mistake == mistake, (name, mistake.id)
                assert verdict.credit <= 1 - 1 / len(question.parts()) + 1e-9, (name, mistake.id)
                assert mistake.nudge in verdict.message

    def test_the_students_copy_holds_no_solution(self, master):
        built = build(master)
        student = clear_solutions(built.solved)
        assert "SOLUTION" not in nbformat.writes(student)
        assert "hold(" not in nbformat.writes(student)
        assert not any(cell.get("outputs") for cell in student.cells)
        text = "\n".join(cell.source for cell in student.cells)
        for cell in read_master(master).cells:
            if name := cell.metadata.get("task"):
                assert split_solution(cell.source.strip())[1] not in text, name
        for question in built.questions.values():
            for secret in question.rubric if isinstance(question, Written) else [question.working]:
                assert not secret or secret not in text


@over(LESSON_MASTERS + page_masters())
def test_the_built_notebook_is_not_stale(master):
    built = LESSONS / f"{master.stem}.ipynb"
    assert built.read_text(encoding="utf-8") == lesson_text(master), "Run: oddslab build"


def test_the_start_page_runs_and_every_link_leads_to_a_notebook(tmp_path, run):
    outputs = run(nbformat.read(LESSONS / "00_start_here.ipynb", as_version=4), tmp_path)
    texts = [str(outputs), *(path.read_text("utf-8") for path in LESSONS.glob("*.ipynb"))]
    linked = {name for text in texts for name in re.findall(r"\]\((\w+\.ipynb)\)", text)}
    assert linked | {"00_start_here.ipynb"} == {path.name for path in LESSONS.glob("*.ipynb")}


@pytest.mark.parametrize("page", ["glossary", "formulas"])
def test_lessons_and_reference_pages_link_both_ways(page):
    text = lesson_text(LESSONS / "source" / f"{page}.md")
    assert "| [7](07_continuous_predictor.ipynb) |" in text and "(00_start_here.ipynb)" in text
    for master in LESSON_MASTERS:
        assert f"({page}.ipynb)" in build(master).solved.cells[0].source


@over(LESSON_MASTERS + page_masters())
def test_a_link_to_a_section_finds_its_heading(master):
    links = re.findall(r"\]\((?:(\w+)\.ipynb)?(#[^)]*)\)", master.read_text("utf-8"))
    for stem, section in links:
        text = master.with_stem(stem or master.stem).read_text("utf-8")
        headings = re.findall(r"^#+ (.+)$", text, flags=re.MULTILINE)
        assert unquote(section) in [unquote(anchor(heading)) for heading in headings]


@over(LESSON_MASTERS)
def test_a_lesson_has_its_explorer_and_enough_tasks_and_hints(master):
    built = build(master)
    assert 10 <= len(built.checked) <= 24
    assert [name for name, q in built.checked.items() if not 2 <= len(q.hints) <= 3] == []
    assert [name for name, q in built.checked.items() if not q.working] == []
    unchecked = read_outline(master).solutions.keys() - built.checked.keys()
    hints = load_key(key_path(master)).namespace.get("HINTS", {})
    assert {name for name, steps in hints.items() if 2 <= len(steps) <= 3} == unchecked
    assert sum("lesson.explore()" in cell.source for cell in built.solved.cells) == 1


@over(HOMEWORK_MASTERS)
def test_a_homework_has_its_parts_and_is_well_posed_for_other_students(master):
    built = build(master)
    assert 8 <= len(built.checked) <= 14
    assert any(isinstance(question, Sentence) for question in built.questions.values())
    assert len(built.questions) - len(built.checked) == 1, "one written answer"
    assert audit(built.solved, homework_key(master), SEED, ["ada", "bo", "cy"]) == []
