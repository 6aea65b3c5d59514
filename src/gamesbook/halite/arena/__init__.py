"""Agents at play: one game, series, leagues, and what their results show."""
