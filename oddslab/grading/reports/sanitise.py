"""Make a student's text and outputs safe for Formgrader, which shows any HTML as it is."""

import re
from collections.abc import Iterable, Mapping

import nh3

from oddslab.grading.reports.render import markdown
from oddslab.grading.runner import Output

_LONGEST_TEXT = 50_000
PICTURES = ("image/png", "image/jpeg")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")
# A picture from elsewhere would tell its owner who is marking, and when.
_TAGS = nh3.ALLOWED_TAGS - {"img", "area", "map"}


def safe_markdown(text: str, pictures: Iterable[Mapping[str, str]] = ()) -> str:
    """Render Markdown as one line of HTML, in which another renderer finds nothing to interpret."""
    html = str(markdown(text[:_LONGEST_TEXT]))
    if len(text) > _LONGEST_TEXT:
        html += "<p>[The rest is too long to show. It is in the submitted notebook.]</p>"
    for bundle in pictures:
        for kind, data in _pictures(bundle).items():
            html += f'<img src="data:{kind};base64,{"".join(data.split())}">'
    return without_mathjax(re.sub(r"[\n\r$\\]", lambda found: f"&#{ord(found[0])};", html))


def safe_outputs(outputs: Iterable[Output]) -> list[Output]:
    """Keep only text, pictures and plain tables. Formgrader escapes streams and errors itself."""
    kept = []
    for output in outputs:
        if "data" in output:
            data = _pictures(output["data"]) | {"text/plain": output["data"].get("text/plain", "")}
            if html := output["data"].get("text/html"):
                data["text/html"] = without_mathjax(nh3.clean(html, tags=_TAGS))
            output = output | {"data": data, "metadata": {}}
        kept.append(output)
    return kept


def without_mathjax(html: str) -> str:
    """Wrap HTML so that MathJax leaves it alone, since a formula can link to a script."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'


def _pictures(bundle: Mapping[str, str]) -> dict[str, str]:
    return {kind: bundle[kind] for kind in PICTURES if _BASE64.fullmatch(bundle.get(kind, ""))}
