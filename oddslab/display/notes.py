"""The notes under a table or a plot, written from what its rows say about themselves."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from oddslab.display.layout import Row
from oddslab.display.wording import Labels, event_of, is_test, joined, names_of, settings
from oddslab.stats.results import meaning_of, source_of


def event_in(row: Any, labels: Labels) -> str:
    """The event that a row is about; empty if it doesn't say."""
    if source := source_of(row):
        return event_of(source.outcome, source.event, labels, source.non_events)
    return row["event"] if isinstance(row["event"], str) else ""


def events_in(rows: list[Row], labels: Labels) -> str:
    return "; ".join(_distinct(event_in(row, labels) for row in rows))


def size_note(rows: list[Row]) -> str:
    sizes = _distinct(f"{int(row['n']):,}" for row in rows if pd.notna(row.get("n")))
    dropped, *others = {source.dropped if source else 0 for source in map(source_of, rows)}
    left_out = f", after leaving out {dropped:,} incomplete row{'s' * (dropped != 1)}"
    return f"n = {joined(sizes)}{left_out * bool(dropped and not others)}." if sizes else ""


def interval_note(rows: list[Row]) -> str:
    return f"Confidence intervals: {joined(_distinct(row['interval'] for row in rows))}."


def method_notes(rows: list[Row]) -> list[str]:
    return _distinct(note for source in map(source_of, rows) if source for note in source.notes)


def adjustment_note(rows: list[Row], labels: Labels) -> str:
    """What the results allow for; empty if that is nothing, or differs between them."""
    meanings = list(filter(None, map(meaning_of, rows)))
    models = {tuple(source.variables) if source else () for source in map(source_of, rows)}
    if len(models) > 1 or not any(meaning.held for meaning in meanings):
        return ""
    if all(meaning.kind == "standardized" for meaning in meanings):
        return f"Standardised to the sample's {names_of(meanings[0].held, labels)}."
    return f"Adjusted: one model with {names_of(models.pop(), labels)}."


def row_notes(rows: list[Row], labels: Labels) -> list[str]:
    """What a reader must know about particular rows: tests, gaps and values outside the data."""
    notes: list[str] = []
    reasons: list[str] = []
    outside = []
    for row in rows:
        meaning, note = meaning_of(row), note_of(row, labels)
        outside += [settings({x: value}, labels) for x, value in meaning.outside] if meaning else []
        if meaning and meaning.kind == "test":
            notes.append(f"{row['measure'].replace('overall', 'Overall')}: {note}.")
        elif note:
            (reasons if pd.isna(row["estimate"]) else notes).append(note)
        elif is_test(row):
            notes.append("A curve's p is a joint Wald test of its terms.")
        if meaning and meaning.kind == "ratio" and len(meaning.changes) > 1:
            notes.append("Rows marked × are ratios of odds ratios.")
    if reasons:
        notes.append(f"Not estimable: {' '.join(_distinct(reasons))}")
    if outside:
        notes.append(f"Rows at {' or '.join(_distinct(outside))} lie outside the data.")
    return _distinct(notes)


def note_of(row: Any, labels: Labels) -> str:
    """The row's note, with a label for each variable that it gives a value."""
    note = row.get("note") if isinstance(row.get("note"), str) else ""
    for variable, label in (labels or {}).items():
        note = note.replace(f" {variable} = ", f" {label} = ")
    return note


def _distinct(texts: Iterable[Any]) -> list[str]:
    return list(dict.fromkeys(text for text in texts if text and isinstance(text, str)))
