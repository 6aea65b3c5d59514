"""Open a text file as a sheet: split at its separator if it is a table, and otherwise with one cell to a line."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from bs4.dammit import UnicodeDammit

from gamesbook.blotto.field import FieldError
from gamesbook.blotto.reading.cells import is_number, number, tidy
from gamesbook.blotto.reading.runs import has_labelled_plan, is_plan, mask, plan_length
from gamesbook.blotto.reading.sheets import MAX_ROWS, TOP_ROWS, Sheet, check_size, collect
from gamesbook.blotto.reading.table import agreement

_SEPARATORS = ",;\t| "
_SAMPLED = 10_000  # characters of a line, by which to judge the separator
_STUCK = re.compile(r"(.*?)([:=\[({] ?| )(\d{1,6}(?:\.\d+)?)", re.DOTALL)  # "Ann: 2", "[2" or "Team 7"
_MESSAGE = re.compile(
    r"\W*\n[\s\])-]*[^\t,;|:\n]+:"
)  # a time, which `mask` makes a line break, and a speaker


def open_text(data: str | bytes, encoding: str | None, soldiers: int | None) -> Sheet:
    """Return the sheet in a text file."""
    lines, doubtful = text_lines(data, encoding)
    opening = [line[:_SAMPLED] for line in lines[: 3 * TOP_ROWS]]
    samples = {each: _sample(opening, each) for each in _SEPARATORS}
    separator = max(samples, key=lambda each: _score(samples[each], each))
    top = [line for line in lines[:TOP_ROWS] if line.strip()]
    is_chat = 3 * sum(bool(_MESSAGE.match(mask(line[:200].strip()))) for line in top) > len(top)
    is_table = not is_chat and _is_table(samples[separator], separator, soldiers)
    if 2 * sum(map(has_labelled_plan, top)) > len(top):
        is_table = is_table and separator != " " and any(_freed(row) > 1 for row in samples[separator])

    def records() -> Iterator[list[str]]:
        return split_records(lines, separator) if is_table else ([line.strip()] for line in lines)

    if len(lines) > MAX_ROWS:
        check_size(sum(map(any, records())), 0)  # before the slow work on each cell
    return replace(collect(enumerate(records(), start=1)), assumed_encoding=doubtful)


def text_lines(data: str | bytes, encoding: str | None) -> tuple[list[str], str | None]:
    """Return the lines of a text file, and its encoding if that was assumed and is not Unicode."""
    text, assumed = (data, None) if isinstance(data, str) else _decode(data, encoding)
    if text[:1000].count("\0") > 10:
        raise FieldError(
            "It is not plain text. Save it as CSV, give a workbook its .xlsx suffix, or state its encoding."
        )
    lines = io.StringIO(text.removeprefix("\ufeff"), newline="").readlines()
    return lines, assumed if assumed and not assumed.startswith("utf") else None


def _decode(data: bytes, encoding: str | None) -> tuple[str, str | None]:
    if not encoding:
        decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"])
        return decoded.unicode_markup or "", decoded.original_encoding
    try:
        return data.decode(encoding), None
    except LookupError:
        raise FieldError(f"{encoding!r} is not an encoding. Try one such as cp1251 or shift_jis.") from None
    except UnicodeError:
        raise FieldError(f"It is not valid {encoding}. Set another encoding.") from None


def _sample(lines: list[str], separator: str) -> list[list[str]]:
    try:
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        return [[cell.strip() for cell in row] for row in rows if any(row)]
    except csv.Error:
        return []


def _freed(row: list[str]) -> float:
    """Count the numbers that have a cell of their own, or those of a plan that has."""
    plans = (plan_length(cell) - 0.5 for cell in row if len(row) > 1 and is_plan(cell))
    return max([sum(is_number(tidy(cell)) for cell in row), *plans])


def _score(rows: list[list[str]], separator: str) -> float:
    """Score a separator by the numbers that it frees, less the tabs and semicolons that it leaves in cells."""
    last = [cell for row in rows[-2:] for cell in row if cell.endswith(",") or not is_number(cell)]
    if not rows or (separator == " " and any(mark in cell for cell in last for mark in "\t;|,")):
        return -1
    joined = sum(
        cell.count(";") / 2 + 2 * cell.count("\t") for row in rows for cell in row if not is_plan(cell)
    )
    return sum(map(_freed, rows)) - joined


def _is_table(rows: list[list[str]], separator: str, soldiers: int | None) -> bool:
    """Say whether the separator leaves the plans whole, with none of their numbers stuck to a name or a bracket."""
    at = [i for i, row in enumerate(rows) if _freed(row) > 1 or any(map(plan_length, row))]
    at = at or [i for i, row in enumerate(rows) if _freed(row)]
    if not at:
        return True
    entries = [rows[i] for i in at]
    width = Counter(map(len, entries)).most_common(1)[0][0]
    header_widths = (width, width - 1) if separator == " " else (width,)  # R's header is one short
    headed = width > 1 and any(len(row) in header_widths and not _freed(row) for row in rows[: at[0] + 1])
    between = at[-1] + 1 - at[0] - len(at)
    if between >= max(len(at) - 1, 1) and at[0] and (separator == " " or not headed):
        return False  # each name has a line of its own
    if separator == " ":
        words = [tuple(cell for cell in row if cell.strip("-") and not is_number(cell)) for row in entries]
        plain = all(len(each) <= 1 and not re.search(r"[:\[(<]|\d[-/]\d", "".join(each)) for each in words)
        aligned = all(len(row) == width for row in entries)
        named = aligned and plain and len(set(words)) > len(words) / 2
        return not any(words) or named or (headed and max(map(len, entries)) == width)

    stuck = [(found, row) for row in entries if (found := _stuck_number(row))]
    surely = sum(found[2] != " " for found, _ in stuck)
    unsplit = sum(_freed(row) < 1.5 and any(map(plan_length, row)) for row in entries)
    if 2 * (surely + unsplit * (not headed)) >= len(entries):
        return False
    numbered_names = 2 * len({found[1] for found, _ in stuck}) <= len(stuck)
    has_blanks = any("" in row[:-1] for row in entries)
    if headed or numbered_names or has_blanks or 2 * (len(stuck) + unsplit) < len(entries):
        return True
    # "Ann 2,4,6,8" or "Area 51,2,4,6,8": the totals tell.
    rests = [sum(number(cell) or 0 for cell in row[1:]) for _, row in stuck]
    firsts = [float(found[3]) for found, _ in stuck]
    apart = agreement(rests, soldiers)
    together = agreement(map(sum, zip(rests, firsts, strict=True)), soldiers)
    if together != apart or not all(firsts):  # nobody is called Ann 0
        return together < apart
    if soldiers or all(b - a == 1 for a, b in pairwise(firsts)):
        return True
    raise FieldError(
        f"The number in {stuck[0][0][0]!r} could belong to the name or to the plan. Set soldiers to settle it."
    )


def _stuck_number(row: list[str]) -> re.Match[str] | None:
    """Find a number at the end of the text that comes before a row's first plain number."""
    first = next((c for c, cell in enumerate(row) if c and re.match(r"[\d.]+($|[\])} ])", cell)), 0)
    return _STUCK.fullmatch(mask(row[first - 1][-200:])) if first else None


def split_records(lines: list[str], separator: str) -> Iterator[list[str]]:
    """Return the cells of each record, and refuse a quotation mark that is left open."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 0
    try:
        for record in reader:
            if reader.line_num > start + 1:
                # A stray quote would swallow the entries below it; a real multi-line cell parses strictly.
                spanned = lines[start : reader.line_num]
                next(csv.reader(spanned, delimiter=separator, skipinitialspace=True, strict=True))
                ends_are_rows = all(
                    line.count(separator) + 1 == len(record) for line in (spanned[0], spanned[-1])
                )
                if (
                    ends_are_rows
                    and sum(map(is_number, spanned[0].split(separator))) > 1
                    and is_number(record[-1])
                ):
                    raise csv.Error("it runs into a later entry")
            start = reader.line_num
            yield record
    except csv.Error as error:
        raise FieldError(
            f"Line {start + 1} has a quotation mark that is not closed properly ({error}). Close or remove it."
        ) from error
