"""A rectangular board, for rules that speak of rows, columns and lines and yet run as fast as a bitboard."""

from collections.abc import Sequence
from numbers import Integral
from pathlib import Path
from string import ascii_lowercase
from typing import Any, NamedTuple

import numpy as np

from gamesbook._core.checks import whole_number
from gamesbook._native.freezing import digest
from gamesbook._native.methods import compile_methods
from gamesbook.ladder import bits

MAX_CELLS = 63

Direction = tuple[int, int]  # rows up, and columns to the right
UP, DOWN, LEFT, RIGHT = (1, 0), (-1, 0), (0, -1), (0, 1)
ORTHOGONAL = (UP, RIGHT, DOWN, LEFT)
DIAGONAL = ((1, 1), (-1, 1), (-1, -1), (1, -1))
AROUND = ORTHOGONAL + DIAGONAL

_EDITION = int(digest(Path(__file__).read_bytes())[:15], 16)


class _Fields(NamedTuple):
    rows: int
    columns: int
    size: int
    all: int
    bottom: int
    left: int
    edition: int  # compiled rules are named by their constants, so this renews them when a method changes


class Board(_Fields):
    """A board of up to 63 cells. Make it outside the rules, and call its methods in them.

    Rows count from 0 at the bottom, and columns from 0 at the left. A *cell* is a number, which can serve as a
    move. A *set* of cells, such as one player's pieces, is one integer, which can be part of a state or be
    returned as the legal moves. The empty set is 0, ``a | b`` is the cells in either set, and ``a & b`` those in
    both. Methods return a new set, and never change one.

    A *direction* is ``(rows up, columns right)``, such as ``(2, 1)`` for a knight. `gamesbook.ladder.boards` has
    ``UP``, ``DOWN``, ``LEFT`` and ``RIGHT``, and the lists ``ORTHOGONAL``, ``DIAGONAL`` and ``AROUND`` (all eight).
    Nothing wraps round an edge, and a row, column or cell that is off the board raises ValueError.

    Attributes
    ----------
    rows : int
        The height.
    columns : int
        The width.
    size : int
        The number of cells.
    all : int
        The set of every cell.

    Examples
    --------
    Tic Tac Toe, with a state of two sets: the pieces of the player to move, and the other's.

    >>> from gamesbook import ladder
    >>> from gamesbook.ladder.boards import Board
    >>> board = Board(rows=3, columns=3)
    >>> def moves(state, player):
    ...     mine, theirs = state
    ...     return board.empty(mine | theirs)
    >>> def play(state, player, cell):
    ...     mine, theirs = state
    ...     mine = board.put(mine, cell)
    ...     return (theirs, mine), ladder.WIN if board.has_line(mine, 3) else ladder.NEXT
    >>> def picture(state, player):
    ...     return board.picture(state[player], state[1 - player])
    >>> game = ladder.Game("Noughts", (0, 0), moves, play, stuck=ladder.DRAW, label=board.name, picture=picture)
    >>> ladder.position(game, "b2", "a3", "c1")
    3 O . .
    2 . X .
    1 . . X
      a b c
    The second player moves.
    """

    __slots__ = ()

    def __new__(cls, rows: int, columns: int) -> "Board":
        rows, columns = whole_number(rows, "rows", 1), whole_number(columns, "columns", 1)
        if (size := rows * columns) > MAX_CELLS:
            raise ValueError(
                f"A board of {rows} rows and {columns} columns has {size} cells, but the limit is {MAX_CELLS}. "
                "Try the game on a smaller one, such as 7 by 9. For 8 by 8, keep each row as an integer of the "
                "state and loop over the cells, or take the game from OpenSpiel."
            )
        every, bottom = (1 << size) - 1, (1 << columns) - 1
        return super().__new__(cls, rows, columns, size, every, bottom, every // bottom, _EDITION)

    def __getnewargs__(self) -> tuple[int, int]:
        return self.rows, self.columns

    def __repr__(self) -> str:
        return f"Board(rows={self.rows}, columns={self.columns})"

    def cell(self, row: int, column: int) -> int:
        """Return the cell at a row and a column. Cells are numbered along each row, from 0 at the bottom left."""
        return self._index(row, self.rows, "row") * self.columns + self._index(column, self.columns, "column")

    def locate(self, cell: int) -> tuple[int, int]:
        """Return the row and the column of a cell."""
        return divmod(self._index(cell, self.size, "cell"), self.columns)

    def row(self, row: int) -> int:
        """Return the set of the cells in a row."""
        return self.bottom << self._index(row, self.rows, "row") * self.columns

    def column(self, column: int) -> int:
        """Return the set of the cells in a column."""
        return self.left << self._index(column, self.columns, "column")

    def has(self, pieces: int, cell: int) -> bool:
        """Return whether a cell is in a set."""
        return self._set(pieces) >> self._index(cell, self.size, "cell") & 1 == 1

    def put(self, pieces: int, cell: int) -> int:
        """Return a set with a cell added."""
        return self._set(pieces) | 1 << self._index(cell, self.size, "cell")

    def remove(self, pieces: int, cell: int) -> int:
        """Return a set without a cell."""
        return self._set(pieces) & ~(1 << self._index(cell, self.size, "cell"))

    def count(self, pieces: int) -> int:
        """Return the number of cells in a set."""
        return bits.count(self._set(pieces))

    def empty(self, pieces: int) -> int:
        """Return the set of the cells that are not in a set."""
        return self.all ^ self._set(pieces)

    def open_columns(self, pieces: int) -> int:
        """Return the columns whose top cell is empty, as the legal moves of a game whose moves are columns."""
        return self.empty(pieces) >> self.size - self.columns

    def lowest_empty(self, pieces: int, column: int) -> int:
        """Return the lowest empty cell of a column. Raise ValueError if it is full."""
        free = self.empty(pieces) & self.column(column)
        if free == 0:
            raise ValueError("The column is full. Allow only the moves that open_columns gives.")
        return bits.lowest(free)

    def step(self, pieces: int, direction: Direction) -> int:
        """Return a set with every piece moved one step in a direction. Those that leave the board are lost."""
        pieces, (up, right) = self._set(pieces), self._direction(direction)
        if not (-self.rows < up < self.rows and -self.columns < right < self.columns):
            return 0
        kept, rise = self.left * (self.bottom >> abs(right)), abs(up) * self.columns
        pieces = (pieces & kept) << right if right >= 0 else pieces >> -right & kept
        return (pieces & self.all >> rise) << rise if up >= 0 else pieces >> rise

    def neighbours(self, pieces: int, directions: Sequence[Direction] = ORTHOGONAL) -> int:
        """Return the set of the cells that are one step from any piece, in any of the directions."""
        reached = 0
        for direction in self._directions(directions):
            reached |= self.step(pieces, direction)
        return reached

    def group(self, pieces: int, cell: int, directions: Sequence[Direction] = ORTHOGONAL) -> int:
        """Return the set of the pieces that are connected to the one at a cell, or 0 if there is none there."""
        pieces = self._set(pieces)
        reached, grown = -1, pieces & self.put(0, cell)
        while grown != reached:
            reached, grown = grown, grown | self.neighbours(grown, directions) & pieces
        return reached

    def has_line(self, pieces: int, length: int) -> bool:
        """Return whether a set has `length` or more adjacent cells in a row, a column or a diagonal."""
        across = upright = rising = falling = self._set(pieces)
        for _ in range(self._length(length) - 1):  # keep the pieces that begin a line one longer
            across &= self.step(across, LEFT)
            upright &= self.step(upright, DOWN)
            rising &= self.step(rising, (-1, -1))
            falling &= self.step(falling, (-1, 1))
        return across | upright | rising | falling != 0

    def name(self, cell: int) -> str:
        """Return a cell's name, as in chess: "a1" is at the bottom left. Not for use in `moves` or `play`."""
        row, column = self.locate(cell)
        return f"{self.column_name(column)}{row + 1}"

    def column_name(self, column: int) -> str:
        """Return a column's name: "a" to "z", then "aa". Not for use in `moves` or `play`."""
        laps, letter = divmod(self._index(column, self.columns, "column"), len(ascii_lowercase))
        return ascii_lowercase[laps - 1] * (laps > 0) + ascii_lowercase[letter]

    def picture(self, *pieces: int, marks: str = "XO") -> str:
        """Return some sets drawn as text, each with its letter of `marks`. Give the first player's first."""
        if not isinstance(marks, str) or len(marks) < len(pieces):
            raise ValueError(
                f"marks must be text with a letter for each of {len(pieces)} sets, not {marks!r:.60}."
            )
        names = [self.column_name(column) for column in range(self.columns)]
        shown = [
            next((mark for each, mark in zip(pieces, marks, strict=False) if self.has(each, cell)), ".")
            for cell in range(self.size)
        ]
        lines = [(str(row + 1), shown[row * self.columns :][: self.columns]) for row in range(self.rows)]
        return "\n".join(
            " ".join([side.rjust(len(str(self.rows))), *(mark.rjust(len(names[-1])) for mark in line)])
            for side, line in [*reversed(lines), ("", names)]
        )

    # The checks on arguments. Compiled code knows the types, and has the lean versions below.

    def _index(self, value: int, limit: int, name: str) -> int:
        if not (_is_integer(value) and 0 <= value < limit):
            raise ValueError(f"There is no {name} {value!r:.60} on {self}. Give one from 0 to {limit - 1}.")
        return int(value)

    def _set(self, pieces: int) -> int:
        if not _is_integer(pieces):
            raise ValueError(
                f"A set of cells must be one integer, such as 0 or put gives, not {pieces!r:.60}."
            )
        return int(pieces) & self.all

    def _length(self, length: int) -> int:
        if not (_is_integer(length) and length >= 1):
            raise ValueError(f"length must be an integer of at least 1, not {length!r:.60}.")
        return min(int(length), MAX_CELLS + 1)

    def _direction(self, direction: Direction) -> Direction:
        match direction:
            case (up, right) if _is_integer(up) and _is_integer(right):
                return int(up), int(right)
        raise ValueError(
            f"A direction must be (rows up, columns right), such as (1, 0), not {direction!r:.60}."
        )

    def _directions(self, directions: Sequence[Direction]) -> Sequence[Direction]:
        if not isinstance(directions, tuple | list):
            raise ValueError(f"directions must be a list, such as [(1, 0), (0, 1)], not {directions!r:.60}.")
        return directions


def _is_integer(value: Any) -> bool:
    return type(value) is int or (isinstance(value, Integral) and not isinstance(value, bool))


def _index(self: Board, value: int, limit: int, name: str) -> Any:
    if not 0 <= value < limit:
        raise ValueError("A row, column or cell is off the board.")
    return np.int64(value)


def _length(self: Board, length: int) -> Any:
    if length < 1:
        raise ValueError("length must be at least 1.")
    return min(np.int64(length), MAX_CELLS + 1)


compile_methods(
    Board,
    {name: method for name, method in vars(Board).items() if name[0] != "_"}
    | {
        "_index": _index,
        "_length": _length,
        "_set": lambda self, pieces: np.int64(pieces) & self.all,
        "_direction": lambda self, direction: direction,
        "_directions": lambda self, directions: directions,
    },
)
