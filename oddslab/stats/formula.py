"""Read a formula, refusing the spellings that patsy accepts but misreads."""

import ast
import keyword
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import patsy
from patsy.parse_formula import parse_formula

from oddslab.stats.columns import as_predictor, holds_numbers, listing, show, suggestion

_TEXT = r"""'[^']*'|"[^"]*\""""
_COUNTS = "For counts, write 'events ~ ...' and name the column of totals with trials=."
_R_SPELLINGS = {
    r"(?<![\w.)\]])\.(?!\w)": "A dot cannot stand for the other columns. List the predictors.",
    r"\bas\.factor\(": "Write C(x) to compare the values of x as groups.",
    r"%in%": "Write I(x.isin(['a', 'b'])).",
    r"\(\s*1\s*\|": "Random effects are not supported. For robust intervals, use cluster=.",
    r"\braw\s*=(?!=)": "Write raw powers as x + I(x**2).",
}


class Factor(patsy.EvalFactor):
    """One expression in a formula, such as ``log(dose)``, and the columns that it reads."""

    def __init__(self, code: str, data: pd.DataFrame, names: Mapping[str, Any]) -> None:
        super().__init__(code)
        self.data, columns = data, data.columns
        try:
            self.tree: Any = ast.parse(self.code, mode="eval").body
        except SyntaxError as error:
            raise ValueError(
                f"Cannot read {code!r} in the formula. Join terms with +, and put an unusual "
                f"column name in backticks. {suggestion(code, columns)}"
            ) from error
        self.variables = tuple(dict.fromkeys(_columns_read(self.tree, columns, names)))
        if not self.variables:
            raise ValueError(f"{code} in the formula uses no column of the data. Remove it.")
        _refuse_added_conditions(self.tree, data)

    @property
    def is_column(self) -> bool:
        return _column_name(self.tree) is not None

    @property
    def is_grouped_column(self) -> bool:
        """Whether this is a column that is declared as groups, as in ``C(race)``."""
        return _called(self.tree) in ("C", "factor") and bool(_column_name(self.tree.args[0]))

    @cached_property
    def _learnt_from(self) -> dict[str, pd.Series]:
        # As in R, centres and knots come from every row that has this factor's own columns.
        rows = self.data[list(self.variables)].dropna()
        return {name: pd.Series(as_predictor(rows[name]), copy=True) for name in self.variables}

    def memorize_chunk(self, state: Any, which_pass: int, data: Mapping[str, Any]) -> None:
        self._run(super().memorize_chunk, state, which_pass, data=self._learnt_from)

    def eval(self, memorize_state: Any, data: Mapping[str, Any]) -> Any:
        if isinstance(data, pd.DataFrame):
            # Raw data from statsmodels' predict(), whose levels may be in another order.
            data = {
                x: data[x].astype(float if holds_numbers(data[x]) else object)
                for x in self.variables
            }
        if self.is_column:
            return data[self.variables[0]]
        return self._run(super().eval, memorize_state, data=data)

    def _run(self, step: Callable[..., Any], *arguments: Any, data: Mapping[str, Any]) -> Any:
        # With only its own columns in sight, a column named C hides no function elsewhere.
        own = {name: data[name] for name in self.variables}
        for name, column in own.items():
            if not self.is_grouped_column and _holds_booleans(column):
                own[name] = column.astype(bool)
        try:
            with np.errstate(all="ignore"):
                return step(*arguments, own)
        except Exception as error:  # the expression is the user's, and can raise anything
            cause = error.__cause__ or error
            if isinstance(cause, NotImplementedError):
                name = self.variables[0]
                low, high = self._learnt_from[name].agg(["min", "max"])
                outside = own[name][~own[name].between(low, high)]
                cause = ValueError(
                    f"{name} must stay between {show(low)} and {show(high)}, but got "
                    f"{listing(outside, 1)}. Use ns() to go further"
                )
            raise ValueError(f"Cannot work out {self.code}: {str(cause).rstrip('.')}.") from error


def _holds_booleans(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype) and (
        column.cat.categories.inferred_type == "boolean"
    )


def split_formula(formula: str, columns: Iterable[Any]) -> tuple[str, str]:
    """The two sides of the formula, with awkward column names quoted for patsy."""
    if not isinstance(formula, str):
        raise TypeError(
            f"The formula comes first, as text: fit('outcome ~ x', data). "
            f"Got {type(formula).__name__}."
        )
    quoted = _quote_names(" ".join(formula.splitlines()), columns)
    sides = re.fullmatch(rf"((?:{_TEXT}|[^~'\"])+)~(.+)", quoted)
    if not sides or not all(side.strip() for side in sides.groups()):
        raise ValueError(f"A formula reads 'outcome ~ predictors', but got {formula!r}.")
    code = re.sub(_TEXT, "", quoted)
    for spelling, fix in _R_SPELLINGS.items():
        if found := re.search(spelling, code):
            raise ValueError(f"Cannot read {found[0]!r} in {formula!r} as R would. {fix}")
    if "^" in code:
        raise ValueError(
            f"In Python ^ is not a power, so {formula!r} would fit something else. "
            "Write a square as I(x**2), and all pairwise interactions as (a + b + c)**2."
        )
    return sides[1].strip(), sides[2].strip()


def read_outcome(left: str, data: pd.DataFrame, names: Mapping[str, Any]) -> Factor:
    if _parse(left).type != "PYTHON_EXPR" or left.startswith("cbind"):
        raise ValueError(f"The outcome must be one column, but got {left!r}. {_COUNTS}")
    return Factor(left, data, names)


def read_terms(
    right: str, data: pd.DataFrame, names: Mapping[str, Any], learnt: Iterable[Factor] = ()
) -> list[patsy.Term]:
    """The predictors' terms. A factor that is among `learnt` keeps its centre or knots."""
    _refuse_lost_powers(_parse(right))
    try:
        terms = patsy.ModelDesc.from_formula(right).rhs_termlist
    except patsy.PatsyError as error:
        raise ValueError(
            f"Cannot read {right!r}: {error.message}. Put arithmetic in I(), as in I(age / 10)."
        ) from error
    if not terms:
        raise ValueError(f"{right!r} leaves nothing to estimate. Add a predictor.")
    codes = dict.fromkeys(factor.code for term in terms for factor in term.factors)
    known = {factor.code: factor for factor in learnt}
    factors = {code: known.get(code) or Factor(code, data, names) for code in codes}
    return [patsy.Term([factors[factor.code] for factor in term.factors]) for term in terms]


def _parse(side: str) -> Any:
    try:
        return parse_formula(side).args[-1]
    except patsy.PatsyError as error:
        raise ValueError(f"Cannot read {side!r} in the formula: {error.message}.") from error


def _refuse_lost_powers(node: Any) -> None:
    if node.type in ("**", "*", ":") and node.args[0].type == "PYTHON_EXPR":
        base, other = node.args[0].token.extra, node.args[1].token.extra
        if node.type == "**" or base == other:
            power = other if node.type == "**" else 2
            raise ValueError(
                f"In a formula, {base}{node.type}{other} means just {base}. "
                f"For the power, write I({base}**{power})."
            )
    for child in node.args:
        _refuse_lost_powers(child)


def _refuse_added_conditions(tree: ast.AST, data: pd.DataFrame) -> None:
    """NumPy adds two Booleans as "either", where R counts them."""

    def is_condition(node: Any) -> bool:
        if name := _column_name(node):
            return name in data and pd.api.types.infer_dtype(data[name].astype(object)) == "boolean"
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
            return is_condition(node.left) and is_condition(node.right)
        logical = isinstance(getattr(node, "op", None), ast.BitAnd | ast.BitOr | ast.Invert)
        return logical or isinstance(node, ast.Compare)

    for node in ast.walk(tree):
        match node:
            case ast.BinOp(left, ast.Add(), right) if is_condition(left) and is_condition(right):
                raise ValueError(
                    f"In a column, True + True is True, so {ast.unparse(node)} would not count. "
                    "To count, write I(1 * a + 1 * b). For either one, write I(a | b)."
                )


def _quote_names(formula: str, columns: Iterable[Any]) -> str:
    awkward = [
        re.escape(name)
        for name in sorted(map(str, columns), key=len, reverse=True)
        if keyword.iskeyword(name)
        or (not name.isidentifier() and re.fullmatch(r"[^\W\d][\w .]*\w", name))
    ]
    bare = "|".join(awkward) or "(?!)"
    return re.sub(
        rf"`([^`]+)`|{_TEXT}|(?<![\w.])({bare})(?![\w(])",
        lambda found: f"Q({found[1] or found[2]!r})" if found.lastindex else found[0],
        formula,
    )


def _called(node: ast.AST) -> str | None:
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.args:
        return node.func.id
    return None


def _column_name(node: Any) -> str | None:
    if _called(node) == "Q" and isinstance(node.args[0], ast.Constant):
        return str(node.args[0].value)
    return node.id if isinstance(node, ast.Name) else None


def _columns_read(tree: ast.AST, columns: Collection[str], names: Mapping[str, Any]) -> list[str]:
    functions = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
    found = []
    for node in ast.walk(tree):
        name = _column_name(node)
        if name is None:
            continue
        if isinstance(node, ast.Name) and node in functions:
            if name not in names:
                raise ValueError(_unknown_function(name))
        elif name in columns:
            found.append(name)
        elif name == "pd" and name not in names:
            raise ValueError("A formula cannot call pandas. Make a column first, and use its name.")
        elif name not in names or node is tree:
            raise ValueError(
                f"The data have no column {name!r}, and a formula can use only columns and "
                f"typed values. {suggestion(name, columns)}"
            )
    return found


def _unknown_function(name: str) -> str:
    fix = {
        "strata": "Name the matched sets with fit(..., strata='column').",
        "cluster": "Name the clusters with fit(..., cluster='column').",
        "relevel": "Choose the reference with fit(..., reference={'column': 'level'}).",
        "offset": "Offsets are not supported: use statsmodels for this model.",
    }.get(name, "Use log, log2, sqrt, center, poly, ns, bs, C, I or np., or make a column first.")
    return f"A formula cannot call {name}(). {fix}"
