import pandas as pd
import pytest

import oddslab as ol
from oddslab.content import DATASETS

FILES = sorted(DATASETS.glob("*.csv"))


def test_the_catalogue_lists_every_file():
    assert list(ol.datasets().index) == [path.stem for path in FILES]
    assert len(FILES) == 20


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_loading_loses_nothing_and_every_column_is_described(path):
    plain, loaded = pd.read_csv(path), ol.load(path.stem)
    entry = ol.datasets().loc[path.stem]
    assert list(entry["columns"]) == list(plain.columns)
    assert entry["source"] and entry["terms"]
    assert loaded.isna().equals(plain.isna())
    assert list(loaded.select_dtypes("category")) == list(plain.select_dtypes(exclude="number"))


def test_levels_are_in_natural_order():
    levels = ol.load("esophageal_cancer")["alcohol_g_per_day"].cat.categories
    assert list(levels) == ["0-39", "40-79", "80-119", "120+"]


def test_a_near_miss_gets_a_suggestion():
    with pytest.raises(ValueError, match="Did you mean 'obesity_counts'"):
        ol.load("obesity")
