"""A turn of Halite with 80 ships against Kaggle's `Board.next()`, and the cost of whole games, in CPU time."""

import random
from functools import partial

import numpy as np
from kaggle_environments import make
from kaggle_environments.envs.halite.helpers import Board
from timing import cpu_seconds

from gamesbook import halite
from gamesbook.halite.engine.board import RULES
from gamesbook.halite.engine.state import to_orders
from gamesbook.halite.selfplay import REFINED

SHIPS, YARDS = 80, 12


def busy_turn():
    """Return a position from the middle of a game, and random actions for it."""
    rng = random.Random(0)
    cells = rng.sample(range(441), SHIPS + YARDS)
    state = halite.State.arrange(
        [(k % 4, cell, rng.choice([0, rng.randrange(400)])) for k, cell in enumerate(cells[:SHIPS])],
        [(k % 4, cell) for k, cell in enumerate(cells[SHIPS:])],
        halite.new_game().halite * 1.02,
        banks=[700] * 4,
        step=200,
    )
    actions = [
        {name: rng.choice(["NORTH", "EAST", "SOUTH", "WEST"]) for name in ships if rng.random() < 0.8}
        | dict.fromkeys(yards, "SPAWN")
        for _, yards, ships in state.observation(0)["players"]
    ]
    return state, actions


def main():
    state, actions = busy_turn()
    orders = to_orders(state, actions)
    board = Board(state.observation(0) | {"remainingOverageTime": 60}, RULES, actions)
    ours, theirs = state.after(orders).observation(0), board.next().observation
    if any(ours[key] != theirs[key] for key in ("halite", "players")):
        raise SystemExit("The two engines differ.")
    pairs = [(cpu_seconds(lambda: state.after(orders), 4000), cpu_seconds(board.next, 20)) for _ in range(7)]
    fast, slow = np.median(pairs, axis=0)
    print(f"A turn with {SHIPS} ships: {1e6 * fast:.1f} µs, {slow / fast:.0f} times as fast as Board.next()")

    miners = [halite.miner_agent()] * 4
    game = halite.play(miners)
    fast, slow = (
        cpu_seconds(lambda: halite.play(miners), 3),
        cpu_seconds(lambda: make("halite").run(miners), 1),
    )
    print(f"A game of four miners: {fast:.2f} s, {slow / fast:.0f} times as fast as in Kaggle's environment")
    print(f"Re-simulating it: {1000 * cpu_seconds(lambda: halite.resimulate(game), 20):.1f} ms")

    game = halite.play([halite.rule_agent()] * 4)
    bots = {
        "rule": halite.rule_agent(),
        "imitation": halite.imitation_agent(),
        "self-play": halite.selfplay_agent(),
        "refined": halite.selfplay_agent(REFINED),
    }
    for name, bot in bots.items():
        observations = (state.observation(0) for state in game)
        times = [1000 * cpu_seconds(partial(bot, observation, {})) for observation in observations]
        print(f"The {name} bot as a Kaggle agent: {np.mean(times):.1f} ms a move, at most {max(times):.1f}")


if __name__ == "__main__":
    main()
