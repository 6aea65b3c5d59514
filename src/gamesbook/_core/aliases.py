"""Modules that have moved, and the import hook by which their released paths keep working."""

import sys
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

# Each old path below gamesbook, and the module or modules that now hold its contents. Of several, the first
# that has a name supplies it. "module:Class" supplies the functions of that class.
MOVED = {
    "_checks": "_core.checks",
    "_cluster": "_core.cluster",
    "_files": "_core.files",
    "_jobs": "_core.jobs",
    "_resources": "_core.resources",
    "equilibrium._highs": "equilibrium.matrix.highs",
    "equilibrium._kernels": "equilibrium.game.kernels",
    "equilibrium.approximate": "equilibrium.full_size.approximate",
    "equilibrium.armies": "equilibrium.game.armies",
    "equilibrium.checker": "equilibrium.exact.checker equilibrium.matrix.checker",
    "equilibrium.counters": "equilibrium.exact.counters",
    "equilibrium.exact_blotto": "equilibrium.exact.solver",
    "equilibrium.extremes": "equilibrium.exact.extremes equilibrium.matrix.extremes",
    "equilibrium.game": "equilibrium.game.rules",
    "equilibrium.learning": "equilibrium.matrix.learning",
    "equilibrium.matrices": "equilibrium.matrix.payoffs",
    "equilibrium.mixes": "equilibrium.game.mixes",
    "equilibrium.points": "equilibrium.full_size.points",
    "equilibrium.program": "equilibrium.matrix.program",
    "equilibrium.pure": "equilibrium.exact.pure",
    "equilibrium.simplex": "equilibrium.matrix.simplex",
    "equilibrium.solver": "equilibrium.matrix.solver",
    "equilibrium.tournaments": "equilibrium.full_size.tournaments",
    "halite._checkpoint": "halite.arena.checkpoints",
    "halite._host": "halite.arena.host",
    "halite._ids": "halite.engine.ids",
    "halite._kernels": "halite.engine.kernels",
    "halite._seats": "halite.arena.seats halite.arena.agents halite.arena.processes",
    "halite.ablation": "halite.arena.ablation",
    "halite.board": "halite.engine.board",
    "halite.bot_plots": "halite.plots.rule_bot",
    "halite.bots.imitators": "halite.imitation.bots",
    "halite.comparing": "halite.arena.comparing",
    "halite.fitting": "halite.bots.rule.fitting",
    "halite.fixtures": "halite.arena.fixtures",
    "halite.imitation.plots": "halite.plots.network",
    "halite.leagues": "halite.arena.leagues",
    "halite.maps": "halite.engine.maps",
    "halite.playing": "halite.arena.playing",
    "halite.plots": "halite.plots.games",
    "halite.reading": "halite.replays.reading",
    "halite.replays": "halite.replays.replay",
    "halite.state": "halite.engine.state",
    "halite.stats": "halite.replays.stats",
    "halite.tuning": "halite.arena.tuning",
    "halite.writing": "halite.replays.writing",
    "ladder._compiler": "ladder._engine.compiler",
    "ladder._freezing": "_native.freezing",
    "ladder._graph": "ladder._engine.graph",
    "ladder._intrinsics": "_native.intrinsics",
    "ladder._kernels": "ladder._engine.kernels",
    "ladder._positions": "ladder._engine.positions",
    "ladder._states": "ladder._engine.states",
    "publishing.blotto": "chapters.released:Blotto chapters.blotto blotto.proof.exhaustive",
    "publishing.chapters": "publishing.contents",
    "publishing.equilibrium": "chapters.released:Equilibrium chapters.equilibrium",
    "publishing.halite": "chapters.released:Halite halite.bots.scenes halite.arena.meetings",
    "publishing.ladder": "chapters.released:Ladder chapters.ladder ladder.results",
    "publishing.page": "chapters.page",
    "publishing.parameters": "chapters.parameters",
    "publishing.risk": "chapters.released:Risk risk.scaling",
    "publishing.widgets": "chapters.widgets",
    "publishing.widgets.blotto": "chapters.widgets.blotto",
    "publishing.widgets.equilibrium": "chapters.widgets.equilibrium",
    "publishing.widgets.risk": "chapters.widgets.risk",
}


class _Importer:
    """Imports an old path that no file has. A module that moved whole is the same object under both names."""

    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        # A module that became a package is found by Python itself.
        has_left = any(not home.startswith(f"{name}.") for home in _homes(name))
        return ModuleSpec(name, self) if has_left else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        homes = [resolve_name(home if ":" in home else f"{home}:") for home in _homes(module.__name__)]
        if len(homes) == 1:
            sys.modules[module.__name__] = homes[0]
        else:
            for home in reversed(homes):
                vars(module).update(
                    {name: getattr(home, name) for name in vars(home) if not name.startswith("__")}
                )


def install() -> None:
    """Let the old paths be imported."""
    sys.meta_path.insert(0, _Importer())  # ahead of Python's, which would load a moved package's files twice


def serve(package: str) -> None:
    """Give a package, on demand, its modules that have left, and the names that it held when it was a module."""
    vars(sys.modules[package])["__getattr__"] = partial(_attribute, package)


def _attribute(package: str, name: str) -> Any:
    if _homes(f"{package}.{name}"):
        return import_module(f"{package}.{name}")
    for home in _homes(package) if not name.startswith("__") else ():
        if hasattr(module := import_module(home), name):
            return getattr(module, name)
    raise AttributeError(f"module {package!r} has no attribute {name!r}")


def _homes(name: str) -> list[str]:
    top, _, path = name.partition(".")
    return [f"{top}.{home}" for home in MOVED.get(path, "").split() if top == "gamesbook"]
