"""Find a plan in a piece of text: a run of numbers, as in "[2, 4, 6, 8] 5.5" or "Team 7: 2-4-6-8, good luck"."""

import re
from collections import Counter
from typing import NamedTuple

from gamesbook.blotto.reading.cells import EMAIL, FULL_WIDTH, is_number, number

_YEAR = r"(?:19|20)\d\d"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?!\d)(?: ?[ap]\.?m\b\.?)?(?: ?(?:gmt|utc|z)\b(?:[+-][\d:]+)?)?"
_STAMP = re.compile(
    rf"(?<![\w:/.])(?:(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}},?[ t]|(?:to|yester)day )?(?:at )?{_TIME}"
    rf"|(?:{_YEAR}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]{_YEAR}|(?:\d\d? )?{_MONTH} (?:\d\d?,? )?{_YEAR})\b)",
    re.IGNORECASE,
)
_NUMBER = r"\d++(?:\.\d++)?+(?!\w)"
_GAP = r" *+(?:,? ?and |[,;/|+&]) *+| ++"
_DASH = r" ?[-\u2013] ?"
_RUNS = [
    (
        re.compile(rf"(?<![\w.#]){sign}{_NUMBER}(?:(?:{gap}){sign}{_NUMBER})+", re.ASCII),
        re.compile(f"({gap})"),
    )
    for sign, gap in (("-?", _GAP), ("", _DASH))
]
_LABEL = r"\b(?:castle|c) ?#?(\d{1,3}) ?[:=] *"
_LABELLED = re.compile(rf"{_LABEL}({_NUMBER})(?:(?:{_GAP}){_LABEL}{_NUMBER})+", re.IGNORECASE)
_SAMPLE = 1000
_LONGEST = 10_000  # characters; a longer text is no entry


class Run(NamedTuple):
    """Some numbers, the gaps between them, and the text around them, in which a line break stands for a time."""

    before: str
    cells: list[str]
    gaps: list[str]
    after: str

    @property
    def total(self) -> float:
        """The sum of the numbers."""
        return round(sum(number(cell) or 0 for cell in self.cells), 6)

    @property
    def stem(self) -> str:
        """The letters before the first number, if only a space parts them: "team" in "1. Team 7 2 4 6 8"."""
        return re.sub(r"[\W\d]", "", self.before).casefold() if re.search(r"\w $", self.before[-2:]) else ""

    def without_first(self) -> "Run":
        """Return the run with its first number moved into the text."""
        return Run(self.before + self.cells[0] + self.gaps[0], self.cells[1:], self.gaps[1:], self.after)

    def without_odd_ends(self) -> "Run":
        """Return the run less a number that only a space joins to a list with commas: 7 or 5.5 in "7 2,4,6 5.5"."""
        marked = [bool(gap.strip()) for gap in self.gaps]
        if sum(marked) < 2 or not all(marked[1:-1]):
            return self
        run = self if marked[0] else self.without_first()
        return (
            run
            if marked[-1]
            else Run(run.before, run.cells[:-1], run.gaps[:-1], f" {run.cells[-1]}{run.after}")
        )


class Found(NamedTuple):
    """The plan in a text, why it cannot be trusted, and whether a number before it was given to the name."""

    run: Run
    fault: str | None = None
    guessed: bool = False


def mask(text: str) -> str:
    """Return `text` with a line break for each time, "@" for each e-mail address, and no castles' labels."""
    text = _LABELLED.sub(_in_order, text)
    text = EMAIL.sub("@", text) if "@" in text else text
    return _STAMP.sub("\n", text) if re.search(rf"\d:\d|{_YEAR}", text) else text  # the search is for speed


def has_labelled_plan(text: str) -> bool:
    """Say whether `text` gives each number its castle, as in "Castle 1: 2, Castle 2: 4"."""
    return bool(_LABELLED.search(text))


def _in_order(found: re.Match[str]) -> str:
    """Rewrite "Castle 2: 4, Castle 1: 2" as "[2, 4]", provided that it lists each castle once."""
    pairs = sorted((int(c), sent) for c, sent in re.findall(rf"(?i){_LABEL}({_NUMBER})", found[0]))
    is_complete = [c for c, _ in pairs] == list(range(1, len(pairs) + 1))
    return f"[{', '.join(sent for _, sent in pairs)}]" if is_complete else found[0]


def find_runs(text: str, divided: bool = False) -> list[Run]:
    """Return the runs in `text`, longest first. If soldiers can be `divided`, "2,5 3,5" is two numbers."""
    if len(text) > _LONGEST:
        return []
    text = mask(text if text.isascii() else text.translate(FULL_WIDTH))
    runs = []
    for pattern, gap in _RUNS:
        for found in pattern.finditer(text):
            parts = _with_commas_inside(found[0], divided) or gap.split(found[0])
            before, after = text[: found.start()], text[found.end() : found.end() + 200]
            runs.append(Run(before, parts[::2], parts[1::2], after))
    return sorted(runs, key=lambda run: -len(run.cells))


def _with_commas_inside(run: str, divided: bool) -> list[str] | None:
    """Split "2,5; 3,5; 4" or "1,200 800 500" at its wider gaps, if the commas can belong to the numbers."""
    if not re.search(r"\d,\d", run):
        return None
    parts = re.split(r"( *[;/|] *|,? +)", run)
    with_commas = [cell for cell in parts[::2] if "," in cell]
    if len(parts) < 5 or not all(map(is_number, with_commas)):
        return None
    whole = all(isinstance(number(cell), int) for cell in with_commas)
    return parts if divided or whole or len(with_commas) == len(parts[::2]) else None


def plan_length(text: str) -> int:
    """Return the length of the longest run in a cell that is not just one number, or 0."""
    runs = [] if is_number(text) else find_runs(text)
    return len(runs[0].cells) if runs else 0


def is_plan(cell: str) -> bool:
    """Say whether `cell` holds a run of numbers, and nothing else but brackets."""
    if is_number(cell):
        return False
    cell = _LABELLED.sub(_in_order, cell)
    bare = re.fullmatch(r"[\[({]? ?(\d[\d .,;/|+-]*?) ?[\])}]?", cell[:2000])
    runs = find_runs(bare[1]) if bare else []
    return bool(runs) and not runs[0].before and not runs[0].after.strip(",. ")


def find_plans(texts: list[str], soldiers: int | None, divided: bool) -> tuple[int, list[Found | None]]:
    """Return the number of castles, which is the length at which most totals agree, and each text's plan."""
    every = [find_runs(text, divided) for text in texts]
    longest = [runs[0] for runs in every if runs]
    stems = Counter((run.stem, len(run.cells)) for run in longest)
    numbered = {stem for stem, uses in stems.items() if stem[0] and uses > 1}  # "Team 1", "Team 2"
    votes: Counter[tuple[int, float]] = Counter()
    for run in longest[:: len(longest) // _SAMPLE + 1]:
        readings = [run, run.without_odd_ends()]
        if (run.stem, len(run.cells)) in numbered and len(run.cells) > 2:
            readings.append(run.without_first())
        for length, total in {(len(each.cells), each.total) for each in readings}:
            votes[length, total] += (2 + (length == len(readings[1].cells))) * (1 + (total == soldiers))
    lengths = Counter(len(run.cells) for run in longest)
    castles, total = max(votes, key=lambda key: (votes[key], lengths[key[0]] * key[0], key), default=(0, 0))
    return castles, [_choose(runs, castles, soldiers or total, numbered) if runs else None for runs in every]


def _choose(runs: list[Run], castles: int, budget: float, numbered: set[tuple[str, int]]) -> Found:
    """Take the run that has a number for each castle, provided that no other number could be part of the plan."""
    run = runs[0]
    around = run.before.partition(":")[2] + " " + run.after
    if len(runs) == 1 and len(run.cells) == castles and not re.search(r"\d", around):
        return Found(run)  # for speed
    if len({tuple(each.cells) for each in runs if len(each.cells) >= castles}) > 1:
        return Found(run, "it holds more than one plan")
    if len(run.without_odd_ends().cells) == castles and run.total != budget:
        run = run.without_odd_ends()
    if len(run.cells) == castles + 1 and run.stem and run.cells[0] != "0" and ":" not in run.before:
        only_reading = run.without_first().total == budget and run.cells[0] != run.cells[-1]
        if only_reading or (run.stem, len(run.cells)) in numbered:
            return Found(run.without_first(), guessed=True)
    if len(run.cells) != castles:
        return Found(run, f"it has {len(run.cells)} numbers for {castles} castles")
    loose = re.findall(r"\d{1,9}", run.before.partition(":")[2] + " " + run.after)
    if run.total < budget and budget - run.total in map(float, loose):
        return Found(run, "it has another number, which may be part of the plan")
    return Found(run)
