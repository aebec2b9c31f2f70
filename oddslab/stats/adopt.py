"""Accept a statsmodels result, by fitting its model again under the same checks as `fit`."""

import dataclasses
import re
from typing import Any

import numpy as np
import pandas as pd
import patsy

from oddslab.stats.fitting import fit_with_names
from oddslab.stats.formula import split_formula
from oddslab.stats.model import Model
from oddslab.stats.outcomes import is_yes
from oddslab.stats.transforms import FUNCTIONS

_TOTAL = re.compile(r"(?i)n|size|trials?|n_trials|(.*_)?total(_.*|s)?")


def as_model(model: Any) -> Model:
    """`model` itself, or the Model for a ``smf.logit`` or binomial ``smf.glm`` result."""
    if isinstance(model, Model):
        return model
    if hasattr(model, "oddslab_model"):
        return model.oddslab_model
    theirs = _logistic_model(model)
    frame = pd.DataFrame(theirs.data.frame)
    left, right = split_formula(theirs.formula, frame.columns)
    outcome, totals = _modelled_outcome(theirs, left), _totals(theirs)
    trials = f"{outcome} total" if (totals != 1).any() else None
    # A weighted 0/1 outcome is still 0/1: its event is 1, and not a count.
    event = (
        1
        if trials and isinstance(theirs.data.ynames, str) and set(theirs.endog) == {0, 1}
        else None
    )
    events = theirs.endog if event else theirs.endog * totals
    counts = {outcome: events, **({trials: totals} if trials else {})}
    frame = frame.assign(**{name: _spread(theirs, values) for name, values in counts.items()})
    formula = f"{outcome if outcome.isidentifier() else f'Q({outcome!r})'} ~ {right}"
    ours = fit_with_names(formula, frame, _names(theirs, right), trials=trials, event=event)
    _check_agreement(model, ours, totals > 0)
    return _with_their_covariance(model, ours)


def _logistic_model(result: Any) -> Any:
    if not (hasattr(result, "params") and hasattr(result, "model")):
        fix = "Call .fit() on it first." if hasattr(result, "exog") else "Pass what fit() returned."
        raise TypeError(f"Expected a fitted logistic model, but got {type(result).__name__}. {fix}")
    model = result.model
    kind = type(model).__name__
    if kind == "GLM":
        kind = f"{type(model.family).__name__} GLM with the {type(model.family.link).__name__} link"
    if kind in ("GEE", "ConditionalLogit"):
        option = "cluster" if kind == "GEE" else "strata"
        raise ValueError(f"A {kind} result is not supported. Use oddslab.fit with {option}=.")
    if kind.lower() not in ("logit", "binomial glm with the logit link"):
        raise ValueError(
            f"This model ({kind}) is not a logistic regression of a yes-or-no outcome. "
            "Use smf.logit, or smf.glm with family=sm.families.Binomial()."
        )
    if not isinstance(getattr(model, "formula", None), str):
        raise ValueError(
            "This model was fitted to arrays, so its variables and intercept are not known. "
            "Fit it from a formula, with smf.logit('y ~ x', data) or oddslab.fit."
        )
    if any(np.any(getattr(model, name, None)) for name in ("offset", "exposure")):
        raise ValueError("This model has an offset, which is not supported. Fit it without one.")
    ignored = (
        {"weights"} if hasattr(model, "n_trials") else {"weights", "freq_weights", "var_weights"}
    )
    for name in ignored.intersection(model._init_keys):
        raise ValueError(
            f"statsmodels ignored {name}= in this model. For counts, use oddslab.fit with trials=."
        )
    return model


def _totals(model: Any) -> np.ndarray:
    """How many people each row stands for."""
    totals = np.ones(len(model.endog))
    if hasattr(model, "n_trials"):
        totals = totals * model.n_trials * model.freq_weights * model.var_weights
    fractional = totals[np.abs(totals - totals.round()) > 1e-6]
    if fractional.size:
        raise ValueError(
            f"This model has weights such as {fractional[0]:g}, which are not counts of people. "
            "Survey weights need other methods."
        )
    return totals


def _spread(model: Any, values: np.ndarray) -> np.ndarray:
    """Values for the rows that statsmodels used, with NaN for those that it dropped."""
    column = np.full(len(model.data.frame), np.nan)
    used = np.delete(np.arange(len(column)), getattr(model.data, "missing_row_idx", []))
    if len(used) != len(values):
        raise ValueError(
            f"This model used {len(values)} rows, but its data now have {len(used)}. Fit it again."
        )
    column[used] = values
    return column


def _modelled_outcome(model: Any, left: str) -> str:
    """The outcome's name, once it is clear that statsmodels modelled the intended event."""
    names = model.data.ynames
    if isinstance(names, str):
        return _unquoted(names)
    labelled = re.fullmatch(r"(.+)\[(.+)\]", names[0])
    if labelled:
        outcome, level = labelled.groups()
        if len(names) != 2 or not is_yes(level):
            raise ValueError(
                f"statsmodels modelled the odds that {outcome} is {level}, its first level, so "
                "every odds ratio may be upside down. Code the event as 1 and the rest as 0, "
                "or use oddslab.fit with event=."
            )
        return _unquoted(outcome)
    bare = re.sub(r"\w\(.*\)", "", left)
    if len(names) != 2 or re.search(r"[-/*:]", bare) or _adds_up_totals(model):
        raise ValueError(
            f"statsmodels read {left!r} as {names[0]} with the event and {names[1]} without it. "
            "Write 'events + I(total - events) ~ ...', or use oddslab.fit with trials=."
        )
    return _unquoted(names[0])


def _adds_up_totals(model: Any) -> bool:
    """Whether the second of two outcome columns is the total, by its name or because the data
    have a column of the difference."""
    events, second = np.asarray(model.data.orig_endog, dtype=float).T
    if (second < events).any():
        return False
    others = pd.DataFrame(model.data.frame).select_dtypes("number")
    rest = _spread(model, second - events)
    return bool(_TOTAL.fullmatch(_unquoted(model.data.ynames[1]))) or any(
        ((column.astype(float) == rest) | np.isnan(rest)).all()
        for name, column in others.items()
        if not re.search(rf"\b{re.escape(str(name))}\b", model.formula)
    )


def _unquoted(code: str) -> str:
    quoted = re.fullmatch(r"""Q\(['"](.*)['"]\)""", code)
    return quoted[1] if quoted else code


def _names(model: Any, right: str) -> dict[str, Any]:
    """Our functions, with the functions and constants that their formula took from the notebook."""
    info = getattr(model.data, "model_spec", None) or getattr(model.data, "design_info", None)
    names = dict(FUNCTIONS)
    if isinstance(info, patsy.DesignInfo):
        for factor in info.factor_infos.values():
            namespace = factor.state["eval_env"].namespace
            for name in re.findall(r"[^\W\d]\w*", right):
                value = namespace.get(name)
                if (value is not None and not hasattr(value, "__array__")) or np.isscalar(value):
                    names[name] = value
    return names


def _check_agreement(result: Any, ours: Model, kept: np.ndarray) -> None:
    theirs = (result.model.exog @ np.asarray(result.params))[kept]
    if len(theirs) != len(ours.data):
        raise ValueError(
            f"This model kept {len(theirs) - len(ours.data)} rows with a missing value, which an "
            "expression in its formula hid. Drop them first, or use oddslab.fit."
        )
    if not np.allclose(theirs, ours.peak.likelihood.matrix @ ours.peak.position, 1e-3, 1e-3):
        raise ValueError(
            "This result is not the maximum-likelihood fit of its formula to its data: it did not "
            "converge, was penalised, lost precision, or the data have changed since. "
            f"Use oddslab.fit({result.model.formula!r}, data)."
        )


def _with_their_covariance(result: Any, ours: Model) -> Model:
    kind = getattr(result, "cov_type", "nonrobust")
    if kind == "nonrobust" and getattr(result, "scale", 1) == 1:
        return ours
    names = ours.coefficients.index
    if not np.allclose(result.params.reindex(names), ours.coefficients, 1e-3, 1e-6):
        raise ValueError(
            f"Cannot match this result's robust covariance to the terms {', '.join(names)}. "
            "Use oddslab.fit with cluster=."
        )
    sizes, axes = np.linalg.eigh(result.cov_params().loc[names, names])
    robust = "overdispersed" if kind == "nonrobust" else f"robust ({kind})"
    return dataclasses.replace(ours, root=axes * np.sqrt(sizes.clip(0)), robust=robust)
