"""Every allocation of one army, grouped into shapes: allocations that differ only by reordering equal castles."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

MAX_LISTED = 30_000_000  # allocations x castles

Table = NDArray[np.int64]


class Army:
    """The allocations of `soldiers` to castles worth `values`. Counting them is quick; listing waits until needed."""

    def __init__(self, soldiers: int, values: Sequence[int]) -> None:
        self.soldiers, self.values = soldiers, values
        self.allocation_count = math.comb(soldiers + len(values) - 1, soldiers)
        self.can_be_listed = self.allocation_count * len(values) <= MAX_LISTED

    @cached_property
    def shape_count(self) -> int:
        """A shape of k equal castles is a stack of layers, each 1 to k soldiers wide. Count the ways to stack them."""
        self.check_size()
        ways = np.array([1] + [0] * self.soldiers, dtype=object)
        for equal in Counter(self.values).values():
            for width in range(1, equal + 1):
                for first in range(width):
                    ways[first::width] = np.cumsum(ways[first::width])
        return int(ways[-1])

    @cached_property
    def allocations(self) -> Table:
        """Every allocation, one shape after another. Shapes and their members both descend lexicographically."""
        self.check_size()
        table: Table = np.zeros((1, 0), np.int64)
        left = np.array([self.soldiers])
        for _ in self.values[1:]:
            parents = np.repeat(np.arange(len(left)), left + 1)
            kept = np.arange(len(parents)) - np.searchsorted(parents, parents)
            table, left = np.column_stack([table[parents], left[parents] - kept]), kept
        table = np.column_stack([table, left])
        table = table[np.lexsort(-self.sort(table).T[::-1])]
        table.flags.writeable = False
        return table

    @cached_property
    def bounds(self) -> Table:
        """Shape i has the allocations from ``bounds[i]`` up to ``bounds[i + 1]``."""
        firsts = (self.allocations == self.sort(self.allocations)).all(axis=1)
        return np.append(np.flatnonzero(firsts), len(firsts))

    @cached_property
    def shapes(self) -> Table:
        """The first allocation of each shape."""
        return self.allocations[self.bounds[:-1]]

    @cached_property
    def sizes(self) -> Table:
        """The number of allocations of each shape."""
        return np.diff(self.bounds)

    def sort(self, plans: Table) -> Table:
        """Return `plans` with the soldiers of equal castles in descending order."""
        ordered = plans.copy()
        for value, count in Counter(self.values).items():
            if count > 1:
                equal = np.equal(self.values, value)
                ordered[:, equal] = np.sort(plans[:, equal], axis=1)[:, ::-1]
        return ordered

    def shape_numbers(self, plans: Table) -> list[int]:
        """Return the shape of each of `plans`, which send every soldier."""
        numbers = {shape: number for number, shape in enumerate(map(tuple, self.shapes.tolist()))}
        return [numbers[shape] for shape in map(tuple, self.sort(plans).tolist())]

    def members(self, shapes: Sequence[int]) -> Table:
        """Return the allocations of the numbered `shapes`, one shape after another."""
        return np.concatenate([self.allocations[self.bounds[i] : self.bounds[i + 1]] for i in shapes])

    def check_size(self) -> None:
        """Raise ValueError if the allocations are too many to list."""
        if not self.can_be_listed:
            raise ValueError(
                f"{self.soldiers:,} soldiers on {len(self.values)} castles have {magnitude(self.allocation_count)} "
                f"allocations, but the limit for listing them is {MAX_LISTED // len(self.values):,}."
            )


def magnitude(number: int) -> str:
    """Return a count for a message: in full up to 15 digits, and as a power of ten beyond."""
    return f"{number:,}" if number < 10**15 else f"about 10^{math.log10(number):.0f}"
