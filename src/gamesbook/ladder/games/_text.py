"""Pictures, names of moves and descriptions. As in chess, cell 0 is a1, at the bottom left."""

from collections.abc import Sequence
from string import ascii_lowercase
from typing import TypeVar

from gamesbook.ladder.bits import lowest
from gamesbook.ladder.rules import State

SYMBOLS, COLUMNS = "XO", ascii_lowercase
T = TypeVar("T")


def square(cell: int, width: int = 3) -> str:
    """Return a name such as "b2"."""
    return f"{COLUMNS[cell % width]}{cell // width + 1}"


def changed_cells(before: int, after: int) -> list[int]:
    """Return the cell that a player's mask loses, if any, and then the one that it gains."""
    return [lowest(cells) for cells in (before & ~after, after & ~before) if cells]


def step_name(before: int, after: int, width: int = 3) -> str:
    """Return "b2", "a1-b2" or "pass", from the mask of a player's pieces before and after a move."""
    return "-".join(square(cell, width) for cell in changed_cells(before, after)) or "pass"


def in_order(pair: Sequence[T], player: int) -> tuple[T, T]:
    """Turn (mine, theirs, ...) into what the first player has and what the second has."""
    return pair[player], pair[1 - player]


def stones(state: State, player: int, cells: int = 9) -> list[str]:
    """Return "X", "O" or "." for each cell."""
    first, second = in_order(state, player)
    return ["X" if first >> cell & 1 else "O" if second >> cell & 1 else "." for cell in range(cells)]


def pieces(state: State, player: int, kinds: Sequence[str]) -> list[str]:
    """Return the owner and the initial of the piece on each cell, as "Xq", or ".". Each kind has a packed board."""
    cells = ["."] * 9
    for bit, owner in enumerate(stones(state, player, 27)):
        if owner != ".":
            cells[bit % 9] = owner + kinds[bit // 9][0]
    return cells


def in_hand(cells: list[str], kinds: Sequence[str], each: int = 1) -> list[str]:
    """Return a line for each player, of the `pieces` that are not among the `cells`."""
    hands = ([kind[0] * (each - cells.count(owner + kind[0])) for kind in kinds] for owner in SYMBOLS)
    return [
        f"{owner} holds {' '.join(initials.ljust(each, '.') for initials in hand)}"
        for owner, hand in zip(SYMBOLS, hands, strict=True)
    ]


def tally(what: str, first: int, second: int) -> str:
    """Return a line such as "Boxes: X 2, O 1"."""
    return f"{what}: X {first}, O {second}"


def grid(cells: Sequence[str], width: int = 3, room: int = 2, rows: str = "123456789") -> list[str]:
    """Return the lines of a board with its coordinates. A column takes `room` characters, or more if it must."""
    rooms = [max(room, 1 + max(map(len, cells[column::width]))) for column in range(width)]
    lines = [
        (" ", COLUMNS[:width]),
        *((rows[k // width], cells[k : k + width]) for k in range(0, len(cells), width)),
    ]
    return [f"{name} {''.join(map(str.ljust, line, rooms))}".rstrip() for name, line in reversed(lines)]


def drawing(board: Sequence[str], *notes: str) -> str:
    """Return the lines of a board, with any `notes` that are not empty below it."""
    return "\n".join([*board, "", *filter(None, notes)]).rstrip()


def prose(*texts: str) -> str:
    """Return indented texts as paragraphs of one line each, with blank lines between them."""
    paragraphs = (each for text in texts for each in text.split("\n\n"))
    return "\n\n".join(" ".join(each.split()) for each in paragraphs if each.strip())
