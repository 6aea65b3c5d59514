"""What the Halite chapters share: their parameters, the game and league that those describe, and scenes from a game."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from gamesbook import halite, stored
from gamesbook.chapters.parameters import Converter, optional, text, whole
from gamesbook.halite.arena import checkpoints
from gamesbook.halite.arena.fixtures import MAX_GAMES
from gamesbook.halite.arena.leagues import rate
from gamesbook.halite.arena.seats import Agent, check_agent
from gamesbook.halite.bots.rule.bot import Plan, RuleBot
from gamesbook.halite.bots.rule.hunting import quadrant
from gamesbook.halite.engine.board import DISTANCE, MAX_EPISODE_STEPS, NEIGHBOURS, NOBODY
from gamesbook.halite.experiments import entrants
from gamesbook.halite.imitation import Policy

HUNT_TURNS = 4  # shown of a hunt
LIVE_GAMES = 48  # in a league with a reader's agents, unless `games` says otherwise


def agent_files(name: str, value: Any) -> list[str]:
    """Accept a .py file, a folder of them, or several of either, as a list or with commas between."""
    single = isinstance(value, os.PathLike) or (isinstance(value, str) and os.path.exists(value))  # noqa: PTH110
    if single or isinstance(value, list | tuple):
        items = [value] if single else value
    else:
        items = [item.strip(" '\"") for item in text(name, value).strip("[] ").split(",")]
    files: list[Path] = []
    for item in items:
        path = Path(text(name, item)).expanduser()
        files += sorted(path.glob("*.py")) if os.path.isdir(path) else [path]  # noqa: PTH112
    if not files:
        raise ValueError(f"{name} {value!r} holds no .py file. Give an agent's file, or a folder of them.")
    for file in files:
        check_agent(file)
    return [str(file) for file in files]


PARAMETERS: dict[str, Converter] = {
    "agents": optional(agent_files),
    "replay": optional(text),
    "model": optional(text),
    "seat": whole(0, 3),
    "step": optional(whole(0, MAX_EPISODE_STEPS)),
    "games": optional(whole(1, MAX_GAMES)),
    "checkpoint": optional(text),
    "seed": whole(0),
}


def preflight(settings: Mapping[str, Any]) -> None:
    """Read the reader's replay and model, and check what depends on them, so that mistakes cost no kernel."""
    if settings.get("model") is not None:
        load_policy(settings["model"])
    if settings["replay"] is not None:
        game = halite.read_replay(settings["replay"])
        if "seat" in settings:
            position(game, settings["seat"], settings["step"])
    elif "step" in settings and settings["step"] is not None:
        whole(0, halite.new_game().turns_left - 1)("step", settings["step"])


def own_agents(agents: Any) -> dict[str, Agent]:
    """Return the reader's agents by their files' names, numbered where those clash with each other or with a bot's."""
    named: dict[str, Agent] = {}
    for file in PARAMETERS["agents"]("agents", agents) or []:
        name, copies = Path(file).stem, 1
        while name in named or name in entrants():
            copies += 1
            name = f"{Path(file).stem} ({copies})"
        named[name] = file
    return named


def load_game(replay: Any, agents: Any, seed: Any) -> halite.Replay:
    """Return the reader's replay, or else a game of the rule bot against the first three of their agents."""
    if (path := PARAMETERS["replay"]("replay", replay)) is not None:
        return halite.read_replay(path)
    rule_bot, miner = halite.rule_agent(), halite.miner_agent()
    spare = [("Second rule bot", rule_bot), ("Miner", miner), ("Second miner", miner)]
    names, lineup = zip(("Rule bot", rule_bot), *[*own_agents(agents).items(), *spare][:3], strict=True)
    return halite.play(lineup, PARAMETERS["seed"]("seed", seed), names=names)


def load_policy(model: Any) -> Policy:
    """Return the reader's model, from its file or its folder, or else the shipped one."""
    return Policy(PARAMETERS["model"]("model", model))


def load_league(agents: Any, games: Any, seed: Any, checkpoint: Any) -> tuple[halite.League, bool]:
    """Return a league, and whether it was played just now. Without `agents` or `games` it is the stored one."""
    own, games = own_agents(agents), PARAMETERS["games"]("games", games)
    if not own and games is None:
        return rate(stored.load("halite-league")[0]), False
    seed, checkpoint = PARAMETERS["seed"]("seed", seed), PARAMETERS["checkpoint"]("checkpoint", checkpoint)
    # A league that was begun before a bot joined the book goes on without it.
    begun = checkpoint and checkpoints.roster(Path(checkpoint).expanduser())
    bots = {name: bot for name, bot in entrants().items() if not begun or name in begun}
    return halite.league({**bots, **own}, games or LIVE_GAMES, seed, checkpoint=checkpoint), True


def position(game: halite.Replay, seat: Any, step: Any) -> int:
    """Return `step`, or by default the one nearest to 105 at which `seat` has a good part of its largest fleet."""
    seat = whole(0, len(game.names) - 1)("seat", seat)
    fleets = np.array([len(state.ships(seat)) for state in game][:-1])
    if not fleets.any():
        raise ValueError(f"Seat {seat} never has a ship to move in this game. Choose another seat.")
    if PARAMETERS["step"]("step", step) is None:
        steps = np.flatnonzero(2 * fleets >= fleets.max())
        return int(steps[np.abs(steps - 105).argmin()])
    if not fleets[chosen := int(whole(0, len(fleets) - 1)("step", step))]:
        raise ValueError(f"Seat {seat} has no ship at step {chosen}. Choose another step or seat.")
    return chosen


def reasoning(game: halite.Replay, seat: int, step: int) -> Plan:
    """Return the rule bot's plan for `seat` at `step`, after it has watched the game up to there."""
    bot = RuleBot().seated(game[0], seat)
    return [bot.plan(game[turn]) for turn in range(step + 1)][-1]


def best_hunt(game: halite.Replay) -> tuple[int, int] | None:
    """Return the last step and the id of the prey that was sunk after the fullest encirclement, if any was."""
    best, found = (0, 0), None
    for step in range(HUNT_TURNS - 1, len(game) - 1):
        now, after, earlier = game[step], game[step + 1], game[step - HUNT_TURNS + 1]
        for cell in np.flatnonzero((now.cargo > 0) & ~np.isin(now.ship_id, after.ship_id)):
            move, ship = game.orders(step).moves[cell], now.ship_id[cell]
            if move == halite.Move.CONVERT or ship not in earlier.ship_id:
                continue
            killer = after.ship_owner[NEIGHBOURS[cell, move]]
            if killer not in (NOBODY, now.ship_owner[cell]):
                start = int((earlier.ship_id == ship).argmax())
                pack = (earlier.ship_owner == killer) & (earlier.cargo == 0) & (DISTANCE[start] <= 4)
                sides = {quadrant(start, hunter) for hunter in np.flatnonzero(pack).tolist()}
                score = 1 + len(sides), int(DISTANCE[start][pack].sum()) - 4 * int(pack.sum())
                if score > best:
                    best, found = score, (step, int(ship))
    return found


def meetings(league: halite.League, one: str, other: str) -> tuple[int, int]:
    """Return the games in which `one` finished ahead of `other`, and those in which either did."""
    places = league.results.groupby(["game", "name"])["place"].mean().unstack().reindex(columns=[one, other])
    ahead = int((places[one] < places[other]).sum())
    return ahead, ahead + int((places[one] > places[other]).sum())
