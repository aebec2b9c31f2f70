"""Read whatever is to be displayed as a frame of results."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from numbers import Real
from typing import Any

import pandas as pd

from oddslab.display.wording import Labels, amount, event_of, joined, name_of, names_of, settings
from oddslab.stats.estimates import Estimate
from oddslab.stats.odds_ratios import odds_ratios
from oddslab.stats.tables import TwoByTwo

_COLUMNS = ["comparison", "estimate", "conf_low", "conf_high", "measure", "event", "interval"]


def is_result(source: Any) -> bool:
    """Whether the numbers are already worked out, as they are not in a model."""
    return isinstance(source, pd.DataFrame | pd.Series | Estimate | TwoByTwo)


def as_results(
    source: Any,
    per: Mapping[str, float] | None = None,
    ci: str | None = None,
    level: float | None = None,
) -> pd.DataFrame:
    """A model's odds ratios, or the results given, with the columns of `odds_ratios`."""
    if isinstance(source, Real):
        raise TypeError(
            f"A bare number, {source:g}, does not say what was compared. "
            "Pass the model, or rows from odds_ratios or contrast."
        )
    if not is_result(source):
        return odds_ratios(source, per, ci=ci, level=0.95 if level is None else level)
    for option, value in {"per": per, "ci": ci, "level": level}.items():
        if value is not None:
            raise ValueError(
                f"{option}={value!r} cannot change results that are already worked out. "
                "Give it to the function that made them, or pass the model."
            )
    if isinstance(source, TwoByTwo):
        source = source.odds_ratio()
    if isinstance(source, Estimate):
        return pd.DataFrame([asdict(source)])
    frame = source.to_frame().T.infer_objects() if isinstance(source, pd.Series) else source.copy()
    frame.attrs = source.attrs
    missing = [name for name in _COLUMNS if name not in frame]
    if missing:
        raise ValueError(
            f"These results have no column {', '.join(missing)}. Pass a model, or whole rows "
            "from odds_ratios, contrast, standardize or additive_interaction."
        )
    if frame.empty:
        raise ValueError("These results have no rows. Check the condition that selected them.")
    return frame


def row_details(frame: pd.DataFrame, row: pd.Series) -> Mapping[str, Any]:
    """What a row compares; empty if that is no longer known. It is found by the row's labels,
    since sorting or renumbering the rows leaves attrs behind."""
    known = zip(frame.attrs.get("keys", []), frame.attrs.get("details", []), strict=False)
    for key, details in known:
        if all(name in row and row[name] == value for name, value in key.items()):
            return details
    return {}


def outside_data(frame: pd.DataFrame, row: pd.Series) -> list[dict[str, Any]]:
    """Each value that a row is worked out at, but that lies beyond those in the data."""
    details, ranges = row_details(frame, row), frame.attrs.get("ranges", {})
    return [
        {name: value}
        for part in ("at", "a", "b")
        for name, value in details.get(part, {}).items()
        if name in ranges and not ranges[name][0] <= float(value) <= ranges[name][1]
    ]


def outside_notes(frames: Iterable[pd.DataFrame], labels: Labels) -> list[str]:
    values = (
        x for frame in frames for _, row in frame.iterrows() for x in outside_data(frame, row)
    )
    places = dict.fromkeys(settings(value, labels) for value in values)
    return [f"Rows at {' or '.join(places)} lie outside the data."] if places else []


def in_units(row: Any, units: Labels) -> str:
    """The row's comparison, with "per 10 years" for "per 10 units"."""
    variables, steps = str(row.get("variable")).split(" × "), row["comparison"].split(" × ")
    for place, variable in enumerate(variables[: len(steps)]):
        found = re.match(r"\(?per ((\S+) units?)", steps[place])
        if found and variable in (units or {}):
            steps[place] = steps[place].replace(
                found[1], amount(float(found[2]), variable, units), 1
            )
    return " × ".join(steps)


def row_names(frame: pd.DataFrame, labels: Labels, units: Labels = None) -> list[tuple[str, str]]:
    """For each row, its heading and its own name: a variable and a comparison, or for
    contrasts, the comparison and the values at which it is made."""
    before = frame.columns[: list(frame.columns).index("comparison")]
    shared = [name for name in before if name not in ("index", "variable", "p_value", *_COLUMNS)]
    names = []
    for row in frame.to_dict("records"):
        at = {name: row[name] for name in shared if pd.notna(row[name])}
        where, comparison = f"at {settings(at, labels)}" if at else "", in_units(row, units)
        for variable, label in (labels or {}).items():
            comparison = _relabel(comparison, variable, label)
        if row["measure"] == "curve":
            comparison = "curve: no single odds ratio"
        elif row["measure"] == "reference":
            comparison = comparison.replace(" (reference)", "", 1)
        if pd.notna(row.get("variable")):
            comparison = comparison.removeprefix(f"{row['variable']}: ")
            name = ", ".join(filter(None, [comparison, where]))
            names.append((name_of(str(row["variable"]), labels), name))
        else:
            variable, colon, values = comparison.partition(": ")
            comparison = name_of(variable, labels) + colon + values
            names.append((comparison, where) if where else ("", comparison))
    return names


def _relabel(comparison: str, variable: str, label: str) -> str:
    """Put the label in each "variable = value"."""
    return re.sub(
        rf"(^|\(|, (?:at )?){re.escape(variable)} = ", lambda x: f"{x[1]}{label} = ", comparison
    )


def event_in(frame: pd.DataFrame, labels: Labels) -> str:
    """The event that the results are about; empty if they don't say."""
    if "outcome" in frame.attrs:
        return event_of(frame.attrs["outcome"], frame.attrs["event"], labels)
    return "; ".join(frame["event"].dropna().unique())


def method_notes(frame: pd.DataFrame) -> list[str]:
    """Sentences on the rows, the intervals and the method behind the results."""
    dropped, strata = frame.attrs.get("dropped"), frame.attrs.get("strata")
    sizes = [f"{int(n):,}" for n in dict.fromkeys(frame.get("n", [])) if pd.notna(n)]
    left_out = (
        f", after leaving out {dropped:,} incomplete row{'s' * (dropped != 1)}" if dropped else ""
    )
    notes = [
        sizes and f"n = {joined(sizes)}{left_out}.",
        f"Confidence intervals: {joined(frame['interval'].unique())}.",
        frame.attrs.get("method") == "firth" and "Estimates use Firth's penalty.",
        strata and f"Conditional on the matched sets in {strata}.",
        frame["measure"].str.startswith("ratio of").any()
        and frame["comparison"].str.contains(" × ").any()
        and "Rows marked × are ratios of odds ratios.",
        *dict.fromkeys(frame.get("note", [])),
    ]
    return [note for note in notes if note and isinstance(note, str)]


def adjustment_note(frame: pd.DataFrame, labels: Labels) -> str:
    """What the results allow for; empty if that is nothing, or not known."""
    details = frame.attrs.get("details", [])
    if details and details[0].get("averaged"):
        return f"Standardised to the sample's {names_of(details[0]['averaged'], labels)}."
    if any(each.get("held") for each in details):
        return f"Adjusted: one model with {names_of(frame.attrs['variables'], labels)}."
    return ""
