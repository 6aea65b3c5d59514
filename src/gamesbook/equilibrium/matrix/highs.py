"""HiGHS without its log, but with a progress bar and Ctrl-C."""

import contextlib
import signal
import threading
from collections.abc import Iterator
from typing import Any

import highspy

from gamesbook._core.jobs import progress_bar


def quiet() -> highspy.Highs:
    """Return an empty program."""
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    return highs


def run(highs: highspy.Highs) -> bool:
    """Solve, and return whether an optimum was found."""
    bar = progress_bar(desc="Linear program", unit=" steps")
    with bar, _postponed_interrupts() as heard:

        def step(event: Any) -> None:
            bar.update()
            event.interrupt(bool(heard))

        for hook in (highs.cbSimplexInterrupt, highs.cbIpmInterrupt):
            hook.clear()
            hook.subscribe(step)
        highs.run()
    return highs.getModelStatus() == highspy.HighsModelStatus.kOptimal


@contextlib.contextmanager
def _postponed_interrupts() -> Iterator[list[int]]:
    """Note each Ctrl-C, and deliver it on leaving. An exception thrown through HiGHS would corrupt its model."""
    heard: list[int] = []
    if threading.current_thread() is not threading.main_thread() or not callable(
        signal.getsignal(signal.SIGINT)
    ):
        yield heard
        return
    previous = signal.signal(signal.SIGINT, lambda number, _: heard.append(number))
    try:
        yield heard
    finally:
        signal.signal(signal.SIGINT, previous)
        if heard:
            signal.raise_signal(signal.SIGINT)
