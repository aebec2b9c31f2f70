"""Read whatever is to be displayed as frames of results."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import pandas as pd

from oddslab.stats.adopt import as_model
from oddslab.stats.estimates import Estimate
from oddslab.stats.meaning import Meaning
from oddslab.stats.model import Model
from oddslab.stats.pooling import PooledEstimate
from oddslab.stats.predictors import read_predictors, scalable
from oddslab.stats.results import COUNTS, as_frame, meaning_columns
from oddslab.stats.settings import Grid, known_names
from oddslab.stats.stratified import Request, default_strata, stratified
from oddslab.stats.tables import TwoByTwo

_COLUMNS = ["comparison", "estimate", "conf_low", "conf_high", "measure", "event", "interval"]
# More strata than this are matched sets, too small to have odds ratios of their own.
_MOST_STRATA = 25


def is_result(source: Any) -> bool:
    """Whether the numbers are already worked out, as they are not in a model."""
    return isinstance(source, pd.DataFrame | pd.Series | Estimate | TwoByTwo | Real)


def as_results(source: Any, request: Request | None = None) -> pd.DataFrame:
    """Results that are already worked out, as a frame with the columns of `odds_ratios`."""
    if isinstance(source, Real):
        raise TypeError(
            f"A bare number, {source:g}, does not say what was compared. "
            "Pass the model, or rows from odds_ratios or contrast."
        )
    for option, value in vars(request or Request()).items():
        if value is not None and value is not False:
            raise ValueError(
                f"{option}={value!r} cannot change results that are already worked out. "
                "Give it to the function that made them, or pass the model."
            )
    if isinstance(source, TwoByTwo):
        source = source.odds_ratio()
    if isinstance(source, Estimate):
        return as_frame(source)
    frame = source.to_frame().T.infer_objects() if isinstance(source, pd.Series) else source
    missing = [name for name in _COLUMNS if name not in frame]
    if missing:
        raise ValueError(
            f"These results have no column {', '.join(missing)}. Pass a model, or whole rows "
            "from odds_ratios, contrast, standardize or additive_interaction."
        )
    if frame.empty:
        raise ValueError("These results have no rows. Check the condition that selected them.")
    return frame


def rows_to_show(source: Any, request: Request) -> pd.DataFrame:
    """The rows of a table or a forest plot, for one model or one set of results."""
    if not is_result(source):
        return stratified(as_model(source), request)
    results = as_results(source, request)
    return _with_strata(source, results) if isinstance(source, PooledEstimate) else results


def is_several(source: Any) -> bool:
    return isinstance(source, Mapping | list | tuple)


def named(sources: Any) -> dict[str, Any]:
    """Several models or results by name, with each statsmodels result adopted."""
    if not sources:
        raise ValueError("There is no model to show. Name each, as in {'Adjusted': model}.")
    if not isinstance(sources, Mapping):
        sources = {f"Model {place}": each for place, each in enumerate(sources, 1)}
    return {str(name): x if is_result(x) else as_model(x) for name, x in sources.items()}


def side_by_side(sources: Mapping[str, Any], request: Request) -> dict[str, pd.DataFrame]:
    """The rows of several models, all at the same values of their modifiers."""
    models = [each for each in sources.values() if not is_result(each)]
    known = {name for model in models for name in known_names(model)}
    strata: Grid = {}
    for model in models:
        numeric = default_strata(model, request.at).items()
        strata = {x: values for x, values in numeric if x not in model.design.groups} | strata
    sloped = set().union(*(scalable(read_predictors(model.design)) for model in models))

    def rows(model: Model) -> pd.DataFrame:
        # An option applies to the models that can take it; one that none can take is an error.
        own = request.without(known.difference(known_names(model)))
        curved = sloped.difference(scalable(read_predictors(model.design)))
        return stratified(model, replace(own, per=own.without(curved).per), strata)

    return {
        name: as_results(each, None if models else request) if is_result(each) else rows(each)
        for name, each in sources.items()
    }


def _with_strata(pooled: PooledEstimate, own: pd.DataFrame) -> pd.DataFrame:
    """Each stratum's odds ratio, then the pooled one, then the test that they are alike."""
    if len(pooled.cells) > _MOST_STRATA:
        return own
    assert pooled.meaning
    strata, test = pooled.strata, pooled.homogeneity
    own = own.assign(**strata[COUNTS].sum(), note="")
    sparse = "" if pooled.cells.all() else ", which is unreliable with strata this sparse"
    last = {
        **dict.fromkeys(["comparison", "measure"], "p for homogeneity"),
        "p_value": test.p_value,
        "note": f"{test.name} test{sparse}"
        if test.df
        else "too few strata have data for this test",
        **meaning_columns([Meaning("test", pooled.meaning.changes)], pooled.source),
    }
    rows = pd.concat([strata.assign(n=pooled.n), own, pd.DataFrame(last)], ignore_index=True)
    return rows.astype(dict.fromkeys(COUNTS, "Int64"))
