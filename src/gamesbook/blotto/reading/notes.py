"""The notes and cautions that concern a file as a whole."""

from gamesbook.blotto.reading.entries import Entries
from gamesbook.blotto.reading.rows import Reading


def doubt_encoding(assumed: str | None, text: list[str]) -> list[str]:
    """Return a caution if an assumed encoding affects any `text` that is shown."""
    if not assumed or "".join(text).isascii():
        return []
    return [
        f"The file is not Unicode and was read as {assumed}. If names look wrong, set encoding, or save it as UTF-8."
    ]


def doubt_budget(reading: Reading) -> list[str]:
    """Return a caution if no row meets the budget, and no other total is usual."""
    if reading.on_budget or max(reading.totals.values(), default=0) >= len(reading.plans) / 2:
        return []
    return [
        f"No row sends all {reading.budget:,} soldiers. Check the castle columns, and that each row is one entry."
    ]


def unused_columns(entries: Entries, named: list[int]) -> list[str]:
    """Return a note of the columns that give neither castles nor names."""
    table, used = entries.table, {*entries.castles, *entries.spent, *named}
    unused = [c for c, label in enumerate(table.labels) if c not in used and (label or table.filled(c))]
    return [f"Columns not used: {', '.join(map(table.describe, unused))}."] * bool(unused)


def budget_note(reading: Reading, given: int | None) -> str:
    """Say where the budget comes from, and how many rows meet it."""
    share = f"{reading.on_budget:,} of {len(reading.plans):,} rows"
    if given:
        return f"The budget was given, and is met exactly by {share}."
    tied = list(reading.totals.values()).count(reading.on_budget) > 1
    which = "the largest of the equally common row totals" if tied else "the most common row total"
    return f"No budget was given, so it is {reading.budget:,}, {which} ({share})."
