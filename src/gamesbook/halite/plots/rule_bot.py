"""Figures that explain the rules and the rule bot."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from gamesbook import theme
from gamesbook.halite.bots.rule.bot import Plan
from gamesbook.halite.bots.rule.missions import Mission
from gamesbook.halite.engine.board import COLLECT_RATE, DISTANCE, NOBODY, SIZE, Move
from gamesbook.halite.engine.state import Orders, State
from gamesbook.halite.plots import games as plots
from gamesbook.halite.replays.replay import Replay

_STYLES = {
    "Mine": (theme.INK, "-", {Mission.MINE}),
    "Go home": (theme.BLUE, "--", {Mission.DEPOSIT, Mission.RETURN}),
    "Hunt": (theme.RED, "-", {Mission.HUNT}),
}
_COLOURS = ("Blue", "Orange", "Green", "Purple")
_OTHER = (theme.GREEN, ":")


def turns(scenes: Mapping[str, tuple[State, Mapping[int, Move]]], centre: int, title: str) -> Figure:
    """Draw each of `scenes`, which is a position and its moves by cell, beside what the engine makes of it."""
    figure, axes = plt.subplots(
        len(scenes), 2, figsize=(theme.WIDTH, 0.8 + 1.15 * len(scenes)), layout="constrained", squeeze=False
    )
    for (before, after), (caption, (state, moves)) in zip(axes, scenes.items(), strict=True):
        orders = Orders()
        orders.moves[list(moves)] = list(moves.values())
        result = state.after(orders)
        plots.caption(plots.board(state, orders, centre=centre, radius=1, ax=before), caption)
        change = result.bank[0] - state.bank[0]
        plots.caption(
            plots.board(result, centre=centre, radius=1, ax=after),
            f"Blue's bank {change:+,}" if change else " ",
        )
        if all(_rows_in_use(each) <= {centre // SIZE} for each in (state, result)):
            before.set_ylim(1.5, 0.5)
            after.set_ylim(1.5, 0.5)
    axes[-1, 0].set_xlabel("Before")
    axes[-1, 1].set_xlabel("After")
    plots.headline(figure, title, 52)
    return figure


def _rows_in_use(state: State) -> set[int]:
    in_use = (state.ship_owner != NOBODY) | (state.yard_owner != NOBODY) | (state.halite > 0)
    return set((np.flatnonzero(in_use) // SIZE).tolist())


def mining_curves(travels: tuple[int, ...] = (2, 6, 14), ax: Axes | None = None) -> Axes:
    """Draw the halite per turn from a cell of 100 against the turns spent on it, for some lengths of trip."""
    ax, stays = theme.axes(ax, 3.2), np.arange(1, 16)
    for travel, colour in zip(travels, theme.PALETTE, strict=False):
        rates = 100 * (1 - (1 - COLLECT_RATE) ** stays) / (stays + travel)
        ax.plot(stays, rates, color=colour, label=f"{travel} turns of travel")
        ax.plot(stays[rates.argmax()], rates.max(), "o", color=colour)
    ax.set(xlabel="Turns spent mining", ylabel="Halite per turn,\nfrom a cell of 100", ylim=(0, None))
    plots.headline(ax, "The longer the trip, the longer it pays to stay", 48)
    theme.whole_ticks(ax.xaxis)
    ax.legend()
    return ax


def missions(state: State, plan: Plan, seat: int, ax: Axes | None = None) -> Axes:
    """Draw the board around a seat's fleet, with a line from each ship to the target of its mission."""
    angles = np.exp(2j * np.pi * np.array(np.divmod(plan.ships if len(plan.ships) else [0], SIZE)) / SIZE)
    middle = np.round(np.angle(angles.sum(axis=1)) * SIZE / (2 * np.pi)).astype(int) % SIZE
    ax = plots.board(state, centre=int(middle[0] * SIZE + middle[1]), ax=theme.axes(ax, 5.1))
    for ship, mission, target in zip(plan.ships, plan.duties.missions, plan.duties.targets, strict=True):
        colour, dashes = next((s[:2] for s in _STYLES.values() if mission in s[2]), _OTHER)
        start = (np.array(divmod(ship, SIZE)) - middle + SIZE // 2) % SIZE
        way = (np.array(divmod(target, SIZE)) - divmod(ship, SIZE) + SIZE // 2) % SIZE - SIZE // 2
        # A line that leaves by one edge is drawn again, coming in at the other.
        for origin in {tuple(start), tuple((start + way) % SIZE - way)}:
            y, x = np.array([origin, origin + way]).T
            ax.plot(x, y, color=colour, ls=dashes, lw=1.5, marker="o", markevery=[1], ms=3.5, zorder=5)
    keys = {name: style[:2] for name, style in _STYLES.items()} | {"Other": _OTHER}
    lines = [Line2D([], [], color=colour, ls=dashes) for colour, dashes in keys.values()]
    plots.legend_below(ax, lines, list(keys), across=4)
    hunters = int((plan.duties.missions == Mission.HUNT).sum())
    fleet = f"{len(plan.ships)} ship{'s' * (len(plan.ships) != 1)}"
    plots.headline(
        ax,
        f"Step {state.step}: {_COLOURS[seat]} has missions for {fleet}, with {hunters or 'none'} on the hunt",
        40,
    )
    return ax


def quadrants(state: State, prey: int, ax: Axes | None = None) -> Axes:
    """Draw the four quadrants around the ship on the cell `prey`."""
    ax = plots.board(state, centre=prey, radius=4, amounts=False, ax=theme.axes(ax, 4.4))
    plots.caption(ax, "")
    _draw_diagonals(ax)
    for name, (x, y) in {"North": (4, 0), "East": (7.8, 4), "South": (4, 8), "West": (0.2, 4)}.items():
        ax.text(x, y, name, color=theme.RED, weight="bold", ha="center", va="center")
    ax.set_title("Every way out leads towards a hunter", size=11, weight="bold")
    return ax


def _draw_diagonals(ax: Axes) -> None:
    for ends in ((-0.5, 8.5), (8.5, -0.5)):
        ax.plot((-0.5, 8.5), ends, color=theme.RED, lw=0.8, zorder=1)


def hunt(replay: Replay, last: int, prey: int) -> Figure:
    """Draw the four turns up to `last` around the ship with the id `prey`, with its quadrants."""
    figure, axes = plt.subplots(2, 2, figsize=(theme.WIDTH, 6.2), layout="constrained")
    for step, ax in zip(range(last - 3, last + 1), axes.flat, strict=True):
        state = replay[step]
        cell = int((state.ship_id == prey).argmax())
        plots.board(state, replay.orders(step), centre=cell, radius=4, amounts=False, ax=ax)
        plots.caption(ax, f"Step {step}: it carries {state.cargo[cell]:,}")
        _draw_diagonals(ax)
        enemies = (state.ship_owner != NOBODY) & (state.ship_owner != state.ship_owner[cell])
        hunters = np.flatnonzero(enemies & (state.cargo < state.cargo[cell]) & (DISTANCE[cell] <= 3))
        rows, columns = (np.array(divmod(hunters, SIZE)).T - divmod(cell, SIZE) + 4).T % SIZE
        ax.scatter(columns, rows, 380, facecolors="none", edgecolors=theme.RED, lw=1.5, zorder=5)
    plots.headline(figure, "The last turns of the ship in the middle. Rings mark lighter enemies nearby", 42)
    return figure


def part_worth(effects: pd.DataFrame) -> Figure:
    """Draw the places and the halite lost without each part, from `gamesbook.halite.arena.ablation.part_effects`."""
    figure, axes = plt.subplots(1, 2, figsize=(theme.WIDTH, 5.6), layout="constrained", sharey=True)
    for ax, column in zip(axes, ("places", "halite"), strict=True):
        low, high = effects[f"{column}_low"], effects[f"{column}_high"]
        colours = np.where(low > 0, theme.BLUE, np.where(high < 0, theme.RED, theme.GREY))
        ax.hlines(effects.index, low, high, colors=colours.tolist())
        ax.scatter(effects[column], effects.index, c=colours, zorder=3)
        ax.axvline(0, color=theme.INK, lw=0.8)
        ax.grid(axis="y", color="#EEEEEE")
        ax.set_xlabel(f"{column.capitalize()} lost without it,\nwith 95% interval")
    axes[1].xaxis.set_major_formatter("{x:,.0f}")
    theme.whole_ticks(axes[1].xaxis, 3)
    axes[0].invert_yaxis()
    clear = int((effects["places_low"] > 0).sum())
    plots.headline(
        figure, f"Of {len(effects)} parts, {clear} clearly win places, led by {effects.index[0]}", 52
    )
    return figure
