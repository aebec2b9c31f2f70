"""A learner's own folder of lessons."""

import os
import sys
from pathlib import Path

from oddslab.content import LESSONS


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
    if lab:
        from jupyterlab.labapp import main

        os.chdir(folder)
        as_root = ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        main(["--LabApp.default_url=/lab/tree/00_start_here.ipynb", *as_root])


def fill_workspace(workspace: Path) -> list[str]:
    """Copy in the notebooks that aren't there, and return their names. Nothing is overwritten."""
    workspace.mkdir(parents=True, exist_ok=True)
    added = []
    for notebook in sorted(LESSONS.glob("*.ipynb")):
        try:
            with (workspace / notebook.name).open("xb") as copy:
                copy.write(notebook.read_bytes())
        except FileExistsError:
            continue
        added.append(notebook.name)
    return added
