"""What the tutor shows a learner: a coloured box in a notebook, and the same words elsewhere."""

from dataclasses import dataclass
from html import escape

from IPython.display import display
from markdown_it import MarkdownIt

GREEN, AMBER, RED, BLUE, GREY = "#009e73", "#e69f00", "#d55e00", "#3d8fd1", "#888888"

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["image", "link"])


@dataclass(frozen=True, repr=False)
class Notice:
    """A title, which carries the meaning without the colour, over a Markdown body."""

    title: str
    body: str
    colour: str

    def __repr__(self) -> str:
        return f"{self.title}\n{self.body.replace('**', '')}".strip()

    def _repr_html_(self) -> str:
        # A translucent tint under the theme's own text colour suits light and dark alike.
        style = (
            f"border-left:4px solid {self.colour};background:{self.colour}1f;"
            "padding:.6em 1em;max-width:46em;line-height:1.5"
        )
        body = _MARKDOWN.render(self.body).replace("<p>", '<p style="margin:.35em 0 0">')
        body = body.replace("<code", '<code style="background:none"')
        body = body.replace("<pre>", '<pre style="background:none;margin:.6em 0 .6em 1em">')
        return f'<div style="{style}"><strong>{escape(self.title)}</strong>{body}</div>'


def show(title: str, *paragraphs: str, colour: str) -> None:
    display(Notice(title, "\n\n".join(filter(None, paragraphs)), colour))
