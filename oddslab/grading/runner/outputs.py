"""Turn a student's messages, which may hold anything, into valid outputs of bounded size."""

import json
import re
from typing import Any

from oddslab.grading.runner.limits import MEGABYTE

Output = dict[str, Any]
# The name of the error that stands for a statement which needed the student's own computer.
SKIPPED = "StatementSkipped"

_ANSWER_TYPE = "application/vnd.oddslab.answer+json"
_JSON_TYPE = re.compile(r"application/(.*\+)?json")
# Characters kept for (a cell, the notebook). Each kind has its own room, so that printing can
# never crowd out an answer, or the report of a skipped statement.
_ROOM = {
    "stream": (100_000, 2 * MEGABYTE),
    "display": (4 * MEGABYTE, 16 * MEGABYTE),
    "error": (100_000, MEGABYTE),
    "skipped": (200_000, 4 * MEGABYTE),
    "answer": (200_000, 4 * MEGABYTE),
}
_COST_OF_AN_OUTPUT = 200
_DEEPEST_JSON = 32
_MOST_JSON_VALUES = 20_000
_LEFT_OUT = "\n[The rest of this cell's output is too long to keep.]\n"


def error_output(name: str, explanation: str) -> Output:
    return {
        "output_type": "error",
        "ename": name,
        "evalue": explanation,
        "traceback": [f"{name}: {explanation}"],
    }


class Recorder:
    """Collects the outputs of one pass through a notebook, a cell at a time."""

    def __init__(self) -> None:
        self._notebook_room = {kind: room[1] for kind, room in _ROOM.items()}
        self._displays: dict[str, Output] = {}
        self.start_cell(0)

    def start_cell(self, execution_count: int) -> None:
        self.outputs: list[Output] = []
        self._count = execution_count
        self._cell_room = {kind: room[0] for kind, room in _ROOM.items()}
        self._clear_before_next = False
        self._said_left_out = False

    def add(self, kind: str, content: dict[str, Any]) -> None:
        """Record one Jupyter message. One that is malformed is dropped."""
        if kind == "clear_output":
            self._clear_before_next = bool(content.get("wait"))
            if not self._clear_before_next:
                self._clear()
        elif kind == "stream":
            self._add_stream(content)
        elif kind == "error":
            self._add_error(content)
        elif kind in ("display_data", "execute_result", "update_display_data"):
            self._add_display(kind, content)

    def _add_stream(self, content: dict[str, Any]) -> None:
        name, text = content.get("name"), content.get("text")
        if name not in ("stdout", "stderr") or not isinstance(text, str) or not text:
            return
        continues = bool(self.outputs) and self.outputs[-1].get("name") == name
        overhead = 0 if continues else _COST_OF_AN_OUTPUT
        kept = _text(text, max(self._room("stream") - overhead, 0))
        if kept and self._spend("stream", len(kept) + overhead):
            if continues and not self._clear_before_next:
                self.outputs[-1]["text"] += kept
            else:
                self._append({"output_type": "stream", "name": name, "text": kept})
        if len(kept) < len(text):
            self._say_left_out()

    def _add_error(self, content: dict[str, Any]) -> None:
        name, value, lines = (content.get(key) for key in ("ename", "evalue", "traceback"))
        if not (isinstance(name, str) and isinstance(value, str) and isinstance(lines, list)):
            return
        output = error_output(_text(name, 200), _text(value, 2000))
        output["traceback"] = [_text(line, 2000) for line in lines[-20:] if isinstance(line, str)]
        size = len(json.dumps(output, ensure_ascii=False)) + _COST_OF_AN_OUTPUT
        if self._spend("skipped" if name == SKIPPED else "error", size):
            self._append(output)

    def _add_display(self, kind: str, content: dict[str, Any]) -> None:
        data, metadata = content.get("data"), content.get("metadata") or {}
        if not (isinstance(data, dict) and isinstance(metadata, dict)):
            return
        data = {
            mime: value
            for mime, value in data.items()
            if isinstance(value, str) or _JSON_TYPE.fullmatch(mime)
        }
        bundle = {"data": data, "metadata": metadata}
        if not _is_modest(bundle):
            self._say_left_out()
            return
        # UTF-8 has no lone surrogates, so a notebook that held one could not be saved.
        encoded = json.dumps(bundle, ensure_ascii=False).encode("utf-8", "replace")
        room = "answer" if _ANSWER_TYPE in data else "display"
        if not self._spend(room, len(encoded) + _COST_OF_AN_OUTPUT):
            self._say_left_out()
            return
        bundle = json.loads(encoded, parse_constant=lambda name: repr(float(name)))
        transient = content.get("transient")
        display_id = transient.get("display_id") if isinstance(transient, dict) else None
        display_id = display_id[:200] if isinstance(display_id, str) else ""
        if kind == "update_display_data":
            self._displays.get(display_id, {}).update(bundle)
            return
        output = {"output_type": kind, **bundle}
        if kind == "execute_result":
            output["execution_count"] = self._count
        if display_id:
            self._displays[display_id] = output
        self._append(output)

    def _append(self, output: Output) -> None:
        if self._clear_before_next:
            self._clear()
            self._clear_before_next = False
        self.outputs.append(output)

    def _clear(self) -> None:
        self.outputs = [output for output in self.outputs if output.get("ename") == SKIPPED]

    def _room(self, kind: str) -> int:
        return min(self._cell_room[kind], self._notebook_room[kind])

    def _spend(self, kind: str, size: int) -> bool:
        if size > self._room(kind):
            return False
        self._cell_room[kind] -= size
        self._notebook_room[kind] -= size
        return True

    def _say_left_out(self) -> None:
        if not self._said_left_out:
            self._said_left_out = True
            self._append({"output_type": "stream", "name": "stdout", "text": _LEFT_OUT})


def _text(text: str, length: int) -> str:
    return text[:length].encode("utf-8", "replace").decode("utf-8")


def _is_modest(value: object) -> bool:
    """Whether JSON data is shallow and small enough for recursive code to copy and check."""
    level, seen = [value], 0
    for _ in range(_DEEPEST_JSON):
        inner: list[object] = []
        for item in level:
            if isinstance(item, dict | list):
                inner.extend(item.values() if isinstance(item, dict) else item)
        seen += len(inner)
        if not inner or seen > _MOST_JSON_VALUES:
            return not inner
        level = inner
    return False
