"""Let a game pickle although its rules are defined inside ``create``, where they can see its options."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from gamesbook.ladder.rules import Game


def portable(game: Game, remake: Callable[[], Game]) -> Game:
    """Return `game` with each inner function among its rules pickling as a part of what `remake` returns."""
    recipe = _Recipe(remake)
    inner: dict[str, Any] = {
        role: _Rule(rule, role, recipe)
        for role, rule in vars(game).items()
        if "<locals>" in getattr(rule, "__qualname__", "")
    }
    return replace(game, **inner)


@dataclass(frozen=True)
class _Recipe:
    """Unpickles as the game, once for all its rules, so that they still share their own helpers."""

    remake: Callable[[], Game]

    def __reduce__(self) -> tuple[Any, ...]:
        return self.remake, ()


@dataclass(frozen=True)
class _Rule:
    py_func: Callable[..., Any]  # the compiler looks for this name, as on a function that Numba has wrapped
    role: str
    recipe: _Recipe

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.py_func(*arguments, **named)

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (self.recipe, self.role)
