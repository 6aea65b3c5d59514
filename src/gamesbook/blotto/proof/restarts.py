"""How well random restarts do, judged against a known best score."""

from typing import Any

from gamesbook.blotto.climbing import search
from gamesbook.blotto.field import Field


def judge_restarts(field: Field, best: float, starts: int, seed: int = 0) -> dict[str, Any]:
    """Climb from `starts` starts, and cut them into searches of 100.

    Returns the ``starts``, the ``hits`` among them that reach `best`, the share of searches of 100 that do
    (``found_by_100``), and the mean score by which those searches fall short (``shortfall_of_100``).
    """
    scores = search(field, starts, seed)["score"].to_numpy()
    size = min(starts, 100)
    shortfalls = best - scores[: starts // size * size].reshape(-1, size).max(axis=1)
    return {
        "starts": starts,
        "hits": int((scores >= best - 1e-12).sum()),
        "found_by_100": float((shortfalls <= 1e-12).mean()),
        "shortfall_of_100": float(shortfalls.mean()),
    }
