"""Figures of skill ladders. Each returns its axes, or its figure if it has several."""

import math
from collections.abc import Mapping
from typing import Annotated

import numpy as np
import pandas as pd
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from gamesbook import theme
from gamesbook._core.annotations import checked, table_from
from gamesbook.ladder.ladders import Ladder

__all__ = ["challenges", "outcome_chain", "outcome_chains"]

_OUTCOMES = {
    "first_wins": ("first player wins", theme.BLUE),
    "draws": ("draw", "#D0D0D0"),
    "second_wins": ("second player wins", theme.ORANGE),
}
Chain = Annotated[pd.DataFrame, table_from("ladder.outcome_chain", *_OUTCOMES)]


@checked
def challenges(ladder: Ladder, threshold: float = 0.6, ax: Axes | None = None) -> Axes:
    """Draw each challenger's score against the top level of its time, and mark the promotions."""
    ax, matches = theme.axes(ax), ladder.matches
    for _, run in matches.groupby("weak"):
        ax.plot(run["strong"], run["score"], color=theme.GREY, marker=".", lw=1)
    won = ladder.levels.iloc[1:]
    ax.vlines(won["iterations"], won["lower"], won["score"], color=theme.BLUE)
    ax.plot(won["iterations"], won["score"], "o", color=theme.BLUE, label="new level, with its lower bound")
    for level, iterations, score in zip(won.index, won["iterations"], won["score"], strict=True):
        ax.annotate(str(level), (iterations, score), (0, 6), textcoords="offset points", ha="center")
    ax.axhline(threshold, color=theme.RED, lw=1, ls="--", label="threshold")
    ax.set(xlabel="Challenger's iterations a move", ylabel="Score against the top level")
    _log_iterations(ax)
    theme.as_percent(ax.yaxis)
    ax.margins(y=0.2)
    ax.legend(loc="upper right", ncols=2)
    name, last = theme.label(ladder.name, "The game", 28), ladder.levels["iterations"].iloc[-1]
    ax.set_title(
        f"{name}: level {len(ladder.levels)}, the last found, comes at {last:,} iteration{'s' if last > 1 else ''}"
    )
    return ax


@checked
def outcome_chain(chain: Chain, ax: Axes | None = None) -> Axes:
    """Draw the result of `ladder.outcome_chain`: the shares of wins, draws and losses against strength."""
    ax = theme.axes(ax)
    _stack(chain, ax)
    ax.set(xlabel="Iterations a move, for both players", ylabel="Share of games")
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.17), ncols=3)
    final = chain[list(_OUTCOMES)].iloc[-1]
    ending = {"first_wins": "first-player wins", "draws": "draws", "second_wins": "second-player wins"}
    commonest = str(final.idxmax())
    first, last = f"{chain[commonest].iloc[0]:.0%}", f"{final.max():.0%}"
    change = f"stay at {first} of games" if first == last else f"go from {first} of games to {last}"
    ax.set_title(f"With skill, {ending[commonest]} {change}")
    return ax


@checked
def outcome_chains(chains: Mapping[str, Chain], title: str | None) -> Figure:
    """Draw several outcome chains, each under its name."""
    rows = math.ceil(len(chains) / 3)
    figure, grid = plt.subplots(
        rows, 3, figsize=(theme.WIDTH, 1.1 + 1.5 * rows), layout="constrained", sharey=True, squeeze=False
    )
    for ax, (name, chain) in zip(grid.flat, chains.items(), strict=False):
        _stack(chain, ax)
        ax.set_title(theme.label(name, "A game", 36), size=8.5)
        ax.tick_params(labelsize=8)
    for ax in grid.flat[len(chains) :]:
        ax.remove()
    key = "Iterations a move, for both players; a tick on the top edge is a level"
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3, title=key)
    figure.supylabel("Share of games")
    figure.suptitle(title or "", x=0.01, ha="left")
    return figure


def rungs(ladders: pd.DataFrame, title: str, ax: Axes | None = None) -> Axes:
    """Draw ladders side by side, from rows with a name, a ``depth``, a ``budget`` and the ``rungs``' iterations."""
    ax = theme.axes(ax, 1.1 + 0.26 * len(ladders))
    for y, (steps, budget, depth) in enumerate(ladders[["rungs", "budget", "depth"]].to_numpy()):
        unfinished = depth.endswith("+")
        ax.plot([1, budget], [y, y], color=theme.GREY, lw=1, zorder=1)
        ax.scatter(steps, [y] * len(steps), 22, color=theme.ORANGE if unfinished else theme.BLUE)
        ax.annotate(depth, (budget, y), (5, 0), textcoords="offset points", va="center", size=9)
    ax.set_yticks(range(len(ladders)), [theme.label(name, "A game", 28) for name in ladders.index])
    ax.set(xlabel="Iterations a move: a dot for each level, and a line to the budget")
    _log_iterations(ax)
    ax.set(xlim=(0.8, 2.2 * ladders["budget"].max()), ylim=(len(ladders) - 0.4, -0.6))
    ax.set_title(title)
    return ax


def scatter(levels: "pd.Series[int]", against: Mapping[str, "pd.Series[float]"], title: str) -> Figure:
    """Draw numbers of levels against other measures of the same games, each on a logarithmic scale.

    The games that are highest and farthest right are named.
    """
    figure, grid = plt.subplots(
        1, len(against), figsize=(theme.WIDTH, 3.4), layout="constrained", sharey=True, squeeze=False
    )
    for ax, (name, measure) in zip(grid.flat, against.items(), strict=True):
        sizes = measure[levels.index]
        ax.scatter(sizes, levels, color=theme.BLUE, alpha=0.7)
        ax.set(xscale="log", xlabel=name)
        for row in {int(levels.argmax()), int(sizes.argmax())}:
            label = theme.label(str(levels.index[row]), "A game", 28)
            spot = sizes.iloc[row], levels.iloc[row]
            ax.annotate(label, spot, (0, 6), textcoords="offset points", ha="right", size=8)
        ax.margins(y=0.12)
    grid[0, 0].set_ylabel("Levels")
    theme.whole_ticks(grid[0, 0].yaxis)
    figure.suptitle(title, x=0.01, ha="left")
    return figure


def spread(runs: pd.DataFrame, by: str, title: str, ax: Axes | None = None) -> Axes:
    """Draw a dot for the ``levels`` of each run, grouped by its ``game`` and coloured by the column `by`."""
    ax, games, kinds = theme.axes(ax, 3.6), list(runs["game"].unique()), list(runs[by].unique())
    for (game, kind, levels), same in runs.groupby(["game", by, "levels"], sort=False):
        centre = games.index(game) + 0.9 * ((kinds.index(kind) + 0.5) / len(kinds) - 0.5)
        xs = centre + 0.045 * (np.arange(len(same)) - (len(same) - 1) / 2)
        colour = theme.PALETTE[kinds.index(kind) % len(theme.PALETTE)]
        ax.scatter(xs, np.full(len(xs), levels), 20, color=colour, label=kind, linewidths=0)
    for x in range(1, len(games)):
        ax.axvline(x - 0.5, color=theme.GREY, lw=0.5)
    ax.set_xticks(range(len(games)), [theme.label(game, "A game", 22) for game in games])
    handles = dict(zip(*reversed(ax.get_legend_handles_labels()), strict=True))
    ax.legend(
        handles.values(), handles, title=by, loc="upper center", bbox_to_anchor=(0.5, -0.1), ncols=len(kinds)
    )
    ax.set(ylabel="Levels", xlim=(-0.5, len(games) - 0.5))
    theme.whole_ticks(ax.yaxis)
    ax.set_title(title)
    return ax


def _stack(chain: pd.DataFrame, ax: Axes) -> None:
    if len(chain) == 1:  # one strength has no width to fill
        chain = pd.concat([chain, chain.set_axis(chain.index * 1.1)])
    labels, colours = zip(*_OUTCOMES.values(), strict=True)
    ax.stackplot(chain.index, chain[list(_OUTCOMES)].T, labels=labels, colors=colours, lw=0)
    ax.vlines(chain.index[:-1], 0.94, 1, color=theme.INK, lw=0.8)
    _log_iterations(ax)
    ax.set(xlim=(chain.index[0], chain.index[-1]), ylim=(0, 1))
    theme.as_percent(ax.yaxis)


def _log_iterations(ax: Axes) -> None:
    ax.set_xscale("log")
    ax.xaxis.set_major_formatter(lambda x, _: f"{x / 1000:g}k" if x >= 1000 else f"{x:g}")
    ax.xaxis.set_minor_locator(NullLocator())
