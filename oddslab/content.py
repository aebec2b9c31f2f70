"""Where the lessons, datasets, manual and course template are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries these inside the package; a checkout has them beside it.
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

AUTOGRADER = _ROOT / "autograder"
DATASETS = _ROOT / "datasets"
DOCS = _ROOT / "docs"
LESSONS = _ROOT / "lessons"
LICENSE = _ROOT / "LICENSE"
