"""Templates and Markdown. Everything is escaped, and no page allows a request or a stray script."""

import base64
import hashlib
import re
from collections.abc import Callable, Iterable
from datetime import timedelta
from functools import lru_cache
from html import escape
from typing import Any

import nh3
from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from oddslab.grading.reports.results import format_marks
from oddslab.grading.store.students import Student

_LONGEST_ANSWER, _LONGEST_FORMULA = 20_000, 1000
# A macro can expand without end, and the rest can make a link, load code or restyle the page.
_UNSAFE_LATEX = re.compile(
    r"\\(?:[a-z]*def|let|\w*newcommand|\w*newenvironment|Declare\w*|href|url|require|html\w*"
    r"|style|class|cssId|data|unicode|mmlToken|bbox)(?![A-Za-z])"
)
_MATH_TAGS = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mfrac", "msqrt", "mroot", "mstyle"),
    *("msub", "msup", "msubsup", "mover", "munder", "munderover", "mtable", "mtr", "mtd"),
}
_MATH_ATTRIBUTES = {
    "*": {"display", "stretchy", "accent", "mathvariant", "width", "columnalign", "linethickness"}
}


def _mathml(latex: str, options: dict[str, Any]) -> str:
    """A formula as MathML, which browsers draw with no script and no network."""
    try:
        mathml = convert(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # its errors have no common base, and a formula's source is still readable
        return f"<code>{escape(latex)}</code>"
    return nh3.clean(mathml, tags=_MATH_TAGS, attributes=_MATH_ATTRIBUTES)


def _latex(latex: str, options: dict[str, Any]) -> str:
    """A formula for a notebook, which draws formulas itself and strips MathML."""
    dollars = "$$" if options["display_mode"] else "$"
    latex = " ".join(latex.replace("<", r"\lt ").replace(">", r"\gt ").split())
    return f"<var>{dollars}{latex}{dollars}</var>"


Formula = Callable[[str, dict[str, Any]], str]


def _parser(formula: Formula) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    strict = {"allow_labels": False, "allow_space": False, "allow_digits": False}
    return parser.use(dollarmath_plugin, renderer=formula, double_inline=True, **strict)


def _typed_text_parser(formula: Formula) -> MarkdownIt:
    """For what a student or a marker typed. It makes no link, and draws only plain formulas."""

    def if_safe(latex: str, options: dict[str, Any]) -> str:
        is_safe = len(latex) <= _LONGEST_FORMULA and not _UNSAFE_LATEX.search(latex)
        return formula(latex, options) if is_safe else f"<code>{escape(latex)}</code>"

    return _parser(if_safe).disable(["link", "autolink", "reference"])


_COURSE_TEXT = _parser(_mathml)
_TYPED_TEXT, _TYPED_TEXT_IN_CELL = _typed_text_parser(_mathml), _typed_text_parser(_latex)
# A verdict can quote what the student typed, so it gets no links and no formulas.
_VERDICT_TEXT = MarkdownIt("commonmark", {"html": False}).disable(["image", "link", "autolink"])


@lru_cache(maxsize=512)
def markdown(text: str) -> Markup:
    """Render Markdown with formulas. Most is the instructor's, and the same for every student."""
    return Markup(_COURSE_TEXT.render(text))


@lru_cache(maxsize=512)
def message(text: str) -> Markup:
    return Markup(_VERDICT_TEXT.render(text))


@lru_cache(maxsize=512)
def phrase(text: str) -> Markup:
    return Markup(_VERDICT_TEXT.renderInline(text))


@lru_cache(maxsize=2048)
def writing(text: str) -> Markup:
    """Render a written answer or a marker's comment."""
    return Markup(_TYPED_TEXT.render(text))


def writing_in_cell(text: str) -> str:
    """The same for a notebook: one line of HTML, in which Jupyter finds only our formulas."""
    pieces = re.split(r"(<var>.*?</var>)", _TYPED_TEXT_IN_CELL.render(text))
    pieces[::2] = [
        re.sub(r"[$\\`]", lambda c: f"<span>&#{ord(c[0])};</span>", piece) for piece in pieces[::2]
    ]
    html = "".join(pieces).replace("<var>", "").replace("</var>", "").replace("\n", "&#10;")
    return f"<div>{html}</div>"


def as_notebook(cells: list[dict[str, Any]]) -> dict[str, Any]:
    """A notebook of these cells. It names a kernel, or Jupyter would ask its reader to choose."""
    numbered = [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells)]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": numbered}


def with_breaks(text: str) -> str:
    """Markdown that keeps the line breaks of a comment, which was typed in a plain box."""
    return text.replace("\n", "  \n")


def tables(html: str) -> Markup:
    """A cell's HTML output, with nothing left but its tables and their words."""
    tags = {"table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td", "p", "br", "b", "i"}
    return Markup(nh3.clean(html, tags=tags, attributes={"*": {"colspan", "rowspan"}}))


def shortened(text: str, longest: int = _LONGEST_ANSWER) -> str:
    """The start of a student's text, with a word on where to find any more."""
    return text if len(text) <= longest else f"{text[:longest]}… (the rest is in the notebook)"


def note(text: str) -> Markup:
    """Plain text, with what is in backticks, and a command at its end, shown as code."""
    pieces = re.split(r"`([^`]+)`|(?<=: )(oddslab [a-z]+ .*)", text)
    code = Markup("<code>{}</code>").format
    return Markup().join(code(p) if n % 3 else p for n, p in enumerate(pieces) if p)


def inline_script(names: Iterable[str]) -> Markup:
    """Files from templates/, as they are, for one script element."""
    return Markup(
        "".join(_LOADER.get_source(TEMPLATES, name)[0] for name in names).replace("\r", "")
    )


def script_hash(script: str) -> str:
    """How a page's policy names the one script that it allows."""
    return f"sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}"


def fenced(text: str) -> str:
    """Markdown that shows `text` as it is, whatever it holds."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def literal(text: str) -> str:
    """One line of Markdown in which no character is special."""
    return re.sub(r"[<>&$*_`\[\]\\~#!|:@]", lambda c: f"&#{ord(c[0])};", " ".join(text.split()))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def lateness(student: Student) -> str:
    """Such as "2 days 3 hours late", or "late", or nothing."""
    if not student.late:
        return ""
    return f"{duration(student.late_by[0])} late" if student.late_by else "late"


def duration(length: timedelta) -> str:
    """Such as "2 days 3 hours"."""
    minutes = max(length // timedelta(minutes=1), 1)
    amounts = {"day": minutes // 1440, "hour": minutes // 60 % 24, "minute": minutes % 60}
    return " ".join([count(n, unit) for unit, n in amounts.items() if n][:2])


_LOADER = PackageLoader("oddslab.grading.reports")
TEMPLATES = Environment(
    loader=_LOADER,
    autoescape=select_autoescape(["html"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.filters.update(
    markdown=markdown,
    message=message,
    phrase=phrase,
    writing=writing,
    writing_in_cell=writing_in_cell,
    with_breaks=with_breaks,
    tables=tables,
    shortened=shortened,
    note=note,
    inline_script=inline_script,
    script_hash=script_hash,
    fenced=fenced,
    literal=literal,
    counted=count,
    lateness=lateness,
    marks=format_marks,
)
