"""A learner's own folder of lessons, and the JupyterLab that opens on it."""

import json
import os
import re
import sys
from pathlib import Path
from typing import Any

from oddslab.content import LESSONS
from oddslab.tutor.syllabus import editions_in

START_PAGE = "00_start_here"

# These slow the start, and the search for language servers answers Ctrl-C with a traceback.
_NOT_NEEDED = [
    "jupyter_lsp",
    "nbgrader.server_extensions.assignment_list",
    "nbgrader.server_extensions.course_list",
    "nbgrader.server_extensions.formgrader",
    "nbgrader.server_extensions.validate_assignment",
]


def start(folder: Path, lab: bool) -> None:
    """Fill a workspace, and open JupyterLab there if `lab` is set."""
    # Run again from inside a workspace, it must not start a second one there.
    if folder == Path("oddslab-lessons") and Path.cwd().name == folder.name:
        folder = Path()
    try:
        added = fill_workspace(folder)
    except OSError as error:
        sys.exit(
            f"The lessons can't be copied to {folder} ({error.strerror}). Name another folder."
        )
    print(f"Your lessons are in {folder.resolve()} ({len(added)} added; none overwritten).")
    if newer := [name for stem, name in added.items() if name != f"{stem}.ipynb"]:
        print("These are newer editions. Each is beside your own notebook, which is unchanged:")
        print(*(f"  {name}" for name in newer), sep="\n")
        print("Work in either. Your progress counts in both, and the start page links to both.")
    if lab:
        _open_lab(folder)


def fill_workspace(workspace: Path) -> dict[str, str]:
    """Copy in each notebook whose present edition isn't there. Nothing is overwritten.

    Gives the name of each file that was added, by the stem of the notebook that it is a copy of.
    """
    workspace.mkdir(parents=True, exist_ok=True)
    names, missing = {}, []
    for notebook in sorted(LESSONS.glob("*.ipynb")):
        copies, edition = editions_in(workspace, notebook.stem), _edition(notebook)
        current = [copy.name for copy in copies if _edition(copy) in (edition, None)]
        names[notebook.stem] = current[-1] if current else _next_name(notebook.stem, copies)
        missing += [] if current else [notebook]
    for notebook in missing:
        # A new copy's links lead to the newest editions too.
        text = re.sub(
            r"(?<=\]\()(\w+)\.ipynb",
            lambda link: names.get(link[1], link[0]),
            notebook.read_text(encoding="utf-8"),
        )
        _write_new(workspace / names[notebook.stem], text)
    return {notebook.stem: names[notebook.stem] for notebook in missing}


def _edition(notebook: Path) -> str | None:
    """A notebook's edition: empty for the first, which had no mark, and None if unreadable."""
    try:
        return json.loads(notebook.read_bytes())["metadata"].get("oddslab", {}).get("edition", "")
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None


def _next_name(stem: str, copies: list[Path]) -> str:
    if not copies:
        return f"{stem}.ipynb"
    return f"{stem}_v{int(copies[-1].stem.removeprefix(stem).removeprefix('_v') or 1) + 1}.ipynb"


def _write_new(path: Path, text: str) -> None:
    file = path.open("xb")
    try:
        with file:
            file.write(text.encode())
    except OSError:
        path.unlink()  # Or half a notebook would be kept as the learner's own.
        raise


def _open_lab(workspace: Path) -> None:
    # jsonschema does without this optional checker, which takes a second to compile a grammar.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    from jupyterlab.labapp import LabApp

    print("To stop JupyterLab, save your work, and then press Ctrl-C twice here.", flush=True)
    os.chdir(workspace)
    settings = {
        "LabApp.default_url": f"/lab/tree/{editions_in(Path(), START_PAGE)[-1].name}",
        "ServerApp.allow_root": True,
        "ServerApp.jpserver_extensions": dict.fromkeys(_NOT_NEEDED, False) | {"jupyterlab": True},
        "ContentsManager.pre_save_hook": f"{__name__}.drop_live_outputs",
    }
    server = LabApp.initialize_server([f"--{name}={value}" for name, value in settings.items()])
    server.web_app.settings["page_config_hook"] = _without_distractions
    server.start()


def _without_distractions(_handler: object, page: dict[str, Any]) -> dict[str, Any]:
    """Hide Jupyter's news, and nbgrader's buttons and menus, which a learner doesn't need."""
    hidden = ["@jupyter/nbgrader", "@jupyterlab/apputils-extension:announcements"]
    extensions = [each for each in page["federated_extensions"] if each["name"] not in hidden]
    disabled = [*page["disabledExtensions"], *hidden]
    return page | {"federated_extensions": extensions, "disabledExtensions": disabled}


def drop_live_outputs(model: dict[str, Any], **_: object) -> None:
    """As a notebook is saved, replace each output that would be untrue when it is next opened."""
    if model.get("type") != "notebook":
        return
    for cell in model.get("content", {}).get("cells", []):
        for output in list(cell.get("outputs", [])):
            saved = output.get("metadata", {}).get("oddslab", {}).get("when_saved")
            if saved:
                output.update(data=saved, metadata={})
            elif saved is not None:
                cell["outputs"].remove(output)
