"""A reader's game, whose code a checkpoint remembers."""

from gamesbook import ladder
from gamesbook.ladder import bits

TAKES = 0b1110


def moves(state, player):
    return TAKES & ((2 << state[0]) - 1)


def play(state, player, move):
    return bits.replace(state, 0, state[0] - move), ladder.NEXT


game = ladder.Game("Matches", (10,), moves, play, stuck=ladder.LOSS)
