"""`ladder.search` against OpenSpiel's C++ MCTSBot: simulations a second of CPU time, on one core."""

import math
import time

import numpy as np
import pyspiel

from gamesbook import ladder

ITERATIONS, ROUNDS = 20_000, 9
GAMES = [
    (ladder.game("tic_tac_toe"), "tic_tac_toe"),
    (ladder.game("hex", size=5), "hex(board_size=5)"),
    (ladder.game("go"), "go(board_size=3,komi=7.5,max_game_length=100)"),
    (ladder.game("dots_and_boxes"), "dots_and_boxes"),
]


def seconds(function, *arguments):
    """Return the CPU time of one call."""
    began = time.process_time()
    function(*arguments)
    return time.process_time() - began


def main():
    for game, name in GAMES:
        peer = pyspiel.load_game(name)
        ladder.search(game, 10)  # compile
        times = []
        for seed in range(ROUNDS):
            # Its rewards run from -1 to 1, so the same search needs twice the constant. One rollout; no solving.
            rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
            bot = pyspiel.MCTSBot(peer, rollouts, 2 * math.sqrt(2), ITERATIONS, 1000, False, seed, False)
            times.append(
                [seconds(ladder.search, game, ITERATIONS, seed), seconds(bot.step, peer.new_initial_state())]
            )
        ours, theirs = ITERATIONS / np.median(times, axis=0)
        print(f"{game.name}: {ours:,.0f} a second, {ours / theirs:.1f} times OpenSpiel's {theirs:,.0f}")


if __name__ == "__main__":
    main()
