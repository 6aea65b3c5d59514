"""The long experiments of "Which small game is deepest?". ``gamesbook experiment`` stores them in data/.

Each saves its progress in a folder of checkpoints, and resumes from there.
"""

import re
from collections.abc import Callable
from dataclasses import asdict, dataclass
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from gamesbook import ladder
from gamesbook._core.jobs import progress
from gamesbook.ladder.checkpoints import Job
from gamesbook.ladder.uct import EXPLORATION
from gamesbook.stored import Result

Row = dict[str, Any]
SEED = 0


@dataclass(frozen=True)
class Entry:
    """A game with its budgets, in iterations a move: for its ladder, and for near-perfect play if it is solved."""

    key: str
    options: dict[str, Any]
    budget: int
    perfect_budget: int | None

    @property
    def game(self) -> ladder.Game:
        """The game."""
        return ladder.game(self.key, **self.options)

    @property
    def cells(self) -> int:
        """The places on its board: squares, hexagons, edges or pits."""
        rows, columns = self.options.get("size", 3), self.options.get("size", self.options.get("width", 3))
        return _CELLS.get(self.key, int(rows * columns))


_CELLS = {"dao": 16, "dodo": 19, "dots_and_boxes": 12, "sim": 15}
_CELLS |= {"connect_four": 42, "othello": 36, "mancala": 14, "pig": 0}
_WIDTHS = {3: 5000, 4: 5000, 5: 20_000, 6: 40_000}
_KOMIS = {0.5: 5000, 4.5: 10_000, 7.5: 80_000, 8.5: 80_000, 9: 160_000, 9.5: 5000}
ENTRIES = [
    Entry("tic_tac_toe", {}, 5000, 2**17),
    Entry("hexapawn", {}, 2000, 2**17),
    *(Entry("breakthrough", {"width": width}, budget, 2**17) for width, budget in _WIDTHS.items()),
    Entry("hex", {"size": 3}, 5000, 2**17),
    Entry("hex", {"size": 3, "swap": True}, 10_000, 2**17),
    Entry("hex", {"size": 4}, 10_000, 2**17),
    Entry("hex", {"size": 4, "swap": True}, 10_000, 2**17),
    Entry("hex", {"size": 5}, 50_000, None),
    Entry("hex", {"size": 5, "swap": True}, 504_500, None),
    Entry("achi", {}, 5000, 2**17),
    Entry("three_mens_morris", {}, 10_000, 2**17),
    *(Entry("go", {"komi": komi}, budget, 2**17) for komi, budget in _KOMIS.items()),
    Entry("one_eye_go", {}, 3000, 2**17),
    Entry("dao", {}, 10_000, 2**17),
    Entry("dots_and_boxes", {}, 113_000, 2**17),
    Entry("tic_tac_chess", {}, 3000, 2**17),
    Entry("sim", {}, 10_000, 2**17),
    Entry("tak", {}, 3500, None),
    Entry("twenty_seven", {}, 12_600, None),
    Entry("traffic_lights", {"width": 3}, 241_700, 2**17),
    Entry("traffic_lights", {"width": 4}, 471_900, 2**17),
    Entry("proteus", {}, 18_600, None),
    Entry("martian_tic_tac_toe", {}, 9500, 2**15),
    Entry("dodo", {}, 4000, 2**15),
    Entry("connect_four", {}, 4000, None),
    Entry("othello", {}, 3000, None),
    Entry("mancala", {}, 3000, None),
    Entry("pig", {}, 500, None),
]


def ladders(checkpoints: Path) -> Result:
    """Climb each game's ladder by sequential matches, and play its outcome chain."""
    rows = [climb(entry, checkpoints) for entry in progress(ENTRIES, "Ladders")]
    return pd.DataFrame(rows), {"seed": SEED, "sequential": True, "exploration": EXPLORATION}


def climb(entry: Entry, checkpoints: Path) -> Row:
    """Return one row of `ladders`."""
    game = entry.game
    file = _file(checkpoints, game.name)
    result = ladder.build(game, SEED, entry.budget, exploration=EXPLORATION, sequential=True, checkpoint=file)
    chain = [
        _remembered(
            checkpoints, game, _self_play, key=entry.key, options=entry.options, iterations=iterations
        )
        for iterations in result.levels["iterations"].tolist()
        if iterations != result.self_play["iterations"]
    ]
    won = result.levels.iloc[1:][["iterations", "match", "wins", "draws", "losses"]].astype(int)
    return {
        "game": game.name,
        "key": entry.key,
        "options": entry.options,
        "cells": entry.cells,
        "budget": entry.budget,
        **_summary(result),
        **asdict(ladder.survey(game, seed=SEED)),
        "promotions": won.to_dict("records"),
        "chain": [*chain, result.self_play.to_dict()],
    }


def _self_play(key: str, options: dict[str, Any], iterations: int, seed: int, exploration: float) -> Row:
    game, games = ladder.game(key, **options), 1000 if iterations <= 100 else 200
    shares = ladder.outcome_chain(game, [iterations], seed, games=games, exploration=exploration).iloc[0]
    return {
        "iterations": iterations,
        "games": games,
        **dict(zip(map(str, shares.index), shares, strict=True)),
    }


def solutions(checkpoints: Path) -> Result:
    """Solve each game that is small enough, and find the iterations that UCT needs to play it nearly perfectly."""
    solvable = [entry for entry in ENTRIES if entry.perfect_budget]
    rows = [solve(entry, checkpoints) for entry in progress(solvable, "Solving")]
    return pd.DataFrame(rows), {"seed": SEED, "exploration": EXPLORATION}


def solve(entry: Entry, checkpoints: Path) -> Row:
    """Return one row of `solutions`."""
    merged = {"merge_symmetries": True} if entry.key == "martian_tic_tac_toe" else {}
    return _remembered(
        checkpoints,
        entry.game,
        _solve,
        key=entry.key,
        options=entry.options | merged,
        iterations=entry.perfect_budget,
    )


def _solve(key: str, options: dict[str, Any], iterations: int, seed: int, exploration: float) -> Row:
    game = ladder.game(key, **options)
    solution = ladder.solve(game, max_states=100_000_000)
    best = solution.moves[solution.moves["value"] == solution.value]
    return {
        "game": game.name,
        "states": solution.states,
        "finished": solution.finished,
        "symmetries_merged": "merge_symmetries" in options,
        "value": solution.value,
        "plies": solution.plies or 0,
        "first_moves": len(solution.moves),
        "best_moves": best["label"].tolist(),
        "budget": iterations,
        "near_perfect": solution.near_perfect(iterations, seed, exploration=exploration) or 0,
    }


REPEATED = [
    Entry("tic_tac_toe", {}, 2000, None),
    Entry("breakthrough", {}, 2000, None),
    Entry("hex", {}, 1000, None),
    Entry("hex", {"swap": True}, 5000, None),
]
SEEDS, SEEDS_AT_OTHER_CONSTANTS = 10, 3
CONSTANTS = [EXPLORATION * factor for factor in (1 / 4, 1 / 2, 2, 4)]


def repeats(checkpoints: Path) -> Result:
    """Climb a few ladders again: with many seeds, by full and by sequential matches, and at other constants."""
    runs = [
        *product(REPEATED, range(SEEDS), [EXPLORATION], [False, True]),
        *product(REPEATED, range(SEEDS_AT_OTHER_CONSTANTS), CONSTANTS, [True]),
    ]
    return pd.DataFrame([repeat(*run, checkpoints) for run in progress(runs, "Ladders")]), {"seeds": SEEDS}


def repeat(entry: Entry, seed: int, exploration: float, sequential: bool, checkpoints: Path) -> Row:
    """Return one row of `repeats`."""
    game = entry.game
    file = _file(checkpoints / "repeats", f"{game.name} {seed} {exploration:.2f} {sequential}")
    result = ladder.build(
        game, seed, entry.budget, exploration=exploration, sequential=sequential, checkpoint=file
    )
    settings = {"budget": entry.budget, "seed": seed, "exploration": exploration, "sequential": sequential}
    return {"game": game.name, **settings, **_summary(result)}


def _summary(result: ladder.Ladder) -> Row:
    matches, last = result.matches, result.self_play
    effort = (matches["games"] * (matches["weak"] + matches["strong"])).sum() + 2 * last["games"] * last[
        "iterations"
    ]
    return {
        "levels": len(result.levels),
        "last_level": int(result.levels["iterations"].iloc[-1]),
        "converged": result.converged,
        "commonest": 1
        - int(last[["first_wins", "draws", "second_wins"]].argmax()),  # as a value, in self-play
        "games": int(matches["games"].sum() + last["games"]),
        "effort": int(effort),  # the two players' iterations a move, summed over the games
    }


def _file(folder: Path, name: str) -> Path:
    return folder / f"{re.sub(r'[^a-z0-9.]+', '-', name.lower())}.json"


def _remembered(folder: Path, game: ladder.Game, job: Callable[..., Row], **arguments: Any) -> Row:
    """Return ``job(**arguments)``, with the seed and the exploration constant, computed only once."""
    arguments |= {"seed": SEED, "exploration": EXPLORATION}
    return Job(folder, job.__name__.strip("_"), game, arguments).row(lambda: job(**arguments))
