"""A learner's own folder of lessons."""

from pathlib import Path

from oddslab.content import LESSONS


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
