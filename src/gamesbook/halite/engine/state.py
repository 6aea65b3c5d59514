"""A position, the orders for one turn, and the step from one position to the next."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gamesbook._core.annotations import OrDigits, checked, checked_except
from gamesbook._core.checks import whole_number
from gamesbook.halite.engine import kernels
from gamesbook.halite.engine.board import (
    CELLS,
    EPISODE_STEPS,
    NOBODY,
    SPAWN_COST,
    Flags,
    Floats,
    Ints,
    Move,
    check_configuration,
    check_episode_steps,
    check_players,
)
from gamesbook.halite.engine.ids import UNKNOWN, WORDS, Actions, to_log, unit_name, unit_number
from gamesbook.halite.engine.kernels import CARGO, SHIP_ID, SHIP_OWNER, YARD_ID, YARD_OWNER

MAX_HALITE = 100_000_000  # in one cell, ship or bank; five such cargoes still fit 32 bits


@checked
@dataclass(frozen=True, eq=False)
class Orders:
    """One turn's orders, by the cell that each unit is on. ``Orders()`` orders nothing; fill its arrays in.

    Attributes
    ----------
    moves : numpy.ndarray
        The `Move` of the ship on each of the 441 cells.
    spawns : numpy.ndarray
        Whether the yard on each cell spawns.
    """

    moves: Ints = field(default_factory=lambda: np.zeros(CELLS, np.int8))
    spawns: Flags = field(default_factory=lambda: np.zeros(CELLS, np.bool_))


def check_orders(orders: Orders) -> tuple[Ints, Flags]:
    """Return copies of the moves and spawns in the kernels' types, or raise ValueError."""
    if not isinstance(orders, Orders):
        raise ValueError(f"Expected Orders, not {type(orders).__name__}.")
    moves, spawns = np.asarray(orders.moves), np.asarray(orders.spawns)
    if moves.shape != (CELLS,) or spawns.shape != (CELLS,):
        raise ValueError(
            f"Orders need {CELLS} moves and spawns, not shapes {moves.shape} and {spawns.shape}."
        )
    if moves.dtype.kind not in "iu" or moves.min() < 0 or moves.max() > kernels.CONVERT:
        raise ValueError(f"Moves are integers from 0 to {Move.CONVERT}, but these hold {np.unique(moves)}.")
    return moves.astype(np.int8), spawns.astype(np.bool_)


@checked_except("orders", "observation", "halite")
@dataclass(frozen=True, eq=False, repr=False)
class State:
    """A position, as read-only arrays over the 441 cells.

    Get one from `new_game`, `State.arrange`, `State.from_observation` or a `Replay`.

    Attributes
    ----------
    step : int
        The number of turns played.
    halite : numpy.ndarray
        The halite on each cell.
    units : numpy.ndarray
        The five planes `ship_owner`, `cargo`, `ship_id`, `yard_owner` and `yard_id`.
    bank : numpy.ndarray
        The halite banked by each seat.
    episode_steps : int
        The number of states in a full game.

    Examples
    --------
    The lighter of two ships survives their collision, and takes the cargo.

    >>> from gamesbook import halite
    >>> state = halite.State.arrange(ships=[(0, 110, 0), (1, 111, 80)])
    >>> orders = halite.Orders()
    >>> orders.moves[110] = halite.Move.EAST
    >>> after = state.after(orders)
    >>> int(after.ship_owner[111]), int(after.cargo[111]), len(after.ships(1))
    (0, 80, 0)
    """

    step: int
    halite: Floats
    units: Ints
    bank: Ints
    episode_steps: int = EPISODE_STEPS

    def __post_init__(self) -> None:
        if (
            getattr(self.halite, "shape", ()) != (CELLS,)
            or self.units.shape != (5, CELLS)
            or self.bank.ndim != 1
        ):
            raise ValueError(f"A state needs arrays over {CELLS} cells. Build one with State.arrange.")
        self.halite.flags.writeable = self.units.flags.writeable = self.bank.flags.writeable = False

    def __repr__(self) -> str:
        fleets = [len(self.ships(seat)) for seat in range(self.players)]
        return f"<State at step {self.step}: banks {self.bank.tolist()}, ships {fleets}>"

    @property
    def players(self) -> int:
        """The number of seats."""
        return len(self.bank)

    @property
    def ship_owner(self) -> Ints:
        """The seat of the ship on each cell, or -1."""
        return self.units[SHIP_OWNER, :]

    @property
    def cargo(self) -> Ints:
        """The cargo of the ship on each cell, or 0."""
        return self.units[CARGO, :]

    @property
    def ship_id(self) -> Ints:
        """A number that stays with the ship on each cell, or 0. Older units have smaller numbers."""
        return self.units[SHIP_ID, :]

    @property
    def yard_owner(self) -> Ints:
        """The seat of the yard on each cell, or -1."""
        return self.units[YARD_OWNER, :]

    @property
    def yard_id(self) -> Ints:
        """The number of the yard on each cell, or 0."""
        return self.units[YARD_ID, :]

    @property
    def active(self) -> Flags:
        """Whether each seat is still in the game, with a ship or with a yard and the price of a ship."""
        ships = np.bincount(self.ship_owner + 1, minlength=self.players + 1)[1:]
        yards = np.bincount(self.yard_owner + 1, minlength=self.players + 1)[1:]
        return (ships > 0) | ((yards > 0) & (self.bank >= SPAWN_COST))

    @property
    def turns_left(self) -> int:
        """The number of turns still to play in a full game."""
        return self.episode_steps - 1 - self.step

    def ships(self, seat: int) -> Ints:
        """Return the cells of a seat's ships, oldest first."""
        (cells,) = (self.ship_owner == seat).nonzero()
        return np.asarray(cells[self.ship_id[cells].argsort()])

    def yards(self, seat: int) -> Ints:
        """Return the cells of a seat's yards, oldest first."""
        (cells,) = (self.yard_owner == seat).nonzero()
        return np.asarray(cells[self.yard_id[cells].argsort()])

    def after(self, orders: Orders) -> "State":
        """Return the position one turn later, given the orders of all seats together."""
        moves, spawns = check_orders(orders)
        halite, units, bank = self.halite.copy(), self.units.copy(), self.bank.copy()
        kernels.turn(self.step, halite, units, bank, moves, spawns, np.zeros((len(bank), 3), np.int64))
        return State(self.step + 1, halite, units, bank, self.episode_steps)

    def observation(self, seat: int) -> dict[str, Any]:
        """Return what Kaggle would show the agent in `seat`, but for its remaining time."""
        seat = whole_number(seat, "seat", 0, self.players - 1)
        _, cargo, ship_id, _, yard_id = self.units.tolist()
        players = [
            [
                bank,
                {unit_name(yard_id[cell]): cell for cell in self.yards(owner).tolist()},
                {unit_name(ship_id[cell]): [cell, cargo[cell]] for cell in self.ships(owner).tolist()},
            ]
            for owner, bank in enumerate(self.bank.tolist())
        ]
        return {"halite": self.halite.tolist(), "players": players, "player": seat, "step": self.step}

    @staticmethod
    def from_observation(
        observation: Mapping[str, Any], configuration: Mapping[str, Any] | None = None
    ) -> "State":
        """Return the position in one of Kaggle's observations.

        Ids give the order of creation. Those not of Kaggle's form, such as "a", count in the order listed.
        """
        ships, yards, spare = [], [], count(CELLS)

        def number(name: str) -> int:
            return next(spare) if unit_number(name) == UNKNOWN else unit_number(name)

        try:
            for seat, (_, own_yards, own_ships) in enumerate(observation["players"]):
                yards += [(seat, cell, number(name)) for name, cell in own_yards.items()]
                ships += [(seat, cell, cargo, number(name)) for name, (cell, cargo) in own_ships.items()]
            banks = [player[0] for player in observation["players"]]
            halite, step = observation["halite"], observation["step"]
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise ValueError(
                "An observation needs step, halite and players, each player as "
                f"[bank, {{yard: cell}}, {{ship: [cell, cargo]}}]; reading this one gave {error!r}."
            ) from None
        return _assemble(step, check_configuration(configuration or {}), halite, banks, ships, yards)

    @staticmethod
    def arrange(
        ships: Iterable[Sequence[OrDigits[int]]] = (),
        yards: Iterable[Sequence[OrDigits[int]]] = (),
        halite: Mapping[int, float] | ArrayLike | None = None,
        banks: Sequence[OrDigits[int]] = (0, 0, 0, 0),
        step: int = 0,
        episode_steps: int = EPISODE_STEPS,
    ) -> "State":
        """Return a position that is set up by hand.

        Parameters
        ----------
        ships : list of tuple
            The seat, cell and cargo of each ship, oldest first.
        yards : list of tuple
            The seat and cell of each yard, oldest first.
        halite : dict or array_like or None
            The halite of some cells, or of all 441.
        banks : list of int
            The bank of each of 1, 2 or 4 seats.
        step, episode_steps
            The turns played, and the number of states in the full game.
        """
        if halite is None or isinstance(halite, Mapping):
            some = {whole_number(cell, "A cell", 0, CELLS - 1): h for cell, h in (halite or {}).items()}
            halite = [some.get(cell, 0) for cell in range(CELLS)]
        numbers = count(1)
        fleet = [(*ship, next(numbers)) for ship in ships]
        bases = [(*yard, next(numbers)) for yard in yards]
        return _assemble(step, check_episode_steps(episode_steps), halite, banks, fleet, bases)


def _numbers(values: Any, what: str, most: int, whole: bool = True) -> Floats:
    """Return `values` as floats, or raise ValueError unless all lie from 0 to `most`."""
    try:
        array = np.array(values, np.float64)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{what} must be a number, but got {values!r:.60}.") from None
    fit = (array >= 0) & (array <= most) & ((array == np.floor(array)) | (not whole))
    if not fit.all():
        kind = "a whole number" if whole else "a number"
        raise ValueError(f"{what} must be {kind} from 0 to {most:,}, not {array[~fit][0]:g}.")
    return array


def _place(units: Ints, rows: Sequence[Sequence[Any]], planes: list[int], kind: str, players: int) -> None:
    """Write rows of (seat, cell, ...) onto `planes`, the first of which holds the owner."""
    if any(len(row) != len(planes) + 1 for row in rows):
        raise ValueError("Give each ship as (seat, cell, cargo) and each yard as (seat, cell).")
    if not rows:
        return
    seats, cells, *rest = zip(*rows, strict=True)
    places = _numbers(cells, f"A {kind}'s cell", CELLS - 1).astype(np.intp)
    if len(set(cells)) < len(cells):
        raise ValueError(f"Cell {np.bincount(places).argmax()} has two {kind}s, but can hold only one.")
    units[planes[0], places] = _numbers(seats, f"A {kind}'s seat", players - 1)
    for plane, values in zip(planes[1:], rest, strict=True):
        units[plane, places] = _numbers(values, "Cargo", MAX_HALITE) if plane == CARGO else values


def _assemble(
    step: int,
    episode_steps: int,
    halite: Any,
    banks: Sequence[int],
    ships: Sequence[Any],
    yards: Sequence[Any],
) -> State:
    players, amounts = check_players(len(banks)), _numbers(halite, "Halite", MAX_HALITE, whole=False).ravel()
    if len(amounts) != CELLS:
        raise ValueError(f"The board must have {CELLS} cells, not {len(amounts)}.")
    units = np.zeros((5, CELLS), np.int32)
    units[[SHIP_OWNER, YARD_OWNER]] = NOBODY
    _place(units, ships, [SHIP_OWNER, CARGO, SHIP_ID], "ship", players)
    _place(units, yards, [YARD_OWNER, YARD_ID], "yard", players)
    amounts[units[YARD_OWNER] != NOBODY] = 0
    bank = _numbers(banks, "A bank", MAX_HALITE).astype(np.int64)
    return State(whole_number(step, "step", 0, episode_steps - 1), amounts, units, bank, episode_steps)


def to_orders(state: State, actions: Sequence[Actions | None]) -> Orders:
    """Return the orders in Kaggle's `actions`, one dictionary a seat."""
    orders = Orders()
    kernels.place_orders(to_log([actions], state.players), state.units.copy(), orders.moves, orders.spawns)
    return orders


def to_actions(orders: Orders, player: Sequence[Any]) -> dict[str, str]:
    """Return Kaggle's actions for `player`, an entry of an observation's ``players``."""
    (moves, spawns), (_, yards, ships) = check_orders(orders), player
    actions = {name: WORDS[moves[int(cell)]] for name, (cell, _) in ships.items() if moves[int(cell)]}
    return actions | {name: "SPAWN" for name, cell in yards.items() if spawns[int(cell)]}
