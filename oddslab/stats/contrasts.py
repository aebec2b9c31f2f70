"""Compare two described people, or predict for one."""

from collections.abc import Collection, Mapping
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like
from scipy import special

from oddslab.stats.adopt import as_model
from oddslab.stats.columns import require_frame, require_variable
from oddslab.stats.estimates import exponentiate
from oddslab.stats.inference import choose_interval, infer, interval_of, report, require_estimates
from oddslab.stats.meaning import Meaning, between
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
        A list in `a` compares each of its values with `b`.
    at : values that both share. Lists give a row for every combination; a frame, for every row.
    ci : "wald" (the default) or "profile" (the default for a Firth fit). With "profile",
        the p-value is from the likelihood-ratio test.

    Returns
    -------
    The columns of `at`, then those of `odds_ratios` from comparison on.

    Raises
    ------
    SeparationError, CollinearityError : if the data give one of the odds ratios no estimate.
    """
    model = as_model(model)
    ci = choose_interval(model, ci, level)
    weights, meanings = read_contrasts(model, a, b, at)
    require_estimates(model, weights, meanings)
    numbers = exponentiate(infer(model, weights, ci, level))
    labels = {name: [each.at[name] for each in meanings] for name in meanings[0].at}
    measures = ["odds ratio"] * len(meanings)
    return report(model, labels, numbers, measures, interval_of(model, ci, level), meanings)


def read_contrasts(
    model: Model, a: Profile, b: Profile, at: Profile | pd.DataFrame | None
) -> tuple[np.ndarray, list[Meaning]]:
    """The weights and the meaning of each row that `contrast` gives."""
    firsts, choices = read_grid(model, _read_values(model, a))
    shared, count = read_grid(model, at)
    held = [name for name in model.variables if name not in firsts and name not in shared]
    weights, meanings = [], []
    for choice in range(choices):
        a, b = read_pair(model, {name: values[choice] for name, values in firsts.items()}, b)
        weights.append(contrast_weights(model, a, b, shared, count))
        for row in range(count):
            where = {name: values[row] for name, values in shared.items()}
            meanings.append(Meaning("contrast", between(a, b), where, held))
    return np.vstack(weights), meanings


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
        for each of its own, under the same index, with NaN where a value is missing or the
        model has no estimate. The default is the rows that were fitted.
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
    people, count = read_grid(model, at)
    complete = np.ones(count, dtype=bool)
    if isinstance(at, pd.DataFrame) and 0 < len(people) == len(model.variables):
        known = model.design.known(at)
        # With no complete row, the refusal names the variable that is missing.
        complete = known if known.any() else complete
    given = at.loc[complete, list(people)] if isinstance(at, pd.DataFrame) else people or at
    matrix = model.design_matrix(given)
    exists = model.solution.exists(matrix)
    if not (exists.any() if isinstance(at, pd.DataFrame) else exists.all()):
        row = np.flatnonzero(complete)[exists.argmin()]
        person = Meaning("contrast", (), {name: values[row] for name, values in people.items()})
        require_estimates(model, matrix[[exists.argmin()]], [person])
    log_odds = np.full((count, 3), np.nan)
    log_odds[complete] = infer(model, matrix, ci, level)[:, :3]
    measures = ["log-odds" if scale == "logit" else scale] * count
    with np.errstate(over="ignore"):
        numbers = scales[scale](log_odds)
    frame = report(model, people, numbers, measures, interval_of(model, ci, level))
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


def _read_values(model: Model, profile: Any) -> dict[str, Any]:
    if hasattr(profile, "to_pandas"):
        require_frame(profile)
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
