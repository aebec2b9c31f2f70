"""Describe a fit in words: as it prints, and for the notes under its results."""

from typing import TYPE_CHECKING

import pandas as pd

from oddslab.stats.design import has_intercept
from oddslab.stats.existence import reason
from oddslab.stats.meaning import Source, describe

if TYPE_CHECKING:
    from oddslab.stats.model import Model


def summary(model: "Model") -> str:
    kind = "Firth's penalised logistic" if model.method == "firth" else "Logistic"
    kind = "Conditional logistic" if model.strata else kind
    table = pd.concat([model.coefficients, model.standard_errors], axis=1)
    lines = [
        f"{kind} regression: {model.formula}",
        f"Event: {model.event_label}, in {int(model.events.sum()):,} of {model.n:,}",
        f"Rows: {len(model.data):,} used, {model.dropped:,} dropped as incomplete",
        model.reference and f"Reference: {describe(model.reference)}",
        model.strata and f"Matched sets ({model.strata}): {_sets(model)}",
        model.robust and f"Standard errors: {model.robust}",
        not model.solution.is_complete and f"Some estimates do not exist. {reason(model)}",
        "Log-odds scale (odds_ratios(model) gives the odds ratios):",
        table.to_string(na_rep="none"),
    ]
    return "\n".join(line for line in lines if isinstance(line, str))


def source(model: "Model") -> Source:
    notes = [
        model.method == "firth" and "Estimates use Firth's penalty.",
        model.strata and f"Conditional on the matched sets in {model.strata}: {_sets(model)}.",
        not has_intercept(model.design) and "The model has no intercept.",
    ]
    return Source(
        model.outcome,
        model.event,
        model.options.non_events,
        model.variables,
        model.dropped,
        bool(model.strata),
        [note for note in notes if isinstance(note, str)],
    )


def _sets(model: "Model") -> str:
    """How many matched sets there are, and how many of them say anything."""
    sets = model.observations.sets
    assert sets is not None
    total, mixed = model.data[model.strata].nunique(), sets.max() + 1
    both = f"{mixed:,} have both a case and a control, and " if mixed < total else ""
    return f"{total:,} sets, of which {both}{model.informative_sets:,} are informative"
