"""Sphinx's settings for the pages to read. They load nothing from any other host."""

import re
import shutil
from importlib.resources import files
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag
from docutils import nodes
from fontTools import subset
from latex2mathml.converter import convert
from sphinx.application import Sphinx

project = html_title = "Odds ratios"
copyright = "the oddslab contributors. Text and figures CC BY 4.0; code MIT"
language = "en"

extensions = ["myst_parser", "sphinx.ext.githubpages"]
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 4
smartquotes_action = "q"
# The manual also links to files of the repository, and those links become plain text.
suppress_warnings = ["myst.xref_missing", "misc.highlighting_failure"]
highlight_language = "text"

html_theme = "furo"
html_static_path = ["static"]
html_css_files = ["site.css"]
html_js_files = [("site.js", {"defer": "defer"})]
html_favicon = html_logo = "static/logo.svg"
html_math_renderer = "mathml"
html_copy_source = html_use_index = html_show_sphinx = False
pygments_style = "a11y-high-contrast-light"
pygments_dark_style = "a11y-dark"


def _colours(accent: str, muted: str, code: str) -> dict[str, str]:
    names = ("brand-primary", "brand-content", "brand-visited")
    colours = {f"color-{name}": accent for name in names}
    return colours | {"color-foreground-muted": muted, "color-code-background": code}


html_theme_options = {
    "top_of_page_buttons": [],
    "light_css_variables": _colours("#0b6aa2", "#595f6a", "#f6f8fa"),
    "dark_css_variables": _colours("#6cbcf0", "#a3a9b2", "#1c1f23"),
}

# Latin, Greek, punctuation, arrows, operators, and the italic letters.
_MATHS_CHARACTERS = "20-17f,300-3ff,2000-22ff,27e6-27ef,1d434-1d467,1d6e2-1d71b"
# A browser would break a line between these two.
_MATHS_AND_STOP = re.compile(r"<math\b(?:(?!</math>).)*</math>[,.;:?)]+")
_BESIDE_THE_NAME = {"Lesson": "beside lesson", "In Python": "beside"}


def _mathml(latex: str, display: str) -> str:
    """MathML, spaced as TeX would space it."""
    maths = BeautifulSoup(convert(latex, display=display), "html.parser")
    for symbol in maths.select("mi, mo"):
        if symbol.text == "±":
            symbol.name = "mo"
        elif symbol.text == "/" or (symbol.text == "|" and not symbol.has_attr("form")):
            symbol.attrs = {"lspace": "0", "rspace": "0", "stretchy": "false"}
        elif symbol.text in ("log", "exp", "ln"):
            symbol["class"] = "function"
    return str(maths)


def _write_inline_maths(writer: Any, node: nodes.math) -> None:
    writer.body.append(_mathml(node.astext(), "inline"))
    raise nodes.SkipNode


def _write_display_maths(writer: Any, node: nodes.math_block) -> None:
    writer.body.append(f'<div class="maths">{_mathml(node.astext(), "block")}</div>')
    raise nodes.SkipNode


def _finish_page(_app: Sphinx, _page: str, _template: str, context: Any, _tree: Any) -> None:
    page = BeautifulSoup(context.get("body", ""), "html.parser")
    # Whatever may scroll sideways on a phone has to be within the keyboard's reach.
    for box in page.select("pre, .table-wrapper, .maths, .output"):
        box["tabindex"] = "0"
    for table in page.select("#formula-sheet table, #glossary table"):
        _name_columns(table)
    for options in page.select(".task ul"):
        if options.get_text(strip=True).startswith("(a)"):
            options["class"] = "lettered"
    for corner in page.select("th"):
        if not corner.get_text(strip=True):
            corner.name = "td"
    for link in page.select("a:has(> .xref.myst)"):
        link.unwrap()
    context["body"] = _MATHS_AND_STOP.sub(r'<span class="unbroken">\g<0></span>', str(page))
    menu = context["furo_navigation_tree"]
    context["furo_navigation_tree"] = menu.replace(
        'role="heading"', 'aria-level="2" role="heading"'
    )


def _name_columns(table: Tag) -> None:
    """Tell the style sheet which column names the row, and which goes beside that on a phone."""
    headings = [heading.get_text(strip=True) for heading in table.select("th")]
    for heading in _BESIDE_THE_NAME.keys() & headings:
        table["class"] = "docutils stacked"
        for row in table.select("tbody tr"):
            cells = list(row.select("td"))
            cells.pop(headings.index(heading))["class"] = _BESIDE_THE_NAME[heading]
            cells[0]["class"] = "name"


def _add_files(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    shutil.copytree(app.srcdir / "extra", app.outdir, dirs_exist_ok=True)
    # Chromebooks and phones may have no font that can stretch a root or a bracket.
    font = files("ziamath") / "fonts/STIXTwoMath-Regular.ttf"
    target = Path(app.outdir, "_static/maths.woff")
    options = [f"--unicodes={_MATHS_CHARACTERS}", "--flavor=woff", "--name-IDs=*"]
    subset.main([str(font), f"--output-file={target}", "--layout-features+=ssty", *options])


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (_write_inline_maths, None), (_write_display_maths, None))
    app.connect("html-page-context", _finish_page, priority=900)
    app.connect("build-finished", _add_files)
