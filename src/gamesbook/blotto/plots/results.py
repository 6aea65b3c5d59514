"""Figures for a tournament's announcement."""

from collections.abc import Mapping
from typing import Annotated

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from gamesbook import theme
from gamesbook._core.annotations import checked, table_from
from gamesbook.blotto.field import Field
from gamesbook.blotto.plots._axes import castle_axis, heading


@checked
def leaders(
    ranges: Annotated[pd.DataFrame, table_from("blotto.place_ranges", "place", "row", "best", "worst")],
    ax: Axes | None = None,
) -> Axes:
    """Draw the place of each entry in a table from `place_ranges`, on the range that other crowds would give it."""
    ax, rows = theme.axes(ax, 1.3 + 0.24 * len(ranges)), np.arange(len(ranges))
    widths = ranges["worst"] - ranges["best"] + 0.6
    ax.barh(rows, widths, 0.45, ranges["best"] - 0.3, color=theme.SKY, label="95% of other crowds")
    ax.plot(ranges["place"], rows, "o", color=theme.INK, ms=5, label="real place")
    names = ranges["name"] if "name" in ranges else [""] * len(ranges)
    labels = [
        theme.label(name or f"Row {row}", f"place {place}", 16)
        for name, row, place in zip(names, ranges["row"], ranges["place"], strict=True)
    ]
    ax.set_yticks(rows, labels)
    last = int(max(ranges["worst"].max(), ranges["place"].max()))
    ax.set(xlabel="Place", ylim=(len(ranges) - 0.4, -0.6), xlim=(0.5 - last / 60, last * 1.02 + 0.5))
    theme.whole_ticks(ax.xaxis)
    ax.set_xticks([1, *(tick for tick in ax.get_xticks() if max(1, last / 12) < tick <= last)])
    heading(ax, "Where the leaders could have come")
    return ax


@checked
def plans_in_crowd(plans: Mapping[str, ArrayLike], field: Field, ax: Axes | None = None) -> Axes:
    """Draw up to three named `plans` over the middle half of what the field sent to each castle."""
    ax, castles = theme.axes(ax, 3.4), np.arange(1, field.rules.castles + 1)
    low, high = np.quantile(field.plans, [0.25, 0.75], axis=0)
    ax.bar(castles, high - low, 0.7, low, color="0.85", edgecolor="0.85", label="middle half of entries")
    size = 7 if len(castles) <= 25 else 3
    for (name, plan), colour, marker in zip(
        plans.items(), (theme.RED, theme.BLUE, theme.GREEN), "oxs", strict=False
    ):
        label = theme.label(name, "a plan")
        ax.plot(
            castles,
            field.rules.check(plan),
            marker,
            color=colour,
            ms=size,
            mew=size / 4,
            label=label,
            clip_on=False,
        )
    ax.set(ylabel="Soldiers", ylim=(0, None))
    castle_axis(ax, field)
    theme.whole_ticks(ax.yaxis)
    heading(ax, "Where the soldiers went", handletextpad=0.4)
    return ax
