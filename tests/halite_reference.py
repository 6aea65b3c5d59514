"""Kaggle's own environment as an oracle, orders that provoke the rare rules, and a watch on processes."""

import time

import psutil
from dependencies import require

WORDS = ["NORTH", "EAST", "SOUTH", "WEST", "CONVERT", "SPAWN"]


def kaggle(module="kaggle_environments"):
    return require(module)


def environment(state):
    """Return Kaggle's environment, about to play the first turn from `state`."""
    env = kaggle().make("halite", configuration={"episodeSteps": state.episode_steps, "randomSeed": 1})
    env.reset(state.players)
    observation = state.observation(0)
    env.state[0].observation.halite = observation["halite"]
    env.state[0].observation.players = observation["players"]
    for seat, bank in zip(env.state, state.bank.tolist(), strict=True):
        seat.reward = bank
    env.reset = lambda players: env.state  # or `run` would draw another map
    return env


def reckless_actions(observation, seat, rng):
    """Return random orders: some unaffordable, some of the wrong kind, some for units of others or of nobody."""
    _, yards, ships = observation["players"][seat]
    actions = {name: rng.choices(WORDS, [4, 4, 4, 4, 1, 1])[0] for name in ships if rng.random() < 0.7}
    actions |= {name: rng.choices(WORDS, [1, 0, 0, 0, 1, 8])[0] for name in yards if rng.random() < 0.5}
    others = [name for player in observation["players"] for name in player[2] if name not in ships]
    return actions | {rng.choice([*others, "nobody", "00-1"]): "CONVERT"}


def assert_same(state, observation):
    """Check a state against one of Kaggle's observations, to the last bit."""
    ours = state.observation(0)
    assert ours["halite"] == observation["halite"], f"halite at step {state.step}"
    assert ours["players"] == observation["players"], f"players at step {state.step}"


def eventually(condition):
    """Return whether `condition` comes true. The limit only keeps a failing test from hanging."""
    deadline = time.monotonic() + 90
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


def ended(pid):
    """Return whether a process comes to an end."""

    def gone():
        try:
            return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return eventually(gone)
