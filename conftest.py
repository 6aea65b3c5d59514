"""Settings shared by the tests, the doctests and nbval's kernels."""

import gc
import os
import signal

import joblib
import legible_figures
import pytest
from hypothesis import settings
from released_tables import TablesAreKept

os.environ["TQDM_DISABLE"] = "1"  # a progress bar differs from run to run
os.environ.pop("MPLBACKEND", None)  # nbval's kernels must draw inline
os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests already use every core, and idle threads spin
gc.set_threshold(100_000)  # with so many libraries loaded, frequent collections would take much of the time
signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background starts with Ctrl-C ignored

settings.register_profile("gamesbook", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("gamesbook")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Start a worker for each core that we may use. xdist's own count ignores a container's limits."""
    return joblib.cpu_count()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Check each chapter's tables after its last cell, and keep the tests of a file on one worker."""
    for notebook, last in {item.parent: item for item in items if item.path.suffix == ".ipynb"}.items():
        notebook.add_marker("slow")
        items.insert(items.index(last) + 1, TablesAreKept.from_parent(notebook, name="tables"))
    for item in items:
        if not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(item.nodeid.partition("::")[0]))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    """Give a chapter's kernel, which starts with its first cell, a folder for tables and a check of figures."""
    with pytest.MonkeyPatch.context() as patch:
        if item.path.suffix == ".ipynb":
            patch.setenv("GAMESBOOK_TABLES", str(TablesAreKept.folder_of(item)))
            patch.setenv("PYTHONSTARTUP", legible_figures.__file__)
        return (yield)
