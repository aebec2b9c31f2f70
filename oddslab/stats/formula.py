"""Read a formula, refusing the spellings that patsy accepts but misreads."""

import keyword
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import pandas as pd
import patsy
from patsy.parse_formula import parse_formula

from oddslab.stats.factors import Factor

_TEXT = r"""'[^']*'|"[^"]*\""""
_COUNTS = "For counts, write 'events ~ ...' and name the column of totals with trials=."
_R_SPELLINGS = {
    r"(?<![\w.)\]])\.(?!\w)": "A dot cannot stand for the other columns. List the predictors.",
    r"\bas\.factor\(": "Write C(x) to compare the values of x as groups.",
    r"%in%": "Write I(x.isin(['a', 'b'])).",
    r"\(\s*1\s*\|": "Random effects are not supported. For robust intervals, use cluster=.",
    r"\braw\s*=(?!=)": "Write raw powers as x + I(x**2).",
}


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
    if not left.isidentifier() and (_parse(left).type != "PYTHON_EXPR" or left.startswith("cbind")):
        raise ValueError(f"The outcome must be one column, but got {left!r}. {_COUNTS}")
    return Factor(left, data, names)


def read_terms(
    right: str, data: pd.DataFrame, names: Mapping[str, Any], learnt: Iterable[Factor] = ()
) -> list[patsy.Term]:
    """The predictors' terms. A factor that is among `learnt` keeps its centre or knots."""
    terms, known = _term_codes(right), {factor.code: factor for factor in learnt}
    codes = dict.fromkeys(code for term in terms for code in term)
    factors = {code: known.get(code) or Factor(code, data, names) for code in codes}
    return [patsy.Term([factors[code] for code in term]) for term in terms]


@lru_cache(maxsize=512)
def _term_codes(right: str) -> tuple[tuple[str, ...], ...]:
    _refuse_lost_powers(_parse(right))
    try:
        terms = patsy.ModelDesc.from_formula(right).rhs_termlist
    except patsy.PatsyError as error:
        raise ValueError(
            f"Cannot read {right!r}: {error.message}. Put arithmetic in I(), as in I(age / 10)."
        ) from error
    if not terms:
        raise ValueError(f"{right!r} leaves nothing to estimate. Add a predictor.")
    return tuple(tuple(factor.code for factor in term.factors) for term in terms)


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
