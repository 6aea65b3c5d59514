"""Stopping kernels on time. Each watches a flag, which another thread raises."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamesbook._native.freezing import compile_as

Flag = NDArray[np.bool_]


class _Thread(threading.local):
    stop: Any = (False,)


_thread = _Thread()


def halted() -> bool:
    """Tell whether this thread's `watched` kernel is to stop. A playout in plain Python is too slow to wait for."""
    return bool(_thread.stop[0])


def watched(kernel: Callable[..., Any], *arguments: Any) -> Any:
    """Call a kernel, and show its last argument, the flag, to `halted`."""
    _thread.stop = arguments[-1]
    try:
        return kernel(*arguments)
    finally:
        _thread.stop = _Thread.stop


@contextmanager
def alarm(stop: Flag, deadline: float) -> Iterator[None]:
    """Raise `stop` at a `deadline` by ``time.time()``, which is the clock that all workers share."""
    if deadline == math.inf:
        yield
        return
    timer = threading.Timer(min(deadline - time.time(), threading.TIMEOUT_MAX), stop.fill, [True])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


compile_as(halted, lambda: False)
