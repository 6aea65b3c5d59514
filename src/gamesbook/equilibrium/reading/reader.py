"""`read_matrix`: open a file, hand it to the reader of its format, and pass on what that has to say."""

import re
import warnings

import pandas as pd

from gamesbook._core.annotations import checked_except
from gamesbook.blotto.reading.notes import Caution
from gamesbook.blotto.reading.sheets import TOP_ROWS, Sheet, TooLarge
from gamesbook.blotto.reading.sources import Source, open_source, title
from gamesbook.blotto.reading.text import text_lines
from gamesbook.equilibrium.reading.cells import Decimal, Payoffs, is_payoff, read_cells
from gamesbook.equilibrium.reading.gambit import is_gambit, read_nfg
from gamesbook.equilibrium.reading.layout import Labelled, Layout, find_layout, frame_layout
from gamesbook.equilibrium.reading.table import MAX_STRATEGIES, Table
from gamesbook.equilibrium.reading.text import split

MAX_BYTES = 5_000_000


@checked_except("path")
def read_matrix(
    path: Source,
    *,
    labels: Labelled | None = None,
    decimal: Decimal | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a zero-sum or constant-sum game of two players, with at most 200 strategies a side.

    A cell holds the row player's payoff, or a pair of payoffs. Where a file can be read in two ways, a ValueError
    names the argument that settles it.

    Parameters
    ----------
    path : str or os.PathLike or pandas.DataFrame or io.IOBase
        CSV or other text, a workbook, or Gambit's ``.nfg``.
    labels
        Which strategies have labels, if those are numbers and could be taken for payoffs.
    decimal
        The mark that comes before decimals.
    sheet
        The worksheet, if several hold payoffs.
    encoding
        That of a text file, if it is neither Unicode nor Western European.

    Returns
    -------
    pandas.DataFrame
        The row player's payoffs as Fractions, for `solve_matrix`. Its ``index`` and ``columns`` hold the
        strategies' labels, or their numbers from 1, and are named after the players if the file names them.
        Its ``attrs`` hold the ``total`` of each pair of payoffs, the game's ``title``, and ``notes`` on the reading.

    Examples
    --------
    >>> import io
    >>> from gamesbook import equilibrium
    >>> file = io.StringIO(";Left;Right\\nUp;1/2;-1\\nDown;0;1,5")
    >>> equilibrium.solve_matrix(equilibrium.read_matrix(file))
    <Solution: value 1/4, row (Up: 1/2, Down: 1/2), column (Left: 5/6, Right: 1/6)>
    """
    name, notes = title(path), list[str]()
    try:
        matrix = _table(path, labels, decimal, sheet, encoding, notes).matrix()
    except TooLarge:
        raise ValueError(
            f"{name}: It is too large. The limit is {MAX_STRATEGIES} strategies a side."
        ) from None
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    if min(matrix.shape) == 1:
        notes.append(
            Caution(f"It was read as {len(matrix)} x {matrix.shape[1]}, so one player has no choice.")
        )
    for note in notes:
        if isinstance(note, Caution):
            warnings.warn(str(note), stacklevel=3)
    matrix.attrs["notes"] = list(map(str, notes))
    return matrix


def _table(
    path: Source,
    labels: Labelled | None,
    decimal: Decimal | None,
    sheet: str | None,
    encoding: str | None,
    notes: list[str],
) -> Table:
    opened, separator = open_source(path, sheet, is_payoff, MAX_BYTES), None
    if not isinstance(opened, Sheet):
        lines, assumed = text_lines(opened, encoding)
        notes += Sheet([], [], assumed_encoding=assumed).format_notes(lines, [])
        if is_gambit(text := "".join(lines)):
            return read_nfg(text)
        if sum(bool(line.strip(" \t\r\n,;")) for line in lines) > 2 * MAX_STRATEGIES + TOP_ROWS:
            raise TooLarge
        opened, separator = split(lines)
    if len(opened.rows) > MAX_STRATEGIES + TOP_ROWS or any(
        len(row) > 2 * MAX_STRATEGIES for row in opened.rows
    ):
        raise TooLarge  # before the slow work on each cell
    notes += opened.notes
    layout = frame_layout(path) if isinstance(path, pd.DataFrame) else find_layout(opened, labels, notes)
    payoffs = read_cells(layout.cells, decimal, separator, notes)
    if _hides_pairs(layout, payoffs):
        notes.append(Caution("Each number was read as one payoff. If they are pairs, write each as (3, -3)."))
    return Table(payoffs, layout.labels, layout.players)


def _hides_pairs(layout: Layout, payoffs: list[Payoffs]) -> bool:
    """Say whether cells such as 3/7 or 5/1 look like pairs, or unlabelled columns do, taken two by two."""
    if all(re.fullmatch(r"\d+/\d+", text) for text in layout.cells.values()):
        pairs = [tuple(map(int, text.split("/"))) for text in layout.cells.values()]
        return len(set(map(sum, pairs))) == 1 or any(under in (1, over) for over, under in pairs)
    columns = layout.labels[1]
    if any(columns) or len(columns) % 2 or len(columns) < 4 or len(payoffs[0]) == 2:
        return False
    return len({a[0] + b[0] for a, b in zip(payoffs[::2], payoffs[1::2], strict=True)}) == 1
