"""Perfect play for expected points, at full size: the flow program of Behnezhad and others (2017).

Expected points depend only on each castle's own distribution of soldiers. A plan is a path through the states
(castles done, soldiers spent), so a mix is a flow, with polynomially many variables. The enemy's best reply is
a shortest path, which the program bounds by a potential on each of his states. Its dual is his flow.
"""

import dataclasses
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

import highspy
import numpy as np
from scipy import sparse

from gamesbook._core.annotations import checked
from gamesbook.equilibrium.exact.counters import best_counter
from gamesbook.equilibrium.game.armies import Table
from gamesbook.equilibrium.game.mixes import Mix
from gamesbook.equilibrium.game.rules import Game
from gamesbook.equilibrium.matrix.highs import quiet, run
from gamesbook.equilibrium.matrix.program import Floats

MAX_STATES = 2500  # castles x soldiers
MAX_FLOW_SOLDIERS = 300
_TOLERANCE = 1e-7  # of the gap between the bounds, as a share of all the points
_GRAINS = 10**13  # a flow is rounded to this many parts


@checked
@dataclasses.dataclass(frozen=True)
class PointsSolution:
    """An equilibrium for expected points, found in floats and confirmed in exact arithmetic.

    Attributes
    ----------
    game : Game
        The game, under the margin payoff.
    row : Mix
        The first army's mix. Any mix with the same ``marginals()`` does as well.
    column : Mix
        The enemy's.
    lower
        The margin of `row` against its best counter among all plans. The value of the game is at least this.
    upper
        The best margin of any plan against `column`. The value is at most this.
    """

    game: Game
    row: Mix
    column: Mix
    lower: Fraction = dataclasses.field(repr=False)
    upper: Fraction = dataclasses.field(repr=False)

    @property
    def margin(self) -> float:
        """The value of the game, in points won less points lost."""
        return float((self.lower + self.upper) / 2)

    @property
    def points(self) -> float:
        """The first army's expected points, with tied castles split."""
        return float(sum(self.game.values) + self.margin) / 2


class _Edges(NamedTuple):
    """One army's choices: at `castle`, having `spent` some soldiers, it sends `sent`."""

    castle: Table
    spent: Table
    sent: Table


def solve_points(soldiers: int, enemy: int, values: Iterable[float]) -> PointsSolution:
    """Return the mixes that guarantee the most expected points, in a game far too large to list.

    To save time, each castle is first capped at a little over twice its share of the larger army. The answer is
    then held against best replies with no cap, and if they do better, the caps are doubled.

    Examples
    --------
    >>> from gamesbook import equilibrium
    >>> round(equilibrium.solve_points(12, 10, [1, 1, 1, 1]).margin, 6)
    0.666667
    """
    game = Game(soldiers, enemy, values, "margin")
    check_size(game)
    largest, shares = max(game.soldiers, game.enemy), np.divide(game.whole_values, sum(game.whole_values))
    caps = (2 * largest * shares).astype(np.int64) + 3
    while True:
        mine, theirs = _edges(game.soldiers, caps), _edges(game.enemy, caps)
        flow, enemy_flow = _solve_flows(game, mine, theirs, shares)
        row, column = _paths(mine, flow), _paths(theirs, enemy_flow)
        lower, upper = best_counter(row, game).worst_case, -best_counter(column, game.swapped()).worst_case
        if upper - lower <= _TOLERANCE * sum(game.values):
            return PointsSolution(game, row, column, lower, upper)
        if caps.min() >= largest:
            raise ValueError(
                f"Floats put the value only between {float(lower)} and {float(upper)}. Round the values."
            )
        caps *= 2


def check_size(game: Game) -> None:
    """Raise ValueError if the flow program of `game` is too large."""
    largest, castles = max(game.soldiers, game.enemy), len(game.values)
    if largest > MAX_FLOW_SOLDIERS or largest * castles > MAX_STATES:
        raise ValueError(
            f"{largest:,} soldiers on {castles} castles are too many for the flow program. The limits are "
            f"{MAX_FLOW_SOLDIERS} soldiers, and {MAX_STATES:,} for soldiers times castles. Count in larger units."
        )


def _edges(soldiers: int, caps: Table) -> _Edges:
    """List the choices, within `caps`, that lie on some plan which sends every soldier."""
    castle, spent, sent = np.indices((len(caps), soldiers + 1, soldiers + 1)).reshape(3, -1)
    before, left = np.cumsum(caps) - caps, soldiers - spent - sent
    usable = (sent <= caps[castle]) & (spent <= before[castle]) & (left >= 0)
    usable &= left <= (caps.sum() - before - caps)[castle]
    return _Edges(castle[usable], spent[usable], sent[usable])


def _incidence(edges: _Edges, soldiers: int) -> tuple[sparse.csr_array, Floats, sparse.csr_array, Table]:
    """Return [state, edge], which is 1 on arrival and -1 on departure, with its totals for a unit flow.

    Also return [choice, edge], which adds a flow up into marginals, with each choice's (castle, sent).
    """
    count, tails = len(edges.sent), edges.castle * (soldiers + 1) + edges.spent
    states, ends = np.unique(np.append(tails + soldiers + 1 + edges.sent, tails), return_inverse=True)
    numbers = np.arange(count)
    network = sparse.csr_array((np.repeat([1.0, -1.0], count), (ends, np.tile(numbers, 2))))
    totals = (states == states[-1]).astype(float) - (states == 0)
    choices, which = np.unique(np.column_stack([edges.castle, edges.sent]), axis=0, return_inverse=True)
    # The starting state's row follows from the others.
    return network[1:], totals[1:], sparse.csr_array((np.ones(count), (which.ravel(), numbers))), choices


def _solve_flows(game: Game, mine: _Edges, theirs: _Edges, shares: Floats) -> tuple[Floats, Floats]:
    """Return both armies' optimal flows."""
    network, supply, gather, choices = _incidence(mine, game.soldiers)
    enemy_network, goal, enemy_gather, replies = _incidence(theirs, game.enemy)
    same_castle = replies[:, :1] == choices[:, 0]
    margins = sparse.csr_array(same_castle * shares[choices[:, 0]] * np.sign(choices[:, 1] - replies[:, 1:]))
    # The variables are my flow, my marginals, my margin against each reply at each castle, and the potentials.
    matrix = sparse.block_array(
        [
            [network, None, None, None],
            [gather, -sparse.eye_array(len(choices)), None, None],
            [None, margins, -sparse.eye_array(len(replies)), None],
            [None, None, -enemy_gather.T, enemy_network.T],
        ],
        format="csc",
    )
    (height, width), flows, paths = matrix.shape, len(mine.sent), len(theirs.sent)
    limits = np.pad(supply, (0, height - len(supply)))
    program = highspy.HighsLp()
    program.num_row_, program.num_col_, program.sense_ = height, width, highspy.ObjSense.kMaximize
    program.col_cost_ = np.pad(goal, (width - len(goal), 0))
    program.col_lower_, program.col_upper_ = (
        np.where(np.arange(width) < flows, 0, -np.inf),
        np.full(width, np.inf),
    )
    program.row_lower_, program.row_upper_ = (
        np.where(np.arange(height) < height - paths, limits, -np.inf),
        limits,
    )
    program.a_matrix_.start_, program.a_matrix_.index_, program.a_matrix_.value_ = (
        matrix.indptr,
        matrix.indices,
        matrix.data,
    )

    highs = quiet()
    highs.setOptionValue("solver", "ipm")
    highs.passModel(program)
    if not run(highs):
        raise ValueError(
            f"HiGHS ended the flow program with {highs.getModelStatus().name}. Round the values."
        )
    solution = highs.getSolution()
    return np.array(solution.col_value[:flows]), np.abs(solution.row_dual[height - paths :])


def _paths(edges: _Edges, flow: Floats) -> Mix:
    """Peel a flow into plans, always along the widest edge. Each plan empties an edge."""
    left = np.zeros(
        (edges.castle.max() + 1, (edges.spent + edges.sent).max() + 1, edges.sent.max() + 1), np.int64
    )
    left[edges] = np.round(np.maximum(flow, 0) * _GRAINS)
    castles, plans, weights = np.arange(len(left)), [], []
    while left[0].any():
        spent = [0]
        for castle in castles:
            spent.append(spent[-1] + int(left[castle, spent[-1]].argmax()))
        path = castles, np.array(spent[:-1]), np.diff(spent)
        if weight := int(left[path].min()):
            left[path] -= weight
            plans.append(path[2])
            weights.append(weight)
        else:  # rounding left a dead end, so drop the last edge that leads to it
            left[tuple(part[left[path].argmin() - 1] for part in path)] = 0
    return Mix(plans, weights)
