"""A table of counts gives what its people would, and an ambiguous outcome is asked about."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import oddslab as ol

ROLES = {"exposure": "exposed", "exposed": 1, "outcome": "case", "trials": "count"}
ROUTES = {
    "fit": lambda data, **how: ol.odds_ratios(
        ol.fit("case ~ exposed", data, trials="count", **how)
    )["estimate"].item(),
    "two_by_two": lambda data, **how: ol.two_by_two(data, **ROLES, **how).odds_ratio().estimate,
    "mantel_haenszel": lambda data, **how: (
        ol.mantel_haenszel(data.assign(site=1), **ROLES, strata="site", **how).estimate
    ),
}


@pytest.fixture
def cells():
    counts = {"exposed": [1, 1, 0, 0], "case": [1, 0, 1, 0], "count": [30, 44, 29, 86]}
    return pd.DataFrame(counts).assign(status=["case", "control"] * 2)


@pytest.mark.parametrize("route", ROUTES.values(), ids=ROUTES)
@pytest.mark.parametrize("codes", [[1, 0], [1, 2], [2, 0], [1, 5]])
def test_a_label_or_a_count_must_be_declared(cells, route, codes):
    cells["case"] = codes * 2
    with pytest.raises(ValueError, match=rf"a label or a count.*event={codes[0]}.*counts=True"):
        route(cells)
    assert route(cells, event=codes[0]) == approx((30 * 86) / (44 * 29))
    events = sum(codes)
    assert route(cells, counts=True) == approx((115 - events) / (74 - events))


def test_a_code_for_unknown_does_not_make_a_label_a_count(cells):
    unknown = pd.DataFrame({"exposed": [0, 1], "case": 9, "count": [12, 10]})
    with pytest.raises(ValueError, match="only ever 0 or 1 or 9"):
        ROUTES["fit"](pd.concat([cells, unknown]))


def test_a_refit_remembers_that_the_outcome_counts():
    data = pd.DataFrame({"x": [0, 0, 1, 1, 1], "k": [0, 1, 1, 0, 5], "n": 10})
    smaller = ol.fit("k ~ x", data, trials="n").refit(data=data[:4])
    assert (smaller.events.sum(), smaller.n) == (2, 40)


def test_rows_of_one_person_read_the_same_either_way():
    data = pd.DataFrame(
        {"exposed": [1, 1, 1, 0, 0], "case": [1, 1, 0, 1, 0], "count": [1, 1, 6, 1, 9]}
    )
    assert ROUTES["fit"](data) == ROUTES["fit"](data, event=1) == approx(3)


def test_an_empty_cell_is_not_an_incomplete_row(cells):
    empty = pd.DataFrame({"exposed": [2, np.nan, 1], "case": [1, 0, 9], "count": 0})
    missing = pd.DataFrame({"exposed": [np.nan], "case": 1, "count": 3})
    for extra, dropped in [([empty], 0), ([empty, missing], 1)]:
        data = pd.concat([cells, *extra])
        model = ol.fit("case ~ exposed", data, trials="count", event=1)
        assert (model.n, model.dropped) == (189, dropped)
        assert ol.two_by_two(data, **ROLES, event=1).dropped == dropped
        assert ("incomplete" in " ".join(ol.report_table(model).notes)) == bool(dropped)


@given(st.lists(st.sampled_from([0, 0, 1, 3, 8, 20]), min_size=12, max_size=12))
def test_a_table_with_empty_cells_gives_what_its_people_do(counts):
    index = pd.MultiIndex.from_product([["no", "yes"], [*"abc"], [*"uv"]], names=["y", "g", "h"])
    table = pd.Series(counts, index, name="count").reset_index()
    people, found = table.loc[table.index.repeat(counts)], []
    for data, trials in [(table, "count"), (people, None)]:
        try:
            model = ol.fit("y ~ g * h", data, trials=trials)
            found.append([*model.coefficients, *model.standard_errors, model.n])
        except ValueError as error:
            found.append([type(error).__name__])
    assert found[0] == approx(found[1], abs=1e-6, nan_ok=True)
