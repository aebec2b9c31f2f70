"""Read a student's code as text, and write the code that grading runs beside it."""

import ast
import re
import warnings
from collections.abc import Iterable
from itertools import pairwise

from oddslab.tutor.handout import CHECK_LINE, SETUP_CALL, stub_pattern

_ID = r"""(?:(["'])(?P<text>[^\\\n"']*?\w[^\\\n]*?)\1|(?P<number>\d+)(?![\w.]))"""
_TYPED_ID = re.compile(rf"[ \t]*student_id *(?:: *\w+ *)?= *{_ID}")
_ID_IN_CALL = re.compile(rf"[^,]*,\s*(?:student_id *= *)?{_ID}")
_WORDS = re.compile(r"(?<![^\s#\"'])(?:(?:[^\W_][^\s_=()\[\]]{0,30}|\{[^{}\n]{1,40}\}\S?) ){7}")
# What a code formatter or a comment changes.
_LAYOUT = re.compile(r"""(?<!\S)#.*|[\s"',()]""")
_LONGEST_LINE = 500
_LONGEST_PARSED = 100_000


def without_late_stubs(code: str, name: str, is_answered: bool) -> str:
    """The code without any stub that comes after an answer, and so would wipe it."""
    first = stub_pattern(name).search(code)
    if first is None:
        return code
    start = 0 if is_answered or assigns(code[: first.start()], name) else first.end()
    return code[:start] + stub_pattern(name).sub("", code[start:])


def assigns(code: str, name: str, *, afresh: bool = False) -> bool:
    """Whether the code gives `name` a value. `afresh` leaves out one made from its old value."""
    if name not in code:
        return False
    target = re.compile(rf"[ \t]*(?:\w+, *)*{name}(?:, *\w+)* *(?::[^=]*)?=(?!=)(.*)")
    lines = stub_pattern(name).sub("", code).splitlines()
    values = [found[1] for line in lines if (found := target.match(line[:_LONGEST_LINE]))]
    return bool(values) and not (afresh and re.search(rf"""(?<![\w."']){name}\b""", values[0]))


def mentions(code: str, name: str) -> bool:
    """Whether the code has `name` anywhere but in its empty stub."""
    return bool(re.search(rf"\b{name}\b", stub_pattern(name).sub("", code)))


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


def calls_check(code: str, name: str) -> bool:
    return name in code and bool(re.search(rf"""(?m)^homework\.check\( *["']{name}["']""", code))


def without_fences(text: str) -> str:
    return re.sub(r"(?m)^```.*\n?", "", text)


def is_python(code: str) -> bool:
    return _parse(_without_magics(code)) is not None


def _without_magics(code: str) -> str:
    return re.sub(r"(?m)^[%!].*", "", code)


def has_sentences(code: str) -> bool:
    return bool(_WORDS.search(code))


def comments(code: str) -> str:
    return "\n".join(re.findall(r"(?<!\S)#.*", code))


def is_prose(code: str) -> bool:
    """Whether a code cell holds sentences and no code: as comments, in quotes, or bare."""
    tree = _parse(code)
    values = [getattr(statement, "value", None) for statement in tree.body] if tree else []
    only_text = all(isinstance(value, ast.Constant | ast.JoinedStr) for value in values)
    return has_sentences(code) and (only_text or code.startswith("print("))


def _parse(code: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code) if len(code) < _LONGEST_PARSED else None
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def split_at_checks(code: str) -> list[str]:
    """Split cells that were merged, so that an accident in one answer spares the rest."""
    found = list(CHECK_LINE.finditer(code))
    is_other_language = re.match(r"\s*%%(?!time\b|capture\b)", code)
    if len(found) < 2 or is_other_language:
        return [code]
    cuts = [0, *(place for line in found for place in line.span()), len(code)]
    return [part for start, end in pairwise(cuts) if (part := code[start:end].strip("\n"))]


def around_setup(edited: str, original: str) -> tuple[str, str]:
    """What a student added to the set-up cell, before and after the call that draws their data."""
    ours = set(original.splitlines())
    call = SETUP_CALL.search(edited)
    if call is None:
        return "", "\n".join(line for line in edited.splitlines() if line not in ours)
    before, rest = edited[: call.start()], edited[call.start() :]
    after = "".join(rest[_end_of_call(rest) :].splitlines(keepends=True)[1:])
    if call[1] != "homework":
        after = f"{call[1]} = homework\n{after}"
    before, after = ("" if set(part.splitlines()) <= ours else part for part in (before, after))
    return before, after


def _end_of_call(code: str) -> int:
    """Where the first bracket closes, however a code formatter has laid the call out."""
    depth = 0
    for found in re.finditer(r""""[^"\n]*"|'[^'\n]*'|[()]""", code):
        depth += {"(": 1, ")": -1}.get(found[0], 0)
        if found[0] == ")" and depth == 0:
            return found.end()
    return 0


def id_in_setup(code: str) -> str:
    """An id that was typed into the call itself, in place of the variable."""
    call = SETUP_CALL.search(code)
    found = call and _ID_IN_CALL.match(code[call.end() :][:_LONGEST_LINE])
    return (found["text"] or found["number"]) if found else ""


def typed_id(texts: Iterable[str]) -> str:
    """The first id written anywhere, for when the cell that should hold it doesn't."""
    lines = (line for text in texts if "student_id" in text for line in text.splitlines())
    ids = (_TYPED_ID.match(line[:_LONGEST_LINE]) for line in lines)
    return next((found["text"] or found["number"] for found in ids if found), "")


def setup(original: str, fallback_id: str) -> str:
    """Code that draws the data, and gives the checks names that a student won't reuse."""
    return f"""_oddslab_value = __import__("builtins").globals().get
if f"{{_oddslab_value('student_id') or ''}}".strip() in ("", "...", "Ellipsis"):
    student_id = {fallback_id!r}
{original}
_oddslab_check = homework.check"""


def check(name: str) -> str:
    """Code that reports an answer, or its absence."""
    return f"_oddslab_check({name!r}, _oddslab_value({name!r}, ...))"
