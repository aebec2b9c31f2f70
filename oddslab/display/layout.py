"""Name each row of results, and line up the rows of several sets under shared headings."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import pandas as pd

from oddslab.display.wording import Labels, name_of, settings
from oddslab.stats.columns import show
from oddslab.stats.meaning import Meaning
from oddslab.stats.results import is_relabelled, meaning_of

Row = dict[str, Any]
# Under each heading, each line's name and its row in each set of results that has one.
Layout = dict[str, list[tuple[str, list[Row | None]]]]


def line_up(frames: Sequence[pd.DataFrame], labels: Labels, units: Labels) -> Layout:
    lines: dict[str, dict[tuple[str, str, int], list[Row | None]]] = {}
    long = _long_references(frames)
    for index, frame in enumerate(frames):
        seen: Counter[tuple[str, str, str]] = Counter()
        for row in frame.to_dict("records"):
            meaning = meaning_of(row)
            if meaning and meaning.kind == "reference" and meaning.at and len(frame) > 1:
                continue  # a stratum's heading names the reference
            heading, name = row_name(row, labels, units)
            if meaning and meaning.variable in long and name == meaning.changes[0].label():
                name = show(meaning.changes[0].level)  # "vs" on every row would bury the level
            seen[heading, name, row["measure"]] += 1
            key = (name, row["measure"], seen[heading, name, row["measure"]])
            lines.setdefault(heading, {}).setdefault(key, [None] * len(frames))[index] = row
    return {
        heading: sorted(((key[0], rows) for key, rows in named.items()), key=_is_a_test)
        for heading, named in lines.items()
    }


def _is_a_test(line: tuple[str, list[Row | None]]) -> bool:
    """A variable's tests follow all its levels, even one that only a later model has."""
    return any(row.get("row_kind") == "test" for row in filter(None, line[1]))


def _long_references(frames: Sequence[pd.DataFrame]) -> set[str]:
    """The variables whose one reference has its own row, and a name of several words."""
    references: dict[str, set[str]] = {}
    with_row = set()
    for frame in frames:
        for meaning in filter(None, map(meaning_of, frame.to_dict("records"))):
            references.setdefault(meaning.variable, set()).update(map(show, meaning.b.values()))
            if meaning.kind == "reference" and " " in show(meaning.changes[0].level):
                with_row.add(meaning.variable)
    return {variable for variable in with_row if len(references[variable]) == 1}


def row_name(row: Row, labels: Labels, units: Labels = None) -> tuple[str, str]:
    """A row's heading and its own name: a variable and a comparison or, for a row that holds at
    some values, the comparison and those values."""
    meaning = meaning_of(row)
    variable = row["variable"] if pd.notna(row.get("variable")) else None
    if meaning is None or is_relabelled(row, meaning):
        at = meaning.at if meaning and meaning.kind == "contrast" else {}
        name = f"{row['comparison']}, at {settings(at, labels)}" if at else str(row["comparison"])
        return name_of(str(variable or ""), labels), name
    variable = name_of(str(variable or meaning.variable), labels)
    comparison = _comparison(meaning, row["measure"], labels, units)
    where, single = meaning.at and settings(meaning.at, labels), len(meaning.changes) == 1
    whole = f"{variable}: {comparison}" if variable and single else comparison
    if meaning.kind == "curve" and where:
        whole = f"{variable} ({comparison})"
    if row["measure"] == "counts":
        return whole, f"all with {where}" if where else "all"
    if row["measure"] == "Mantel-Haenszel odds ratio":
        return whole, "pooled (Mantel-Haenszel)"
    if meaning.kind == "test" and meaning.a:
        return f"{variable}: {meaning.changes[0].label()}", comparison
    if meaning.kind == "contrast":
        return (whole, f"at {where}") if where else ("", whole)
    if where and single and meaning.kind in ("ratio", "curve"):
        return whole, where
    return variable, f"{comparison}, at {where}" if where else comparison


def _comparison(meaning: Meaning, measure: str, labels: Labels, units: Labels) -> str:
    first, *others = meaning.changes
    if meaning.kind == "reference":
        return show(first.level)
    if meaning.kind == "curve":
        return "curve: no single odds ratio"
    if meaning.kind not in ("contrast", "joint", "standardized"):
        return meaning.comparison("" if measure == "counts" else measure, units)
    if measure in ("risk", "reference risk"):
        return settings(meaning.a if measure == "risk" else meaning.b, labels)
    if others:
        return f"({settings(meaning.a, labels)}) vs ({settings(meaning.b, labels)})"
    return first.label()
