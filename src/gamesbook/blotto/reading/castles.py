"""Decide which columns hold the castles.

Numbered headers settle it. Without them the evidence is the budget: most entries send the same total,
so the castles are the columns whose sum is most often the same. Where that leaves doubt, ask.
"""

from collections import Counter
from itertools import compress, product

import numpy as np

from gamesbook.blotto.field import FieldError
from gamesbook.blotto.reading import labels
from gamesbook.blotto.reading.cells import EMAIL
from gamesbook.blotto.reading.notes import Caution
from gamesbook.blotto.reading.table import Table, letter, spell
from gamesbook.blotto.rules import MAX_CASTLES, MAX_SOLDIERS


def find_castles(table: Table, count: int | None, taken: list[int]) -> tuple[list[int], bool]:
    """Return the castle columns in order, and whether their headers do no more than number them.

    `count` is how many to expect, if that is known, and the columns in `taken` are not castles.
    """
    candidates = _candidates(table, taken)
    numbered = _called_castles(table) or _counted_upwards(table, candidates)
    if numbered:
        castles = sorted(numbered, key=numbered.__getitem__)
    else:
        castles = _with_blank_columns(table, _trim(table, candidates, count), count)
    if len(castles) < 2:
        raise FieldError(
            "It has no table with a row for each entry and a column of numbers for each castle. "
            "If it does, set columns to the castle columns, such as columns='B:K', or to a column of whole plans."
        )
    if len(castles) > MAX_CASTLES:
        raise FieldError(f"It has {len(castles):,} castles, but the limit is {MAX_CASTLES}.")
    if len(castles) != count:
        if not numbered or len(table.rows) > 4:
            _refuse_if_one_is_missing(table, castles)
        if not numbered:
            _refuse_if_one_is_extra(table, castles)
    return castles, bool(numbered)


def doubt_edges(table: Table, castles: list[int], width: int) -> list[str]:
    """Return a caution if the totals cannot show where the castles begin and end. Most rows have `width` cells."""
    cells = [row[c] for row in table.rows for c in castles]
    is_thin = len(table.rows) <= 3
    unlabelled = table.labels + [""] * width
    beside = [c for c in (castles[0] - 1, castles[-1] + 1) if 0 <= c < width and not unlabelled[c]]
    # A blank column adds nothing to any total, and is no castle only if the file writes its zeros out.
    blank = [c for c in beside if c >= len(table.labels) or not table.filled(c)]
    doubtful = blank if not any(table.labels) and "0" not in cells and (is_thin or "" in cells) else []
    if is_thin and not table.soldiers:
        # So few rows may agree by chance without a column, and agree as well with one that never changes.
        sums, columns = table.numbers[:, castles].sum(axis=1), table.numbers.T
        spare = [c for c in beside if c in table.numeric and not table.counts_rows(c)]
        doubtful += [c for c in spare if c < castles[0] or any(columns[c] != sums)]
        doubtful += [c for c in (castles[0], castles[-1]) if columns[c, 0] and not np.ptp(columns[c])]
    return [
        Caution(
            f"The totals cannot show whether column {letter(c)} is a castle. The castles were taken to be "
            f"{spell(castles)}; if that is wrong, set columns or values."
        )
        for c in doubtful[:1]
    ]


def _called_castles(table: Table) -> dict[int, int] | None:
    """Return the number of each column with a label such as "Castle 3"."""
    found = {c: n for c, label in enumerate(table.labels) if (n := labels.castle_number(label)) is not None}
    if len(set(found.values())) < len(found):
        # "Castle 3" twice: a quiz's columns of marks, or a comment on one castle.
        sets = labels.series({c: table.labels[c] for c in found})
        used = {
            tuple(each) for each in sets if {*each} & {*table.numeric} and table.numbers[:, [*each]].any()
        }
        plain = {each for each in used if not any(labels.bookkeeping_word(table.labels[c]) for c in each)}
        if len(plain or used) == 1:
            found = {c: found[c] for c in (plain or used).pop()}
    if len(found) < 2:
        return None
    numbers = sorted(found.values())
    if numbers not in (list(range(len(found))), list(range(1, len(found) + 1))):
        raise FieldError(
            f"The headers number the castles {', '.join(map(str, numbers))}, so one is missing or repeated. "
            "Correct them, or set columns to the castle columns in order, such as columns='B:K'."
        )
    return found


def _counted_upwards(table: Table, candidates: list[int]) -> dict[int, int] | None:
    """Return the number of each column in a series such as C1, C2, C3, if that series is the whole game."""
    blank = [c for c in range(len(table.labels)) if not table.filled(c)]
    sets = labels.series({c: table.labels[c] for c in [*candidates, *blank]})
    best = max(sets, key=lambda each: (len(each.keys() & set(candidates)), len(each)), default={})
    is_most = 2 * len(best.keys() & set(candidates)) > len(candidates)
    if not is_most or table.agreement(best) < table.agreement(candidates):
        return None
    columns = sorted(best)
    # R's V1, V2, ... run on through an index or a total.
    return best if _trim(table, columns, None, labelled=False) == columns else None


def _candidates(table: Table, taken: list[int]) -> list[int]:
    """Return the columns of numbers, less those that their labels or their size rule out."""
    numeric = [c for c in table.numeric if c not in taken]
    if not numeric:
        return []
    sizes = np.median(table.numbers[:, numeric], axis=0)
    numeric = list(compress(numeric, sizes <= max(MAX_SOLDIERS, 100 * np.median(sizes))))
    if not any(table.labels):
        return numeric
    # A word that many columns share, as in "Round 1" or "Number sent to North", rules none of them out.
    word = {c: labels.bookkeeping_word(table.labels[c]) for c in numeric}
    uses = Counter(word.values())
    likely = [c for c in numeric if not word[c] or (word[c] != "name" and uses[word[c]] > max(uses[None], 1))]
    if not likely:
        return []
    # Nor does a label such as "Park Place" or Idaho's "ID", if the totals agree better with that column.
    doubtful = [c for c in numeric if c not in likely and _could_complete_totals(table, c)]
    inside = [c for c in doubtful if likely[0] < c < likely[-1]]
    before = [c for c in doubtful if c < likely[0]][::-1]
    after = [c for c in doubtful if c > likely[-1]]
    options = [
        likely + middle + before[:i] + after[:j] for middle, i, j in product((inside, []), range(4), range(4))
    ]
    return sorted(max(options, key=table.agreement))


def _could_complete_totals(table: Table, column: int) -> bool:
    """Rule out the columns that would make totals agree by design or by accident, not by being castles."""
    return not (
        labels.mentions(table.labels[column], f"{labels.REMAINDER}|{labels.REMARK}")
        or table.counts_rows(column)
    )


def _trim(table: Table, columns: list[int], count: int | None, labelled: bool = True) -> list[int]:
    """Remove from both ends of `columns` any index, time stamp, total or stray cell."""
    if len(columns) > 2 and table.counts_rows(columns[0]) and not table.labels[columns[0]]:
        names_follow = any(table.filled(c) for c in range(columns[0] + 1, columns[1]))
        columns = columns[1:] if names_follow else columns
    while len(columns) > max(2, count or 0):
        for edge in (columns[0], columns[-1]):
            rest = [c for c in columns if c != edge]
            gain = table.agreement(rest) - table.agreement(columns)
            label = table.labels[edge]
            is_bare = not labelled or not label or label.isdigit() or (gain > 0 and table.counts_rows(edge))
            if gain >= 0 and (
                _is_total(table, edge, rest) or (is_bare and _is_marker(table, edge, rest, gain))
            ):
                columns = rest
                break
        else:
            break
    return columns


def _is_total(table: Table, edge: int, rest: list[int]) -> bool:
    cells, others = table.numbers[:, edge], table.numbers[:, rest]
    if edge > rest[-1] and labels.words(table.labels[edge]) in ("left", "soldiers left"):
        return bool(np.median(cells) == 0)
    # An index still on the other end hides a total, so try the sum without that end too.
    far_end = others[:, 0 if edge > rest[0] else -1]
    sums = (others.sum(axis=1), others.sum(axis=1) - far_end)[: 2 if len(rest) > 2 else 1]
    if not cells.any() or not any(np.mean(cells == each) > 0.7 for each in sums):
        return False
    if len(cells) < (3 if len(rest) > 2 else 6) and not table.soldiers:
        raise _ambiguous(f"column {table.describe(edge)} could be a castle or the total of the others", rest)
    return True


def _is_marker(table: Table, edge: int, rest: list[int], gain: float) -> bool:
    """Say whether a column without a label counts the rows, identifies them, or holds a few stray cells."""
    cells, rows = table.numbers[:, edge], len(table.rows)
    is_key = len(set(cells.tolist())) == rows and (edge < rest[0] or any(cells % 1))
    is_stray = edge > rest[-1] and 2 * len(table.filled(edge)) < rows
    is_far = is_stray and edge > rest[-1] + 3
    return bool((rows > 2 and table.counts_rows(edge)) or (gain > 0 and (is_key or is_stray)) or is_far)


def _with_blank_columns(table: Table, castles: list[int], count: int | None) -> list[int]:
    """Add the castles that everyone left blank, where they must be castles; refuse where they might be."""
    if not castles or len(castles) == count:
        return castles
    headed = any(table.labels)
    near = range(max(castles[0] - 1, 0), min(castles[-1] + 2, len(table.labels)))
    blank = [
        c for c in near if not table.filled(c) and not (headed and labels.bookkeeping_word(table.labels[c]))
    ]
    if count == len(castles) + len(blank):
        return sorted(castles + blank)
    inside = [c for c in blank if castles[0] < c < castles[-1]]
    if doubtful := [c for c in blank if c not in inside] if headed else inside:
        reason = f"column {table.describe(doubtful[0])} is empty, and may or may not be a castle"
        raise _ambiguous(reason, sorted({*castles, *inside, *doubtful}), otherwise=castles)
    return sorted(castles + inside)


def _refuse_if_one_is_missing(table: Table, castles: list[int]) -> None:
    agreed = table.agreement(castles)
    others = [c for c in range(len(table.labels)) if c not in castles and _could_complete_totals(table, c)]
    both_ends = [c for c in (min(castles) - 1, max(castles) + 1) if c in others]
    for extra in [*([c] for c in others), both_ends]:
        if table.agreement(castles + extra) >= max(2 * agreed, 2):
            column = table.describe(extra[0])
            if extra[0] not in table.numeric:
                cell = EMAIL.sub("…", table.filled(extra[0])[0])
                raise FieldError(
                    f"Column {column} seems to be a castle, but has cells such as {cell!r}. "
                    "Give each number a cell of its own."
                )
            raise _ambiguous(
                f"column {column} completes the totals but is unlike the rest", sorted(castles + extra)
            )


def _refuse_if_one_is_extra(table: Table, castles: list[int]) -> None:
    agreed, rows = table.agreement(castles), len(table.rows)
    for column in castles if len(castles) > 2 else []:
        rest = [c for c in castles if c != column]
        if table.agreement(rest) >= max(1.25 * agreed, 2):
            raise _ambiguous(f"more rows reach the same total without column {table.describe(column)}", rest)
        cells = table.numbers[:, column]
        stands_still = cells[0] and (cells == cells[0]).all() and np.ptp(table.numbers[:, rest], axis=0).all()
        if not table.soldiers and column in (castles[0], castles[-1]) and rows > 3 and stands_still:
            raise _ambiguous(
                f"column {table.describe(column)} is {cells[0]:g} in every row", rest, otherwise=castles
            )
    if not table.soldiers and rows > 2 and agreed < max(2, rows / 5):
        raise _ambiguous(
            "few rows have the same total. If each row is one entry, set soldiers; if not, set layout",
            castles,
        )


def _ambiguous(reason: str, suggestion: list[int], otherwise: list[int] | None = None) -> FieldError:
    second = f" or '{spell(otherwise)}'" if otherwise else ""
    return FieldError(
        f"The castle columns are ambiguous: {reason}. You can name them, for example with "
        f"columns='{spell(suggestion)}'{second} (on the command line, -p columns {spell(suggestion)})."
    )
