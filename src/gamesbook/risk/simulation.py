"""Battles and campaigns played with random dice. This shares no tables with the exact methods."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gamesbook._core.checks import whole_number
from gamesbook._core.jobs import progress
from gamesbook.risk.routes import Armies, RulesOfEach, plan_route
from gamesbook.risk.rules import CLASSIC, armies

MAX_TRIALS = 1_000_000
MAX_SIMULATED_ARMIES = 20_000
MAX_SIMULATED_WORK = 200_000_000  # trials x armies


def simulate(
    attackers: int,
    territories: Armies,
    trials: int = 10_000,
    seed: int = 0,
    *,
    garrison: Armies = 1,
    rules: RulesOfEach = CLASSIC,
    retreat_at: int = 0,
    reserve: int = 0,
    rounds: int | None = None,
) -> pd.DataFrame:
    """Play a battle or a campaign `trials` times. The other arguments are those of `campaign`.

    Returns
    -------
    pandas.DataFrame
        One row a trial: whether it was ``won``, the territories ``taken``, the ``attackers`` left without
        the garrisons, the ``defenders`` left in the territory where it stopped, and the ``rounds`` rolled.

    Examples
    --------
    >>> from gamesbook import risk
    >>> bool(abs(risk.simulate(10, 10).won.mean() - 0.5676) < 0.02)
    True
    """
    attackers = armies(attackers, "attackers")
    route = plan_route(territories, garrison, rules, retreat_at, reserve, rounds)
    total = armies(
        attackers + sum(each.defenders for each in route.territories),
        "The total of the armies to simulate",
        MAX_SIMULATED_ARMIES,
    )
    trials = whole_number(trials, "trials", 1, min(MAX_TRIALS, MAX_SIMULATED_WORK // max(total, 1)))
    rng = np.random.default_rng(whole_number(seed, "seed", 0))

    army, standing = np.full(trials, attackers), np.zeros(trials, int)
    taken, rolled, marching = np.zeros(trials, int), np.zeros(trials, int), np.ones(trials, bool)
    for defenders, stay, kind in route.territories:
        standing[marching] = defenders
        for _ in progress(range(route.rounds or attackers + defenders), "Rolling"):
            (fighting,) = np.nonzero(marching & (standing > 0) & (army > route.stop_at))
            if not len(fighting):
                break
            rolling = army[fighting] - route.reserve
            attack = _throw(rng, rolling, kind.attacker_dice, kind.faces, kind.attacker_bonus)
            defence = _throw(rng, standing[fighting], kind.defender_dice, kind.faces, kind.defender_bonus)
            for mine, theirs in zip(attack, defence, strict=False):
                paired = (mine > 0) & (theirs > 0)
                won = mine > theirs if kind.ties == "defender" else mine >= theirs
                army[fighting] -= paired & ~won
                standing[fighting] -= paired & won
            rolled[fighting] += 1
        marching &= (standing == 0) & (army > 0)
        taken += marching
        army[marching] = np.maximum(army[marching] - stay, 0)
    return pd.DataFrame(
        {"won": marching, "taken": taken, "attackers": army, "defenders": standing, "rounds": rolled}
    )


def _throw(
    rng: np.random.Generator, present: NDArray[np.int64], dice: int, faces: int, bonus: int
) -> NDArray[np.int64]:
    """Return the dice as [die, trial], highest first, with 0 for each that a small army may not roll."""
    values = rng.integers(1, faces + 1, (dice, len(present))) * (np.arange(dice)[:, None] < present)
    values = np.sort(values, axis=0)[::-1]
    values[0] += bonus
    return values
