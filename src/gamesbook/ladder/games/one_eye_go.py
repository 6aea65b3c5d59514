"""One Eye Go: Go in which a stone needs a liberty before it captures, so that one eye is enough to live."""

from dataclasses import replace

from gamesbook.ladder.games import go
from gamesbook.ladder.rules import Game, State


def moves(state: State, player: int) -> int:
    return go.placements(state[0], state[1], False) | 1 << go.PASS


def create(komi: float = 1) -> Game:
    usual = go.create(komi)
    return replace(usual, name=f"One Eye {usual.name}", moves=moves)
