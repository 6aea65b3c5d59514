"""`ladder.search` against OpenSpiel's C++ MCTSBot: simulations a second of CPU time, on one core.

Our time is that of the whole public call. OpenSpiel's is that of one step, by a bot that is already built.
"""

import math
import os
from functools import partial
from itertools import count, product

import numpy as np
import pyspiel
from timing import cpu_seconds

from gamesbook import ladder

ROUNDS = 15  # in which the two take turns
SEARCHES = {200: 100, 2000: 10, 100_000: 1}  # in a round, by their iterations
GAMES = [
    (ladder.game("tic_tac_toe"), "tic_tac_toe"),
    (ladder.game("hex", size=5), "hex(board_size=5)"),
    (ladder.game("go"), "go(board_size=3,komi=7.5,max_game_length=100)"),
    (ladder.game("dots_and_boxes"), "dots_and_boxes"),
]


def our_search(game, iterations, seeds):
    ladder.search(game, iterations, next(seeds))  # a new seed each time, as OpenSpiel's bot has new luck


def main():
    if hasattr(os, "sched_setaffinity"):  # a long search runs on a thread, which might get another core
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    for (game, name), (iterations, searches) in product(GAMES, SEARCHES.items()):
        peer = pyspiel.load_game(name)
        # Its rewards run from -1 to 1, so the same search needs twice the constant. One rollout; no solving.
        rollouts = pyspiel.RandomRolloutEvaluator(1, 0)
        bot = pyspiel.MCTSBot(peer, rollouts, 2 * math.sqrt(2), iterations, 1000, False, 1, False)
        both = partial(our_search, game, iterations, count()), partial(bot.step, peer.new_initial_state())
        times = [[cpu_seconds(each, searches) for each in both] for _ in range(1 + ROUNDS)]
        ours, theirs = iterations / np.median(times[1:], axis=0)  # the first round compiles
        print(
            f"{game.name}, {iterations:,} iterations: {ours:,.0f} a second, {ours / theirs:.1f} times OpenSpiel's"
        )


if __name__ == "__main__":
    main()
