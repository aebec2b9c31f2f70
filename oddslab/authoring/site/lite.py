"""Build JupyterLite, in which the notebooks run inside the learner's browser."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_path

from oddslab.authoring.site.notebooks import Files, write_for_browser
from oddslab.authoring.site.wheels import repack
from oddslab.grading.course import CourseError
from oddslab.grading.files import read_json

PYODIDE_VERSION = "0.28.3"

_FROM_PYODIDE = ("ipython", "jedi", "matplotlib", "micropip", "sqlite3", "statsmodels")
_FROM_THE_SITE = ("comm", "ipywidgets", "markdown-it-py", "mdurl", "seaborn")
_EXTENSIONS = ("@jupyter-widgets/jupyterlab-manager", "@jupyterlite/pyodide-kernel-extension")
# Pyodide finds a wheel from its worker's script, in extensions/@jupyterlite/NAME/static/.
_FROM_THE_WORKER = "../../../.."
_APPS = ("notebooks", "tree", "edit")
_BROWSER = Path(__file__).with_name("browser")
_DISABLED = (
    # "Not Trusted" and "Last Checkpoint: 3 days ago" alarm a beginner, whose work is safe.
    "@jupyter-notebook/notebook-extension:trusted",
    "@jupyter-notebook/notebook-extension:checkpoints",
    "@jupyter-notebook/notebook-extension:kernel-logo",
    # It gives each folder in the file list an address that a static host doesn't have.
    "@jupyter-notebook/application-extension:tree-updater",
)

_SETTINGS = {
    "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
    "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 2},
    "@jupyterlab/notebook-extension:tracker": {
        "autoStartDefaultKernel": True,
        "codeCellConfig": {"lineNumbers": False, "lineWrap": True},
    },
    "@jupyter-notebook/notebook-extension:scroll-output": {"autoScrollOutputs": False},
}


def require_pyodide(folder: Path) -> None:
    lock = folder / "pyodide-lock.json"
    missing = [lock.name]
    if lock.is_file():
        listed = read_json(lock, dict, {}).get("packages", {})
        present = [name for name in listed if (folder / listed[name]["file_name"]).is_file()]
        missing = [name for name in _FROM_PYODIDE if name not in present]
    if missing:
        raise CourseError(
            f"{folder} is not a whole Pyodide: it lacks {', '.join(missing)}. Unpack "
            f"pyodide-{PYODIDE_VERSION}.tar.bz2, from Pyodide's releases, and name the folder "
            "that holds pyodide-lock.json."
        )


def build_lite(
    folder: Path, files: Files, wheel: Path, storage: str, pyodide: Path | None, address: str
) -> None:
    """`wheel` is beside `folder`. `storage` names the browser's store of the learner's work."""
    with tempfile.TemporaryDirectory(prefix="oddslab-lite-") as scratch:
        source = Path(scratch)
        write_for_browser(source / "files", files, address)
        libraries = [repack(name, source / "wheels").name for name in _FROM_THE_SITE]
        wheels = [*(f"wheels/{name}" for name in libraries), f"../{wheel.name}"]
        settings = _configuration(storage, wheels, own_pyodide=bool(pyodide))
        (source / "jupyter-lite.json").write_text(json.dumps(settings), encoding="utf-8")
        run_jupyterlite(source, folder)
        shutil.copytree(source / "wheels", folder / "wheels")
    if pyodide:
        shutil.copytree(pyodide, folder / "pyodide")
    shutil.copytree(_BROWSER, folder / "course")
    bar = (_BROWSER / "bar.html").read_text(encoding="utf-8")
    for app in _APPS:
        page = folder / app / "index.html"
        html = page.read_text(encoding="utf-8").replace("<html>", '<html lang="en">')
        # The file list's page has no <body>. A browser makes one, and puts the bar in it.
        page.write_text(html.replace("</html>", f"{bar}</html>"), encoding="utf-8")


def run_jupyterlite(source: Path, folder: Path) -> None:
    """Build from the notebooks in `source`/files, with only the extensions that they need."""
    command = [sys.executable, "-m", "jupyterlite_core", "build", "--output-dir", str(folder)]
    command += ["--no-sourcemaps", "--no-unused-shared-packages", "--ignore-sys-prefix"]
    command += [f"--apps={app}" for app in _APPS]
    for name in _EXTENSIONS:
        installed = (path for path in jupyter_path("labextensions", name) if Path(path).is_dir())
        command.append(f"--LiteBuildConfig.federated_extensions={next(installed)}")
    done = subprocess.run(command, cwd=source, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise CourseError(f"JupyterLite could not be built.\n{(done.stdout + done.stderr)[-2000:]}")


def _configuration(storage: str, wheels: list[str], *, own_pyodide: bool) -> dict[str, Any]:
    public = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full"
    kernel = {
        "pyodideUrl": f"{'./pyodide' if own_pyodide else public}/pyodide.js",
        # These load side by side as Python starts, so no notebook has anything to install.
        "loadPyodideOptions": {
            "packages": [*_FROM_PYODIDE, *(f"{_FROM_THE_WORKER}/{wheel}" for wheel in wheels)]
        },
    }
    data = {
        "appName": "oddslab",
        "appUrl": "./tree",
        "contentsStorageName": storage,
        "disabledExtensions": _DISABLED,
        "exposeAppInBrowser": True,
        "litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": kernel},
        "settingsOverrides": _SETTINGS,
    }
    return {"jupyter-lite-schema-version": 0, "jupyter-config-data": data}
