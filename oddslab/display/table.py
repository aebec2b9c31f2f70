"""A finished table, written as text, HTML, LaTeX or CSV."""

from dataclasses import dataclass
from html import escape
from os import PathLike
from pathlib import Path
from textwrap import fill
from typing import Any

import pandas as pd

from oddslab.display.latex import latex_table

File = str | PathLike[str] | None


@dataclass(frozen=True, eq=False, repr=False)
class ReportTable:
    """What `report_table` returns. Each ``to_`` method gives text, and saves it if given a path.

    Attributes
    ----------
    header, notes : the columns' titles, and the sentences under the table.
    rows : the cells as shown. A row of one cell is a heading.
    numbers : the unrounded numbers, as `to_frame` gives them.
    """

    header: list[str]
    rows: list[list[str]]
    notes: list[str]
    numbers: pd.DataFrame

    def to_frame(self) -> pd.DataFrame:
        """The unrounded numbers, with a row for each comparison."""
        return self.numbers.copy()

    def to_csv(self, path: File = None) -> str:
        """The unrounded numbers. A label that a spreadsheet would run gets an apostrophe."""
        cells = self.numbers.astype(object).map(spreadsheet_text).rename(columns=spreadsheet_text)
        # Excel needs the byte-order mark to read UTF-8.
        return _saved(cells.to_csv(index=False, lineterminator="\r\n"), path, "utf-8-sig")

    def to_html(self, path: File = None) -> str:
        """A table element with its own styles, which a word processor can open or paste."""
        width, rules = len(self.header), "border-top:1px solid;border-bottom:1px solid"
        body = [
            _html_row([_cell("th", row[0], "text-align:left", f' colspan="{width}"')])
            if len(row) == 1
            else _html_row(
                [_cell("td", row[0], "text-align:left;padding-left:1.8em")]
                + [_cell("td", text, "text-align:right;white-space:nowrap") for text in row[1:]]
            )
            for row in self.rows
        ]
        titles = [
            _cell("th", text, f"text-align:right;vertical-align:bottom;{rules}", ' scope="col"')
            for text in (title.replace("% CI", "%\N{NO-BREAK SPACE}CI") for title in self.header)
        ]
        small = "text-align:left;font-size:90%;max-width:40em;border-top:1px solid"
        lines = [
            # The classes stop a notebook from typesetting what lies between two dollar signs.
            '<table class="tex2jax_ignore mathjax_ignore" style="border-collapse:collapse">',
            f"<thead>{_html_row(titles)}</thead>",
            "<tbody>",
            *body,
            "</tbody>",
            "<tfoot>",
            _html_row([_cell("td", " ".join(self.notes), small, f' colspan="{width}"')]),
            "</tfoot>",
            "</table>\n",
        ]
        return _saved("\n".join(lines).encode("ascii", "xmlcharrefreplace").decode(), path)

    def to_latex(self, path: File = None) -> str:
        """A ``tabular`` as wide as the text, and its notes, for a document that loads booktabs."""
        return _saved(latex_table(self.header, self.rows, self.notes), path)

    def _repr_html_(self) -> str:
        return self.to_html()

    def __repr__(self) -> str:
        full = [row for row in [self.header, *self.rows] if len(row) > 1]
        first, *widths = (max(map(len, column)) for column in zip(*full, strict=True))
        lines = [
            row[0]
            if len(row) == 1
            else "  ".join(["", row[0].ljust(first), *map(str.rjust, row[1:], widths)]).rstrip()
            for row in [self.header, *self.rows]
        ]
        return "\n".join([*lines, "", fill(" ".join(self.notes), 88)])


def spreadsheet_text(value: Any) -> Any:
    """The value, marked as text if a spreadsheet would take it for a formula."""
    runs = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if runs else value


def _cell(tag: str, text: str, style: str, attributes: str = "") -> str:
    return f'<{tag}{attributes} style="padding:0.25em 0.7em;{style}">{escape(text)}</{tag}>'


def _html_row(cells: list[str]) -> str:
    return f"<tr>{''.join(cells)}</tr>"


def _saved(text: str, path: File, encoding: str = "utf-8") -> str:
    if path is not None:
        Path(path).write_text(text, encoding=encoding, newline="")
    return text
