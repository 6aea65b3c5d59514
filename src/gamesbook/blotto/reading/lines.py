"""Turn lines of text, such as a chat or a numbered list, into a table of names and numbers."""

import re
from dataclasses import replace
from itertools import compress

from gamesbook.blotto.reading.notes import Caution, list_rows
from gamesbook.blotto.reading.runs import Found, find_plans, mask, plan_length
from gamesbook.blotto.reading.sheets import TOP_ROWS, Sheet, check_size

_MARKER = re.compile(r"\W*(\d{1,6}[.)]( |$)|#\d+\b)")  # of a list
_PADDING = " \n,;:=|*<>[]{}\"'\u2013\u2014\u2022-"


def split_lines(sheet: Sheet, soldiers: int | None, divided: bool) -> Sheet:
    """Return a sheet of one cell to a row as a column of names, one for each number, and the text after them."""
    texts = ["".join(row) for row in sheet.rows]
    if not any(map(plan_length, texts[: 10 * TOP_ROWS])):
        return sheet
    castles, plans = find_plans(texts, soldiers, divided)
    check_size(0, castles)
    names, is_unsure = _speakers(texts, plans)
    named = any(compress(names, plans))
    passed = {n: text for n, text, plan in zip(sheet.numbers, texts, plans, strict=True) if not plan}
    found = {n: plan for n, plan in zip(sheet.numbers, plans, strict=True) if plan}
    rows = []
    for name, plan in zip(compress(names, plans), found.values(), strict=True):
        signature = plan.run.after.strip(_PADDING + ")") if re.search(r"[^\W\d]", plan.run.after) else ""
        rows.append([name, *spread(plan, castles)] if named else [*spread(plan, castles), signature])
    notes = [f"Each entry is a line of text, which was split into {'a name and ' * named}{castles} numbers."]
    if any(re.search(r"\d", plan.run.after) for plan in plans if plan):
        notes.append("Numbers that stand apart, after a plan, are not used.")
    if is_unsure:
        notes.append(
            Caution("Each plan was given the name above it. If it is signed below, move the names up.")
        )
    if passed:
        note = f"Not used, since no plan was found there: {list_rows(list(passed), 'line')}."
        known = set(names) - {""}
        unused = (text for text in passed.values() if text.partition(":")[2].strip() not in known)
        notes.append(Caution(note) if any(_may_matter(text, castles) for text in unused) else note)
    if guessed := [n for n, plan in found.items() if plan.guessed]:
        note = f"In {list_rows(guessed, 'line')}, the first number was taken for part of the name."
        notes.append(Caution(f"{note} A colon after the name removes the doubt."))
    return replace(
        sheet,
        rows=rows,
        numbers=list(found),
        usual_width=named + castles,
        header=None,
        notes=(*sheet.notes, *notes),
        faults={n: plan.fault for n, plan in found.items() if plan.fault},
    )


def _may_matter(text: str, castles: int) -> bool:
    """Say whether a line could be a plan in other words, or a header that does more than count the castles."""
    numbers = list(map(int, re.findall(r"\d{1,9}", text := mask(text))))
    is_unusual = len(numbers) >= castles and numbers != list(range(1, castles + 1))
    return is_unusual or bool(
        re.search(r"\d", text.partition(":")[2]) or re.fullmatch(r"[\W\d]*\d\W*", text[:200])
    )


def spread(plan: Found | None, castles: int) -> list[str]:
    """Return one cell for each castle. The last takes any numbers that are left over."""
    cells = (plan.run.cells if plan else []) + [""] * castles
    return [*cells[: castles - 1], ", ".join(filter(None, cells[castles - 1 :]))]


def _speakers(texts: list[str], plans: list[Found | None]) -> tuple[list[str], bool]:
    """Return who wrote each plan, by its line or its message, and whether the names could be a line out."""
    openings = [plan.run.before if plan else mask(text) for text, plan in zip(texts, plans, strict=True)]
    lines = [i for i, plan in enumerate(plans) if plan]
    counted = all(re.match(r"\d+ \w", openings[i]) for i in lines)
    own = [_name(text.partition(" ")[2] if counted else text) for text in openings]
    if 2 * sum("\n" in text for text in openings) < len(lines) + 1:
        # An opening that every plan has, be it none or "Plan:", names nobody. The line above may: "Name: Ann".
        if (
            len(lines) < 2
            or len({own[i] for i in lines}) > 1
            or not all(i and not plans[i - 1] for i in lines)
        ):
            return own, False
        above = [
            _name(text.partition(":")[2]) if own[lines[0]] else name
            for text, name in zip(openings, own, strict=True)
        ]
        return ["", *above[:-1]], not plans[-1] and bool(own[-1])
    # In a chat, a time marks the start of a message, and the lines below it continue that message.
    names = [""]
    for text, name in zip(openings, own, strict=True):
        names.append(name if "\n" in text.partition(":")[0] else names[-1] or name)
    return names[1:], False


def _name(opening: str) -> str:
    """Return the name at the start of a line, without the times, list marks and message around it."""
    text = opening[found.end() :] if (found := _MARKER.match(opening)) else opening
    text = re.sub(r"[\[(<][\n@ ,]+[\])>]", "\n", text).lstrip(_PADDING + "@" * ("@:" not in text))
    text = re.sub(r" ?[(\[]\d+(\.\d+%?|%)[)\]]", "", text)  # a score
    text = re.sub(r"^From (.+) to [^:]+:", r"\1:", text)  # a video call's chat
    name = re.split(r"[:\n]" if ":" in text else r"""[\n>;(]|,["']| [-\u2013\u2014] """, text)[0]
    return name.replace(" @", "").strip(_PADDING + "@(") if len(name.split()) <= 6 else ""
