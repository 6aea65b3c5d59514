"""Pictures of the space of plans, and of how to sample it."""

from itertools import combinations
from typing import Any

import numpy as np
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from gamesbook import theme
from gamesbook._core.annotations import checked
from gamesbook._core.checks import whole_number
from gamesbook.blotto.rules import Rules
from gamesbook.blotto.space import all_plans, latin_points


@checked
def plan_space(castles: int, soldiers: int = 3, flat: bool = False, ax: Axes | None = None) -> Axes:
    """Draw every plan of a tiny game as a dot, with a line between neighbours.

    Parameters
    ----------
    castles
        2, 3 or 4.
    soldiers
        At most 5.
    flat
        Give the last castle a colour instead of an axis; it holds whatever the others leave.
        Four castles are always drawn so.
    ax
        It must be 3-D for three castles that are not `flat`, and for four.
    """
    castles, soldiers = whole_number(castles, "castles", 2, 4), whole_number(soldiers, "soldiers", 1, 5)
    plans = all_plans(Rules([1] * castles, soldiers))
    flat = castles == 4 or (flat and castles == 3)
    points = plans[:, :-1] if flat else plans
    solid = points.shape[1] == 3
    size = (theme.WIDTH, 4.4 if solid else 3.4)
    canvas: Any = ax or plt.figure(figsize=size, layout="constrained").add_subplot(
        projection="3d" if solid else None
    )

    for a, b in combinations(range(len(plans)), 2):
        if np.abs(plans[a] - plans[b]).sum() == 2:
            canvas.plot(*points[[a, b]].T, color=theme.GREY, lw=0.8, zorder=1)
    if flat:
        _draw_layers(canvas, points, plans[:, -1], castles)
    else:
        canvas.plot(*points.T, "o", color=theme.BLUE, ms=8)
    if castles < 4:
        offset = 0.04 * soldiers
        for plan, point in zip(plans, points, strict=True):
            position = point + (np.array([0, 0, 1.6 * offset]) if solid else offset)
            canvas.text(*position, ",".join(map(str, plan)), ha="center" if solid else "left", zorder=9)

    for castle, axis in enumerate("xyz"[: points.shape[1]], start=1):
        limits = (0, soldiers) if solid else (-0.3, soldiers + 0.8)
        canvas.set(
            **{f"{axis}label": f"Castle {castle}", f"{axis}ticks": range(soldiers + 1), f"{axis}lim": limits}
        )
    if solid:
        canvas.view_init(elev=18, azim=-28 if flat else 38)
        canvas.set_box_aspect((1, 1, 1), zoom=0.88)
    else:
        canvas.set_aspect("equal")
    canvas.set_title(f"{castles} castles, {soldiers} soldiers: {len(plans)} plans")
    drawn: Axes = canvas
    return drawn


def _draw_layers(canvas: Any, points: NDArray[np.int64], last: NDArray[np.int64], castles: int) -> None:
    """Colour the plans by the last castle's soldiers: each count is a line, or in 3-D a triangle."""
    for sent in np.unique(last):
        layer, colour = points[last == sent], theme.PALETTE[sent]
        canvas.plot(*layer.T, "osD^vP"[sent], color=colour, ms=8, label=str(sent), zorder=3)
        if len(layer) > 1 and castles == 4:
            corners = layer[layer.argmax(axis=0)]
            canvas.plot_trisurf(*corners.T, color=colour, alpha=0.25, shade=False)
        elif len(layer) > 1:
            canvas.plot(*layer.T, color=colour, lw=2, zorder=2)
    canvas.legend(
        title=f"Castle {castles}", loc="upper left", bbox_to_anchor=(0.95 if castles == 4 else 0.75, 1)
    )


@checked
def latin_hypercube(
    count: int = 10, seed: int | np.random.Generator | np.random.SeedSequence | None = 0
) -> Figure:
    """Draw `count` independent points beside a Latin hypercube, shading the rows and columns left empty."""
    count, rng = whole_number(count, "count", 2, 100), np.random.default_rng(seed)
    samples = {
        "Independent": rng.random((count, 2)),
        "Latin hypercube": latin_points(count, 2, rng),
    }
    figure, panels = plt.subplots(1, 2, figsize=(theme.WIDTH, 3.2), sharey=True, layout="constrained")
    edges = np.linspace(0, 1, count + 1)
    for ax, (name, points) in zip(panels, samples.items(), strict=True):
        empty = 0
        for coordinates, shade in zip(points.T, (ax.axvspan, ax.axhspan), strict=True):
            for band in np.flatnonzero(np.histogram(coordinates, edges)[0] == 0):
                shade(edges[band], edges[band + 1], color=theme.ORANGE, alpha=0.2, lw=0)
                empty += 1
        ax.vlines(edges, 0, 1, color=theme.GREY, lw=0.5)
        ax.hlines(edges, 0, 1, color=theme.GREY, lw=0.5)
        ax.plot(*points.T, "o", color=theme.BLUE, clip_on=False)
        ax.set(xlim=(0, 1), ylim=(0, 1), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1], aspect="equal")
        ax.set_xlabel("Weight of castle 1")
        ax.set_title(f"{name}:\n{empty} of {2 * count} bands empty", size=10)
    panels[0].set_ylabel("Weight of castle 2")
    return figure
