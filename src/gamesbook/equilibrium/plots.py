"""Figures of equilibria. Each takes results and an optional `ax`, except the one that needs a whole figure."""

import itertools
import math
import statistics
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Annotated, Any

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm, LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from gamesbook import theme
from gamesbook._core.annotations import OrDigits, checked, table_from
from gamesbook.equilibrium.exact.pure import beats
from gamesbook.equilibrium.full_size.tournaments import Entry
from gamesbook.equilibrium.game.mixes import Mix, Plan, dashed
from gamesbook.equilibrium.game.rules import Game
from gamesbook.equilibrium.matrix.checker import check_matrix
from gamesbook.equilibrium.matrix.learning import Learning
from gamesbook.equilibrium.matrix.payoffs import Matrix, exact_matrix, names_of
from gamesbook.equilibrium.matrix.solver import Solution, two_way_mix

_MOST_NODES = 36
_MOST_PANELS = 10
_MOST_NAMED = 12  # strategies along a side of a matrix
_LONGEST_PLAN = 19  # characters: ten castles
_TITLE = 52  # characters to a line


@checked
def beat_graph(game: Game, ring: Iterable[Plan] = (), ax: Axes | None = None) -> Axes:
    """Draw the allocations on a circle, with an arrow from each to those that it beats, and pick out a `ring`.

    Of more than 36 allocations, it draws an even sample, the ring and the first that nothing beats.
    """
    wins, plans, wanted = beats(game), game.allocations(), [tuple(plan) for plan in ring]
    if strays := [plan for plan in wanted if plan not in plans]:
        raise ValueError(f"ring holds {strays[0]}, which is not among game.allocations().")
    ax, marked = theme.axes(ax, theme.WIDTH + 0.3), [plans.index(plan) for plan in wanted]
    unbeaten = np.flatnonzero(~wins.any(axis=0)).tolist()
    even = np.linspace(0, len(plans) - 1, _MOST_NODES).round().astype(int).tolist()
    drawn = sorted({*even, *marked, *unbeaten[:1]})
    graph = nx.from_numpy_array(wins, create_using=nx.DiGraph).subgraph(drawn)
    turns = dict(zip(drawn, np.linspace(0, 2 * np.pi, len(drawn), endpoint=False), strict=True))
    spots = {node: np.array([np.sin(turn), np.cos(turn)]) for node, turn in turns.items()}
    nx.draw_networkx_edges(graph, spots, ax=ax, edge_color=theme.GREY, width=0.5, arrowsize=7, node_size=120)
    arrows = list(zip(marked, marked[1:] + marked[:1], strict=True))
    nx.draw_networkx_edges(
        graph, spots, arrows, ax=ax, edge_color=theme.RED, width=2.5, arrowsize=20, node_size=120
    )
    labels = {node: theme.label(dashed(plans[node]), "", _LONGEST_PLAN) for node in drawn}
    for node, spot in spots.items():
        colour, angle = theme.RED if node in marked else theme.INK, 90 - np.degrees(turns[node])
        if node in unbeaten:
            ax.plot(*spot, "*", color=theme.GREEN, markersize=15)
        else:
            ax.plot(*spot, "o", color=colour if node in marked else theme.BLUE)
        ax.text(
            1.06 * spot[0],
            1.06 * spot[1],
            labels[node],
            color=colour,
            weight="bold" if node in marked + unbeaten else "normal",
            rotation=angle + 180 * (spot[0] < -1e-9),
            rotation_mode="anchor",
            ha="right" if spot[0] < -1e-9 else "left",
            va="center",
        )
    # The circle shrinks to leave room for the labels. A character takes about 3% of the figure's radius.
    reach = 1.1 / (1 - 0.031 * max(map(len, labels.values())))
    safe = labels[unbeaten[0]] if len(unbeaten) == 1 else f"{len(unbeaten)} of the {len(plans)} plans"
    title = (
        f"Nothing beats {safe} (starred)"
        if unbeaten
        else f"Each of the {len(plans)} plans is beaten by another"
    )
    sample = f"\n({len(drawn)} are drawn)" if len(drawn) < len(plans) else ""
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal", title=title + sample)
    ax.set_axis_off()
    return ax


@checked
def army_values(values: Mapping[int, Fraction], enemy: OrDigits[int], ax: Axes | None = None) -> Axes:
    """Draw the value of the game, under the sign payoff, for each size of army against `enemy` soldiers."""
    ax = theme.axes(ax, 3.4)
    ax.plot(list(values), [float(value) for value in values.values()], "o-")
    for army, value in values.items():
        text = str(value) if len(str(value)) <= 7 else f"{float(value):.2f}"
        if len(values) <= 7:  # more labels would collide
            ax.annotate(text, (army, float(value)), (-4, 6), textcoords="offset points", ha="right")
    sure = min((army for army, value in values.items() if value == 1), default=None)
    title = (
        f"{sure} soldiers are sure to beat {enemy}"
        if sure
        else f"None of these armies is sure to beat {enemy}"
    )
    ax.set(xlabel=f"Your soldiers, against {enemy}", ylabel="Value: wins less losses", title=title)
    ax.margins(0.08, 0.12)
    theme.whole_ticks(ax.xaxis)
    return ax


@checked
def learning_curves(runs: Mapping[str, Learning], ax: Axes | None = None) -> Axes:
    """Draw the exploitability of each named run against the rounds played, on logarithmic axes."""
    ax = theme.axes(ax, 4.4)
    curves = {name: run.history["exploitability"] for name, run in runs.items()}
    ends = [curve.iloc[-1] for curve in curves.values()]
    for (name, curve), style in zip(curves.items(), itertools.cycle(["-", "--", "-.", ":"])):
        ax.plot(curve.where(curve > 1e-12), style, label=theme.label(name, "a run", 40))
    title = (
        "Self-play creeps towards an equilibrium"
        if min(ends) > 1e-12
        else "Self-play can land on an equilibrium"
    )
    ax.set(xlim=(1, max(curve.index[-1] for curve in curves.values()) + 1), xscale="log")
    ax.set(xlabel="Rounds played", ylabel="Exploitability", title=title)
    if any((curve > 1e-12).any() for curve in curves.values()):
        ax.set_yscale("log")
    # Powers of ten would have exponents too small for a phone.
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.yaxis.set_major_formatter(lambda tick, _: np.format_float_positional(tick, 12, trim="-"))
    ax.minorticks_off()
    ax.legend(loc="upper left", bbox_to_anchor=(0, -0.2), borderaxespad=0)
    return ax


@checked
def marginals(mixes: Mapping[str, Mix], values: Sequence[OrDigits[float]], title: str | None = "") -> Figure:
    """Draw how often each named mix sends each number of soldiers to each castle: the first as bars, the rest as dots.

    Of more than ten castles, it draws an even sample.
    """
    castles = np.unique(np.linspace(0, len(values) - 1, _MOST_PANELS).round().astype(int))
    columns = min(len(castles), 2)
    rows = -(-len(castles) // columns)
    figure, grid = plt.subplots(
        rows,
        columns,
        figsize=(theme.WIDTH, 1.2 + 1.2 * rows),
        sharex=True,
        layout="constrained",
        squeeze=False,
    )
    tables = [mix.marginals() for mix in mixes.values()]
    # A few wild entries should not squeeze everyone else into a corner.
    most = max(int((table.cumsum(axis=1) < 0.99).sum(axis=1).max()) for table in tables) + 2
    for ax, castle in zip(grid.flat, castles, strict=False):
        for number, (name, table) in enumerate(zip(mixes, tables, strict=True)):
            (sent,), label = table[castle].nonzero(), theme.label(name, f"mix {number + 1}", 24)
            if number:
                colour, marker = ((theme.RED, "o"), (theme.INK, "x"))[(number - 1) % 2]
                ax.plot(sent, table[castle, sent], marker, color=colour, markersize=3, label=label)
            else:
                ax.bar(sent, table[castle, sent], 0.85, color=theme.SKY, linewidth=0, label=label)
        ax.text(
            1,
            1,
            f"Castle {castle + 1}, worth {float(values[castle]):g}",
            transform=ax.transAxes,
            ha="right",
            va="top",
        )
        ax.set(xlim=(-0.7, most + 0.5), ylim=(0, 1.25 * ax.get_ylim()[1]))
        ax.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
        ax.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
        theme.whole_ticks(ax.xaxis, 6)
    if len(castles) < grid.size:
        grid[-1, -1].remove()
        grid[-2, -1].tick_params(labelbottom=True)
    for ax in figure.axes[-columns:]:
        ax.set_xlabel("Soldiers sent")
    figure.supylabel("Share of plans")
    figure.suptitle(textwrap.fill(title or "", _TITLE), x=0.01, ha="left")
    if len(mixes) > 1:
        figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


@checked
def tournament(entry: Entry, ax: Axes | None = None) -> Axes:
    """Draw the scores of plans drawn from a mix over those of the tournament's own entries."""
    ax, draws, theirs = theme.axes(ax, 4.0), entry.draws, entry.standings["score"]
    edges = np.histogram_bin_edges(
        np.append(draws["score"], theirs), int(np.clip(len(theirs) // 3, 10, 50))
    ).tolist()
    ax.hist(
        theirs, edges, weights=np.full(len(theirs), 1 / len(theirs)), color=theme.SKY, label="The entries"
    )
    ax.hist(
        draws["score"],
        edges,
        weights=draws["chance"],
        histtype="step",
        color=theme.RED,
        lw=1.5,
        label="Draws from the mix",
    )
    ax.axvline(theirs.max(), color=theme.INK, linestyle=":", label="The winner")
    summary = entry.summary()
    title = f"The mix's median plan places {summary['median_place']:,} of {summary['entries'] + 1:,}"
    ax.set(
        xlabel=f"{entry.standings.attrs['measure'].capitalize()} in the tournament",
        ylabel="Share of plans",
        title=title,
    )
    theme.as_percent(ax.xaxis)
    theme.as_percent(ax.yaxis)
    ax.locator_params(axis="x", nbins=6)
    ax.legend(loc="upper left", bbox_to_anchor=(0, -0.2), borderaxespad=0, ncols=2)
    return ax


@checked
def payoff_grid(rows: Any, solution: Solution, ax: Axes | None = None) -> Axes:
    """Draw a matrix, coloured by who gains against its value, and faded where the `solution` never goes.

    Of more than 12 strategies a side, it names the likeliest.
    """
    matrix = _matrix_of(rows, solution)
    m, n = len(matrix), len(matrix[0])
    played = np.outer(np.array(solution.row) > 0, np.array(solution.column) > 0)
    gains = np.array([[float(payoff - solution.value) for payoff in row] for row in matrix])
    ax = theme.axes(ax, 2.3 + 0.42 * min(m, 9) + 0.8 * (n > 4))
    colours = LinearSegmentedColormap.from_list("gain", [theme.ORANGE, "0.95", theme.SKY])
    norm = CenteredNorm(0, abs(gains).max() or 1)
    cells = ax.pcolormesh(gains, cmap=colours, norm=norm, edgecolor="white", linewidth=12 / max(m, n, 6))
    ax.pcolormesh(np.ma.masked_where(played, gains * 0), cmap="binary", vmin=0, vmax=1, alpha=0.65)
    for i, j in np.ndindex(m, n) if m <= _MOST_NAMED and n <= 7 else ():
        style: Any = {"weight": "bold"} if played[i, j] else {"color": "0.4"}
        ax.text(j + 0.5, i + 0.5, _brief(matrix[i][j], 6), ha="center", va="center", **style)
    sides = (ax.yaxis, solution.row, solution.row_labels), (ax.xaxis, solution.column, solution.column_labels)
    for axis, mix, labels in sides:
        is_level = axis is ax.xaxis and n <= 4
        names, named = _names(labels, len(mix), min(40 // n, 16) if is_level else 14), list[int]()
        for k in sorted(range(len(mix)), key=lambda k: -mix[k]):
            if all(abs(k - other) * _MOST_NAMED >= len(mix) for other in named):
                named.append(k)
        joint = "\n" if is_level else ": "
        ticks = [names[k] + (joint + _brief(mix[k], 7)) * bool(mix[k]) for k in named]
        axis.set_ticks(np.add(named, 0.5), ticks, rotation=90 * (axis is ax.xaxis and not is_level))
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.spines[:].set_visible(False)
    ax.invert_yaxis()
    ax.set_title(f"The mixes meet at an average of {_brief(solution.value, 7)}", loc="right")
    bar = ax.figure.colorbar(cells, ax=ax, location="bottom", ticks=[], aspect=40)
    bar.set_label("\u2190 better for the columns     better for the rows \u2192")
    return ax


@checked
def envelope(rows: Any, solution: Solution, ax: Axes | None = None) -> Axes:
    """Draw the graphical method, for a player who has only two strategies or mixes just two.

    Each reply is a line, the worst of them is the guarantee, and the `solution` is where that is best.
    """
    matrix, found = _matrix_of(rows, solution), two_way_mix(solution)
    if found is None:
        raise ValueError("Neither player mixes just two strategies. Draw payoff_grid instead.")
    side, (first, second) = found
    lines = [matrix[k] if side == 0 else [row[k] for row in matrix] for k in (second, first)]
    mixes, labels = (solution.row, solution.column), (solution.row_labels, solution.column_labels)
    kinds = ("row", "column")
    mine, theirs = (_names(labels[s], len(mixes[s]), 16, kinds[s]) for s in (side, 1 - side))
    ax, best = theme.axes(ax, 4.4), mixes[side][first]
    chances = np.union1d(np.linspace(0, 1, 401), [float(best)])
    heights = np.column_stack([1 - chances, chances]) @ np.array(lines, float)
    worst = heights.max(axis=1) if side else heights.min(axis=1)
    band = ax.plot(chances, worst, color="0.85", linewidth=9)
    replies = ax.plot(chances, heights, "--", color=theme.GREY, linewidth=1)
    named = sorted(range(len(theirs)), key=lambda k: not mixes[1 - side][k])[: len(theme.PALETTE)]
    for k, colour in zip(named, theme.PALETTE, strict=False):
        replies[k].set(color=colour, linewidth=1.8, linestyle="-" if mixes[1 - side][k] else "--", zorder=3)
    ax.plot(float(best), float(solution.value), "o", color=theme.INK, clip_on=False, zorder=4)
    keys = [*(replies[k] for k in named), *band], [*(theirs[k] for k in named), "The best reply"]
    ax.legend(*keys, loc="upper left", bbox_to_anchor=(0, -0.2), borderaxespad=0, ncols=2)
    title = f"The {'highest line is lowest' if side else 'lowest line is highest'} at a chance of {_brief(best, 9)}"
    ax.set(xlim=(0, 1), title=title, ylabel="Average payoff to the row player")
    ax.set_xlabel(f"Probability of {mine[first]}, or else {mine[second]}")
    return ax


def _matrix_of(rows: Any, solution: Solution) -> Matrix:
    matrix = exact_matrix(rows)
    check_matrix(matrix, solution.value, solution.row, solution.column)
    return matrix


def _names(labels: tuple[str, ...] | None, count: int, longest: int, kind: str = "") -> list[str]:
    """Return labels that can be drawn. The `kind` goes before those that are only numbers."""
    names = [theme.label(name, f"no. {k + 1}", longest) for k, name in enumerate(names_of(labels, count))]
    return [f"{kind} {name}".strip() if name.isdecimal() else name for name in names]


def _brief(number: Fraction, longest: int) -> str:
    """Return a fraction if it is short, and otherwise a decimal."""
    is_short = max(abs(number.numerator), number.denominator) < 10**longest and len(str(number)) <= longest
    rounded = f"{float(number):.3g}"
    return str(number) if is_short else "\u2248" * (Fraction(rounded) != number) + rounded


@checked
def proved_and_searched(
    scans: Annotated[
        pd.DataFrame, table_from("the experiment equilibrium-scans", "soldiers", "proved", "searched")
    ],
    ax: Axes | None = None,
) -> Axes:
    """Draw the ``proved`` exploitability for each number of ``soldiers``, over the list of figures ``searched``."""
    ax, searched = theme.axes(ax, 4.0), scans["searched"]
    soldiers, found = scans["soldiers"], searched.map(statistics.fmean)
    ax.plot(soldiers, scans["proved"], "o-", color=theme.RED, label="proved by a scan")
    ax.plot(soldiers, found, "s--", color=theme.INK, markersize=4, label="found by a search, on average")
    ax.fill_between(soldiers, searched.map(min), searched.map(max), color=theme.GREY, alpha=0.3, linewidth=0)
    share = math.floor(100 * (found / scans["proved"]).min())
    title = f"On average, a search finds {share}% or more of it" if share > 0 else "Proved, and searched for"
    ax.set(xlabel="Soldiers", ylabel="Exploitability", title=title, ylim=(0, 1.1 * scans["proved"].max()))
    ax.yaxis.set_major_formatter("{x:.1%}")
    ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5]))
    ax.legend(loc="lower right")
    return ax
