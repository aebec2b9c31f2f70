"""The `oddslab` command. Each subcommand imports what it needs, so that `--help` is quick."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(
    help="A course on odds ratios in logistic regression, and its autograder.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.command()
def start(
    folder: Annotated[Path, typer.Argument(help="Your workspace.")] = Path("oddslab-lessons"),
    lab: Annotated[bool, typer.Option(help="Open JupyterLab there.")] = True,
) -> None:
    """Copy the lessons to a workspace and open JupyterLab. Your work is never overwritten."""
    from oddslab.tutor.workspace import fill_workspace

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


@app.command(rich_help_panel="For contributors")
def build(
    numbers: Annotated[list[int] | None, typer.Argument(help="Only these lessons.")] = None,
) -> None:
    """Rebuild the notebooks in lessons/ from their masters."""
    from oddslab.content import LESSONS
    from oddslab.tutor.notebooks import lesson_text
    from oddslab.tutor.syllabus import lesson_masters, page_masters

    lessons = lesson_masters()
    for master in (
        [lessons[n] for n in numbers] if numbers else [*lessons.values(), *page_masters()]
    ):
        notebook = LESSONS / f"{master.stem}.ipynb"
        notebook.write_text(lesson_text(master), encoding="utf-8", newline="\n")
        print(f"Built {notebook.name}")
