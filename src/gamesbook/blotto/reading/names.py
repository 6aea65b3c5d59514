"""Say whose each entry is. A report is sent round, so e-mail addresses and comments are never taken for names."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from gamesbook.blotto.field import name_key
from gamesbook.blotto.reading import labels
from gamesbook.blotto.reading.cells import EMAIL, is_error
from gamesbook.blotto.reading.entries import Entries
from gamesbook.blotto.reading.notes import Caution, list_rows, list_some
from gamesbook.blotto.reading.table import Table, resolve

_DATE_OR_TIME = re.compile(r"\d+[-/.]\d+[-/.]\d+|\d:\d\d|\d+ \w+ \d{4}|\w+ \d+, \d{4}")
_LISTED = re.compile(r"\d+[.)] .+|.+:")  # "1. Ann" or "Ann:"


class Names(NamedTuple):
    """A name for each row, which may be blank, the columns that they come from, and what to say of them."""

    names: list[str]
    columns: list[int]
    notes: list[str]


def read_names(entries: Entries, name_column: str | int | None) -> Names:
    """Return the names in `name_column` as they are, or else those of the likeliest column."""
    table = entries.table
    used = (*entries.castles, *entries.spent)
    others = [c for c in range(len(table.labels)) if c not in used and table.filled(c)]
    private = [c for c in others if table.share(c, EMAIL.fullmatch) > 0.5]
    if name_column is None:
        columns, is_guess = _find_names(
            table, [c for c in others if c not in private], min(entries.spent or used)
        )
    else:
        columns, is_guess = resolve([name_column], table), False
    if not columns:
        hint = "Column {} holds e-mail addresses, which are not shown. To use them as names, set name_column to it."
        return Names([""] * len(entries.rows), [], [hint.format(table.describe(c)) for c in private[:1]])

    names = [" ".join([row[c] for c in columns]).strip() for row in entries.rows]
    if name_column is None and all(_LISTED.fullmatch(name) for name in names):
        names = [re.sub(r"^\d+[.)] |:$", "", name) for name in names]
    source = f"Names come from column {' and '.join(map(table.describe, columns))}."
    notes = [Caution(f"{source} If those are not names, set name_column.") if is_guess else source]
    hidden = []
    for i, name in enumerate(names if name_column is None else []):
        if "@" in name and EMAIL.search(name):
            names[i] = re.sub(rf" ?[<(\[]?{EMAIL.pattern}[>)\]]?", "", name).strip(" ,;-")
            hidden += [entries.numbers[i]] * (not names[i])
        if is_error(name) or (name.count(" ") > 3 and not any(entries.rows[i][c] for c in entries.castles)):
            names[i] = ""  # the second is a remark under the table
    known = set(names)
    again = [
        n
        for n, name in zip(entries.numbers, names, strict=True)
        if " (" in name and name.partition(" (")[0] in known
    ]
    if again:
        note = f"A name differs from another only by a remark in brackets, in {list_rows(again)}."
        notes.append(Caution(f"{note} If that replaces an entry, delete the other."))
    if hidden:
        note = f"The name is an e-mail address, and is left blank, in {list_rows(hidden)}."
        notes.append(Caution(f"{note} To show it, set name_column."))
    return Names(names, columns, notes)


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
    text = [c for c in others if _is_text(table, c) and not _is_prose(table, c, 3 if c < first_castle else 2)]
    varied = [c for c in text if len(set(table.filled(c))) >= 0.9 * len(table.rows)]
    varied = [
        c for c in varied if c < first_castle or not (len(words[c].split()) > 2 or "?" in table.labels[c])
    ]
    chosen = (varied or [c for c in text if c < first_castle])[:1]
    has_rival = sum(c < first_castle for c in varied) > 1
    return chosen, has_rival or any(c > first_castle and bool(words[c]) for c in chosen)


def _is_text(table: Table, column: int) -> bool:
    label = table.labels[column]
    is_bookkeeping = column in table.numeric or (label and labels.bookkeeping_word(label))
    return not is_bookkeeping and table.share(column, _DATE_OR_TIME.search) < 0.5


def _is_prose(table: Table, column: int, words: int) -> bool:
    """Say whether half of a column's cells have so many `words`, and end as a sentence does and a name does not."""

    def is_sentence(cell: str) -> bool:
        said = cell.split()
        return len(said) >= words and (said[-1].islower() or cell[-1] in "!?" or len(said) > 6)

    return table.share(column, is_sentence) >= 0.5


def settle_repeats(
    names: list[str], rows: list[int], find_illegal: Callable[[], set[int]], keep: str
) -> tuple[dict[int, str], list[str]]:
    """Return why each dropped row is dropped, and any caution. Only a legal entry takes another's place."""
    keys = [name_key(name) for name in names if name]
    if len(set(keys)) == len(keys):
        return {}, []
    illegal = find_illegal()
    entries: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for name, row in zip(names, rows, strict=True):
        if name and row not in illegal:
            entries[name_key(name)].append((row, name))
    repeated = [each for each in entries.values() if len(each) > 1]
    if keep == "all":
        who = list_some([f"{each[0][1]} ({len(each)} entries)" for each in repeated])
        caution = Caution(
            f"Some names are repeated, and every entry plays: {who}. "
            "To keep only the last under each name, set repeats to last."
        )
        return {}, [caution] if repeated else []
    dropped: dict[int, str] = {}
    for each in repeated:
        kept, _ = each.pop(0 if keep == "first" else -1)
        dropped |= {row: f"only the {keep} entry under this name plays, in row {kept}" for row, _ in each}
    return dropped, []
