import gc
import os
import sys
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

# Small fits gain nothing from threads, and parallel test workers would fight over the cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# For this process, and for each Jupyter or nbgrader that a test starts.
UNWANTED = str(Path(__file__).with_name("unwanted"))
sys.path.insert(0, UNWANTED)
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [UNWANTED, os.getenv("PYTHONPATH")]))

# The libraries make millions of objects, which the collector would visit again and again.
gc.set_threshold(50_000)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


def pytest_configure():
    import matplotlib

    # Not through MPLBACKEND, which the notebooks' kernels would inherit.
    matplotlib.use("agg")


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def ask_alembic_once():
    """nbgrader starts a process for each new gradebook, to learn its own schema's version."""
    if api := sys.modules.get("nbgrader.api"):
        api.get_alembic_version = cache(api.get_alembic_version)
