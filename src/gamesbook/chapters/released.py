"""The calls by which notebooks of the first release read their parameters, on top of today's settings.

Each class stands for one module of ``gamesbook.publishing``, to which `_core.aliases` gives its functions.
"""

from collections.abc import Mapping
from typing import Any

from gamesbook.chapters.blotto import describe_field
from gamesbook.chapters.settings.blotto import BlottoSettings
from gamesbook.chapters.settings.equilibrium import EquilibriumSettings
from gamesbook.chapters.settings.halite import HaliteSettings
from gamesbook.chapters.settings.ladder import LadderSettings
from gamesbook.chapters.settings.risk import HOUSE_RULES, RiskSettings
from gamesbook.halite.imitation import Policy

_READING = "soldiers values strict columns name_column header sheet encoding"


def _pick(variables: Mapping[str, Any], names: str) -> dict[str, Any]:
    return {name: variables[name] for name in names.split()}


class Blotto:
    @staticmethod
    def reading(settings: Mapping[str, Any]) -> Any:
        return _pick(settings, f"{_READING} ranking ties step scoring")

    @staticmethod
    def load_field(field: Any, **options: Any) -> Any:
        settings = BlottoSettings(field=field, **options)
        return settings.load_field(settings.field)

    @staticmethod
    def past_rounds(rounds: Any, field: Any) -> Any:
        return BlottoSettings(rounds=rounds, field=field).past_rounds

    @staticmethod
    def as_plan(value: Any, field: Any) -> Any:
        return field.rules.check(BlottoSettings(plan=value).plan)

    @staticmethod
    def describe_field(source: Any, field: Any, number: int | None = None) -> None:
        describe_field(BlottoSettings(field=source).field, field, number)


class Equilibrium:
    @staticmethod
    def small_game(settings: Mapping[str, Any]) -> Any:
        return EquilibriumSettings(**_pick(settings, "soldiers values enemy payoff plan")).small_game()

    @staticmethod
    def full_game(settings: Mapping[str, Any]) -> Any:
        return EquilibriumSettings(**_pick(settings, f"{_READING} enemy field seed")).full_game()


class Risk:
    @staticmethod
    def load_rules(preset: Any, *changes: Any) -> Any:
        return RiskSettings(rules=preset, **dict(zip(HOUSE_RULES, changes, strict=True))).load_rules()

    @staticmethod
    def load_situation(rules: Any, attackers: Any, defenders: Any, garrison: Any, retreat_at: Any) -> Any:
        return RiskSettings(
            rules=rules, attackers=attackers, defenders=defenders, garrison=garrison, retreat_at=retreat_at
        ).situation()


class Ladder:
    @staticmethod
    def load_game(game: Any, options: Any) -> Any:
        return LadderSettings(game=game, options=options).load_game()


class Halite:
    @staticmethod
    def own_agents(agents: Any) -> Any:
        return HaliteSettings(agents=agents).own_agents()

    @staticmethod
    def load_game(replay: Any, agents: Any, seed: Any) -> Any:
        return HaliteSettings(replay=replay, agents=agents, seed=seed).load_game()

    @staticmethod
    def load_policy(model: Any) -> Any:
        return Policy(HaliteSettings(model=model).model)

    @staticmethod
    def load_league(agents: Any, games: Any, seed: Any, checkpoint: Any) -> Any:
        return HaliteSettings(agents=agents, games=games, seed=seed, checkpoint=checkpoint).load_league()

    @staticmethod
    def position(game: Any, seat: Any, step: Any) -> Any:
        return HaliteSettings(seat=seat, step=step).position(game)
