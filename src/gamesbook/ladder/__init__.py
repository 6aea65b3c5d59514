"""Skill ladders: how many levels of play a small game has, measured by UCT and checked by an exact solver.

`game` returns a built-in game, and `Game` makes one from two functions, with help from `gamesbook.ladder.bits`.
A move is followed by `NEXT`, `AGAIN`, `WIN`, `DRAW` or `LOSS`. The figures are in `gamesbook.ladder.plots`.
"""

from gamesbook._core import aliases
from gamesbook.ladder import bits
from gamesbook.ladder.counting import Survey, perft, survey
from gamesbook.ladder.games import GAMES, game
from gamesbook.ladder.ladders import Ladder, build, outcome_chain
from gamesbook.ladder.rules import AGAIN, DRAW, LOSS, NEXT, WIN, Game
from gamesbook.ladder.solver import Solution, solve
from gamesbook.ladder.uct import Search, search

__all__ = [
    "AGAIN",
    "DRAW",
    "GAMES",
    "LOSS",
    "NEXT",
    "WIN",
    "Game",
    "Ladder",
    "Search",
    "Solution",
    "Survey",
    "bits",
    "build",
    "game",
    "outcome_chain",
    "perft",
    "search",
    "solve",
    "survey",
]

aliases.serve(__name__)
