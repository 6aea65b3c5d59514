"""Hexapawn: Breakthrough on 3x3, except that a pawn steps diagonally only to capture."""

from dataclasses import replace

from gamesbook.ladder.games import breakthrough
from gamesbook.ladder.games._text import prose
from gamesbook.ladder.rules import Game, State


def moves(state: State, player: int) -> tuple[int, int, int]:
    theirs = state[1]
    left, straight, right = breakthrough.moves(state, player)
    return left & theirs, straight, right & theirs


def create() -> Game:
    rules = breakthrough.RULES.format(width=3, diagonal="to capture an enemy pawn and take its cell")
    return replace(breakthrough.create(3), name="Hexapawn", moves=moves, description=prose(rules))
