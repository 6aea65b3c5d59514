"""Whole games: reading, saving, re-simulating and counting them."""

from gamesbook._core import aliases

aliases.serve(__name__)
