"""Halite IV: an engine that matches Kaggle's exactly, replays, bots and a rated league.

A cell is row x 21 + column, with row 0 on top. The figures are in `gamesbook.halite.plots`, the replay
player in `gamesbook.halite.viewer`, and the network and its training in `gamesbook.halite.imitation`.
"""

from gamesbook.halite.board import Move
from gamesbook.halite.bots.base import Bot
from gamesbook.halite.bots.imitators import imitation_agent
from gamesbook.halite.bots.miner import miner_agent
from gamesbook.halite.bots.rule.bot import rule_agent
from gamesbook.halite.bots.starters import greedy_agent, random_agent
from gamesbook.halite.fixtures import series
from gamesbook.halite.leagues import League, league
from gamesbook.halite.maps import new_game
from gamesbook.halite.playing import play
from gamesbook.halite.reading import read_replay
from gamesbook.halite.replays import Fault, Replay, resimulate
from gamesbook.halite.state import Orders, State
from gamesbook.halite.stats import statistics

__all__ = [
    "Bot",
    "Fault",
    "League",
    "Move",
    "Orders",
    "Replay",
    "State",
    "greedy_agent",
    "imitation_agent",
    "league",
    "miner_agent",
    "new_game",
    "play",
    "random_agent",
    "read_replay",
    "resimulate",
    "rule_agent",
    "series",
    "statistics",
]
