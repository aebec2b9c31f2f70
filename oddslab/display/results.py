"""Read whatever is to be displayed as a frame of results."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import pandas as pd

from oddslab.display.wording import Labels, event_of, name_of, settings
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


def row_names(frame: pd.DataFrame, labels: Labels) -> list[tuple[str, str]]:
    """For each row, its heading and its own name: a variable and a comparison, or for
    contrasts, the comparison and the values at which it is made."""
    before = frame.columns[: list(frame.columns).index("comparison")]
    shared = [name for name in before if name != "variable" and name not in _COLUMNS]
    shared = [name for name in shared if name != "p_value"]
    names = []
    for row in frame.to_dict("records"):
        at = {name: row[name] for name in shared if pd.notna(row[name])}
        where = f"at {settings(at, labels)}" if at else ""
        if pd.notna(row.get("variable")):
            comparison = "curve: no single odds ratio" if row["measure"] == "curve" else ""
            comparison = ", ".join(filter(None, [comparison or row["comparison"], where]))
            names.append((name_of(str(row["variable"]), labels), comparison))
        else:
            names.append((row["comparison"], where) if where else ("", row["comparison"]))
    return names


def event_in(frame: pd.DataFrame, labels: Labels) -> str:
    """The event that the results are about; empty if they don't say."""
    if "outcome" in frame.attrs:
        return event_of(frame.attrs["outcome"], frame.attrs["event"], labels)
    return "; ".join(frame["event"].dropna().unique())
