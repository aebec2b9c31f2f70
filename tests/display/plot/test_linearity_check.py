import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special

import oddslab as ol
from oddslab.display.plot.grids import bands


def test_with_one_variable_the_points_are_the_observed_log_odds():
    data = pd.DataFrame({"dose": [1, 2, 3, 4], "ill": [30, 10, 12, 35], "n": 50})
    ax = ol.plot.linearity(ol.fit("ill ~ dose", data, trials="n"))
    points, _, (bars,) = ax.containers[0]
    reach = [np.ptp(bar[:, 1]) / 2 for bar in bars.get_segments()]
    assert points.get_xydata()[:, 1] == pytest.approx(special.logit(data["ill"].to_numpy() / 50))
    assert reach == pytest.approx(1.959964 * np.sqrt(1 / data["ill"] + 1 / (50 - data["ill"])))


def test_a_confounder_does_not_bend_a_straight_line():
    x, z = np.tile(np.arange(5), 2), np.repeat([0, 1], 5)
    n = np.where(z == (x == 2), 900_000, 100_000)
    data = pd.DataFrame(
        {"x": x, "z": z, "n": n, "y": np.round(n * special.expit(x / 2 + 2 * z - 2))}
    )
    ax = ol.plot.linearity(ol.fit("y ~ x + z", data, trials="n"))
    assert np.diff(ax.containers[0][0].get_xydata()[:, 1]) == pytest.approx(0.5, abs=1e-3)


def test_clustered_data_get_no_bars_that_assume_independence(cluster_model):
    assert not ol.plot.linearity(cluster_model, "age").containers[0].has_yerr


@given(st.lists(st.integers(0, 30), min_size=1), st.integers(2, 10))
def test_bands_are_in_order_with_none_empty_and_ties_together(values, count):
    x = np.sort(values)
    band = bands(x, np.ones(len(x)), count)
    assert band[0] == 0
    assert band[-1] < count
    assert set(np.diff(band)) <= {0, 1}
    assert not np.diff(band)[np.diff(x) == 0].any()
