"""Accept a statsmodels result, by fitting its model again under the same checks as `fit`."""

import dataclasses
import re
from typing import Any

import numpy as np
import pandas as pd
import patsy

from oddslab.stats.covariance import SANDWICHES, Errors
from oddslab.stats.fitting import fit_with
from oddslab.stats.formula import split_formula
from oddslab.stats.model import Model
from oddslab.stats.options import Options
from oddslab.stats.outcomes import is_yes

_TOTAL = re.compile(r"(?i)n|size|trials?|n_trials|(.*_)?total(_.*|s)?")
_CLUSTER = "statsmodels' cluster"


def as_model(model: Any) -> Model:
    """`model` itself, or the Model for a ``smf.logit`` or binomial ``smf.glm`` result."""
    if isinstance(model, Model):
        return model
    if hasattr(model, "oddslab_model"):
        return model.oddslab_model
    theirs = _logistic_model(model)
    frame = _frame(theirs)
    left, right = split_formula(theirs.formula, frame.columns)
    (outcome, non_events), totals = _modelled_outcome(theirs, left), _totals(theirs)
    trials = f"{outcome} total" if (totals != 1).any() else None
    # A weighted 0/1 outcome is still 0/1: its event is 1, and not a count.
    labelled = not trials or (_one_trial_a_row(theirs) and set(theirs.endog) == {0, 1})
    added = {outcome: theirs.endog if labelled else theirs.endog * totals}
    added |= {trials: totals} if trials else {}
    errors = _errors(model)
    if errors and errors.kind == "cluster":
        added[_CLUSTER] = np.unique(model.cov_kwds["groups"], return_inverse=True)[1].ravel()
    options = Options(
        trials,
        event=1 if trials and labelled else None,
        counts=not labelled,
        cluster=_CLUSTER if _CLUSTER in added else None,
        errors=errors,
        names=_names(theirs, right),
        non_events=None if labelled else non_events,
    )
    frame = frame.assign(**{k: _spread(theirs, x) for k, x in added.items()})
    formula = f"{outcome if outcome.isidentifier() else f'Q({outcome!r})'} ~ {right}"
    ours = fit_with(formula, frame, options)
    _check_agreement(model, ours, totals > 0)
    if errors or model.cov_type == "nonrobust":
        return ours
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
        raise ValueError(
            "This model has an offset, which oddslab does not support. Read its odds ratios from "
            "statsmodels: np.exp(result.params) and np.exp(result.conf_int())."
        )
    ignored = (
        {"weights"} if hasattr(model, "n_trials") else {"weights", "freq_weights", "var_weights"}
    )
    for name in ignored.intersection(model._init_keys):
        raise ValueError(
            f"statsmodels ignored {name}= in this model. For counts, use oddslab.fit with trials=."
        )
    return model


def _frame(model: Any) -> pd.DataFrame:
    """The data that the formula was given, which may be a dict or a polars frame."""
    data = model.data.frame
    return data.to_pandas() if hasattr(type(data), "to_pandas") else pd.DataFrame(data)


def _totals(model: Any) -> np.ndarray:
    """How many people each row stands for."""
    totals = np.ones(len(model.endog))
    if hasattr(model, "n_trials"):
        weights = model.freq_weights * model.var_weights
        if (weights != 1).any() and not _one_trial_a_row(model):
            raise ValueError(
                "This model's two outcome columns already count its people, so its weights count "
                "them again. Remove the weights or, if rows really repeat, multiply the counts."
            )
        if (model.freq_weights != 1).any() and (model.var_weights != 1).any():
            raise ValueError(
                "This model has both freq_weights and var_weights, which multiply. Give the "
                "number of people in a row just once."
            )
        totals = totals * model.n_trials * weights
    fractional = totals[np.abs(totals - totals.round()) > 1e-6]
    if fractional.size:
        raise ValueError(
            f"This model has weights such as {fractional[0]:g}, which are not counts of people. "
            "Survey weights need other methods."
        )
    return totals


def _one_trial_a_row(model: Any) -> bool:
    return bool(np.all(getattr(model, "n_trials", 1) == 1))


def _errors(result: Any) -> Errors | None:
    """The standard errors that the result asked for, so that they can be worked out again.

    statsmodels' own are not to be trusted: it gives HC0 for HC1 to HC3, and it misjudges the
    dispersion of grouped rows.
    """
    model, kind, details = result.model, result.cov_type, result.cov_kwds
    errors = None
    if kind.upper() in SANDWICHES:
        errors = Errors(kind.upper())
    elif kind.lower() == "cluster" and np.size(details["groups"]) == len(model.endog):
        errors = Errors("cluster", "rows" if details.get("use_correction", True) else "none")
    elif kind in ("fixed scale", "fixed_scale"):
        errors = Errors("fixed", dispersion=details["scale"])
    elif kind == "nonrobust" and result.scale != 1:
        asked = getattr(model, "scaletype", None)
        if asked is None or (not isinstance(asked, str) and asked != result.scale):
            raise ValueError(
                f"This result has a scale of {result.scale:g}, but its model has been fitted "
                "again since, so how that was found is not known. Fit it again."
            )
        kind = {"x2": "Pearson", "dev": "deviance"}.get(str(asked).lower(), "fixed")
        errors = Errors(kind, dispersion=result.scale)
    weighted = np.any(getattr(model, "var_weights", 1) != 1) and set(model.endog) == {0, 1}
    if weighted and (errors or result.cov_type != "nonrobust"):
        raise ValueError(
            "This model has var_weights with robust errors or a scale, as a survey or "
            "inverse-probability analysis does, and those need other methods. If the weights "
            "count people, give them as freq_weights."
        )
    return errors


def _spread(model: Any, values: np.ndarray) -> np.ndarray:
    """Values for the rows that statsmodels used, with NaN for those that it dropped."""
    column = np.full(len(_frame(model)), np.nan)
    used = np.delete(np.arange(len(column)), getattr(model.data, "missing_row_idx", []))
    if len(used) != len(values):
        raise ValueError(
            f"This model used {len(values)} rows, but its data now have {len(used)}. Fit it again."
        )
    column[used] = values
    return column


def _modelled_outcome(model: Any, left: str) -> tuple[str, str | None]:
    """The outcome's name, and that of any column of non-events, once it is clear that statsmodels
    modelled the intended event."""
    names = model.data.ynames
    if isinstance(names, str):
        return _unquoted(names), None
    labelled = re.fullmatch(r"(.+)\[(.+)\]", names[0])
    if labelled:
        outcome, level = labelled.groups()
        if len(names) != 2 or not is_yes(level):
            raise ValueError(
                f"statsmodels modelled the odds that {outcome} is {level}, its first level, so "
                "every odds ratio may be upside down. Code the event as 1 and the rest as 0, "
                "or use oddslab.fit with event=."
            )
        return _unquoted(outcome), None
    bare = re.sub(r"\w\(.*\)", "", left)
    if len(names) != 2 or re.search(r"[-/*:]", bare) or _adds_up_totals(model):
        raise ValueError(
            f"statsmodels read {left!r} as {names[0]} with the event and {names[1]} without it. "
            "Write 'events + I(total - events) ~ ...', or use oddslab.fit with trials=."
        )
    # "I(total - events)" leaves no doubt, but a plain column could have been meant as the total.
    second = _unquoted(names[1])
    return _unquoted(names[0]), second if second in _frame(model) else None


def _adds_up_totals(model: Any) -> bool:
    """Whether the second of two outcome columns is the total, by its name or because the data
    have a column of the difference."""
    events, second = np.asarray(model.data.orig_endog, dtype=float).T
    if (second < events).any():
        return False
    others = _frame(model).select_dtypes("number")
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
    """The functions and constants that their formula took from the notebook."""
    info = getattr(model.data, "model_spec", None) or getattr(model.data, "design_info", None)
    names = {}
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
            f"This model kept {len(theirs) - len(ours.data)} rows with a missing value, as blank "
            "text or hidden by an expression in its formula. Drop them first, or use oddslab.fit."
        )
    peak, used = ours.solution.peak, ours.solution.used
    if not np.allclose(theirs[used], peak.likelihood.matrix @ peak.position, 1e-3, 1e-3):
        raise ValueError(
            "This result is not the maximum-likelihood fit of its formula to its data: it did not "
            "converge, was penalised, lost precision, or the data have changed since. "
            f"Use oddslab.fit({result.model.formula!r}, data)."
        )


def _with_their_covariance(result: Any, ours: Model) -> Model:
    """Keep a covariance that oddslab cannot work out, such as one for two sets of clusters."""
    names = ours.coefficients.index
    if ours.trials or not np.allclose(result.params.reindex(names), ours.coefficients, 1e-3, 1e-6):
        raise ValueError(
            f"Cannot check this result's {result.cov_type} covariance, as it has grouped rows or "
            "a term with no estimate. Use oddslab.fit with cluster=."
        )
    sizes, axes = np.linalg.eigh(result.cov_params().loc[names, names])
    if not sizes[0] > 0:
        raise ValueError(
            f"This result's {result.cov_type} covariance gives some comparisons no variance, or a "
            "negative one. Use oddslab.fit with cluster=."
        )
    return dataclasses.replace(
        ours, root=axes * np.sqrt(sizes), robust=f"robust ({result.cov_type})"
    )
