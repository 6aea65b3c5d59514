"""The figure of a comparison between two agents."""

import numpy as np
from matplotlib.axes import Axes

from gamesbook import theme
from gamesbook.halite.arena.pairs import Comparison, game_scores
from gamesbook.halite.arena.sequential import Evidence
from gamesbook.halite.plots.games import headline

_MOST_POINTS = 200


def evidence(comparison: Comparison, ax: Axes | None = None) -> Axes:
    """Draw the first agent's share as the games go by, in its 95% interval. Return the axes."""
    if not comparison.games:
        raise ValueError("This comparison has no games to draw. Raise its time_limit.")
    scores, ax = game_scores(comparison.results).mean(axis=1), theme.axes(ax, 3.2)
    pairs = np.unique(np.linspace(1, len(scores), _MOST_POINTS).round().astype(int))
    seen = [Evidence(scores[:count].tolist()) for count in pairs]
    low, high = np.transpose([each.interval() for each in seen])
    ax.fill_between(2 * pairs, low, high, color=theme.BLUE, alpha=0.2, lw=0)
    ax.plot(
        2 * pairs, [each.mean for each in seen], color=theme.BLUE, marker="o", markevery=[-1], clip_on=False
    )
    ax.axhline(0.5, color=theme.INK, lw=1, ls=":")
    name = theme.label(comparison.names[0], "the first")
    ax.set(xlabel="Games played", ylabel=f"Share with {name} ahead", ylim=(0, 1))
    theme.as_percent(ax.yaxis)
    theme.whole_ticks(ax.xaxis)
    headline(ax, f"The 95% interval ends as {low[-1]:.0%} to {high[-1]:.0%}")
    return ax
