"""The models that a learner fits by mistake, in place of the one that a question asks for."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from oddslab.stats.model import Model
from oddslab.tutor.working.steps import COMMON, FAR, PLAUSIBLE, RARE, TYPICAL

# Each of these models takes some milliseconds to fit, and a check has to feel instant.
_MOST_ADDED, _MOST_SWAPPED, _MOST_PRODUCTS, _MOST_LEVELS = 4, 2, 3, 8
_LOG = re.compile(r"(?:np\.)?log(?:2|10)?\((\w+)\)")

Term = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Refit:
    """A model, with what else is needed to read it as the learner would.

    Attributes:
        estimates: Coefficients and their covariance from another method, on the same design.
        alias: Rows with the first text also answer to the name that has the second.
        recode: Adds any column that this model needs to a person, or to a frame of people.
    """

    model: Model
    estimates: tuple[np.ndarray, np.ndarray] | None = None
    alias: tuple[str, str] = ("", "")
    recode: Callable[[Any], Any] = lambda people: people


@dataclass(frozen=True)
class Change:
    """One slip in fitting. `what` is equal for the same slip in another model.

    `removes` lists the variables whose product, log, curve or levels it takes away.
    """

    what: Hashable
    mistake: str
    make: Callable[[], Refit]
    cost: float = RARE
    did: str = ""
    removes: Sequence[str] = ()
    version: str = ""
    slack: float = 0


def changes(model: Model, focus: str | None, rivals: Sequence[Model]) -> Iterator[Change]:
    """Every slip in fitting this model, when `rivals` are the notebook's other models."""
    formula = _Formula(model)
    yield from _terms_left_out(formula, focus)
    yield from _terms_added(formula, focus)
    yield from _terms_rewritten(formula, focus)
    yield from other_methods(model)
    for rival in rivals:
        if not set(rival.variables) & set(model.variables):
            continue
        if rival.formula != model.formula:
            did = f"used the model `{rival.formula}`"
            lost = model.variables if len(rival.coefficients) < len(model.coefficients) else ()
            yield Change(rival.formula, "other-model", partial(Refit, rival), RARE, did, lost)
        elif rival.n != model.n:
            did = "fitted the model to the wrong set of rows"
            yield Change(("rows", rival.n), "other-rows", partial(Refit, rival), PLAUSIBLE, did)
            yield from _other_cuts(model, rival)


class _Formula:
    """A model's right-hand side, as terms that can be taken out, put in and rewritten."""

    def __init__(self, model: Model) -> None:
        terms = model.design.info.terms
        self.model = model
        self.terms = [tuple(factor.code for factor in t.factors) for t in terms if t.factors]
        self.variables = {factor.code: factor.variables for factor in model.design.factors}
        self._start = "1" if len(self.terms) < len(terms) else "0"

    def fit(self, terms: Sequence[Term], data: pd.DataFrame | None = None) -> Refit:
        return Refit(self.model.refit(" + ".join([self._start, *map(":".join, terms)]), data))

    def without(self, codes: Sequence[str]) -> Refit:
        return self.fit([term for term in self.terms if not set(term) & set(codes)])

    def rewriting(self, old: str, new: str, data: pd.DataFrame | None = None) -> Refit:
        return self.fit([tuple(new if x == old else x for x in term) for term in self.terms], data)

    def codes_of(self, variable: str | None) -> list[str]:
        return [code for code, variables in self.variables.items() if variable in variables]


def _terms_left_out(formula: _Formula, focus: str | None) -> Iterator[Change]:
    def left_out(codes: Sequence[str], names: Sequence[str], mistake: str, cost: float) -> Change:
        *firsts, last = (f"`{name}`" for name in names)
        did = f"left {' and '.join(filter(None, [', '.join(firsts), last]))} out of your model"
        return Change(frozenset(codes), mistake, partial(formula.without, codes), cost, did)

    others = [name for name in formula.model.variables if name != focus]
    products = [term for term in formula.terms if len(term) > 1]
    is_modified = any(set(term) & set(formula.codes_of(focus)) for term in products)
    if focus and others:
        codes = [code for name in others for code in formula.codes_of(name)]
        yield left_out(codes, others, "crude-for-adjusted", RARE if is_modified else TYPICAL)
    for name in others if len(others) > 1 or not focus else []:
        yield left_out(formula.codes_of(name), [name], "adjust-left-out", COMMON)
    for name in formula.model.variables:
        codes = formula.codes_of(name)
        for code in codes if len(codes) > 1 else []:
            is_square = "**" in code
            mistake, cost = ("square-left-out", COMMON) if is_square else ("adjust-left-out", FAR)
            yield replace(left_out([code], [code], mistake, cost), removes=[name])
    if products:
        yield Change(
            "no products",
            "int-left-out",
            partial(formula.fit, [term for term in formula.terms if len(term) == 1]),
            TYPICAL if is_modified else PLAUSIBLE,
            removes=[
                name for term in products for code in term for name in formula.variables[code]
            ],
        )


def _terms_added(formula: _Formula, focus: str | None) -> Iterator[Change]:
    model = formula.model
    used = {*model.variables, model.outcome, model.trials, model.strata, model.cluster}
    spare = [
        name
        for name, column in model.data.items()
        if name not in used
        and str(name).isidentifier()
        and (pd.api.types.is_numeric_dtype(column) or 1 < column.nunique() <= _MOST_LEVELS)
    ]
    mistake = "adjusted-for-crude" if len(model.variables) == 1 else "term-added"
    for name in spare[:_MOST_ADDED]:
        make = partial(formula.fit, [*formula.terms, (str(name),)])
        yield Change(("added", name), mistake, make, RARE, f"added `{name}` to the model")
    numbers = [name for name in spare if pd.api.types.is_numeric_dtype(model.data[name])]
    has_plain_row = focus in model.coefficients
    for name in numbers[:_MOST_SWAPPED] if has_plain_row else ():
        did = f"used the column `{name}` in place of `{focus}`"
        make = partial(_swapped, formula, str(focus), str(name))
        yield Change(("swapped", focus, name), "other-column", make, RARE, did, [str(focus)])
    pairs = [
        pair
        for pair in combinations(formula.variables, 2)
        if formula.variables[pair[0]] != formula.variables[pair[1]]
        and not any(set(pair) <= set(term) for term in formula.terms)
    ]
    pairs.sort(key=lambda pair: not set(pair) & set(formula.codes_of(focus)))
    for first, second in pairs[:_MOST_PRODUCTS]:
        did = f"joined `{first}` and `{second}` with `*`, in place of `+`"
        make = partial(formula.fit, [*formula.terms, (first, second)])
        yield Change(("product", first, second), "product-added", make, RARE, did)


def _terms_rewritten(formula: _Formula, focus: str | None) -> Iterator[Change]:
    model = formula.model

    def rewritten(old: str, new: str, mistake: str, cost: float, did: str) -> Iterator[Change]:
        make, name = cache(partial(formula.rewriting, old, new)), formula.variables[old][0]
        yield Change((old, new), mistake, make, cost, did, removes=[name])
        if name == focus or focus is None:
            # The learner may also go on as if the row were the one that they meant to fit.
            aliased = lambda: replace(make(), alias=(new, old))  # noqa: E731
            yield Change((old, new), mistake, aliased, max(cost, PLAUSIBLE), did, version="alias")

    for code, (name, *more) in formula.variables.items():
        if more or len(formula.codes_of(name)) > 1:
            continue
        column = model.data[name]
        if _LOG.fullmatch(code):
            cost = TYPICAL if name == focus else PLAUSIBLE
            did = f"fitted `{name}` without taking its log"
            yield from rewritten(code, name, "log-not-taken", cost, did)
            if "log(" in code:
                did = f"fitted the log of `{name}` to base 10"
                yield from rewritten(
                    code, code.replace("log(", "log10(", 1), "log-wrong-base", FAR, did
                )
        elif len(model.levels.get(name, ())) > 2:
            did = f"fitted `{name}` as one number, and not as groups"
            make = partial(_numbered, formula, code, name)
            cost = PLAUSIBLE if name == focus else RARE
            yield Change(("numbered", name), "level-as-number", make, cost, did, removes=[name])
        elif code == name and name not in model.levels and column.nunique() > 2:
            if column.min() > 0:
                did = f"fitted the log of `{name}`, which this model doesn't take"
                yield from rewritten(code, f"log({name})", "log-taken", RARE, did)
            if column.nunique() <= _MOST_LEVELS:
                did = f"fitted `{name}` as groups, and not as one number"
                make = partial(formula.rewriting, code, f"C({name})")
                yield Change(
                    ("groups", name), "level-indicators-for-number", make, RARE, did, [name]
                )


def _swapped(formula: _Formula, old: str, new: str) -> Refit:
    return replace(formula.rewriting(old, new), alias=(new, old))


def _numbered(formula: _Formula, code: str, name: str) -> Refit:
    column = formula.model.data[name]
    if pd.api.types.is_numeric_dtype(column):
        numbers = {level: level for level in column.unique()}
    else:
        numbers = {level: n for n, level in enumerate(pd.Categorical(column).categories)}

    def recode(people: Any) -> Any:
        if isinstance(people, pd.DataFrame):
            return people.assign(
                level_number=people[name].astype(object).map(numbers).astype(float)
            )
        return {**people, "level_number": numbers[people[name]]} if name in people else people

    refit = formula.rewriting(code, "level_number", recode(formula.model.data))
    return replace(refit, recode=recode)


def other_methods(model: Model) -> Iterator[Change]:
    """The same terms, fitted in another way."""

    def refit(terms: str | None = None, **options: Any) -> Refit:
        return Refit(replace(model, options=replace(model.options, **options)).refit(terms))

    if model.method == "firth":
        yield Change("no penalty", "half-left-out", partial(refit, method="ml"), PLAUSIBLE)
    elif model.cluster:
        yield Change(
            "no clusters", "cluster-ignored", partial(refit, cluster=None, errors=None), TYPICAL
        )
    elif model.strata:
        yield Change("unmatched", "matching-ignored", partial(refit, strata=None), TYPICAL)
        terms = f"{model.formula.partition('~')[2]} + C({model.strata})"
        by_set = partial(refit, terms, strata=None)
        yield Change("set indicators", "matched-set-indicators", by_set, PLAUSIBLE)
    elif model.trials:
        events, totals = model.events, model.totals
        as_others = partial(_logistic, model, events, totals + events)
        yield Change("totals", "fit-successes-totals", as_others, PLAUSIBLE)
        shares = partial(_logistic, model, events / totals, np.ones(len(totals)))
        yield Change("unweighted", "fit-unweighted", shares)
    else:
        yield Change("gaussian", "fit-gaussian", partial(_least_squares, model), PLAUSIBLE)
        penalised = partial(_logistic, model, model.events, model.totals, penalty=1)
        yield Change("penalised", "fit-penalised", penalised, slack=1e-3)


def _other_cuts(model: Model, whole: Model) -> Iterator[Change]:
    """If the model has the rows of `whole` on one side of a cut: the cut, moved by one value."""

    def cut(name: str, sign: int, limit: float) -> Refit:
        return Refit(model.refit(data=whole.data[sign * whole.data[name] <= limit]))

    for name in model.data.select_dtypes("number").columns.intersection(whole.data.columns):
        for sign in (1, -1):
            values, limit = sign * whole.data[name], (sign * model.data[name]).max()
            if (values <= limit).sum() == len(model.data) < len(values):
                did = f"drew the line at another value of `{name}`"
                for moved in (values[values > limit].min(), values[values < limit].max()):
                    make = partial(cut, name, sign, moved)
                    yield Change(
                        ("cut", name), "standardise-boundary", make, RARE, did, version=f"{moved}"
                    )


def _logistic(model: Model, events: np.ndarray, totals: np.ndarray, penalty: float = 0) -> Refit:
    """By Newton's method. A penalty of 1 is scikit-learn's default, which spares the intercept."""
    matrix = model.design_matrix(model.data)
    ridge = penalty * np.diag(model.coefficients.index != "Intercept")
    coefficients = np.zeros(matrix.shape[1])
    for _ in range(25):
        risks = expit(matrix @ coefficients)
        covariance = np.linalg.inv((matrix.T * (totals * risks * (1 - risks))) @ matrix + ridge)
        step = covariance @ ((events - totals * risks) @ matrix - ridge @ coefficients)
        coefficients += step
        if np.abs(matrix @ step).max() < 1e-9:
            break
    return Refit(model, (coefficients, covariance))


def _least_squares(model: Model) -> Refit:
    matrix = model.design_matrix(model.data)
    inverse = np.linalg.inv(matrix.T @ matrix)
    coefficients = inverse @ (model.events @ matrix)
    residuals = model.events - matrix @ coefficients
    return Refit(model, (coefficients, inverse * (residuals @ residuals) / model.df_residual))
