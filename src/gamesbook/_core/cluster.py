"""A Dask cluster as joblib's workers. A variable names it, so that a chapter's kernel finds it too."""

import os
from functools import cache
from importlib.util import find_spec
from typing import Any

VARIABLE = "GAMESBOOK_SCHEDULER"
_PATIENCE = 10  # seconds


def use_scheduler(address: str | None) -> None:
    """Send this process's jobs, and its kernels', to the Dask scheduler at `address`. Raise ValueError if it fails."""
    if address is not None:
        client(address)
        os.environ[VARIABLE] = address


@cache
def client(address: str) -> Any:
    """Return the one connection to a scheduler that has workers."""
    if find_spec("distributed") is None:
        raise ValueError('A scheduler needs Dask. In gamesbook\'s folder, run: pip install ".[cluster]"')
    from distributed import Client

    if not address.strip():
        raise ValueError("Give the scheduler's address, such as tcp://127.0.0.1:8786.")
    try:
        connection: Any = Client(address, timeout=_PATIENCE)
    except (OSError, ValueError) as error:
        raise ValueError(
            f"Cannot reach a Dask scheduler at {address}: {error}. Start one with: dask scheduler"
        ) from None
    try:
        connection.wait_for_workers(1, timeout=_PATIENCE)
    except TimeoutError:
        connection.close()
        raise ValueError(f"The scheduler has no workers. Start one with: dask worker {address}") from None
    return connection


def backend(active: Any) -> Any:
    """Return a joblib backend for the cluster that the variable names, or that the `active` one uses; else None."""
    if address := os.environ.get(VARIABLE):
        from joblib import parallel_config
        from joblib.parallel import get_active_backend

        with parallel_config(backend="dask", client=client(address)):
            active = get_active_backend()[0]
    if not hasattr(active, "submit_kwargs"):
        return None

    class AlwaysRemote(type(active)):  # type: ignore[misc]
        def effective_n_jobs(self, n_jobs: int) -> int:
            return max(int(super().effective_n_jobs(n_jobs)), 2)  # with 1, joblib would run the jobs itself

    patience = active.wait_for_workers_timeout
    return AlwaysRemote(client=active.client, wait_for_workers_timeout=patience, **active.submit_kwargs)
