"""Judge what a notebook reported, outside its process. Nothing in its outputs is trusted."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from nbformat import NotebookNode

from oddslab.grading.course import digest
from oddslab.grading.editions import SETUP, Edition, Item, grade_id
from oddslab.grading.records import Answer, Record
from oddslab.grading.runner import ACCIDENTS
from oddslab.tutor.answers import read_answer
from oddslab.tutor.handout import ANSWER_MIME
from oddslab.tutor.keys import BrokenKeyError, Key
from oddslab.tutor.questions import Question
from oddslab.tutor.samples import normalise_id
from oddslab.tutor.verdicts import Outcome, Verdict

Report = dict[str, Any]

_KEY_FAILED = "This could not be marked automatically. The fault is ours, not yours."
_NOT_ASKED = "This question was added or changed after you got the homework."
_NO_DATA = "Your data could not be drawn when this was graded, so a person will look at it."
_UNREADABLE = (Outcome.NOT_ATTEMPTED, Outcome.WRONG_FORM)


def judge(executed: NotebookNode, key: Key, current: Edition, used: Edition) -> Record:
    """Mark a repaired and executed notebook on the sample that it used."""
    run = _Run(executed)
    automatic = [item for item in current.items.values() if not item.by_hand]
    reports = {item.name: run.report(item) for item in automatic}
    # One sample for the whole notebook, or each answer could name the sample that suits it.
    ids = Counter(normalise_id(r["student_id"]) for r in reports.values() if "student_id" in r)
    record = Record(typed_id=ids.most_common(1)[0][0] if ids else "")
    if len(ids) > 1:
        record.doubts.append(
            f"The answers report {len(ids)} different ids, and all were marked on one sample."
        )
    questions, failure = {}, _KEY_FAILED
    if error := run.errors.get(SETUP):
        failure = _NO_DATA
        record.notes.append(f"The cell that draws the data failed, with {_quoted(error)}.")
    else:
        try:
            questions = key.questions(**used.data_for(record.typed_id))
        except (BrokenKeyError, ValueError) as fault:
            record.notes.append(f"The key failed on this student's sample: {fault}")

    for name, item in current.items.items():
        question = questions.get(name)
        if item.by_hand:
            answer = _written(run.texts.get(name, ""), item, used)
        elif isinstance(question, Question):
            answer = _automatic(question, reports[name], item, current, used)
            answer = run.explained(answer, item, record)
        else:
            answer = _for_a_person(failure)
        work = digest(run.work.get(name), reports.get(name, {}).get("answer"))
        record.answers[name] = replace(answer, digest=work)
    run.add_accidents(record)
    shown = executed.metadata.oddslab.shown_id
    is_short = any(record.answers[item.name].credit != 1 for item in automatic)
    if is_short and shown is not None and normalise_id(shown) != record.typed_id:
        record.doubts.append(
            f"The notebook was last run with the id “{shown[:60]}”, so any numbers that were "
            "typed in come from another sample than the one that was marked."
        )
    return record


def _written(text: str, item: Item, used: Edition) -> Answer:
    if item.name not in used.items:
        return Answer(text, "", None) if text.strip() else _for_a_person(_NOT_ASKED)
    # Code for a person to mark could be in any cell, so it is never taken to be blank.
    is_blank = used.named[item.name].cell_type != "code" and not text.strip()
    return Answer(text, "", 0.0 if is_blank else None)


def _automatic(
    question: Question, report: Report, item: Item, current: Edition, used: Edition
) -> Answer:
    value, asked = report.get("answer", ...), used.items.get(item.name)
    if asked and isinstance(value, str) and value in asked.options:
        value = _same_option(value, asked.options, item.options)
        if value is None:
            return _for_a_person(_NOT_ASKED)
    try:
        verdict = question.judge(value)
        is_read = verdict.outcome not in _UNREADABLE
        text = question.describe(read_answer(value, question.form)) if is_read else ""
    except Exception:  # An instructor's own kind of question can fail in any way.
        return _for_a_person(_KEY_FAILED)
    if not is_read and used.setup["forms"].get(item.name) != current.setup["forms"][item.name]:
        return _for_a_person(_NOT_ASKED)
    if "answer" not in report and isinstance(report.get("problem"), str):
        verdict = Verdict(Outcome.WRONG_FORM, report["problem"][:500])
    return Answer(text, "", verdict.credit, verdict)


def _same_option(letter: str, then: dict[str, str], now: dict[str, str]) -> str | None:
    """The letter that an option has now, or None if that can't be told."""
    letters = {words: new for new, words in now.items()}
    if then[letter] in letters:
        return letters[then[letter]]
    only_reworded = all(now.get(other) == then[other] for other in then if other != letter)
    return letter if only_reworded and letter in now else None


def _for_a_person(reason: str) -> Answer:
    return Answer("", "", None, Verdict(Outcome.OUR_FAULT, reason))


class _Run:
    """An executed notebook, sorted by the question that each cell belongs to."""

    def __init__(self, executed: NotebookNode) -> None:
        *self.cells, self.last_look = executed.cells
        self.named = {grade_id(cell): cell for cell in self.cells}
        self.texts = {
            n: c.metadata.get("oddslab", {}).get("text", "") for n, c in self.named.items()
        }
        # A written answer's source holds its pictures as well as its words.
        self.work = {name: cell.source for name, cell in self.named.items()}
        self.errors: dict[str, NotebookNode] = {}
        section = ""
        for cell in self.cells:
            label = grade_id(cell)
            section = re.sub("^(prompt|check)_", "", label) or section
            # A cell carries on after some errors. An accident, if any, is its last.
            errors = _outputs([cell], "error")
            if errors and (label or section != SETUP):
                is_accident = errors[-1].ename in ACCIDENTS
                self.errors.setdefault(section, errors[-1 if is_accident else 0])

    def report(self, item: Item) -> Report:
        """The one report that counts. Which it is never depends on whether it is right."""
        check = self.named[item.grade_id]
        # A student may have typed the answer straight into a call of their own.
        places = ([check], [self.last_look], [cell for cell in self.cells if cell is not check])
        found = [report for cells in places if (report := _last_report(cells, item.name))]
        readable = [r for r in found if "answer" in r] + [r for r in found if "problem" in r]
        return next(iter(readable + found), {})

    def explained(self, answer: Answer, item: Item, record: Record) -> Answer:
        """Say why an answer is missing, or that it changed after it was checked."""
        if answer.verdict and answer.verdict.outcome == Outcome.NOT_ATTEMPTED:
            if error := self.errors.get(item.name):
                cause = f"Your code stopped before it gave an answer, with {_quoted(error)}."
                message = error.evalue if error.ename in ACCIDENTS else cause
                return replace(answer, verdict=Verdict(Outcome.OTHER, message))
        elif answer.credit == 0:
            later = _last_report([self.last_look], item.name).get("answer", ...)
            if later not in (..., self.report(item).get("answer")):
                note = f"{item.name} is changed further down. Its value at its check was marked."
                record.student_notes.append(note)
                record.notes.append(note)
        return answer

    def add_accidents(self, record: Record) -> None:
        for error in _outputs(self.cells, "error"):
            if error.ename in ACCIDENTS:
                record.student_notes.append(f"One of your cells did not finish. {error.evalue}")
                record.notes.append(f"A cell did not finish ({error.ename}).")
        failures = " ".join(error.evalue for error in _outputs(self.cells, "error"))
        missing = re.search(r"No module named '(\w{1,50})", failures)
        lost = [name for name in self.errors if name in record.answers]
        if missing and any(not record.answers[name].text for name in lost):
            record.doubts.append(
                f"Some answers failed, and may need the package {missing[1]}, which is not "
                "installed here. Install it and grade with --force."
            )


def _outputs(cells: Iterable[NotebookNode], kind: str) -> list[NotebookNode]:
    return [o for cell in cells for o in cell.get("outputs", ()) if o.output_type == kind]


def _last_report(cells: Iterable[NotebookNode], name: str) -> Report:
    for output in reversed(_outputs(cells, "display_data")):
        report = output.data.get(ANSWER_MIME)
        if isinstance(report, dict) and report.get("name") == name:
            return report
    return {}


def _quoted(error: NotebookNode) -> str:
    text = " ".join(f"{error.ename}: {error.evalue}".replace("`", "'").split())
    return f"`{text[:200]}`"
