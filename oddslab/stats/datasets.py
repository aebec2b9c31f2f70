"""The bundled datasets and their catalogue."""

import difflib
import tomllib
from functools import cache
from typing import Any

import pandas as pd

from oddslab.content import DATASETS


@cache
def catalogue() -> dict[str, dict[str, Any]]:
    return tomllib.loads((DATASETS / "catalogue.toml").read_text(encoding="utf-8"))


def datasets() -> pd.DataFrame:
    """The catalogue: a row per dataset, with its description, columns, source, terms and caveats.

    `columns` maps each column to its meaning and unit.
    """
    frame = pd.DataFrame.from_dict(catalogue(), orient="index").rename_axis("name")
    return frame[["description", "columns", "source", "terms", "caveats"]].fillna("")


def load(name: str) -> pd.DataFrame:
    """A fresh copy of a bundled dataset, with labelled columns as categories in natural order."""
    if name not in catalogue():
        close = difflib.get_close_matches(str(name), catalogue(), n=1, cutoff=0.5)
        advice = f"Did you mean {close[0]!r}?" if close else "ol.datasets() lists them."
        raise ValueError(f"There is no dataset named {name!r}. {advice}")
    return _read(name).copy()


@cache
def _read(name: str) -> pd.DataFrame:
    levels = catalogue()[name].get("levels", {})
    categories = {column: pd.CategoricalDtype(order) for column, order in levels.items()}
    return pd.read_csv(DATASETS / f"{name}.csv", dtype=categories)
