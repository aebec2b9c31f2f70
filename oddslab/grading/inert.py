"""A student's text and outputs, made safe for Formgrader, which shows any HTML as it is."""

import re
from collections.abc import Iterable, Mapping

import nh3
from nbformat import NotebookNode, from_dict

from oddslab.grading.pages.render import markdown

_LONGEST_TEXT = 50_000
_PICTURES = ("image/png", "image/jpeg")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")
# A picture from elsewhere would tell its owner who is marking, and when.
_TAGS = nh3.ALLOWED_TAGS - {"img", "area", "map"}


def inert_markdown(text: str, pictures: Iterable[Mapping[str, str]] = ()) -> str:
    """One line of HTML, which a Markdown renderer passes on with nothing left to interpret."""
    html = str(markdown(text[:_LONGEST_TEXT]))
    if len(text) > _LONGEST_TEXT:
        html += "<p>[The rest is too long to show. It is in the submitted notebook.]</p>"
    for bundle in pictures:
        for kind, data in _pictures(bundle).items():
            html += f'<img src="data:{kind};base64,{"".join(data.split())}">'
    return without_mathjax(re.sub(r"[\n\r$\\]", lambda found: f"&#{ord(found[0])};", html))


def inert_outputs(outputs: Iterable[NotebookNode]) -> list[NotebookNode]:
    """Text, pictures and plain tables. Formgrader escapes streams and tracebacks itself."""
    kept = []
    for output in outputs:
        if "data" in output:
            data = _pictures(output.data) | {"text/plain": output.data.get("text/plain", "")}
            if html := output.data.get("text/html"):
                data["text/html"] = without_mathjax(nh3.clean(html, tags=_TAGS))
            output = from_dict(output | {"data": data, "metadata": {}})
        kept.append(output)
    return kept


def without_mathjax(html: str) -> str:
    """MathJax can make a link that runs a script."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'


def _pictures(bundle: Mapping[str, str]) -> dict[str, str]:
    return {kind: bundle[kind] for kind in _PICTURES if _BASE64.fullmatch(bundle.get(kind, ""))}
