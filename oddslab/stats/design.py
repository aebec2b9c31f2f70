"""Turn people's values into rows of the design matrix, the same way when fitting and after."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import patsy
from patsy.categorical import categorical_to_int

from oddslab.stats import columns
from oddslab.stats.factors import Factor, Values

# Incomplete rows are gone before patsy sees the data, so it must not drop any more.
_KEEP_ROWS = patsy.NAAction(NA_types=[])


@dataclass(frozen=True, eq=False)
class Design:
    """A formula's right-hand side, with the levels, centres and knots learnt from the data.

    `narrow` has the type of each column of short floats.
    """

    info: patsy.DesignInfo
    values: Values
    narrow: Mapping[str, np.dtype]

    def __reduce__(self) -> tuple[Any, ...]:
        # patsy's objects refuse to be pickled, so a copy learns the design again.
        return _learn, ([term.factors for term in self.info.terms], self.values, self.narrow)

    @cached_property
    def factors(self) -> list[Factor]:
        return list(dict.fromkeys(factor for term in self.info.terms for factor in term.factors))

    @cached_property
    def levels(self) -> dict[str, list[Any]]:
        """The levels of each variable that holds groups."""
        return {
            name: column.dtype.categories.tolist()
            for name, column in self.values.items()
            if isinstance(column.dtype, pd.CategoricalDtype)
        }

    @cached_property
    def typical(self) -> dict[str, Any]:
        """A value that occurs for each variable: its first level, or its middle value."""
        return {
            name: self.levels[name][0]
            if name in self.levels
            else float(np.nanquantile(column.to_numpy(), 0.5, method="lower"))
            for name, column in self.values.items()
        }

    @cached_property
    def numbers(self) -> dict[str, np.ndarray]:
        """Each row's value of each numeric variable, and of each numeric expression."""
        numbers = {
            x: column.to_numpy() for x, column in self.values.items() if x not in self.levels
        }
        for factor in self.factors:
            if factor.is_expression and self.info.factor_infos[factor].num_columns == 1:
                numbers[factor.code] = self.evaluate(factor, self.values)[:, 0]
        return numbers

    @cached_property
    def ranges(self) -> dict[str, tuple[float, float]]:
        """The lowest and highest of each of `numbers`."""
        return {k: (float(np.nanmin(x)), float(np.nanmax(x))) for k, x in self.numbers.items()}

    @cached_property
    def groups(self) -> dict[str, pd.Categorical]:
        """Each row's group, for each factor that has levels and each number with two values."""
        groups = {
            name: pd.Categorical.from_codes((x > low).astype(int), [low, high])
            for name, x in self.numbers.items()
            for low, high in [self.ranges[name]]
            if low < high and ((x == low) | (x == high)).all()
        }
        for factor in self.factors:
            if levels := self.categories(factor):
                codes = self.evaluate(factor, self.values)
                groups[factor.label] = pd.Categorical.from_codes(codes, pd.Index(levels, object))
        return groups

    def example(self, name: str) -> Any:
        """A typical value, short enough for a message."""
        value = self.typical[name]
        return value if name in self.levels else float(f"{value:.4g}")

    def categories(self, factor: Factor) -> tuple[Any, ...]:
        """The factor's levels; none if it is numeric."""
        return self.info.factor_infos[factor].categories or ()

    def reference_code(self, factor: Factor) -> int:
        """The position of the level that treatment coding leaves out, or else of the first."""
        for subterms in self.info.term_codings.values():
            for subterm in subterms:
                if factor in subterm.contrast_matrices:
                    left_out = ~subterm.contrast_matrices[factor].matrix.any(axis=1)
                    if left_out.any():
                        return int(left_out.argmax())
        return 0

    def known(self, people: Any) -> np.ndarray:
        """Which of some people have the values that the formula needs."""
        return ~np.any([factor.unknown(people) for factor in self.factors], axis=0)

    def rows(self, profiles: Mapping[str, Any]) -> np.ndarray:
        """The design matrix for equally long lists of values, one list for each variable."""
        values = {name: self.read(name, profiles[name]) for name in self.values}
        for factor in self.factors:
            if (lost := factor.unknown(values)).any():
                for name in factor.variables:
                    if values[name][lost].hasnans:
                        raise ValueError(
                            f"{name} is missing. Give it a value, such as {self.example(name)!r}."
                        )
                raise _undefined(factor, values, lost)
        return self.matrix(values, max(map(len, profiles.values()), default=1))

    def matrix(self, values: Values, count: int) -> np.ndarray:
        return self.assemble({each: self.evaluate(each, values) for each in self.factors}, count)

    def read(self, name: str, values: Any) -> pd.Series:
        """New values of a variable, checked against those that the model was fitted to."""
        if name in self.levels:
            positions, distinct = pd.factorize(np.asarray(values, object))
            if name in self.narrow:
                distinct = columns.as_typed(distinct.astype(float), self.narrow[name])
            levels = self.levels[name]
            codes = [
                -1
                if columns.is_blank(each)
                else levels.index(columns.find_level(each, levels, name))
                for each in distinct
            ]
            dtype = self.values[name].dtype
            return pd.Series(
                pd.Categorical.from_codes(np.array([*codes, -1])[positions], dtype=dtype)
            )
        given = np.asarray(values)
        numbers = np.asarray(pd.to_numeric(given, errors="coerce"), dtype=float)
        unusual = given[~np.isfinite(numbers)].tolist()
        if wrong := [x for x in unusual if not (pd.isna(x) or columns.is_blank(x))]:
            raise ValueError(f"{name} must be a number, but got {columns.listing(wrong, 1)}.")
        narrow = self.narrow.get(name)
        return pd.Series(columns.as_typed(numbers, narrow) if narrow else numbers)

    def evaluate(self, factor: Factor, values: Values) -> np.ndarray:
        """A factor's value in each row: the position of its level, or its numeric columns."""
        info = self.info.factor_infos[factor]
        result = factor.eval(info.state, values)
        if info.type != "categorical":
            result = np.asarray(result, dtype=float).reshape(-1, info.num_columns)
            undefined = ~np.isfinite(result).all(axis=1)
        else:
            result = self._codes(factor, result)
            undefined = result < 0
        if undefined.any():
            raise _undefined(factor, values, undefined)
        return result

    def _codes(self, factor: Factor, result: Any) -> np.ndarray:
        if factor.is_column:
            return result.array.codes
        levels = self.categories(factor)
        if isinstance(result, pd.Series) and result.dtype == "category":
            return result.array.set_categories(pd.Index(levels, dtype=object)).codes
        try:
            return np.asarray(categorical_to_int(result, levels, _KEEP_ROWS))
        except patsy.PatsyError as error:
            raise ValueError(f"Cannot work out {factor.code}: {error.message}.") from error

    def assemble(self, evaluated: Mapping[Factor, np.ndarray], count: int) -> np.ndarray:
        """Multiply evaluated factors into columns, in patsy's order."""
        matrix = np.empty((count, len(self.info.column_names)), order="F")
        start = 0
        for subterms in self.info.term_codings.values():
            for subterm in subterms:
                block = np.ones((count, 1))
                for factor in subterm.factors:
                    part = evaluated[factor]
                    if factor in subterm.contrast_matrices:
                        part = subterm.contrast_matrices[factor].matrix[part]
                    block = (part[:, :, None] * block[:, None, :]).reshape(count, -1)
                matrix[:, start : start + subterm.num_columns] = block
                start += subterm.num_columns
        return matrix


def _undefined(factor: Factor, values: Values, rows: np.ndarray) -> ValueError:
    where = " and ".join(
        f"{name} is {columns.show(values[name][rows].sort_values().iloc[0])}"
        for name in factor.variables
    )
    return ValueError(
        f"{factor.code} has no finite value where {where}. "
        "Leave out such values, or use another transformation."
    )


def build_design(
    terms: Sequence[patsy.Term], data: pd.DataFrame, reference: Mapping[str, Any]
) -> tuple[Design, np.ndarray]:
    """Learn the design from complete rows, and return it with their matrix."""
    factors = list(dict.fromkeys(factor for term in terms for factor in term.factors))
    given = {name: data[name] for factor in factors for name in factor.variables}
    for name in reference:
        if name not in given:
            raise ValueError(
                f"reference= names {name!r}, which is not a predictor in the formula. "
                f"{columns.suggestion(name, given)}"
            )
    values = {
        name: _prepare(column, [each for each in factors if name in each.variables], reference)
        for name, column in given.items()
    }
    narrow = {name: kind for name, x in given.items() if (kind := columns.narrow_type(x))}
    design = _learn([term.factors for term in terms], values, narrow)
    evaluated = {factor: design.evaluate(factor, values) for factor in factors}
    for factor in factors:
        _check_reference(design, factor, reference)
        if factor.is_expression:
            _check_row_by_row(design, factor, evaluated[factor])
    _check_intercept(design)
    return design, design.assemble(evaluated, len(data))


def _learn(terms: list[Sequence[Factor]], values: Values, narrow: Mapping[str, np.dtype]) -> Design:
    try:
        (info,) = patsy.design_matrix_builders(
            [list(map(patsy.Term, terms))],
            lambda: iter([values]),
            patsy.EvalEnvironment([]),
            _KEEP_ROWS,
        )
    except patsy.PatsyError as error:
        raise ValueError(f"Cannot work out the formula: {error.message}.") from error
    return Design(info, values, narrow)


def _prepare(column: pd.Series, uses: list[Factor], reference: Mapping[str, Any]) -> pd.Series:
    name = str(column.name)
    declared = all(factor.is_grouped_column for factor in uses)
    values = columns.as_groups(column) if declared else columns.as_predictor(column)
    if isinstance(values, np.ndarray) and name in reference:
        if column.nunique() > 2:
            raise ValueError(
                f"{name} holds numbers, so it has no reference level. Write C({name}) to compare "
                f"its values as groups, or I({name} - {reference[name]}) to move its zero."
            )
        values = columns.as_groups(column)
    if isinstance(values, pd.Categorical):
        levels = values.categories.tolist()
        if not all(factor.is_expression for factor in uses):
            columns.require_distinct(levels, column)
        if len(levels) + (values.codes < 0).any() < 2:
            raise ValueError(
                f"{name} is {columns.listing(levels) or 'missing'} in every row used, so there is "
                "nothing to compare. Remove it from the formula."
            )
        if name in reference:
            values = columns.with_first(values, columns.find_level(reference[name], levels, name))
    return pd.Series(values, name=name, copy=False)


def _check_reference(design: Design, factor: Factor, reference: Mapping[str, Any]) -> None:
    name = factor.variables[0]
    if not (factor.is_grouped_column and name in reference):
        return
    used = design.categories(factor)[design.reference_code(factor)]
    if used != design.levels[name][0]:
        raise ValueError(
            f"{factor.code} makes {columns.listing([used])} the reference, but reference= asks for "
            f"{columns.listing([reference[name]])}. Keep only one of the two."
        )


def _check_row_by_row(design: Design, factor: Factor, together: np.ndarray) -> None:
    """Refuse an expression such as ``x - x.mean()``, which changes meaning on new rows."""
    first = together.reshape(len(together), -1)[:, 0]
    own = {name: design.values[name] for name in factor.variables}
    gaps = [pd.isna(column.array).argmax() for column in own.values() if column.hasnans]
    for row in {first.argmin(), first.argmax(), *gaps}:
        alone = {name: column.iloc[row : row + 1] for name, column in own.items()}
        try:
            error = np.abs(design.evaluate(factor, alone) - together[row])
            same = (error <= 1e-9 * (np.abs(together[row]) + np.ptp(first))).all()
        except ValueError:
            same = False
        if not same or len(together) != len(own[factor.variables[0]]):
            name = factor.variables[0]
            raise ValueError(
                f"{factor.code} depends on the other rows, so it would change for each person "
                f"compared. Use center({name}) or standardize({name}), type the number in, or "
                "make it a column first."
            )


def has_intercept(design: Design) -> bool:
    """Whether there is an intercept, or in its place, a column for every level of a factor."""
    return any(all(map(design.categories, term.factors)) for term in design.info.terms)


def _check_intercept(design: Design) -> None:
    if has_intercept(design):
        return
    for name in design.groups.keys() & design.numbers.keys():
        raise ValueError(
            f"With no intercept, the coefficient of {name} would give one group's odds, and not "
            "an odds ratio. Remove the '0 +' or '- 1' from the formula."
        )
