"""Figures of skill ladders. Each returns its axes, or its figure if it has several."""

import math
import textwrap
from collections.abc import Collection, Mapping, Sequence
from itertools import cycle
from typing import Annotated

import numpy as np
import pandas as pd
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

from gamesbook import theme
from gamesbook._core.annotations import checked, table_from
from gamesbook.ladder.ladders import Ladder
from gamesbook.ladder.reviews import Review

__all__ = ["by_strength", "challenges", "outcome_chain", "outcome_chains"]

_OUTCOMES = {
    "first_wins": ("first wins", theme.BLUE),
    "draws": ("draw", "#D0D0D0"),
    "second_wins": ("second wins", theme.ORANGE),
}
Chain = Annotated[pd.DataFrame, table_from("ladder.outcome_chain", *_OUTCOMES)]
_STRENGTH = "Iterations a move, for both players\n(a tick on the top edge is a level)"
_NUMBERED = 15  # the most levels that get their numbers beside them
_ABREAST = 5  # the most dots in a line, in `spread`


@checked
def challenges(ladder: Ladder, threshold: float = 0.6, ax: Axes | None = None) -> Axes:
    """Draw each challenger's score against the top level of its time, and mark the promotions."""
    ax, matches = theme.axes(ax), ladder.matches
    for _, run in matches.groupby("weak"):
        ax.plot(run["strong"], run["score"], color=theme.GREY, marker=".", lw=1)
    won = ladder.levels.iloc[1:]
    ax.vlines(won["iterations"], won["lower"], won["score"], color=theme.BLUE)
    ax.plot(won["iterations"], won["score"], "o", color=theme.BLUE, label="new level, with its lower bound")
    numbered = won.iloc[:: math.ceil(len(won) / _NUMBERED) or 1]
    for level, iterations, score in numbered[["iterations", "score"]].itertuples():
        ax.annotate(str(level), (iterations, score), (0, 6), textcoords="offset points", ha="center")
    ax.axhline(threshold, color=theme.RED, lw=1, ls="--", label="threshold")
    ax.set(xlabel="Challenger's iterations a move", ylabel="Score against the top level")
    _log_counts(ax)
    theme.as_percent(ax.yaxis)
    ax.margins(y=0.15)
    _legend_below(ax, 2)
    name, last = theme.label(ladder.name, "The game", 24), ladder.levels["iterations"].iloc[-1]
    cost = f"{last:,} iteration{'s' if last > 1 else ''}"
    ax.set_title(_wrap(f"{name}: level {len(ladder.levels)}, the last found, comes at {cost}", 38))
    return ax


@checked
def outcome_chain(chain: Chain, ax: Axes | None = None) -> Axes:
    """Draw the result of `ladder.outcome_chain`: the shares of wins, draws and losses against strength."""
    ax = theme.axes(ax)
    _stack(chain, ax)
    ax.set(xlabel=_STRENGTH, ylabel="Share of games")
    _legend_below(ax, 3, drop=50)
    final = chain[list(_OUTCOMES)].iloc[-1]
    ending = {"first_wins": "first-player wins", "draws": "draws", "second_wins": "second-player wins"}
    commonest = str(final.idxmax())
    first, last = f"{chain[commonest].iloc[0]:.0%}", f"{final.max():.0%}"
    change = f"stay at {first} of games" if first == last else f"go from {first} of games to {last}"
    ax.set_title(f"With skill, {ending[commonest]}\n{change}")
    return ax


@checked
def outcome_chains(chains: Mapping[str, Chain], title: str | None) -> Figure:
    """Draw several outcome chains, each under its name."""
    rows = math.ceil(len(chains) / 2)
    figure, grid = plt.subplots(
        rows, 2, figsize=(theme.WIDTH, 1.3 + 1.4 * rows), layout="constrained", sharey=True, squeeze=False
    )
    for ax, (name, chain) in zip(grid.flat, chains.items(), strict=False):
        _stack(chain, ax)
        ax.set_title(_wrap(theme.label(name, "A game", 36), 25), size=10, weight="normal")
        ax.set_yticks([0, 0.5, 1])
    for ax in grid.flat[len(chains) :]:
        ax.remove()
    key = figure.legend(
        *grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3, title=_STRENGTH
    )
    key.get_title().set_multialignment("center")
    figure.supylabel("Share of games")
    figure.suptitle(_wrap(title or "", 50), x=0.01, ha="left")
    return figure


@checked
def by_strength(reviews: Sequence[Review]) -> Figure:
    """Draw the first player's score, the draws and the length against strength, with their 95% intervals."""
    if not reviews:
        raise ValueError("reviews must hold at least one result of ladder.review.")
    size = theme.WIDTH, 5.6 + 0.22 * len(reviews)
    figure, grid = plt.subplots(3, figsize=size, layout="constrained", sharex=True)
    titles = {"score": "The first player's score", "draws": "Drawn games", "length": "Length, in plies"}
    for ax, (measure, title) in zip(grid, titles.items(), strict=True):
        for number, (review, marker) in enumerate(zip(reviews, cycle("os^Dv*"), strict=False)):
            table, colour = review.strengths, theme.PALETTE[number % len(theme.PALETTE)]
            low, high = table[f"{measure}_low"], table[f"{measure}_high"]
            ax.plot(table[measure], marker=marker, ms=4, color=colour)
            ax.fill_between(table.index, low, high, color=colour, alpha=0.2, lw=0)
            ax.vlines(table.index, low, high, color=colour, lw=0.8)
        ax.set_title(title)
    for ax in grid[:2]:
        ax.set_ylim(-0.04, 1.04)
        theme.as_percent(ax.yaxis)
    grid[0].axhline(0.5, color=theme.GREY, lw=1, ls="--", zorder=0)
    grid[2].set(xlabel="Iterations a move, for both players", ylim=(0, 1.1 * grid[2].get_ylim()[1]))
    if all(each.games.empty for each in reviews):
        grid[2].set(xlim=(1, 10), ylim=(0, 10))
    _log_counts(grid[2])
    if len(reviews) > 1 or reviews[0].games.empty:
        names = [
            _name(each.game.name + ": no games in time" * each.games.empty, f"Game {n + 1}", 44)
            for n, each in enumerate(reviews)
        ]
        figure.legend(grid[1].lines, names, loc="outside upper left")
    return figure


def rungs(ladders: pd.DataFrame, title: str, ax: Axes | None = None, own: Collection[str] = ()) -> Axes:
    """Draw ladders side by side, from rows with a name, a ``depth``, a ``budget`` and the ``rungs``' iterations.

    The names in `own` are shaded.
    """
    ax = theme.axes(ax, 1.3 + 0.25 * len(ladders))
    for y, (steps, budget, depth) in enumerate(ladders[["rungs", "budget", "depth"]].to_numpy()):
        unfinished = depth.endswith("+")
        ax.plot([1, budget], [y, y], color=theme.GREY, lw=1, zorder=1)
        ax.scatter(steps, [y] * len(steps), 22, color=theme.ORANGE if unfinished else theme.BLUE)
        ax.annotate(depth, (budget, y), (5, 0), textcoords="offset points", va="center")
        if ladders.index[y] in own:
            ax.axhspan(y - 0.5, y + 0.5, color="0.92", lw=0, zorder=0)
    ax.set_yticks(range(len(ladders)), [_name(name, "Your game", 22) for name in ladders.index])
    ax.set(xlabel="Iterations a move: a dot for each level,\nand a line to the budget")
    ax.set(xlim=(0.7, 5 * ladders["budget"].max()), ylim=(len(ladders) - 0.4, -0.6))
    _log_counts(ax)
    ax.set_title(_wrap(title, 32))
    return ax


def scatter(levels: "pd.Series[int]", against: Mapping[str, "pd.Series[float]"], title: str) -> Figure:
    """Draw numbers of levels against other measures of the same games, each on a logarithmic scale.

    The games that are highest and farthest right are named.
    """
    size = theme.WIDTH, 0.6 + 2.3 * len(against)
    figure, grid = plt.subplots(len(against), figsize=size, layout="constrained", squeeze=False)
    for ax, (name, measure) in zip(grid.flat, against.items(), strict=True):
        sizes = measure[levels.index]
        ax.scatter(sizes, levels, color=theme.BLUE, alpha=0.7)
        ax.set(xlabel=name, ylabel="Levels")
        _log_counts(ax)
        highest = int(levels.argmax())
        for row in {highest, int(sizes.argmax())}:
            label = theme.label(str(levels.index[row]), "A game", 20)
            spot = sizes.iloc[row], levels.iloc[row]
            side = "right" if spot[0] > math.sqrt(float(sizes.min()) * sizes.max()) else "left"
            if row == highest:
                ax.annotate(label, spot, (0, 6), textcoords="offset points", ha=side)
            else:  # beneath every dot, at the end of a thread
                foot = spot[0], levels.min()
                ax.vlines(*foot, spot[1], color=theme.GREY, lw=0.5, zorder=0)
                ax.annotate(label, foot, (0, -6), textcoords="offset points", ha=side, va="top")
        ax.margins(y=0.25)
        theme.whole_ticks(ax.yaxis)
    figure.suptitle(_wrap(title, 50), x=0.01, ha="left")
    return figure


def spread(runs: pd.DataFrame, by: str, title: str, ax: Axes | None = None) -> Axes:
    """Draw a dot for the ``levels`` of each run, grouped by its ``game`` and coloured by the column `by`."""
    ax, games, kinds = theme.axes(ax, 4.6), list(runs["game"].unique()), list(runs[by].unique())
    for (game, kind, levels), same in runs.groupby(["game", by, "levels"], sort=False):
        centre = games.index(game) + 0.94 * ((kinds.index(kind) + 0.5) / len(kinds) - 0.5)
        line, place = np.divmod(np.arange(len(same)), _ABREAST)
        xs, ys = centre + 0.066 * (place - place.max() / 2), 0.22 * (line - line.max() / 2) + levels
        colour = theme.PALETTE[kinds.index(kind) % len(theme.PALETTE)]
        ax.scatter(xs, ys, 28, color=colour, label=kind, linewidths=0)
    for x in range(1, len(games)):
        ax.axvline(x - 0.5, color=theme.GREY, lw=0.5)
    names = [_wrap(theme.label(game, "A game", 22), 12) for game in games]
    ax.set_xticks(range(len(games)), names)
    _legend_below(ax, len(kinds), drop=25 + 13 * max(name.count("\n") for name in names), title=by)
    ax.set(ylabel="Levels", xlim=(-0.5, len(games) - 0.5))
    theme.whole_ticks(ax.yaxis, 12)
    ax.set_title(_wrap(title, 44))
    return ax


def _stack(chain: pd.DataFrame, ax: Axes) -> None:
    if len(chain) == 1:  # one strength has no width to fill
        chain = pd.concat([chain, chain.set_axis(chain.index * 1.1)])
    labels, colours = zip(*_OUTCOMES.values(), strict=True)
    ax.stackplot(chain.index, chain[list(_OUTCOMES)].T, labels=labels, colors=colours, lw=0)
    ax.vlines(chain.index[:-1], 0.94, 1, color=theme.INK, lw=0.8)
    ax.set(xlim=(chain.index[0], chain.index[-1]), ylim=(0, 1))
    _log_counts(ax)
    theme.as_percent(ax.yaxis)


def _log_counts(ax: Axes) -> None:
    """Make the x axis logarithmic, with ticks such as 10, 1k and 1M, and at 2 and 5 too if it is short."""
    ax.set_xscale("log")
    low, high = ax.get_xlim()
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 100 * low else (1,), numticks=9))
    ax.xaxis.set_minor_locator(NullLocator())
    ax.xaxis.set_major_formatter(
        lambda x, _: f"{x / 1e6:g}M" if x >= 1e6 else f"{x / 1000:g}k" if x >= 1000 else f"{x:g}"
    )


def _legend_below(ax: Axes, columns: int, drop: float = 32, title: str | None = None) -> None:
    """Put the legend `drop` points under the axes, with each label once."""
    handles = dict(zip(*reversed(ax.get_legend_handles_labels()), strict=True))
    ax.legend(
        handles.values(),
        handles,
        title=title,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        borderaxespad=drop / 10,  # in units of the font's size
        ncols=columns,
        columnspacing=1,
        handletextpad=0.4,
    )


def _name(text: str, instead: str, longest: int) -> str:
    """Shorten a game's name in the middle, since variants differ at the end."""
    short = text if len(text) <= longest else f"{text[: longest // 3]}…{text[longest // 3 + 1 - longest :]}"
    return theme.label(short, instead, longest)


def _wrap(text: str, width: int) -> str:
    return textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)
