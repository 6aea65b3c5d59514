"""Find the entrants who have several entries, and choose which of those play."""

from collections import defaultdict
from collections.abc import Callable

from gamesbook.blotto.field import name_key
from gamesbook.blotto.reading.wording import list_some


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
        caution = (
            f"Some names are repeated, and every entry plays: {who}. "
            "To keep only the last under each name, set repeats to last."
        )
        return {}, [caution] if repeated else []
    dropped: dict[int, str] = {}
    for each in repeated:
        kept, _ = each.pop(0 if keep == "first" else -1)
        dropped |= {row: f"only the {keep} entry under this name plays, in row {kept}" for row, _ in each}
    return dropped, []
