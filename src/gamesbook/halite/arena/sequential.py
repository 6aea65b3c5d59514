"""An interval for a mean score that holds however often it is looked at, and the verdict that it gives.

The method is betting, after Waudby-Smith and Ramdas (2024). To test a mean, stake a fixed share of your wealth on
each score, at the odds that would be fair if that mean were true. Then the chance of ever multiplying your wealth
by 20 is at most 1 in 20 (Ville's inequality). The interval holds the means against which the bets have not done so.
"""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from scipy.optimize import brentq

from gamesbook.halite.engine.board import Floats

RISK = 0.05
_STAKES = np.array([0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 0.85, 0.95])[:, None]  # the wealth is split between these
_EDGE = 1e-9


@lru_cache(maxsize=256)
def _growth(scores: tuple[float, ...], mean: float) -> Floats:
    """Return the log of what each bet against `mean` multiplies its wealth by, as [high or low, stake, score]."""
    payouts = np.stack([np.divide(scores, mean), np.subtract(1, scores) / (1 - mean)])[:, None]
    return np.asarray(np.log1p(_STAKES * (payouts - 1)))


class Evidence:
    """Scores from 0 to 1, which are independent and have one mean."""

    def __init__(self, scores: Iterable[float] = ()) -> None:
        self.counts = Counter(scores)

    def add(self, score: float) -> None:
        """Count one more."""
        self.counts[score] += 1

    @property
    def mean(self) -> float:
        """Their mean so far."""
        return sum(score * count for score, count in self.counts.items()) / self.counts.total()

    def _excess(self, mean: float) -> float:
        """Return the log of the wealth from betting against `mean`, high and low, less that which refutes it."""
        logs = _growth(tuple(self.counts), mean) @ list(self.counts.values())
        return float(np.logaddexp.reduce(logs, axis=None) - np.log(logs.size / RISK))

    def interval(self) -> tuple[float, float]:
        """Return the 95% interval of the true mean."""
        middle = min(max(self.mean, _EDGE), 1 - _EDGE)
        low, high = (
            brentq(self._excess, end, middle) if self._excess(end) > 0 else round(end)
            for end in (_EDGE, 1 - _EDGE)
        )
        return float(low), float(high)

    def verdict(self, margin: float) -> str:
        """Return "better" or "worse" once the interval leaves out a half, or "level" within `margin` of it."""
        if self._excess(0.5) >= 0:
            return "better" if self.mean > 0.5 else "worse"
        if margin and min(self._excess(0.5 - margin), self._excess(0.5 + margin)) >= 0:
            return "level"
        return "undecided"
