"""What the tutor shows a learner: a coloured box in a notebook, and the same words elsewhere."""

import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape

from IPython.display import display
from markdown_it import MarkdownIt

GREEN, AMBER, RED, BLUE, GREY = "#009e73", "#e69f00", "#d55e00", "#3d8fd1", "#888888"

# A notice quotes what the learner typed, so its Markdown can make no markup, picture or link.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["image", "link"])


@dataclass(frozen=True, repr=False)
class Notice:
    """A title, which carries the meaning without the colour, over a Markdown body.

    `reread` is a section's name and address. Each of `folds` is a label, and the Markdown that a
    click on it shows, along with the next label.
    """

    title: str
    body: str
    colour: str
    reread: tuple[str, str] | None = None
    folds: Sequence[tuple[str, str]] = ()

    def __repr__(self) -> str:
        reread = f"\n\nRead again: {self.reread[0]}" if self.reread else ""
        # Outside code, two stars mean bold.
        body = re.sub(r"(`+[^`]*`+)|\*\*", lambda found: found[1] or "", self.body)
        return f"{self.title}\n{body}{reread}".strip()

    def bundle(self) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": self._repr_html_()}

    def _repr_html_(self) -> str:
        # A translucent tint under the theme's own text colour suits light and dark alike.
        style = (
            f"border-left:4px solid {self.colour};background:{self.colour}1f;"
            "padding:.6em 1em;max-width:46em;line-height:1.5"
        )
        body = _html(self.body)
        if self.reread:
            section, address = map(escape, self.reread)
            body += f'{_PARAGRAPH}Read again: <a href="{address}">{section}</a></p>'
        for label, text in self.folds:
            body += f"{_FOLD}{escape(label)}</summary>{_html(text)}"
        body += "</details>" * len(self.folds)
        return f'<div style="{style}"><strong>{escape(self.title)}</strong>{body}</div>'


@dataclass(frozen=True, repr=False)
class Page:
    """Markdown of our own, which the notebook renders with its links and mathematics."""

    text: str

    def __repr__(self) -> str:
        return self.text

    def bundle(self) -> dict[str, str]:
        return {"text/plain": self.text, "text/markdown": self.text}

    def _repr_markdown_(self) -> str:
        return self.text


_PARAGRAPH = '<p style="margin:.35em 0 0">'
_FOLD = (
    '<details style="margin:.35em 0 0">'
    '<summary style="cursor:pointer;display:list-item;text-decoration:underline">'
)


def _html(markdown: str) -> str:
    html = _MARKDOWN.render(markdown).replace("<p>", _PARAGRAPH)
    html = html.replace("<code", '<code style="background:none"')
    return html.replace("<pre>", '<pre style="background:none;margin:.6em 0 .6em 1em">')


def show(
    title: str,
    *paragraphs: str,
    colour: str,
    reread: tuple[str, str] | None = None,
    folds: Sequence[tuple[str, str]] = (),
) -> None:
    display(Notice(title, "\n\n".join(filter(None, paragraphs)), colour, reread, folds))


def as_of_now() -> str:
    """Dates a report of progress, which may be saved and read again long after."""
    now = time.strftime("%d %B at %H:%M").lstrip("0")
    return f"*Your progress as it stood on {now}. Run this cell again to bring it up to date.*"


def when_saved(bundle: Mapping[str, str]) -> dict[str, object]:
    """An output's metadata, with which `oddslab start` saves this bundle in the output's place."""
    return {"oddslab": {"when_saved": dict(bundle)}}
