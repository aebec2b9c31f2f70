"""Turn a student's messages, which may hold anything, into valid outputs of bounded size."""

import json
import re
from typing import Any

from oddslab.grading.runner.limits import MEGABYTE
from oddslab.tutor.handout import ANSWER_MIME

Output = dict[str, Any]
# The name of the error that stands for a statement which needed the student's own computer.
SKIPPED = "StatementSkipped"

_DISPLAYS = ("display_data", "execute_result", "update_display_data")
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
    """An error as a notebook stores it."""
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
        match kind, content:
            case "clear_output", _:
                self._clear_before_next = bool(content.get("wait"))
                if not self._clear_before_next:
                    self._clear()
            case "stream", {"name": "stdout" | "stderr" as name, "text": str(text)}:
                self._add_stream(name, text)
            case "error", {"ename": str(name), "evalue": str(value), "traceback": list(lines)}:
                self._add_error(name, value, lines)
            case _, {"data": dict(data)} if kind in _DISPLAYS:
                if bundle := self._bundle(data, content.get("metadata") or {}):
                    self._add_display(kind, bundle, _display_id(content))

    def _add_stream(self, name: str, text: str) -> None:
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

    def _add_error(self, name: str, value: str, lines: list[object]) -> None:
        output = error_output(_text(name, 200), _text(value, 2000))
        output["traceback"] = [_text(line, 2000) for line in lines[-20:] if isinstance(line, str)]
        size = len(json.dumps(output, ensure_ascii=False)) + _COST_OF_AN_OUTPUT
        if self._spend("skipped" if name == SKIPPED else "error", size):
            self._append(output)

    def _bundle(self, data: dict[str, Any], metadata: object) -> Output | None:
        """A display's data and metadata as they can be saved, if there is room for them."""
        if not isinstance(metadata, dict):
            return None
        data = {
            mime: value
            for mime, value in data.items()
            if isinstance(value, str) or _JSON_TYPE.fullmatch(mime)
        }
        bundle = {"data": data, "metadata": metadata}
        if _is_modest(bundle):
            # UTF-8 has no lone surrogates, so a notebook that held one could not be saved.
            encoded = json.dumps(bundle, ensure_ascii=False).encode(errors="replace")
            room = "answer" if ANSWER_MIME in data else "display"
            if self._spend(room, len(encoded) + _COST_OF_AN_OUTPUT):
                return json.loads(encoded, parse_constant=lambda name: repr(float(name)))
        self._say_left_out()
        return None

    def _add_display(self, kind: str, bundle: Output, display_id: str) -> None:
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


def _display_id(content: dict[str, Any]) -> str:
    match content:
        case {"transient": {"display_id": str(display_id)}}:
            return display_id[:200]
    return ""


def _text(text: str, length: int) -> str:
    """The start of a text, with any lone surrogate replaced."""
    return text[:length].encode(errors="replace").decode()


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
