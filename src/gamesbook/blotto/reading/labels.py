"""What the words in a header, or at the start of a row, say about it."""

import re
from collections import defaultdict

_PLACE = r"castle|battle ?field|field|tower|fort"
_CASTLE = re.compile(
    rf"(?<![a-z])(?:{_PLACE})[\W_]*(?:(?:no|nr|number)\b\W*)?(\d{{1,9}})|(\d{{1,9}})(?:st|nd|rd|th) castle",
    re.IGNORECASE,
)
_NAMES = [  # best first
    r"^(your |full |player |entrant |participant )?(names?|nom|nombre|nome|naam)$|\b(your name|call you)\b",
    r"^(\w+ ){0,2}(player|entrant|participant|contestant|nickname|username|user name)s?\b(?! (id|number|no)\b)",
    r"\b(name|nom|nombre|nickname|username|alias)\b",
    r"\b(team|user|author|student|employee|handle|who|player|entrant|participant)\b(?! (id|number|no)\b)",
]
REMARK = r"comments?|notes?|why|reason|feedback|strategy|message|remarks?|e ?mail"
_TOTAL = r"(?:sub)?totals?|totale|totaal|sum|summe|gesamt|somme|suma|check|checksum"
REMAINDER = r"remaining|remainder|unused|unallocated|left over|leftover|spare|balance|diff|difference"
_BOOKKEEPING = re.compile(
    rf"^(?:no|nr|n)$|\b(?:{_TOTAL}|{REMAINDER}|id|index|row|entry|number|unnamed|time|timestamp|date|submitted"
    r"|duration|age|phone|year|round|rank|place|score|wins|ties|losses|margin|percentile"
    rf"|{REMARK})\b"
)
INSTRUCTION = r"^(sample|soldiers|budget)$|example|e g"  # a row of the organiser's own
_STATISTICS = {  # by NumPy's name for each
    "sum": _TOTAL,
    "mean": "averages?|avg|mean",
    "median": "median",
    "std": "std ?dev",
    "max": "max(imum)?",
    "min": "min(imum)?",
}
WORTH = r"points?|pts?|vps?|values?|weights?|prizes?|votes?|worth|punkte?|puntos?"
_WORTH_ROW = rf"(castle |victory |electoral )?({WORTH})( ({WORTH}))?( per castle)?"
_SUMMARY_ROW = re.compile(  # Max and Min are also people
    rf"(grand |class |column |field )?({_TOTAL}|averages?|avg|mean|median|mode|count|std ?dev|m(ax|in)imum)"
    rf"( per castle)?|{_WORTH_ROW}"
)
_AMOUNT = r"(\d{1,9}(?:[.,]\d{1,2})?)"
_POINTS = re.compile(  # "4 pts" or "worth 4", but not the 4 of "Castle 4 points"
    rf"(?<![\d.,]){_AMOUNT}[ -]?(?:victory |electoral )?(?:{WORTH})\b(?!\W*\d)"
    rf"|\b(?:worth|(?:{WORTH}) ?[:=]|(?<=\()(?:{WORTH})) ?{_AMOUNT}",
    re.IGNORECASE,
)


def words(label: str) -> str:
    """Return `label` as lower-case words: "SubmittedAt_1" is "submitted at 1"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label)
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def castle_number(label: str) -> int | None:
    """Return 3 for a label such as "Soldiers [Castle 3]", and None if it names no castle."""
    found = _CASTLE.search(_without_points(label))
    return int(found[1] or found[2]) if found else None


def means_castle(label: str) -> bool:
    """Say whether `label` heads a list of castles, as "Castle" or "Battlefield number" does."""
    return bool(re.fullmatch(rf"({_PLACE})s?( (name|number|no|id))?", words(label)))


def points(label: str) -> float | None:
    """Return 4 for a label such as "North (4 pts)", and None if it states no points."""
    found = _find_points(label)
    return float((found[1] or found[2]).replace(",", ".")) if found else None


def _find_points(label: str) -> re.Match[str] | None:
    own_number = re.compile(rf"({_PLACE})[ _#]*$", re.IGNORECASE)
    found = _POINTS.finditer(label)
    return next((each for each in found if each[2] or not own_number.search(label[: each.start()])), None)


def _without_points(label: str) -> str:
    found = _find_points(label)
    return f"{label[: found.start()]}worth{label[found.end() :]}" if found else label


def name_rank(label: str) -> int | None:
    """Say how surely a column with this label holds names, from 0 for "Name"; None if it does not."""
    text = words(label)
    if mentions(label, REMARK) and not mentions(label, "name|call you"):
        return None
    return next((rank for rank, pattern in enumerate(_NAMES) if re.search(pattern, text)), None)


def bookkeeping_word(label: str) -> str | None:
    """Return the word, such as "total" or "id", by which a label seems not to be a castle's."""
    if label in ("", "#", "\N{NUMERO SIGN}") or name_rank(label) is not None:
        return "name"
    found = _BOOKKEEPING.search(words(label))
    return found[0] if found else None


def mentions(label: str, pattern: str) -> bool:
    """Say whether `label` has one of the words in `pattern`, such as `REMARK`."""
    return bool(re.search(rf"\b({pattern})\b", words(label)))


def row_label(row: list[str]) -> str:
    """Return the first filled cell of a row."""
    return next(filter(None, row), "")


def is_summary(label: str) -> bool:
    """Say whether a row's label, such as "Average" or "Point value", is nothing but a summary's."""
    return len(label) < 40 and not label[-1:].isdigit() and bool(_SUMMARY_ROW.fullmatch(words(label)))


def is_worth(label: str) -> bool:
    """Say whether a row's label says that it holds the castles' points, and nothing else."""
    return bool(re.fullmatch(_WORTH_ROW, words(label)))


def statistic(label: str) -> str | None:
    """Return NumPy's name for the statistic that `label` mentions: "mean" for "Average allocation"."""
    return next((name for name, said in _STATISTICS.items() if mentions(label, said)), None)


def series(labels: dict[int, str]) -> list[dict[int, int]]:
    """Find the sets of columns whose labels count upwards, like C1, C2, C3, and give each column its number.

    Labels belong together if they differ only in their numbers, or else if they begin alike up to a number.
    """
    groups: dict[tuple[bool, str], dict[int, list[int]]] = defaultdict(dict)
    for c, label in labels.items():
        bare = re.sub(r"\(.*?\)", "", _without_points(label)).casefold()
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
