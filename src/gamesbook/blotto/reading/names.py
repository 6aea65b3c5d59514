"""Find the entrants' names. A report is sent round, so e-mail addresses and comments are never taken for them."""

import re
from typing import NamedTuple

from gamesbook.blotto.reading import labels
from gamesbook.blotto.reading.cells import EMAIL, is_error
from gamesbook.blotto.reading.entries import Entries
from gamesbook.blotto.reading.table import Table, resolve
from gamesbook.blotto.reading.wording import list_rows

_DATE_OR_TIME = re.compile(r"\d+[-/.]\d+[-/.]\d+|\d:\d\d|\d+ \w+ \d{4}|\w+ \d+, \d{4}")
_LISTED = re.compile(r"\d+[.)] .+|.+:")  # "1. Ann" or "Ann:"


class Names(NamedTuple):
    """A name for each row, which may be blank, the columns that they come from, and what to say of them."""

    names: list[str]
    columns: list[int]
    notes: list[str]
    cautions: list[str]


def read_names(entries: Entries, name_column: str | int | None) -> Names:
    """Return the names in `name_column` as they are, or else those of the likeliest column."""
    table = entries.table
    others = [
        c for c in range(len(table.labels)) if c not in (*entries.castles, *entries.spent) and table.filled(c)
    ]
    private = [
        c
        for c in others
        if 2 * sum(bool(EMAIL.fullmatch(cell)) for cell in table.filled(c)) > len(table.filled(c))
    ]
    if name_column is None:
        columns, is_guess = _find_names(
            table, [c for c in others if c not in private], min(entries.spent or entries.castles)
        )
    else:
        columns, is_guess = resolve([name_column], table), False
    if not columns:
        hint = "Column {} holds e-mail addresses, which are not shown. To use them as names, set name_column to it."
        return Names([""] * len(entries.rows), [], [hint.format(table.describe(c)) for c in private[:1]], [])

    names = [" ".join([row[c] for c in columns]).strip() for row in entries.rows]
    if name_column is None and all(_LISTED.fullmatch(name) for name in names):
        names = [re.sub(r"^\d+[.)] |:$", "", name) for name in names]
    source = f"Names come from column {' and '.join(map(table.describe, columns))}."
    cautions = [f"{source} If those are not names, set name_column."] * is_guess
    hidden = []
    for i, name in enumerate(names if name_column is None else []):
        if "@" in name and EMAIL.search(name):
            names[i] = re.sub(rf"[<(\[]?{EMAIL.pattern}[>)\]]?", "", name).strip(" ,;-")
            hidden += [entries.numbers[i]] * (not names[i])
        if is_error(name) or (name.count(" ") > 3 and not any(entries.rows[i][c] for c in entries.castles)):
            names[i] = ""  # the second is a remark under the table
    if hidden:
        cautions.append(
            f"The name is an e-mail address, and is left blank, in {list_rows(hidden)}. To show it, set name_column."
        )
    return Names(names, columns, [source] * (not is_guess), cautions)


def _find_names(table: Table, others: list[int], first_castle: int) -> tuple[list[int], bool]:
    """Return the column of names, two for first and last names, or none; and whether that is a mere guess."""
    words = {c: labels.words(table.labels[c]) for c in others}
    first = [c for c in others if re.search(r"\b(first|given) ?name$", words[c])]
    last = [c for c in others if re.search(r"\b(last|family|sur) ?name$", words[c])]
    if first and last and first[0] != last[0]:
        return [first[0], last[0]], False
    # A form fills its own name column with "anonymous".
    others = [c for c in others if {cell.casefold() for cell in table.filled(c)} != {"anonymous"}]
    ranks = {c: rank for c in others if (rank := labels.name_rank(table.labels[c])) is not None}
    if ranked := [c for c in ranks if ranks[c] == 0 or not _is_prose(table, c, words=7)]:
        return [min(ranked, key=lambda c: (2 * len(table.filled(c)) < len(table.rows), ranks[c]))], False
    # Names come before the castles. After them, only short text that differs from row to row will pass.
    text = [
        c
        for c in others
        if _is_text(table, c) and not _is_prose(table, c, words=3 if c < first_castle else 2)
    ]
    varied = [c for c in text if len(set(table.filled(c))) >= 0.9 * len(table.rows)]
    varied = [
        c for c in varied if c < first_castle or not (len(words[c].split()) > 2 or "?" in table.labels[c])
    ]
    chosen = (varied or [c for c in text if c < first_castle])[:1]
    return chosen, any(c > first_castle and bool(words[c]) for c in chosen)


def _is_text(table: Table, column: int) -> bool:
    cells, label = table.filled(column), table.labels[column]
    if column in table.numeric or (label and labels.bookkeeping_word(label)):
        return False
    return 2 * sum(bool(_DATE_OR_TIME.search(cell)) for cell in cells) < len(cells)


def _is_prose(table: Table, column: int, words: int) -> bool:
    """Say whether half of a column's cells have so many `words`, and end as a sentence does and a name does not."""
    cells = [cell.split() for cell in table.filled(column)]
    return 2 * sum(
        len(c) >= words and (c[-1].islower() or c[-1][-1] in "!?" or len(c) > 6) for c in cells
    ) >= len(cells)
