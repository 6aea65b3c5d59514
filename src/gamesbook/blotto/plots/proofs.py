"""Figures of the proof, and of backtests."""

from collections.abc import Collection
from typing import Annotated

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from matplotlib.transforms import offset_copy

from gamesbook import theme
from gamesbook._core.annotations import checked, table_from
from gamesbook.blotto.field import Field
from gamesbook.blotto.scoring import margins
from gamesbook.blotto.space import all_plans


@checked
def pruned_boxes(
    field: Field, boxes: Collection[tuple[tuple[int, ...], tuple[int, ...]]], ax: Axes | None = None
) -> Axes:
    """Draw the plans of a game of three castles by margin, and outline the `boxes`, pairs (lowest, highest)."""
    rules = field.rules
    if rules.castles != 3 or rules.soldiers > 60:
        raise ValueError("Boxes can be drawn for three castles and at most 60 soldiers.")
    ax, plans = theme.axes(ax, 4.6), all_plans(rules)
    heights, grid = margins(plans, field), np.full((rules.soldiers + 1,) * 2, np.nan)
    grid[plans[:, 1], plans[:, 0]] = heights
    image = ax.imshow(grid, theme.SCALE, origin="lower", interpolation="nearest")
    owner = np.full((rules.soldiers + 3,) * 2, -1)
    for number, (low, high) in enumerate(boxes):
        inside = plans[((plans >= low) & (plans <= high)).all(axis=1)]
        owner[inside[:, 0] + 1, inside[:, 1] + 1] = number
    x, y = np.nonzero(owner[:-1] != owner[1:])
    ax.vlines(x - 0.5, y - 1.5, y - 0.5, color="white", lw=1.3)
    x, y = np.nonzero(owner[:, :-1] != owner[:, 1:])
    ax.hlines(y - 0.5, x - 1.5, x - 0.5, color="white", lw=1.3)
    ax.plot(*plans[heights == heights.max(), :2].T, "*", color=theme.RED, ms=11, label="best plan")
    ax.set(xlabel="Soldiers at castle 1", ylabel="Soldiers at castle 2 (castle 3 has the rest)")
    ax.set_title(f"{len(boxes)} boxes account for all {len(plans)} plans")
    ax.legend(loc="upper right")
    ax.figure.colorbar(image, ax=ax, label="Margin", format=PercentFormatter(1, 0), aspect=30)
    return ax


@checked
def backtest_places(
    results: Annotated[
        pd.DataFrame,
        table_from("blotto.backtest", "round", "method", "place", "place_low", "place_high", "entries"),
    ],
    ax: Axes | None = None,
) -> Axes:
    """Draw each method's place in each round of a `backtest`, as a share of the field, with its interval."""
    ax, methods = theme.axes(ax, 4.2), results["method"].unique()
    for number, method in enumerate(methods):
        rows = results[results["method"] == method]
        x = rows["round"] + 0.7 * ((number + 0.5) / len(methods) - 0.5)
        colour, marker = theme.PALETTE[number % 6], "osD^vP"[number % 6]
        ax.vlines(x, rows["place_low"] / rows["entries"], rows["place_high"] / rows["entries"], color=colour)
        ax.plot(
            x,
            rows["place"] / rows["entries"],
            marker,
            color=colour,
            label=theme.label(method, f"method {number + 1}"),
        )
    ax.axhline(0.05, color=theme.GREY, ls="--", lw=1, label="top 5%")
    rounds = results["round"].unique()
    columns = 3 if max(map(len, ax.get_legend_handles_labels()[1])) <= 12 else 2
    ax.set(
        xlabel="Round",
        ylabel="Finished in the top",
        xticks=rounds[:: 1 + len(rounds) // 13],
        xlim=(rounds.min() - 0.5, rounds.max() + 0.5),
    )
    ax.set_ylim(top=-0.01, bottom=1.08 * max((results["place_high"] / results["entries"]).max(), 0.1))
    ax.set_title("Where each forecast's reply finished")
    theme.as_percent(ax.yaxis)
    under_label = offset_copy(ax.transAxes, ax.get_figure(root=True), y=-32, units="points")
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, 0), bbox_transform=under_label, ncols=columns)
    return ax
