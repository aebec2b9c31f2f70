import numpy as np
import pytest
from pytest import approx
from scipy import optimize, special, stats

import oddslab as ol


def test_rows_counts_and_cells_give_one_table(births):
    births["low"] = births["low"].map({0: "no", 1: "yes"})
    cells = births.value_counts(["smoke", "low"]).reset_index()
    roles = {"exposure": "smoke", "exposed": 1, "outcome": "low"}
    for table in (
        ol.two_by_two(births, **roles),
        ol.two_by_two(cells, **roles, trials="count", event="yes"),
        ol.TwoByTwo.from_cells(30, 44, 29, 86),
    ):
        assert (table.exposed, table.unexposed) == ((30, 74), (29, 115))
        assert table.risk_ratio().estimate == approx(1.608, abs=1e-3)


def test_a_table_and_its_results_are_labelled(births):
    births["race"] = births["race"].cat.rename_categories({"Black": "<b>"})
    births.loc[0, "low"] = np.nan
    table = ol.two_by_two(births, exposure="race", exposed="<b>", unexposed="White", outcome="low")
    assert all(x in table._repr_html_() for x in ("&lt;b&gt;", "low = 1", "incomplete: 1"))
    assert "race: <b> vs White; event: low = 1; n = 121" in repr(table.odds_ratio())
    assert "95% profile" in repr(table.odds_ratio("profile"))


@pytest.mark.parametrize(
    ("exposed", "message"), [("Black", "unexposed='White'"), ("black", "Did you mean 'Black'")]
)
def test_unclear_groups_are_refused(births, exposed, message):
    with pytest.raises(ValueError, match=message):
        ol.two_by_two(births, exposure="race", exposed=exposed, outcome="low")


@pytest.mark.parametrize("pair", [(44, 30), (-1, 5), (0, 0), (0.4, 10), (1, 2, 3), (np.nan, 3), 7])
def test_impossible_counts_are_refused(pair):
    with pytest.raises(ValueError, match=r"must be \(events, total\)"):
        ol.TwoByTwo(exposed=pair, unexposed=(1, 2))


def test_a_zero_cell_is_infinite_unless_a_correction_is_asked_for(numbers):
    table = ol.TwoByTwo(exposed=(10, 10), unexposed=(5, 10))
    assert numbers(table.odds_ratio()) == [np.inf, 0, np.inf]
    assert "correction=0.5" in table.odds_ratio().note
    haldane = table.odds_ratio(correction=0.5)
    assert (haldane.estimate, haldane.note) == (approx(21), "0.5 was added to every cell.")
    assert table.exposed == (10, 10)


def test_a_zero_cell_still_has_one_profile_limit():
    result = ol.TwoByTwo(exposed=(10, 10), unexposed=(5, 10)).odds_ratio("profile")

    def deviance(intercept):
        risks = special.expit([intercept + np.log(result.conf_low), intercept])
        return 2 * (stats.binom.logpmf(5, 10, 0.5) - stats.binom.logpmf([10, 5], 10, risks).sum())

    assert optimize.minimize_scalar(deviance).fun == approx(stats.chi2.ppf(0.95, 1))
    assert result.estimate == result.conf_high == np.inf


def test_a_table_without_events_has_no_ratio():
    table = ol.TwoByTwo(exposed=(0, 10), unexposed=(0, 10))
    for measure in (table.odds_ratio, table.risk_ratio):
        with pytest.raises(ValueError, match="No one in this table"):
            measure()
    assert np.isnan(table.risk_difference().conf_low)


def test_two_strata_are_not_mistaken_for_rows(births):
    two = births[births["race"] != "Other"]
    pooled = ol.mantel_haenszel(two, exposure="smoke", exposed=1, outcome="low", strata=["race"])
    assert float(pooled) == approx((19 * 40 / 96 + 6 * 11 / 26) / (33 * 4 / 96 + 4 * 5 / 26))
    with pytest.raises(ValueError, match="nothing to pool"):
        ol.mantel_haenszel(two, exposure="smoke", exposed=1, outcome="low", strata="smoke")


def test_mantel_haenszel_gives_its_strata_and_their_homogeneity(births, awkward, r_paper):
    pooled = ol.mantel_haenszel(births, exposure="smoke", exposed=1, outcome="low", strata="race")
    assert list(pooled.strata["race"]) == ["White", "Black", "Other"]
    found = pooled.strata[["estimate", "conf_low", "conf_high"]].to_numpy()
    assert found == approx(np.array(r_paper["strata"]["crude_by_race"]))
    sparse = ol.mantel_haenszel(awkward, exposure="smoker", exposed=1, outcome="y", strata="site")
    for name, test in {"births": pooled.homogeneity, "awkward": sparse.homogeneity}.items():
        assert [test.statistic, test.df, test.p_value] == approx(r_paper["homogeneity"][name])
    blank = sparse.strata[sparse.strata["estimate"].isna()]
    assert len(blank) and blank["note"].str.endswith("has an empty cell.").all()
    assert np.isfinite(sparse.strata["conf_high"].dropna()).all()
