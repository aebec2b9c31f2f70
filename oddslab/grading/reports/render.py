"""Templates and Markdown. Everything is escaped, and the pages forbid scripts and requests."""

import re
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


_COURSE_TEXT = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .disable("image")
    .use(
        dollarmath_plugin,
        renderer=_mathml,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        double_inline=True,
    )
)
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


TEMPLATES = Environment(
    loader=PackageLoader("oddslab.grading.reports"),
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
    fenced=fenced,
    literal=literal,
    counted=count,
    lateness=lateness,
    marks=format_marks,
)
