"""One look for every figure: Okabe and Ito's colour-blind-safe palette, and viridis for quantities."""

from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ticker import MaxNLocator, PercentFormatter

BLUE, ORANGE, GREEN, RED, PURPLE, SKY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9"
GREY, INK = "#A0A0A0", "#262626"
PALETTE = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY)
SCALE = "viridis"
WIDTH = 5.4  # inches. On a phone, 10 points of a figure this wide are 9 pixels; use no smaller text.


def use() -> None:
    """Apply the theme to all later figures."""
    inked = ("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color")
    small = ("font.size", "axes.labelsize", "xtick.labelsize", "ytick.labelsize", "legend.fontsize")
    plt.style.use(
        {
            **dict.fromkeys(inked, INK),
            **dict.fromkeys((*small, "legend.title_fontsize", "figure.labelsize"), 10),
            "font.family": "DejaVu Sans",
            "figure.dpi": 120,
            "figure.figsize": (WIDTH, 3.4),
            "figure.facecolor": "white",
            "figure.titlesize": 11,
            "figure.titleweight": "bold",
            "axes.axisbelow": True,
            "axes.prop_cycle": f"cycler(color={PALETTE})",
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.titlelocation": "left",
            "axes.titlesize": 11,
            "axes.titleweight": "bold",
            "grid.color": "0.8",
            "image.cmap": SCALE,
            "legend.frameon": False,
            "lines.solid_capstyle": "round",
            "patch.edgecolor": "white",
            "patch.force_edgecolor": True,
        }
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
