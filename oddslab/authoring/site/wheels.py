"""A site's wheels: the learner's part of oddslab, and libraries that Pyodide lacks."""

from importlib.metadata import distribution, requires
from pathlib import Path

from oddslab.authoring.wheels import LEARNERS_CODE, TAG, is_litter, write_part, write_wheel
from oddslab.content import DATASETS
from oddslab.stats.datasets import catalogue
from oddslab.tutor.syllabus import key_path, lesson_masters, page_masters

# Each floor is the project's own, but for those that Colab or Pyodide holds lower.
_LEARNERS_LIBRARIES = {
    "ipython": ">=7.34",
    "ipywidgets": ">=7.7",
    "markdown-it-py": "",
    "matplotlib": ">=3.8",
    "numpy": "",
    "pandas": "",
    "patsy": "",
    "scipy": "",
    "seaborn": "",
    "statsmodels": "",
}


def write_learners_wheel(folder: Path) -> Path:
    """The lessons, data and tutor, with no grader, homework key or homework solution."""
    libraries = [f"{name}{_floor(name)}" for name in _LEARNERS_LIBRARIES]
    # By name, since a checkout's folders may also hold its owner's data and notebooks.
    data = [DATASETS / "catalogue.toml", *(DATASETS / f"{name}.csv" for name in catalogue())]
    lessons = lesson_masters().values()
    bundled = [*data, *lessons, *map(key_path, lessons), *page_masters()]
    return write_part(folder, "learner", LEARNERS_CODE, bundled, libraries)


def repack(name: str, folder: Path) -> Path:
    """A wheel of an installed, pure-Python library, so that a build needs no network."""
    library = distribution(name)
    files = {
        path.as_posix(): path.read_binary()
        for path in library.files or ()
        if not is_litter(Path(path)) and path.name not in ("INSTALLER", "RECORD", "REQUESTED")
    }
    return write_wheel(folder / f"{name.replace('-', '_')}-{library.version}-{TAG}.whl", files)


def _floor(name: str) -> str:
    ours = (line.removeprefix(name) for line in requires("oddslab") or ())
    return _LEARNERS_LIBRARIES[name] or next(rest for rest in ours if rest.startswith(">="))
