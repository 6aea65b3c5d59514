"""Skill ladders: how many levels of play a small game has, measured by UCT and checked by an exact solver.

`game` returns a built-in game, and `Game` makes one from two functions, with help from `gamesbook.ladder.boards` and
`gamesbook.ladder.bits`. `review` answers a designer's questions about it, and `play` lets you try it.
A move is followed by `NEXT`, `AGAIN`, `WIN`, `DRAW` or `LOSS`. The figures are in `gamesbook.ladder.plots`.
"""

from gamesbook._core import aliases
from gamesbook.ladder import bits, boards
from gamesbook.ladder._engine.notices import SlowRulesWarning
from gamesbook.ladder.counting import Survey, perft, survey
from gamesbook.ladder.games import GAMES, game
from gamesbook.ladder.ladders import Ladder, build, outcome_chain
from gamesbook.ladder.openspiel import from_openspiel
from gamesbook.ladder.playing import play
from gamesbook.ladder.positions import Position, position
from gamesbook.ladder.practice import self_play
from gamesbook.ladder.reviews import Review, review
from gamesbook.ladder.rules import AGAIN, DRAW, LOSS, NEXT, WIN, Game
from gamesbook.ladder.shortest import shortest_win
from gamesbook.ladder.solver import Solution, TooLarge, solve
from gamesbook.ladder.uct import Search, search
from gamesbook.ladder.variants import differences

__all__ = [
    "AGAIN",
    "DRAW",
    "GAMES",
    "LOSS",
    "NEXT",
    "WIN",
    "Game",
    "Ladder",
    "Position",
    "Review",
    "Search",
    "SlowRulesWarning",
    "Solution",
    "Survey",
    "TooLarge",
    "bits",
    "boards",
    "build",
    "differences",
    "from_openspiel",
    "game",
    "outcome_chain",
    "perft",
    "play",
    "position",
    "review",
    "search",
    "self_play",
    "shortest_win",
    "solve",
    "survey",
]

aliases.serve(__name__)
