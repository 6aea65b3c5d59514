"""What all bots share: a fresh memory for each game and seat, and Kaggle's way of calling an agent."""

import copy
import zlib
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from types import CodeType
from typing import Any, Self

import numpy as np

from gamesbook._core.annotations import checked
from gamesbook._core.checks import whole_number
from gamesbook.halite.engine.state import Orders, State, to_actions


@dataclass(eq=False)
class Bot(ABC):
    """An agent that reads a `State` and returns `Orders`. It is also a Kaggle agent, and plays alike either way.

    A subclass defines `act`, and `reset` if it remembers earlier turns. Each game and seat gets its own shallow
    copy, with ``self.seat`` and the generator ``self.rng`` set, so one object can fill any number of seats. It
    runs in the caller's process, with no clock.

    Attributes
    ----------
    seed : int
        Seeds ``self.rng``, together with the seat and the map.

    Examples
    --------
    >>> from gamesbook import halite
    >>> class Northbound(halite.Bot):
    ...     def act(self, state):
    ...         orders = halite.Orders()
    ...         orders.moves[state.ships(self.seat)] = halite.Move.NORTH
    ...         return orders
    >>> Northbound()(halite.new_game().observation(2), {})
    {'0-3': 'NORTH'}
    """

    seed: int = 0
    seat: int = field(init=False, repr=False)
    rng: np.random.Generator = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.seed = whole_number(self.seed, "seed", 0)

    @property
    def name(self) -> str:
        """The bot's name in replays."""
        return type(self).__name__

    @checked  # noqa: B027
    def reset(self, state: State) -> None:
        """Create the memory of a game, which is at `state`. Return None."""

    @abstractmethod
    def act(self, state: State) -> Orders:
        """Return the orders of ``self.seat``. The states of a game arrive in order, with none left out."""

    @checked
    def seated(self, state: State, seat: int) -> Self:
        """Return a copy that is ready to `act` for `seat`, from `state` on."""
        player = copy.copy(self)
        player.seat = whole_number(seat, "seat", 0, state.players - 1)
        player.rng = np.random.default_rng(
            [self.seed, player.seat, zlib.crc32(state.halite.astype("<f8").data)]
        )
        player.reset(state)
        return player

    def __call__(
        self, observation: Mapping[str, Any], configuration: Mapping[str, Any] | None = None
    ) -> dict[str, str]:
        state = State.from_observation(observation, configuration)
        seat = whole_number(observation.get("player"), "The observation's player", 0, state.players - 1)
        games: dict[int, tuple[int, Bot]] = vars(self).setdefault("_games", {})
        step, player = games.get(seat, (None, self))
        if step != state.step - 1:
            player = self.seated(state, seat)
        games[seat] = state.step, player
        return to_actions(player.act(state), observation["players"][seat])

    def __getstate__(self) -> dict[str, Any]:
        """Leave games in progress out of copies."""
        return {name: value for name, value in vars(self).items() if name != "_games"}

    @property
    def __code__(self) -> CodeType:
        """Kaggle counts the arguments of an agent file's last callable through this attribute."""
        return (lambda observation, configuration: None).__code__
