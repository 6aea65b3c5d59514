"""The parameters of the equilibrium chapters, and the games that those describe."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated, Any, get_args

from gamesbook import blotto
from gamesbook._core.checks import whole_number
from gamesbook.chapters.parameters import choice, whole, whole_list
from gamesbook.chapters.settings.blotto import ReadingSettings, round_or_file
from gamesbook.equilibrium import Game
from gamesbook.equilibrium.full_size import approximate, points
from gamesbook.equilibrium.full_size.riddler import RIDDLER
from gamesbook.equilibrium.game.armies import magnitude
from gamesbook.equilibrium.game.rules import Payoff
from gamesbook.equilibrium.matrix import learning

MAX_ALLOCATIONS = 500  # in the first chapter, which draws and learns from the full matrix
MAX_CASTLES = 10  # there too: with more, the sure-win army has too many allocations
MAX_ENTRIES = 20_000  # in the second, which plays every entry against every plan of a mix
STAND_INS = 1000


def _plan(name: str, value: Any) -> Any:
    """Accept a plan as the chapter prints it too: 4-1-1, with any kind of hyphen."""
    spaced = re.sub("(?<=[0-9])[-\u2010-\u2015](?=[0-9])", " ", value) if isinstance(value, str) else value
    return whole_list(0)(name, spaced)


@dataclass(frozen=True, kw_only=True)
class EquilibriumSettings(ReadingSettings):
    """The parameters of the equilibrium chapters."""

    enemy: Annotated[int | None, whole(0, blotto.MAX_SOLDIERS)] = None
    payoff: Annotated[Payoff, choice(*get_args(Payoff))] = "sign"
    plan: Annotated[list[int] | None, _plan] = None
    rounds: Annotated[int, whole(1, learning.MAX_ROUNDS // 100)] = 100_000
    field: Annotated[int | str | None, round_or_file] = None
    population: Annotated[int, whole(100, approximate.MAX_POPULATION)] = 5000
    starts: Annotated[int, whole(1, blotto.MAX_STARTS)] = 1000
    seed: Annotated[int, whole(0)] = 0

    def check(self, chapters: Collection[str]) -> None:
        if "equilibrium/cycle" in chapters:
            self.small_game()
        if "equilibrium/perfect" in chapters:
            self.full_game()

    def small_game(self) -> tuple[Game, int, tuple[int, ...] | None]:
        """Return the first chapter's game between equal armies, its other enemy, and the reader's plan."""
        soldiers = self.soldiers or 6
        game = _playable(Game(soldiers, soldiers, self.values or [1, 1, 1], self.payoff))
        enemy = soldiers - 1 if self.enemy is None else self.enemy
        larger = max(soldiers, enemy)
        if (size := blotto.Rules(game.values, larger).plan_count) > MAX_ALLOCATIONS:
            raise ValueError(
                f"{larger:,} soldiers on {len(game.values)} castles have {magnitude(size)} allocations, but "
                f"equilibrium/cycle takes at most {MAX_ALLOCATIONS}. For a large game, run equilibrium/perfect alone."
            )
        whole_number(len(game.values), "For equilibrium/cycle, the number of castles", 2, MAX_CASTLES)
        if self.plan:
            game.shuffled(self.plan)
        return game, enemy, tuple(self.plan) if self.plan else None

    def full_game(self) -> tuple[Game, int, int | str | None, blotto.Field]:
        """Return the second chapter's game, its other enemy, and the source and entries of a tournament of that game.

        With no tournament at hand, the source is None and random plans stand in.
        """
        source = self.field
        if source is None:
            rules = blotto.Rules(self.values or RIDDLER.values, self.soldiers or RIDDLER.soldiers)
            source = 1 if rules == blotto.Rules() else None
        if source is None:
            field = blotto.Field(blotto.random_plans(rules, STAND_INS, self.seed), rules)
        else:
            field = self.load_field(source)
        whole_number(len(field), "The number of entries", 2, MAX_ENTRIES)
        game = _playable(Game(field.rules.soldiers, field.rules.soldiers, field.rules.values))
        enemy = game.soldiers * 4 // 5 if self.enemy is None else self.enemy
        points.check_size(Game(game.soldiers, enemy, game.values))
        return game, enemy, source, field


def _playable(game: Game) -> Game:
    if sum(value > 0 for value in game.values) < 2:
        raise ValueError(
            "With only one castle worth anything, there is nothing to decide. Give two or more values."
        )
    return game
