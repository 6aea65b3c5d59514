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
