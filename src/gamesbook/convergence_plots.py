"""Figures for `gamesbook.convergence`. Each takes an optional `ax` and returns the axes."""

from typing import Annotated

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import NullFormatter, StrMethodFormatter
from matplotlib.transforms import offset_copy
from numpy.typing import ArrayLike

from gamesbook import theme
from gamesbook._core.annotations import checked, checked_except, table_from
from gamesbook.convergence import Density, as_scores

__all__ = ["best_curve", "confidence_curve", "density"]


@checked_except("scores")
def density(estimate: Density, scores: ArrayLike, ax: Axes | None = None) -> Axes:
    """Draw a density estimate and its band over a histogram of the scores."""
    is_column = getattr(scores, "shape", ())[1:] == (1,)
    values, curve, ax = as_scores(np.ravel(scores) if is_column else scores), estimate.curve, theme.axes(ax)
    levels, counts = np.unique(values, return_counts=True)
    if 1 < len(levels) <= 40:
        # One bar for each score, with the area that it would have if it reached halfway to its neighbours.
        gap = np.median(np.diff(levels))
        width = 0.8 * min(gap, max(np.diff(levels).min(), np.ptp(levels) / 60))
        ax.bar(
            levels, counts / len(values) / gap, width, color=theme.GREY, alpha=0.5, lw=0, label="histogram"
        )
    elif len(levels) > 1:
        ax.hist(
            values,
            bins=min(len(levels) // 3, 60),
            density=True,
            color=theme.GREY,
            alpha=0.4,
            label="histogram",
        )
    ax.fill_between(
        curve["score"], curve["low"], curve["high"], color=theme.SKY, alpha=0.6, lw=0, label="bootstrap band"
    )
    ax.plot(curve["score"], curve["density"], color=theme.BLUE, label="kernel density")
    ax.axvline(values.max(), color=theme.RED, ls="--", label="best found")
    pad = np.ptp(values) / 12 or 4 * estimate.bandwidth
    ax.set(xlabel="Score", ylabel="Density", title="Where the starts end")
    ax.set_xlim(values.min() - pad, values.max() + pad)
    _legend_below(ax)
    return ax


@checked
def confidence_curve(
    curve: Annotated[pd.DataFrame, table_from("convergence.restart_curve", "confidence", "confidence_exact")],
    confidence: float = 0.95,
    ax: Axes | None = None,
) -> Axes:
    """Draw the chance of reaching the best score seen against starts, from a `restart_curve`."""
    ax = _starts_axes(ax)
    ax.axhline(confidence, color=theme.GREY, ls="--", lw=1, label=f"{float(confidence):.0%}")
    ax.plot(curve["confidence_exact"], color=theme.BLUE, label="formula")
    title = "Confidence against the number of starts"
    ax.plot(curve["confidence"], "o", ms=3.5, color=theme.ORANGE, label="bootstrap")
    ax.set(ylabel="Chance of reaching the best", ylim=(-0.03, 1.03), title=title)
    theme.as_percent(ax.yaxis)
    _legend_below(ax, 3)
    return ax


@checked
def best_curve(
    curve: Annotated[
        pd.DataFrame,
        table_from("convergence.restart_curve", "best_mean", "best_mean_exact", "best_low", "best_low_exact"),
    ],
    confidence: float = 0.95,
    ax: Axes | None = None,
) -> Axes:
    """Draw the best score found against starts, from a `restart_curve` made with this `confidence`."""
    ax = _starts_axes(ax)
    ax.plot(curve["best_mean_exact"], color=theme.BLUE, zorder=3, label="mean")
    ax.plot(
        curve["best_low_exact"],
        "--",
        color=theme.GREEN,
        zorder=3,
        label=f"unlucky ({float(confidence):.0%} reach it)",
    )
    ax.plot(curve["best_mean"], "o", ms=3.5, color=theme.ORANGE, label="bootstrap")
    ax.plot(curve["best_low"], "o", ms=3.5, color=theme.ORANGE)
    ax.set(ylabel="Best score found", title="What more starts buy")
    _legend_below(ax)
    return ax


def _legend_below(ax: Axes, columns: int = 2) -> None:
    """Put the legend under the x label, where no data can lie behind it."""
    under_label = offset_copy(ax.transAxes, ax.get_figure(root=True), y=-32, units="points")
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, 0), bbox_transform=under_label, ncols=columns)


def _starts_axes(ax: Axes | None) -> Axes:
    ax = theme.axes(ax)
    ax.set(xscale="log", xlabel="Starts (log scale)")
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
    ax.xaxis.set_minor_formatter(NullFormatter())
    return ax
