"""A small picture of each part, for the front page and the README. ``gamesbook refresh`` draws them."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gamesbook import blotto, halite, risk, stored, theme
from gamesbook.halite import plots

_WIDTH, _HEIGHT = 2.6, 1.6  # inches


def _blotto(ax: Axes) -> None:
    field = blotto.riddler(1)
    castles, best = np.arange(1, 11), blotto.local_optima(blotto.search(field))["plan"].iloc[0]
    ax.bar(castles - 0.2, np.median(field.plans, axis=0), 0.4, color=theme.GREY, lw=0, label="The crowd")
    ax.bar(castles + 0.2, best, 0.4, color=theme.BLUE, lw=0, label="The best plan")
    ax.set(xlabel="Castle", ylabel="Soldiers")
    ax.legend(loc="upper left", fontsize=8, borderaxespad=0, handlelength=1)


def _equilibrium(ax: Axes) -> None:
    mix, _ = stored.load("equilibrium-mix")
    plans = mix["plan"].str.split("-", expand=True).to_numpy(int)
    shares = np.array([np.bincount(sent, mix["weight"], 101)[:45] for sent in plans.T]).T
    ax.imshow(shares / shares.max(axis=0), origin="lower", aspect="auto", cmap=theme.SCALE)
    ax.set(xlabel="Castle", ylabel="Soldiers")


def _risk(ax: Axes) -> None:
    table = risk.win_table(30, 30).to_numpy()[1:, 1:]
    ax.imshow(table.T, origin="lower", aspect="auto", cmap=theme.SCALE)
    ax.contour(table.T, [0.5], colors="white")
    ax.set(xlabel="Attackers", ylabel="Defenders")


def _ladder(ax: Axes) -> None:
    promotions = stored.load("ladder-games")[0].set_index("game")["promotions"]["Tic Tac Toe"]
    efforts = np.log([1, *(each["iterations"] for each in promotions)])
    ax.stairs(np.arange(len(efforts)) + 1, [*efforts, efforts[-1] + 1], fill=True, color=theme.GREEN)
    ax.set(xlabel="Thought for each move", ylabel="Level of skill")


def _halite(ax: Axes) -> None:
    game = halite.play([halite.miner_agent()] * 4, seed=1, episode_steps=150)
    plots.board(game[80], ax=ax)
    ax.images[0].colorbar.remove()  # type: ignore[union-attr]
    ax.set(xlabel="", ylabel="", title="", ylim=(12.5, -0.5))


PARTS: dict[str, tuple[str, Callable[[Axes], None]]] = {
    "blotto": ("Blotto tournaments", _blotto),
    "equilibrium": ("Blotto equilibria", _equilibrium),
    "risk": ("Risk", _risk),
    "ladder": ("Skill ladders", _ladder),
    "halite": ("Halite", _halite),
}


def draw(folder: Path) -> list[Path]:
    """Write ``PART.png`` for each part, and all of them side by side as ``all.png``."""
    theme.use()
    strip = Figure((_WIDTH * len(PARTS), _HEIGHT + 0.4), layout="constrained")
    figures = {folder / "all.png": strip}
    for (part, (title, picture)), panel in zip(PARTS.items(), strip.subplots(1, len(PARTS)), strict=True):
        figures[folder / f"{part}.png"] = alone = Figure((_WIDTH, _HEIGHT), layout="constrained")
        for ax in (panel, alone.subplots()):
            picture(ax)
            ax.tick_params(which="both", bottom=False, left=False, labelbottom=False, labelleft=False)
        panel.set_title(title, size=13)
    folder.mkdir(exist_ok=True)
    for path, figure in figures.items():
        figure.savefig(path, dpi=160, metadata={"Software": None})
    return list(figures)
