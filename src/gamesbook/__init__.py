"""Questions about games, answered by computation.

Import the subject that you need, as in ``from gamesbook import blotto``.
"""
