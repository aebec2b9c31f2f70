"""Time `fit` and `odds_ratios` against statsmodels, and profile limits against R's confint.

Run `python benchmarks/fitting.py`. Times are the least CPU time of several runs on one thread.
Memory is the peak that tracemalloc sees during one run. The last row needs Rscript and MASS.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import shutil
import subprocess
import time
import tracemalloc
from collections.abc import Callable

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf

import oddslab as ol

PREDICTORS = [f"x{i}" for i in range(10)]
FORMULA = "y ~ " + " + ".join(PREDICTORS)
R_CONFINT = """
library(MASS)
data <- read.csv(file("stdin"))
model <- glm(y ~ ., binomial, data)
slopes <- names(coef(model))[-1]
cpu <- function() sum(system.time(suppressMessages(confint(model, slopes)))[1:2])
cat(min(replicate(3, cpu())))
"""


def simulate(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.normal(size=(rows, len(PREDICTORS))), columns=PREDICTORS)
    risk = ol.inverse_logit(data @ np.linspace(-0.5, 0.5, len(PREDICTORS)) - 1)
    return data.assign(y=random.binomial(1, risk))


def seconds(work: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def print_row(task: str, ours: float, other: str, theirs: float, unit: str) -> None:
    ours_text, theirs_text = (f"{float(f'{x:.3g}'):g} {unit}" for x in (ours, theirs))
    print(f"| {task} | {ours_text} | {other} | {theirs_text} | {ours / theirs:.2f} |")


def against_statsmodels(rows: int, runs: int) -> None:
    data = simulate(rows)

    def ours() -> object:
        return ol.odds_ratios(ol.fit(FORMULA, data))

    def theirs() -> object:
        return smf.glm(FORMULA, data, family=sm.families.Binomial()).fit()

    task, other = f"`fit` and `odds_ratios`, {rows:,} × 10", "`smf.glm(...).fit()`"
    print_row(f"{task}: time", seconds(ours, runs), other, seconds(theirs, runs), "s")
    print_row(f"{task}: memory", megabytes(ours), other, megabytes(theirs), "MB")


def against_r(rows: int) -> None:
    data = simulate(rows)
    model = ol.fit(FORMULA, data)
    ours = seconds(lambda: ol.odds_ratios(model, ci="profile"), runs=5)
    theirs = subprocess.check_output(
        ["Rscript", "-e", R_CONFINT], input=data.to_csv(index=False), encoding="utf-8"
    )
    print_row(f"Profile limits, {rows:,} × 10: time", ours, "R's `confint`", float(theirs), "s")


if __name__ == "__main__":
    print("| Task | oddslab | Compared with | Theirs | Ratio |\n|---|---|---|---|---|")
    against_statsmodels(200, runs=50)
    against_statsmodels(10_000, runs=7)
    against_statsmodels(1_000_000, runs=2)
    if shutil.which("Rscript"):
        against_r(10_000)
    else:
        print("\nRscript was not found, so profile limits were not timed.")
