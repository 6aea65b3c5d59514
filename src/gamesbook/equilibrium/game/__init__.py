"""A Blotto game between two armies: its plans, their payoffs, and mixes of them."""

from gamesbook._core import aliases

aliases.serve(__name__)
