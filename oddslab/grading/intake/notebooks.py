"""A notebook's cells from the bytes that a student handed in, however they were saved."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from oddslab.grading.intake.files import MB, Unreadable
from oddslab.grading.intake.text import decode
from oddslab.grading.repair import snippets
from oddslab.tutor.handout import ANSWER_MIME
from oddslab.tutor.samples import normalise_id

MAX_CELLS = 2_000
MAX_SOURCE_CHARACTERS = 5 * MB
_MAX_JSON_CONTAINERS = 3_000_000
_ENOUGH_TO_TELL = 100_000

_NOT_NOTEBOOKS = {
    rb"%PDF": "is a PDF, not a notebook",
    rb"\x89PNG|\xff\xd8\xff|GIF8": "is a picture, not a notebook",
    rb"Rar!|7z\xbc\xaf|\x1f\x8b|(?s:.{257})ustar": "is an archive, but only zip files are opened",
    rb"version https://git-lfs": "is a Git LFS pointer, not the notebook itself",
}


@dataclass(frozen=True)
class Cell:
    """A cell without its outputs, or metadata that could change how it runs."""

    kind: str  # code, markdown or raw
    source: str
    grade_id: str = ""
    pictures: dict[str, dict[str, str]] = field(default_factory=dict)  # as nbformat's attachments
    is_answer: bool = False  # by its own metadata, which only a handout's can be trusted for
    worked: bool | None = None  # whether it had run with no error when saved, if it had run


@dataclass(frozen=True)
class Notebook:
    """What a student wrote. All of it is theirs to edit, so none of it is proof."""

    cells: tuple[Cell, ...]
    # What each question's check last showed on their own computer.
    saved_reports: dict[str, dict[str, Any]] = field(default_factory=dict)
    homework: str = ""  # according to its metadata

    @property
    def typed_id(self) -> str:
        return normalise_id(snippets.typed_id(cell.source for cell in self.cells))


def read_notebook(data: bytes, filename: str = "") -> Notebook:
    """Read any nbformat 4 file, valid or not, or raise `Unreadable` with the cause."""
    saved = _load(data, filename)
    if isinstance(saved, dict) and "worksheets" in saved:
        raise Unreadable("is in a notebook format from before 2015; open and save it in Jupyter")
    if not isinstance(listed := _at(saved, "cells"), list):
        raise Unreadable("is not a notebook")
    if len(listed) > MAX_CELLS:
        raise Unreadable(f"has {len(listed):,} cells, and the limit is {MAX_CELLS:,}")
    cells = tuple(_cell(cell) for cell in listed if isinstance(cell, dict))
    if (size := sum(len(cell.source) for cell in cells)) > MAX_SOURCE_CHARACTERS:
        raise Unreadable(
            f"has {size:,} characters in its cells, and the limit is {MAX_SOURCE_CHARACTERS:,}"
        )
    homework = _text(_at(saved, "metadata", "oddslab", "homework"))[:40]
    return Notebook(cells, dict(_reports(listed)), homework)


def _load(data: bytes, filename: str) -> object:
    """The JSON in a file, or `Unreadable` with what the file is instead."""
    start = data[:1024].lstrip()
    for signature, cause in _NOT_NOTEBOOKS.items():
        if re.match(signature, start):
            raise Unreadable(cause)
    if start and b"{" not in start[:16]:
        data = data[:_ENOUGH_TO_TELL]  # it isn't a notebook, and all that is left is to say why
    if data.count(b"{") + data.count(b"[") > _MAX_JSON_CONTAINERS:
        raise Unreadable("has millions of outputs; clear them and save it again")
    text = decode(data)[0].strip(" \t\r\n\0\x1a")
    if not text:
        raise Unreadable("is empty")
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise Unreadable(_why_not_json(text, filename, error)) from None


def _why_not_json(text: str, filename: str, error: Exception) -> str:
    if all(f"\n{mark * 7}" in f"\n{text}" for mark in "<=>"):
        return "has Git merge-conflict markers (<<<<<<<) in it, so it can't be opened"
    if re.match(r"(?i)<(!doctype html|html|head|body|meta|div|p)\b", text):
        return "is a web page (HTML), not a notebook"
    if text.startswith("{\\rtf"):
        return "was saved as rich text by a word processor, which a notebook does not survive"
    if not text.startswith("{"):
        if filename.lower().endswith(".py") or "\nimport " in f"\n{text[:5000]}":
            return "is a Python script, not a notebook"
        return "is not a notebook"
    if not isinstance(error, json.JSONDecodeError):
        return "is damaged, so it can't be opened"
    rest = text[error.pos :]
    if error.msg.startswith("Unterminated") or (len(rest) < len("false") and "}" not in rest):
        return "is cut short: the save or the upload did not finish"
    return f"is damaged at line {error.lineno}, so it can't be opened"


def _cell(saved: dict[str, Any]) -> Cell:
    kind, marks = saved.get("cell_type"), _at(saved, "metadata", "nbgrader")
    shown = {_text(_at(output, "output_type")) for output in _outputs(saved)}
    was_run = shown or saved.get("execution_count") or _at(saved, "metadata", "executionInfo")
    return Cell(
        kind if kind in ("code", "raw") else "markdown",
        _text(saved.get("source")).replace("\r\n", "\n"),
        _text(_at(marks, "grade_id")),
        {} if kind == "code" else _pictures(saved.get("attachments")),
        _at(marks, "solution") is True,
        "error" not in shown if was_run else None,
    )


def _pictures(attachments: object) -> dict[str, dict[str, str]]:
    """The pictures pasted into a written answer, which the marker needs to see."""
    return {
        _text(name): {kind: _text(picture)}
        for name, bundle in (attachments.items() if isinstance(attachments, dict) else ())
        for kind in ("image/png", "image/jpeg")
        if (picture := _at(bundle, kind))
    }


def _reports(cells: list[object]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each saved report, after its question's name. Its `student_id` is always text."""
    for cell in cells:
        for output in _outputs(cell):
            report = _at(output, "data", ANSWER_MIME)
            if name := _text(_at(report, "name")):
                yield name, report | {"student_id": _text(report.get("student_id"))[:200]}


def _outputs(cell: object) -> list[object]:
    return outputs if isinstance(outputs := _at(cell, "outputs"), list) else []


def _at(value: Any, *keys: str) -> Any:
    """What nested JSON has under these keys, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text(value: object) -> str:
    """One of nbformat's multi-line strings, without half characters that can't be saved."""
    if not isinstance(value, str):
        lines = value if isinstance(value, list) else []
        value = "".join([line for line in lines if isinstance(line, str)])
    return value.encode(errors="replace").decode()
