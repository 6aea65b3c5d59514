"""End a call of someone else's Python that never returns."""

import ctypes
import sys
import threading
import time
from types import CodeType, FrameType

# Seconds, both on the clock and of this process's work, so that a pause in a debugger does not count.
PATIENCE = 10.0

_watchers: dict[CodeType, threading.Thread] = {}


class Endless(BaseException):
    """Raised inside a call that has outlasted the PATIENCE. ``except Exception`` does not hold it up."""


def watch(code: CodeType) -> None:
    """From now on, raise `Endless` in any one call of `code` that lasts too long. The calls pay nothing for it."""
    if code not in _watchers or not _watchers[code].is_alive():
        _watchers[code] = threading.Thread(target=_patrol, args=(code,), name="watchdog", daemon=True)
        _watchers[code].start()


def _patrol(code: CodeType) -> None:
    began: dict[FrameType, tuple[float, float]] = {}
    while True:
        time.sleep(PATIENCE / 10)
        now, calls = (time.monotonic(), time.process_time()), _calls(code)
        began = {frame: began.get(frame, now) for frame in calls}
        for frame, (clock, work) in began.items():
            if min(now[0] - clock, now[1] - work) >= PATIENCE:
                thread = ctypes.c_ulong(calls[frame])
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Endless))


def _calls(code: CodeType) -> dict[FrameType, int]:
    """Return the frames that are running `code`, with their threads."""
    calls = {}
    for thread, top in sys._current_frames().items():
        frame: FrameType | None = top
        while frame and frame.f_code is not code:
            frame = frame.f_back
        if frame:
            calls[frame] = thread
    return calls
