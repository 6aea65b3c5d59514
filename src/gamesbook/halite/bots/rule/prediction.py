"""Where each ship will go next: a logit over its five moves, fitted on real games and adapted to each opponent."""

import numpy as np

from gamesbook._native.caching import jit
from gamesbook.halite.bots.rule.models import DECIMALS
from gamesbook.halite.bots.rule.view import STEPS, View
from gamesbook.halite.engine.board import CELLS, NEIGHBOURS, NOBODY, Floats, Ints

FEATURES = (
    "stays",
    "stays loaded x richness",
    "stays empty x richness",
    "stays empty and would mine",
    "moves x richness",
    "repeats a move",
    "stays again",
    "within reach of a lighter ship",
    "onto a lighter ship",
    "lighter ships two steps off",
    "within reach of an equal ship",
    "onto an equal ship",
    "within reach of a heavier ship",
    "onto a heavier ship",
    "heavier ships two steps off",
    "onto a friend",
    "onto an enemy yard",
    "homeward loaded",
    "homeward x cargo",
    "homeward when chased",
    "stays on its yard with an enemy near",
)
_WIDTH = len(FEATURES)
_LEARNING_RATE = 0.01
UNSEEN = -1


class Predictor:
    """Follows a game. After `observe`, `chances` holds the probabilities [ship afloat, move] for this turn."""

    def __init__(self, weights: Floats, players: int, learning_rate: float = _LEARNING_RATE) -> None:
        self.weights, self.learning_rate = np.tile(weights, (players, 1)), learning_rate
        self.features, self.chances = np.zeros((0, 5, _WIDTH)), np.zeros((0, 5))
        self.made: Ints = np.zeros(0, np.int64)  # the move of each ship of the turn before, or UNSEEN
        self._before: View | None = None

    def observe(self, view: View) -> None:
        """Learn from the moves that led to `view`, and predict the next."""
        state, last = view.state, np.full(CELLS, UNSEEN)
        if before := self._before:
            self.made = _moves_made(before.afloat, before.state.ship_id, state.ship_id, last)
            _learn(self.weights, before.owners, self.features, self.chances, self.made, self.learning_rate)
        self.features = _describe(
            view.afloat,
            view.owners,
            view.loads,
            last,
            state.halite,
            state.ship_owner,
            state.yard_owner,
            view.homes,
        )
        self.chances, self._before = _softmax(self.weights, view.owners, self.features).round(DECIMALS), view


@jit
def _moves_made(cells: Ints, ids_before: Ints, ids_now: Ints, last: Ints) -> Ints:
    """Return the move of the ship that was on each of `cells`, and write it in `last` at the ship's new cell."""
    made = np.full(len(cells), UNSEEN)
    for i in range(len(cells)):
        for move in range(5):
            if ids_now[NEIGHBOURS[cells[i], move]] == ids_before[cells[i]]:
                made[i] = last[NEIGHBOURS[cells[i], move]] = move
    return made


@jit
def _learn(weights: Floats, owners: Ints, features: Floats, chances: Floats, made: Ints, rate: float) -> None:
    """Take a step up the likelihood of the moves `made`, in each seat's own weights."""
    for i in range(len(made)):
        if made[i] != UNSEEN:
            for move in range(5):
                surprise = (move == made[i]) - chances[i, move]
                for k in range(_WIDTH):
                    weights[owners[i], k] += rate * surprise * features[i, move, k]


@jit
def _softmax(weights: Floats, owners: Ints, features: Floats) -> Floats:
    chances = np.zeros((len(owners), 5))
    for i in range(len(owners)):
        total = 0.0
        for move in range(5):
            score = 0.0
            for k in range(_WIDTH):
                score += weights[owners[i], k] * features[i, move, k]
            chances[i, move] = np.exp(min(max(score, -50.0), 50.0))
            total += chances[i, move]
        for move in range(5):
            chances[i, move] /= total
    return chances


@jit
def _describe(
    cells: Ints,
    owners: Ints,
    loads: Ints,
    last: Ints,
    halite: Floats,
    ship_owner: Ints,
    yard_owner: Ints,
    homes: Ints,
) -> Floats:
    """Return the `FEATURES` of each move, as [ship, move, feature]."""
    x = np.zeros((len(cells), 5, _WIDTH))
    for i in range(len(cells)):
        cell, seat, loaded = cells[i], owners[i], loads[i] > 0
        chased = near = False
        for j in range(len(cells)):
            if STEPS[cell, cells[j]] <= 3 and owners[j] != seat:
                column = 7 if loads[j] < loads[i] else 10 if loads[j] == loads[i] else 12
                near |= STEPS[cell, cells[j]] <= 2
                chased |= column == 7 and STEPS[cell, cells[j]] <= 2
                for move in range(5):
                    to = NEIGHBOURS[cell, move]
                    gap = STEPS[to, cells[j]]
                    if gap <= 1 and yard_owner[to] != seat:
                        x[i, move, column] = 1
                    if gap == 0:
                        x[i, move, column + 1] = 1
                    if gap == 2 and column != 10:
                        x[i, move, column + 2] += 0.5
        richness = np.sqrt(halite[cell]) / 10
        x[i, 0, 0], x[i, 0, 1 if loaded else 2] = 1, richness
        x[i, 0, 3], x[i, 0, 6] = not loaded and halite[cell] >= 4, last[cell] == 0
        x[i, 0, 20] = near and yard_owner[cell] == seat
        for move in range(1, 5):
            to = NEIGHBOURS[cell, move]
            x[i, move, 4], x[i, move, 5] = np.sqrt(halite[to]) / 10, last[cell] == move
            x[i, move, 15] = ship_owner[to] == seat
            x[i, move, 16] = yard_owner[to] != NOBODY and yard_owner[to] != seat
            homeward = loaded * (homes[seat, cell] - homes[seat, to])
            x[i, move, 17], x[i, move, 19] = homeward, homeward * chased
            x[i, move, 18] = homeward * min(loads[i] / 500, 1.5)
    return x
