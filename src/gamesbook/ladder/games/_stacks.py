"""A stack of two players' pieces as one integer: five bits of height, then a bit for each owner, top first."""


def height(stack: int) -> int:
    """Return the number of pieces."""
    return stack & 31


def single(player: int) -> int:
    """Return a stack of one piece."""
    return player << 5 | 1


def split(stack: int, pieces: int) -> tuple[int, int]:
    """Return the top `pieces` of a stack, and what lies under them."""
    owners = stack >> 5
    return (owners & (1 << pieces) - 1) << 5 | pieces, owners >> pieces << 5 | height(stack) - pieces


def pile(upper: int, lower: int) -> int:
    """Return one stack put on top of another."""
    return (lower >> 5 << height(upper) + 5) + upper + height(lower)


def topped(stacks: tuple[int, ...], player: int) -> int:
    """Return the mask of the first nine stacks that have `player` on top."""
    cells = 0
    for cell in range(9):
        cells |= ((stacks[cell] != 0) & (stacks[cell] >> 5 & 1 == player)) << cell
    return cells


def spelled(stack: int) -> str:
    """Return "X" or "O" for each piece, from the bottom up."""
    return "".join("XO"[stack >> 5 + depth & 1] for depth in reversed(range(height(stack))))
