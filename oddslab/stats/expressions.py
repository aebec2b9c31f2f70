"""What the Python in a formula's expression says: its columns, and where it has no value."""

import ast
from collections.abc import Callable, Collection, Mapping
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from oddslab.stats.columns import is_blank, suggestion

# These can make a value missing, as x.replace(99, np.nan) does.
_RECODE = {"replace", "map", "where", "mask", "select"}
# These say what becomes of a missing value. Anything else, such as NaN > 25, only hides it.
_HANDLE_MISSING = {
    *("isna", "isnull", "notna", "notnull", "isnan", "isfinite"),
    *("fillna", "nan_to_num", "combine_first", "replace", "map", "fmax", "fmin"),
    *("ffill", "bfill", "interpolate"),
}
_COMPARE = {"between", "eq", "ne", "lt", "le", "gt", "ge"}


def compares(tree: ast.AST) -> bool:
    return any(
        isinstance(node, ast.Compare) or getattr(node, "attr", None) in _COMPARE
        for node in ast.walk(tree)
    )


def recodes(tree: ast.AST) -> bool:
    return any(getattr(node, "attr", None) in _RECODE for node in ast.walk(tree))


def used_as_conditions(tree: ast.AST) -> set[str]:
    """The columns that are only ever joined by & and |, or negated by ~."""
    uses: dict[bool, set[str]] = {True: set(), False: set()}
    for node in ast.walk(tree):
        uses[_is_logical(node)].update(filter(None, map(column_name, ast.iter_child_nodes(node))))
    return uses[True] - uses[False]


def _is_logical(node: ast.AST) -> bool:
    return isinstance(getattr(node, "op", None), ast.BitAnd | ast.BitOr | ast.Invert)


def mentions_blank(tree: ast.AST) -> bool:
    return any(isinstance(node, ast.Constant) and is_blank(node.value) for node in ast.walk(tree))


def unknown(node: ast.AST, gaps: Mapping[str, np.ndarray], run: Callable[[Any], Any]) -> Any:
    """The rows in which a missing value leaves the expression unknown, as R's NA would.

    `gaps` marks each column's missing values, and `run` evaluates a part of the expression.
    """

    def within(part: ast.AST) -> Any:
        return unknown(part, gaps, run)

    def holds(part: ast.AST) -> np.ndarray:
        result = np.asarray(run(part))
        return np.where(pd.isna(result), False, result).astype(bool)

    def value(part: ast.AST | None) -> Any:
        return part is None or getattr(part, "attr", None) == "nan" or within(part)

    def chosen(test: ast.AST, yes: Any, no: Any) -> Any:
        return within(test) | np.where(holds(test), yes, no)

    if name := column_name(node):
        return gaps.get(name, False)
    match node:
        case ast.Call(ast.Attribute(own, method), arguments, keywords) if (
            method in _HANDLE_MISSING or any(each.arg in ("fill_value", "na") for each in keywords)
        ):
            # A comparison has already made False of a gap, so there is nothing left to find.
            hidden = reduce(
                np.logical_or, (within(x) for x in (own, *arguments) if compares(x)), False
            )
            if method == "fillna" and np.any(hidden):
                raise ValueError(
                    f"In {ast.unparse(node)}, the comparison hides the missing values. Fill them "
                    "first, as in I(x.fillna(0) > 20)."
                )
            return hidden | np.asarray(pd.isna(run(node)))
        case ast.Call(ast.Attribute(_, "where"), [test, yes, no]):
            return chosen(test, value(yes), value(no))
        case ast.Call(ast.Attribute(own, "where" | "mask" as method), [test, *rest], keywords):
            kept, other = within(own), value(_argument(rest, keywords, "other"))
            return chosen(test, kept, other) if method == "where" else chosen(test, other, kept)
        case ast.Call(
            ast.Attribute(_, "select"), [ast.List(tests), ast.List(choices), *rest], keywords
        ):
            found = value(_argument(rest, keywords, "default") or ast.Constant(0))
            for test, choice in reversed(list(zip(tests, choices, strict=False))):
                found = chosen(test, value(choice), found)
            return found
        case ast.BinOp(left, ast.BitAnd() | ast.BitOr() as operator, right):
            # One side that is known can settle it: False for "and", and True for "or".
            decisive, sides = isinstance(operator, ast.BitOr), (left, right)
            first, second = (np.logical_not(within(x)) & (holds(x) == decisive) for x in sides)
            return (within(left) | within(right)) & ~(first | second)
    return reduce(np.logical_or, map(within, ast.iter_child_nodes(node)), False)


def _argument(rest: list[ast.expr], keywords: list[ast.keyword], name: str) -> ast.expr | None:
    """A call's last, optional argument, whether or not it is given by name."""
    return next(iter(rest + [each.value for each in keywords if each.arg == name]), None)


def refuse_added_conditions(tree: ast.AST, data: Mapping[str, pd.Series]) -> None:
    """NumPy adds two Booleans as "either", where R counts them."""

    def is_condition(node: Any) -> bool:
        if name := column_name(node):
            return name in data and pd.api.types.infer_dtype(data[name].astype(object)) == "boolean"
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
            return is_condition(node.left) and is_condition(node.right)
        return _is_logical(node) or isinstance(node, ast.Compare)

    for node in ast.walk(tree):
        match node:
            case ast.BinOp(left, ast.Add(), right) if is_condition(left) and is_condition(right):
                raise ValueError(
                    f"In a column, True + True is True, so {ast.unparse(node)} would not count. "
                    "To count, write I(1 * a + 1 * b). For either one, write I(a | b)."
                )


def called(node: ast.AST) -> str | None:
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.args:
        return node.func.id
    return None


def column_name(node: Any) -> str | None:
    if called(node) == "Q" and isinstance(node.args[0], ast.Constant):
        return str(node.args[0].value)
    return node.id if isinstance(node, ast.Name) else None


def columns_read(tree: ast.AST, columns: Collection[str], names: Mapping[str, Any]) -> list[str]:
    functions = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
    found = []
    for node in ast.walk(tree):
        name = column_name(node)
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
