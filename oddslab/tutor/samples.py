"""Each student's own rows of a dataset.

Handouts in students' hands depend on every detail of the draw, so it must never change.
"""

import ast
import hashlib
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from oddslab.stats.datasets import load

_QUOTED_NAME = re.compile(r"`([^`]*)`")  # How pandas names a column with a space in it.


@dataclass(frozen=True)
class Sample:
    """`rows` rows that are complete on `columns`, from a bundled dataset or a CSV file.

    `where` is a condition such as "age > 0", or maps a column to the values to keep. If `sets`
    names one of `columns`, the rows that share a value of it are drawn together, and `rows` counts
    those sets. The `groups` of a CSV are columns of labels, even where some look like numbers, as
    in 0, 1, 2 and 3+.
    """

    dataset: str
    columns: Sequence[str]
    rows: int
    where: str | Mapping[str, Sequence[object]] = field(default_factory=dict)
    sets: str = ""
    groups: Sequence[str] = ()

    @property
    def settings(self) -> dict[str, object]:
        """The fields that are set, as a handout carries them."""
        return {name: value for name, value in asdict(self).items() if value}

    @property
    def columns_needed(self) -> list[str]:
        """Its own columns, and those that `where` names."""
        if not isinstance(self.where, str):
            return [*self.columns, *self.where]
        try:
            tree = ast.parse(_QUOTED_NAME.sub("0", self.where).strip(), mode="eval")
        except SyntaxError:
            raise ValueError(f'where={self.where!r} is no condition, such as "age > 0".') from None
        names = [node.id for node in ast.walk(tree) if isinstance(node, ast.Name)]
        return [*self.columns, *names, *_QUOTED_NAME.findall(self.where)]

    def eligible(self, data: pd.DataFrame) -> pd.DataFrame:
        """The rows that meet `where`, in their order, with only this sample's columns."""
        if unknown := [name for name in self.columns_needed if name not in data]:
            raise ValueError(f"{self.dataset} has no column {unknown[0]!r}. It has {list(data)}.")
        if isinstance(self.where, str):
            # A missing value meets no condition, not even "age != 0".
            known = data.dropna(subset=self.columns_needed[len(self.columns) :])
            return known.query(self.where, engine="python")[list(self.columns)]
        for column, values in self.where.items():
            if isinstance(values, str):
                raise ValueError(
                    f"Give `where` a list of values for {column!r}, or one condition in quotes, "
                    'as in where="age > 0".'
                )
            data = data[data[column].isin(values)]
        return data[list(self.columns)]


def normalise_id(student_id: object) -> str:
    """The id without case or outer spaces. An id that was left as a placeholder is empty."""
    if student_id is None or student_id is ...:
        return ""
    text = unicodedata.normalize("NFKC", str(student_id)).strip().casefold()
    return "" if text == "..." else text


def homework_seed(salt: str, homework: str) -> str:
    """What a handout carries in place of the course's salt."""
    return hashlib.sha256(f"{salt}\n{homework}".encode()).hexdigest()[:16]


def draw_samples(
    samples: Mapping[str, Sample], student_id: object, seed: str, folder: Path = Path()
) -> dict[str, pd.DataFrame]:
    return {
        name: _draw(sample, f"{seed}\n{name}\n{normalise_id(student_id)}", folder)
        for name, sample in samples.items()
    }


def _read(dataset: str, folder: Path, groups: Sequence[str]) -> pd.DataFrame:
    if not dataset.lower().endswith(".csv"):
        return load(dataset)
    if not (folder / dataset).is_file():
        raise FileNotFoundError(f"Put {dataset} in the same folder as this notebook.")
    # By default pandas would take a label such as "None" for a missing value.
    labels = dict.fromkeys(groups, str)
    return pd.read_csv(folder / dataset, keep_default_na=False, na_values=["", "NA"], dtype=labels)


def _draw(sample: Sample, token: str, folder: Path) -> pd.DataFrame:
    data = _read(sample.dataset, folder, sample.groups)
    # A hash, unlike a random generator, is the same on every platform and library version.
    digest = hashlib.shake_256(token.encode(errors="replace")).digest(8 * len(data))
    data = sample.eligible(data.reset_index(drop=True)).dropna()
    data = data.iloc[np.argsort(np.frombuffer(digest, dtype=">u8")[data.index], kind="stable")]
    if sample.sets:
        data = _whole_sets(data, sample)
    elif len(data) < sample.rows:
        raise ValueError(
            f"{sample.dataset} has {len(data):,} usable rows, too few to draw {sample.rows:,}."
        )
    else:
        data = data.head(sample.rows)
    data = data.reset_index(drop=True)
    for column in data.select_dtypes("category"):
        data[column] = data[column].cat.remove_unused_categories()
    return data


def _whole_sets(shuffled: pd.DataFrame, sample: Sample) -> pd.DataFrame:
    if sample.sets not in shuffled:
        raise ValueError(f"sets={sample.sets!r} must be one of the columns {list(shuffled)}.")
    # Going by each set's first row in the file gives large and small sets the same chance.
    first_rows = shuffled.sort_index().drop_duplicates(sample.sets).index
    labels = shuffled.loc[shuffled.index.isin(first_rows), sample.sets]
    if len(labels) < sample.rows:
        raise ValueError(
            f"{sample.dataset} has {len(labels):,} usable sets, too few to draw {sample.rows:,}."
        )
    return shuffled[shuffled[sample.sets].isin(labels.head(sample.rows))].sort_index()
