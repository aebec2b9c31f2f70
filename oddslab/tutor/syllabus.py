"""The lessons in order, and the files that make each one."""

from pathlib import Path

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
    """Each master by its number. Number 0 is the start-here notebook."""
    return {int(path.name[:2]): path for path in sorted(LESSONS.glob("source/[0-9][0-9]_*.md"))}


def key_path(master: Path) -> Path:
    return master.with_name(f"{master.stem}_key.py")
