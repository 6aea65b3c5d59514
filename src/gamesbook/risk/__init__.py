"""Exact odds for Risk, from one roll to a campaign.

*Attackers* are the armies that can fight: they exclude the one that must stay behind.
The figures are in `gamesbook.risk.plots`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gamesbook.risk.battles import Battle, battle, win_probability, win_table
    from gamesbook.risk.campaigns import Campaign, armies_needed, campaign
    from gamesbook.risk.chain import Chain, markov_chain
    from gamesbook.risk.defence import Defence, best_defence
    from gamesbook.risk.dice import comparisons, roll_table
    from gamesbook.risk.rolls import Roll, roll
    from gamesbook.risk.rules import CAPITAL, CLASSIC, MAX_ARMIES, PRESETS, ZOMBIES, Rules, house_rules
    from gamesbook.risk.simulation import simulate
    from gamesbook.risk.splitting import Split, best_split

__all__ = [
    "CAPITAL",
    "CLASSIC",
    "MAX_ARMIES",
    "PRESETS",
    "ZOMBIES",
    "Battle",
    "Campaign",
    "Chain",
    "Defence",
    "Roll",
    "Rules",
    "Split",
    "armies_needed",
    "battle",
    "best_defence",
    "best_split",
    "campaign",
    "comparisons",
    "house_rules",
    "markov_chain",
    "roll",
    "roll_table",
    "simulate",
    "win_probability",
    "win_table",
]

_MODULES = "rules rolls dice campaigns battles chain defence simulation splitting endings exact".split()  # noqa: SIM905


def _load(name: str) -> Any:
    """Load a name on first use, so that ``gamesbook risk`` starts without pandas or Numba."""
    if name in _MODULES:
        return import_module(f"{__name__}.{name}")
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    found = next(vars(module)[name] for module in map(_load, _MODULES) if name in vars(module))
    return globals().setdefault(name, found)


globals().update(__getattr__=_load, __dir__=lambda: [*globals(), *__all__])
