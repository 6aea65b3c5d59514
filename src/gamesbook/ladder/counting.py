"""How large a game is: exact counts of move sequences, and averages over random play."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gamesbook._core.annotations import checked
from gamesbook._core.checks import whole_number
from gamesbook._core.jobs import progress
from gamesbook._native.intrinsics import nth_bit, popcount
from gamesbook.ladder._engine.compiler import compiled, interruptible
from gamesbook.ladder._engine.jitting import kernel
from gamesbook.ladder._engine.positions import COUNT, ONGOING, RESULT, STOPPED
from gamesbook.ladder.matches import MAX_GAMES
from gamesbook.ladder.positions import Position
from gamesbook.ladder.rules import MAX_PLIES, Game
from gamesbook.ladder.uct import Tree, seeds


def perft(game: Game | Position, depth: int) -> int:
    """Return the number of legal sequences of exactly `depth` moves from the start, or from a position.

    A finished game has no moves, and each outcome of a roll is a move.
    The time grows with the answer: tens of millions of positions take a second.

    Examples
    --------
    >>> from gamesbook import ladder
    >>> [ladder.perft(ladder.game("tic_tac_toe"), depth) for depth in range(7)]
    [1, 9, 72, 504, 3024, 15120, 54720]
    """
    depth, stop = whole_number(depth, "depth", 0, MAX_PLIES), np.zeros(1, bool)
    if isinstance(game, Position) and game.result is not None:
        return int(depth == 0)
    rules = compiled(game.game if isinstance(game, Position) else game)
    start = rules.row(game) if isinstance(game, Position) else rules.start
    if depth < 2:
        return len(rules.moves(start)) if depth else 1
    total, stack = 0, np.empty((depth - 1, len(start)), np.int64)
    for move in progress(rules.moves(start), "First moves"):
        stack[0] = rules.after(start, move)
        total += (found := interruptible(_count, stop, rules.advance, rules.masks, stack))
        rules.check(min(found, ONGOING), stack[0])
    return total


@kernel
def _count(advance: Any, masks: int, stack: Any, stop: Any) -> int:
    """Count the moves of the positions that fill the last row of `stack`, or return a fault as `grow` does."""
    address, size, total, level = np.int64(stack.ctypes.data), stack.strides[0], 0, 0
    while level >= 0:
        if stop[0]:
            return STOPPED
        if stack[level, COUNT] < 0:  # a roll
            stack[level, COUNT] = 0
            for k in range(masks, stack.shape[1]):
                stack[level, COUNT] += popcount(stack[level, k])
        if stack[level, RESULT] != ONGOING or stack[level, COUNT] == 0:
            level -= 1
        elif level == len(stack) - 1:
            total, level = total + stack[level, COUNT], level - 1
        else:
            k = masks
            while stack[level, k] == 0:
                k += 1
            move = 64 * (k - masks) + nth_bit(stack[level, k], 0)
            stack[level, k] &= stack[level, k] - 1
            stack[level, COUNT] -= 1
            fault = advance(address + level * size, address + (level + 1) * size, move, 0)
            level += 1
            if fault < ONGOING:
                for k in range(stack.shape[1]):
                    stack[0, k] = stack[level, k]
                return int(fault)
    return total


@checked
@dataclass(frozen=True)
class Survey:
    """What random games show of a game's size.

    Attributes
    ----------
    length : float
        Their mean number of plies, with any rolls.
    branching : float
        The mean number of legal moves where a player chooses, or 0 if none ever does.
    log_orders : float
        The mean of the base-10 logarithm of the product of those numbers in a game. Ten to this power is
        a typical count of move orders, and in expectation a lower bound on the number of possible games.
    """

    length: float
    branching: float
    log_orders: float


def survey(game: Game, games: int = 2000, seed: int = 0) -> Survey:
    """Return a game's typical length and number of choices, from playing it at random.

    Examples
    --------
    >>> from gamesbook import ladder
    >>> size = ladder.survey(ladder.game("tic_tac_toe"))
    >>> round(size.length), round(size.branching, 1)
    (8, 5.6)
    """
    rules = compiled(game)
    luck = seeds(whole_number(games, "games", 1, MAX_GAMES), whole_number(seed, "seed", 0))
    tree, at_random = Tree(rules, 1, 0), np.ones((1, 2), np.int64)
    trails = (tree.play(at_random, one)[1] for one in progress(luck[:, None], "Games"))
    counts = np.concatenate([trail[:-1, COUNT].copy() for trail in trails])
    choices = counts[counts > 0]
    branching = float(choices.mean()) if len(choices) else 0.0
    return Survey(len(counts) / len(luck), branching, float(np.log10(choices).sum()) / len(luck))
