"""Settings shared by the tests, the doctests and nbval's kernels."""

import os

from hypothesis import settings

os.environ["TQDM_DISABLE"] = "1"  # a progress bar differs from run to run
os.environ.pop("MPLBACKEND", None)  # nbval's kernels must draw inline

settings.register_profile("gamesbook", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("gamesbook")
