"""Battles and campaigns played with random dice. This shares no tables with the exact methods."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gamesbook._core.checks import whole_number
from gamesbook._core.jobs import progress
from gamesbook.risk.campaigns import Armies, check_route
from gamesbook.risk.rules import CLASSIC, Rules, armies, as_rules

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
    rules: Rules | str = CLASSIC,
    retreat_at: int = 0,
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
    attackers, retreat_at = armies(attackers, "attackers"), armies(retreat_at, "retreat_at")
    route, rules = check_route(territories, garrison), as_rules(rules)
    total = armies(
        attackers + sum(each for each, _ in route),
        "The total of the armies to simulate",
        MAX_SIMULATED_ARMIES,
    )
    trials = whole_number(trials, "trials", 1, min(MAX_TRIALS, MAX_SIMULATED_WORK // max(total, 1)))
    rng = np.random.default_rng(whole_number(seed, "seed", 0))

    army, standing = np.full(trials, attackers), np.zeros(trials, int)
    taken, rounds, marching = np.zeros(trials, int), np.zeros(trials, int), np.ones(trials, bool)
    for defenders, stay in route:
        standing[marching] = defenders
        for _ in progress(range(attackers + defenders), "Rolling"):
            (fighting,) = np.nonzero(marching & (standing > 0) & (army > retreat_at))
            if not len(fighting):
                break
            attack = _throw(rng, army[fighting], rules.attacker_dice, rules.faces, rules.attacker_bonus)
            defence = _throw(rng, standing[fighting], rules.defender_dice, rules.faces, rules.defender_bonus)
            for mine, theirs in zip(attack, defence, strict=False):
                paired = (mine > 0) & (theirs > 0)
                won = mine > theirs if rules.ties == "defender" else mine >= theirs
                army[fighting] -= paired & ~won
                standing[fighting] -= paired & won
            rounds[fighting] += 1
        marching &= (standing == 0) & (army > 0)
        taken += marching
        army[marching] = np.maximum(army[marching] - stay, 0)
    return pd.DataFrame(
        {"won": marching, "taken": taken, "attackers": army, "defenders": standing, "rounds": rounds}
    )


def _throw(
    rng: np.random.Generator, present: NDArray[np.int64], dice: int, faces: int, bonus: int
) -> NDArray[np.int64]:
    """Return the dice as [die, trial], highest first, with 0 for each that a small army may not roll."""
    values = rng.integers(1, faces + 1, (dice, len(present))) * (np.arange(dice)[:, None] < present)
    values = np.sort(values, axis=0)[::-1]
    values[0] += bonus
    return values
