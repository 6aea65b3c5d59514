"""Figures of Halite positions, games and leagues."""

import textwrap
from collections.abc import Collection, Sequence
from typing import Annotated, Any

import numpy as np
import pandas as pd
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, PowerNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch, Rectangle, RegularPolygon

from gamesbook import theme
from gamesbook._core.annotations import checked, table_from
from gamesbook._core.checks import whole_number
from gamesbook.halite.arena.leagues import League
from gamesbook.halite.engine.board import CELLS, MAX_CELL_HALITE, NOBODY, SIZE, Ints, Move
from gamesbook.halite.engine.state import Orders, State

COLOURS = (theme.BLUE, theme.ORANGE, theme.GREEN, theme.PURPLE)
TITLES = {
    "halite": "Halite banked",
    "ships": "Ships",
    "empty_ships": "Empty ships",
    "cargo": "Cargo afloat",
    "kills": "Kills so far",
    "yards": "Yards",
    "mined": "Halite mined so far",
    "losses": "Ships lost so far",
}

Statistics = Annotated[pd.DataFrame, table_from("halite.statistics", "step", "seat", "name")]

_MARKERS = ("o", "^", "D", "v")
_POLYGONS = {"^": (3, 0.0), "D": (4, 0.0), "v": (3, np.pi)}  # corners and rotation, as seen with y downwards
_HEADINGS = {Move.NORTH: (0, -1), Move.EAST: (1, 0), Move.SOUTH: (0, 1), Move.WEST: (-1, 0)}
_GREYS = LinearSegmentedColormap.from_list("halite", ["white", "#707070"])
_LINE_COLOURS = (*COLOURS, theme.RED, theme.SKY, theme.INK)
_DASHES = ("-", "--", ":", "-.")
_LARGEST_LABELLED = 9  # cells across
_LEGEND_ROW = 0.22  # inches


@checked
def board(
    state: State,
    orders: Orders | None = None,
    *,
    names: Sequence[str] | None = None,
    centre: int = CELLS // 2,
    radius: int = SIZE // 2,
    amounts: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw a position: halite in grey, yards as frames, and ships hollow when empty. Return the axes.

    Parameters
    ----------
    state
        The position.
    orders
        Drawn as an arrow for a move, C for a conversion and S for a spawn.
    names
        The seats' names, for a legend.
    centre, radius
        The middle cell, and the cells shown on each side of it.
    amounts
        Whether to write in the halite and the cargoes, which is done only up to a radius of 4.
    ax
        Where to draw.
    """
    row, column = divmod(whole_number(centre, "centre", 0, CELLS - 1), SIZE)
    radius = whole_number(radius, "radius", 1, SIZE // 2)
    if names is not None and len(names) != state.players:
        raise ValueError(f"Give one name for each of the {state.players} seats, not {len(names)}.")
    offsets = np.arange(-radius, radius + 1)
    rows, columns = (row + offsets) % SIZE, (column + offsets) % SIZE
    cells = rows[:, None] * SIZE + columns
    close_up = len(cells) <= _LARGEST_LABELLED

    ax = theme.axes(ax, 4.8 if names is None else 5.4)
    image = ax.imshow(state.halite[cells], cmap=_GREYS, norm=PowerNorm(0.7, 0, MAX_CELL_HALITE))
    _draw_units(ax, state, cells)
    if orders is not None:
        _draw_orders(ax, state, orders, cells)
    if close_up and amounts:
        _write_amounts(ax, state, cells)
    if not close_up:
        ax.figure.colorbar(image, ax=ax, shrink=0.6, label="Halite in the cell")
    every, edges = 1 if close_up else 5, np.arange(len(cells) + 1) - 0.5
    for axis, labels in ((ax.xaxis, columns), (ax.yaxis, rows)):
        axis.set_ticks(range(0, len(cells), every), labels[::every])
        axis.set_ticks(edges, minor=True)
    ax.grid(which="minor", color="#E0E0E0", lw=0.5)
    ax.tick_params(which="both", length=0)
    ax.spines[:].set_visible(False)
    ax.set(xlim=(edges[0], edges[-1]), ylim=(edges[-1], edges[0]))
    ax.set(xlabel="Column", ylabel="Row", title=f"Step {state.step}", axisbelow=True)
    if names is not None:
        keys = [Line2D([], [], ls="", marker=m, color=c) for m, c in zip(_MARKERS, COLOURS, strict=True)]
        legend = [theme.label(name, f"Seat {seat}") for seat, name in enumerate(names)]
        legend_below(ax, keys[: len(names)], legend)
    return ax


def headline(target: Axes | Figure, text: str, width: int = 44) -> None:
    """Give a figure or its axes a title, in lines of at most `width` characters."""
    lines = textwrap.fill(text, width, break_long_words=False)
    if isinstance(target, Figure):
        target.suptitle(lines, x=0.01, ha="left")
    else:
        target.set_title(lines)


def legend_below(ax: Axes, keys: Sequence[Line2D], labels: Sequence[str], across: int = 2) -> None:
    """Put a legend under the label of the x axis."""
    ax.legend(
        keys,
        labels,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        borderaxespad=3.5,
        ncols=across,
        columnspacing=1,
    )


def caption(ax: Axes, text: str) -> None:
    """Replace the title and the axis labels of a small `board` by a few words."""
    ax.set(xlabel="", ylabel="", title="")
    ax.set_title(text, loc="left", size=10, weight="normal")
    ax.tick_params(labelbottom=False, labelleft=False)
    ax.spines[:].set(visible=True, color=theme.GREY, linewidth=0.6)


def _draw_units(ax: Axes, state: State, cells: Ints) -> None:
    for (y, x), cell in np.ndenumerate(cells):
        if state.yard_owner[cell] != NOBODY:
            colour = COLOURS[state.yard_owner[cell]]
            ax.add_patch(
                Rectangle((x - 0.44, y - 0.44), 0.88, 0.88, fc=(colour, 0.3), ec=colour, lw=2, zorder=2)
            )
        if state.ship_owner[cell] != NOBODY:
            colour, marker = COLOURS[state.ship_owner[cell]], _MARKERS[state.ship_owner[cell]]
            style: dict[str, Any] = {"fc": colour if state.cargo[cell] else "white", "ec": colour, "lw": 1.6}
            ship: Patch = Circle((x, y), 0.27, **style)
            if marker in _POLYGONS:
                corners, turn = _POLYGONS[marker]
                ship = RegularPolygon((x, y), corners, radius=0.34, orientation=np.pi - turn, **style)
            ax.add_patch(ship).set_zorder(4)


def _draw_orders(ax: Axes, state: State, orders: Orders, cells: Ints) -> None:
    for (y, x), cell in np.ndenumerate(cells):
        move = Move(int(orders.moves[cell])) if state.ship_owner[cell] != NOBODY else Move.STAY
        if move in _HEADINGS:
            arrow: dict[str, Any] = {"width": 0.04, "head_width": 0.22, "head_length": 0.18, "lw": 0}
            ax.arrow(
                x, y, *(0.5 * d for d in _HEADINGS[move]), color=theme.INK, zorder=3, clip_on=False, **arrow
            )
        spawning = state.yard_owner[cell] != NOBODY and orders.spawns[cell]
        if spawning or move == Move.CONVERT:
            ax.text(
                x + 0.3, y - 0.28, "S" if spawning else "C", ha="center", va="center", weight="bold", zorder=5
            )


def _write_amounts(ax: Axes, state: State, cells: Ints) -> None:
    """Write each cell's halite in its corner, and each ship's cargo on the ship."""
    for (y, x), cell in np.ndenumerate(cells):
        if state.halite[cell] >= 1:
            ink = "white" if state.halite[cell] > 400 else theme.INK
            ax.text(
                x - 0.46, y + 0.47, f"{int(state.halite[cell])}", size=10, color=ink, va="bottom", zorder=5
            )
        if state.ship_owner[cell] != NOBODY:
            tag = {"boxstyle": "round,pad=0.1", "fc": "white", "lw": 0, "alpha": 0.9}
            ax.text(x, y, str(state.cargo[cell]), size=10, ha="center", va="center", bbox=tag, zorder=5)


def _line_style(index: int) -> dict[str, Any]:
    lap, colour = divmod(index, len(_LINE_COLOURS))
    return {"color": _LINE_COLOURS[colour], "ls": _DASHES[lap % len(_DASHES)], "lw": 1.5}


def _averages(table: pd.DataFrame, columns: Collection[str]) -> list[tuple[str, pd.DataFrame]]:
    """Return a label and the mean by step: of each seat for one game, and of each name for several."""
    if isinstance(columns, str) or not columns or not set(columns) <= set(TITLES):
        raise ValueError(f"Choose a list of statistics from {', '.join(TITLES)}, not {columns!r}.")
    if missing := [column for column in columns if column not in table]:
        raise ValueError(f"table has no column {missing[0]!r}. Give all of a table from halite.statistics.")
    several = table.duplicated(["step", "seat"]).any()
    lines = []
    for number, (_, rows) in enumerate(table.groupby("name" if several else "seat", sort=False)):
        label = theme.label(rows["name"].iloc[0], f"{'Agent' if several else 'Seat'} {number}")
        lines.append((label, rows.groupby("step")[list(columns)].mean()))
    return lines


def _draw_statistic(ax: Axes, lines: list[tuple[str, pd.DataFrame]], column: str) -> list[Line2D]:
    drawn = [ax.plot(means[column], **_line_style(index))[0] for index, (_, means) in enumerate(lines)]
    ax.set_title(TITLES[column])
    ax.set_ylim(bottom=0)
    theme.whole_ticks(ax.xaxis, 5)
    theme.whole_ticks(ax.yaxis, 5)
    ax.yaxis.set_major_formatter("{x:,.0f}")
    return drawn


@checked
def statistic(table: Statistics, column: str = "halite", ax: Axes | None = None) -> Axes:
    """Draw one column of a table from `gamesbook.halite.statistics` against the step, and return the axes.

    One game gives a line for each seat. Several games' tables, concatenated, give the mean for each name, over
    the games that reach each step.
    """
    lines, ax = _averages(table, [column]), theme.axes(ax)
    ax.legend(_draw_statistic(ax, lines, column), [label for label, _ in lines])
    ax.set(xlabel="Step", ylabel=TITLES[column])
    return ax


@checked
def statistics(
    table: Statistics,
    columns: Collection[str] = ("halite", "ships", "empty_ships", "cargo", "kills", "mined"),
) -> Figure:
    """Draw a panel like `statistic` for each of `columns`, and return the figure."""
    lines, across = _averages(table, columns), min(len(columns), 2)
    down = -(-len(columns) // across)
    figure = plt.figure(
        figsize=(theme.WIDTH, 0.8 + 1.7 * down + _LEGEND_ROW * len(lines) / 2), layout="constrained"
    )
    for index, column in enumerate(columns):
        drawn = _draw_statistic(figure.add_subplot(down, across, index + 1), lines, column)
    figure.legend(drawn, [label for label, _ in lines], loc="outside lower center", ncols=2)
    for ax in figure.axes[-across:]:
        ax.set_xlabel("Step")
    return figure


@checked
def ratings(league: League, ax: Axes | None = None) -> Axes:
    """Draw each agent's rating as a league goes on, in a band of one standard deviation. Return the axes."""
    ax, drawn, labels = theme.axes(ax, 4 + _LEGEND_ROW * len(league.standings) / 2), [], []
    for index, name in enumerate(league.standings.index):
        rows, style = league.history[league.history["name"] == name], _line_style(index)
        games, mu, sigma = rows["game"] + 1, rows["mu"], rows["sigma"]
        ax.fill_between(games, mu - sigma, mu + sigma, color=style["color"], alpha=0.15, lw=0)
        drawn += ax.plot(games, mu, **style)
        labels.append(theme.label(name, f"Agent {index}"))
    legend_below(ax, drawn, labels)
    ax.set(xlabel="Games played in the league", ylabel="Rating, ± one standard deviation")
    played = league.results["game"].nunique()
    doubt = "Where bands overlap or come close, the order is in doubt"
    headline(ax, f"The ratings over {played:,} game{'s' * (played != 1)}. {doubt}")
    theme.whole_ticks(ax.xaxis)
    return ax
