"""Connect Four written four ways: the CPU time of `ladder.search`, as a multiple of a hand-made bitboard's.

All four are compiled with the checks that a reader's rules get.
"""

import os
from functools import partial

import numpy as np
from timing import cpu_seconds

from gamesbook import ladder
from gamesbook.ladder import DRAW, NEXT, WIN, bits
from gamesbook.ladder.boards import Board

ROWS, COLUMNS = 6, 7
ROUNDS = {2_000: 101, 50_000: 15}  # by the iterations of one search
LINES = ((0, 1), (1, 0), (1, 1), (1, -1))
BOARD = Board(ROWS, COLUMNS)


def bitboard_moves(state, player):
    return state[2]


def bitboard_play(state, player, column):
    """Each column has seven bits, the last a gap. A sum finds the empty cell, and the state keeps the moves."""
    mine, taken, legal = state
    piece = taken + (1 << 7 * column) & ~taken
    mine, taken, fours = mine | piece, taken | piece, 0
    for shift in (1, 6, 7, 8):
        pairs = mine & mine >> shift
        fours |= pairs & pairs >> 2 * shift
    legal ^= (piece >> 7 * column + 5) << column
    return (mine ^ taken, taken, legal), WIN if fours else NEXT


def natural_moves(state, player):
    return BOARD.open_columns(state[0] | state[1])


def natural_play(state, player, column):
    mine, theirs = state
    mine = BOARD.put(mine, BOARD.lowest_empty(mine | theirs, column))
    return (theirs, mine), WIN if BOARD.has_line(mine, 4) else NEXT


def looping_moves(state, player):
    legal = 0
    for column in range(COLUMNS):
        if not BOARD.has(state[0] | state[1], BOARD.cell(ROWS - 1, column)):
            legal |= 1 << column
    return legal


def looping_play(state, player, column):
    mine, theirs = state
    row = 0
    while BOARD.has(mine | theirs, BOARD.cell(row, column)):
        row += 1
    mine = BOARD.put(mine, BOARD.cell(row, column))
    return (theirs, mine), WIN if BOARD.has_line(mine, 4) else NEXT


def plain_moves(cells, player):
    legal = 0
    for column in range(COLUMNS):
        if cells[(ROWS - 1) * COLUMNS + column] == 0:
            legal |= 1 << column
    return legal


def plain_play(cells, player, column):
    row = 0
    while cells[row * COLUMNS + column]:
        row += 1
    cells = bits.replace(cells, row * COLUMNS + column, player + 1)
    for up, right in LINES:
        length = 1
        for sign in (1, -1):
            r, c = row + sign * up, column + sign * right
            while 0 <= r < ROWS and 0 <= c < COLUMNS and cells[r * COLUMNS + c] == player + 1:
                length, r, c = length + 1, r + sign * up, c + sign * right
        if length >= 4:
            return cells, WIN
    return cells, NEXT


GAMES = {
    "a hand-made bitboard": ladder.Game("Bitboard", (0, 0, 127), bitboard_moves, bitboard_play, stuck=DRAW),
    "Board, as in book/own-game.md": ladder.Game("Natural", (0, 0), natural_moves, natural_play, stuck=DRAW),
    "Board, with loops over cells": ladder.Game("Loops", (0, 0), looping_moves, looping_play, stuck=DRAW),
    "a tuple of 42 cells, without Board": ladder.Game(
        "Plain", (0,) * 42, plain_moves, plain_play, stuck=DRAW
    ),
}


def main():
    if hasattr(os, "sched_setaffinity"):  # a long search runs on a thread, which might get another core
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    visits = [ladder.search(game, 20_000).moves["visits"].to_dict() for game in GAMES.values()]
    assert all(each == visits[0] for each in visits), "The four are not the same game."
    for iterations, rounds in ROUNDS.items():
        times = [
            [cpu_seconds(partial(ladder.search, game, iterations, seed)) for game in GAMES.values()]
            for seed in range(rounds)
        ]
        medians = np.median(times, axis=0)
        for name, seconds in zip(GAMES, medians, strict=True):
            print(
                f"{iterations:,} iterations, {name}: {iterations / seconds:,.0f} a second, "
                f"{seconds / medians[0]:.2f} times the bitboard's time"
            )


if __name__ == "__main__":
    main()
