"""Read the long layout: a row for each entrant and castle, which says how many soldiers went there."""

from collections import Counter
from dataclasses import replace
from itertools import dropwhile, product

from gamesbook.blotto.field import FieldError, name_key
from gamesbook.blotto.reading import labels
from gamesbook.blotto.reading.cells import EMAIL, is_number, number
from gamesbook.blotto.reading.entries import Entries, Given, with_castles
from gamesbook.blotto.reading.headers import header_notes, labels_at, locate
from gamesbook.blotto.reading.notes import Caution, list_some
from gamesbook.blotto.reading.sheets import Sheet
from gamesbook.blotto.reading.table import Table, resolve, sample
from gamesbook.blotto.rules import MAX_CASTLES

_MOST_COLUMNS = 12


def by_pairs(sheet: Sheet, given: Given) -> Entries | None:
    """Find two columns that pair each entrant with each castle, and a third that adds up alike for the entrants."""
    full = [i for i, row in enumerate(sheet.rows) if len(row) - row.count("") > 1]
    start = next((i for i in full if len(sheet.rows[i]) - sheet.rows[i].count("") > 2), 0)
    head = None if any(map(is_number, sheet.rows[start])) else start
    if given.header is not None:
        head, start = locate(sheet, given.header, None)
    kept = [*dropwhile(lambda i: i < start or not any(map(is_number, sheet.rows[i])), full)]  # a row of units
    summaries = set(filter(labels.is_summary, {cell for i in kept for cell in sheet.rows[i][:_MOST_COLUMNS]}))
    kept = [i for i in kept if summaries.isdisjoint(sheet.rows[i])]
    if len(kept) < 4 or (sheet.usual_width > _MOST_COLUMNS and given.columns is None):
        return None
    rows, numbers = [sheet.rows[i] for i in kept], [sheet.numbers[i] for i in kept]
    table = sample(labels_at(sheet, head), rows, given.soldiers, may_shift=False)
    used = [c for c in range(len(table.labels)) if table.filled(c)]
    if given.columns is None:
        lists = [c for c in used if len(table.numeric) <= 4 and _lists_castles(table, c, rows)]
        pairs = list(product(lists, table.numeric))
    elif len(named := resolve(given.columns, table)) == 2:
        pairs = [(named[0], named[1])]
    else:
        raise FieldError("In the long layout, columns names two: the castle, and then its soldiers.")
    owners = used if given.name_column is None else resolve([given.name_column], table)
    options = [
        entries
        for (castle, sent), who in product(pairs, owners)
        if len({who, castle, sent}) == 3 and (head is not None or who not in table.numeric)
        if (entries := _pivot(table, rows, numbers, (who, castle, sent), given))
    ]
    if not options:
        return None
    best = max(options, key=lambda each: (each.says_castles, each.fit, len(each.rows)))
    rivals = (each for each in options if each.spent != best.spent)
    if any((each.says_castles, each.fit) == (best.says_castles, best.fit) for each in rivals):
        raise FieldError(
            "It seems to have a row for each entrant and castle, but which column is which is unclear. "
            "Set layout to long, and columns to the column of castles and that of soldiers, such as B,C."
        )
    return replace(best, notes=(*header_notes(sheet, head, start), *best.notes))


def _lists_castles(table: Table, column: int, rows: list[list[str]]) -> bool:
    """Say whether a column could name the castles: in words, or by counting them."""
    cells = {row[column] for row in rows}
    if labels.name_rank(table.labels[column]) is not None or not 2 <= len(cells) <= MAX_CASTLES:
        return False
    if column not in table.numeric or labels.means_castle(table.labels[column]):
        return True
    counted = {n for cell in cells if (n := number(cell)) is not None}
    return min(counted) in (0, 1) and max(counted) - min(counted) == len(counted) - 1


def _pivot(
    table: Table, rows: list[list[str]], numbers: list[int], roles: tuple[int, int, int], given: Given
) -> Entries | None:
    """Gather each entrant's rows into one, if they come near to listing each castle once."""
    who, castle, sent = roles
    owners: list[str] = []
    for row in rows:
        owners.append(row[who] or (owners[-1] if owners else ""))  # a merged cell names several rows
    keys = {owner: name_key(owner) for owner in set(owners)}
    places = [name_key(row[castle]) if (n := number(row[castle])) is None else str(n) for row in rows]
    # A castle's points, or an entrant's number, would add up alike too.
    is_fixed = any(
        len(set(zip(key, (row[sent] for row in rows), strict=True))) == len(set(key))
        for key in (places, owners)
    )
    if not 2 <= len(keys) <= len(rows) / 1.5 or (is_fixed and given.columns is None):
        return None
    seen: Counter[tuple[str, str]] = Counter()
    plans: dict[tuple[str, int], dict[str, int]] = {}  # the position of each castle's row
    for i, (owner, place) in enumerate(zip(owners, places, strict=True)):
        seen[keys[owner], place] += 1  # a castle that comes again starts a second entry
        plans.setdefault((keys[owner], seen[keys[owner], place]), {})[place] = i
    fullest = sorted(plans.values(), key=len, reverse=True)
    found = {place: rows[i] for plan in fullest for place, i in plan.items()}
    order = [place for place in found if place and (castle not in table.numeric or is_number(place))]
    is_grid = 2 * len(rows) > len(plans) * len(order) and len(plans) <= 1.5 * len(keys)
    if not is_grid or not 2 <= len(order) <= MAX_CASTLES or given.castles not in (None, len(order)):
        return None
    ranks = next((each for each in labels.series(dict(enumerate(order))) if len(each) == len(order)), {})
    if ranks or castle in table.numeric:
        rank = {place: ranks.get(i) or number(place) or 0 for i, place in enumerate(order)}
        order.sort(key=rank.__getitem__)

    heads = [EMAIL.sub("…", found[place][castle]) for place in order]
    points = [c for c in table.numeric if c != sent and labels.is_worth(table.labels[c])][:1]
    worth = ["".join(f" ({found[place][c]} points)" for c in points) for place in order]
    firsts = [min(plan.values()) for plan in plans.values()]
    entries = with_castles(
        table.labels,
        [[*rows[i][:who], owners[i], *rows[i][who + 1 :]] for i in firsts],
        [numbers[i] for i in firsts],
        [head + stated for head, stated in zip(heads, worth, strict=True)],
        [[rows[plan[place]][sent] if place in plan else "" for place in order] for plan in plans.values()],
        given,
    )
    note = (
        f"Each entry has a row for each castle: column {table.describe(castle)} names the castle, and "
        f"{table.describe(sent)} gives its soldiers. The castles, in order, are {list_some(heads, 20)}."
    )
    doubt = f"No entry lists every castle, so check their spelling and order: {list_some(heads, 20)}."
    return replace(
        entries,
        notes=(note,) if ranks or len(fullest[0]) == len(order) else (note, Caution(doubt)),
        spent=(castle, sent),
        numbered=all(is_number(head) or labels.castle_number(head) is not None for head in heads),
        called=labels.means_castle(table.labels[castle]),
        faults={
            numbers[min(plan.values())]: f"row {numbers[plan[place]]} names no castle"
            for plan in plans.values()
            for place in plan.keys() - order
        },
    )
