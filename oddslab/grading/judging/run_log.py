"""What happened when a repaired notebook was run. Nothing in its outputs is trusted."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from oddslab.grading.repair import snippets
from oddslab.grading.repair.cells import RepairedCell
from oddslab.grading.runner import ACCIDENTS, SKIPPED, Output
from oddslab.tutor.handout import ANSWER_MIME, CHECK_PREFIX, SETUP, question_of

Report = dict[str, Any]

_LONGEST_LINE = 500
# As Python prints a warning: its place, category and message, and then the line itself.
_WARNING = re.compile(r":\d+: (\w+): (?:.*\n){1,30}?  (\S.*)\n(?! )")
# As Python prints a traceback: the last heading, a frame of the notebook's own, and its line.
_FAILED_LINE = re.compile(r"(?s:.*)^Traceback .*\n  File .*\n    (\S.*)", re.MULTILINE)
# How the newest libraries refuse what the versions in Colab and the browser allow.
_ONCE_ALLOWED = re.compile(
    r"^KeyError: -?\d+$|Invalid value .* for dtype|is read-only|(float|int)\(\) arg.* not 'Series'"
    r"|only 0-dimensional arrays|no attribute '(applymap|math|trapz|in1d|ravel|view|bool|get_cmap)'"
    r"|unexpected keyword argument '(axis|method|downcast|errors)'"
)
# Code that asks what the computer has, and so needs no error to take another path here.
_LOOKS_AROUND = re.compile(
    r"^[^#]*(\b(exists|is_?file|is_?dir|r?glob|listdir|iterdir|getenv|find_spec)\(|\bos\.environ)"
    r"|^\s*except\W+(Import|ModuleNotFound|FileNotFound|OS|IO)Error"
)
# pandas 2 gives the function the grouping columns too, and changes a table through its column.
_APPLIES_TO_GROUPS = re.compile(r"[^#]*\.groupby\([^()]*\)\.apply\(")
_NAMES_A_COLUMN = re.compile(r"""\s*(\w+) *= *\w+\[["'][^\]]*\]\s*(#|$)""")
_CHANGES_IN_PLACE = re.compile(
    r"\s*(\w+)((\.i?loc)?\[.*\] *[-+*/]?=(?!=)| *[-+*/]=|\..*inplace *= *True)"
)


class RunLog:
    """A notebook's cells with their outputs, looked up by the question that each belongs to."""

    def __init__(self, cells: Sequence[RepairedCell], outputs: Sequence[Sequence[Output]]) -> None:
        self._cells, self._outputs = cells, outputs
        self._places = {cell.grade_id: place for place, cell in enumerate(cells)}
        self._errors: dict[str, Output] = {}
        section = ""
        for cell, shown in zip(cells[:-1], outputs, strict=False):
            section = question_of(cell.grade_id) or section
            # A cell carries on after a skipped statement. An accident, if any, is its last error.
            errors = _of_type([shown], "error")
            if errors and (cell.grade_id or section != SETUP):
                is_accident = errors[-1]["ename"] in ACCIDENTS
                self._errors.setdefault(section, errors[-1 if is_accident else 0])

    def cell(self, name: str) -> RepairedCell:
        return self._cells[self._places[name]]

    def report(self, name: str) -> Report:
        """The one report that counts. Which it is never depends on whether it is right."""
        check = self._outputs[self._places[CHECK_PREFIX + name]]
        # A student may have typed the answer straight into a call of their own.
        places = ([check], self._outputs[-1:], [o for o in self._outputs[:-1] if o is not check])
        found = [report for outputs in places if (report := _last_report(outputs, name))]
        readable = [r for r in found if "answer" in r] + [r for r in found if "problem" in r]
        return next(iter(readable + found), {})

    def is_changed_later(self, name: str) -> bool:
        """Whether an answer has another value at the end of the notebook than at its check."""
        later = _last_report(self._outputs[-1:], name).get("answer", ...)
        return later not in (..., self.report(name).get("answer"))

    def error(self, name: str) -> Output | None:
        """The error that stopped a question's cells, if any."""
        return self._errors.get(name)

    def accidents(self) -> list[Output]:
        return [e for e in _of_type(self._outputs[:-1], "error") if e["ename"] in ACCIDENTS]

    def is_attempted(self, name: str) -> bool:
        """Whether the student's own code has this answer's name in it."""
        return any(snippets.mentions(c.code, name) for c in self._cells if not c.is_given)

    def suspect_line(self, name: str) -> str:
        """The last line on the way to an answer that may have done otherwise for the student."""
        outputs = self._leading_to(name)
        cells = self._cells[: len(outputs)]
        errors = [
            error
            for cell, shown in zip(cells, outputs, strict=True)
            for error in _of_type([shown], "error")
            if error["ename"] == SKIPPED
            or (_ONCE_ALLOWED.search(_summary(error)) if cell.worked is None else cell.worked)
        ]
        # A NameError may be only the echo of an earlier failure.
        causes = [error for error in errors if "NameError" not in _summary(error)] or errors[:1]
        # What pandas 2 assigns, pandas 3 passes over with this warning.
        chained = [line for line in _warnings(outputs) if line.endswith("ChainedAssignmentError")]
        if causes:
            return described(causes[-1])
        return (chained or list(_depending_on_the_computer(cells)) or [""])[-1]

    def likeliest_line(self, name: str) -> str:
        """Where to look first, for an answer that came out otherwise than it was saved."""
        outputs = self._leading_to(name)
        if error := self.error(name) or next(iter(_of_type(outputs, "error")), None):
            return described(error)
        if warnings := _warnings(outputs):
            return warnings[-1]
        lines = [line for line in _own_lines(self._cells) if snippets.assigns(line, name)]
        return f"It comes from {_as_code(lines[-1])}" if lines else "No line gives it a value"

    def _leading_to(self, name: str) -> Sequence[Sequence[Output]]:
        """The outputs down to a question's check, or to its answer if that is further down."""
        last = self._places[CHECK_PREFIX + name]
        if "answer" not in _last_report([self._outputs[last]], name):
            own = [(n, cell) for n, cell in enumerate(self._cells) if not cell.is_given]
            last = max([last, *(n for n, cell in own if snippets.mentions(cell.code, name))])
        return self._outputs[: last + 1]


def described(error: Output) -> str:
    """An error in one line of Markdown, in which the student's text is only ever code."""
    if error["ename"] in ACCIDENTS:
        return f"A cell did not finish ({error['ename']})"
    line, _, cause = error["evalue"].partition("` failed with ")
    if error["ename"] == SKIPPED and cause:
        return f"{_as_code(line.lstrip('`'))} failed with {_as_code(cause)}"
    if found := _FAILED_LINE.match("\n".join(error.get("traceback", ()))):
        return f"{_as_code(found[1])} failed with {_as_code(_summary(error))}"
    return _as_code(_summary(error))


def _summary(error: Output) -> str:
    return f"{error['ename']}: {error['evalue']}"


def _depending_on_the_computer(cells: Iterable[RepairedCell]) -> Iterator[str]:
    """The student's lines that can do otherwise on their computer, with no error or warning."""
    columns = set()
    for line in _own_lines(cells):
        start = line[:_LONGEST_LINE]
        changed = _CHANGES_IN_PLACE.match(start)
        if _LOOKS_AROUND.match(start):
            yield f"{_as_code(line)} depends on what the computer has"
        elif _APPLIES_TO_GROUPS.match(start) or (changed and changed[1] in columns):
            yield f"{_as_code(line)} means something else in pandas 2"
        elif column := _NAMES_A_COLUMN.match(start):
            columns.add(column[1])


def _own_lines(cells: Iterable[RepairedCell]) -> list[str]:
    return [line for cell in cells if not cell.is_given for line in cell.code.splitlines()]


def _warnings(outputs: Iterable[Sequence[Output]]) -> list[str]:
    printed = "".join(stream["text"][-10_000:] for stream in _of_type(outputs, "stream"))
    return [f"{_as_code(line)} gave a {category}" for category, line in _WARNING.findall(printed)]


def _as_code(text: str) -> str:
    return "`" + " ".join(text.replace("`", "'").split())[:200] + "`"


def _of_type(outputs: Iterable[Sequence[Output]], kind: str) -> list[Output]:
    return [output for shown in outputs for output in shown if output["output_type"] == kind]


def _last_report(outputs: Iterable[Sequence[Output]], name: str) -> Report:
    for output in reversed(_of_type(outputs, "display_data")):
        report = output["data"].get(ANSWER_MIME)
        if isinstance(report, dict) and report.get("name") == name:
            return report
    return {}
