"""One expression of a formula, evaluated on the data as pandas would evaluate it."""

import ast
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import patsy

from oddslab.stats import columns, expressions
from oddslab.stats.transforms import FUNCTIONS

# Columns as `columns.as_predictor` gives them: floats, or Categoricals with the reference first.
Values = Mapping[str, pd.Series]


class Factor(patsy.EvalFactor):
    """One expression in a formula, such as ``log(dose)``, and the columns that it reads.

    `names` holds the functions and constants that it may use, beyond the standard ones.
    """

    def __init__(self, code: str, data: Any, names: Mapping[str, Any]) -> None:
        self.code, self.origin, self.names = code, None, names
        try:
            tree: Any = ast.parse(code, mode="eval").body
        except SyntaxError as error:
            raise ValueError(
                f"Cannot read {code!r} in the formula. Join terms with +, and put an unusual "
                f"column name in backticks. {columns.suggestion(code, data)}"
            ) from error
        self.tree = tree
        self.variables = tuple(
            dict.fromkeys(expressions.columns_read(self.tree, data, {**FUNCTIONS, **names}))
        )
        if not self.variables:
            raise ValueError(f"{code} in the formula uses no column of the data. Remove it.")
        self.is_column = expressions.column_name(self.tree) is not None
        # A column that is declared as groups, as in C(race).
        self.is_grouped_column = expressions.called(self.tree) in ("C", "factor") and bool(
            expressions.column_name(tree.args[0])
        )
        self.is_expression = not (self.is_column or self.is_grouped_column)
        self._source: dict[str, Any] = dict.fromkeys(self.variables)
        if self.is_expression:
            self._source = {x: columns.column_of(data, x).copy() for x in self.variables}
            expressions.refuse_added_conditions(self.tree, self._source)
        self._compares = self.is_expression and expressions.compares(self.tree)
        self._reads_blanks = self.is_expression and expressions.mentions_blank(self.tree)
        self.recodes = self.is_expression and expressions.recodes(self.tree)

    def __reduce__(self) -> tuple[Any, ...]:
        return Factor, (self.code, self._source, self.names)

    @property
    def label(self) -> str:
        """The column's name, or else the expression."""
        return self.code if self.is_expression else self.variables[0]

    def unknown(self, data: Any) -> np.ndarray:
        """The rows in which a missing value leaves this factor unknown.

        An expression that fills or tests a missing value is known there, and one that makes a
        value missing is not.
        """
        gaps = {name: columns.is_missing(data[name]) for name in self.variables}
        anywhere = np.any(list(gaps.values()), axis=0) | self.recodes
        if not (self.is_expression and anywhere.any()):
            return anywhere
        values = {name: pd.Series(columns.as_predictor(data[name])) for name in self.variables}
        gaps = {x: gaps[x] for x in gaps if not self._shows_blanks(values[x])}
        return anywhere & expressions.unknown(self.tree, gaps, lambda part: self.run(part, values))

    def run(self, part: Any, values: Values) -> Any:
        """The value of this expression, or of a part of it, with nothing learnt beforehand."""
        environment = patsy.EvalEnvironment([self.names, FUNCTIONS])
        return self._guarded(
            lambda own: environment.eval(ast.unparse(part), inner_namespace=own), values
        )

    def memorize_passes_needed(self, state: Any, eval_env: Any) -> int:
        if self.is_column:
            return 0
        return super().memorize_passes_needed(state, patsy.EvalEnvironment([self.names, FUNCTIONS]))

    def memorize_chunk(self, state: Any, which_pass: int, data: Values) -> None:
        learn = super().memorize_chunk
        self._guarded(lambda own: learn(state, which_pass, own), self._learnt_from)

    def eval(self, memorize_state: Any, data: Any) -> Any:
        raw = isinstance(data, pd.DataFrame)
        if raw:
            # From statsmodels' predict(), whose levels may be in another order.
            data = {
                x: pd.Series(columns.as_numbers(data[x]), data.index)
                if columns.holds_numbers(data[x])
                else data[x].astype(object)
                for x in self.variables
            }
        if self.is_column:
            return data[self.variables[0]]
        evaluate = super().eval
        result = self._guarded(lambda own: evaluate(memorize_state, own), data)
        if not isinstance(result, pd.Series) or result.dtype.kind in "iuf":
            return result
        if result.dtype.kind == "b" and not result.hasnans:
            return result.to_numpy(bool)
        if raw or columns.holds_numbers(result):
            return result.astype(object).infer_objects()
        # Groups made from groups, as by fillna("Unknown"), keep their reference.
        groups, first = columns.as_groups(result), data[self.variables[0]]
        if first.dtype == "category":
            groups = columns.with_first(groups, first.dtype.categories[0])
        return pd.Series(groups)

    @cached_property
    def _learnt_from(self) -> dict[str, pd.Series]:
        # As in R, centres and knots come from every row in which this factor has a value.
        known = ~self.unknown(self._source)
        return {x: pd.Series(columns.as_predictor(self._source[x][known])) for x in self.variables}

    @cached_property
    def _flags(self) -> set[str]:
        """The columns of 0 and 1 that stand for conditions, as in ``I(smoker | drinker)``."""
        names = expressions.used_as_conditions(self.tree).intersection(self.variables)
        return {name for name in names if self._source[name].dropna().isin([0, 1]).all()}

    def _shows_blanks(self, column: pd.Series) -> bool:
        return self._reads_blanks and column.dtype.kind != "f"

    def _as_given(self, name: str, column: pd.Series) -> pd.Series:
        """A column with its own type's order and precision, which decide what a test finds."""
        source = self._source[name]
        if column.dtype.kind == "f":
            if name in self._flags:
                return (column == 1).astype("boolean").mask(column.isna())
            narrow = self._compares and columns.narrow_type(source)
            return column.astype(narrow) if narrow else column
        plain = column.astype(object)
        if self._shows_blanks(column):
            return plain.where(plain.notna(), "")
        if pd.api.types.infer_dtype(getattr(column.dtype, "categories", plain)) == "boolean":
            return plain.astype("boolean" if plain.hasnans else bool)
        if source.dtype == "category":
            return plain.astype(source.dtype)
        return plain.astype(float) if source.dtype.kind in "iuf" else plain

    def _guarded(self, step: Callable[[Values], Any], data: Values) -> Any:
        # With only its own columns in sight, a column named C hides no function elsewhere.
        own = {
            name: self._as_given(name, data[name]) if self.is_expression else data[name]
            for name in self.variables
        }
        try:
            with np.errstate(all="ignore"):
                return step(own)
        except Exception as error:  # the expression is the user's, and can raise anything
            cause = error.__cause__ or error
            if isinstance(cause, NotImplementedError):
                name = self.variables[0]
                low, high = self._learnt_from[name].agg(["min", "max"])
                outside = own[name][~own[name].between(low, high)]
                cause = ValueError(
                    f"{name} must stay between {columns.show(low)} and {columns.show(high)}, but "
                    f"got {columns.listing(outside, 1)}. Use ns() to go further"
                )
            raise ValueError(f"Cannot work out {self.code}: {str(cause).rstrip('.')}.") from error
