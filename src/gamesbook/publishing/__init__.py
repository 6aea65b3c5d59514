"""Rerunning chapters, writing reports and building the book. The command line is a thin layer over this."""

from gamesbook._core import aliases

aliases.serve(__name__)
