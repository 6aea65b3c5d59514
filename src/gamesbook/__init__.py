"""Questions about games, answered by computation.

Import the subject that you need, as in ``from gamesbook import blotto``.
"""

from gamesbook._core import aliases

aliases.install()
aliases.serve(__name__)
