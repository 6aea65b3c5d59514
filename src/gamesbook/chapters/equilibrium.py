"""Exact fractions, mixes and stored attacks, as the equilibrium chapters write them."""

from fractions import Fraction
from typing import Any

import pandas as pd

from gamesbook.chapters import page
from gamesbook.equilibrium import Mix
from gamesbook.equilibrium.game.mixes import dashed


def exactly(number: Fraction, longest: int = 13) -> str:
    """Return a fraction as it is, or rounded if it is too long to read."""
    return str(number) if len(str(number)) <= longest else f"\N{ALMOST EQUAL TO}{float(number):.4g}"


def recipe(mix: Mix, most: int = 6) -> str:
    """Return a mix in words, with its `most` likeliest plans."""
    likeliest = sorted(mix.items(), key=lambda item: -item[1])
    if len(likeliest) == 1:
        return f"{dashed(likeliest[0][0])} every time"
    parts = [f"{dashed(plan)} with probability {exactly(chance)}" for plan, chance in likeliest[:1]]
    parts += [f"{dashed(plan)} with {exactly(chance)}" for plan, chance in likeliest[1:most]]
    if len(mix) > most:
        parts.append(f"otherwise {page.count(len(mix) - most, 'rarer plan')}")
    return f"{', '.join(parts[:-1])}, and {parts[-1]}"


def show_exact(table: pd.DataFrame) -> None:
    """Show a whole table, with fractions as 4/9 and plans as 4-1-1."""
    page.show(table.map(_written), rows=len(table))


def save_exact(table: pd.DataFrame, name: str) -> None:
    """Save a table with its fractions as decimals, since a spreadsheet would take 4/9 for a date."""
    page.save(table.map(lambda cell: float(cell) if isinstance(cell, Fraction) else cell), name)


def attack_table(attacks: pd.DataFrame) -> pd.DataFrame:
    """Return the stored result ``equilibrium-attacks`` with its searches and columns named for a reader."""
    names = {
        "latin": "Hill climbs, Latin hypercube",
        "by_value": "Hill climbs, starts by value",
        "annealing": "Simulated annealing",
    }
    return pd.DataFrame(
        {
            "search": attacks["search"].map(names),
            "best counter": attacks["plan"].map(tuple),
            "its margin": attacks["found"],
        }
    )


def _written(cell: Any) -> Any:
    if isinstance(cell, tuple):
        return dashed(cell).replace("-", "\N{NON-BREAKING HYPHEN}")
    return exactly(cell) if isinstance(cell, Fraction) else cell
