"""The table for a paper: counts, with crude and adjusted odds ratios side by side."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd

from oddslab.display import notes
from oddslab.display.crude import crude_odds_ratios, linked_variables, why_no_crude
from oddslab.display.layout import Row, line_up
from oddslab.display.results import is_result, is_several, named, rows_to_show, side_by_side
from oddslab.display.table import ReportTable
from oddslab.display.wording import (
    Labels,
    interval_or_p,
    is_test,
    name_of,
    names_of,
    p_value,
    with_interval,
)
from oddslab.stats.adopt import as_model
from oddslab.stats.comparison import same_observations
from oddslab.stats.model import Model
from oddslab.stats.results import NUMBERS, PARTS, is_relabelled, meaning_of
from oddslab.stats.stratified import Request

# A column's title, the set of results that it reads (None for any), and how it writes a row.
Column = tuple[str, int | None, Callable[[Row], str]]


def report_table(
    model: Any,
    per: Mapping[str, float] | None = None,
    *,
    at: Mapping[str, Any] | None = None,
    reference: Mapping[str, Any] | None = None,
    variables: Sequence[str] | None = None,
    overall: bool = False,
    trend: Sequence[str] | Mapping[str, Any] | None = None,
    crude: bool = True,
    labels: Labels = None,
    units: Labels = None,
    ci: str | None = None,
    level: float | None = None,
) -> ReportTable:
    """Counts, with crude and adjusted odds ratios from the same rows, ready to publish.

    An interaction is given as each stratum's odds ratio, followed by its p-value.

    Parameters
    ----------
    model : from `fit`, ``smf.logit`` or a binomial ``smf.glm``; or a dict that names several, to
        set side by side. Results from `contrast`, `standardize`, `additive_interaction` or
        `mantel_haenszel` are laid out as they are.
    per, reference, ci, level : as in `odds_ratios`.
    at : as in `odds_ratios`, but the default is every group, and for numbers, the quartiles or
        a centre that the formula chose.
    variables : those to show, such as the exposure alone. The default is all.
    overall : whether to add one p-value for each variable that has several rows.
    trend : ordered groups to give a p for trend, or a dict of their `scores` for `trend_test`.
    crude : whether to show each variable's odds ratio without the others. Variables that
        interact stay together, so both columns of a row make the same comparison.
    labels : words for the outcome and the variables, as ``{"age": "Age (years)"}``.
    units : what a variable is measured in, as ``{"age": "years"}``.

    Returns
    -------
    A table that shows itself in a notebook, with to_html, to_latex, to_csv and to_frame.
    """
    request = Request(per, at, reference, variables, overall, trend, ci, level)
    if is_several(model):
        return _models_table(named(model), request, labels, units)
    if is_result(model):
        return _results_table(rows_to_show(model, request), labels, units)
    return _model_table(as_model(model), request, crude, labels, units)


def _model_table(
    model: Model, request: Request, crude: bool, labels: Labels, units: Labels
) -> ReportTable:
    adjusted, sets = rows_to_show(model, request), linked_variables(model)
    frames, numbers = [adjusted], _numbers(adjusted, labels, units)
    columns: list[Column] = [
        _counts(frames),
        (_with_level("Adjusted OR" if len(sets) > 1 else "OR", adjusted), 0, with_interval),
    ]
    if crude and not why_no_crude(model):
        frames.append(crude_odds_ratios(model, adjusted, request))
        columns.insert(1, (_with_level("Crude OR", adjusted), 1, with_interval))
        for name in NUMBERS:
            numbers.insert(numbers.columns.get_loc("estimate"), f"crude_{name}", frames[1][name])
    columns.append(("Adjusted p" if len(frames) > 1 else "p", 0, _p_value))

    rows, about = adjusted.to_dict("records"), ["OR: odds ratio."]
    if len(sets) > 1:
        about.append(notes.adjustment_note(rows, labels))
    if len(sets) > 1 and crude:
        together = ", with any that it interacts with" * any(len(each) > 1 for each in sets)
        alone = f"Crude: each variable alone{together}, on the same rows."
        about.append(why_no_crude(model) or alone)
    about += notes.row_notes(rows, labels)
    return _table(frames, columns, [*_opening(rows, labels), *about], numbers, labels, units)


def _models_table(
    sources: dict[str, Any], request: Request, labels: Labels, units: Labels
) -> ReportTable:
    series = side_by_side(sources, request)
    frames, (first, *others) = list(series.values()), sources.values()
    rows = [row for frame in frames for row in frame.to_dict("records")]
    columns: list[Column] = [(name, index, interval_or_p) for index, name in enumerate(series)]
    models = not any(map(is_result, sources.values()))
    if not models and len({row["measure"] for row in rows} - {"reference"}) > 1:
        columns.insert(0, ("Measure", None, _measure))
    same = models and all(same_observations(first, other) for other in others)
    about = [
        f"Cells are {_with_level('odds ratios' if models else 'estimates', pd.DataFrame(rows))}."
    ]
    openings = [_opening(frame.to_dict("records"), labels) for frame in frames]
    if same:
        # A refitted model never saw the rows that the first fit left out.
        dropped = [model.dropped for model in sources.values()]
        size = notes.size_note(frames[dropped.index(max(dropped))].to_dict("records"))
        openings = [[opening[0], size, *opening[2:]] for opening in openings]
    shared = [note for note in openings[0] if all(note in opening for opening in openings)]
    about += shared
    for (name, source), opening in zip(sources.items(), openings, strict=True):
        terms = [] if is_result(source) else [f"{names_of(source.variables, labels)}."]
        own = [*terms, *(note for note in opening if note not in shared)]
        about.append(f"{name}: {' '.join(own)}" if own else "")
    if models and not same:
        about.append("The models do not all describe the same observations.")
    numbers = pd.concat([_numbers(frame, labels, units) for frame in frames], keys=series)
    numbers = numbers.droplevel(1).rename_axis("model").reset_index()
    if same:
        columns.insert(0, _counts(frames))
    else:
        frames = [frame[frame["measure"] != "counts"] for frame in frames]
    table = _table(frames, columns, about + notes.row_notes(rows, labels), numbers, labels, units)
    if models and not same:
        sizes = [f"{int(model.events.sum()):,} / {model.n:,}" for model in sources.values()]
        table.rows.extend([["Sample"], ["events / total", *sizes]])
    return table


def _results_table(frame: pd.DataFrame, labels: Labels, units: Labels) -> ReportTable:
    rows = frame.to_dict("records")
    columns: list[Column] = [
        ("Measure", 0, _measure),
        (_with_level("Estimate", frame), 0, with_interval),
    ]
    if "reference_total" in frame:
        columns = [_counts([frame]), (_with_level("Odds ratio", frame), 0, with_interval)]
    if "p_value" in frame:
        columns.append(("p", 0, _p_value))
    about = [
        *_opening(rows, labels),
        notes.adjustment_note(rows, labels),
        *notes.row_notes(rows, labels),
    ]
    return _table([frame], columns, about, _numbers(frame, labels, units), labels, units)


def _table(
    frames: list[pd.DataFrame],
    columns: list[Column],
    about: list[str],
    numbers: pd.DataFrame,
    labels: Labels,
    units: Labels,
) -> ReportTable:
    lines: list[list[str]] = []
    for heading, members in line_up(frames, labels, units).items():
        lines += [[heading]] if heading or lines else []
        for name, rows in members:
            read = [next(filter(None, rows)) if i is None else rows[i] for _, i, _ in columns]
            cells = (write(x) if x else "" for x, (_, _, write) in zip(read, columns, strict=True))
            lines.append([name, *cells])
    header = ["", *(title for title, _, _ in columns)]
    return ReportTable(header, lines, list(filter(None, about)), numbers)


def _numbers(frame: pd.DataFrame, labels: Labels, units: Labels) -> pd.DataFrame:
    """The results with the table's own words, for `to_frame`."""
    numbers = pd.DataFrame(frame).drop(columns=PARTS, errors="ignore")
    numbers["comparison"] = [
        meaning.label(row["measure"], units)
        if (meaning := meaning_of(row)) and not is_relabelled(row, meaning)
        else row["comparison"]
        for row in frame.to_dict("records")
    ]
    if "variable" in numbers:
        numbers["variable"] = [name_of(str(name), labels) for name in numbers["variable"]]
    return numbers


def _counts(frames: list[pd.DataFrame]) -> Column:
    """The column of counts. A row shows its reference group's too, unless that has a row."""
    references = {
        row["variable"]
        for frame in frames
        for row in frame[frame["measure"] == "reference"].to_dict("records")
    }

    def write(row: Row) -> str:
        sides = [""] if row.get("variable") in references else ["", "reference_"]
        pairs = [(row[f"{side}events"], row[f"{side}total"]) for side in sides]
        return " vs ".join(f"{events:,} / {total:,}" for events, total in pairs if pd.notna(total))

    return "Events / total", None, write


def _opening(rows: list[Row], labels: Labels) -> list[str]:
    event = notes.events_in(rows, labels)
    sentences = [event and f"Event: {event}.", notes.size_note(rows), notes.interval_note(rows)]
    return [*filter(None, sentences), *notes.method_notes(rows)]


def _with_level(title: str, frame: pd.DataFrame) -> str:
    levels = {interval.split()[0] for interval in frame["interval"].dropna()}
    return f"{title} ({levels.pop()} CI)" if len(levels) == 1 else f"{title} (CI)"


def _measure(row: Row) -> str:
    return "" if is_test(row) else row["measure"]


def _p_value(row: Row) -> str:
    return p_value(row["p_value"])
