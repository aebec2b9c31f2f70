"""A site's wheels: the learner's part of oddslab, and libraries that Pyodide lacks."""

from importlib.metadata import distribution, requires
from pathlib import Path

from oddslab import content
from oddslab.authoring.wheels import LEARNERS_CODE, TAG, is_litter, write_part, write_wheel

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
    bundled = (content.DATASETS, content.LESSONS)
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
