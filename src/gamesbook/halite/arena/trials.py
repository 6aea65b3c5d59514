"""Checks of `compare` itself: how often its verdicts are wrong, and what pairing saves."""

from collections import Counter

import numpy as np

from gamesbook.halite.arena.sequential import Evidence
from gamesbook.halite.engine.board import Floats

MARGIN = 0.05  # the default of `compare`
KINDS = ("independent", "alike", "mostly split")  # how the two games of a pair go


def _pair_scores(kind: str, share: float, pairs: int, rng: np.random.Generator) -> Floats:
    """Draw scores whose mean is `share`. Those of "alike" pairs vary the most, and 4 in 5 "mostly split" are a half."""
    if kind == "mostly split":
        return np.where(rng.random(pairs) < 0.8, 0.5, rng.random(pairs) < 0.5 + 5 * (share - 0.5))
    games = 1 if kind == "alike" else 2
    return rng.binomial(games, share, pairs) / games


def simulate(kind: str, share: float, runs: int, games: int, seed: int) -> dict[str, float]:
    """Stop as `compare` does, on made-up scores. Return the shares of each verdict and of errors, and the mean games.

    A verdict is ``wrong`` if it is false of the true `share`. The last interval has ``missed`` if it leaves that out.
    """
    rng, tally = np.random.default_rng(seed), Counter[str]()
    true = {
        "better": share > 0.5,
        "worse": share < 0.5,
        "level": abs(share - 0.5) < MARGIN - 1e-9,
        "undecided": True,
    }
    for _ in range(runs):
        evidence, verdict = Evidence(), "undecided"
        for score in _pair_scores(kind, share, games // 2, rng).tolist():
            evidence.add(score)
            if (verdict := evidence.verdict(MARGIN)) != "undecided":
                break
        low, high = evidence.interval()
        tally.update({verdict: 1, "wrong": int(not true[verdict]), "missed": int(not low <= share <= high)})
        tally["games"] += 2 * evidence.counts.total()
    return {name: tally[name] / runs for name in (*true, "wrong", "missed", "games")}


def saving(scores: Floats, rng: np.random.Generator) -> dict[str, float]:
    """Return the share of games that pairing saves at equal precision, with a 95% bootstrap interval.

    `scores` is [pair, game]. Two games on separate maps would have a mean with half the variance of one.
    """
    samples = np.concatenate([[scores], rng.choice(scores, (2000, len(scores)))])
    saved = 1 - samples.mean(axis=2).var(axis=1) / (samples.var(axis=(1, 2)) / 2)
    low, high = np.quantile(saved[1:], [0.025, 0.975]).tolist()
    return {"saved": float(saved[0]), "low": low, "high": high}
