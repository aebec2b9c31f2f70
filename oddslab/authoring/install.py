"""The cell with which a notebook gets oddslab on Colab, or in any Jupyter that lacks it."""

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from oddslab.tutor.handout import INSTALL_HEADING

# On a site, this file holds the wheel's name, so a notebook outlives the wheel's version.
WHEEL_POINTER = "wheel.txt"

# oddslab is on no registry, so pip must never be given the bare name.
_SOURCE = """
# @title Set-up: run this cell first
def _set_up(address):
    import importlib.util, pathlib, site, subprocess, sys, urllib.request

    def is_here():  # A mere folder of that name has no origin.
        importlib.invalidate_caches()
        return getattr(importlib.util.find_spec("oddslab"), "origin", None)

    sys.meta_path[:] = [f for f in sys.meta_path if not hasattr(f, "oddslab_advice")]
    if is_here():
        return
    wheels = sorted(pathlib.Path().glob("oddslab-*-none-any.whl"), key=lambda w: w.stat().st_mtime)
    reason = ""
    if wheels or address:
        print("Fetching the course's package, oddslab. This can take a minute.")
        pip = [sys.executable, "-m", "pip", "install", "-q", "--disable-pip-version-check"]
        try:
            if wheels:
                wheel = str(wheels[-1].resolve())
            else:
                with urllib.request.urlopen(address + "{pointer}", timeout=30) as name:
                    wheel = address + name.read(200).decode()
            subprocess.run([*pip, wheel], check=True, capture_output=True, errors="replace")
            if site.ENABLE_USER_SITE:  # pip may have only now made that folder.
                site.addsitedir(site.getusersitepackages())
            if is_here():
                return print("Ready.")
        except Exception as error:
            said = (getattr(error, "stderr", "") or str(error) or '?').strip().splitlines()[-1]
            reason = f"\\nInstalling it failed, with this message: {{said}}\\n"

    class NotInstalled(ImportError):  # Stops Run All, and answers any later import too.
        oddslab_advice = (
            f"This notebook needs the course's package, oddslab, which isn't here.\\n{{reason}}\\n"
            f"1. Download the file oddslab-….whl from {{address or 'the course website'}}, under "
            "'Colab or your own Jupyter',\\n   or ask your instructor for it.\\n"
            "2. Put it beside this notebook, with its name unchanged. On Colab, drag it into "
            "the Files panel.\\n3. Run all the cells again."
        )

        def _render_traceback_(self):
            return [self.oddslab_advice]

        def find_spec(self, name, *_):
            if name == "oddslab":
                raise self

    sys.meta_path.append(NotInstalled(NotInstalled.oddslab_advice))
    raise sys.meta_path[-1]


_set_up({address!r})"""


def with_install_step(cells: list[NotebookNode], address: str = "") -> list[NotebookNode]:
    """The cells, with one install step before the first code. `address` is the site's, if any.

    The step does nothing wherever oddslab can be imported, and so nothing in grading.
    """
    cells = [cell for cell in cells if not is_install_step(cell)]
    first = next((n for n, cell in enumerate(cells) if cell.cell_type == "code"), None)
    if first is None:
        return cells
    address = address and address.rstrip("/") + "/"
    step = new_code_cell(
        INSTALL_HEADING + _SOURCE.format(pointer=WHEEL_POINTER, address=address),
        id="install",
        metadata={"jupyter": {"source_hidden": True}, "cellView": "form"},  # The second is Colab's.
    )
    return [*cells[:first], step, *cells[first:]]


def is_install_step(cell: NotebookNode) -> bool:
    return cell.source.startswith(INSTALL_HEADING)
