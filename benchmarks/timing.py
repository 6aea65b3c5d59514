"""The clock that the benchmarks of one core share. CPU time is little disturbed by other processes."""

import time


def cpu_seconds(function, calls=1):
    """Return the mean CPU time of a call."""
    start = time.process_time()
    for _ in range(calls):
        function()
    return (time.process_time() - start) / calls
