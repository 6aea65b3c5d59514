"""Where a payoff matrix lies in a sheet, and what the text around it names."""

import re
from collections.abc import Callable
from itertools import pairwise
from statistics import mean
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gamesbook.blotto.reading.cells import as_text, tidy
from gamesbook.blotto.reading.notes import Caution, list_rows
from gamesbook.blotto.reading.sheets import Sheet
from gamesbook.blotto.reading.table import letter
from gamesbook.equilibrium.matrix.payoffs import labels_of, names_of
from gamesbook.equilibrium.reading.cells import Payoffs, any_reading, is_payoff
from gamesbook.equilibrium.reading.table import check_size

Labelled = Literal["both", "rows", "columns", "none"]
Cells = NDArray[np.object_]

_PLAYERS = re.compile(r"(?=.*[^\W\d])([^\\/]++)[\\/]++([^\\/]++)")  # a corner such as Kicker \ Keeper
_SUMMARY = re.compile(
    r"(\b|_|row|col|column)(mins?|max|maxes|totals?|sum|mean|average|worst|security)\b|m[ií]nim|m[aá]xim|minmax|maxmin",
    re.IGNORECASE,
)


class Layout(NamedTuple):
    """The payoffs' cells by their addresses, row after row, with each player's labels and name."""

    cells: dict[str, str]
    labels: tuple[list[str], list[str]]
    players: tuple[str, str]


def find_layout(sheet: Sheet, labelled: Labelled | None, notes: list[str]) -> Layout:
    """Return the layout of a sheet that holds one matrix. `labelled` says which strategies have labels."""
    # Two blank rows and columns come first, so that there is always a place for labels and for a name.
    grid = np.pad(np.array(sheet.rows or [[]], object), ((2, 0), (2, 0)), constant_values="")
    numbers = [0, 0, *sheet.numbers]
    top, bottom, left, right = _bounds(grid, numbers, notes)
    if _is_one_short(grid, top, bottom, left, right):
        grid[top - 1] = np.roll(grid[top - 1], 1)
    down, across = _numeric_labels(grid[top - 1 : bottom, left - 1 : right], labelled)
    top, left = top + across, left + down
    if down or across:
        edges = [f"row {numbers[top - 1]}"] * across + [f"column {letter(left - 3)}"] * down
        notes.append(f"The numbers in {' and '.join(edges)} were read as labels.")
    if top == bottom or left == right:
        raise ValueError("It has labels, but no payoffs. If those labels are payoffs, set labels to none.")
    if _is_summary(grid[top:bottom, left - 1 : right]):
        bottom -= 1
        notes.append(Caution(f"Row {numbers[bottom]} sums up the others, and was left out."))
    if _is_summary(grid[top - 1 : bottom, left:right].T):
        right -= 1
        notes.append(Caution(f"Column {letter(right - 2)} sums up the others, and was left out."))
    for block, best in (grid[top:bottom, left - 1 : right], max), (grid[top - 1 : bottom, left:right].T, min):
        if _has_summary_label(block) or (block[-1, 0] and _is_new_extreme(block, best)):
            notes.append(
                Caution(
                    f"{block[-1, 0][:40]!r} was read as a strategy. If it only sums up the others, delete it."
                )
            )
    check_size(bottom - top, right - left)
    steps = "".join(" " if b - a > 1 else "+" for a, b in pairwise(numbers[top:bottom]))
    if (gap := steps.find("+ +")) >= 0:
        raise ValueError(
            f"Row {numbers[top + gap + 1] + 1} is empty, so there could be two matrices. Keep one, with no empty row. "
            "To give both players' payoffs, write a pair in each cell."
        )
    row_labels, row_player = _names(grid[top:bottom, left - 2 : left].T, "row")
    column_labels, column_player = _names(grid[top - 2 : top, left:right], "column")
    corner = _PLAYERS.fullmatch(grid[top - 1, left - 1])
    # Above an unlabelled matrix, a lone cell is more likely a title than a name.
    players = (
        (corner[1].strip(), corner[2].strip()) if corner else (row_player, column_player * any(row_labels))
    )
    cells = {
        f"{letter(c - 2)}{numbers[r]}": grid[r, c] for r in range(top, bottom) for c in range(left, right)
    }
    return Layout(cells, (row_labels, column_labels), players)


def frame_layout(frame: pd.DataFrame) -> Layout:
    """Return the layout of a DataFrame, which keeps its labels apart from its payoffs."""
    if frame.empty:
        raise ValueError("It holds no payoffs.")
    check_size(*frame.shape)
    rows, columns = (list(names_of(*each)) for each in zip(labels_of(frame), frame.shape, strict=True))
    cells = {f"[{i}, {j}]": tidy(as_text(cell)) for (i, j), cell in np.ndenumerate(frame.to_numpy(object))}
    return Layout(cells, (rows, columns), (str(frame.index.name or ""), str(frame.columns.name or "")))


def _bounds(grid: Cells, numbers: list[int], notes: list[str]) -> tuple[int, int, int, int]:
    """Return the top, bottom, left and right of the payoffs, with any cells that should have been payoffs."""
    payoffs, filled = np.vectorize(is_payoff, otypes=[bool])(grid), grid != ""
    counts = payoffs.sum(axis=1)
    if (start := (counts > 1).argmax()) and not counts[start - 1] and filled[start - 1].sum() > 1:
        payoffs[:start] = False  # above a header, a lone number or date belongs to a title
    rows, columns = payoffs.nonzero()
    if not len(rows):
        raise ValueError(
            "It holds no payoffs that can be told apart. Give each strategy a line, with a cell for each of the "
            "other player's, and no brackets around the line."
        )
    top, bottom, left = rows.min(), rows.max() + 1, columns.min()
    while bottom < len(grid) and filled[bottom].sum() > 1 and numbers[bottom] == numbers[bottom - 1] + 1:
        bottom += 1
    if bottom < len(grid):
        notes.append(Caution(f"The text in {list_rows(numbers[bottom:])}, below the matrix, was left out."))
    right = filled[top:bottom].any(axis=0).nonzero()[0].max() + 1
    if filled[top - 1, left:].sum() > 1:  # a label with nothing under it
        right = max(right, filled[top - 1].nonzero()[0].max() + 1)
    return top, bottom, left, right


def _is_one_short(grid: Cells, top: int, bottom: int, left: int, right: int) -> bool:
    """Say whether the header lacks a corner, and so starts above the rows' labels, as R writes it."""
    side = left - 1 if all(grid[top:bottom, left - 1]) else left
    is_short = right - side > 2 and all(grid[top - 1, side : right - 1]) and not grid[top - 1, right - 1]
    return is_short and (side < left or _ascends(grid[top:bottom, left]))


def _numeric_labels(block: Cells, labelled: Labelled | None) -> tuple[bool, bool]:
    """Say whether the first column of numbers is labels, and whether the first row is.

    `block` starts a row above them and a column to their left, where labels in words would be.
    """
    side, head, column, row = block[1:, 0], block[0, 1:], block[1:, 1], block[1, 1:]
    has_side, has_head = (bool(any(line) and all(line[1:])) for line in (side, head))
    if labelled:
        return not has_side and labelled in ("both", "rows"), not has_head and labelled in ("both", "columns")
    if has_side and has_head:
        return False, False
    if has_side or has_head:
        corner, edge, across = (side[0], row, column) if has_side else (head[0], column, row)
        if not corner or _PLAYERS.fullmatch(corner):
            return has_head, has_side
        if len(across) > 2 and len(edge) > 1 and _ascends(edge):
            which, otherwise = ("row", "rows") if has_side else ("column", "columns")
            raise _doubt(f"Its first {which} of numbers", f"both, or to {otherwise} if they are payoffs")
        return False, False
    is_roomy = min(len(row), len(column)) > 2
    if not is_payoff(row[0]) and is_roomy and _ascends(row[1:]) and _ascends(column[1:]):
        return True, True
    if not row[0] and is_roomy and all(row[1:]) and all(column[1:]):
        raise _doubt("Its corner is empty, so its first row and column", "both, or fill in the corner")
    if is_roomy and _counts(row[1:], 0, 1) and _counts(column[1:], 0, 1):
        raise _doubt("Its first row and column", "both, or to none if they are payoffs")
    if is_roomy and len(column) > 3 and _counts(column, 0, 1):
        raise _doubt("Its first column", "rows, or to none if they are payoffs")
    if len(column) > 2 and len(row) > 1 and _counts(row, 0):  # as pandas writes them
        raise _doubt("Its first row", "columns, or to none if they are payoffs")
    return False, False


def _doubt(what: str, remedy: str) -> ValueError:
    return ValueError(f"{what} could be labels or payoffs. If they are labels, set labels to {remedy}.")


def _ascends(line: Cells) -> bool:
    """Say whether the cells rise from 0 or more, as bids, prices and counts of fingers do."""
    values = [any_reading(cell) or () for cell in line]
    return all(values) and values[0][0] >= 0 and all(a < b for a, b in pairwise(values))


def _counts(line: Cells, *starts: int) -> bool:
    return any(list(line) == [str(start + k) for k in range(len(line))] for start in starts)


def _has_summary_label(block: Cells) -> bool:
    return (
        len(block) > 2
        and bool(_SUMMARY.search(block[-1, 0]))
        and not any(map(_SUMMARY.search, block[:-1, 0]))
    )


def _is_new_extreme(block: Cells, best: Callable[[list[Payoffs]], Payoffs]) -> bool:
    """Say whether the last row holds the `best` of each column above it, without copying any one row."""
    *above, last = ([any_reading(cell) or () for cell in row[1:]] for row in block)
    return (
        bool(above) and last not in above and last == [best(list(each)) for each in zip(*above, strict=True)]
    )


def _is_summary(block: Cells) -> bool:
    """Say whether the last row is what its label says: the least, greatest, total or mean of those above."""
    if not _has_summary_label(block):
        return False
    columns = [[any_reading(cell) or () for cell in column] for column in block.T[1:]]
    values = [[float(cell[0]) for cell in column] for column in columns if all(column)]
    # The last column may be a summary too, and then the corner can be anything.
    checked = values[: max(len(columns) - 1, 2)]
    return bool(checked) and any(
        all(np.isclose(summary(above), last, atol=0.005) for *above, last in checked)
        for summary in (min, max, sum, mean)
    )


def _names(lines: Cells, kind: str) -> tuple[list[str], str]:
    """Return a player's labels and name, from the two lines of cells next to the payoffs, the outer first."""
    outer, inner = ([cell for cell in line if cell] for line in lines)
    if len(inner) < lines.shape[1]:
        if len(inner) > 1:
            raise ValueError(
                f"It has {lines.shape[1]} {kind}s of payoffs, but labels for {len(inner)}. Label them all or none. "
                "A pair of payoffs goes in one cell, as (3, -3), and so does a number with a decimal comma."
            )
        return [""] * lines.shape[1], "".join(inner)
    if len(set(outer)) > 1 and len(outer) == len(inner):
        raise ValueError(
            f"Its {kind}s have two labels each, such as {outer[0][:40]!r} and {inner[0][:40]!r}. Give each {kind} "
            "one, and a payoff for each of the other player's strategies."
        )
    return inner, outer[0] if len(set(outer)) == 1 else ""
