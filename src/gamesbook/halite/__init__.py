"""Halite IV: an engine that matches Kaggle's exactly, replays, bots and a rated league.

A cell is row x 21 + column, with row 0 on top. The figures are in `gamesbook.halite.plots`, the replay
player in `gamesbook.halite.viewer`, and the networks and their training in `gamesbook.halite.imitation` and
`gamesbook.halite.selfplay`.
"""

from gamesbook._core import aliases
from gamesbook.halite.arena.agents import Submission
from gamesbook.halite.arena.fixtures import series
from gamesbook.halite.arena.leagues import League, league
from gamesbook.halite.arena.pairs import Comparison, compare
from gamesbook.halite.arena.playing import play
from gamesbook.halite.bots.base import Bot
from gamesbook.halite.bots.miner import miner_agent
from gamesbook.halite.bots.rule.bot import rule_agent
from gamesbook.halite.bots.starters import greedy_agent, random_agent
from gamesbook.halite.engine.board import Move
from gamesbook.halite.engine.maps import new_game
from gamesbook.halite.engine.state import Orders, State
from gamesbook.halite.imitation.bots import imitation_agent
from gamesbook.halite.replays.postmortem import economy, losses
from gamesbook.halite.replays.reading import read_replay
from gamesbook.halite.replays.replay import Fault, Replay, resimulate
from gamesbook.halite.replays.stats import statistics
from gamesbook.halite.selfplay.player import selfplay_agent

__all__ = [
    "Bot",
    "Comparison",
    "Fault",
    "League",
    "Move",
    "Orders",
    "Replay",
    "State",
    "Submission",
    "compare",
    "economy",
    "greedy_agent",
    "imitation_agent",
    "league",
    "losses",
    "miner_agent",
    "new_game",
    "play",
    "random_agent",
    "read_replay",
    "resimulate",
    "rule_agent",
    "selfplay_agent",
    "series",
    "statistics",
]

aliases.serve(__name__)
