"""One Eye Go: Go in which a stone needs a liberty before it captures, so that one eye is enough to live."""

from dataclasses import replace

from gamesbook.ladder.games import go
from gamesbook.ladder.rules import Game, State


def moves(state: State, player: int) -> int:
    return go.placements(state[0], state[1], False) | 1 << go.PASS


FORBIDDEN = """
Unlike in Go, you may not place a stone whose group would have no liberty before those captures. So a group
with one eye, of one cell, cannot be captured, and there is no ko. You may fill an eye of your own if a
liberty remains. Positions may repeat.
"""


def create(komi: float = 1) -> Game:
    usual = go.create(komi)
    return replace(usual, name=f"One Eye {usual.name}", moves=moves, description=go.describe(komi, FORBIDDEN))
