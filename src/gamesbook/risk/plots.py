"""Figures of Risk results. Each takes an optional `ax` and returns the axes."""

import math
import textwrap
from typing import Annotated

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import PercentFormatter
from numpy.typing import NDArray

from gamesbook import theme
from gamesbook._core.annotations import checked, table_from
from gamesbook.risk._kernels import Floats
from gamesbook.risk.battles import Battle
from gamesbook.risk.campaigns import Campaign
from gamesbook.risk.chain import Chain
from gamesbook.risk.defence import Defence
from gamesbook.risk.summary import percent

__all__ = [
    "chain_diagram",
    "defence_choices",
    "independence",
    "outcomes",
    "roll_outcomes",
    "stages",
    "survivors",
    "win_map",
]

_MOST_BARS = 80
_LINE = 44  # characters that fit across the axes
_MIXED = "#D9D9D9"
_SIDES = LinearSegmentedColormap.from_list("defender to attacker", [theme.ORANGE, "#F4F4F4", theme.BLUE])


@checked
def roll_outcomes(
    table: Annotated[
        pd.DataFrame, table_from("risk.roll_table", "attacker_dice", "defender_dice", "probability")
    ],
    ax: Axes | None = None,
) -> Axes:
    """Draw a `roll_table` as one stacked bar for each pairing of dice."""
    pairings = table.groupby(["attacker_dice", "defender_dice"], sort=False)
    ax = theme.axes(ax, 1.2 + 0.42 * pairings.ngroups)
    for y, (_, rows) in enumerate(pairings):
        shares = rows["probability"].to_numpy()
        colours = _SIDES(np.linspace(0.78, 0.1, len(rows)))
        bars = ax.barh(y, shares, left=shares.cumsum() - shares, color=colours, ec=theme.INK, lw=0.4)
        labels = [_loss_label(lost, share) for lost, share in enumerate(shares)]
        ax.bar_label(bars, labels, label_type="center", size=10)
    names = table[["attacker_dice", "defender_dice"]].drop_duplicates().to_numpy()
    ax.set_yticks(range(len(names)), [f"{a} v {d}" for a, d in names])
    ax.set(
        xlabel="Probability", ylabel="Dice, attacker v defender", xlim=(0, 1), ylim=(len(names) - 0.5, -0.5)
    )
    ax.set_title("What the attacker loses in one roll")
    theme.as_percent(ax.xaxis)
    return ax


def _loss_label(lost: int, share: float) -> str:
    """Return as much of a label as fits in this share of a bar."""
    labels = (f"loses {lost}: {share:.0%}", f"{lost}: {share:.0%}", f"{lost}", "")
    return next(label for label in labels if len(label) <= 52 * share - 0.5 or not label)


@checked
def independence(joint: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw the result of `comparisons` beside what independent pairs would give."""
    if joint.shape != (2, 2) or not _are_chances(joint):
        raise ValueError("joint must be a table of 2 x 2 chances. Get one from risk.comparisons.")
    ax, exact = theme.axes(ax, 4), joint.to_numpy(float)
    naive = np.outer(exact.sum(axis=1), exact.sum(axis=0))
    for shift, chances, colour, name in (
        (-0.2, naive, theme.GREY, "if independent"),
        (0.2, exact, theme.BLUE, "exact"),
    ):
        heights = [chances[0, 0], chances[0, 1] + chances[1, 0], chances[1, 1]]
        ax.bar_label(ax.bar(np.arange(3) + shift, heights, 0.38, color=colour, label=name), fmt="{:.1%}")
    ax.set_xticks(range(3), ["attacker both", "one each", "defender both"])
    title = (
        f"One side wins both pairs {np.trace(exact):.0%} of the time\n({np.trace(naive):.0%} if independent)"
    )
    ax.set(xlabel="Who wins the two highest pairs", ylabel="Probability", title=title)
    ax.margins(y=0.15)
    theme.as_percent(ax.yaxis)
    _legend_below(ax)
    return ax


@checked
def chain_diagram(chain: Chain, ax: Axes | None = None) -> Axes:
    """Draw a small `markov_chain`, with each state at its numbers of defenders and attackers.

    A likelier move has a thicker arrow. Beyond 4 against 3 there is no room to label the states and moves.
    """
    if len(chain.states) > 60:
        raise ValueError(
            f"{len(chain.states):,} states are too many to draw. Take a battle such as 4 against 3."
        )
    attackers, defenders = chain.states[0]
    is_labelled = attackers <= 4 and defenders <= 3
    ax, moves = theme.axes(ax, min(2.1 + 1.2 * attackers, 6.9)), chain.matrix.tocoo()
    for source, target, chance in zip(moves.row, moves.col, moves.data, strict=True):
        if source < chain.transient:
            start, end = (np.array(chain.states[each][::-1], dtype=float) for each in (source, target))
            _draw_move(ax, start, end, chance, is_labelled)
    for i, (a, d) in enumerate(chain.states):
        colour = "white" if i < chain.transient else theme.SKY if d == 0 and a > 0 else theme.ORANGE
        edge = 2 if i == 0 else 0.8
        if is_labelled:
            circle = {"boxstyle": "circle", "fc": colour, "ec": theme.INK, "lw": edge}
            ax.text(d, a, f"{a} v {d}", ha="center", va="center", size=10, bbox=circle, zorder=5)
        else:
            ax.plot(d, a, "o", color=colour, mec=theme.INK, mew=edge, ms=9, zorder=5)
    ax.set(xlim=(-0.5, defenders + 0.5), ylim=(-0.5, attackers + 0.6), xlabel="Defenders", ylabel="Attackers")
    ax.set(
        aspect="equal" if is_labelled else "auto", title=f"Every way that {attackers} v {defenders} can go"
    )
    theme.whole_ticks(ax.xaxis)
    theme.whole_ticks(ax.yaxis)
    return ax


def _draw_move(ax: Axes, start: Floats, end: Floats, chance: float, is_labelled: bool) -> None:
    step = end - start
    bow = 0.33 * (np.abs(step).max() > 1)  # a long straight arrow would pass behind another state
    gap = 21 if is_labelled else 6
    style = {"arrowstyle": "-|>", "color": theme.GREY, "shrinkA": gap, "shrinkB": gap, "lw": 0.5 + 3 * chance}
    ax.annotate("", tuple(end), tuple(start), arrowprops={**style, "connectionstyle": f"arc3,rad={bow}"})
    if is_labelled:
        x, y = start + (0.36 if bow else 0.45) * step + 0.46 * bow * np.array([step[1], -step[0]])
        box = {"fc": "white", "ec": "none", "pad": 1}
        ax.text(x, y, f"{chance:.2f}", ha="center", va="center", size=10, bbox=box, zorder=4)


@checked
def win_map(table: pd.DataFrame, mark: tuple[int, int] | None = None, ax: Axes | None = None) -> Axes:
    """Draw a `win_table` with its break-even line, and a dot at `mark`, a pair (attackers, defenders)."""
    if not _are_chances(table):
        raise ValueError("table must hold only chances, from 0 to 1. Get one from risk.win_table.")
    ax, chances = theme.axes(ax, 5.2), table.to_numpy()[1:, 1:]
    rows, columns = chances.shape
    extent = (0.5, columns + 0.5, 0.5, rows + 0.5)
    image = ax.imshow(chances, _SIDES, vmin=0, vmax=1, origin="lower", extent=extent, interpolation="nearest")
    favoured = chances >= 0.5
    fewest = np.where(favoured.any(axis=0), favoured.argmax(axis=0) + 0.5, np.nan)
    ax.stairs(
        fewest, np.arange(columns + 1) + 0.5, baseline=None, color=theme.INK, lw=1.6, label="break-even"
    )
    ax.axline((1, 1), slope=1, color=theme.GREY, ls="--", lw=1.2, label="equal armies")
    if mark and mark[0] <= rows and mark[1] <= columns:
        ax.plot(mark[1], mark[0], "o", color="white", mec=theme.INK, ms=8, label=f"{mark[0]} v {mark[1]}")
    ax.set(
        xlabel="Defenders",
        ylabel="Attackers",
        xlim=extent[:2],
        ylim=extent[2:],
        title="Above the solid line,\nthe attacker is the favourite",
    )
    theme.whole_ticks(ax.xaxis, 6)
    theme.whole_ticks(ax.yaxis, 6)
    _legend_below(ax)
    ax.figure.colorbar(image, ax=ax, label="Attacker's chance", format=PercentFormatter(1), aspect=30)
    return ax


@checked
def outcomes(
    result: Battle,
    trials: Annotated[pd.DataFrame, table_from("risk.simulate", "attackers", "defenders")] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw what is left after a `battle`: defenders if it holds, attackers if it falls. `trials` adds a simulation."""
    ax, chance = theme.axes(ax, 4), result.outcomes["probability"].to_numpy(float)
    left = _signed_survivors(result.outcomes)
    width, edges, centres, heights = _bars(left, chance)
    win = float(result.win_probability)
    for side, colour, name in (
        (centres < 0.5, theme.ORANGE, "defenders left"),
        (centres > 0.5, theme.BLUE, "attackers left"),
    ):
        if side.any():
            ax.bar(centres[side], heights[side], 0.85 * width, color=colour, lw=0, label=name)
    if trials is not None:
        counts = np.histogram(_signed_survivors(trials), edges)[0]
        seen = heights > 0
        ax.plot(
            centres[seen],
            counts[seen] / len(trials),
            "o",
            color=theme.INK,
            ms=3,
            label=f"{len(trials):,} trials",
        )
    _tick_armies(ax)
    grouped = f", in groups of {width:,}" * (width > 1)
    title = f"{result.attackers:,} v {result.defenders:,}: the attacker's chance is {percent(win)}"
    ax.set(xlabel=f"Armies left to the winner{grouped}", ylabel="Probability")
    ax.set_title(textwrap.fill(title, _LINE))
    theme.as_percent(ax.yaxis)
    _legend_below(ax)
    return ax


@checked
def survivors(result: Campaign, ax: Axes | None = None) -> Axes:
    """Draw the attackers left at the end of a `campaign`, given that it succeeds."""
    low, high = result.likely_survivors(0.8)
    ax, chance = theme.axes(ax, 3.4), np.asarray(result.survivors / result.survivors.sum(), dtype=float)
    width, _, centres, heights = _bars(result.survivors.index.to_numpy(), chance)
    ax.bar(centres, heights, 0.85 * width, color=theme.BLUE, lw=0)
    grouped = f", in groups of {width:,}" * (width > 1)
    usual = f"{low:,}" if low == high else f"{low:,} to {high:,}"
    ax.set(xlabel=f"Attackers left{grouped}", ylabel="Share of wins", title=f"Most wins leave {usual}")
    _tick_armies(ax)
    theme.as_percent(ax.yaxis)
    return ax


def _tick_armies(ax: Axes) -> None:
    """Tick the x axis with numbers of armies, unsigned, and as many as have room."""
    widest = len(f"{max(map(abs, ax.get_xlim())):,.0f}")
    theme.whole_ticks(ax.xaxis, min(_LINE // (widest + 2), 8))
    ax.xaxis.set_major_formatter(lambda value, _: f"{abs(value):,.0f}")


def _legend_below(ax: Axes, label_lines: int = 2, handles: list[Patch] | None = None) -> None:
    """Put the legend in one row, under the lines of the x axis's ticks and label."""
    ax.legend(
        handles=handles,
        loc="upper center",
        bbox_to_anchor=(0.47, 0),
        borderaxespad=1 + 1.25 * label_lines,
        ncols=3,
        columnspacing=1,
        handlelength=1.2,
        handletextpad=0.4,
    )


def _are_chances(table: pd.DataFrame) -> bool:
    try:
        cells = table.to_numpy(float)
    except (TypeError, ValueError):
        return False
    return not (abs(cells - 0.5) > 0.501).any()  # with room for rounding


def _bars(left: NDArray[np.int64], chance: Floats) -> tuple[int, Floats, Floats, Floats]:
    """Group the likely endings into bars. Return their width, edges, centres and heights."""
    shown = left[chance >= 1e-3 * chance.max()]
    low, high = int(shown.min()), int(shown.max())
    width = math.ceil((high - low + 1) / _MOST_BARS)
    width += (
        width > 1 and width % 2
    )  # odd and even totals are not equally likely, so a bar holds as many of each
    edges = np.arange((low - 1) // width * width + 0.5, high + width, width, dtype=float)
    return width, edges, edges[:-1] + width / 2, np.histogram(left, edges, weights=chance)[0]


def _signed_survivors(endings: pd.DataFrame) -> NDArray[np.int64]:
    return np.where(endings["defenders"] > 0, -endings["defenders"], endings["attackers"])


@checked
def stages(result: Campaign, ax: Axes | None = None) -> Axes:
    """Draw the chance of reaching and of taking each territory of a `campaign`."""
    ax, table = theme.axes(ax, 3.8), result.stages
    ax.bar(table.index, table["reach"], 0.7, color=theme.ORANGE, lw=0, label="stopped there")
    bars = ax.bar(table.index, table["take"], 0.7, color=theme.BLUE, lw=0, label="taken")
    if len(table) <= 15:
        labels = [percent(take).replace("over ", ">") if take > 0.25 else "" for take in table["take"]]
        ax.bar_label(
            bars, labels, label_type="center", color="white", size=10, rotation=90 * (len(table) > 4)
        )
    held = [f"({each:,})" for each in table["defenders"]]
    has_room = len(held) * max(map(len, held)) <= _LINE
    if has_room:
        ax.set_xticks(table.index, [f"{n}\n{each}" for n, each in zip(table.index, held, strict=True)])
    else:
        theme.whole_ticks(ax.xaxis)
    ax.set(xlabel="Territory" + " (defenders)" * has_room, ylabel="Probability")
    ax.set(xlim=(0.3, len(table) + 0.7), ylim=(0, 1.03))
    chance = percent(result.win_probability, possible=getattr(result, "farthest", 0) >= len(table))
    ax.set_title(textwrap.fill(f"The chance of going all the way is {chance}", _LINE))
    theme.as_percent(ax.yaxis)
    _legend_below(ax, 2 + has_room)
    return ax


@checked
def defence_choices(result: Defence, ax: Axes | None = None) -> Axes:
    """Draw the defender's best number of dice against each opening roll, by the attacker's two highest dice.

    Where a lower die changes the answer, the cell shows the range. Beyond 10 faces, only colours fit.
    A star marks a cell in which the rule of thumb can err.
    """
    if result.choices.empty:
        raise ValueError("No dice are rolled in this battle, so there is no choice to draw.")
    ax, choices = theme.axes(ax, 5), result.choices
    most = len(choices.filter(like="with ").columns)
    cells = choices.assign(
        highest=[roll[0] for roll in choices["roll"]],
        second=[(*roll, 0)[1] for roll in choices["roll"]],
        errs=choices["best"] != choices["rule_of_thumb"],
    )
    faces = int(cells["highest"].max())
    meanings = {theme.SKY: "all it has", theme.ORANGE: "fewer", _MIXED: "a lower die decides"}
    used: set[str] = set()
    for _, rolls in cells.groupby(["highest", "second"]):
        x, y = rolls[["highest", "second"]].iloc[0]
        fewest, greatest = rolls["best"].min(), rolls["best"].max()
        colour = theme.SKY if fewest == most else theme.ORANGE if greatest < most else _MIXED
        used.add(colour)
        ax.add_patch(Rectangle((x - 0.47, y - 0.47), 0.94, 0.94, color=colour, lw=0))
        if faces <= 10:
            text = f"{fewest}" + f"-{greatest}" * int(greatest > fewest) + "*" * int(rolls["errs"].any())
            ax.text(x, y, text, ha="center", va="center", size=12 if faces <= 6 else 10)
        elif rolls["errs"].any():
            ax.plot(x, y, "*", color=theme.INK, ms=160 / faces, mew=0)
    lowest = int(cells["second"].min())
    ax.set(xlim=(0.5, faces + 0.5), ylim=(lowest - 0.5, cells["second"].max() + 0.5), aspect="equal")
    ax.set(
        xlabel="Attacker's highest die",
        ylabel="Second die" * (lowest > 0),
        title="Dice for the defender to throw",
    )
    theme.whole_ticks(ax.xaxis, 10)
    theme.whole_ticks(ax.yaxis, 10)
    ax.yaxis.set_visible(lowest > 0)
    _legend_below(ax, handles=[Patch(color=each, label=meanings[each]) for each in meanings if each in used])
    return ax
