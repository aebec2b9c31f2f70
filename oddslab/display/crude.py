"""The crude counterpart of each adjusted odds ratio, on the same rows."""

from collections.abc import Mapping

import pandas as pd

from oddslab.stats.model import Model
from oddslab.stats.odds_ratios import odds_ratios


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
    parts = []
    for variables in linked_variables(model):
        own = [factor for factor in model.design.factors if variables.issuperset(factor.variables)]
        terms = [term for term in model.design.info.terms if set(own) & set(term.factors)]
        names = variables.union(factor.code for factor in own)
        steps = {name: size for name, size in (per or {}).items() if name in names}
        alone = model.refit(" + ".join(term.name() for term in terms))
        parts.append(
            odds_ratios(alone, steps, ci=adjusted.attrs["ci"], level=adjusted.attrs["level"])
        )
    same = ["variable", "comparison", "measure", "event", "interval", "n"]
    crude = adjusted[same].merge(pd.concat(parts), how="left", on=same, validate="1:1")
    crude.attrs = adjusted.attrs
    return crude[adjusted.columns]
