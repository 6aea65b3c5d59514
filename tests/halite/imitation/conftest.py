import pytest
from dependencies import require

from gamesbook import halite


@pytest.fixture(scope="session")
def torch():
    """Return PyTorch on one thread, and skip without it (or fail, in CI)."""
    torch = require("torch")
    torch.set_num_threads(1)
    return torch


@pytest.fixture(scope="session")
def replays(tmp_path_factory):
    """Return a folder of eight short games, in which the team "Teacher" changes seats."""
    folder = tmp_path_factory.mktemp("replays")
    for seed in range(8):
        names = ["Teacher", "Other"] if seed % 2 else ["Other", "Teacher"]
        bots = [halite.miner_agent() if name == "Teacher" else halite.greedy_agent() for name in names]
        halite.play(bots, seed, names=names, episode_steps=50).save(folder / f"{seed}.json.gz")
    return folder
