"""What Halite's pages share: showing the faults of a reader's agents."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler

from gamesbook.chapters.page import alert
from gamesbook.halite.arena.faults import LOGGER


@contextmanager
def faults_shown() -> Iterator[None]:
    """Show each kind of forfeit in a block, with its traceback. ``gamesbook run`` repeats them in the terminal."""
    handler, told = BufferingHandler(capacity=10**6), set[tuple[str, str]]()
    LOGGER.addHandler(handler)
    try:
        yield
    finally:
        LOGGER.removeHandler(handler)
    for text in map(logging.LogRecord.getMessage, handler.buffer):
        headline, _, traceback = text.partition("\n")
        if (kind := (headline.partition(" at step ")[0], traceback)) not in told:
            told.add(kind)
            alert(headline, traceback)
