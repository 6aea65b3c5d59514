"""Connect Four, written with `Board` as a model for games of one's own."""

from gamesbook._core.checks import whole_number
from gamesbook.ladder.boards import Board
from gamesbook.ladder.rules import DRAW, NEXT, WIN, Game, State


def create(rows: int = 6, columns: int = 7, line: int = 4) -> Game:
    board = Board(rows, columns)
    line = whole_number(line, "line", 2, max(board.rows, board.columns, 4))

    def moves(state: State, player: int) -> int:
        mine, theirs = state
        return board.open_columns(mine | theirs)

    def play(state: State, player: int, column: int) -> tuple[State, int]:
        mine, theirs = state
        mine = board.put(mine, board.lowest_empty(mine | theirs, column))
        return (theirs, mine), WIN if board.has_line(mine, line) else NEXT

    def picture(state: State, player: int) -> str:
        return board.picture(state[player], state[1 - player])

    return Game(
        f"Connect {'Four' if line == 4 else line} {board.columns}x{board.rows}",
        (0, 0),
        moves,
        play,
        stuck=DRAW,
        label=board.column_name,
        picture=picture,
        description=f"The board stands upright, {board.columns} cells wide and {board.rows} high, and starts empty. "
        "The players take turns, X first, to drop a piece into a column that is not full. It falls to the lowest "
        f"empty cell. Whoever first has {line} pieces next to each other in a row, a column or a diagonal wins. "
        "If the board fills before that, the game is a draw.",
    )
