from types import SimpleNamespace

import pytest
from dependencies import require
from halite_losses import disagreements

from gamesbook import halite
from gamesbook.halite.imitation.lessons import read_lessons
from gamesbook.halite.replays import reading


@pytest.fixture(scope="session")
def champion(shared):
    """Parse the champion's games once, for the xdist group "champion".

    Return the `lessons`, his `places`, the `disagreements` of each game's losses, and the `endings`: for each
    game, as rebuilt and as its file records it.
    """
    endings, places, wrong, parse = [], [], [], reading._champion_game

    def parse_and_rebuild(raw):
        rebuilt = halite.resimulate(game := parse(raw))
        ending = rebuilt[-1].observation(0)["players"], rebuilt.rewards, len(rebuilt)
        endings.append((ending, (raw["final_players"], raw["rewards"], len(raw["actions"]) + 1)))
        places.append(rebuilt.places[rebuilt.champion])
        wrong.append(disagreements(game))
        return game

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reading, "_champion_game", parse_and_rebuild)
        return SimpleNamespace(
            lessons=read_lessons(shared("halite/champion")),
            endings=endings,
            places=places,
            disagreements=wrong,
        )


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
