"""What the equilibrium chapters share: their parameters, the games that those describe, and exact tables."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import pandas as pd

from gamesbook import blotto
from gamesbook.chapters import blotto as tournaments
from gamesbook.chapters import page
from gamesbook.chapters.parameters import Converter, choice, numbers, optional, whole, whole_list
from gamesbook.equilibrium import Game, Mix
from gamesbook.equilibrium.full_size import approximate, points
from gamesbook.equilibrium.full_size.riddler import RIDDLER
from gamesbook.equilibrium.game.armies import magnitude
from gamesbook.equilibrium.game.mixes import dashed
from gamesbook.equilibrium.matrix import learning

MAX_ALLOCATIONS = 500  # in the first chapter, which draws and learns from the full matrix
MAX_CASTLES = 10  # there too: with more, the sure-win army has too many allocations
MAX_ENTRIES = 20_000  # in the second, which plays every entry against every plan of a mix
STAND_INS = 1000

_READING = ("strict", "columns", "name_column", "header", "sheet", "encoding")
PARAMETERS: dict[str, Converter] = {
    "soldiers": optional(whole(1, blotto.MAX_SOLDIERS)),
    "values": optional(numbers),
    "enemy": optional(whole(0, blotto.MAX_SOLDIERS)),
    "payoff": choice("sign", "margin"),
    "plan": optional(whole_list(0)),
    "rounds": whole(1, learning.MAX_ROUNDS // 100),
    "seed": whole(0),
    "field": optional(tournaments.PARAMETERS["field"]),
    **{name: tournaments.PARAMETERS[name] for name in _READING},
    "population": whole(100, approximate.MAX_POPULATION),
    "starts": whole(1, blotto.MAX_STARTS),
}


def preflight(settings: Mapping[str, Any]) -> None:
    """Build the games of the chapters that are to run, so that mistakes cost no kernel."""
    if "payoff" in settings:
        small_game(settings)
    if "field" in settings:
        full_game(settings)


def small_game(settings: Mapping[str, Any]) -> tuple[Game, int, tuple[int, ...] | None]:
    """Return the first chapter's game between equal armies, its other enemy, and the reader's plan."""
    soldiers, values, enemy, payoff, plan = _convert(
        settings, "soldiers", "values", "enemy", "payoff", "plan"
    )
    game = _playable(Game(soldiers or 6, soldiers or 6, values or [1, 1, 1], payoff))
    enemy = game.soldiers - 1 if enemy is None else enemy
    larger = max(game.soldiers, enemy)
    if (size := blotto.Rules(game.values, larger).plan_count) > MAX_ALLOCATIONS:
        raise ValueError(
            f"{larger:,} soldiers on {len(game.values)} castles have {magnitude(size)} allocations, but "
            f"equilibrium/cycle takes at most {MAX_ALLOCATIONS}. For a large game, run equilibrium/perfect alone."
        )
    whole(2, MAX_CASTLES)("For equilibrium/cycle, the number of castles", len(game.values))
    if plan is not None:
        game.shuffled(plan)
    return game, enemy, plan and tuple(plan)


def full_game(settings: Mapping[str, Any]) -> tuple[Game, int, int | str | None, blotto.Field]:
    """Return the second chapter's game, its other enemy, and the source and entries of a tournament of that game.

    With no tournament at hand, the source is None and random plans stand in.
    """
    soldiers, values, enemy, source, seed = _convert(settings, "soldiers", "values", "enemy", "field", "seed")
    if source is None:
        rules = blotto.Rules(values or RIDDLER.values, soldiers or RIDDLER.soldiers)
        source = 1 if rules == blotto.Rules() else None
    if source is None:
        field = blotto.Field(blotto.random_plans(rules, STAND_INS, seed), rules)
    else:
        options = dict(zip(_READING, _convert(settings, *_READING), strict=True))
        field = tournaments.load_field(source, soldiers=soldiers, values=values, **options)
    whole(2, MAX_ENTRIES)("The number of entries", len(field))
    game = _playable(Game(field.rules.soldiers, field.rules.soldiers, field.rules.values))
    enemy = game.soldiers * 4 // 5 if enemy is None else enemy
    points.check_size(Game(game.soldiers, enemy, game.values))
    return game, enemy, source, field


def exactly(number: Fraction) -> str:
    """Return a fraction as it is, or rounded if it is too long to read."""
    return str(number) if len(str(number)) <= 13 else f"\N{ALMOST EQUAL TO}{float(number):.4g}"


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


def _written(cell: Any) -> Any:
    if isinstance(cell, tuple):
        return dashed(cell).replace("-", "\N{NON-BREAKING HYPHEN}")
    return exactly(cell) if isinstance(cell, Fraction) else cell


def _convert(settings: Mapping[str, Any], *names: str) -> list[Any]:
    return [PARAMETERS[name](name, settings[name]) for name in names]


def _playable(game: Game) -> Game:
    if sum(value > 0 for value in game.values) < 2:
        raise ValueError(
            "With only one castle worth anything, there is nothing to decide. Give two or more values."
        )
    return game
