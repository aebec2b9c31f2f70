"""What must hold for any data."""

import numpy as np
import pandas as pd
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats.contingency import odds_ratio

import oddslab as ol

LIMITS = ["estimate", "conf_low", "conf_high"]
counts = st.integers(1, 40)
intervals = st.sampled_from(["wald", "profile"])


@st.composite
def grouped_data(draw):
    """Three groups at three doses. Every row has both outcomes, so every estimate exists."""
    data = pd.DataFrame({"group": list("abc") * 3, "dose": np.repeat([1.0, 2.0, 5.0], 3)})
    events, others = (draw(st.lists(counts, min_size=9, max_size=9)) for _ in range(2))
    return data.assign(events=events, total=np.add(events, others))


def compare(model, ci, high=5, low=2):
    a, b = {"group": "b", "dose": high}, {"group": "c", "dose": low}
    return ol.contrast(model, a, b, ci=ci).loc[0, [*LIMITS, "p_value"]].tolist()


@given(counts, counts, counts, counts, intervals, st.sampled_from([0.8, 0.95, 0.999]))
def test_the_table_equals_the_model(a, b, c, d, ci, level):
    table = ol.TwoByTwo.from_cells(a, b, c, d).odds_ratio(ci, level)
    data = pd.DataFrame({"x": [1, 0], "k": [a, c], "n": [a + b, c + d]})
    row = ol.odds_ratios(ol.fit("k ~ x", data, trials="n"), ci=ci, level=level).iloc[0]
    assert table.estimate == approx(a * d / (b * c))
    for name in [*LIMITS, "p_value"]:
        assert row[name] == approx(getattr(table, name), rel=1e-5)


@given(grouped_data(), intervals, st.sampled_from(["ml", "firth"]))
def test_grouped_equals_expanded(data, ci, method):
    people = data.loc[data.index.repeat(data["total"])]
    people = people.assign(events=people.groupby(level=0).cumcount() < people["events"])
    grouped = ol.fit("events ~ group * dose", data, trials="total", counts=True, method=method)
    expanded = ol.fit("events ~ group * dose", people, method=method)
    assert compare(grouped, ci) == approx(compare(expanded, ci), rel=1e-5)
    risks = [ol.standardize(x, "group", "a", "b")[LIMITS].to_numpy() for x in (grouped, expanded)]
    assert risks[0] == approx(risks[1], abs=1e-7)


@given(grouped_data(), intervals)
def test_reversing_a_contrast_inverts_it(data, ci):
    model = ol.fit("events ~ group * log(dose)", data, trials="total", counts=True)
    estimate, low, high, p_value = compare(model, ci)
    back = ol.contrast(model, {"group": "c", "dose": 2}, {"group": "b", "dose": 5}, ci=ci)
    expected = [1 / estimate, 1 / high, 1 / low, p_value]
    assert back.loc[0, [*LIMITS, "p_value"]].tolist() == approx(expected, rel=1e-5)


@given(
    grouped_data(),
    intervals,
    st.sampled_from("abc"),
    st.integers(-15, 15),
    st.sampled_from([0, 2000]),
    st.sampled_from([{}, {"method": "firth"}]),
)
def test_reference_and_units_never_change_a_contrast(data, ci, reference, power, origin, options):
    def convert(dose):
        return (dose + origin) * 10.0**power

    formula, options = "events ~ group * dose", {"trials": "total", "counts": True, **options}
    plain = ol.fit(formula, data, **options)
    changed = data.assign(dose=convert(data["dose"]))
    other = ol.fit(formula, changed, reference={"group": reference}, **options)
    assert compare(other, ci, convert(5), convert(2)) == approx(compare(plain, ci), rel=1e-5)


@given(counts, counts, counts)
def test_matched_pairs_give_the_ratio_of_discordant_pairs(case_only, control_only, both):
    pairs = [(1, 0)] * case_only + [(0, 1)] * control_only + [(1, 1)] * both
    people = pd.DataFrame({"x": np.ravel(pairs), "case": [1, 0] * len(pairs)})
    model = ol.fit("case ~ x", people.assign(pair=people.index // 2), strata="pair")
    assert ol.odds_ratios(model)["estimate"].item() == approx(case_only / control_only)
    assert model.standard_errors["x"] ** 2 == approx(1 / case_only + 1 / control_only)


@given(st.lists(st.sampled_from([0, 1, 4, 30, 700]), min_size=4, max_size=4))
def test_exact_limits_equal_scipy(cells):
    square = np.reshape(cells, (2, 2))
    assume(square.sum(axis=0).all() and square.sum(axis=1).all())
    ours, theirs = ol.TwoByTwo.from_cells(*cells).conditional_odds_ratio(0.9), odds_ratio(square)
    expected = [theirs.statistic, *theirs.confidence_interval(0.9)]
    assert [getattr(ours, name) for name in LIMITS] == approx(expected, rel=1e-5)
