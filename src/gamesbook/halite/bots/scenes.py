"""Moments of a recorded game that show how the rule bot thinks."""

import numpy as np

from gamesbook.halite.bots.rule.bot import Plan, RuleBot
from gamesbook.halite.bots.rule.hunting import quadrant
from gamesbook.halite.engine.board import DISTANCE, NEIGHBOURS, NOBODY, Move
from gamesbook.halite.replays.replay import Replay

HUNT_TURNS = 4  # shown of a hunt


def reasoning(game: Replay, seat: int, step: int) -> Plan:
    """Return the rule bot's plan for `seat` at `step`, after it has watched the game up to there."""
    bot = RuleBot().seated(game[0], seat)
    return [bot.plan(game[turn]) for turn in range(step + 1)][-1]


def best_hunt(game: Replay) -> tuple[int, int] | None:
    """Return the last step and the id of the prey that was sunk after the fullest encirclement, if any was."""
    best, found = (0, 0), None
    for step in range(HUNT_TURNS - 1, len(game) - 1):
        now, after, earlier = game[step], game[step + 1], game[step - HUNT_TURNS + 1]
        for cell in np.flatnonzero((now.cargo > 0) & ~np.isin(now.ship_id, after.ship_id)):
            move, ship = game.orders(step).moves[cell], now.ship_id[cell]
            if move == Move.CONVERT or ship not in earlier.ship_id:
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
