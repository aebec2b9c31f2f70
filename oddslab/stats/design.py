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
from oddslab.stats.formula import Factor

# Incomplete rows are gone before patsy sees the data, so it must not drop any more.
_KEEP_ROWS = patsy.NAAction(NA_types=[])


@dataclass(frozen=True, eq=False)
class Design:
    """A formula's right-hand side, with the levels, centres and knots learnt from the data."""

    info: patsy.DesignInfo
    values: Mapping[str, pd.Series]

    @cached_property
    def factors(self) -> list[Factor]:
        return list(dict.fromkeys(factor for term in self.info.terms for factor in term.factors))

    @cached_property
    def levels(self) -> dict[str, list[Any]]:
        """The levels of each variable that holds groups."""
        return {
            name: list(column.cat.categories)
            for name, column in self.values.items()
            if isinstance(column.dtype, pd.CategoricalDtype)
        }

    @cached_property
    def typical(self) -> dict[str, Any]:
        """A value that occurs for each variable: its first level, or its middle value."""
        return {
            name: self.levels[name][0]
            if name in self.levels
            else float(np.quantile(column, 0.5, method="lower"))
            for name, column in self.values.items()
        }

    @cached_property
    def ranges(self) -> dict[str, tuple[float, float]]:
        """The lowest and highest value of each numeric variable, and of each expression."""
        numeric: dict[str, Any] = {k: x for k, x in self.values.items() if k not in self.levels}
        for factor in self.factors:
            if not factor.is_column and self.info.factor_infos[factor].num_columns == 1:
                numeric[factor.code] = self.evaluate(factor, self.values)
        return {name: (float(x.min()), float(x.max())) for name, x in numeric.items()}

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

    def rows(self, profiles: Mapping[str, Any]) -> np.ndarray:
        """The design matrix for equally long lists of values, one list for each variable."""
        values = {name: self.read(name, profiles[name]) for name in self.values}
        count = max(map(len, profiles.values()), default=1)
        return self.assemble({each: self.evaluate(each, values) for each in self.factors}, count)

    def read(self, name: str, values: Any) -> pd.Series:
        """New values of a variable, checked against those that the model was fitted to."""
        if name in self.levels:
            levels = self.levels[name]
            positions, distinct = pd.factorize(np.asarray(values, object), use_na_sentinel=False)
            codes = [levels.index(columns.find_level(each, levels, name)) for each in distinct]
            dtype = self.values[name].dtype
            return pd.Series(pd.Categorical.from_codes(np.array(codes)[positions], dtype=dtype))
        numbers = np.asarray(pd.to_numeric(np.asarray(values), errors="coerce"), dtype=float)
        if not np.isfinite(numbers).all():
            wrong = np.asarray(values, object)[~np.isfinite(numbers)]
            raise ValueError(f"{name} must be a number, but got {columns.listing(wrong, 1)}.")
        return pd.Series(numbers)

    def evaluate(self, factor: Factor, values: Mapping[str, pd.Series]) -> np.ndarray:
        """A factor's value in each row: the position of its level, or its numeric columns."""
        info = self.info.factor_infos[factor]
        result = factor.eval(info.state, values)
        if info.type == "categorical":
            try:
                return np.asarray(categorical_to_int(result, info.categories, _KEEP_ROWS))
            except patsy.PatsyError as error:
                raise ValueError(f"Cannot work out {factor.code}: {error.message}.") from error
        numbers = np.asarray(result, dtype=float).reshape(-1, info.num_columns)
        undefined = ~np.isfinite(numbers).all(axis=1)
        if undefined.any():
            where = " and ".join(
                f"{name} is {columns.show(min(values[name][undefined]))}"
                for name in factor.variables
            )
            raise ValueError(
                f"{factor.code} has no finite value where {where}. "
                "Leave out such values, or use another transformation."
            )
        return numbers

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


def build_design(
    terms: Sequence[patsy.Term],
    data: pd.DataFrame,
    reference: Mapping[str, Any],
    names: Mapping[str, Any],
) -> tuple[Design, np.ndarray]:
    """Learn the design from complete rows, and return it with their matrix."""
    factors = list(dict.fromkeys(factor for term in terms for factor in term.factors))
    variables = list(dict.fromkeys(name for factor in factors for name in factor.variables))
    for name in reference:
        if name not in variables:
            raise ValueError(
                f"reference= names {name!r}, which is not a predictor in the formula. "
                f"{columns.suggestion(name, variables)}"
            )
    values = {
        name: _prepare(data[name], [each for each in factors if name in each.variables], reference)
        for name in variables
    }
    try:
        (info,) = patsy.design_matrix_builders(
            [terms], lambda: iter([values]), patsy.EvalEnvironment([names]), _KEEP_ROWS
        )
    except patsy.PatsyError as error:
        raise ValueError(f"Cannot work out the formula: {error.message}.") from error
    design = Design(info, values)
    evaluated = {factor: design.evaluate(factor, values) for factor in factors}
    for factor in factors:
        _check_reference(design, factor, reference)
        if not factor.is_column:
            _check_row_by_row(design, factor, evaluated[factor])
    return design, design.assemble(evaluated, len(data))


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
        levels = list(values.categories)
        if len(levels) < 2:
            raise ValueError(
                f"{name} is {columns.listing(levels)} in every row used, so there is nothing to "
                "compare. Remove it from the formula."
            )
        if name in reference:
            levels.insert(
                0, levels.pop(levels.index(columns.find_level(reference[name], levels, name)))
            )
            values = values.reorder_categories(pd.Index(levels, dtype=object))
    return pd.Series(values, name=name, copy=False)


def _check_reference(design: Design, factor: Factor, reference: Mapping[str, Any]) -> None:
    if not factor.is_grouped_column:
        return
    name = factor.variables[0]
    used = design.categories(factor)[design.reference_code(factor)]
    if name in reference and used != design.levels[name][0]:
        raise ValueError(
            f"{factor.code} makes {columns.listing([used])} the reference, but reference= asks for "
            f"{columns.listing([reference[name]])}. Keep only one of the two."
        )


def _check_row_by_row(design: Design, factor: Factor, together: np.ndarray) -> None:
    """Refuse an expression such as ``x - x.mean()``, which changes meaning on new rows."""
    first = together.reshape(len(together), -1)[:, 0]
    for row in {int(first.argmin()), int(first.argmax())}:
        alone = {name: design.values[name].iloc[[row]] for name in factor.variables}
        try:
            same = np.allclose(
                design.evaluate(factor, alone), together[row], 1e-9, 1e-9 * np.ptp(first)
            )
        except ValueError:
            same = False
        if not same or len(together) != len(design.values[factor.variables[0]]):
            name = factor.variables[0]
            raise ValueError(
                f"{factor.code} depends on the other rows, so it would change for each person "
                f"compared. Use center({name}) or standardize({name}), type the number in, or "
                "make it a column first."
            )
