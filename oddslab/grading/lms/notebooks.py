"""A notebook from the bytes that a student handed in, however they were saved."""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import Any

import nbformat

from oddslab.grading.lms.files import MB, Unreadable
from oddslab.grading.lms.text import decode
from oddslab.tutor.handout import ANSWER_MIME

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
_SHOWN_ID = "oddslab_shown_id"
_CELL_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}

Json = dict[str, Any]


def read_notebook(data: bytes, filename: str = "") -> nbformat.NotebookNode:
    """A valid nbformat 4.5 notebook with no outputs, or `Unreadable` with the cause."""
    return nbformat.from_dict(parse_notebook(data, filename))


def parse_notebook(data: bytes, filename: str = "") -> Json:
    """`read_notebook` as plain dictionaries, which are much quicker to make."""
    saved = _load(data, filename)
    if isinstance(saved, dict) and "worksheets" in saved:
        raise Unreadable("is in a notebook format from before 2015; open and save it in Jupyter")
    if not isinstance(saved, dict) or not isinstance(saved.get("cells"), list):
        raise Unreadable("is not a notebook")
    if len(saved["cells"]) > MAX_CELLS:
        raise Unreadable(f"has {len(saved['cells']):,} cells, and the limit is {MAX_CELLS:,}")
    ids: set[str] = set()
    cells = [_cell(cell, ids) for cell in saved["cells"] if isinstance(cell, dict)]
    if (size := sum(len(cell["source"]) for cell in cells)) > MAX_SOURCE_CHARACTERS:
        raise Unreadable(
            f"has {size:,} characters in its cells, and the limit is {MAX_SOURCE_CHARACTERS:,}"
        )
    metadata = {"kernelspec": dict(KERNEL), **_our_metadata(saved)}
    if ids_shown := [found for cell in saved["cells"] for found in _ids_reported(cell)]:
        metadata[_SHOWN_ID] = _text(max(ids_shown[:100], key=ids_shown.count))
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells}


def shown_id(notebook: Json) -> str | None:
    """The id that the checks showed when the student last ran them, if they ever did."""
    return notebook.get("metadata", {}).get(_SHOWN_ID)


def _ids_reported(cell: object) -> Iterator[str]:
    outputs = _mapping(cell).get("outputs")
    for output in outputs[-5:] if isinstance(outputs, list) else ():
        report = _mapping(_mapping(_mapping(output).get("data")).get(ANSWER_MIME))
        if "answer" in report and isinstance(report.get("student_id"), str):
            yield report["student_id"][:200]


def _load(data: bytes, filename: str) -> object:
    start = data[:1024].lstrip()
    for signature, cause in _NOT_NOTEBOOKS.items():
        if re.match(signature, start):
            raise Unreadable(cause)
    if start and b"{" not in start[:16]:
        data = data[:_ENOUGH_TO_TELL]  # it isn't a notebook, and all that is left is to say why
    if len(data) > _MAX_JSON_CONTAINERS < data.count(b"{") + data.count(b"["):
        raise Unreadable("has millions of outputs; clear them and save it again")
    text = decode(data).strip(" \t\r\n\0\x1a") if data else ""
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


def _cell(saved: Json, ids: set[str]) -> Json:
    kind = saved.get("cell_type")
    cell_id = saved.get("id")
    if not isinstance(cell_id, str) or not _CELL_ID.fullmatch(cell_id) or cell_id in ids:
        cell_id = next(new for n in count(len(ids)) if (new := f"renamed-{n}") not in ids)
    ids.add(cell_id)
    cell: Json = {
        "id": cell_id,
        "cell_type": kind if kind in ("code", "raw") else "markdown",
        "metadata": _our_metadata(saved),
        "source": _text(saved.get("source")).replace("\r\n", "\n"),
    }
    if kind == "code":
        cell |= {"outputs": [], "execution_count": None}
    elif pictures := _attachments(saved):
        cell["attachments"] = pictures
    return cell


def _text(value: object) -> str:
    """One of nbformat's multi-line strings, without half characters that can't be saved."""
    lines = value if isinstance(value, list) else [value]
    return (
        "".join(line for line in lines if isinstance(line, str)).encode(errors="replace").decode()
    )


def _mapping(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def _our_metadata(owner: Json) -> Json:
    """nbgrader's and oddslab's entries. The rest, such as a tag that skips a cell, is dropped."""
    metadata = _mapping(owner.get("metadata"))
    return {
        key: {
            _text(field): _text(value) if isinstance(value, str) else value
            for field, value in metadata[key].items()
            if not isinstance(value, dict | list)
        }
        for key in ("nbgrader", "oddslab")
        if isinstance(metadata.get(key), dict)
    }


def _attachments(cell: Json) -> Json:
    """Pictures pasted into a written answer, which the marker needs to see."""
    return {
        _text(name): {kind: _text(bundle[kind])}
        for name, bundle in _mapping(cell.get("attachments")).items()
        for kind in ("image/png", "image/jpeg")
        if kind in _mapping(bundle)
    }
