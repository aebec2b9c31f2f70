"""A site's wheels: the learner's part of oddslab, and libraries that Pyodide lacks."""

from importlib.metadata import distribution, requires, version
from pathlib import Path
from zipfile import ZIP_DEFLATED

from oddslab import content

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
_LEARNERS_CODE = ("__init__.py", "content.py", "display", "stats", "tutor")
_TAG = "py3-none-any"


def write_learners_wheel(folder: Path) -> Path:
    """The lessons, data and tutor, with no grader, homework key or homework solution."""
    package = Path(content.__file__).parent
    parts = {f"oddslab/{name}": package / name for name in _LEARNERS_CODE}
    parts |= {f"oddslab/bundled/{path.name}": path for path in (content.DATASETS, content.LESSONS)}
    files = {
        Path(target, path.relative_to(part)).as_posix(): path.read_bytes()
        for target, part in parts.items()
        for path in (sorted(part.rglob("*")) if part.is_dir() else [part])
        if path.is_file() and not _is_litter(path.relative_to(part))
    }
    stem = f"oddslab-{version('oddslab')}"
    metadata = [
        "Metadata-Version: 2.1",
        "Name: oddslab",
        f"Version: {version('oddslab')}",
        "Summary: The learner's part of a Jupyter course on odds ratios in logistic regression",
        "Requires-Python: >=3.11",
        *(f"Requires-Dist: {name}{_floor(name)}" for name in _LEARNERS_LIBRARIES),
    ]
    layout = ["Wheel-Version: 1.0", "Generator: oddslab", "Root-Is-Purelib: true", f"Tag: {_TAG}"]
    files |= {
        f"{stem}.dist-info/LICENSE": content.LICENSE.read_bytes(),
        f"{stem}.dist-info/METADATA": "\n".join([*metadata, ""]).encode(),
        f"{stem}.dist-info/WHEEL": "\n".join([*layout, ""]).encode(),
    }
    # The build tag tells it from the whole project's wheel.
    return _write(folder / f"{stem}-0learner-{_TAG}.whl", files)


def repack(name: str, folder: Path) -> Path:
    """A wheel of an installed, pure-Python library, so that a build needs no network."""
    library = distribution(name)
    files = {
        path.as_posix(): path.read_binary()
        for path in library.files or ()
        if not _is_litter(Path(path)) and path.name not in ("INSTALLER", "RECORD", "REQUESTED")
    }
    return _write(folder / f"{name.replace('-', '_')}-{library.version}-{_TAG}.whl", files)


def _floor(name: str) -> str:
    ours = (line.removeprefix(name) for line in requires("oddslab") or ())
    return _LEARNERS_LIBRARIES[name] or next(rest for rest in ours if rest.startswith(">="))


def _is_litter(path: Path) -> bool:
    return any(part.startswith(".") or part == "__pycache__" for part in path.parts)


def _write(path: Path, files: dict[str, bytes]) -> Path:
    from wheel.wheelfile import WheelFile

    path.parent.mkdir(parents=True, exist_ok=True)
    with WheelFile(path, "w", ZIP_DEFLATED) as wheel:
        for name, data in files.items():
            wheel.writestr(name, data)
    return path
