import numpy as np
import pytest

import oddslab as ol


def marks(ax, marker):
    """Where each marker of one shape is drawn, with reference rows' hollow ones left out."""
    lines = [x for x in ax.lines if x.get_marker() == marker and x.get_markerfacecolor() != "white"]
    return np.array([line.get_xydata()[0] for line in lines]).reshape(-1, 2)


def names(ax):
    return {
        label.get_text(): y for y, label in zip(ax.get_yticks(), ax.get_yticklabels(), strict=True)
    }


def test_an_estimate_and_its_interval_sit_beside_their_name(births):
    ax = ol.plot.forest(ol.fit("low_birth_weight ~ smoker", births))
    ratio, reach = 30 * 86 / (44 * 29), 1.959964 * np.sqrt(1 / 30 + 1 / 86 + 1 / 44 + 1 / 29)
    y = names(ax)["Yes vs No"]
    (interval,) = [x.get_xdata() for x in ax.lines if list(x.get_ydata()) == [y, y]]
    assert ax.get_xscale() == "log"
    assert list(names(ax)) == ["smoker", "No", "Yes vs No"]
    assert marks(ax, "o")[0] == pytest.approx([ratio, y])
    assert interval == pytest.approx(ratio * np.exp([-reach, reach]))
    assert [1, names(ax)["No"]] in [x.get_xydata()[0].tolist() for x in ax.lines]


def test_crude_and_adjusted_share_a_row(birth_model):
    ax = ol.plot.forest(birth_model, crude=True)
    assert [x.get_text() for x in ax.get_legend().texts] == ["Crude", "Adjusted"]
    assert marks(ax, "o")[0, 0] == pytest.approx(30 * 86 / (44 * 29))
    assert (marks(ax, "o")[0, 1] + marks(ax, "s")[0, 1]) / 2 == pytest.approx(
        names(ax)["Yes vs No"]
    )


def test_a_step_applies_to_the_models_that_have_its_variable(birth_model):
    models = {"Small": birth_model.refit("smoker"), "Large": birth_model}
    assert "per 10 units" in names(ol.plot.forest(models, per={"mother_weight_lb": 10}))
    with pytest.raises(ValueError, match="no variable 'weight'"):
        ol.plot.forest(models, per={"weight": 10})


def test_an_unbounded_interval_ends_in_an_arrow_with_no_point():
    sparse, usual = (
        ol.TwoByTwo((5, 5), (3, 9)).odds_ratio("exact"),
        ol.TwoByTwo((50, 100), (20, 100)),
    )
    ax = ol.plot.forest({"Sparse": sparse, "Usual": usual})
    assert marks(ax, ">").tolist() == [[ax.get_xlim()[1], names(ax)["Sparse"]]]
    assert marks(ax, "o")[:, 0] == pytest.approx([4])
    assert ax.get_xlim()[1] < 1000


def test_special_fits_are_drawn_and_named(firth_model, matched_model, cluster_model):
    for model, method in [
        (firth_model, "Firth"),
        (matched_model, "matched"),
        (cluster_model, "cluster-robust"),
    ]:
        assert method in ol.plot.forest(model, crude=True).texts[0].get_text()
    assert marks(ol.plot.forest(matched_model), "o")[:, 0] == pytest.approx(
        [7.2854231, 4.09190909], rel=1e-4
    )


def test_only_the_ratios_among_standardised_results_are_drawn(standardised):
    ax = ol.plot.forest(standardised)
    a, b = 0.090055611, 0.171776463
    assert marks(ax, "o")[:, 0] == pytest.approx([a / b, a / (1 - a) / (b / (1 - b))], rel=1e-4)
    assert "Indomethacin vs Placebo (risk ratio)" in names(ax)
    with pytest.raises(ValueError, match="no ratio to draw on a log axis, only: risk difference"):
        ol.plot.forest(standardised.iloc[2])


def test_crude_needs_something_to_adjust_for(beetle_model):
    with pytest.raises(ValueError, match="nothing else in the model"):
        ol.plot.forest(beetle_model, crude=True)


def test_an_interaction_is_drawn_by_stratum_within_the_data(births, r_paper):
    model = ol.fit("low_birth_weight ~ smoker * mother_age + race", births)
    ax = ol.plot.forest(model, {"mother_age": 5}, units={"mother_age": "years"})
    assert list(names(ax))[:5] == [
        "smoker: Yes vs No",
        *(f"mother_age = {age}" for age in r_paper["strata"]["quartiles"]),
        "mother_age: per 5 years",
    ]
    assert marks(ax, "o")[:3, 0] == pytest.approx([x[0] for x in r_paper["strata"]["by_age"]])
    ax = ol.plot.forest(model, at={"mother_age": 0})
    assert "mother_age = 0 lie outside the data" in " ".join(ax.texts[0].get_text().split())


def test_a_sparse_level_has_no_mark(births):
    ax = ol.plot.forest(ol.fit("low_birth_weight ~ C(first_trimester_visits)", births))
    assert names(ax)["6 vs 0"] not in marks(ax, "o")[:, 1]
    assert ax.child_axes[0].get_yticklabels()[-1].get_text() == "not estimable"
