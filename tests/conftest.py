import os

from hypothesis import settings

# Small fits gain nothing from threads, and parallel test workers would fight over the cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


def pytest_configure():
    import matplotlib

    # Not through MPLBACKEND, which the notebooks' kernels would inherit.
    matplotlib.use("agg")
