"""The lessons in order, and the files that make each one."""

import re
from pathlib import Path
from urllib.parse import quote

from oddslab.content import LESSONS

# A lesson's topic names its explorer and its practice problems.
TOPICS = {
    1: "odds",
    2: "table",
    3: "risk",
    4: "binary",
    5: "interval",
    6: "categorical",
    7: "continuous",
    8: "adjustment",
    9: "interaction",
    10: "log",
    11: "marginal",
    12: "case_control",
    13: "sparse",
    14: "reporting",
}


def lesson_masters() -> dict[int, Path]:
    """Each lesson's master, by its number."""
    return {n: path for n in TOPICS for path in LESSONS.glob(f"source/{n:02}_*.md")}


def page_masters() -> list[Path]:
    """The masters of the notebooks that set no tasks, such as the glossary."""
    return sorted(set(LESSONS.glob("source/*.md")) - set(lesson_masters().values()))


def key_path(master: Path) -> Path:
    return master.with_name(f"{master.stem}_key.py")


def anchor(heading: str) -> str:
    """What a link ends with, to open a notebook at this heading."""
    return "#" + quote(re.sub("[`*]", "", heading).replace(" ", "-"), safe="?,:'")


def editions_in(workspace: Path, stem: str) -> list[Path]:
    """A workspace's copies of one notebook, oldest first: NAME.ipynb, NAME_v2.ipynb and so on."""
    name = re.compile(rf"{stem}(?:_v(\d+))?\.ipynb")
    found = {path: name.fullmatch(path.name) for path in workspace.glob(f"{stem}*.ipynb")}
    numbers = {path: int(match[1] or 1) for path, match in found.items() if match}
    return sorted(numbers, key=numbers.__getitem__)


def notebook_name(lesson: int) -> str:
    """The file to link to: the newest edition in the current folder."""
    stem = lesson_masters()[lesson].stem
    copies = editions_in(Path(), stem)
    return copies[-1].name if copies else f"{stem}.ipynb"
