"""Combine edits to a homework's master with edits to its source notebook, cell by cell."""

from difflib import SequenceMatcher

from nbformat import NotebookNode

from oddslab.tutor.handout import grade_id

Cells = list[NotebookNode]
# The cells from one position up to another, and what takes their place.
Edit = tuple[int, int, Cells]


class ConflictError(Exception):
    """Both sides changed the same cell, which the message quotes."""


def merge(base: Cells, first: Cells, second: Cells) -> Cells:
    """`base` with the changes that lead to `first`, and those that lead to `second`."""
    edits = _edits(base, first)
    seen = [(start, end, _contents(cells)) for start, end, cells in edits]
    for start, end, cells in _edits(base, second):
        if (start, end, _contents(cells)) not in seen:
            edits.append((start, end, cells))
    merged, position = [], 0
    for start, end, cells in sorted(edits, key=lambda edit: edit[:2]):
        if start < position:
            raise ConflictError(" ".join(base[start].source.split())[:70])
        merged += base[position:start] + cells
        position = end
    return merged + base[position:]


def _edits(base: Cells, edited: Cells) -> list[Edit]:
    edits: list[Edit] = []
    # Cells are lined up by their nbgrader id where they have one, so an edit stays in its cell.
    matcher = SequenceMatcher(None, _names(base), _names(edited), autojunk=False)
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        cells = edited[new_start:new_end]
        if end - start != len(cells):
            edits.append((start, end, cells))
            continue
        for place, cell in enumerate(cells, start):
            if _contents([cell]) != _contents([base[place]]):
                edits.append((place, place + 1, [cell]))
    return edits


def _names(cells: Cells) -> list[str]:
    return [grade_id(cell) or cell.source for cell in cells]


def _contents(cells: Cells) -> list[object]:
    """What an author changes. Running and saving a notebook changes none of it."""
    fields = ("grade_id", "grade", "solution", "points")
    return [
        (
            cell.cell_type,
            cell.source,
            cell.get("attachments") or None,
            [cell.metadata.get("nbgrader", {}).get(field) or None for field in fields],
        )
        for cell in cells
    ]
