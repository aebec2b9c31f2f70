"""Wheels of parts of oddslab, made from whatever copy is installed, with no network."""

from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED

from wheel.wheelfile import WheelFile

from oddslab import content

LEARNERS_CODE = ("__init__.py", "content.py", "display", "stats", "tutor")
TAG = "py3-none-any"


def write_part(
    folder: Path,
    user: str,
    code: Iterable[str],
    bundled: Iterable[Path],
    requirements: Iterable[str] = (),
) -> Path:
    """A wheel of what one `user` needs: `code` from the package, and paths from `content`."""
    package = Path(content.__file__).parent
    parts = {f"oddslab/{name}": package / name for name in code}
    root = content.DATASETS.parent
    parts |= {f"oddslab/bundled/{path.relative_to(root).as_posix()}": path for path in bundled}
    files = {
        Path(target, path.relative_to(part)).as_posix(): path.read_bytes()
        for target, part in parts.items()
        for path in (sorted(part.rglob("*")) if part.is_dir() else [part])
        if path.is_file() and not is_litter(path.relative_to(part))
    }
    stem = f"oddslab-{version('oddslab')}"
    metadata = [
        "Metadata-Version: 2.1",
        "Name: oddslab",
        f"Version: {version('oddslab')}",
        f"Summary: The {user}'s part of a Jupyter course on odds ratios in logistic regression",
        "Requires-Python: >=3.11",
        *(f"Requires-Dist: {requirement}" for requirement in requirements),
    ]
    layout = ["Wheel-Version: 1.0", "Generator: oddslab", "Root-Is-Purelib: true", f"Tag: {TAG}"]
    files |= {
        f"{stem}.dist-info/LICENSE": content.LICENSE.read_bytes(),
        f"{stem}.dist-info/METADATA": "\n".join([*metadata, ""]).encode(),
        f"{stem}.dist-info/WHEEL": "\n".join([*layout, ""]).encode(),
    }
    # The build tag tells it from the whole project's wheel.
    return write_wheel(folder / f"{stem}-0{user}-{TAG}.whl", files)


def is_litter(path: Path) -> bool:
    return any(part.startswith(".") or part == "__pycache__" for part in path.parts)


def write_wheel(path: Path, files: dict[str, bytes]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with WheelFile(path, "w", ZIP_DEFLATED) as wheel:
        for name, data in files.items():
            wheel.writestr(name, data)
    return path
