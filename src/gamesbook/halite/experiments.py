"""The long experiments on Halite. ``gamesbook experiment`` stores their results in data/."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from gamesbook._core.jobs import progress, run_jobs
from gamesbook.halite.arena import pairs, rivals, starving, trials
from gamesbook.halite.arena.agents import Agent, Submission
from gamesbook.halite.arena.checkpoints import Games, fingerprint
from gamesbook.halite.arena.fixtures import Auditor, Fixture, fixture, play_fixtures, tabulate
from gamesbook.halite.arena.leagues import league
from gamesbook.halite.arena.playing import play
from gamesbook.halite.arena.processes import Supervisor
from gamesbook.halite.arena.seats import KAGGLE
from gamesbook.halite.bots.base import Bot
from gamesbook.halite.bots.miner import Miner, miner_agent
from gamesbook.halite.bots.rule import fitting
from gamesbook.halite.bots.rule.bot import rule_agent
from gamesbook.halite.bots.rule.settings import PARTS
from gamesbook.halite.bots.starters import greedy_agent, random_agent
from gamesbook.halite.engine.board import EPISODE_STEPS
from gamesbook.halite.engine.state import State
from gamesbook.halite.imitation import agreement
from gamesbook.halite.imitation.bots import OVERRIDES_ONLY, Hybrid, PureNetwork, imitation_agent
from gamesbook.halite.imitation.lessons import read_lessons, split
from gamesbook.halite.imitation.recipes import BLOCKS, Recipe
from gamesbook.halite.imitation.training import learn, require_torch
from gamesbook.halite.replays.reading import read_replay
from gamesbook.halite.replays.stats import statistics
from gamesbook.halite.selfplay import PRACTISED, PUPIL, REFINED, STYLES, Player, exams
from gamesbook.halite.selfplay.player import selfplay_agent
from gamesbook.stored import Result

CHAMPION_VARIABLE = "GAMESBOOK_CHAMPION"  # the folder of the champion's games
WINNERS_VARIABLE = "GAMESBOOK_WINNERS"  # a folder of three agents
PYTHON_VARIABLE = "GAMESBOOK_WINNERS_PYTHON"  # the interpreter that runs them
_PARTS_OFF = (0, 2, 4, 5)  # in the four seats of a game
OPENING = 40  # steps
COURSE_STEPS = [*range(0, EPISODE_STEPS, 10), EPISODE_STEPS - 1]
_COLUMNS = ["halite", "ships", "empty_ships", "yards", "cargo", "mined", "kills", "losses"]


def entrants() -> dict[str, Bot]:
    """Return the bots of the book's league, by name."""
    return {
        "Hybrid": imitation_agent(),
        "Pure network": imitation_agent(pure=True),
        "Rule bot": rule_agent(),
        "No hunting": rule_agent(without=["hunting"]),
        "No lookahead": rule_agent(without=["lookahead", "escorts"]),
        "Miner": miner_agent(),
        "Greedy": greedy_agent(),
        "Random": random_agent(),
        "Practised network": selfplay_agent(PRACTISED),
        "Refined network": selfplay_agent(REFINED),
    }


def against_miners(checkpoints: Path | None = None) -> Result:
    """Play the rule bot against three miners, with the seats rotated."""
    games, seed = 100, 1
    schedule = [fixture(game, seed, range(4)) for game in range(games)]
    bots = [rule_agent(), *[miner_agent()] * 3]
    table = _play(schedule, bots, ["Rule bot", *["Miner"] * 3], checkpoints, "miners")
    return table, {"games": games, "seed": seed}


def rated_league(checkpoints: Path | None = None) -> Result:
    """Rate the `entrants`. The ratings follow from the stored results."""
    games, seed = 360, 2
    outcome = league(entrants(), games, seed, checkpoint=_file(checkpoints, "league"))
    return outcome.results, {"games": games, "seed": seed}


def playoff(checkpoints: Path | None = None) -> Result:
    """Seat the four bots that the league cannot order at one table, and go through all their seatings."""
    games, seed, names = 600, 13, ["Hybrid", "Rule bot", "Practised network", "No hunting"]
    circles = [(0, *others) for others in permutations(range(1, 4))]  # `fixture` turns each
    schedule, bots = [fixture(game, seed, circles[game // 4 % 6]) for game in range(games)], entrants()
    table = _play(schedule, [bots[name] for name in names], names, checkpoints, "playoff")
    return table, {"games": games, "seed": seed}


def parts_design(games: int, seed: int) -> list[list[str]]:
    """Return the parts that each seat of each game lacks. They are dealt like cards, so that all get equal turns."""
    rng, design = np.random.default_rng(seed), []
    deck: list[str] = []
    for _ in range(games):
        # `fixture` moves the entrants on by a seat each game, so every seat has each handicap equally often.
        for size in _PARTS_OFF:
            if len(deck) < size:
                deck += [part for part in rng.permutation(list(PARTS)).tolist() if part not in deck]
            design.append(sorted(deck[:size]))
            del deck[:size]
    return design


def parts(checkpoints: Path | None = None) -> Result:
    """Play games between four rule bots that each lack some parts. A seat's name lists them."""
    games, seed = 160, 3
    design = parts_design(games, seed)
    schedule = [fixture(game, seed, range(4 * game, 4 * game + 4)) for game in range(games)]
    bots, names = [rule_agent(off) for off in design], [", ".join(off) for off in design]
    return _play(schedule, bots, names, checkpoints, "parts"), {"games": games, "seed": seed}


def course() -> Result:
    """Average the statistics of the champion and his opponents, and of each bot among copies of itself on his maps."""
    every = 20
    files = champion_files()[::every]
    tables = run_jobs(_retrace, files, rule_agent(), description="Playing", n_jobs=None)
    return average(tables), {"games": len(files), "every": every}


def _retrace(file: Path, rule_bot: Bot) -> pd.DataFrame:
    game = read_replay(file)
    names = ["Champion" if seat == game.champion else "His opponents" for seat in range(len(game.names))]
    real = statistics(replace(game, names=names)).sort_values("name", kind="stable")
    bots = {"Rule bot": rule_bot, "Miner": miner_agent()}
    own = [play([bot] * len(names), start=game[0], names=[name] * len(names)) for name, bot in bots.items()]
    return pd.concat([real, *map(statistics, own)])


def duel(checkpoints: Path | None = None) -> Result:
    """Play two hybrids against two rule bots, with the seats rotated."""
    games, seed, names = 240, 7, ["Hybrid", "Hybrid", "Rule bot", "Rule bot"]
    schedule, bots = [fixture(game, seed, range(4)) for game in range(games)], entrants()
    table = _play(schedule, [bots[name] for name in names], names, checkpoints, "duel")
    return table, {"games": games, "seed": seed}


def winners(checkpoints: Path | None = None) -> Result:
    """Seat the hybrid, and then the rule bot, among three programs of 2020, on real maps that trained no network."""
    return _among_winners(["Hybrid", "Rule bot"], 100, checkpoints, "winners")


def refined_among_winners(checkpoints: Path | None = None) -> Result:
    """Do the same with the refined network, on the first of those maps."""
    return _among_winners(["Refined network"], 48, checkpoints, "winners-refined")


def _among_winners(own: list[str], count: int, checkpoints: Path | None, label: str) -> Result:
    programs = winning_programs()
    games = split(read_lessons(champion_files()[0].parent))
    unseen = [*games.test, *games.validation][:count]
    maps = {int(lesson.name.partition(".")[0]): lesson.start for lesson in unseen}  # by Kaggle's episode
    bots: list[Agent] = [*map(entrants().__getitem__, own), *programs.values()]
    schedule = rivals.schedule(list(maps), len(own))
    table = _play(schedule, bots, [*own, *programs], checkpoints, label, rivals.audit, maps)
    return table, {
        "maps": len(maps),
        "programs": {name: fingerprint(each) for name, each in programs.items()},
    }


def likeness() -> Result:
    """Count the champion's recorded moves that each program of 2020 repeats, in the first steps of his last games."""
    games, steps, programs, rows = 5, 150, winning_programs(), []
    for file in progress(champion_files()[-games:], "Replaying"):
        game = read_replay(file)
        assert game.champion is not None
        for name, program in programs.items():
            same, moves = rivals.repeated_moves(program, game, game.champion, steps)
            rows.append({"episode": file.name.partition(".")[0], "name": name, "same": same, "moves": moves})
    return pd.DataFrame(rows), {"games": games, "steps": steps}


def winning_programs() -> dict[str, Submission]:
    """Return the three programs of 2020, by name, or raise ValueError."""
    if not (folder := os.environ.get(WINNERS_VARIABLE)):
        raise ValueError(
            f"This experiment needs programs that gamesbook does not include. Set {WINNERS_VARIABLE} to a folder of "
            f"three agents, and {PYTHON_VARIABLE} to the Python that runs them. docs/halite.md lists them."
        )
    return rivals.from_folder(Path(folder).expanduser(), os.environ.get(PYTHON_VARIABLE))


def champion_program() -> Submission:
    """Return the one of the `winning_programs` whose name begins with "1st", or raise ValueError."""
    found = [program for name, program in winning_programs().items() if name.startswith("1st")]
    if len(found) != 1:
        raise ValueError(
            f'In {WINNERS_VARIABLE}, give the champion\'s agent, and no other, a name that begins "1st".'
        )
    return found[0]


def error_rates() -> Result:
    """Simulate comparisons whose true share is known."""
    runs, games, seed = 2000, 400, 8
    cases = [(kind, share) for kind in trials.KINDS for share in (0.5, 0.55, 0.6)] + [("independent", 0.7)]
    rows = [
        {"scores": kind, "share": share, **trials.simulate(kind, share, runs, games, seed)}
        for kind, share in progress(cases, "Simulating")
    ]
    return pd.DataFrame(rows), {"runs": runs, "games": games, "seed": seed}


def pairing(checkpoints: Path | None = None) -> Result:
    """Play a fixed number of pairs between the miner and a changed one, to measure what pairing saves."""
    count, seed, rows = 60, 9, []
    schedule = [game for number in range(count) for game in pairs.pair(number, seed, 1)]
    for change, rival in {"late": Miner(harvest=70), "throughout": Miner(stickiness=1.4)}.items():
        bots, names = [rival, Miner(), Miner()], ["changed", "original", "opponent"]
        scores = pairs.game_scores(_play(schedule, bots, names, checkpoints, f"pairing-{change}"))
        saved = trials.saving(scores, np.random.default_rng(seed))
        rows.append({"change": change, "share": scores.mean(), **saved, "scores": scores.tolist()})
    return pd.DataFrame(rows), {"pairs": count, "seed": seed}


def contest() -> Result:
    """Seat the network with more and more rules beside the rule bot. Each row has a seat's statistics by step."""
    games, seed = 40, 6
    schedule = [fixture(game, seed, range(4)) for game in range(games)]
    tables = run_jobs(contest_game, schedule, contestants(), description="Playing", n_jobs=None)
    rows = pd.concat(tables)
    ends = rows[rows["step"] == rows.groupby("game")["step"].transform("max")]
    course = average(tables).to_dict("list")
    return ends.drop(columns="step"), {"games": games, "seed": seed, "course": course}


def contestants() -> dict[str, Bot]:
    """Return the four bots of the `contest`, by name."""
    bots = entrants()
    guarded = Hybrid(settings=OVERRIDES_ONLY)
    return {
        "Rule bot": bots["Rule bot"],
        "Pure network": bots["Pure network"],
        "With overrides": guarded,
        "Hybrid": bots["Hybrid"],
    }


def contest_game(game: Fixture, bots: dict[str, Bot]) -> pd.DataFrame:
    """Return the statistics of one game of the `contest`, with each seat's place and its bank after the `OPENING`."""
    names = [list(bots)[entrant] for entrant in game.entrants]
    replay = exams.faultless_game(bots, names, game.seed)
    table = statistics(replay)
    seats, opening = table["seat"], replay.banks[OPENING]
    return table.assign(
        game=game.game, seed=game.seed, place=np.take(replay.places, seats), opening=opening[seats]
    )


def styles() -> Result:
    """Seat the imitator, and the pupil in each style, beside three rule bots. One style also meets miners."""
    games, seed, bots = 24, 11, {"imitator": imitation_agent(pure=True)}
    bots |= {style: selfplay_agent(PUPIL, style=style) for style in STYLES}
    tables = [exams.beside(bot, rule_agent(), games, seed).assign(style=name) for name, bot in bots.items()]
    tables.append(
        exams.beside(bots["teacher"], miner_agent(), games, seed).assign(style="teacher, with miners")
    )
    return pd.concat(tables), {"games": games, "seed": seed, "player": repr(Player(PUPIL))}


def famine() -> Result:
    """Let the imitator open beside three rule bots, and then hand its fleet to each of several captains."""
    games, seed, (start, end) = 24, 14, exams.MIDDLE
    captains: dict[str, Agent] = {
        "imitator": imitation_agent(pure=True),
        "misled imitator": PureNetwork(policy=starving.Misled(start)),
        "nudged imitator": PureNetwork(policy=starving.Nudged(start)),
        "champion": champion_program(),
        "rule bot": rule_agent(),
    }
    schedule = [fixture(game, seed, range(4)) for game in range(games)]
    tables = run_jobs(relieve, schedule, captains, description="Playing", n_jobs=None)
    design = {"games": games, "seed": seed, "start": start, "end": end}
    return pd.concat(tables), design | {"program": fingerprint(captains["champion"])}


def relieve(game: Fixture, captains: dict[str, Agent]) -> pd.DataFrame:
    """Return a row for each of the `captains` of one game of the `famine`, with what the others mined on average."""
    seat, tables = game.entrants.index(0), []
    lineups = {name: [rule_agent() if k else each for k in game.entrants] for name, each in captains.items()}
    opening = play(lineups["imitator"], game.seed)
    for name, lineup in lineups.items():
        table = starving.take_over(opening, lineup, *exams.MIDDLE)
        others = round(table["mined"].drop(seat).mean())
        tables.append(table.loc[[seat]].assign(others=others, captain=name, game=game.game, seed=game.seed))
    return pd.concat(tables)


def roles() -> Result:
    """Count how often the champion and the imitator tell an empty ship to mine, in his test games and in its own."""
    games, seed, (start, end), champion = 12, 14, exams.MIDDLE, champion_program()
    tables = {}
    for number, lesson in enumerate(
        progress(split(read_lessons(champion_files()[0].parent)).test, "Testing")
    ):
        game = lesson.replay()
        taught = [game.orders(step) for step in range(min(end, len(game) - 1))]
        tables["his", number] = starving.chances_to_mine(game, lesson.seat, taught, start)
    for number in progress(range(games), "Playing"):
        game = play([imitation_agent(pure=True), *[rule_agent()] * 3], fixture(number, seed, range(4)).seed)
        tables["its", number] = starving.chances_to_mine(
            game, 0, rivals.opinions(champion, game, 0, end), start
        )
    ships = pd.concat(tables, names=["whose", "game"]).assign(chances=1)
    counts = ships.groupby(["whose", "game", "loaded"]).sum().reset_index()
    design = {"seed": seed, "start": start, "end": end, "rich": starving.RICH, "lately": starving.LATELY}
    return counts, design | {"program": fingerprint(champion)}


def self_taught(refined: bool = False) -> Result:
    """Seat the network that learnt by self-play, or the `refined` one, beside three rule bots and three hybrids."""
    model = REFINED if refined else PRACTISED
    games, seed, bots = {"Rule bot": 200, "Hybrid": 40}, 12, entrants()
    tables = [
        exams.beside(selfplay_agent(model), bots[name], count, seed).assign(opponent=name)
        for name, count in games.items()
    ]
    return pd.concat(tables), {"games": games, "seed": seed, "player": repr(Player(model))}


def blocks(checkpoints: Path | None = None) -> Result:
    """Train with each kind of block for about the same time. On one core the two take equally long for a board."""
    require_torch()
    games, curves = split(read_lessons(champion_files()[0].parent)), []
    for block in BLOCKS:
        with TemporaryDirectory() as spare:
            recipe = Recipe(boards=19_200, block=block, batch=64)
            trainer = learn(games, (checkpoints or Path(spare)) / f"halite-{block}", recipe, "cpu")
        weights = sum(layer.numel() for layer in trainer.network.parameters())
        curves.append(pd.DataFrame(trainer.curve).assign(block=block, weights=weights))
    return pd.concat(curves), {"boards": recipe.boards, "batch": recipe.batch, "seed": recipe.seed}


def rule_agreement() -> Result:
    """Count how often the rule bot would have moved as the champion did, in the network's test games."""
    games = split(read_lessons(champion_files()[0].parent)).test
    return agreement.tally(games, agreement.by_bot(rule_agent(), "Rule bot")), {"games": len(games)}


def average(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Return the mean of some games' statistics for each name, at the `COURSE_STEPS`."""
    rows = pd.concat(tables)
    means = rows[rows["step"].isin(COURSE_STEPS)].groupby(["name", "step"], sort=False)[_COLUMNS].mean()
    return means.round(2).reset_index()


def champion_files() -> list[Path]:
    """Return the files of the champion's games, or raise ValueError."""
    folder = os.environ.get(CHAMPION_VARIABLE)
    files = sorted(Path(folder).expanduser().glob("*.xz")) if folder else []
    if not files:
        raise ValueError(
            f"This experiment needs the champion's games, which gamesbook does not include. Set {CHAMPION_VARIABLE} "
            f"to the folder of their .xz files{f'; {folder} holds none' if folder else ''}."
        )
    return files


def fitted(model: str, every: int) -> Result:
    """Fit one of the rule bot's models, on one in `every` of the champion's games."""
    table, figures = getattr(fitting, f"fit_{model}")(champion_files()[::every])
    return table, {"every": every, **figures}


def _file(checkpoints: Path | None, name: str) -> Path | None:
    return checkpoints and checkpoints / f"halite-{name}.jsonl"


def _play(
    schedule: Sequence[Fixture],
    bots: Sequence[Agent],
    names: Sequence[str],
    checkpoints: Path | None,
    name: str,
    audit: Auditor | None = None,
    maps: Mapping[int, State] | None = None,
) -> pd.DataFrame:
    """Play a `schedule`, from where its checkpoint left off. What an `audit` finds joins the columns."""
    settings = {"first": schedule[0].seed, "bots": [fingerprint(bot) for bot in bots]}
    saved = Games(_file(checkpoints, name), settings, bots)
    results = saved.recall(schedule)
    with Supervisor() as supervisor:
        fresh = play_fixtures(schedule[len(results) :], bots, KAGGLE, supervisor, None, audit, maps)
        results += map(saved.append, progress(fresh, "Playing", len(schedule) - len(results)))
    accounts = pd.DataFrame([account for result in results for account in result.accounts])
    return tabulate(results, names).join(accounts)
