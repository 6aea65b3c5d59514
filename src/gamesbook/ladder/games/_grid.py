"""What several games share: the 3x3 board, and tables with an entry for every set of its cells."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamesbook.ladder.bits import mask

BOARD = 0b111_111_111
LAYERS = 1 | 1 << 9 | 1 << 18  # times a mask, it repeats the mask on three boards packed in one integer
ORTHOGONAL = ((0, 1), (1, 0), (0, -1), (-1, 0))
DIAGONAL = ((1, 1), (1, -1), (-1, -1), (-1, 1))


def ray(cell: int, direction: tuple[int, int], width: int = 3, height: int = 3) -> list[int]:
    """Return the cells from `cell`, which is left out, to the edge of the board."""
    row, column = cell // width + direction[0], cell % width + direction[1]
    if not (0 <= row < height and 0 <= column < width):
        return []
    return [row * width + column, *ray(row * width + column, direction, width, height)]


def neighbours(cell: int, directions: Iterable[tuple[int, int]]) -> int:
    """Return the mask of the cells one step from `cell`."""
    return mask(step for direction in directions for step in ray(cell, direction)[:1])


def triples(width: int) -> set[int]:
    """Return the mask of every three cells in a line, on a board of three rows."""
    rays = ([cell, *ray(cell, way, width)] for cell in range(3 * width) for way in ORTHOGONAL + DIAGONAL)
    return {mask(cells[:3]) for cells in rays if len(cells) >= 3}


def holds_any(patterns: Iterable[int], cells: int) -> NDArray[np.bool_]:
    """Return a table that tells of each mask whether it contains one of the `patterns`."""
    every = np.arange(1 << cells)
    return np.logical_or.reduce([every & pattern == pattern for pattern in patterns])  # type: ignore[no-any-return]


def unions(image: Callable[[int], int]) -> NDArray[np.int64]:
    """Return a table of the union, for each mask, of the `image` of each of its cells."""
    every = np.arange(BOARD + 1)
    return np.bitwise_or.reduce([(every >> cell & 1) * image(cell) for cell in range(9)])  # type: ignore[no-any-return]


HAS_LINE = holds_any(triples(3), 9)
TOUCHING = unions(lambda cell: neighbours(cell, ORTHOGONAL))


def spread(seeds: int, within: int) -> int:
    """Return the cells of `within` that are orthogonally connected, through it, to its cells in `seeds`."""
    reached, grown = 0, seeds & within
    while grown != reached:
        reached, grown = grown, grown | TOUCHING[grown] & within
    return reached


def layer(packed: int, index: int) -> int:
    """Return one of three packed boards."""
    return packed >> 9 * index & BOARD


def flatten(packed: int) -> int:
    """Return the cells that are set on any of three packed boards."""
    return (packed | packed >> 9 | packed >> 18) & BOARD


def cell_name(cell: int, width: int = 3) -> str:
    """Return "(row, column)"."""
    return str(divmod(cell, width))


def switch(value: Any, name: str) -> bool:
    """Return an option that is on or off, or raise ValueError."""
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {value!r}.")
    return bool(value)
