"""Bots that play on arrays, and double as Kaggle agents."""

from gamesbook._core import aliases

aliases.serve(__name__)
