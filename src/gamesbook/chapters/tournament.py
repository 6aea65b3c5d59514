"""What own/tournament tells an organiser about the files."""

import difflib
import re
from collections.abc import Sequence

import pandas as pd

from gamesbook import blotto
from gamesbook.blotto.field import name_key
from gamesbook.chapters import page
from gamesbook.chapters.settings.blotto import source_in_words

_IN_SIGHT, _FOLDED = 5, 1000  # rows set aside
_MOST_COMPARED = 300  # names
_HARMLESS = re.compile(r"\brow \d+|[\d,.]+ (soldiers|allowed|numbers|castles)\b")


def report_doubts(
    sources: Sequence[int | str],
    fields: Sequence[blotto.Field],
    more: Sequence[str] = (),
    hide_plans: bool = False,
) -> None:
    """List what deserves a look in each file, and `more`. A long list of rows set aside is folded."""
    doubts, rows = [], []
    for source, field in zip(sources, fields, strict=True):
        prefix = f"{source_in_words(source)}: " * (len(fields) > 1)
        doubts += [prefix + caution for caution in field.cautions]
        rows += [
            f"{prefix}Row {row}{f' ({name})' * bool(name)} does not play: {reason}."
            for row, name, reason, *_ in set_aside(field, hide_plans).itertuples(index=False)
        ]
    if doubts := [*doubts, *more, *rows[:_IN_SIGHT]]:
        page.say("**Please check**\n\n" + "\n".join(f"- {page.escape(doubt)}" for doubt in doubts))
    if rest := rows[_IN_SIGHT:]:
        page.fold(f"{page.count(len(rest), 'more row')} set aside", map(page.escape, rest[:_FOLDED]))


def set_aside(field: blotto.Field, hide_plans: bool) -> pd.DataFrame:
    """Return the rows that do not play. With `hide_plans`, neither their cells nor any reason that may quote one."""
    if not hide_plans:
        return field.rejected
    reasons = [
        "the reason would show part of its plan"
        if re.search(r"[\d'\"]", _HARMLESS.sub("", reason))
        else reason
        for reason in field.rejected["reason"]
    ]
    return field.rejected.drop(columns="cells").assign(reason=reasons)


def near_namesakes(season: pd.DataFrame) -> list[str]:
    """Return a sentence for each two names in a season that look alike and never play in the same round.

    They may differ by a slip, by added words or by the order of words, but not by a number, as "Team 10" does.
    """
    played = season.filter(like="round_").notna()
    absent = ~played.all(axis=1)
    absentees = zip(season["name"][absent].head(_MOST_COMPARED), played[absent].to_numpy(), strict=False)
    names = {name_key(name): (name, rounds) for name, rounds in absentees}
    words = {key: set(re.findall(r"\w+", name.casefold())) or {key} for key, (name, _) in names.items()}
    found = []
    for key, (name, rounds) in names.items():
        later = [each for each in names if each > key]
        alike = {each for each in later if words[each] <= words[key] or words[key] <= words[each]}
        found += [
            f"{name} and {names[other][0]} count as two players. If they are one, make the names agree."
            for other in sorted(alike.union(difflib.get_close_matches(key, later, cutoff=0.85)))
            if not (rounds & names[other][1]).any() and re.findall(r"\d+", key) == re.findall(r"\d+", other)
        ]
    return found
