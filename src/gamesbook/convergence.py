"""Has a multi-start search done enough? Tools for any array of scores, one a start, higher being better.

Everything here resamples the scores that were seen. None of it can detect a better score that no start
reached; `unseen_share` says how much room is left for one. The figures are in `gamesbook.convergence_plots`.
"""

import dataclasses
import math

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import logsumexp
from scipy.stats import binomtest, norm

from gamesbook._core.annotations import checked
from gamesbook._core.checks import probability, whole_number

__all__ = ["Density", "HitRate", "density", "hit_rate", "restart_curve", "starts_needed", "unseen_share"]

Floats = NDArray[np.float64]

_MOST_LEVELS = 1500  # more distinct scores than this are rounded to as many levels, for the density alone
_MOST_RESAMPLES = 100_000


@checked
@dataclasses.dataclass(frozen=True, eq=False)
class Density:
    """A Gaussian kernel density estimate.

    Attributes
    ----------
    bandwidth
        The kernel's standard deviation.
    curve
        The ``density`` at each ``score`` of a grid, with ``low`` and ``high`` ends of a pointwise band.
    likelihoods
        The mean held-out log likelihood of each bandwidth tried.
    """

    bandwidth: float
    curve: pd.DataFrame = dataclasses.field(repr=False)
    likelihoods: "pd.Series[float]" = dataclasses.field(repr=False)


@checked
@dataclasses.dataclass(frozen=True)
class HitRate:
    """How many of the `starts` reached the `best` score seen, with an exact interval on the rate."""

    best: float
    hits: int
    starts: int
    low: float
    high: float

    @property
    def rate(self) -> float:
        """The share of starts that reached the best score."""
        return self.hits / self.starts


def density(scores: ArrayLike, resamples: int = 1000, seed: int = 0, confidence: float = 0.95) -> Density:
    """Return an estimate of the density of `scores`, with a cross-validated bandwidth and a bootstrap band.

    Each distinct score is held out in turn, together with its repeats. If a repeat stayed in, it would
    predict its twin perfectly and drive the bandwidth to zero. If all the scores are equal there is
    nothing to validate, and the result is a narrow spike.

    Examples
    --------
    >>> import numpy as np
    >>> from gamesbook import convergence
    >>> estimate = convergence.density(np.random.default_rng(0).normal(size=500))
    >>> bool(0.1 < estimate.bandwidth < 0.6)
    True
    """
    values, tail = as_scores(scores), (1 - probability(confidence, "confidence")) / 2
    resamples = whole_number(resamples, "resamples", 1, _MOST_RESAMPLES)
    levels, counts = np.unique(values, return_counts=True)
    spread = levels[-1] - levels[0]
    if len(levels) > _MOST_LEVELS:
        step = spread / (_MOST_LEVELS - 1)
        levels, counts = np.unique(
            levels[0] + np.round((values - levels[0]) / step) * step, return_counts=True
        )

    bandwidths = spread * np.geomspace(1e-3, 1, 46) if spread else np.array([max(abs(levels[0]), 1) / 1000])
    fits = [_held_out_likelihood(levels, counts, width) if spread else np.nan for width in bandwidths]
    bandwidth = float(bandwidths[np.argmax(fits)])

    first, last = levels[0] - 4 * bandwidth, levels[-1] + 4 * bandwidth
    grid = np.linspace(first, last, max(400, math.ceil(2 * (last - first) / bandwidth)))
    kernels = norm.pdf(grid, levels[:, None], bandwidth) / len(values)
    rng = np.random.default_rng(whole_number(seed, "seed", 0))
    redrawn = rng.multinomial(len(values), counts / len(values), size=resamples)
    low, high = np.quantile(redrawn @ kernels, [tail, 1 - tail], axis=0)
    curve = pd.DataFrame({"score": grid, "density": counts @ kernels, "low": low, "high": high})
    return Density(
        bandwidth, curve, pd.Series(fits, pd.Index(bandwidths, name="bandwidth"), name="likelihood")
    )


def _held_out_likelihood(levels: Floats, counts: NDArray[np.intp], bandwidth: float) -> float:
    exponents = -0.5 * ((levels[:, None] - levels) / bandwidth) ** 2 + np.log(counts)
    np.fill_diagonal(exponents, -np.inf)
    scale = (counts.sum() - counts) * bandwidth * math.sqrt(2 * math.pi)
    return float(np.average(logsumexp(exponents, axis=1) - np.log(scale), weights=counts))


def restart_curve(
    scores: ArrayLike,
    starts: ArrayLike | None = None,
    resamples: int = 2000,
    seed: int = 0,
    confidence: float = 0.95,
) -> pd.DataFrame:
    """Bootstrap what a search of n starts would find, beside the closed form of the same thing.

    If a share F(x) of the scores is x or less, then the best of n draws is x or less with probability
    F(x) ** n. The ``_exact`` columns follow from that; the others come from drawing scores at random.

    Parameters
    ----------
    scores : array_like
        The result of each start.
    starts : array_like or None
        The values of n, up to 1,000,000. By default about 60, on a log scale up to the number of scores.
    resamples
        How many searches to simulate.
    seed
        The same seed gives the same table.
    confidence
        The share of searches that reach ``best_low``.

    Returns
    -------
    pandas.DataFrame
        Indexed by ``starts``. ``confidence`` is the chance of reaching the best score seen, ``best_mean``
        the mean best score, and ``best_low`` the score that most searches reach; each has an ``_exact`` twin.

    Examples
    --------
    >>> from gamesbook import convergence
    >>> convergence.restart_curve([1, 1, 1, 2], starts=[1, 2]).confidence_exact.tolist()
    [0.25, 0.4375]
    """
    values, tail = as_scores(scores), 1 - probability(confidence, "confidence")
    resamples = whole_number(resamples, "resamples", 1, _MOST_RESAMPLES)
    wanted = np.geomspace(1, min(len(values), 100_000), 70).round() if starts is None else np.ravel(starts)
    sizes = sorted({whole_number(n, "starts", 1, 1_000_000) for n in wanted.tolist()})
    if not sizes:
        raise ValueError("starts is empty. List some numbers of starts, such as [1, 10, 100].")
    levels, counts = np.unique(values, return_counts=True)
    share_up_to = np.cumsum(counts) / len(values)

    rng = np.random.default_rng(whole_number(seed, "seed", 0))
    best, drawn, rows = np.full(resamples, -np.inf), 0, []
    for size in sizes:
        while drawn < size:
            block = min(size - drawn, max(2_000_000 // resamples, 1))
            best = np.maximum(best, rng.choice(values, (resamples, block)).max(axis=1))
            drawn += block
        chance_up_to = share_up_to**size
        chances = np.diff(chance_up_to, prepend=0)
        rows.append(
            {
                "confidence": np.mean(best == levels[-1]),
                "confidence_exact": chances[-1],
                "best_mean": best.mean(),
                "best_mean_exact": chances @ levels,
                "best_low": np.quantile(best, tail, method="inverted_cdf"),
                "best_low_exact": levels[np.searchsorted(chance_up_to, tail)],
            }
        )
    return pd.DataFrame(rows, index=pd.Index(sizes, name="starts"))


def hit_rate(scores: ArrayLike, confidence: float = 0.95) -> HitRate:
    """Return how many starts reached the best score, with a Clopper-Pearson interval on their share.

    The best score is picked from the same sample, so with only a few hits the rate is too hopeful.

    Examples
    --------
    >>> from gamesbook import convergence
    >>> convergence.hit_rate([3, 5, 5, 4]).rate
    0.5
    """
    values = as_scores(scores)
    hits = int((values == values.max()).sum())
    low, high = binomtest(hits, len(values)).proportion_ci(probability(confidence, "confidence"))
    return HitRate(float(values.max()), hits, len(values), float(low), float(high))


def starts_needed(scores: ArrayLike, confidence: float = 0.95) -> int:
    """Return the fewest starts that reach the best score seen with probability `confidence`.

    Examples
    --------
    >>> from gamesbook import convergence
    >>> convergence.starts_needed([0] * 49 + [1])
    149
    """
    rate, miss = hit_rate(scores).rate, 1 - probability(confidence, "confidence")
    return 1 if rate == 1 else max(math.ceil(math.log(miss) / math.log1p(-rate) - 1e-12), 1)


def unseen_share(starts: int, confidence: float = 0.95) -> float:
    """Return a bound on the share of all possible starts that would beat the best of `starts` independent ones.

    Were the share any larger, the search would have found one of them with probability `confidence`.
    This holds whatever the landscape, and says nothing of how much better they would be.

    Examples
    --------
    >>> from gamesbook import convergence
    >>> round(convergence.unseen_share(3000), 4)
    0.001
    """
    miss = 1 - probability(confidence, "confidence")
    return -math.expm1(math.log(miss) / whole_number(starts, "starts", 1))


def as_scores(scores: ArrayLike) -> Floats:
    """Return one score a start, or raise ValueError."""
    try:
        values = np.asarray(scores, dtype=float)
    except (TypeError, ValueError):
        raise ValueError(
            "scores must be numbers, one for each start, such as search(field).margin."
        ) from None
    if values.ndim != 1 or not len(values):
        raise ValueError(
            f"scores must be one list with a number for each start, not of shape {values.shape}."
        )
    if not np.isfinite(values).all():
        raise ValueError(f"scores include {values[~np.isfinite(values)][0]}. Remove the starts that failed.")
    return values
