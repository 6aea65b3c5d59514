"""Positions to look at and to play on from. They run the rules in plain Python, so nothing is compiled."""

import html
from collections import Counter
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import product
from numbers import Integral
from typing import Any

from gamesbook._core.annotations import checked_except
from gamesbook._core.checks import whole_number
from gamesbook.ladder.rules import AGAIN, DRAW, LOSS, NEXT, WIN, Game, State, are_words

PLAYERS = ("first player", "second player")


@checked_except("state")
@dataclass(frozen=True, repr=False)
class Position:
    """A moment in a game, which prints as its picture. `position` makes one.

    `search`, `solve` and `perft` take a position in place of a game.

    Attributes
    ----------
    game : Game
        The game.
    state : tuple of int
        Its state, as the rules take it.
    player : int
        Whose turn it is: 0 for the first player, or 1.
    history : tuple of int
        The moves that led here. They count towards the game's cap.
    result : int or None
        1 if the first player has won, 0 for a draw, -1 if the second has won, and None while the game goes on.
    """

    game: Game
    state: State
    player: int
    history: tuple[int, ...] = field(default=(), compare=False)
    result: int | None = None

    def __post_init__(self) -> None:
        if not are_words(self.state):
            raise ValueError(f"state must be a tuple of integers below 2**63, not {self.state!r:.60}.")

    @property
    def moves(self) -> dict[int, str]:
        """The number of each legal move, with its name. Moves that share a name get their numbers added."""
        names = {move: self._name(move) for move in self._legal}
        uses = Counter(names.values())
        return {move: name if uses[name] == 1 else f"{name} #{move}" for move, name in names.items()}

    @property
    def odds(self) -> dict[int, Fraction]:
        """The probability of each move if chance picks it. It is empty if the player does."""
        weights = {move: self._call("odds", move) for move in self._legal} if self.game.odds else {}
        if not any(weights.values()):
            return {}
        if not all(isinstance(weight, Integral) and int(weight) > 0 for weight in weights.values()):
            raise ValueError(
                f"In {self.game.name}, the odds of the moves in state {self.state} are {weights}. They must all be "
                "positive whole numbers where chance picks the move, and all 0 where the player does."
            )
        total = sum(map(int, weights.values()))
        return {move: Fraction(int(weight), total) for move, weight in weights.items()}

    @property
    def picture(self) -> str:
        """The game's drawing of the position, or else its state."""
        return str(self._call("picture") if self.game.picture else self.state).strip("\n")

    @property
    def status(self) -> str:
        """A sentence on whose turn it is, or on how the game ended."""
        if self.result is None:
            return f"The {PLAYERS[self.player]} {'rolls' if self.odds else 'moves'}."
        if self.result:
            return f"The {PLAYERS[self.result < 0]} has won."
        capped = len(self.history) == self.game.cap
        return f"A draw, at the cap of {self.game.cap:,} plies." if capped else "A draw."

    def after(self, *moves: int | str) -> "Position":
        """Return the position after some moves. Give each by its number, or by its name as text.

        >>> from gamesbook import ladder
        >>> ladder.position(ladder.game("tic_tac_toe")).after(4, 0).after(8).history
        (4, 0, 8)
        """
        here = self
        for move in moves:
            here = here._played(here._number(move))
        return here

    def __repr__(self) -> str:
        return f"{self.picture}\n{self.status}"

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"

    @cached_property
    def _legal(self) -> list[int]:
        if self.result is not None:
            return []
        try:
            return self.game.legal_moves(self.state, self.player)
        except Exception as error:
            raise self._fault("moves", (), error) from error

    def _name(self, move: int) -> str:
        if self.game.move_name:
            return str(self._call("move_name", move))
        try:
            return str(self.game.label(move))
        except LookupError:  # a label need cover only the first moves
            return str(move)

    def _number(self, move: Any) -> int:
        if isinstance(move, Integral) and not isinstance(move, bool) and move in self._legal:
            return int(move)
        if self.result is not None:
            raise ValueError(f"{move!r} cannot be played, because the game is over. {self.status}")
        if isinstance(move, str) and (number := self._named(move)) is not None:
            return number
        listed = ", ".join(
            f"{name!r} or {each}" if name != str(each) else name for each, name in self.moves.items()
        )
        raise ValueError(
            f"{move!r:.60} is not a legal move at ply {len(self.history) + 1}. Choose from {listed}."
        )

    def _named(self, text: str) -> int | None:
        """Return the one move with this name, in any case and spacing if that leaves no doubt."""
        spellings = [self.moves, *([labels(self.game)] if self == position(self.game) else [])]
        for names, tidy in product(spellings, (str, lambda name: "".join(name.casefold().split()))):
            if len(found := [move for move, name in names.items() if tidy(name) == tidy(text)]) == 1:
                return int(found[0])
        return None

    def _played(self, move: int) -> "Position":
        match self._call("play", move):
            case (state, sequel) if are_words(state) and sequel in (NEXT, AGAIN, WIN, DRAW, LOSS):
                result = None if sequel in (NEXT, AGAIN) else _value(sequel, self.player)
                player = self.player ^ int(sequel != AGAIN)
                return Position(
                    self.game, _like(self.state, state), player, (*self.history, move), result
                )._judged()
            case other:
                raise ValueError(
                    f"In {self.game.name}, play{self.state, self.player, move} returned {other!r}. It must return "
                    "a tuple of integers below 2**63, and then ladder.NEXT, AGAIN, WIN, DRAW or LOSS."
                )

    def _judged(self) -> "Position":
        """End the game if the player is stuck, or else if it has reached its cap."""
        if self.result is not None:
            return self
        if not self._legal and self.game.stuck is not None:
            return replace(self, result=_value(self.game.stuck, self.player))
        if len(self.history) == self.game.cap:
            return replace(self, result=0)
        if not self._legal:
            raise ValueError(
                f"In {self.game.name}, player {self.player} has no legal move in state {self.state}, but the game "
                "is not over. End it in play, offer a pass, or say what being stuck means, as in stuck=ladder.LOSS."
            )
        return self

    def _call(self, rule: str, *move: int) -> Any:
        try:
            return getattr(self.game, rule)(self.state, self.player, *move)
        except Exception as error:
            raise self._fault(rule, move, error) from error

    def _fault(self, rule: str, move: tuple[int, ...], error: Exception) -> ValueError:
        return ValueError(
            f"In {self.game.name}, {rule}{self.state, self.player, *move} raised {error!r}. Mend that rule."
        )


def position(game: Game, *moves: int | str, state: State | None = None, player: int = 0) -> Position:
    """Return the position after some moves, from the start or from any `state` with `player` to move.

    Examples
    --------
    >>> from gamesbook import ladder
    >>> here = ladder.position(ladder.game("tic_tac_toe"), 4, 0, 8)
    >>> here.status, list(here.moves)
    ('The second player moves.', [1, 2, 3, 5, 6, 7])
    """
    if not isinstance(game, Game):
        raise ValueError(f"game must be a Game, such as ladder.game('tic_tac_toe'), not {game!r:.60}.")
    if state is not None and not (are_words(state) and len(state) == len(game.start)):
        raise ValueError(
            f"state must be a tuple of integers in the shape of {game.start}, not {state!r:.60}."
        )
    first = Position(game, _like(game.start, state or game.start), whole_number(player, "player", 0, 1))
    return first._judged().after(*moves)


def unfinished(game: Game | Position) -> Position:
    """Return a game's start, or the position given. Raise ValueError if the game is over there."""
    here = game if isinstance(game, Position) else position(game)
    if here.result is not None and here is game:
        raise ValueError(f"The game is over in this position. {here.status}")
    return here


def labels(game: Game | Position) -> dict[int, str]:
    """Return the names of the moves in a position; or, for a game that has one, the `label` of each first move."""
    names = unfinished(game).moves
    if isinstance(game, Game) and game.label is not str:
        return {move: game.label(move) for move in names}
    return names


def _like(model: State, state: State) -> State:
    """Return `state` in Python's own integers, and as a named tuple if `model` is one."""
    return getattr(model, "_make", tuple)(map(int, state))


def _value(sequel: int, player: int) -> int:
    return int(sequel - DRAW) * (1 - 2 * player)
