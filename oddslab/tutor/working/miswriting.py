"""The ways in which any formula gets typed wrongly, and the places where it gets rounded."""

import ast
import copy
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from oddslab.tutor.working.steps import FAR, RARE


class Miswriting(NamedTuple):
    text: str
    mistake: str
    did: str = ""
    cost: float = FAR


_VERBS: dict[type, tuple[str, str]] = {
    ast.Add: ("added", "add"),
    ast.Sub: ("subtracted", "subtract"),
    ast.Mult: ("multiplied", "multiply"),
    ast.Div: ("divided", "divide"),
    ast.Pow: ("raised to a power", "raise to a power"),
}
_CONFUSED_WITH: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub, ast.Mult),
    ast.Sub: (ast.Add, ast.Div),
    ast.Mult: (ast.Add, ast.Div, ast.Pow),
    ast.Div: (ast.Sub, ast.Mult),
    ast.Pow: (ast.Mult,),
}
_OTHER_FUNCTIONS = {
    "exp": {
        "10 ** (X)": "used `10 **` in place of `np.exp`",
        "log(X)": "used `np.log` in place of `np.exp`",
    },
    "log": {
        "log10(X)": "used `np.log10` in place of `np.log`",
        "log2(X)": "used `np.log2` in place of `np.log`",
        "exp(X)": "used `np.exp` in place of `np.log`",
    },
    "sqrt": {
        "(X) ** 2": "squared in place of taking the square root",
        "(X) / 2": "halved in place of taking the square root, as `** 1/2` does",
    },
}

# A changed formula, with the rest of its Miswriting.
_Change = tuple[ast.expr, str, str, float]


def miswritings(text: str) -> Iterator[Miswriting]:
    """The formula with one thing wrong: a bracket, a function, an operation or a number."""
    yield from _bracket_slips(text)
    if "**" in text:
        yield Miswriting(text.replace("**", "^"), "caret-for-power", cost=RARE)
    tree = _parse(text)
    names = sorted({node.id for node in _leaves(tree) if isinstance(node, ast.Name)})
    for changed, mistake, did, cost in _anywhere(tree, lambda node: _changes(node, names)):
        yield Miswriting(ast.unparse(changed), mistake, did, cost)
    # A part that appears twice is worked out once and kept in a variable, so it goes wrong twice.
    whole = ast.unparse(tree)
    calls = {ast.unparse(node): node for node in ast.walk(tree) if isinstance(node, ast.Call)}
    for part, node in calls.items():
        if whole.count(part) > 1:
            for changed, mistake, did, cost in _anywhere(node, lambda x: _changes(x, names)):
                both = whole.replace(part, f"({ast.unparse(changed)})")
                yield Miswriting(ast.unparse(_parse(both)), mistake, did, cost)


def roundings(text: str) -> Iterator[str]:
    """The formula with `r(...)` round its numbers, or round the results of one stage, or of all."""
    tree = _parse(text)
    stages = range(_height(tree))
    for rounded in [*([stage] for stage in stages), stages]:
        yield ast.unparse(_round_at(tree, rounded))


def replacements(text: str, symbol: str) -> Iterator[tuple[str, str]]:
    """Each part of the formula, and the formula with `symbol` for it, in one place or in all."""
    tree = _parse(text)

    def swap(node: ast.expr) -> Iterator[_Change]:
        if not isinstance(node, ast.Constant):
            yield ast.Name(symbol), ast.unparse(node), "", FAR

    def everywhere(node: ast.expr, part: str) -> ast.expr:
        if ast.unparse(node) == part:
            return ast.Name(symbol)
        return _with_parts(node, [everywhere(each, part) for each in _parts(node)])

    once = [(part, ast.unparse(changed)) for changed, part, *_ in _anywhere(tree, swap)]
    yield from once
    for part, count in Counter(part for part, _ in once).items():
        if count > 1:
            yield part, ast.unparse(everywhere(tree, part))


def _bracket_slips(text: str) -> Iterator[Miswriting]:
    """The formula with brackets left out, or with one closed in another place."""
    pairs, opened = [], []
    for place, character in enumerate(text):
        if character == "(":
            opened.append(place)
        elif character == ")":
            pairs.append((opened.pop(), place))
    plain = [(start, end) for start, end in pairs if not text[:start][-1:].isalnum()]
    inner = [(s, e) for s, e in plain if any(s0 < s and e < e0 for s0, e0 in plain)]
    for dropped in [*([pair] for pair in plain), plain, inner]:
        places = {place for pair in dropped for place in pair}
        kept = "".join(character for n, character in enumerate(text) if n not in places)
        yield Miswriting(kept, "missing-brackets", cost=RARE)
    gaps = [found.start() for found in re.finditer(r" [-+*/]|\)|$", text)]
    for start, end in pairs:
        for gap in gaps:
            between = text[min(gap, end + 1) : max(gap, end)]
            if gap > start and gap != end and _is_balanced(between):
                moved = text[:gap] + ")" + text[gap:]
                old = end + (gap < end)
                yield Miswriting(moved[:old] + moved[old + 1 :], "misplaced-bracket", cost=RARE)


def _is_balanced(text: str) -> bool:
    depth = 0
    for character in text:
        depth += (character == "(") - (character == ")")
        if depth < 0:
            return False
    return depth == 0


def _changes(node: ast.expr, names: list[str]) -> Iterator[_Change]:
    """What this one operation, call or name could have been typed as."""
    match node:
        case ast.Call(ast.Name(function), [inside]) if function in _OTHER_FUNCTIONS:
            yield inside, "function-left-out", f"left out an `np.{function}`", RARE
            for other, did in _OTHER_FUNCTIONS[function].items():
                yield _parse(other.replace("X", ast.unparse(inside))), "wrong-function", did, RARE
            if isinstance(inside, ast.BinOp):
                left, right = (ast.Call(node.func, [x], []) for x in (inside.left, inside.right))
                did = f"applied `np.{function}` to each part, and not to the whole"
                yield ast.BinOp(left, inside.op, right), "function-on-parts", did, RARE
                for one_side in ((left, inside.right), (inside.left, right)):
                    moved = ast.BinOp(one_side[0], inside.op, one_side[1])
                    yield moved, "misplaced-bracket", "", RARE
        case ast.BinOp(left, operation, right):
            kind = type(operation)
            for other_kind in _CONFUSED_WITH[kind]:
                did = f"{_VERBS[other_kind][0]} where you should {_VERBS[kind][1]}"
                cost = RARE - 0.01 if kind is ast.Pow else FAR  # One star is easily dropped.
                yield ast.BinOp(left, other_kind(), right), "wrong-operation", did, cost
            if kind in (ast.Sub, ast.Div, ast.Pow):
                did = f"{_VERBS[kind][0]} in the other order"
                yield ast.BinOp(right, operation, left), "wrong-order", did, FAR
            for kept in (left, right):
                yield kept, "part-left-out", "", FAR
        case ast.UnaryOp(ast.USub(), inside):
            yield inside, "sign-lost", "", RARE
        case ast.Name(name):
            yield ast.UnaryOp(ast.USub(), node), "sign-lost", "", FAR
            for function in ("log", "exp"):
                did = f"applied `np.{function}` to a number that needed none"
                yield _parse(f"{function}({name})"), "function-added", did, FAR + 0.05
            for other in names:
                if other != name:
                    yield ast.Name(other), "wrong-number", "", FAR + 0.05


def _anywhere(node: ast.expr, change: Callable[[ast.expr], Iterator[_Change]]) -> Iterator[_Change]:
    """The whole formula, with `change` made to each of its parts in turn."""
    yield from change(node)
    parts = _parts(node)
    for place, part in enumerate(parts):
        for changed, mistake, did, cost in _anywhere(part, change):
            whole = _with_parts(node, [*parts[:place], changed, *parts[place + 1 :]])
            yield whole, mistake, did, cost


def _round_at(node: ast.expr, heights: Sequence[int]) -> ast.expr:
    inside = _with_parts(node, [_round_at(part, heights) for part in _parts(node)])
    is_rounded = _height(node) in heights and not isinstance(node, ast.Constant)
    return ast.Call(ast.Name("r"), [inside], []) if is_rounded else inside


def _height(node: ast.expr) -> int:
    return max((1 + _height(part) for part in _parts(node)), default=0)


def _leaves(node: ast.expr) -> list[ast.expr]:
    return [leaf for part in _parts(node) for leaf in _leaves(part)] or [node]


def _parts(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.BinOp):
        return [node.left, node.right]
    if isinstance(node, ast.UnaryOp):
        return [node.operand]
    return node.args if isinstance(node, ast.Call) else []


def _with_parts(node: ast.expr, parts: list[ast.expr]) -> ast.expr:
    new: Any = copy.copy(node)
    if isinstance(node, ast.BinOp):
        new.left, new.right = parts
    elif isinstance(node, ast.UnaryOp):
        (new.operand,) = parts
    elif isinstance(node, ast.Call):
        new.args = parts
    return new


def _parse(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body
