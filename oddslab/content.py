"""Where the lessons, datasets and course template are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the three folders inside the package; a checkout has them beside it.
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

AUTOGRADER = _ROOT / "autograder"
DATASETS = _ROOT / "datasets"
LESSONS = _ROOT / "lessons"
