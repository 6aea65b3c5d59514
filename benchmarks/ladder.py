"""`ladder.search` against OpenSpiel's C++ MCTSBot: simulations a second of CPU time, on one core."""

import math
import os
from functools import partial
from itertools import product

import numpy as np
import pyspiel
from timing import cpu_seconds

from gamesbook import ladder

ROUNDS = {100_000: 9, 10_000: 15}  # by the iterations of one search
GAMES = [
    (ladder.game("tic_tac_toe"), "tic_tac_toe"),
    (ladder.game("hex", size=5), "hex(board_size=5)"),
    (ladder.game("go"), "go(board_size=3,komi=7.5,max_game_length=100)"),
    (ladder.game("dots_and_boxes"), "dots_and_boxes"),
]


def main():
    if hasattr(os, "sched_setaffinity"):  # a long search runs on a thread, which might get another core
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    for (game, name), (iterations, rounds) in product(GAMES, ROUNDS.items()):
        peer = pyspiel.load_game(name)
        ladder.search(game, 10)  # compile
        times = []
        for seed in range(rounds):
            # Its rewards run from -1 to 1, so the same search needs twice the constant. One rollout; no solving.
            rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
            bot = pyspiel.MCTSBot(peer, rollouts, 2 * math.sqrt(2), iterations, 1000, False, seed, False)
            times.append(
                [
                    cpu_seconds(partial(ladder.search, game, iterations, seed)),
                    cpu_seconds(partial(bot.step, peer.new_initial_state())),
                ]
            )
        ours, theirs = iterations / np.median(times, axis=0)
        print(
            f"{game.name}, {iterations:,} iterations: {ours:,.0f} a second, {ours / theirs:.1f} times OpenSpiel's"
        )


if __name__ == "__main__":
    main()
