"""Othello on a small board. A move is a cell, and the pass has the number after the last cell."""

from gamesbook._core.checks import whole_number
from gamesbook.ladder.boards import AROUND, Board, Direction
from gamesbook.ladder.rules import DRAW, LOSS, NEXT, WIN, Game, State

SIZES = (4, 6)


def create(size: int = 6) -> Game:
    size = whole_number(size, "size", 0)
    if size not in SIZES:
        raise ValueError(f"size must be 4 or 6, not {size}. For 8, use OpenSpiel's othello.")
    board, middle = Board(size, size), size // 2
    passing = board.size

    def run(origins: int, theirs: int, direction: Direction) -> int:
        """Return their discs that lie in an unbroken line from one of the origins."""
        line = board.step(origins, direction) & theirs
        for _ in range(size - 3):
            line |= board.step(line, direction) & theirs
        return line

    def placements(mine: int, theirs: int) -> int:
        beyond = 0
        for direction in AROUND:
            beyond |= board.step(run(mine, theirs, direction), direction)
        return beyond & board.empty(mine | theirs)

    def moves(state: State, player: int) -> int:
        mine, theirs = state
        return placements(mine, theirs) or 1 << passing

    def play(state: State, player: int, move: int) -> tuple[State, int]:
        mine, theirs = state
        if move != passing:
            disc, turned = board.put(0, move), 0
            for direction in AROUND:
                line = run(disc, theirs, direction)
                turned |= line if board.step(line, direction) & mine else 0
            mine, theirs = mine | disc | turned, theirs & ~turned
        if placements(theirs, mine) or placements(mine, theirs):
            return (theirs, mine), NEXT
        lead = board.count(mine) - board.count(theirs)
        return (theirs, mine), WIN if lead > 0 else LOSS if lead < 0 else DRAW

    def label(move: int) -> str:
        return "pass" if move == passing else board.name(move)

    def picture(state: State, player: int) -> str:
        return board.picture(state[player], state[1 - player])

    rising = board.put(0, board.cell(middle - 1, middle - 1)) | board.put(0, board.cell(middle, middle))
    falling = board.put(0, board.cell(middle - 1, middle)) | board.put(0, board.cell(middle, middle - 1))
    return Game(
        f"Othello {size}x{size}",
        (rising, falling),
        moves,
        play,
        label=label,
        picture=picture,
        description=f"The board is {size} by {size}, and starts with two discs of each player crossed in the centre. "
        "The players take turns, X first, to put a disc on an empty cell. It must trap an unbroken line of the "
        "opponent's discs between itself and another of the player's own, along a row, a column or a diagonal. "
        "All the discs that it traps, in every direction, become the player's. A player who has no such move "
        "passes, and may not pass otherwise. The game ends when neither player can put a disc. Whoever has more "
        "discs wins, and equal numbers are a draw.",
    )
