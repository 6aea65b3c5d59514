"""Independent jobs, run through joblib under a progress bar."""

import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, wait
from functools import partial
from importlib import import_module
from typing import Any, TypeVar

from joblib import Parallel, delayed
from joblib.parallel import get_active_backend
from tqdm import tqdm

from gamesbook._core import cluster

Item = TypeVar("Item")
Result = TypeVar("Result")

WAKE_EVERY = 0.1  # seconds. On Windows, Ctrl-C is not heard until a wait ends.


def progress(items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    """Show a bar over `items` once they have taken two seconds."""
    bar: Iterable[Item] = progress_bar(items, desc=description, total=total)
    return bar


def progress_bar(*items: Any, **options: Any) -> Any:
    """Return tqdm's bar. It is drawn only in a terminal or a notebook, since it would fill a log."""
    in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
    quiet: dict[str, Any] = {} if in_notebook or (sys.stderr and sys.stderr.isatty()) else {"disable": True}
    return tqdm(*items, **{"delay": 2, "mininterval": 0.5, "leave": False} | options | quiet)


def run_jobs(
    job: Callable[..., Result], batches: Sequence[Any], *shared: Any, description: str, n_jobs: int | None
) -> list[Result]:
    """Return ``job(batch, *shared)`` for each batch, in order.

    Threads are the default, because the kernels release the GIL. ``joblib.parallel_config`` overrides
    that, and sets the number of workers when `n_jobs` is None. Keep batches short: Ctrl-C waits for none
    of them, but those under way run to their end.
    """
    if len(batches) == 1:
        return [job(batches[0], *shared)]
    results = pool(n_jobs, return_as="generator")(task(job, batch, *shared) for batch in batches)
    return list(progress(results, description, len(batches)))


def pool(n_jobs: int | None, **options: Any) -> Parallel:
    """Return joblib's workers: the cluster that was named, if any, and else threads or what joblib is set to."""
    if backend := cluster.backend(get_active_backend()[0]):
        return Parallel(n_jobs=workers(n_jobs), backend=backend, **options)
    return Parallel(n_jobs=workers(n_jobs), prefer="threads", **options)


def wait_for(future: Future[Result]) -> Result:
    """Return the result of a `future`."""
    while not wait([future], WAKE_EVERY).done:
        pass
    return future.result()


def task(job: Callable[..., Any], *arguments: Any) -> Any:
    """Return a call for a `pool`, as one parcel. Dask would keep loose arguments on a worker, and lose them with it."""
    if hasattr(job, "py_func"):  # a Numba kernel would travel as code, and be compiled again on each worker
        job = partial(_call_by_name, job.__module__, job.__name__)
    return delayed(partial(job, *arguments))()


def _call_by_name(module: str, name: str, *arguments: Any) -> Any:
    return getattr(import_module(module), name)(*arguments)


def workers(n_jobs: int | None) -> int:
    """Return `n_jobs`, or else the workers set by ``joblib.parallel_config``, or else -1 for every core."""
    chosen = get_active_backend()[1] if n_jobs is None else n_jobs
    return -1 if chosen is None else int(chosen)
