"""The interface that every game has."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from numbers import Integral
from typing import Any

from gamesbook._core.annotations import checked_except
from gamesbook._core.checks import whole_number

NEXT, AGAIN, LOSS, DRAW, WIN = range(5)  # what follows a move, for the player who made it
MAX_PLIES = 10_000
MAX_WORDS = 64  # integers in a state, and masks of moves
_OPTIONAL = ("move_name", "picture", "odds")

State = tuple[int, ...]
Tried = tuple[tuple[int, int, int], ...]  # each move that a search tried, its visits and their half-points


@checked_except("name", "start", "moves", "play", "label", "picture", "move_name", "odds")
@dataclass(frozen=True)
class Game:
    """A game for two players, 0 and 1, with nothing hidden.

    The rules are plain functions of integers. They are compiled on first use, with the functions that they
    call, if they keep to what Numba can do: arithmetic, loops, tuples and tables in NumPy arrays. Other rules
    run in plain Python, far more slowly. Every number in a state must fit in 63 bits and a sign.

    Attributes
    ----------
    name : str
        What to call the game.
    start : tuple of int
        The state before player 0's first move.
    moves : collections.abc.Callable
        ``moves(state, player)`` returns the legal moves as a mask, with bit m set if move m is legal. For more
        than 63 moves, return a tuple of masks: bit m of mask k is move 64k + m. A pass is a move like any other.
    play : collections.abc.Callable
        ``play(state, player, move)`` returns the new state and what follows: `NEXT` for the other player's turn,
        `AGAIN` for an extra turn, or the `WIN`, `DRAW` or `LOSS` of the player who moved.
    stuck : int or None
        The `WIN`, `DRAW` or `LOSS` of a player who has no move. By default that is an error in the rules.
    cap : int or None
        The game is drawn after this many plies. Without a cap, a game that passes 10,000 plies is an error.
    label : collections.abc.Callable
        ``label(move)`` names a move, if its number is all that this takes. It is not compiled, nor are the next two.
    move_name : collections.abc.Callable or None
        ``move_name(state, player, move)`` names a move in its position. A `Position`, and whatever is asked
        about one, uses it in place of `label`.
    picture : collections.abc.Callable or None
        ``picture(state, player)`` draws a position as lines of text, for a fixed-width font.
    odds : collections.abc.Callable or None
        For a game with dice. Where chance picks the move, ``odds(state, player, move)`` returns a positive whole
        number for each legal move, in proportion to its probability. Where the player picks, it returns 0 for all.
        A roll is played like any move of `player`, and counts as a ply.
    description : str
        The rules in words.
    compile : bool
        False runs the rules in plain Python, as a debugger needs.

    Examples
    --------
    Take one, two or three of 10 matches. Whoever takes the last one wins.

    >>> from gamesbook import ladder
    >>> def moves(state, player):
    ...     return 0b1110 & ((2 << state[0]) - 1)
    >>> def play(state, player, move):
    ...     return (state[0] - move,), ladder.NEXT
    >>> matches = ladder.Game("Matches", (10,), moves, play, stuck=ladder.LOSS)
    >>> ladder.solve(matches).winning_moves
    (2,)
    """

    name: str
    start: State = field(repr=False)
    moves: Callable[[Any, int], int | tuple[int, ...]] = field(repr=False)
    play: Callable[[Any, int, int], tuple[Any, int]] = field(repr=False)
    _: KW_ONLY
    stuck: int | None = field(default=None, repr=False)
    cap: int | None = None
    label: Callable[[int], str] = field(default=str, repr=False)
    move_name: Callable[[Any, int, int], str] | None = field(default=None, repr=False)
    picture: Callable[[Any, int], str] | None = field(default=None, repr=False)
    odds: Callable[[Any, int, int], int] | None = field(default=None, repr=False)
    description: str = field(default="", repr=False)
    compile: bool = field(default=True, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.name, str):
            raise ValueError(f"The name of a game must be text, not {self.name!r}.")
        if not are_words(self.start):
            raise ValueError(
                f"start must be a tuple of 1 to {MAX_WORDS} integers below 2**63, such as (0, 0), not {self.start!r}."
            )
        for name in ("moves", "play", "label", *_OPTIONAL):
            rule = getattr(self, name)
            if not (callable(rule) or (rule is None and name in _OPTIONAL)):
                raise ValueError(f"{name} must be a function, not {rule!r}.")
        if self.stuck not in (None, WIN, DRAW, LOSS):
            raise ValueError(
                f"stuck must be ladder.WIN, ladder.DRAW, ladder.LOSS or None, not {self.stuck!r}."
            )
        if self.cap is not None:
            object.__setattr__(self, "cap", whole_number(self.cap, "cap", 1, MAX_PLIES))

    def legal_moves(self, state: State, player: int) -> list[int]:
        """Return the numbers of the moves that `moves` allows."""
        masks = self.moves(state, player)
        words = masks if isinstance(masks, tuple) else (masks,)
        return [64 * k + bit for k, word in enumerate(words) for bit in range(64) if int(word) >> bit & 1]


class HostedGame(Game):
    """A game whose rules live in another library, which also has the faster UCT."""

    def search(
        self, state: State, plies_left: int | None, iterations: int, exploration: float, seed: int
    ) -> Tried:
        """Search from a state in which a player chooses. `plies_left` counts down to the cap, if there is one."""
        raise NotImplementedError


def are_words(value: Any) -> bool:
    """Tell whether `value` is a tuple that fits a row of machine integers."""
    return (
        isinstance(value, tuple)
        and 1 <= len(value) <= MAX_WORDS
        and all(isinstance(word, Integral) and -(2**63) <= int(word) < 2**63 for word in value)
    )
