"""Homework as the student's kernel sees it: their own data, and checks of form.

There is no key here. Each check reports the answer as plain data, and the grader judges it.
"""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import pandas as pd
from IPython.display import display

from oddslab.tutor.answers import (
    Form,
    NotAttemptedError,
    WrongFormError,
    describe_answer,
    read_answer,
)
from oddslab.tutor.cell_errors import explain_errors
from oddslab.tutor.cells import after_each_cell, answers_in, error_of, let_run_all_go_on
from oddslab.tutor.handout import ANSWER_MIME, CHECKED_NAME, SETUP_CALL
from oddslab.tutor.notices import AMBER, BLUE, GREY, Notice, show
from oddslab.tutor.prompts import how_to_answer
from oddslab.tutor.samples import Sample, draw_samples, normalise_id

_NO_ID = 'Type your student id between the quotes in `student_id = ""`, and run all cells again.'
_HAND_IN = "save this notebook, and hand in the `.ipynb` file itself, not a PDF or a web page."


@dataclass(frozen=True)
class _Failure:
    """A cell that raised an error. `question` is the one that it answers, if any."""

    question: str | None
    place: str
    error: str


class Homework:
    """One student's data, checks and checklist for a handout.

    `numbers` gives each question's number in the handout, and `written` names those that a
    person marks. `ranges` holds the least and greatest possible values, or None for no limit.
    """

    def __init__(
        self,
        name: str,
        student_id: object,
        *,
        seed: str,
        samples: Mapping[str, Mapping[str, Any]],
        forms: Mapping[str, Form],
        numbers: Mapping[str, int] | None = None,
        written: Sequence[str] = (),
        ranges: Mapping[str, Sequence[float | None]] | None = None,
    ) -> None:
        self.student_id = normalise_id(student_id)
        self._samples = {label: Sample(**fields) for label, fields in samples.items()}
        self.data = draw_samples(self._samples, student_id, seed)
        self._sizes = {label: len(rows) for label, rows in self.data.items()}
        self._forms, self._written = forms, written
        self._numbers, self._ranges = numbers or {}, ranges or {}
        self._last_checked: str | None = None
        # Each is by cell, so that running a cell again replaces what is known of it.
        self._failures: dict[str, _Failure] = {}
        self._whole_data_read: dict[str, str] = {}
        explain_errors(forms)
        after_each_cell("homework", self._watch)
        if self.student_id:
            sizes = " and ".join(f"`{n}` ({rows:,} rows)" for n, rows in self._sizes.items())
            title = f"Your own data for {name}, drawn for the id {self.student_id}"
            show(title, f"You now have {sizes}.", colour=BLUE)
        else:
            show("△ Your student id is blank", _NO_ID, colour=AMBER)

    def check(self, name: str, answer: object) -> None:
        """Say whether the answer is in the right form, and report it for marking."""
        self._last_checked = name
        report = self._report(name, answer)
        problem = self._problem(report)
        if problem:
            notice = Notice("△ This answer is not in the right form", problem, AMBER)
        elif "answer" in report:
            body = f"{describe_answer(report['answer'])}\n\nIt will be marked after you hand in."
            notice = Notice("Answer noted", body, BLUE)
        else:
            advice = f"Answer in the cell above. {how_to_answer(self._forms[name], answer)}"
            notice = Notice("○ Not answered yet", advice, GREY)
        display({ANSWER_MIME: report, **notice.bundle()}, raw=True)
        if notice.colour != BLUE and os.environ.get("NBGRADER_EXECUTION") == "validate":
            raise AssertionError(f"{name}: {notice!r}")

    def summary(self, variables: Mapping[str, object]) -> None:
        """Show a checklist: each question, whatever else is amiss, and how to hand in."""
        states = {name: self._state(name, variables.get(name, ...)) for name in self._forms}
        ready = sum(state.startswith("✓") for state in states.values())
        states |= dict.fromkeys(
            self._written, "☐ Written work, which a person marks. Check it yourself."
        )
        order = sorted(states, key=lambda name: self._numbers.get(name, 0))
        checklist = "\n".join(f"- **{self._label(name)}**: {states[name]}" for name in order)
        faults = self._faults(variables)
        count = f"{len(self._forms)} checked answers are there, and in the right form"
        written = "check your written answers, " * (bool(self._written) or not self._numbers)
        if faults or ready < len(self._forms):
            last = f"Put these right, and run all cells again. Then {written}{_HAND_IN}"
            show(
                "△ Not ready to hand in",
                *faults,
                f"{ready} of {count}.",
                checklist,
                last,
                colour=AMBER,
            )
        else:
            show(
                f"All {count}",
                checklist,
                f"Now {written}{_HAND_IN}",
                colour=BLUE,
            )

    def _report(self, name: str, answer: object) -> dict[str, Any]:
        report = {"student_id": self.student_id, "name": name}
        try:
            return report | {"answer": read_answer(answer, self._forms[name])}
        except NotAttemptedError:
            return report
        except WrongFormError as error:
            return report | {"problem": str(error)}

    def _problem(self, report: Mapping[str, Any]) -> str:
        """Why an answer can't be read, or can't be right whatever the data."""
        if not isinstance(report.get("answer"), list) or report["name"] not in self._ranges:
            return report.get("problem", "")
        return range_problem(report["answer"], *self._ranges[report["name"]])

    def _state(self, name: str, answer: object) -> str:
        if any(failure.question == name for failure in self._failures.values()):
            return "✗ Its cell has an error."
        report = self._report(name, answer)
        if problem := self._problem(report):
            return f"△ {problem}"
        return "✓ Answered." if "answer" in report else "○ Not answered."

    def _label(self, name: str) -> str:
        return f"Question {self._numbers[name]}" if name in self._numbers else f"`{name}`"

    def _faults(self, variables: Mapping[str, object]) -> list[str]:
        faults = [] if self.student_id else [_NO_ID]
        if normalise_id(variables.get("student_id")) != self.student_id:
            faults.append("Your id has changed since your data were drawn. Run all cells again.")
        faults += [
            f"✗ **There is an error in {failure.place}.** Scroll up to its red box: {failure.error}"
            for failure in self._failures.values()
        ]
        return faults + (list(self._whole_data_read.values()) or self._larger_tables(variables))

    def _larger_tables(self, variables: Mapping[str, object]) -> list[str]:
        """A warning for each table that has a sample's columns, and more rows than any sample."""
        return [
            self._not_your_sample(f"`{name}` has {len(table):,} rows", label)
            for name, table in list(variables.items())
            if isinstance(table, pd.DataFrame) and not name.startswith("_")
            if len(table) > sum(self._sizes.values())
            for label, sample in self._samples.items()
            if set(sample.columns) <= set(table.columns)
        ][:1]

    def _not_your_sample(self, seen: str, label: str) -> str:
        return (
            f"△ **{seen}.** That is more than your own sample. Your answers are marked against "
            f"`{label}` ({self._sizes[label]:,} rows), which the set-up cell drew for you. "
            "Calculate every answer from that, and delete the code that reads other data."
        )

    def _watch(self, result: Any) -> None:
        """Note, for the checklist, a cell that failed or that read the whole dataset."""
        source = result.info.raw_cell
        if SETUP_CALL.search(source):
            return
        question = next(iter(answers_in(source, {**self._forms, **self._numbers})), None)
        first_line = source.strip().partition("\n")[0]
        cell = getattr(result.info, "cell_id", None) or question or first_line
        self._failures.pop(cell, None)
        self._whole_data_read.pop(cell, None)
        place = self._place(question, first_line)
        for label, sample in self._samples.items():
            if _reads(source, sample.dataset) and cell not in self._whole_data_read:
                seen = f"All of {sample.dataset} is read in {place}"
                self._whole_data_read[cell] = self._not_your_sample(seen, label)
                show("Use your own sample", self._whole_data_read[cell], colour=AMBER)
        if isinstance(error := error_of(result), Exception):
            # A check fails only because its answer's cell did, and that has been noted.
            if not CHECKED_NAME.search(first_line):
                words = error.msg if isinstance(error, SyntaxError) else error
                said = f"{type(error).__name__}: {words}".partition("\n")[0]
                self._failures[cell] = _Failure(question, place, _code(said))
            let_run_all_go_on(result)  # To the checklist. Marking goes on too.

    def _place(self, question: str | None, first_line: str) -> str:
        if question:
            return f"the cell for {self._label(question)}"
        after = self._last_checked
        where = f"after {self._label(after)}" if after else "before the first check"
        return f"the cell that begins {_code(first_line)}, {where}"


def range_problem(numbers: Sequence[float], low: float | None, high: float | None) -> str:
    """Why these numbers can't be right whatever the data, if one is outside its possible range."""
    for number in numbers:
        is_below, is_above = low is not None and number < low, high is not None and number > high
        if is_below or is_above:
            limit = f"below {low:g}" if is_below else f"above {high:g}"
            is_percentage = high == 1 and (is_above or low == -1)
            advice = " Give a proportion, such as 0.25 for 25%." * is_percentage
            return f"Your answer has {number:.6g}, but this quantity can't be {limit}.{advice}"
    return ""


def _reads(source: str, dataset: str) -> bool:
    """Whether code passes the name of a dataset, or of its file, to a function that loads it."""
    name = re.escape(PurePath(dataset).name)
    call = rf"""^[^#\n]*\b(?:read_\w+|load)\(\s*[^)]*["'/\\]{name}["']"""
    return bool(re.search(call, source, re.MULTILINE))


def _code(text: str) -> str:
    return "`" + text[:100].replace("`", "'") + "`"
