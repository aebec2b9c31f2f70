"""The table for a paper: counts, with crude and adjusted odds ratios side by side."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from oddslab.display.crude import crude_odds_ratios, linked_variables, why_no_crude
from oddslab.display.results import (
    adjustment_note,
    as_results,
    event_in,
    in_units,
    is_result,
    method_notes,
    outside_notes,
    row_names,
)
from oddslab.display.table import ReportTable
from oddslab.display.wording import Labels, name_of, names_of, p_value, with_interval
from oddslab.stats.adopt import as_model
from oddslab.stats.inference import NUMBERS
from oddslab.stats.model import Model
from oddslab.stats.steps import read_predictors


def report_table(
    model: Any,
    per: Mapping[str, float] | None = None,
    *,
    crude: bool = True,
    labels: Labels = None,
    units: Labels = None,
    ci: str | None = None,
    level: float | None = None,
) -> ReportTable:
    """Counts, with crude and adjusted odds ratios from the same rows, ready to publish.

    Parameters
    ----------
    model : from `fit`, ``smf.logit`` or a binomial ``smf.glm``. Results from `contrast`,
        `standardize` or `additive_interaction` are laid out as they are.
    per, ci, level : as in `odds_ratios`.
    crude : whether to show each variable's odds ratio without the others. Variables that
        interact stay together, so both columns of a row make the same comparison.
    labels : words for the outcome and the variables, as ``{"age": "Age (years)"}``.
    units : what a variable is measured in, as ``{"age": "years"}``.

    Returns
    -------
    A table that shows itself in a notebook, with to_html, to_latex, to_csv and to_frame.
    """
    if is_result(model):
        return _results_table(as_results(model, per, ci, level), labels, units)
    model = as_model(model)
    adjusted = as_results(model, per, ci, level)
    shown = {"Adjusted OR" if len(linked_variables(model)) > 1 else "OR": adjusted}
    counts = _counts(model, adjusted.attrs["details"])
    numbers = adjusted.copy()
    for position, name in enumerate(["events", "total"]):
        column = [each[0][position] if each else None for each in counts]
        numbers.insert(2 + position, name, pd.array(column, dtype="Int64"))
    if crude and not why_no_crude(model):
        shown = {"Crude OR": crude_odds_ratios(model, adjusted, per), **shown}
        for position, name in enumerate(NUMBERS):
            numbers.insert(4 + position, f"crude_{name}", shown["Crude OR"][name])
    numbers["comparison"] = [in_units(row, units) for row in adjusted.to_dict("records")]
    numbers["variable"] = [name_of(name, labels) for name in numbers["variable"]]

    columns = {"Events / total": [" vs ".join(f"{x:,} / {n:,}" for x, n in row) for row in counts]}
    for title, frame in shown.items():
        columns[_with_level(title, frame)] = [with_interval(row) for _, row in frame.iterrows()]
    columns["Adjusted p" if len(shown) > 1 else "p"] = list(map(p_value, adjusted["p_value"]))
    notes = _notes(adjusted, labels) + _model_notes(model, adjusted, crude, labels)
    return _table(row_names(adjusted, labels, units), columns, notes, numbers)


def _results_table(frame: pd.DataFrame, labels: Labels, units: Labels) -> ReportTable:
    columns = {
        "Measure": list(frame["measure"]),
        _with_level("Estimate", frame): [with_interval(row) for _, row in frame.iterrows()],
    }
    if "p_value" in frame:
        columns["p"] = list(map(p_value, frame["p_value"]))
    notes = [
        *_notes(frame, labels),
        adjustment_note(frame, labels),
        *outside_notes([frame], labels),
    ]
    return _table(row_names(frame, labels, units), columns, notes, frame)


def _with_level(title: str, frame: pd.DataFrame) -> str:
    levels = {interval.split()[0] for interval in frame["interval"]}
    return f"{title} ({levels.pop()} CI)" if len(levels) == 1 else f"{title} (CI)"


def _table(
    names: list[tuple[str, str]],
    columns: dict[str, list[str]],
    notes: list[str],
    numbers: pd.DataFrame,
) -> ReportTable:
    rows, previous = [], ""
    for (heading, name), *cells in zip(names, *columns.values(), strict=True):
        if heading != previous:
            rows.append([heading])
        rows.append([name, *cells])
        previous = heading
    return ReportTable(["", *columns], rows, list(filter(None, notes)), numbers)


def _groups(model: Model) -> dict[str, np.ndarray]:
    """For each predictor that forms groups, the group that each fitted row is in."""
    design, groups = model.design, {}
    for factor, predictor in read_predictors(design, {}).items():
        if design.categories(factor):
            levels = pd.Series(design.categories(factor), dtype=object).to_numpy()
            groups[predictor.name] = levels[design.evaluate(factor, design.values)]
        elif any(step.details["kind"] == "level" for step in predictor.steps):
            groups[predictor.name] = design.values[predictor.name].to_numpy()
    return groups


def _counts(model: Model, details: list[dict[str, Any]]) -> list[list[tuple[int, int]]]:
    """For each row, the events and total in its group; for a 0/1 variable, in both groups."""
    groups = _groups(model)

    def count(values: Mapping[str, Any]) -> tuple[int, int]:
        chosen = np.ones(len(model.totals), dtype=bool)
        for name in values.keys() & groups.keys():
            chosen &= groups[name] == values[name]
        return int(model.events[chosen].sum()), int(model.totals[chosen].sum())

    with_reference = {each["variable"] for each in details if each["kind"] == "reference"}
    counts = []
    for each in details:
        if "level" not in each:
            counts.append([] if each["kind"] == "interaction" else [count(each["at"])])
            continue
        sides = ["level"] if each["variable"] in with_reference else ["level", "reference"]
        counts.append([count(each["at"] | {each["variable"]: each[side]}) for side in sides])
    return counts


def _notes(frame: pd.DataFrame, labels: Labels) -> list[str]:
    event = event_in(frame, labels)
    return [event and f"Event: {event}.", *method_notes(frame)]


def _model_notes(model: Model, adjusted: pd.DataFrame, crude: bool, labels: Labels) -> list[str]:
    sets, notes = linked_variables(model), ["OR: odds ratio."]
    if len(sets) > 1:
        notes.append(adjustment_note(adjusted, labels))
    if len(sets) > 1 and crude:
        together = ", with any that it interacts with" * any(len(each) > 1 for each in sets)
        notes.append(
            why_no_crude(model) or f"Crude: each variable alone{together}, on the same rows."
        )
    if "curve" in set(adjusted["measure"]):
        notes.append("A curve's p is a joint Wald test of its terms.")
    groups = _groups(model)
    at = dict.fromkeys(name for each in adjusted.attrs["details"] for name in each["at"])
    numeric = [name for name in at if name not in groups and name in model.variables]
    if numeric:
        notes.append(f"Counts cover every value of {names_of(numeric, labels)}.")
    return notes + outside_notes([adjusted], labels)
