"""A battle worked out roll by roll. It can stop after so many, and needs no compiled code."""

import numpy as np
from numpy.typing import NDArray

from gamesbook.risk.rolls import all_rolls, chances
from gamesbook.risk.rules import Rules


def wins_within(
    rounds: int, start: NDArray[np.float64], defenders: int, rules: Rules, retreat_at: int
) -> NDArray[np.float64]:
    """Return the chance of winning in at most `rounds` rolls, by attackers left. The rest is as for `endings.fight`."""
    table, wins = chances(rules), np.zeros(len(start))
    most_fallen = rounds * (table.shape[2] - 1)
    if defenders > most_fallen:
        return wins
    # Armies that can never be needed for the dice are left out of the states.
    sizes = np.flatnonzero(start)
    spare = max(max(sizes[0] - most_fallen, retreat_at) - rules.attacker_dice, 0)
    now = np.zeros((sizes[-1] + 1 - spare, defenders + 1))
    now[:, defenders] = start[spare : sizes[-1] + 1]
    for _ in range(rounds):
        after = np.zeros_like(now)
        for (attack, defence), roll in all_rolls(rules).items():
            a = max(attack, retreat_at + 1 - spare)
            states = now[
                a : None if attack == rules.attacker_dice else attack + 1,
                defence : None if defence == rules.defender_dice else defence + 1,
            ]
            for lost in range(roll.pairs + 1 if states.size else 0):
                reached = after[a - lost :, defence - (roll.pairs - lost) :]
                reached[: len(states), : states.shape[1]] += table[attack, defence, lost] * states
        wins[spare : spare + len(after)] += after[:, 0]
        if not (now := after).any():
            break
    return wins
