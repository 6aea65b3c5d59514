"""Helpers for writing rules. A *mask* is a set of cells or moves, kept as the bits of an integer."""

from collections.abc import Iterable, Mapping, Set
from numbers import Integral

from gamesbook._core.checks import is_list
from gamesbook._native.freezing import compile_as
from gamesbook._native.intrinsics import popcount, trailing_zeros, tuple_setitem

__all__ = ["count", "lowest", "mask", "replace"]


def mask(cells: Iterable[int]) -> int:
    """Return the mask of some cells. Use it to prepare constants; it is not compiled.

    >>> from gamesbook.ladder import bits
    >>> bin(bits.mask([0, 1, 4]))
    '0b10011'
    """
    if not (is_list(cells) or isinstance(cells, Set | Mapping)):
        raise ValueError(f"cells must be a list of numbers, such as [0, 1, 4], not {cells!r:.60}.")
    listed = list(cells)
    if strays := [cell for cell in listed if isinstance(cell, bool) or not isinstance(cell, Integral)]:
        raise ValueError(f"cells must be integers, such as [0, 1, 4], but one is {strays[0]!r:.60}.")
    return sum(1 << cell for cell in set(listed))


def count(cells: int) -> int:
    """Return the number of cells in a mask.

    >>> from gamesbook.ladder import bits
    >>> bits.count(0b10011)
    3
    """
    return int(cells).bit_count()


def lowest(cells: int) -> int:
    """Return the first cell of a mask that is not empty.

    >>> from gamesbook.ladder import bits
    >>> bits.lowest(0b10100)
    2
    """
    return int(cells & -cells).bit_length() - 1


def replace(items: tuple[int, ...], index: int, value: int) -> tuple[int, ...]:
    """Return a tuple with one item changed.

    >>> from gamesbook.ladder import bits
    >>> bits.replace((3, 4, 5), 1, 0)
    (3, 0, 5)
    """
    changed = list(items)
    changed[index] = value
    return tuple(changed)


def _replace(items: tuple[int, ...], index: int, value: int) -> tuple[int, ...]:
    if not -len(items) <= index < len(items):
        raise IndexError("tuple index out of range")
    return tuple_setitem(items, index + len(items) * (index < 0), value)  # type: ignore[no-any-return]


compile_as(count, lambda cells: popcount(-cells if cells < 0 else cells))
compile_as(lowest, lambda cells: trailing_zeros(cells) if cells else -1)
compile_as(replace, _replace)
