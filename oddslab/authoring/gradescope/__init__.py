"""`oddslab gradescope`: one homework's autograder, as the zip that Gradescope takes."""

import io
import stat
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from oddslab.authoring.wheels import LEARNERS_CODE, write_part
from oddslab.content import DATASETS
from oddslab.grading.course import Course, CourseError
from oddslab.grading.files import write_whole
from oddslab.grading.gradescope.source import Settings, within_container, write_source
from oddslab.grading.intake.recognition import read_handouts
from oddslab.grading.judging.grader import Grader
from oddslab.grading.runner import Runner

# What grading and the homework import. Jupyter's server and nbgrader are not among them.
LIBRARIES = (
    "beautifulsoup4", "filelock", "ipython", "ipywidgets", "jinja2", "jupyter-core",
    "latex2mathml", "markdown-it-py", "matplotlib", "mdit-py-plugins", "msgspec", "nbformat",
    "nh3", "numpy", "openpyxl", "pandas", "patsy", "psutil", "python-dateutil", "pyyaml", "scipy",
    "seaborn", "statsmodels",
)  # fmt: skip
_SCRIPTS = ("setup.sh", "run_autograder")


def write_autograder(course: Course, homework: str, *, instant_feedback: bool = False) -> Path:
    """Check the key, within the container's limits, and write gradescope/NAME.zip."""
    limits = within_container(course.limits)
    with course.locked(), tempfile.TemporaryDirectory(prefix="oddslab-") as name:
        folder, grader = Path(name), Grader(course, homework)
        read_handouts(course, homework)
        if all(item.by_hand for item in grader.current.items.values()):
            raise CourseError(f"{homework} has only written answers, so it needs no autograder.")
        # This is the instructor's own code, so it needs no consent where there is no confinement.
        with Runner([course.root], limits, allow_unconfined=True) as runner:
            grader.require_sound_key(runner)
        settings = Settings(homework, limits, course.marking, instant_feedback, grader.solved())
        write_source(folder / "course", course, settings)
        # Without the lessons and the bundled homework, which have keys and solutions.
        write_part(folder, "gradescope", (*LEARNERS_CODE, "grading"), [DATASETS])
        path = course.root / "gradescope" / f"{homework}.zip"
        write_whole(path, _zipped(_set_up_files() | _files_in(folder)))
    return path


def next_steps(course: Course, homework: str, path: Path) -> str:
    """What to enter in Gradescope, which the zip can't set."""
    items = Grader(course, homework).current.items.values()
    automatic = sum(item.points for item in items if not item.by_hand)
    written = [f"Question {item.number} ({item.points:g})" for item in items if item.by_hand]
    lines = [
        f"Wrote {path}. It holds the key and the solutions, so keep it from students.",
        f"In Gradescope, make a Programming Assignment with {automatic:g} autograder points, and "
        "upload that zip under Configure Autograder.",
    ]
    if written:
        lines.append(f"Enable manual grading, and add to the outline: {', '.join(written)}.")
    if course.late_policy.percent_per_day:
        lines.append("Gradescope's scores will not have the late penalty in course.toml taken off.")
    lines.append(
        "Before you publish grades, export the submissions to find any that are held or could "
        f"not be graded: oddslab grade {homework} EXPORT.zip"
    )
    return "\n".join(lines)


def _set_up_files() -> dict[str, bytes]:
    """The scripts, and the series of Python and each library that the key was checked with."""
    series = {name: ".".join(version(name).split(".")[:2]) for name in LIBRARIES}
    return {
        **{name: Path(__file__).with_name(name).read_bytes() for name in _SCRIPTS},
        "python-version.txt": f"{sys.version_info.major}.{sys.version_info.minor}\n".encode(),
        "requirements.txt": "".join(f"{n}=={each}.*\n" for n, each in series.items()).encode(),
    }


def _files_in(folder: Path) -> dict[str, bytes]:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _zipped(files: dict[str, bytes]) -> bytes:
    """A zip with Unix permissions, even if it is made on Windows."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            member = ZipInfo(name)
            member.create_system = 3  # Unix
            member.external_attr = (stat.S_IFREG | (0o755 if name in _SCRIPTS else 0o644)) << 16
            archive.writestr(member, content, ZIP_DEFLATED)
    return buffer.getvalue()
