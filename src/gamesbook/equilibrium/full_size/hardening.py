"""Making a mix harder to beat, by feeding its true best counters back in."""

import dataclasses
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from gamesbook import blotto
from gamesbook._core.annotations import Workers, checked, checked_except
from gamesbook._core.checks import whole_number
from gamesbook._core.jobs import progress
from gamesbook.blotto.rules import Integers
from gamesbook.blotto.scoring import margins
from gamesbook.equilibrium.full_size.scanning import MAX_KEPT, scan
from gamesbook.equilibrium.game.mixes import Mix
from gamesbook.equilibrium.game.rules import Game, as_game
from gamesbook.equilibrium.matrix.program import Floats

MAX_SCANS = 50
_STEPS = 100  # of L-BFGS after each scan
_PRESSURE = 100  # the weight of the counters in the loss
_PARTS = 10**7  # new probabilities are whole numbers of these


@checked
@dataclasses.dataclass(frozen=True, eq=False)
class Hardening:
    """A mix with new probabilities, and what is proved about it. The payoffs are the attacker's.

    Attributes
    ----------
    mix : Mix
        The best of those scanned, which may be the one given.
    payoff
        That of its best counter. Between equal armies, this is its exploitability.
    course
        For each ``scan``, the number of ``known`` counters that its mix was fitted to, and the best ``payoff`` of all.
    """

    mix: Mix
    payoff: Fraction
    course: pd.DataFrame = dataclasses.field(repr=False)


@checked_except("game")
def harden(
    strategy: Any, game: Game, aim: float, scans: int = 5, keep: int = 8000, *, n_jobs: Workers | None = None
) -> Hardening:
    """Return the plans of a mix with probabilities that its best counters gain less from.

    It takes turns to `scan` for the best counters, and to fit the probabilities against all those found so far.

    Parameters
    ----------
    strategy
        The first army's mix.
    game
        The game, with the sign payoff.
    aim
        The payoff towards which the counters are pressed. They end a little above it. Between equal armies, try half of
        the mix's exploitability: a lower aim takes more scans.
    scans
        The most to make. The first new mixes are often worse than the old one.
    keep
        The counters to take from each.
    n_jobs : int or None
        Workers; by default every core, or what ``joblib.parallel_config`` says.

    Examples
    --------
    >>> from gamesbook import equilibrium
    >>> game = equilibrium.Game(6, 6, [1, 1, 1])
    >>> equilibrium.harden(game.allocations(), game, aim=0).course.payoff.round(2).tolist()
    [0.32, 0.0]
    """
    mix, scans = as_game(game).check(strategy), whole_number(scans, "scans", 1, MAX_SCANS)
    keep = whole_number(keep, "keep", 1, MAX_KEPT)
    whole_number(keep * scans, "keep times scans", 1, blotto.MAX_ENTRIES)
    whole_number(len(mix), "The number of plans in a mix to harden", 1, blotto.MAX_ENTRIES)
    rules = blotto.Rules(game.values, max(game.soldiers, game.enemy, 1))
    factors, known = np.ones(len(mix)), np.zeros((0, rules.castles), np.int64)
    trial, results, rows = mix, [], []
    for number in progress(range(1, scans + 1), "Hardening"):
        found = scan(trial, game, keep, n_jobs=n_jobs)
        results.append((found.payoff, trial))
        rows.append({"scan": number, "known": len(known), "payoff": float(found.payoff)})
        before, known = len(known), np.unique(np.vstack([known, found.replies["plan"].tolist()]), axis=0)
        if found.payoff <= aim or number == scans or len(known) == before:
            break
        factors = _fit(factors, mix, known, rules, aim)
        parts = np.rint(_PARTS * factors * mix.probabilities).astype(int)
        trial = Mix(mix.plans, parts.tolist())
    payoff, best = min(results, key=lambda result: result[0])
    return Hardening(best, payoff, pd.DataFrame(rows))


def _fit(factors: Floats, mix: Mix, known: Integers, rules: blotto.Rules, aim: float) -> Floats:
    """Return `factors` for the probabilities of `mix` that press the `known` counters down to the `aim`.

    A large change would open new weak spots, so the loss adds its square to that of the counters' excess.
    """
    from scipy.optimize import Bounds, minimize

    before = mix.probabilities

    def loss(factors: Floats) -> tuple[float, Floats]:
        weights, slope = factors * before + 1e-300, before * (factors - 1)
        excess = np.maximum(margins(known, blotto.Field(mix.plans, rules, weights=weights)) - aim, 0)
        if excess.any():
            threats = blotto.Field(known[excess > 0], rules, weights=excess[excess > 0])
            merit = margins(mix.plans, threats) * excess.sum()
            slope -= _PRESSURE * (merit - np.average(merit, weights=weights)) * before / weights.sum()
        return len(mix) * (_PRESSURE * excess @ excess + before @ (factors - 1) ** 2) / 2, len(mix) * slope

    options = {"maxfun": _STEPS, "ftol": 0, "gtol": 0, "maxcor": 30}
    best = minimize(loss, factors, jac=True, method="L-BFGS-B", bounds=Bounds(0), options=options).x
    return np.asarray(best / (best @ before))
