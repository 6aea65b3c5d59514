"""What the words in a header, or at the start of a row, say about it."""

import re
from collections import defaultdict

_CASTLE = re.compile(
    r"(?<![a-z])(?:castle|battle ?field|field|tower|fort)[\W_]*(?:(?:no|nr|number)\b\W*)?(\d{1,9})"
    r"|(\d{1,9})(?:st|nd|rd|th) castle",
    re.IGNORECASE,
)
_NAMES = [  # best first
    r"^(your |full |player |entrant |participant )?(names?|nom|nombre|nome|naam)$|\b(your name|call you)\b",
    r"\b(player|entrant|participant|contestant|nickname|username|user name)s?\b(?! (id|number|no)\b)",
    r"\b(name|nom|nombre)\b",
    r"\b(team|user|author|student|employee|handle|who)\b(?! (id|number|no)\b)",
    r"\be ?mail\b",
]
_TOTAL = r"(?:sub)?totals?|totale|totaal|sum|summe|gesamt|somme|suma|check|checksum"
_REMAINDER = r"remaining|remainder|unused|unallocated|left over|leftover|spare|balance|diff|difference"
_BOOKKEEPING = re.compile(
    rf"^(?:no|nr|n)$|\b(?:{_TOTAL}|{_REMAINDER}|id|index|row|entry|number|unnamed|time|timestamp|date|submitted"
    r"|duration|age|phone|year|round|rank|place|score|wins|ties|losses|margin|percentile"
    r"|comments?|notes?|why|reason|feedback|strategy)\b"
)
_STATISTIC = rf"{_TOTAL}|averages?|avg|mean|median|mode|count|std ?dev|min(imum)?|max(imum)?"
_WORTH = r"points?|pts|vps?|values?|weights?|prizes?|votes|worth|punkte|puntos"
_SUMMARY_ROW = re.compile(
    rf"((grand |class |column |field )?({_STATISTIC})|(castle |victory |electoral )?({_WORTH}))( per castle)?"
)


def words(label: str) -> str:
    """Return `label` as lower-case words: "SubmittedAt_1" is "submitted at 1"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label)
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def castle_number(label: str) -> int | None:
    """Return 3 for a label such as "Soldiers [Castle 3]", and None if it names no castle."""
    found = _CASTLE.search(label)
    return int(found[1] or found[2]) if found else None


def name_rank(label: str) -> int | None:
    """Say how surely a column with this label holds names, from 0 for "Name"; None if it does not."""
    return next((rank for rank, pattern in enumerate(_NAMES) if re.search(pattern, words(label))), None)


def bookkeeping_word(label: str) -> str | None:
    """Return the word, such as "total" or "id", by which a label seems not to be a castle's."""
    if label in ("", "#", "\N{NUMERO SIGN}") or name_rank(label) is not None:
        return "name"
    found = _BOOKKEEPING.search(words(label))
    return found[0] if found else None


def is_remainder(label: str) -> bool:
    """Say whether a column with this label counts the soldiers that were not sent."""
    return bool(re.search(rf"\b({_REMAINDER})\b", words(label)))


def is_summary(label: str) -> bool:
    """Say whether a row that begins with this label, such as "Average" or "Points", is no entry."""
    return len(label) < 40 and bool(_SUMMARY_ROW.fullmatch(words(label)))


def series(labels: dict[int, str]) -> list[dict[int, int]]:
    """Find the sets of columns whose labels count upwards, like C1, C2, C3, and give each column its number.

    Labels belong together if they differ only in their numbers, or else if they begin alike up to a number.
    """
    groups: dict[tuple[bool, str], dict[int, list[int]]] = defaultdict(dict)
    for c, label in labels.items():
        bare = re.sub(r"\(.*?\)", "", label).casefold()
        if digits := list(map(int, re.findall(r"\d{1,9}", bare))):
            shape = re.sub(r"[\W_]", "", re.sub(r"\d+", "0", bare))
            groups[False, shape][c] = digits
            groups[True, shape.partition("0")[0]][c] = digits
    found = []
    for group in groups.values():
        varying = next((each for each in zip(*group.values(), strict=False) if len(set(each)) > 1), ())
        if varying and sorted(varying) == list(range(min(varying), min(varying) + len(varying))):
            found.append(dict(zip(group, varying, strict=True)))
    return found
