"""Figures of what the network sees, how it learns, and what it chooses."""

import textwrap
from collections.abc import Collection, Mapping, Sequence
from typing import Annotated, Any

import numpy as np
import pandas as pd
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from gamesbook import theme
from gamesbook._core.annotations import array_of, checked, table_from
from gamesbook.halite.arena.comparing import Edge
from gamesbook.halite.engine.board import CELLS, DISTANCE, NOBODY, SIZE, Floats, Move
from gamesbook.halite.engine.state import Orders, State
from gamesbook.halite.imitation import agreement
from gamesbook.halite.imitation.features import MOVES, PLANES, Planes
from gamesbook.halite.plots import games as plots

__all__ = ["accuracy", "blocks", "choices", "edges", "learning", "planes", "practice", "scenes"]

_HEADINGS = np.array([(0, 0), (0, -1), (1, 0), (0, 1), (-1, 0)])
_FAINT = 0.05  # a less likely move is not drawn


@checked
def planes(image: Annotated[Planes, array_of(SIZE, SIZE, None)], names: Collection[str]) -> Figure:
    """Draw some planes of an `image` by their `names`, each on its own scale."""
    down = -(-len(names) // 3)
    figure = plt.figure(figsize=(theme.WIDTH, 0.6 + 2 * down), layout="constrained")
    for index, name in enumerate(names):
        if name not in PLANES:
            raise ValueError(f"There is no plane {name!r:.40}. PLANES lists them.")
        ax = figure.add_subplot(down, 3, index + 1, xticks=[], yticks=[])
        ax.imshow(image[..., PLANES.index(name)], cmap=theme.SCALE)
        ax.set_title(textwrap.fill(name, 20), size=10, weight="normal")
        ax.spines[:].set_visible(False)
    plots.headline(
        figure,
        f"One position, in {len(names)} of its {len(PLANES)} planes. Yellow is high, and purple is low",
    )
    return figure


@checked
def scenes(views: Mapping[Any, tuple[State, Orders | None]], radius: int = 2) -> Figure:
    """Draw the middle of the board in each of `views`, which is a position and its orders."""
    down = -(-len(views) // 3)
    figure = plt.figure(figsize=(theme.WIDTH, 0.6 + 2 * down), layout="constrained")
    for index, (caption, (state, orders)) in enumerate(views.items()):
        ax = plots.board(
            state, orders, radius=radius, amounts=False, ax=figure.add_subplot(down, 3, index + 1)
        )
        plots.caption(ax, caption)
    plots.headline(figure, "One lesson becomes many, and the arrows turn with the board")
    return figure


@checked
def learning(
    curve: Annotated[
        pd.DataFrame, table_from("Training.curve", "boards", "training_loss", "loss", "accuracy")
    ],
) -> Figure:
    """Draw the loss and the accuracy against the boards seen, from `Training.curve`."""
    figure, (top, bottom) = plt.subplots(2, figsize=(theme.WIDTH, 5), layout="constrained", sharex=True)
    thousands = curve["boards"] / 1000
    top.plot(thousands, curve["training_loss"], color=theme.ORANGE, ls="--", label="Training, augmented")
    top.plot(thousands, curve["loss"], color=theme.BLUE, label="Validation")
    bottom.plot(thousands, curve["accuracy"], color=theme.BLUE)
    top.set(ylabel="Loss")
    bottom.set(xlabel="Thousands of boards seen", ylabel="Validation accuracy")
    top.legend()
    bottom.yaxis.set_major_formatter("{x:.1%}")
    first, last = curve["accuracy"].iloc[[0, -1]]
    plots.headline(figure, f"Accuracy goes from {first:.0%} at the first check to {last:.0%} at the last")
    return figure


@checked
def practice(
    curve: Annotated[
        pd.DataFrame,
        table_from("the card of selfplay.train", "boards", "bank sparring", "bank partner", "drift"),
    ],
) -> Figure:
    """Draw the final banks in the sparring games, and how far the network has strayed, against the boards played."""
    figure, (top, bottom) = plt.subplots(
        2, figsize=(theme.WIDTH, 5), layout="constrained", sharex=True, height_ratios=(2, 1)
    )
    thousands, banks = curve["boards"] / 1000, curve[["bank sparring", "bank partner"]].astype(float) / 1000
    top.plot(thousands, banks["bank sparring"], color=theme.BLUE, label="The network")
    top.plot(thousands, banks["bank partner"], color=theme.ORANGE, ls="--", label="Its partners")
    bottom.plot(thousands, curve["drift"], color=theme.BLUE)
    top.set(ylabel="Final bank, in thousands")
    bottom.set(xlabel="Thousands of boards played", ylabel="Drift, in nats")
    top.legend()
    own, theirs = banks.tail(max(len(banks) // 10, 1)).mean()
    ending = f"It ends up banking {own / theirs:.0%} as much as its partners"
    plots.headline(figure, ending if theirs > 0 else "No partner banked anything at the end of this run")
    return figure


@checked
def blocks(
    curves: Annotated[pd.DataFrame, table_from("runs of training", "block", "minutes", "loss")],
    ax: Axes | None = None,
) -> Axes:
    """Draw the validation loss against the minutes of training, for each ``block`` in `curves`."""
    ax = theme.axes(ax, 3.2)
    for (block, curve), dashes in zip(curves.groupby("block", sort=False), ("-", "--"), strict=True):
        ax.plot(curve["minutes"], curve["loss"], ls=dashes, label=f"{block} block".capitalize())
    final = curves.groupby("block")["loss"].last()
    ax.set(xlabel="Minutes of training on one core", ylabel="Validation loss")
    ax.set_ylim(final.min() - 0.02, final.max() + 0.25)
    plots.headline(ax, f"In equal time, the {final.idxmin()} block learns more")
    ax.legend()
    return ax


@checked
def accuracy(
    counts: Annotated[
        pd.DataFrame, table_from("Training.test", "predictor", "phase", "made", "predicted", "moves")
    ],
    predictors: Sequence[str],
) -> Figure:
    """Draw the accuracy of some `predictors` by the move made and by phase, from `Training.test`."""
    if not set(predictors) <= (known := set(counts["predictor"])) or not predictors:
        raise ValueError(f"Choose predictors from {', '.join(sorted(known))}, not {predictors!r:.60}.")
    figure, (top, bottom) = plt.subplots(2, figsize=(theme.WIDTH, 5.4), layout="constrained", sharey=True)
    by_move, by_phase = agreement.accuracy(counts, "made"), agreement.accuracy(counts, "phase")
    width = 0.8 / len(predictors)
    for index, (name, colour, marker) in enumerate(zip(predictors, theme.PALETTE, "o^s", strict=False)):
        moves, phases = by_move.xs(name), by_phase.xs(name)
        top.bar(moves.index + (index + 0.5) * width - 0.4, moves, width, color=colour)
        bottom.plot(phases.index + agreement.PHASE / 2, phases, color=colour, marker=marker, label=name)
    top.set_xticks(range(len(MOVES)), MOVES)
    top.set(xlabel="The teacher's move", ylabel="Moves predicted", ylim=(0, 1))
    bottom.set(xlabel="Step", ylabel="Moves predicted")
    theme.as_percent(top.yaxis)
    figure.legend(loc="outside lower center", ncols=2)
    easiest = by_phase.xs(predictors[0]).sort_values().index[-1]
    plots.headline(
        figure, f"The teacher is easiest to predict from step {easiest} to {easiest + agreement.PHASE - 1}"
    )
    return figure


@checked
def choices(
    state: State,
    seat: int,
    log_chances: Annotated[Floats, array_of(None, len(MOVES))],
    radius: int = 4,
    ax: Axes | None = None,
) -> Axes:
    """Draw the chance of each move of a seat's ships, in the part of the board where most is going on.

    A wider arrow is a likelier move, and a thicker ring a likelier stay.
    """
    ships, is_near = state.ships(seat), radius >= DISTANCE
    own, all_ships = is_near[:, ships].sum(axis=1), is_near @ (state.ship_owner != NOBODY).astype(int)
    centre = int((own * (1 + all_ships - own)).argmax()) if len(ships) else CELLS // 2
    ax = plots.board(state, centre=centre, radius=radius, ax=theme.axes(ax, 5.7))
    for ship, chances in zip(ships.tolist(), np.exp(log_chances), strict=True):
        y, x = (np.array(divmod(ship, SIZE)) - divmod(centre, SIZE) + radius) % SIZE
        if max(x, y) > 2 * radius:
            continue
        for move in np.flatnonzero(chances >= _FAINT):
            chance, (right, down) = chances[move], _HEADINGS[move]
            if move == Move.STAY:
                ax.add_patch(Circle((x, y), 0.38, fill=False, ec=theme.RED, lw=7 * chance, zorder=3))
            else:
                sizes = {"width": 0.2 * chance, "head_width": 0.06 + 0.36 * chance, "head_length": 0.18}
                ax.arrow(x, y, 0.55 * right, 0.55 * down, color=theme.RED, lw=0, zorder=3, **sizes)
    plots.headline(ax, f"Step {state.step}: a wider arrow is a likelier move, and a ring means stay")
    return ax


@checked
def edges(
    by_name: Mapping[str, Edge | tuple[float, float, float, float]], other: str, ax: Axes | None = None
) -> Axes:
    """Draw how often each bot finishes ahead of an `other`, with 95% intervals."""
    ax, names = theme.axes(ax, 1.5 + 0.45 * len(by_name)), list(by_name)
    shares, lows, highs, _ = np.array(list(by_name.values())).T
    colours = np.where(lows > 0.5, theme.BLUE, np.where(highs < 0.5, theme.RED, theme.GREY)).tolist()
    ax.hlines(names, lows, highs, colors=colours, lw=2)
    ax.scatter(shares, names, c=colours, zorder=3, clip_on=False)
    ax.axvline(0.5, color=theme.INK, lw=0.8)
    ax.set(
        xlabel=f"Finishes ahead of the {other},\nwith 95% interval",
        xlim=(0, 1),
        ylim=(len(names) - 0.5, -0.5),
    )
    ax.set_yticks(range(len(names)), [textwrap.fill(name, 14) for name in names])
    theme.as_percent(ax.xaxis)
    winners = [name for name, low in zip(names, lows, strict=True) if low > 0.5]
    plots.headline(ax, f"Clearly ahead of the {other}: {'; '.join(winners) or 'none'}", 36)
    return ax
