"""The parameters of the Halite chapters, and the game and league that those describe."""

import os
import re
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
from gamesbook.halite.arena.agents import MAIN, Agent, Submission, agent_names, numbered, source_files
from gamesbook.halite.arena.fixtures import MAX_GAMES
from gamesbook.halite.arena.leagues import rate
from gamesbook.halite.engine.board import MAX_EPISODE_STEPS
from gamesbook.halite.experiments import entrants
from gamesbook.halite.imitation import Policy
from gamesbook.halite.selfplay import Player

LIVE_GAMES = 48  # in a league with a reader's agents, unless `games` says otherwise


def submission(spec: str, python: str | None = None) -> Submission:
    """Return the agent written as ``PATH``, which runs under `python`, or as ``PATH@PYTHON``."""
    ends = [len(spec), *(sign.start() for sign in re.finditer("(?<=.)@", spec))]  # a path may hold an @ too
    end = next((end for end in ends if os.path.exists(Path(spec[:end]).expanduser())), len(spec))  # noqa: PTH110
    return Submission(spec[:end], spec[end + 1 :] or python)


def _files_in(spec: str) -> list[str]:
    """Return the .py files of a folder, or else `spec` alone."""
    return [str(file) for file in sorted(Path(spec).glob("*.py"))] if os.path.isdir(spec) else [spec]  # noqa: PTH112


def _agent_files(name: str, value: Any) -> list[str]:
    """Accept agents, or folders of them. A folder is one agent if its main.py is alone or imports from it."""
    specs: list[str] = []
    for item in items(value, files=True):
        spec = str(Path(text(name, item)).expanduser())
        files, main = _files_in(spec), Path(spec, MAIN)
        is_one = str(main) in files and (len(files) == 1 or len(source_files(main)) > 1)
        specs += [spec] if is_one else files
    if not specs:
        raise ValueError(f"{name} {value!r} holds no .py file. Give an agent's file, or a folder of them.")
    for spec in specs:
        submission(spec)
    return specs


@dataclass(frozen=True, kw_only=True)
class HaliteSettings(Settings):
    """The parameters of the Halite chapters."""

    agents: Annotated[list[str] | None, _agent_files] = None
    replay: Annotated[str | None, text] = None
    model: Annotated[str | None, text] = None
    player: Annotated[str | None, text] = None
    seat: Annotated[int, whole(0, 3)] = 0
    step: Annotated[int | None, whole(0, MAX_EPISODE_STEPS)] = None
    games: Annotated[int | None, whole(1, MAX_GAMES)] = None
    checkpoint: Annotated[str | None, text] = None
    seed: Annotated[int, whole(0)] = 0

    def check(self, chapters: Collection[str]) -> None:
        if self.model is not None:
            Policy(self.model)
        if self.player is not None:
            Player(self.player)
        if self.replay is not None:
            game = self.load_game()
            if "halite/bot" in chapters or "halite/imitation" in chapters:
                self.position(game)
        elif self.step is not None:
            whole_number(self.step, "step", 0, halite.new_game().turns_left - 1)

    def own_agents(self) -> dict[str, Agent]:
        """Return the reader's agents by their files' names, numbered where those clash with each other or a bot's."""
        specs, bots = self.agents or [], list(entrants())
        agents = [submission(spec) for spec in specs]
        names = numbered([*bots, *agent_names(agents)])[len(bots) :]
        # A league that began when each file was an agent, named by its stem alone, goes on so.
        files = [file for spec in specs for file in _files_in(spec)]
        stems = numbered([*bots, *(Path(file).stem for file in files)])[len(bots) :]
        if (begun := self._roster()) and set(stems) <= set(begun):
            agents, names, specs = [submission(file) for file in files], stems, files
        return {
            name: agent if agent.python else spec
            for name, agent, spec in zip(names, agents, specs, strict=True)
        }

    def _roster(self) -> list[str] | None:
        """Return the agents of the league in `checkpoint`, if it has begun."""
        return checkpoints.roster(Path(self.checkpoint).expanduser()) if self.checkpoint else None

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
        begun, own = self._roster(), self.own_agents()
        bots = {name: bot for name, bot in entrants().items() if not begun or name in begun}
        games = self.games or LIVE_GAMES
        return halite.league(
            {**bots, **own}, games, self.seed, checkpoint=self.checkpoint, favour=list(own)
        ), True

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
