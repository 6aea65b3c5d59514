"""Other views of one position. The rules do not change when the torus is turned, flipped or shifted."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gamesbook._core.annotations import checked
from gamesbook._core.checks import whole_number
from gamesbook.halite.engine.board import CELLS, NEIGHBOURS, NOBODY, SIZE, Ints
from gamesbook.halite.engine.kernels import SHIP_OWNER, YARD_OWNER
from gamesbook.halite.engine.state import State
from gamesbook.halite.imitation.features import BY_MOVE, BY_SIDE, MOVES, PLANES, SIDES, Planes


@checked
@dataclass(frozen=True)
class Symmetry:
    """A flip, then quarter turns, then a shift, with the enemies in another order.

    Attributes
    ----------
    turns : int
        Quarter turns anticlockwise.
    flip : bool
        Whether east and west change places.
    shift : tuple of int
        The rows down and the columns to the right.
    enemies : tuple of int
        The enemies 1, 2 and 3, in their new order.

    Examples
    --------
    >>> from gamesbook import halite
    >>> from gamesbook.halite import imitation
    >>> halite.Move(imitation.Symmetry(turns=1).moves[halite.Move.EAST]).name
    'NORTH'
    """

    turns: int = 0
    flip: bool = False
    shift: tuple[int, int] = (0, 0)
    enemies: tuple[int, ...] = (1, 2, 3)

    def __post_init__(self) -> None:
        whole_number(self.turns, "turns", 0, 3)
        if sorted(self.enemies) != [1, 2, 3]:
            raise ValueError(f"enemies must hold 1, 2 and 3 once each, not {self.enemies!r:.40}.")

    @staticmethod
    def random(rng: np.random.Generator) -> "Symmetry":
        """Return one of the 8 x 441 x 6 symmetries, at random."""
        turns, flip, down, right = rng.integers([4, 2, SIZE, SIZE]).tolist()
        return Symmetry(turns, bool(flip), (down, right), tuple((1 + rng.permutation(3)).tolist()))

    @cached_property
    def sources(self) -> Ints:
        """The old cell that each new cell shows."""
        grid = np.arange(CELLS).reshape(SIZE, SIZE)
        return np.roll(np.rot90(grid[:, ::-1] if self.flip else grid, self.turns), self.shift, (0, 1)).ravel()

    @cached_property
    def cells(self) -> Ints:
        """The new place of each old cell."""
        return self.sources.argsort()

    @cached_property
    def moves(self) -> Ints:
        """The new name of each of the five moves."""
        names: Ints = (self.cells[NEIGHBOURS[0], None] == NEIGHBOURS[self.cells[0]]).argmax(axis=1)
        return names

    def planes(self, image: Planes) -> Planes:
        """Return an `image` in this view. Planes that stand for a direction or an enemy change places too."""
        if image.size != CELLS * len(PLANES):
            raise ValueError(f"image must come from imitation.planes, but this has the shape {image.shape}.")
        order, split = np.arange(len(PLANES)), len(BY_SIDE) * len(SIDES)
        by_side, by_move = order[:split], order[split : split + len(BY_MOVE) * len(MOVES)]
        by_side[:] = by_side.reshape(-1, len(SIDES))[:, [0, *self.enemies]].ravel()
        by_move[:] = by_move.reshape(-1, len(MOVES))[:, self.moves.argsort()].ravel()
        return image.reshape(CELLS, -1).take(self.sources, 0).take(order, 1).reshape(image.shape)

    def state(self, state: State, seat: int) -> State:
        """Return a state in this view, with `seat` in its place. Only a game of four can have its enemies swapped."""
        units, bank = state.units.take(self.sources, 1), state.bank
        if self.enemies != (1, 2, 3):
            if state.players != len(SIDES):
                raise ValueError(f"Swapping three enemies takes four players, not {state.players}.")
            old = np.arange(len(SIDES))
            old[old != seat] = old[old != seat][np.array(self.enemies) - 1]
            new = np.append(old.argsort(), NOBODY)
            units[[SHIP_OWNER, YARD_OWNER]], bank = new[units[[SHIP_OWNER, YARD_OWNER]]], bank[old]
        return replace(state, halite=state.halite[self.sources], units=units, bank=bank)


# The views that are averaged in play. The shifts matter because the network's coarse grid has cells of 3 x 3.
VIEWS = (
    Symmetry(),
    Symmetry(2, False, (1, 1), (2, 3, 1)),
    Symmetry(1, True, (2, 1), (3, 1, 2)),
    Symmetry(3, True, (0, 0), (1, 3, 2)),
    Symmetry(1, False, (0, 2), (2, 1, 3)),
    Symmetry(3, False, (1, 0), (3, 2, 1)),
    Symmetry(0, True, (2, 2), (2, 3, 1)),
    Symmetry(2, True, (1, 2), (3, 1, 2)),
)


def without_ships(state: State, cells: Ints) -> State:
    """Return `state` with no ships on `cells`."""
    units = state.units.copy()
    units[:, cells] = State.arrange().units[:, cells]
    units[YARD_OWNER:] = state.units[YARD_OWNER:]
    return replace(state, units=units)
