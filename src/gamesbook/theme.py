"""One look for every figure: Okabe and Ito's colour-blind-safe palette, and viridis for quantities."""

import seaborn as sns
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ticker import MaxNLocator, PercentFormatter

BLUE, ORANGE, GREEN, RED, PURPLE, SKY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9"
GREY, INK = "#A0A0A0", "#262626"
PALETTE = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY)
SCALE = "viridis"
WIDTH = 8.0  # inches


def use() -> None:
    """Apply the theme to all later figures."""
    sns.set_theme(
        style="ticks",
        palette=PALETTE,
        font="DejaVu Sans",
        font_scale=0.9,
        rc={
            "figure.dpi": 110,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.titlelocation": "left",
            "axes.titleweight": "bold",
            "figure.titleweight": "bold",
            "figure.titlesize": 11,
            "figure.labelsize": 11,
            "legend.frameon": False,
        },
    )


def axes(ax: Axes | None, height: float = 3.8) -> Axes:
    """Return `ax`, or the axes of a new figure of the book's width."""
    return plt.subplots(figsize=(WIDTH, height), layout="constrained")[1] if ax is None else ax


def as_percent(axis: Axis) -> None:
    """Label an axis of shares in per cent."""
    axis.set_major_formatter(PercentFormatter(1))


def whole_ticks(axis: Axis, most: int = 8) -> None:
    """Tick `axis` at whole numbers only."""
    axis.set_major_locator(MaxNLocator(most, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def label(text: str, instead: str, longest: int = 18) -> str:
    """Return a user's `text` as a label that is never read as maths, or `instead` if the font lacks a letter."""
    font = get_font(findfont(FontProperties()))
    if not all(font.get_char_index(ord(letter)) for letter in text):
        return instead
    short = text if len(text) <= longest else text[: longest - 1] + "…"
    return short.replace("$", r"\$")
