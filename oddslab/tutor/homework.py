"""Homework as the student's kernel sees it: their own data, and checks of form.

There is no key here. Each check reports the answer as plain data, and the grader judges it.
"""

import os
from collections.abc import Mapping
from typing import Any

from IPython.display import display

from oddslab.tutor.answers import (
    Form,
    NotAttemptedError,
    WrongFormError,
    describe_answer,
    read_answer,
)
from oddslab.tutor.handout import ANSWER_MIME
from oddslab.tutor.notices import AMBER, BLUE, GREY, Notice, show
from oddslab.tutor.samples import Sample, draw_samples, normalise_id

_NO_ID = "Type your student id between the quotes in the first code cell, and run all cells again."


class Homework:
    def __init__(
        self,
        name: str,
        student_id: object,
        *,
        seed: str,
        samples: Mapping[str, Mapping[str, Any]],
        forms: Mapping[str, Form],
    ) -> None:
        self.student_id = normalise_id(student_id)
        designs = {label: Sample(**fields) for label, fields in samples.items()}
        self.data = draw_samples(designs, student_id, seed)
        self._forms = forms
        if self.student_id:
            sizes = " and ".join(f"`{n}` ({len(rows):,} rows)" for n, rows in self.data.items())
            title = f"Your own data for {name}, drawn for the id {self.student_id}"
            show(title, f"You now have {sizes}.", colour=BLUE)
        else:
            show("△ Your student id is blank", _NO_ID, colour=AMBER)

    def check(self, name: str, answer: object) -> None:
        """Say whether the answer is in the right form, and report it for marking."""
        report = self._report(name, answer)
        if "answer" in report:
            body = f"{describe_answer(report['answer'])}\n\nIt will be marked after you hand in."
            notice = Notice("Answer noted", body, BLUE)
        elif "problem" in report:
            notice = Notice("△ This answer can't be marked as it is", report["problem"], AMBER)
        else:
            notice = Notice("○ Not answered yet", "Replace `...` in the cell above.", GREY)
        bundle = {"text/plain": repr(notice), "text/html": notice._repr_html_()}
        display({ANSWER_MIME: report, **bundle}, raw=True)
        if "answer" not in report and os.environ.get("NBGRADER_EXECUTION") == "validate":
            raise AssertionError(f"{name}: {notice!r}")

    def summary(self, variables: Mapping[str, object]) -> None:
        """Say what is still unanswered or in the wrong form."""
        faults = [] if self.student_id else [_NO_ID]
        if normalise_id(variables.get("student_id")) != self.student_id:
            faults.append("Your id has changed since your data were drawn. Run all cells again.")
        for name in self._forms:
            report = self._report(name, variables.get(name, ...))
            if "answer" not in report:
                faults.append(f"`{name}`: {report.get('problem', 'not answered.')}")
        written = "I can't see written answers, so check those yourself."
        if faults:
            listed = "\n".join(f"- {fault}" for fault in faults)
            show("△ Not ready to hand in", listed, written, colour=AMBER)
        else:
            title = f"All {len(self._forms)} answers are there, and in the right form"
            show(title, f"{written} Then save this notebook and hand it in.", colour=BLUE)

    def _report(self, name: str, answer: object) -> dict[str, Any]:
        report = {"student_id": self.student_id, "name": name}
        try:
            return report | {"answer": read_answer(answer, self._forms[name])}
        except NotAttemptedError:
            return report
        except WrongFormError as error:
            return report | {"problem": str(error)}
