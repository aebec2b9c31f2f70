"""Compare two described people, or predict for one."""

from collections.abc import Collection, Mapping
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like
from scipy import special

from oddslab.stats.adopt import as_model
from oddslab.stats.columns import require_variable, show
from oddslab.stats.estimates import exponentiate
from oddslab.stats.inference import choose_interval, infer, report
from oddslab.stats.model import Model

Profile = Mapping[str, Any]


def contrast(
    model: Any,
    a: Profile,
    b: Profile,
    at: Profile | pd.DataFrame | None = None,
    *,
    ci: str | None = None,
    level: float = 0.95,
) -> pd.DataFrame:
    """The odds ratio for person `a` against person `b`.

    Parameters
    ----------
    model : from `fit`, ``smf.logit`` or a binomial ``smf.glm``.
    a, b : each person's values in the data's own units, such as ``{"deposit": 4}``.
        A variable that they share can be left out, unless the answer depends on it.
    at : values that both share. Lists give a row for every combination; a frame, for every row.
    ci : "wald" (the default) or "profile" (the default for a Firth fit). With "profile",
        the p-value is from the likelihood-ratio test.

    Returns
    -------
    The columns of `at`, then comparison, estimate, conf_low, conf_high, p_value, measure, event,
    interval and n. ``attrs["details"][i]`` holds row i's ``kind`` ("contrast"), ``a``, ``b``,
    ``at``, and ``held``: the other variables, which are held constant at any value.
    """
    model = as_model(model)
    ci = choose_interval(model, ci, level)
    a, b = read_pair(model, a, b)
    shared, count = read_grid(model, at)
    numbers = exponentiate(infer(model, contrast_weights(model, a, b, shared, count), ci, level))
    held = [name for name in model.variables if name not in a and name not in shared]
    details = [
        {
            "kind": "contrast",
            "a": a,
            "b": b,
            "at": {k: v[row] for k, v in shared.items()},
            "held": held,
        }
        for row in range(count)
    ]
    labels = {f"at_{name}" if name == "comparison" else name: x for name, x in shared.items()}
    labels["comparison"] = [describe_pair(a, b)] * count
    return report(model, labels, numbers, "odds ratio", ci, level, details)


def predict(
    model: Any,
    at: Profile | pd.DataFrame | None = None,
    scale: str = "probability",
    *,
    ci: str | None = None,
    level: float = 0.95,
) -> pd.DataFrame:
    """The fitted chance of the event for described people, with confidence limits.

    Parameters
    ----------
    at : a value for every variable. Lists give a row for every combination; a frame gives a row
        for each of its own, under the same index, with NaN where a value is missing. The
        default is the rows that were fitted.
    scale : "probability", "odds" or "logit". Limits are found as log-odds and then converted.
    ci : "wald" (the default) or "profile".

    Returns
    -------
    The variables, then estimate, conf_low, conf_high, measure, event, interval and n.
    """
    model = as_model(model)
    require_risks(model)
    scales = {"probability": special.expit, "odds": np.exp, "logit": np.asarray}
    scale = "logit" if scale == "log-odds" else scale
    if scale not in scales:
        raise ValueError(f"scale={scale!r} is not known. Use 'probability', 'odds' or 'logit'.")
    ci = choose_interval(model, ci or "wald", level)
    at = model.data if at is None else at
    people, _ = read_grid(model, at)
    if isinstance(at, pd.DataFrame):
        complete = at[list(people)].notna().all(axis=1).to_numpy()
        log_odds = np.full((len(at), 3), np.nan)
        # With no complete row, the refusal names the variable that is missing.
        complete = complete if complete.any() else ~complete
        matrix = model.design_matrix(at.loc[complete, list(people)])
        log_odds[complete] = infer(model, matrix, ci, level)[:, :3]
    else:
        log_odds = infer(model, model.design_matrix(people or at), ci, level)[:, :3]
    measure = "log-odds" if scale == "logit" else scale
    with np.errstate(over="ignore"):
        frame = report(model, people, scales[scale](log_odds), measure, ci, level)
    return frame.set_axis(at.index) if isinstance(at, pd.DataFrame) else frame


def require_risks(model: Model) -> None:
    if model.strata:
        raise ValueError(
            "A conditional model has no intercept, so it gives odds ratios but no risks: the "
            "matching fixed how many cases there are. Use odds_ratios or contrast."
        )


def read_profile(model: Model, profile: Profile, besides: Collection[str] = ()) -> dict[str, Any]:
    """One value for each of some variables, none of which is already given in `besides`."""
    values = _read_values(model, profile)
    for name, value in values.items():
        if is_list_like(value):
            raise ValueError(f"Give one value for {name} here, not {value!r}.")
    _refuse_repeats(values, besides)
    return values


def read_pair(model: Model, a: Profile, b: Profile) -> tuple[dict[str, Any], dict[str, Any]]:
    """Two profiles, checked to give one value each for the same variables."""
    a, b = read_profile(model, a), read_profile(model, b)
    if a.keys() != b.keys() or not a:
        raise ValueError(
            f"Give both people a value for the same variables, but got {a} and {b}. "
            "Put values that they share in at=."
        )
    return a, {name: b[name] for name in a}


def read_grid(model: Model, at: Profile | pd.DataFrame | None) -> tuple[dict[str, list[Any]], int]:
    """The values in `at` as equally long lists, and their length."""
    if isinstance(at, pd.DataFrame):
        grid, count = {name: at[name].tolist() for name in model.variables if name in at}, len(at)
    else:
        given = _read_values(model, {} if at is None else at)
        rows = list(product(*(each if is_list_like(each) else [each] for each in given.values())))
        grid, count = {name: [row[i] for row in rows] for i, name in enumerate(given)}, len(rows)
    if not count:
        raise ValueError("at= is empty. Give each of its variables at least one value.")
    return grid, count


def contrast_weights(
    model: Model, a: Profile, b: Profile, shared: Mapping[str, list[Any]], count: int
) -> np.ndarray:
    """The design row of `a` minus that of `b`, for each of `count` sets of shared values."""
    _refuse_repeats(shared, a)
    changed = {name for name in a if a[name] != b[name]}
    _require_modifiers(model, changed, {*a, *shared})
    people = {name: [value] * 2 * count for name, value in model.design.typical.items()}
    people |= {name: values * 2 for name, values in shared.items()}
    people |= {name: [a[name]] * count + [b[name]] * count for name in a}
    rows = model.design_matrix(people)
    return rows[:count] - rows[count:]


def describe_pair(a: Profile, b: Profile) -> str:
    if len(a) == 1:
        return "".join(f"{name}: {show(a[name])} vs {show(b[name])}" for name in a)
    return f"({describe(a)}) vs ({describe(b)})"


def describe(profile: Profile) -> str:
    return ", ".join(f"{name} = {show(value)}" for name, value in profile.items())


def _read_values(model: Model, profile: Any) -> dict[str, Any]:
    if not isinstance(profile, Mapping | pd.Series):
        example = {name: model.design.example(name) for name in model.variables[:1]}
        raise TypeError(f"Name the variable with its value, as in {example}, but got {profile!r}.")
    for name in dict(profile):
        require_variable(name, model.variables)
    return dict(profile)


def _require_modifiers(model: Model, changed: set[str], given: Collection[str]) -> None:
    entangled = {name for term in model.term_variables.values() if term & changed for name in term}
    missing = [name for name in model.variables if name in entangled and name not in given]
    if missing:
        example = {name: model.levels.get(name, model.design.example(name)) for name in missing}
        raise ValueError(
            f"This odds ratio depends on {', '.join(missing)}, through an interaction. "
            f"Say at which value, as in at={example}."
        )


def _refuse_repeats(shared: Collection[str], compared: Collection[str]) -> None:
    for name in shared:
        if name in compared:
            raise ValueError(f"{name} is being compared, so it cannot also be fixed in at=.")
