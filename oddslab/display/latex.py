"""Set a table in LaTeX so that it fits the page, with no package but booktabs."""

import re
from textwrap import wrap

_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        # Bare, these would be read as options of the line break before them.
        **{character: f"{{{character}}}" for character in "[]*"},
        **{character: f"${character}$" for character in "<>|"},
        **dict.fromkeys("\r\n", " "),
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "×": r"$\times$",
        "∞": r"$\infty$",
        "≤": r"$\leq$",
        "≥": r"$\geq$",
        "μ": r"$\mu$",
    }
)
# How many ems of each size of type fit across the narrowest of the standard article's pages.
_SIZES = {"small": 35.5, "footnotesize": 39, "scriptsize": 42}
# In ems: the gap between columns, and the least room for the rows' names.
_GAP, _NAMES = 1, 8
_WIDTHS = {".,ijl": 0.28, " ": 0.34, "()rtfs": 0.39, "0123456789/aceogvz": 0.5, "bdhknpquxy": 0.56}


def latex_table(header: list[str], rows: list[list[str]], notes: list[str]) -> str:
    """The rows' names wrap in the room that the numbers leave, in the largest type that leaves
    them enough. If none does, each interval goes under its estimate."""
    titles = [_title_lines(title) for title in header[1:]]
    for stacked in (False, True):
        cells = [[_cell_lines(cell, stacked) for cell in row[1:]] for row in rows]
        columns = zip(titles, *filter(None, cells), strict=True)
        taken = sum(_GAP + max(_ems(line) for cell in x for line in cell) for x in columns)
        if size := next((name for name, ems in _SIZES.items() if taken + _NAMES <= ems), None):
            break
    size = size or "scriptsize"
    # A table too wide for any type overruns, where it can be seen, and keeps its names.
    names = rf"\dimexpr\linewidth-{min(taken, _SIZES[size] - _NAMES + 2):.1f}em\relax"
    small = "scriptsize" if size == "scriptsize" else "footnotesize"
    lines = [
        rf"{{\{size}\setlength{{\tabcolsep}}{{{_GAP / 2:g}em}}\noindent",
        rf"\begin{{tabular}}{{@{{}}p{{{names}}}{'r' * len(titles)}@{{}}}}",
        r"\toprule",
        " & ".join(["", *(_stack(title, "b") for title in titles)]) + r" \\",
        r"\midrule",
        *(_row(row[0], own, len(header)) for row, own in zip(rows, cells, strict=True)),
        r"\bottomrule",
        r"\end{tabular}\par}",
        "",
        rf"{{\smallskip\{small}\raggedright {_text(' '.join(notes))}\par}}",
    ]
    return "\n".join(lines) + "\n"


def _row(name: str, cells: list[list[str]], count: int) -> str:
    if not cells:
        span = rf"\multicolumn{{{count}}}{{@{{}}p{{\linewidth}}@{{}}}}"
        return rf"{span}{{\raggedright\textbf{{{_text(name)}}}}} \\"
    numbers = [re.sub(r"(?<![\w.])-(?=\d|\$)", "$-$", _stack(cell, "t")) for cell in cells]
    shape = r"\raggedright\hangindent1.5em\hyphenpenalty10000"
    return rf"{shape} \quad {' & '.join([_text(name), *numbers])} \\"


def _stack(lines: list[str], anchor: str) -> str:
    text = r"\\".join(map(_text, lines))
    if len(lines) < 2:
        return text
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}r@{{}}}}{text}\end{{tabular}}"


def _title_lines(title: str) -> list[str]:
    name, *interval = re.split(r" (?=\([^(]*CI\)$|p$)", title.replace(" / ", "/"))
    return wrap(name, 12, break_long_words=False) + interval


def _cell_lines(cell: str, stacked: bool) -> list[str]:
    cell = cell.replace(" / ", "/")
    return re.split(r" (?=\(.* to |vs )", cell) if stacked else [cell]


def _ems(text: str) -> float:
    """About how wide the text is in Computer Modern."""
    return sum(next((w for group, w in _WIDTHS.items() if x in group), 0.8) for x in text)


def _text(text: str) -> str:
    return text.translate(_ESCAPES)
