"""Enter armies, and see the odds and the survivors of an attack in Risk."""

from collections.abc import Sequence

from gamesbook.chapters.page import listed
from gamesbook.chapters.widgets import Widget, embed
from gamesbook.risk import Rules
from gamesbook.risk.dice import chances

MAX_ARMIES = 1_000  # a side


def odds_calculator(rules: Rules, attackers: int, defenders: Sequence[int], garrison: int = 1) -> Widget:
    """Return the tool for some `rules`. It fights to the end, and opens on an example if the armies are too large."""
    if max(attackers, sum(defenders), garrison) > MAX_ARMIES:
        attackers, defenders, garrison = 20, [3, 4, 5], 1
    data = {"rolls": chances(rules).tolist(), "most": MAX_ARMIES}
    return embed(
        "risk", "Odds of an attack", data, attackers=attackers, defenders=listed(defenders), garrison=garrison
    )
