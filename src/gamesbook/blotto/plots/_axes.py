"""Axes that every Blotto figure lays out alike, for any number of castles and soldiers."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from gamesbook import theme
from gamesbook.blotto.field import Field

MOST_LABELS = 24  # upright labels that fit side by side across a figure
LETTERS = 42  # and level letters


def castle_label(field: Field, castle: int, longest: int = 18) -> str:
    """Return the name of a castle counted from 0, or its number."""
    number = str(castle + 1)
    return theme.label(field.castle_names[castle], number, longest) if field.castle_names else number


def castle_axis(ax: Axes, field: Field) -> None:
    """Put the castles along the x axis, at 1, 2, 3 and so on."""
    castles = field.rules.castles
    if field.castle_names and castles <= MOST_LABELS:
        names = [castle_label(field, castle) for castle in range(castles)]
        ax.set_xticks(range(1, castles + 1), names, rotation=rotation(names))
    else:
        castle_numbers(ax.xaxis, castles)
    ax.set(xlabel="Castle", xlim=(0.5, castles + 0.5))


def rotation(labels: list[str]) -> int:
    """Return the angle at which `labels` fit side by side across a figure."""
    return 90 if len(labels) * (1 + max(map(len, labels))) > LETTERS else 0


def heading(ax: Axes, title: str, **legend: Any) -> None:
    """Put a title above `ax` and the legend in a row beneath it, where it hides no data."""
    ax.set_title(title, pad=24)
    tight = {"borderaxespad": 0, "borderpad": 0.3, "columnspacing": 1.2, "handlelength": 1.4}
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, **(tight | legend))


def castle_numbers(axis: Axis, castles: int, most: int = 15) -> None:
    """Number every castle on `axis` if there are at most `most`, and some of them otherwise."""
    step = 1 if castles <= most else 5 * math.ceil(castles / most / 5)
    axis.set_ticks(sorted({1, *range(step, castles + 1, step)}))


def measure(table: pd.DataFrame) -> str:
    """Return what the scores in a table of results are called."""
    return str(table.attrs.get("measure", "margin"))


def score_axis(ax: Axes, table: pd.DataFrame) -> None:
    """Label the y axis with the table's measure, and show the whole range of a margin."""
    ax.set_ylabel(measure(table).capitalize())
    theme.as_percent(ax.yaxis)
    if measure(table) == "margin":
        ax.set_ylim(-1.05, 1.05)


def usual_most(field: Field) -> int:
    """Return a troop count that few placements exceed, so that rare giants do not flatten a figure."""
    most = int(field.plans.max())
    return max(min(most, math.ceil(1.15 * np.quantile(field.plans.max(axis=1), 0.95))), 1)


def grid(
    panels: int, columns: int, row_height: float, share_x: bool = True, share_y: bool = False
) -> tuple[Figure, list[Axes]]:
    """Return a figure of the book's width and its `panels` axes, row by row."""
    columns = min(columns, panels)
    rows = math.ceil(panels / columns)
    size = (theme.WIDTH, 0.9 + rows * row_height)
    figure, array = plt.subplots(
        rows, columns, figsize=size, sharex=share_x, sharey=share_y, squeeze=False, layout="constrained"
    )
    cells = list(array.flat)
    for spare in cells[panels:]:
        spare.remove()
    for lowest in cells[panels - columns : panels]:
        lowest.tick_params(labelbottom=True)
    return figure, cells[:panels]
