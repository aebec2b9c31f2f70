"""Split the CPU time of running one notebook into its parts, with every process counted.

Run `python benchmarks/runner.py NOTEBOOK` on Linux, with a course's source/hw4/hw4.ipynb, say.
"""

import argparse
import io
import time
from contextlib import redirect_stdout
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import psutil

from oddslab.grading.runner import Runner


def cpu_seconds() -> np.ndarray:
    """So far: this process, the fork server, and its forks in their own code and in the kernel."""
    [server] = psutil.Process().children()
    used = server.cpu_times()
    own = used.user + used.system
    return np.array([time.process_time(), own, used.children_user, used.children_system])


def floor(cells: list[str], runs: int) -> float:
    """The code alone, in a warm process, with nothing rendered."""
    plt.switch_backend("agg")
    times = []
    for _ in range(runs + 1):
        start = time.thread_time()
        with redirect_stdout(io.StringIO()):
            exec("\n".join(cells), {"display": repr})
        plt.close("all")
        times.append(time.thread_time() - start)
    return sum(times[1:]) / runs  # The first one pays for the imports.


def main(notebook: Path, runs: int) -> None:
    cells = [cell.source for cell in nbformat.read(notebook, 4).cells if cell.cell_type == "code"]
    print("| Run | Grader | Forking | Notebook | Kernel | Total |\n|:--|--:|--:|--:|--:|--:|")
    with Runner() as runner:
        runner.run(["pass"])
        warm_up = cpu_seconds()[1]
        for label, sources in (("An empty notebook", ["pass"]), (notebook.stem, cells)):
            before = cpu_seconds()
            for _ in range(runs):
                errors = [each for cell in runner.run(sources) for each in cell if "ename" in each]
                assert not errors, errors
            parts = (cpu_seconds() - before) / runs
            print(f"| {label} |", *(f"{1000 * part:.0f} ms |" for part in [*parts, parts.sum()]))
    print(f"| Its code alone | | | | | {1000 * floor(cells, runs):.0f} ms |")
    print(f"\nThe fork server starts once, in {warm_up:.1f} s.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebook", type=Path)
    parser.add_argument("--runs", type=int, default=30)
    main(**vars(parser.parse_args()))
