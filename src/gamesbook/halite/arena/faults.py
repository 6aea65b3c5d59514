"""Telling the user of forfeits, through the logger "gamesbook.halite", which by default prints to standard error."""

import logging
import re

LOGGER = logging.getLogger("gamesbook.halite")
_MOST = 3  # kinds of fault that are told of for each agent


class FaultLog:
    """Logs each kind of fault of each agent once, however many games it spoils."""

    def __init__(self) -> None:
        self._told: dict[str, set[tuple[str, ...]]] = {}

    def add(self, name: str, fault: str, traceback: str) -> None:
        """Tell of a `fault`, such as "ERROR at step 1: KeyError: 2", unless one came from the same place before."""
        place = fault.split()[0], *re.findall(r", line \d+, in .*", traceback)
        told = self._told.setdefault(name, set())
        if place not in told and len(told) < _MOST:
            told.add(place)
            LOGGER.warning("%s forfeited. %s\n%s", name, fault, traceback)
