"""Figures of climbs: one path, the starts, the summits, and how the summits hold up."""

from collections.abc import Mapping
from typing import Annotated

import numpy as np
import pandas as pd
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from gamesbook import theme
from gamesbook._core.annotations import checked, checked_except, table_from
from gamesbook.blotto.climbing import Climb
from gamesbook.blotto.field import Field
from gamesbook.blotto.plots._axes import (
    MOST_LABELS,
    castle_axis,
    castle_numbers,
    heading,
    measure,
    rotation,
    score_axis,
)


@checked
def climb_path(result: Climb) -> Figure:
    """Draw the score at each step of a climb, above the soldiers that each castle has gained or lost."""
    figure, (above, below) = plt.subplots(2, figsize=(theme.WIDTH, 5), sharex=True, layout="constrained")
    score, plans = result.path["score"], np.array(result.path["plan"].tolist())
    above.plot(score, "o-", color=theme.BLUE, ms=4 if result.steps < 60 else 2)
    steps = f"{result.steps:,} step{'s' * (result.steps != 1)}"
    above.set(
        ylabel=measure(result.path).capitalize(),
        title=f"From {score.iloc[0]:.1%} to {score.iloc[-1]:.1%} in {steps}",
    )
    theme.as_percent(above.yaxis)

    change = (plans - plans[0]).T
    reach = max(float(np.abs(change).max()), 1)
    extent = (-0.5, result.steps + 0.5, 0.5, len(change) + 0.5)
    image = below.imshow(
        change,
        cmap="RdBu",
        vmin=-reach,
        vmax=reach,
        origin="lower",
        extent=extent,
        aspect="auto",
        interpolation="nearest",
    )
    below.set(xlabel="Step", ylabel="Castle")
    castle_numbers(below.yaxis, len(change), 10)
    theme.whole_ticks(below.xaxis, 7)
    figure.colorbar(image, ax=below, label="Soldiers gained or lost", ticks=MaxNLocator(6, integer=True))
    return figure


@checked
def start_spread(samples: Mapping[str, ArrayLike], ax: Axes | None = None) -> Axes:
    """Draw how many soldiers each named sample of plans sends to a castle."""
    ax, flat = theme.axes(ax, 3.4), {name: np.ravel(plans) for name, plans in samples.items()}
    most = max(int(sent.max()) for sent in flat.values())
    width = most // 60 + 1
    edges = np.arange(0, most + width + 1, width) - 0.5
    for (name, sent), colour in zip(flat.items(), theme.PALETTE, strict=False):
        shares = np.histogram(sent, edges)[0] / len(sent)
        ax.stairs(shares, edges, color=colour, fill=True, alpha=0.15)
        ax.stairs(shares, edges, color=colour, lw=1.5, label=theme.label(name, "sample", 30))
    ax.set(
        xlabel="Soldiers sent to one castle",
        ylabel="Share of placements",
        title="How the starts spread their soldiers",
    )
    theme.as_percent(ax.yaxis)
    theme.whole_ticks(ax.xaxis)
    ax.legend()
    return ax


@checked
def summits(
    climbs: Annotated[pd.DataFrame, table_from("blotto.search", "score")],
    table: Annotated[pd.DataFrame, table_from("blotto.standings", "score")],
    ax: Axes | None = None,
) -> Axes:
    """Draw the scores that a `search` reached beside those of the standings, by percentile."""
    ax = theme.axes(ax)
    for scores, colour, name in (
        (climbs["score"], theme.BLUE, "climbs"),
        (table["score"], theme.ORANGE, "entries"),
    ):
        ordered = np.sort(scores)
        ax.stairs(
            ordered, np.linspace(0, 100, len(ordered) + 1), baseline=None, color=colour, lw=1.8, label=name
        )
    ax.axhline(table["score"].max(), color=theme.GREY, ls="--", lw=1, label="first place")
    above = (climbs["score"] > table["score"].max()).sum()
    heading(ax, f"Climbs that end above first place:\n{above:,} of {len(climbs):,}")
    ax.set_xlabel("Percentile")
    score_axis(ax, table)
    return ax


@checked_except("plan")
def plan_against_field(plan: ArrayLike, field: Field, ax: Axes | None = None) -> Axes:
    """Draw the share of the field that `plan` beats, ties and loses to at each castle."""
    ax, troops = theme.axes(ax, 4), np.array(field.rules.check(plan))
    castles, floor = np.arange(1, len(troops) + 1), np.zeros(len(troops))
    outcomes = {"takes": (1, theme.BLUE), "ties": (0, theme.ORANGE), "loses": (-1, "#D9D9D9")}
    for name, (sign, colour) in outcomes.items():
        share = (np.sign(troops - field.plans) == sign).mean(axis=0)
        ax.bar(castles, share, bottom=floor, color=colour, lw=0, label=name)
        floor += share
    labels = [f"{sent:g}" for sent in troops] if len(troops) <= MOST_LABELS else []
    for castle, label in enumerate(labels, start=1):
        ax.text(castle, 1.02, label, ha="center", va="bottom", rotation=rotation(labels))
    room = 0.045 * max(map(len, labels)) if labels and rotation(labels) else 0.07 * bool(labels)
    ax.set(ylabel="Share of opponents", ylim=(0, 1.03 + room), yticks=np.linspace(0, 1, 5))
    theme.as_percent(ax.yaxis)
    castle_axis(ax, field)
    heading(ax, "The plan's soldiers, and what they take" if labels else "What the plan takes")
    return ax


@checked
def validation(
    results: Annotated[pd.DataFrame, table_from("blotto.cross_validate", "fold", "rank", "train", "test")],
    ax: Axes | None = None,
) -> Axes:
    """Draw the training and test scores of `cross_validate`, fold by fold."""
    ax = theme.axes(ax)
    first = results["rank"] == 1
    for column, shift, colour, marker in (
        ("train", -0.14, theme.BLUE, "o"),
        ("test", 0.14, theme.ORANGE, "D"),
    ):
        name = "in the search" if column == "train" else "held out"
        folds, scores = results["fold"] + shift, results[column]
        ax.plot(folds[~first], scores[~first], marker, ms=3, alpha=0.45, color=colour)
        ax.plot(folds[first], scores[first], marker, ms=7, color=colour, mec=theme.INK, label=name)
        ax.axhline(scores[first].mean(), color=colour, ls="--", lw=1)
    train, test = results.loc[first, ["train", "test"]].mean()
    heading(ax, f"First choices (large) average {train:.1%}\nin the search and {test:.1%} held out")
    ax.set(xlabel="Fold", ylabel=measure(results).capitalize())
    theme.as_percent(ax.yaxis)
    theme.whole_ticks(ax.xaxis, 12)
    return ax
