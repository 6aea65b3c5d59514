"""Three views of a field and its standings."""

import math
from typing import Annotated

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from gamesbook import theme
from gamesbook._core.annotations import checked, table_from
from gamesbook.blotto.field import Field
from gamesbook.blotto.plots._axes import (
    castle_axis,
    castle_label,
    grid,
    heading,
    measure,
    score_axis,
    usual_most,
)

_MOST_BARS = 70
_MOST_LINES = 3000


@checked
def percentile_curve(
    table: Annotated[pd.DataFrame, table_from("blotto.standings", "score", "percentile")],
    ax: Axes | None = None,
) -> Axes:
    """Draw score against percentile, from the standings."""
    ax = theme.axes(ax, 3.4)
    ax.axhline(table["score"].mean(), color=theme.GREY, lw=0.8)
    ax.plot(table["percentile"], table["score"], color=theme.BLUE, marker="o" if len(table) <= 100 else None)
    title = (
        f"{measure(table).capitalize()}s run from {table['score'].min():.0%} to {table['score'].max():.0%}"
    )
    ax.set(xlabel="Percentile", xlim=(-2, 102), title=title)
    score_axis(ax, table)
    return ax


@checked
def castle_histograms(
    field: Field, table: Annotated[pd.DataFrame, table_from("blotto.standings", "score")]
) -> Figure:
    """Draw a histogram of each castle's soldiers, coloured by the mean score of the entries in each bar.

    Rare large numbers share the last bar. With many soldiers, each bar covers several numbers.
    With many castles, each has its own scale.
    """
    castles = field.rules.castles
    columns, one_scale = 2 if castles <= 14 else 3, castles <= 24
    own_limits = np.maximum(np.quantile(field.plans, 0.98, axis=0, method="higher"), 1)
    limits = np.full(castles, usual_most(field)) if one_scale else own_limits
    score = table["score"].sort_index()
    middle = float(score.mean())
    reach = max(float((score - middle).abs().quantile(0.85)), 0.02)
    colours = ScalarMappable(Normalize(middle - reach, middle + reach), theme.SCALE)

    figure, panels = grid(castles, columns, 1.4, share_x=one_scale)
    for castle, (ax, most) in enumerate(zip(panels, limits, strict=True)):
        width = math.ceil((most + 1) / (_MOST_BARS if columns == 2 else _MOST_BARS // 2))
        bars = score.groupby(np.minimum(field.plans[:, castle], most) // width).agg(["size", "mean"])
        centres = bars.index.to_numpy() * width + (width - 1) / 2
        ax.bar(centres, bars["size"], width, color=colours.to_rgba(bars["mean"].to_numpy()), lw=0)
        name = castle_label(field, castle, 18 if columns == 2 else 11)
        worth = f"{float(field.rules.values[castle]):g}"
        gap = "\n" if field.castle_names or columns > 2 else " "
        title = f"{'' if field.castle_names else 'Castle '}{name},{gap}worth {worth}"
        ax.set_title(title, weight="normal", size=10, pad=3)
        ax.tick_params(labelbottom=True)
        theme.whole_ticks(ax.xaxis, (6 if most < 100 else 4) if columns == 2 else 3)
        theme.whole_ticks(ax.yaxis, 3)
    clipped = " (the last bar includes larger numbers)" if (field.plans > limits).any() else ""
    figure.suptitle("What the field sent to each castle")
    figure.supxlabel(f"Soldiers sent{clipped}")
    figure.supylabel("Entries")
    figure.colorbar(
        colours,
        ax=panels,
        location="top",
        label=f"Mean {measure(table)} of the entries in a bar",
        ticks=MaxNLocator(5, steps=[1, 2, 5, 10]),
        format=PercentFormatter(1, 0),
        extend="both",
        aspect=30,
        pad=0.1 / figure.get_figheight(),
    )
    return figure


@checked
def parallel_coordinates(
    field: Field,
    table: Annotated[pd.DataFrame, table_from("blotto.standings", "percentile")],
    ax: Axes | None = None,
) -> Axes:
    """Draw each entry as a line across the castles, coloured by percentile, with the winner on top.

    A field of over 3,000 entries is thinned evenly through the standings.
    """
    ax, castles = theme.axes(ax, 4.4), np.arange(1, field.rules.castles + 1)
    shown = table.iloc[:: math.ceil(len(table) / _MOST_LINES)]
    # Shuffled, so that neither end of the standings paints over the other.
    shown = shown.sample(frac=1, random_state=0)
    colours = ScalarMappable(Normalize(0, 100), theme.SCALE)
    lines = LineCollection(
        [np.column_stack([castles, plan]) for plan in field.plans[shown.index]],
        colors=colours.to_rgba(shown["percentile"].to_numpy(), alpha=min(0.9, 5 / math.sqrt(len(shown)))),
        linewidths=1.5 if len(shown) <= 100 else 0.9,
    )
    ax.add_collection(lines)
    winner = field.plans[table.index[0]]
    ax.plot(castles, winner, color="white", lw=5.5)  # sets the winner off from the crowd
    ax.plot(
        castles, winner, "o-", color=theme.RED, lw=2.5, ms=6 if len(castles) <= 25 else 2, label="first place"
    )
    top = max(usual_most(field), int(winner.max()))
    ax.set(ylabel="Soldiers", ylim=(-0.02 * top, 1.08 * top))
    castle_axis(ax, field)
    theme.whole_ticks(ax.yaxis)
    heading(ax, "Each line is one entry", handlelength=2.5)
    ax.figure.colorbar(colours, ax=ax, label="Percentile", aspect=30)
    return ax
