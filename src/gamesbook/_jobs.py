"""Independent jobs, run through joblib under a progress bar."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from joblib import Parallel, delayed
from joblib.parallel import get_active_backend
from tqdm import tqdm

Item = TypeVar("Item")
Result = TypeVar("Result")


def progress(items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    """Show a bar over `items` once they have taken two seconds."""
    bar: Iterable[Item] = tqdm(items, desc=description, total=total, delay=2, mininterval=0.5, leave=False)
    return bar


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
    parallel = Parallel(n_jobs=workers(n_jobs), prefer="threads", return_as="generator")
    return list(
        progress(parallel(delayed(job)(batch, *shared) for batch in batches), description, len(batches))
    )


def workers(n_jobs: int | None) -> int:
    """Return `n_jobs`, or else the workers set by ``joblib.parallel_config``, or else -1 for every core."""
    chosen = get_active_backend()[1] if n_jobs is None else n_jobs
    return -1 if chosen is None else int(chosen)
