"""The calls that made ``tests/released/files`` at commit ed1754a, where running this file makes them again."""

import runpy
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from gamesbook import halite, ladder, stored
from gamesbook.halite import imitation
from gamesbook.ladder import experiments

FILES = Path(__file__).parent / "released" / "files"
RECIPE = {"width": 8, "batch": 32}
HEXAPAWN = experiments.Entry("hexapawn", {}, 20, 64)


def built_in_ladder(folder):
    return ladder.build(ladder.game("hex", swap=True), 3, 8, games=100, checkpoint=folder / "hex.json")


def own_ladder(folder):
    game = runpy.run_path(str(FILES / "own_game.py"))["game"]
    return ladder.build(game, 0, 8, sequential=True, checkpoint=folder / "matches.json")


def ladder_jobs(folder):
    return experiments.climb(HEXAPAWN, folder / "jobs"), experiments.solve(HEXAPAWN, folder / "jobs")


def idle(observation, configuration, patience=3):
    return {}


def league(folder, games):
    agents = {
        "Hybrid": halite.imitation_agent(),
        "Pure network": halite.imitation_agent(pure=True),
        "No hunting": halite.rule_agent(without=["hunting"]),
        "Miner": halite.miner_agent(),
        "File": FILES / "own_agent.py",
        "Callable": idle,
    }
    return halite.league(
        agents, games, 5, checkpoint=folder / "league.jsonl", episode_steps=10, isolate=False
    )


def game(seed):
    bots = [halite.miner_agent(), halite.greedy_agent()]
    return halite.play(bots, seed, names=["Teacher", "Zoë"], episode_steps=20)


def train(folder, boards):
    recipe = imitation.Recipe(boards, **RECIPE)
    return imitation.train(folder / "replays", folder / "model", recipe, team="Teacher", device="cpu")


def first_games_of_the_experiments(folder):
    from gamesbook.halite import experiments

    experiments.progress = lambda games, *_: [next(games)]
    for experiment in (experiments.against_miners, experiments.parts, experiments.duel):
        experiment(folder)


if __name__ == "__main__":
    from gamesbook.halite import viewer
    from gamesbook.publishing import running

    table = pd.DataFrame({"name": ["Zoë", "=1"], "plan": [(1, 2), (3, 0)], "share": [0.1, 1 / 3]})
    stored.save("result", table, {"seed": 4}, FILES)
    built_in_ladder(FILES), own_ladder(FILES), ladder_jobs(FILES), league(FILES, 3)
    for seed, suffix in enumerate(["json.gz", "json.xz", "json.xz"]):
        game(seed).save(FILES / "replays" / f"{seed}.{suffix}")
    viewer.player(game(0)).save(FILES / "player.html")
    train(FILES, 64)
    with TemporaryDirectory() as report:
        running.run("risk/roll", {"rules": "capital"}, report)
        shutil.make_archive(FILES / "report", "zip", report)
    first_games_of_the_experiments(FILES)
