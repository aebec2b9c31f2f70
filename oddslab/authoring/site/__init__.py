"""A static website, on which to read the course and to run it with nothing installed."""

import json
import shutil
import tempfile
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

from oddslab.authoring.install import WHEEL_POINTER
from oddslab.authoring.site.homework import require_nothing_secret
from oddslab.authoring.site.lite import PYODIDE_VERSION, build_lite, require_pyodide
from oddslab.authoring.site.notebooks import published_files, write_downloads
from oddslab.authoring.site.pages import build_pages
from oddslab.authoring.site.wheels import write_learners_wheel
from oddslab.grading.course import SETTINGS, Course, CourseError, find_course
from oddslab.tutor.samples import homework_seed

# Lists what a build wrote, which is all that the next build may remove.
_CONTENTS = ".oddslab-site.json"
_TOOLS = ("furo", "jupyterlite_core", "jupyterlite_pyodide_kernel", "myst_parser", "ziamath")


def build_site(
    folder: Path, course: Course | None = None, pyodide: Path | None = None, address: str = ""
) -> str:
    """Write the site, and say what it holds. If anything fails, `folder` is left as it was."""
    address = address or (course.site.address if course else "")
    _require_tools()
    _require_address(address)
    if pyodide:
        require_pyodide(pyodide)
    earlier = _earlier_build(folder)
    files = published_files(course)
    with tempfile.TemporaryDirectory(prefix="oddslab-site-") as scratch:
        site = Path(scratch, "site")
        write_downloads(site / "notebooks", files, address)
        # Before the slow steps. JupyterLite's copies are made from the same files.
        homework = require_nothing_secret(course, site / "notebooks") if course else []
        wheel = write_learners_wheel(site)
        (site / WHEEL_POINTER).write_text(wheel.name, encoding="utf-8")
        build_lite(site / "run", files, wheel, _storage_name(course), pyodide, address)
        build_pages(site, homework, wheel.name)
        _replace(folder, earlier, site)
    names = ", ".join(item.name for item in homework)
    lines = [f"The site is in {folder.resolve()}. Upload that folder to any static host."]
    if names:
        lines.append(f"Anyone who can open it can read {names}, and the whole of their data.")
    elif course:
        lines.append('It has no homework. To add some, put homework = ["hw1"] under [site].')
    if not pyodide:
        lines.append(f"Learners' browsers will fetch Pyodide {PYODIDE_VERSION} from jsDelivr.")
    lines.append(f'To try it, run `python -m http.server -b localhost -d "{folder}"`,')
    return "\n".join([*lines, "and open http://localhost:8000."])


def course_here() -> Course | None:
    """The course that the current folder is in, if it is in one."""
    is_in_one = any((folder / SETTINGS).is_file() for folder in (Path.cwd(), *Path.cwd().parents))
    return find_course() if is_in_one else None


def _require_tools() -> None:
    if not all(map(find_spec, _TOOLS)):
        raise CourseError(
            "Building the site needs some more packages. In oddslab's project folder, run:\n"
            '  pip install ".[site]"'
        )


def _require_address(address: str) -> None:
    parts = urlsplit(address)
    is_web = parts.scheme in ("http", "https") and parts.netloc
    if address and (not is_web or parts.query or parts.fragment or address.endswith(".html")):
        raise CourseError(
            f"The site's address must be that of its folder, such as https://example.edu/odds/, "
            f"and not {address!r}."
        )


def _storage_name(course: Course | None) -> str:
    """What a browser files the learner's work under. A change would hide all of that work."""
    return f"oddslab-{homework_seed(course.salt, '/site') if course else 'lessons'}"


def _earlier_build(folder: Path) -> set[str]:
    """The entries of `folder` that an earlier build wrote."""
    if (folder / _CONTENTS).is_file():
        return set(json.loads((folder / _CONTENTS).read_bytes()))
    # A repository that is to be pushed to a host has hidden entries, such as .git.
    if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise CourseError(
            f"{folder.resolve()} holds other files, which would be published with the site. "
            "Name a new or empty folder."
        )
    return set()


def _replace(folder: Path, earlier: set[str], site: Path) -> None:
    names = {path.name for path in site.iterdir()}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _CONTENTS).write_text(json.dumps(sorted(earlier | names)), encoding="utf-8")
    for path in folder.iterdir():
        if path.name in earlier and path.is_dir():
            shutil.rmtree(path)
        elif path.name in earlier:
            path.unlink()
    for name in names:
        shutil.move(site / name, folder / name)
