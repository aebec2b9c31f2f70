"""The crude counterpart of each adjusted odds ratio, on the same rows."""

from collections.abc import Mapping

import pandas as pd

from oddslab.stats.formula import Factor
from oddslab.stats.model import Model
from oddslab.stats.odds_ratios import odds_ratios
from oddslab.stats.steps import Predictor, read_predictors


def linked_variables(model: Model) -> list[set[str]]:
    """The variables in sets: those that share a term can only be read together."""
    sets: list[set[str]] = []
    for term in filter(None, model.term_variables.values()):
        merged = set(term).union(*(each for each in sets if each & term))
        sets = [each for each in sets if not each & term] + [merged]
    return sets


def why_no_crude(model: Model) -> str:
    if len(linked_variables(model)) < 2:
        return "There is nothing else in the model to adjust for."
    if model.robust and not model.cluster:
        return (
            f"Crude odds ratios are left out: this result's {model.robust} errors cannot be "
            "carried over to other models. Use oddslab.fit with cluster=."
        )
    return ""


def crude_odds_ratios(
    model: Model, adjusted: pd.DataFrame, per: Mapping[str, float] | None
) -> pd.DataFrame:
    """`adjusted`'s rows, each from a model of its variable and any that it interacts with."""
    predictors, parts = read_predictors(model.design, per or {}), []
    for variables in linked_variables(model):
        own = {f: each for f, each in predictors.items() if variables.issuperset(f.variables)}
        terms = [term for term in model.design.info.terms if own.keys() & term.factors]
        codes = [":".join(_fixed_code(f, own[f]) for f in term.factors) for term in terms]
        steps = {
            each.name: step.details["per"]
            for each in own.values()
            for step in each.steps
            if "per" in step.details
        }
        alone = model.refit(" + ".join(codes))
        parts.append(
            odds_ratios(alone, steps, ci=adjusted.attrs["ci"], level=adjusted.attrs["level"])
        )
    same = ["variable", "comparison", "measure", "event", "interval", "n"]
    crude = adjusted[same].merge(pd.concat(parts), how="left", on=same, validate="1:1")
    crude.attrs = adjusted.attrs
    return crude[adjusted.columns]


def _fixed_code(factor: Factor, predictor: Predictor) -> str:
    """The factor with its zero typed in, since center() would learn another from fewer rows."""
    name, details = predictor.name, predictor.steps[0].details if predictor.steps else {}
    if factor.is_column or "per" not in details or name not in factor.variables:
        return factor.code
    zero = predictor.baseline_values[name]
    return (
        f"np.log(Q({name!r}) / {zero})" if details["kind"] == "fold" else f"I(Q({name!r}) - {zero})"
    )
