"""A static website, on which to read the course and to run it with nothing installed."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

from oddslab.authoring.install import WHEEL_POINTER
from oddslab.authoring.site.destination import move_in, require_destination
from oddslab.authoring.site.homework import require_nothing_secret
from oddslab.authoring.site.lite import PYODIDE_VERSION, build_lite, require_pyodide
from oddslab.authoring.site.notebooks import published_files, write_downloads
from oddslab.authoring.site.pages import build_pages
from oddslab.authoring.site.wheels import write_learners_wheel
from oddslab.grading.course import SETTINGS, Course, CourseError, find_course
from oddslab.tutor.samples import homework_seed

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
    require_destination(folder)
    files = published_files(course)
    with tempfile.TemporaryDirectory(prefix="oddslab-site-") as scratch:
        site = Path(scratch, "site")
        write_downloads(site / "notebooks", files, address)
        # Before the slow steps. JupyterLite's copies are made from the same files.
        homework = require_nothing_secret(course, site / "notebooks") if course else []
        wheel = write_learners_wheel(site)
        (site / WHEEL_POINTER).write_text(wheel.name, encoding="utf-8")
        storage = _storage_name(course)
        with ThreadPoolExecutor() as pool:
            lite = pool.submit(build_lite, site / "run", files, wheel, storage, pyodide, address)
            build_pages(site, homework, wheel.name)
            lite.result()
        move_in(site, folder)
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
