"""Figures of what entrants tend to do: round numbers and families."""

from typing import Annotated

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from gamesbook import theme
from gamesbook._core.annotations import checked, table_from
from gamesbook.blotto.clustering import Families
from gamesbook.blotto.field import Field
from gamesbook.blotto.plots._axes import castle_numbers, grid, heading, usual_most


@checked
def popularity(field: Field, ax: Axes | None = None) -> Axes:
    """Draw how often each number of soldiers from 3 up was sent, with multiples of 5 picked out.

    With many soldiers the bars would be too thin, so it counts last digits instead.
    """
    ax, most = theme.axes(ax, 3.4), max(usual_most(field), 6)
    sent = field.plans[(field.plans >= 3) & (field.plans % 1 == 0)].astype(int)
    if most > 100:
        numbers, counts, xlabel = (
            np.arange(10),
            np.bincount(sent % 10, minlength=10),
            "Last digit of the number sent",
        )
        ax.set_xticks(numbers)
    else:
        numbers = np.arange(3, most + 1)
        counts, xlabel = np.bincount(sent, minlength=most + 1)[numbers], "Soldiers sent to one castle"
        theme.whole_ticks(ax.xaxis, 11)
    title = f"{np.mean(sent % 5 == 0):.0%} of these are multiples of five" if len(sent) else "No placements"
    colours = {"multiple of 5": theme.ORANGE, "one more": theme.BLUE, "other": theme.GREY}
    ax.bar(
        numbers, counts, 0.85, color=[list(colours.values())[min(n % 5, 2)] for n in numbers.tolist()], lw=0
    )
    heading(ax, title, handles=[Patch(color=colour, label=name) for name, colour in colours.items()])
    ax.set(xlabel=xlabel, ylabel="Placements", ylim=(0, 1.05 * max(counts.max(), 1)))
    theme.whole_ticks(ax.yaxis, 6)
    return ax


@checked
def intervals(
    gains: Annotated[pd.DataFrame, table_from("blotto.one_more_soldier", "gain", "low", "high")],
    ax: Axes | None = None,
) -> Axes:
    """Draw the estimates of `one_more_soldier` with their intervals, in percentage points."""
    ax, points = theme.axes(ax, 2.6), 100 * gains[["gain", "low", "high"]]
    rows = np.arange(len(points))
    ax.axvline(0, color=theme.GREY, lw=0.8)
    ax.hlines(rows, points["low"], points["high"], color=theme.BLUE, lw=2)
    ax.plot(points["gain"], rows, "o", color=theme.BLUE, ms=5)
    for row in rows[points["gain"].isna()]:
        ax.text(0.5, row, "too few placements", transform=ax.get_yaxis_transform(), ha="center", va="center")
    ax.set_yticks(rows, points.index)
    ax.set(
        xlabel="Gain, in percentage points",
        ylim=(len(rows) - 0.5, -0.5),
        title="What one soldier more is worth",
    )
    ax.locator_params(axis="x", nbins=6)
    return ax


@checked
def family_profiles(field: Field, found: Families) -> Figure:
    """Draw each family's median plan, inside a band that holds the middle half of its members."""
    castles = np.arange(1, field.rules.castles + 1)
    figure, panels = grid(len(found.table), 2, 1.5, share_y=True)
    for family, ax in enumerate(panels, start=1):
        members = field.plans[found.labels == family]
        low, median, high = np.quantile(members, [0.25, 0.5, 0.75], axis=0)
        ax.fill_between(castles, low, high, color=theme.SKY, alpha=0.5, lw=0)
        ax.plot(castles, median, color=theme.BLUE)
        size = f"{len(members):,} {'entry' if len(members) == 1 else 'entries'}"
        score = f"{field.rules.measure} {round(100 * found.table['score'][family])}%"
        ax.set_title(f"Family {family}: {size},\n{score}", weight="normal", size=10)
        castle_numbers(ax.xaxis, len(castles), 10 if len(castles) <= 10 else 5)
        ax.tick_params(labelbottom=True)
        theme.whole_ticks(ax.yaxis, 4)
    figure.suptitle("Each family's median plan and middle half")
    figure.supxlabel("Castle")
    figure.supylabel("Soldiers")
    return figure
