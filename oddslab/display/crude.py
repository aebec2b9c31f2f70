"""The crude counterpart of each adjusted odds ratio, on the same rows."""

from contextlib import suppress

import pandas as pd

from oddslab.stats.existence import CollinearityError, SeparationError
from oddslab.stats.model import Model
from oddslab.stats.results import NUMBERS
from oddslab.stats.settings import known_names
from oddslab.stats.stratified import Request, stratified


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
    if model.robust and not model.options.errors:
        return (
            f"Crude odds ratios are left out: this result's {model.robust} errors cannot be "
            "carried over to other models. Use oddslab.fit with cluster=."
        )
    return ""


def crude_odds_ratios(model: Model, adjusted: pd.DataFrame, request: Request) -> pd.DataFrame:
    """`adjusted`'s rows, each from a model of its variable and any that it interacts with."""
    crude = adjusted.copy()
    crude.loc[crude["measure"] != "reference", NUMBERS] = float("nan")
    places = {key: place for place, key in enumerate(_keys(adjusted))}
    for variables in linked_variables(model):
        own = [factor for factor in model.design.factors if variables.issuperset(factor.variables)]
        names = variables.union(factor.code for factor in own)
        wanted = request.without(set(known_names(model)) - names)
        if wanted.variables == []:
            continue
        terms = [term for term in model.design.info.terms if set(own) & set(term.factors)]
        # A variable with no odds ratio on its own keeps its blank rows.
        with suppress(SeparationError, CollinearityError):
            alone = model.refit(" + ".join(term.name() for term in terms))
            rows = stratified(alone, wanted)
            found = [places[key] for key in _keys(rows)]
            crude.loc[found, [*NUMBERS, "note"]] = rows[[*NUMBERS, "note"]].set_axis(found)
    return crude


def _keys(frame: pd.DataFrame) -> list[tuple[str, str]]:
    return list(zip(frame["variable"], frame["comparison"], strict=True))
