"""Gambit's .nfg format, which lists either the payoffs or the outcomes."""

import re
from fractions import Fraction

from gamesbook.blotto.reading.cells import tidy
from gamesbook.equilibrium.reading.cells import Payoffs, number
from gamesbook.equilibrium.reading.table import Table, check_size

_TEXT = r'"(?:[^"\\]|\\.)*+"'
_TEXTS = rf"\{{(?:\s*{_TEXT})*+\s*\}}"
_OPENING = re.compile(rf"\s*NFG\s+1\s+[RD]\s*({_TEXT})\s*({_TEXTS})\s*", re.DOTALL)
_STRATEGIES = re.compile(
    rf"\{{\s*(?:([1-9]\d{{0,8}})\s+([1-9]\d{{0,8}})|({_TEXTS})\s*({_TEXTS}))\s*\}}\s*(?:{_TEXT}\s*)?",
    re.DOTALL,
)
_OUTCOME = re.compile(rf'\s*\{{\s*{_TEXT}([^{{}}"]*+)\}}', re.DOTALL)
_OUTCOMES = re.compile(rf"\{{(?:{_OUTCOME.pattern})*+\s*\}}", re.DOTALL)


def is_gambit(text: str) -> bool:
    """Say whether `text` opens as Gambit's tables and trees do."""
    return bool(re.match(r"\s*[NE]FG\s+\d", text))


def read_nfg(text: str) -> Table:
    """Return the game of two players in `text`."""
    opening = _expect(_OPENING, text, 0, 'NFG 1 R "title" { "player" "player" }')
    if len(players := _texts(opening[2])) != 2:
        raise ValueError("The game does not have two players, and gamesbook solves no other. Use Gambit.")
    strategies = _expect(
        _STRATEGIES, text, opening.end(), 'the strategies, as { 2 3 } or { { "a" "b" } { "c" } }'
    )
    labels = [_texts(each or "") for each in strategies.group(3, 4)]
    m, n = map(int, strategies.group(1, 2)) if strategies[1] else map(len, labels)
    check_size(m, n)
    if not m * n:
        raise ValueError("Each player needs at least one strategy.")
    if text.startswith("{", body := strategies.end()):
        listed = _expect(_OUTCOMES, text, body, 'the outcomes, as { { "name" 1, -1 } { "name" 0, 0 } }')
        outcomes = {"0": (Fraction(0), Fraction(0))} | {
            str(k): _numbers(each, 2, f"Outcome {k}")
            for k, each in enumerate(_OUTCOME.findall(listed[0]), start=1)
        }
        chosen = _words(text[listed.end() :], m * n, f"The list of outcomes for {m} x {n} strategies")
        if unknown := [word for word in chosen if word not in outcomes]:
            raise ValueError(f"It refers to outcome {unknown[0][:40]!r}, but defines {len(outcomes) - 1:,}.")
        cells = [outcomes[word] for word in chosen]
    else:
        flat = _numbers(text[body:], 2 * m * n, f"The list of payoffs for {m} x {n} strategies")
        cells = list(zip(flat[::2], flat[1::2], strict=True))
    by_rows = [cells[i + m * j] for i in range(m) for j in range(n)]  # Gambit goes down the columns
    return Table(by_rows, (labels[0] or [""] * m, labels[1] or [""] * n), players, _texts(opening[1])[0])


def _expect(pattern: re.Pattern[str], text: str, start: int, wanted: str) -> re.Match[str]:
    if found := pattern.match(text, start):
        return found
    line = 1 + text.count("\n", 0, start)
    raise ValueError(
        f"From line {line} it should have {wanted}. Save it from Gambit as a strategic game (.nfg)."
    )


def _texts(text: str) -> list[str]:
    return [tidy(re.sub(r'\\(["\\])', r"\1", each[1:-1])) for each in re.findall(_TEXT, text, re.DOTALL)]


def _words(text: str, count: int, what: str) -> list[str]:
    if len(words := text.replace(",", " ").split()) != count:
        hint = " In this format a comma parts two numbers, so write decimals with a point." * ("," in text)
        raise ValueError(f"{what} should have {count:,} numbers, not {len(words):,}.{hint}")
    return words


def _numbers(text: str, count: int, what: str) -> Payoffs:
    found = []
    for word in _words(text, count, what):
        if (value := number(word, "point")) is None:
            raise ValueError(f"{what} has {word[:40]!r}, which is not a number of at most 30 digits.")
        found.append(value)
    return tuple(found)
