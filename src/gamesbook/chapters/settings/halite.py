"""The parameters of the Halite chapters, and the game and league that those describe."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from gamesbook import halite, stored
from gamesbook._core.checks import whole_number
from gamesbook.chapters.parameters import items, text, whole
from gamesbook.chapters.settings import Settings
from gamesbook.halite.arena import checkpoints
from gamesbook.halite.arena.fixtures import MAX_GAMES
from gamesbook.halite.arena.leagues import rate
from gamesbook.halite.arena.seats import Agent, check_agent
from gamesbook.halite.engine.board import MAX_EPISODE_STEPS
from gamesbook.halite.experiments import entrants
from gamesbook.halite.imitation import Policy

LIVE_GAMES = 48  # in a league with a reader's agents, unless `games` says otherwise


def _agent_files(name: str, value: Any) -> list[str]:
    """Accept a .py file, a folder of them, or several of either."""
    files: list[Path] = []
    for item in items(value, files=True):
        path = Path(text(name, item)).expanduser()
        files += sorted(path.glob("*.py")) if os.path.isdir(path) else [path]  # noqa: PTH112
    if not files:
        raise ValueError(f"{name} {value!r} holds no .py file. Give an agent's file, or a folder of them.")
    for file in files:
        check_agent(file)
    return [str(file) for file in files]


@dataclass(frozen=True, kw_only=True)
class HaliteSettings(Settings):
    """The parameters of the Halite chapters."""

    agents: Annotated[list[str] | None, _agent_files] = None
    replay: Annotated[str | None, text] = None
    model: Annotated[str | None, text] = None
    seat: Annotated[int, whole(0, 3)] = 0
    step: Annotated[int | None, whole(0, MAX_EPISODE_STEPS)] = None
    games: Annotated[int | None, whole(1, MAX_GAMES)] = None
    checkpoint: Annotated[str | None, text] = None
    seed: Annotated[int, whole(0)] = 0

    def check(self, chapters: Collection[str]) -> None:
        if self.model is not None:
            Policy(self.model)
        if self.replay is not None:
            game = self.load_game()
            if "halite/bot" in chapters or "halite/imitation" in chapters:
                self.position(game)
        elif self.step is not None:
            whole_number(self.step, "step", 0, halite.new_game().turns_left - 1)

    def own_agents(self) -> dict[str, Agent]:
        """Return the reader's agents by their files' names, numbered where those clash with each other or a bot's."""
        named: dict[str, Agent] = {}
        for file in self.agents or []:
            name, copies = Path(file).stem, 1
            while name in named or name in entrants():
                copies += 1
                name = f"{Path(file).stem} ({copies})"
            named[name] = file
        return named

    def load_game(self) -> halite.Replay:
        """Return the reader's replay, or else a game of the rule bot against the first three of their agents."""
        if self.replay is not None:
            return halite.read_replay(self.replay)
        rule_bot, miner = halite.rule_agent(), halite.miner_agent()
        spare = [("Second rule bot", rule_bot), ("Miner", miner), ("Second miner", miner)]
        names, lineup = zip(("Rule bot", rule_bot), *[*self.own_agents().items(), *spare][:3], strict=True)
        return halite.play(lineup, self.seed, names=names)

    def load_league(self) -> tuple[halite.League, bool]:
        """Return a league, and whether it was played just now. Without `agents` or `games` it is the stored one."""
        if not self.agents and self.games is None:
            return rate(stored.load("halite-league")[0]), False
        # A league that was begun before a bot joined the book goes on without it.
        begun = self.checkpoint and checkpoints.roster(Path(self.checkpoint).expanduser())
        bots = {name: bot for name, bot in entrants().items() if not begun or name in begun}
        players = {**bots, **self.own_agents()}
        return halite.league(players, self.games or LIVE_GAMES, self.seed, checkpoint=self.checkpoint), True

    def position(self, game: halite.Replay) -> int:
        """Return `step`, or by default the one nearest to 105 at which `seat` has a good part of its largest fleet."""
        seat = whole_number(self.seat, "seat", 0, len(game.names) - 1)
        fleets = np.array([len(state.ships(seat)) for state in game][:-1])
        if not fleets.any():
            raise ValueError(f"Seat {seat} never has a ship to move in this game. Choose another seat.")
        if self.step is None:
            steps = np.flatnonzero(2 * fleets >= fleets.max())
            return int(steps[np.abs(steps - 105).argmin()])
        if not fleets[whole_number(self.step, "step", 0, len(fleets) - 1)]:
            raise ValueError(f"Seat {seat} has no ship at step {self.step}. Choose another step or seat.")
        return self.step
