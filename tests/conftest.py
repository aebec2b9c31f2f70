import gc
import os
import runpy
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

TESTS = Path(__file__).parent
# These start first, so that no worker is left with a long job when the others have finished.
SLOWEST = ["flows", "browser", "notebooks", "grading/runner", "tutor", "stats", "display"]

# Small fits gain nothing from threads, and parallel test workers would fight over the cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

runpy.run_path(str(TESTS / "startup" / "sitecustomize.py"))
os.environ["PYTHONPATH"] = os.pathsep.join(
    filter(None, [str(TESTS / "startup"), os.getenv("PYTHONPATH")])
)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


def pytest_configure():
    import matplotlib

    # Not through MPLBACKEND, which the notebooks' kernels would inherit.
    matplotlib.use("agg")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Give each file to one worker, or each folder if workers are few, to build a fixture once."""
    if not (workers := int(os.getenv("PYTEST_XDIST_WORKER_COUNT", 0))):
        return
    places = {}
    for item in items:
        folder = item.path.parent.relative_to(TESTS).as_posix()
        group = folder if workers <= 2 else f"{folder}/{item.path.stem}"
        item.add_marker(pytest.mark.xdist_group(group))
        places[item] = [*SLOWEST, folder].index(folder)
    items.sort(key=places.get)


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="module")
def browser():
    """Chromium, which can reach only this computer."""
    from playwright.sync_api import sync_playwright

    options = [
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--disable-gpu",
        "--disable-smooth-scrolling",
        # Each window would spend a second on its address bar, and on a renderer in reserve.
        "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess",
    ]
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("google-chrome")
        yield playwright.chromium.launch(executable_path=path, args=options)
