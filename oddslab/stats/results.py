"""The frame of results. A row's meaning is in its own columns, so it goes where the row goes."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd

from oddslab.stats.columns import show
from oddslab.stats.estimates import Estimate
from oddslab.stats.meaning import Change, Meaning, Source

NUMBERS = ["estimate", "conf_low", "conf_high", "p_value"]
COUNTS = ["events", "total", "reference_events", "reference_total"]
# Lists and mappings are held as JSON, which survives any file format, merge or concatenation.
PARTS = ["row_kind", "changes", "holds_at", "held_constant", "outside_data", "source_model"]
MEANING = ["compared_level", "reference_level", *PARTS]


class Results(pd.DataFrame):
    """A frame that prints without the columns that spell out its labels, or an empty note."""

    @property
    def _constructor(self) -> type["Results"]:
        return Results

    def _shown(self) -> pd.DataFrame:
        frame = pd.DataFrame(self)
        if not {"comparison", "note", *MEANING} <= set(frame):
            return frame
        return frame.drop(columns=MEANING + ["note"] * (not frame["note"].any()))

    def __repr__(self) -> str:
        return repr(self._shown())

    def _repr_html_(self) -> str | None:
        return self._shown()._repr_html_()


def as_frame(estimate: Estimate) -> Results:
    """One estimate as a row of results."""
    names = [each.name for each in fields(Estimate) if each.compare]
    parts = meaning_columns([estimate.meaning], estimate.source) if estimate.meaning else {}
    return Results({name: [getattr(estimate, name)] for name in names} | parts)


def meaning_columns(meanings: Sequence[Meaning], source: Source | None) -> dict[str, Any]:
    def side(values: Mapping[str, Any]) -> str:
        return ", ".join(map(show, values.values()))

    def filled(change: Change) -> dict[str, Any]:
        return {name: value for name, value in vars(change).items() if value is not None}

    return {
        "compared_level": [side(each.a) for each in meanings],
        "reference_level": [side(each.b) for each in meanings],
        "row_kind": [each.kind for each in meanings],
        "changes": [_json(list(map(filled, each.changes))) for each in meanings],
        "holds_at": [_json(each.at) for each in meanings],
        "held_constant": [_json(each.held) for each in meanings],
        "outside_data": [_json(each.outside) for each in meanings],
        "source_model": [_json(vars(source) if source else {})] * len(meanings),
    }


def meaning_of(row: Any) -> Meaning | None:
    """What a row compares; None if it was made by hand."""
    if not all(isinstance(row.get(name), str) for name in PARTS):
        return None
    kind, *parts = (row[name] for name in PARTS[:-1])
    changes, at, held, outside = map(json.loads, parts)
    return Meaning(kind, [Change(**each) for each in changes], at, held, outside)


def is_relabelled(row: Any, meaning: Meaning) -> bool:
    """Whether someone has rewritten the row's comparison, and perhaps its numbers to match."""
    return bool(meaning.label(row["measure"]) != row["comparison"])


def source_of(row: Any) -> Source | None:
    """The fit behind a row; None if no model made it."""
    text = row.get("source_model")
    parts = isinstance(text, str) and json.loads(text)
    return Source(**parts) if parts else None


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.integer | np.bool_) else show(value)


_json = json.JSONEncoder(default=_plain, ensure_ascii=False).encode
