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
    """Each lesson's master, by its number."""
    return {n: path for n in TOPICS for path in LESSONS.glob(f"source/{n:02}_*.md")}


def page_masters() -> list[Path]:
    """The masters of the notebooks that set no tasks, such as the glossary."""
    return sorted(set(LESSONS.glob("source/*.md")) - set(lesson_masters().values()))


def key_path(master: Path) -> Path:
    return master.with_name(f"{master.stem}_key.py")
