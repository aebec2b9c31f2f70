"""Runs a notebook's cells in IPython, in a fork of this process, which has the libraries loaded.

A fresh kernel would spend longer on its imports than on the lesson.
"""

import copy
import gc
import io
import multiprocessing
import os
import sys
import warnings
from importlib import import_module

import matplotlib.pyplot as plt
import pytest
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure
from nbclient import NotebookClient
from nbformat import from_dict
from traitlets.config import Config

LIBRARIES = (
    "contourpy", "ipywidgets", "matplotlib_inline.backend_inline", "oddslab.display.explorers",
    "oddslab.display.plot", "pandas.io.formats.html", "pandas.io.formats.string", "seaborn",
    "statsmodels.api", "statsmodels.formula.api",
)  # fmt: skip
OUTPUTS = []


class Stream(io.TextIOBase):
    def __init__(self, name):
        self.name = name

    def write(self, text):
        if not OUTPUTS or OUTPUTS[-1].get("name") != self.name:
            OUTPUTS.append({"output_type": "stream", "name": self.name, "text": ""})
        OUTPUTS[-1]["text"] += text
        return len(text)


class Publisher(DisplayPublisher):
    def publish(self, data, metadata=None, **_):
        OUTPUTS.append({"output_type": "display_data", "data": data})


class Results(DisplayHook):
    def write_output_prompt(self):
        pass

    def write_format_data(self, format_dict, md_dict=None):
        self.shell.display_pub.publish(format_dict)


class Shell(InteractiveShell):
    def enable_gui(self, gui=None):
        pass

    def _showtraceback(self, etype, evalue, stb):
        OUTPUTS.append({"output_type": "error", "traceback": stb})


def run_cells(sources, folder, draw, pipe):
    gc.disable()
    os.chdir(folder)
    sys.stdout, sys.stderr = Stream("stdout"), Stream("stderr")
    # As in a kernel, and not into pytest's own list of warnings.
    warnings._showwarnmsg_impl = lambda warning: sys.stderr.write(str(warning))
    warnings.resetwarnings()
    for category in (DeprecationWarning, PendingDeprecationWarning, ResourceWarning):
        warnings.simplefilter("ignore", category)
    config = Config()
    config.HistoryManager.enabled = False
    # A figure is laid out and drawn once, with few pixels. Without `draw`, it is only built.
    config.InlineBackend.print_figure_kwargs = {"bbox_inches": None, "dpi": 30}
    if draw:  # pyplot would draw each figure a second time, for a window.
        FigureCanvasBase.draw_idle = lambda *_, **__: None
    else:
        Figure.savefig = FigureCanvasBase.print_figure = lambda *_, **__: None
    InteractiveShell.clear_instance()
    shell = Shell.instance(config=config, display_pub_class=Publisher, displayhook_class=Results)
    shell.enable_matplotlib("inline")
    outputs = []
    for source in sources:
        shell.run_cell(source, store_history=True)
        outputs.append(OUTPUTS.copy())
        OUTPUTS.clear()
    pipe.send(outputs)


def in_a_fork(notebook, folder, draw):
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe(duplex=False)
    sources = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    process = context.Process(target=run_cells, args=(sources, folder, draw, theirs))
    with warnings.catch_warnings(action="ignore"):  # About forking beside pytest-xdist's thread.
        process.start()
    theirs.close()
    outputs = ours.recv()
    process.join()
    return outputs


def in_a_kernel(notebook, folder):
    client = NotebookClient(copy.deepcopy(notebook), resources={"metadata": {"path": str(folder)}})
    return [cell.outputs for cell in client.execute().cells if cell.cell_type == "code"]


@pytest.fixture(scope="session")
def run():
    """Gives a notebook's outputs, each with its code cell's number. An error or warning fails."""
    for library in LIBRARIES:
        import_module(library)
    plt.subplots()[0].savefig(io.BytesIO())  # Loads the fonts.
    plt.close()

    def run(notebook, folder, draw=True):
        can_fork = sys.platform == "linux"
        cells = in_a_fork(notebook, folder, draw) if can_fork else in_a_kernel(notebook, folder)
        outputs = [from_dict({**o, "cell": n}) for n, cell in enumerate(cells) for o in cell]
        for output in outputs:
            assert output.output_type != "error", "\n".join(output.traceback)
            assert output.get("name") != "stderr", output.text
            assert "it is ours" not in str(output)
        return outputs

    return run
