"""Small questions about a student's code, and the code that grading runs beside it."""

import ast
import re
import warnings
from collections.abc import Iterable
from functools import lru_cache
from importlib.util import find_spec

SETUP_CALL = re.compile(r"^homework = ol\.homework\(", re.MULTILINE)
# Printed in place of an ImportError, so that the rest of the cell still runs.
NOT_INSTALLED = "Not installed where this was graded:"

_IMPORT = re.compile(
    r"^(?:import (\w++)[\w.]*+(?: as \w++)?|from (\w++)[\w.]*+ import [\w ,*]++)(?= *(?:#.*)?$)",
    re.MULTILINE,
)
_TYPED_ID = re.compile(r"""^student_id *= *(["'])([^\\\n]*?\w[^\\\n]*?)\1""", re.MULTILINE)
_WORDS = re.compile(r"(?:\b[^\W\d_]{1,30}[,.;:]? ){7}")
# What a code formatter or a comment changes.
_LAYOUT = re.compile(r"""(?<!\S)#.*|[\s"',()]""")
_LONGEST_LINE = 500
_LONGEST_PARSED = 100_000


def _stub(name: str) -> re.Pattern[str]:
    """`name = ...`, or a sentence's dictionary with every slot still empty."""
    empty = r"""(?:\.\.\.|\{\n(?: *"[^"\n]*": \.\.\.,.*\n)+\})"""
    return re.compile(rf"^{name} = {empty} *(?:#.*)?$", re.MULTILINE)


def without_late_stubs(code: str, name: str, is_answered: bool) -> str:
    """The code without any stub that comes after an answer, and so would wipe it."""
    first = _stub(name).search(code)
    if first is None:
        return code
    start = 0 if is_answered or assigns(code[: first.start()], name) else first.end()
    return code[:start] + _stub(name).sub("", code[start:])


def assigns(code: str, name: str, *, afresh: bool = False) -> bool:
    """Whether the code gives `name` a value. `afresh` leaves out one made from its old value."""
    if name not in code:
        return False
    target = re.compile(rf"[ \t]*(?:\w+, *)*{name}(?:, *\w+)* *(?::[^=]*)?=(?!=)(.*)")
    lines = _stub(name).sub("", code).splitlines()
    values = [found[1] for line in lines if (found := target.match(line[:_LONGEST_LINE]))]
    return bool(values) and not (afresh and re.search(rf"""(?<![\w."']){name}\b""", values[0]))


def missing_from(given: str, theirs: str) -> str:
    """The part of a given cell to put back. A step that they kept must not run twice."""
    tree, kept = _parse(_without_magics(given)), _LAYOUT.sub("", theirs)
    if tree is None:
        return given
    lines, steps = given.splitlines(), []
    for statement in tree.body:
        step = "\n".join(lines[statement.lineno - 1 : statement.end_lineno])
        is_harmless = isinstance(statement, ast.Import | ast.ImportFrom)
        if is_harmless or _LAYOUT.sub("", step) not in kept:
            steps.append(step)
    return "\n".join(dict.fromkeys(steps))


def checks(code: str, name: str) -> bool:
    return name in code and bool(re.search(rf"""(?m)^homework\.check\( *["']{name}["']""", code))


def without_fences(text: str) -> str:
    return re.sub(r"(?m)^```.*\n?", "", text)


def is_python(code: str) -> bool:
    return _parse(_without_magics(code)) is not None


def _without_magics(code: str) -> str:
    return re.sub(r"(?m)^[%!].*", "", code)


def is_prose(code: str) -> bool:
    """Whether a code cell holds sentences and no code: as comments, in quotes, or bare."""
    tree = _parse(code)
    values = [getattr(statement, "value", None) for statement in tree.body] if tree else []
    only_text = all(isinstance(value, ast.Constant | ast.JoinedStr) for value in values)
    return bool(_WORDS.search(code)) and (only_text or code.startswith("print("))


def _parse(code: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code) if len(code) < _LONGEST_PARSED else None
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def around_setup(edited: str, original: str) -> tuple[str, str]:
    """What a student added to the set-up cell, before and after the call that draws their data."""
    call = SETUP_CALL.search(edited)
    before, after = (edited[: call.start()], edited[call.start() :]) if call else ("", edited)
    if call:
        after = after[found.end() :] if (found := re.search(r"\}\)$", after, re.M)) else ""
    ours = set(original.splitlines())
    before, after = (
        "\n".join(line for line in part.splitlines() if line not in ours)
        for part in (before, after)
    )
    return before, after


def typed_id(texts: Iterable[str]) -> str:
    """The first id written anywhere, for when the cell that should hold it doesn't."""
    lines = (line for text in texts if "student_id" in text for line in text.splitlines())
    ids = (_TYPED_ID.match(line[:_LONGEST_LINE]) for line in lines)
    return next((found[2] for found in ids if found), "")


def setup(original: str, fallback_id: str) -> str:
    """The checks get names of their own, since a student may well reuse `homework`."""
    return (
        f'student_id = globals().get("student_id") or {fallback_id!r}\n{original}\n'
        "_oddslab_check, _oddslab_value = homework.check, globals().get"
    )


def check(name: str) -> str:
    return f"_oddslab_check({name!r}, _oddslab_value({name!r}, ...))"


def last_look(names: Iterable[str]) -> str:
    """Reports every answer again, for any that was given further down than its check."""
    return "\n".join(map(check, names))


def forgiving_imports(code: str) -> str:
    """A package that the student has and the grader lacks costs only the lines that use it."""

    def forgive(statement: re.Match[str]) -> str:
        package = statement[1] or statement[2]
        if _is_installed(package):
            return statement[0]
        message = f"{NOT_INSTALLED} {package}"
        return f"try: {statement[0]}\nexcept ImportError: print({message!r})"

    return code if code.startswith("%%") else _IMPORT.sub(forgive, code)


@lru_cache(maxsize=1024)
def _is_installed(package: str) -> bool:
    try:
        return find_spec(package) is not None
    except ValueError:
        return True
