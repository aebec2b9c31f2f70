"""Put a student's cells and the handout's together, in the student's order."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import takewhile

from nbformat import NotebookNode

from oddslab.grading import intake
from oddslab.grading.repair import snippets
from oddslab.grading.store.editions import Edition
from oddslab.tutor.handout import (
    INSTALL_STEP,
    PROMPT_PREFIX,
    SETUP,
    SETUP_CALL,
    SUMMARY,
    grade_id,
    is_answer,
    is_graded,
    question_of,
)
from oddslab.tutor.prompts import TEXT_STUB

Pictures = Mapping[str, Mapping[str, str]]


@dataclass(frozen=True)
class RepairedCell:
    """A cell of a repaired notebook. Each of the handout's grade ids is on exactly one.

    Attributes:
        text: As it was written, by the instructor if `is_given` and otherwise by the student.
        code: What grading runs for it.
        worked: Whether it ran with no error on the student's computer, if that is known.
    """

    kind: str
    text: str
    code: str = ""
    grade_id: str = ""
    is_given: bool = False
    pictures: Pictures = field(default_factory=dict)
    worked: bool | None = None


@dataclass(eq=False)
class _Piece:
    """A cell under repair."""

    kind: str
    text: str
    role: str = ""  # The handout cell that it stands for: its grade id, or else its text.
    tag: str = ""  # The answer cell whose metadata it carries. Copies and halves share one.
    pictures: Pictures = field(default_factory=dict)
    worked: bool | None = None


def repair(
    cells: Iterable[intake.Cell], handout: Edition, saved_id: str = ""
) -> tuple[list[RepairedCell], list[str]]:
    """Cells that are ready to run, and a line on each thing that was put right.

    `saved_id` is the id in the saved outputs, for a notebook in which none is typed. The last
    cell is ours, and reports every answer once more.
    """
    notebook = _Repair(handout)
    for cell in cells:
        first = len(notebook.pieces)
        notebook.take(cell)
        for piece in notebook.pieces[first:]:
            piece.worked = cell.worked
    notebook.finish()
    return notebook.cells(saved_id), list(dict.fromkeys(notebook.repairs))


class _Repair:
    """One notebook's repair: `take` each of its cells, `finish`, and read the `cells`."""

    def __init__(self, handout: Edition) -> None:
        self.handout = handout
        cells = [cell for cell in handout.cells if not INSTALL_STEP.match(cell.source)]
        self.given = {grade_id(cell) or cell.source.strip(): cell for cell in cells}
        self.fixed = {c.source.strip(): r for r, c in self.given.items() if not is_answer(c)}
        self.writing = [r for r, c in self.given.items() if is_answer(c) and c.cell_type != "code"]
        self.checks = {r for r, c in self.given.items() if is_graded(c) and not is_answer(c)}
        self.lines = _lines(cells)
        self.prose = _lines(cell for cell in cells if cell.cell_type != "code")
        self.pieces: list[_Piece] = []
        self.repairs: list[str] = []

    def take(self, cell: intake.Cell) -> None:
        """Add a cell that was handed in, with the handout's own text wherever it is ours."""
        text = INSTALL_STEP.sub("", cell.source, count=1)
        label = cell.grade_id if cell.grade_id in self.handout.named else ""
        kind = "code" if cell.kind == "code" else "markdown"
        if role := self.fixed.get(text.strip()):
            self.pieces.append(self._fresh(role))
        elif label == SETUP or (kind == "code" and SETUP_CALL.search(text)):
            self._take_setup(text)
        elif kind == "code" and len(snippets.split_at_checks(text)) > 1:
            self._take_code(text)
        elif label and not is_answer(self.given[label]):
            # A check goes after anything typed in it. In a prompt, that may be the answer.
            if kind == "code" and label in self.checks:
                self.pieces += [_Piece(kind, text), self._fresh(label)]
            else:
                added = _without(text, self.prose | _lines([self.given[label]]))
                self.pieces += [self._fresh(label), _Piece(kind, added)]
            self.repairs.append(f"restored the edited cell {label}")
        else:
            self.pieces.append(_Piece(kind, text, tag=label, pictures=cell.pictures))

    def _take_setup(self, text: str) -> None:
        """Put our set-up in place of theirs, between anything that they added around it."""
        before, after = snippets.around_setup(text, self.given[SETUP].source)
        self._take_code(before)
        if typed := snippets.id_in_setup(text):
            self._take_code(f"student_id = {typed!r}")
        self.pieces.append(self._fresh(SETUP))
        self._take_code(after)

    def _take_code(self, text: str) -> None:
        parts = snippets.split_at_checks(text)
        for part in parts:
            role = self.fixed.get(part.strip().replace("'", '"'))
            self.pieces.append(self._fresh(role) if role else _Piece("code", part))
        if len(parts) > 1:
            self.repairs.append("split merged cells at their checks")

    def finish(self) -> None:
        """Give each of the handout's cells its one place among the student's."""
        self.pieces = [p for p in self.pieces if p.role or p.tag or p.text.strip() or p.pictures]
        for name, cell in self.given.items():
            if is_answer(cell) and cell.cell_type == "code":
                self._turn_back_into_code(name)
                self._claim_code(name)
        self._restore_missing()
        for name in self.writing:
            self._gather_writing(name)
        for item in self.handout.items.values():
            if not item.by_hand:
                self._remove_late_stubs(item.name)
                self._place_check(item.name, item.grade_id)

    def _turn_back_into_code(self, name: str) -> None:
        """Make code of a Markdown cell that holds the only answer, or is its cell and has none."""
        free = [piece for piece in self.pieces if not piece.role]
        is_answered = any(p.kind == "code" and snippets.assigns(p.text, name) for p in free)
        for piece in free:
            if piece.kind != "code" and piece.tag in ("", name):
                code = snippets.without_fences(piece.text)
                is_needed = not is_answered if snippets.assigns(code, name) else piece.tag == name
                if is_needed and snippets.is_python(code):
                    piece.kind, piece.text = "code", code
                    self.repairs.append(f"turned {name} back into code")

    def _claim_code(self, name: str) -> None:
        """Find the cell that stands for this answer. Any others stay as ordinary cells."""
        code_cells = [piece for piece in self.pieces if not piece.role and piece.kind == "code"]
        tagged = [piece for piece in code_cells if piece.tag == name]
        untagged = [p for p in code_cells if not p.tag and re.search(rf"(?m)^{name} *=", p.text)]
        if candidates := tagged or untagged:
            answering = [piece for piece in candidates if snippets.assigns(piece.text, name)]
            (answering or candidates)[0].role = name
            if len(tagged) != 1:
                self.repairs.append("matched copied, split or retyped cells to their questions")

    def _restore_missing(self) -> None:
        """Put each deleted cell back after the handout's previous one, above all that needs it."""
        place, theirs = 0, "\n".join(p.text for p in self.pieces if p.kind == "code")
        for role, cell in self.given.items():
            is_writing = role in self.writing
            found = [p for p in self.pieces if p.role == role or (is_writing and p.tag == role)]
            if found:
                place = self.pieces.index(found[0]) + 1
            elif not is_writing and role not in self.checks:  # Later steps place those.
                piece = self._fresh(role)
                if piece.kind == "code" and not grade_id(cell):
                    piece.text = snippets.missing_from(piece.text, theirs)
                self.pieces.insert(place, piece)
                place += 1
                if cell.cell_type == "code":
                    self.repairs.append(f"put back {grade_id(cell) or 'a given code cell'}")

    def _gather_writing(self, name: str) -> None:
        """Put all that the student wrote for this question in one cell, for the marker."""
        free = [piece for piece in self.pieces if not piece.role]
        tagged = [piece for piece in free if piece.tag == name]
        prompts = [piece for piece in self.pieces if piece.role == PROMPT_PREFIX + name]
        anchor = (prompts or tagged or self.pieces[-1:])[0]
        nearby = [p for p in self._own_after(anchor) if not p.tag and p.kind != "code"]
        parts = [piece for piece in free if piece in tagged or piece in nearby]
        written = [piece for piece in parts if _without(piece.text, self.lines) or piece.pictures]
        texts = [piece.text.replace(TEXT_STUB, "").strip() for piece in written]
        if not written:  # It may be anywhere, and only a person can tell.
            below, beside = self.pieces[self.pieces.index(anchor) :], list(self._own_after(anchor))
            texts = [
                _without(p.text, self.lines) if p in beside else self._prose(p, name, p in below)
                for p in free
                if p.tag not in self.writing
            ]
            answers = (p for p in self.pieces if p.role in self.handout.items and p.kind == "code")
            comments = (snippets.comments(_without(p.text, self.lines)) for p in answers)
            texts += filter(snippets.has_sentences, comments)
        text = "\n\n".join(dict.fromkeys(filter(None, texts)))
        if text and (written != tagged or len(tagged) != 1 or tagged[0].kind == "code"):
            self.repairs.append(f"gathered the written answer {name} from other cells")
        pictures = {
            f"{number}/{label}": picture
            for number, piece in enumerate(written)
            for label, picture in piece.pictures.items()
        }
        answer = _Piece("markdown", text, role=name, pictures=pictures)
        self._replace(parts, answer, after=parts[0] if parts else anchor)

    def _prose(self, piece: _Piece, name: str, is_below_the_prompt: bool) -> str:
        """The student's own words in a cell, if they could be this written answer."""
        text = _without(piece.text, self.lines)
        if piece.kind == "code":
            is_among_code = is_below_the_prompt and snippets.has_sentences(text)
            is_writing = is_among_code or snippets.assigns(text, name) or snippets.is_prose(text)
            return text if is_writing else ""
        return re.sub(r"(?m)^#+ .*$", "", text).strip()

    def _remove_late_stubs(self, name: str) -> None:
        """Remove any stub that was left below the answer, and so would wipe it."""
        is_answered = False
        for piece in self.pieces:
            if piece.kind == "code":
                kept = snippets.without_late_stubs(piece.text, name, is_answered)
                if kept != piece.text:
                    piece.text = kept
                    self.repairs.append(f"removed a leftover `{name} = ...`")
                is_answered = is_answered or snippets.assigns(kept, name)

    def _place_check(self, name: str, role: str) -> None:
        """Put a check where the student had it, or after a new answer that they gave just below."""
        checks = [piece for piece in self.pieces if piece.role == role]
        code_cells = [piece for piece in self.pieces if piece.kind == "code"]
        calls = [piece for piece in code_cells if snippets.calls_check(piece.text, name)]
        answer = [piece for piece in self.pieces if piece.role == name]
        anchor = (calls or answer or self.pieces)[-1]
        for piece in self._own_after(anchor, also=name):
            if piece.kind == "code" and snippets.assigns(piece.text, name, afresh=True):
                anchor = piece
        if checks != [anchor]:
            self._replace(checks, self._fresh(role), after=anchor)
            self.repairs.append("put missing or moved checks after their answers")

    def _replace(self, old: list[_Piece], new: _Piece, *, after: _Piece) -> None:
        self.pieces.insert(self.pieces.index(after) + 1, new)
        self.pieces = [piece for piece in self.pieces if piece not in old]

    def _own_after(self, anchor: _Piece, also: str = "") -> Iterator[_Piece]:
        """The student's cells from here to the next of the handout's, other than `also`."""
        following = self.pieces[self.pieces.index(anchor) + 1 :]
        return takewhile(lambda piece: piece.role in ("", also), following)

    def _fresh(self, role: str) -> _Piece:
        cell = self.given[role]
        return _Piece(cell.cell_type, cell.source, role, pictures=cell.get("attachments", {}))

    def cells(self, saved_id: str) -> list[RepairedCell]:
        typed_id = snippets.typed_id(piece.text for piece in self.pieces) or saved_id
        cells, unused = [], set(self.handout.named)
        for piece in self.pieces:
            label = piece.role if piece.role in unused else ""
            unused.discard(label)
            code = self._code(piece, typed_id) if piece.kind == "code" else ""
            is_given = piece.role in self.given and not is_answer(self.given[piece.role])
            cell = (piece.kind, piece.text, code, label, is_given, piece.pictures, piece.worked)
            cells.append(RepairedCell(*cell))
        # An answer may have been given below its check.
        names = [item.name for item in self.handout.items.values() if not item.by_hand]
        return [
            *cells,
            RepairedCell("code", "", "\n".join(map(snippets.check, names)), is_given=True),
        ]

    def _code(self, piece: _Piece, typed_id: str) -> str:
        """What grading runs for a code cell."""
        if piece.role == SETUP:
            return snippets.setup(piece.text, typed_id)
        if piece.role in self.checks:
            return snippets.check(question_of(piece.role))
        return "" if piece.role == SUMMARY else piece.text


def _lines(cells: Iterable[NotebookNode]) -> set[str]:
    return {line.strip() for cell in cells for line in cell.source.splitlines()}


def _without(text: str, lines: set[str]) -> str:
    return "\n".join(line for line in text.splitlines() if line.strip() not in lines)
