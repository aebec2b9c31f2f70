import matplotlib.pyplot as plt
import numpy as np
import pytest
import seaborn as sns
from hypothesis import given
from hypothesis import strategies as st

import oddslab as ol
from oddslab.display.plot.canvas import ratio_range

# Read as mathematics, the text between these dollar signs would stop the drawing.
LABELS = {
    "high_grade": r"a high grade at the final review, costing $\notacommand$",
    "neovascularization": "_New vessels seen on at least one of the two ultrasound scans",
    "pulsatility_index": r"Pulsatility index of the uterine artery at one visit, $\nor$ later",
}
PRESENT = {"neovascularization": "Present"}, {"neovascularization": "Absent"}
ARGUMENTS = {
    "forest": (),
    "curves": ("pulsatility_index", "neovascularization"),
    "odds_ratio_by": (*PRESENT, "pulsatility_index"),
    "odds_ratio_curve": ("pulsatility_index",),
    "contours": (),
    "risk_by_baseline": (0.2,),
    "linearity": ("pulsatility_index",),
}


@pytest.mark.parametrize("name", ol.plot.__all__)
def test_a_plot_draws_on_the_axes_given_and_leaves_the_figure_alone(name, firth_model):
    figure, (other, ax) = plt.subplots(1, 2, figsize=(8, 3))
    assert getattr(ol.plot, name)(firth_model, *ARGUMENTS[name], ax=ax) is ax
    assert ax.has_data()
    assert not other.has_data()
    assert (plt.get_fignums(), figure.get_figheight()) == ([figure.number], 3)


@pytest.mark.parametrize(
    "theme",
    [{}, sns.axes_style("darkgrid") | sns.plotting_context("notebook")],
    ids=["default", "seaborn"],
)
@pytest.mark.parametrize("name", ol.plot.__all__)
@pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
def test_long_labels_stay_text_and_inside_the_figure(name, theme, firth_model):
    with plt.rc_context(theme):
        figure = getattr(ol.plot, name)(firth_model, *ARGUMENTS[name], labels=LABELS).figure
        figure.draw_without_rendering()
        drawn = figure.get_tightbbox()
    assert min(drawn.min) > -0.02
    assert (drawn.max < figure.get_size_inches() + 0.02).all()


@given(st.floats(-30, 30), st.floats(0, 500))
def test_a_log_axis_shows_one_and_the_estimate_however_wide_the_interval(log_ratio, reach):
    low, high = ratio_range([np.exp(log_ratio)], np.exp([log_ratio - reach, log_ratio + reach]))
    assert 0 < low <= min(1, np.exp(log_ratio))
    assert max(1, np.exp(log_ratio)) <= high < np.inf
