"""A battle as an absorbing Markov chain."""

import dataclasses

import pandas as pd
from scipy.sparse import csr_array

from gamesbook._core.annotations import checked
from gamesbook.risk.battles import check_battle
from gamesbook.risk.rolls import chances
from gamesbook.risk.rules import CLASSIC, Rules

MAX_STATES = 300_000
_MAX_FRAME_STATES = 5000


@checked
@dataclasses.dataclass(frozen=True, eq=False)
class Chain:
    """The states that a battle can reach, and the chance of going from each to each in one roll.

    Attributes
    ----------
    states
        Pairs (attackers, defenders), starting with the first. Those in which the fight goes on come first.
    transient
        How many of the states those are. The others are absorbing.
    matrix
        The transition matrix, sparse, in the order of `states`. Each row adds up to 1.
    """

    states: tuple[tuple[int, int], ...] = dataclasses.field(repr=False)
    transient: int
    matrix: csr_array

    def to_frame(self) -> pd.DataFrame:
        """Return the matrix in full: the chance of going ``from`` each row ``to`` each column, such as "3 v 2"."""
        if len(self.states) > _MAX_FRAME_STATES:
            raise ValueError(
                f"{len(self.states):,} states are too many to write out in full. Use the sparse matrix."
            )
        labels = [f"{a} v {d}" for a, d in self.states]
        return pd.DataFrame(self.matrix.toarray(), pd.Index(labels, name="from"), pd.Index(labels, name="to"))


def markov_chain(
    attackers: int, defenders: int, *, rules: Rules | str = CLASSIC, retreat_at: int = 0
) -> Chain:
    """Return the Markov chain of a battle. The arguments are those of `battle`.

    Examples
    --------
    >>> from gamesbook import risk
    >>> risk.markov_chain(2, 1).states
    ((2, 1), (1, 1), (2, 0), (1, 0), (0, 1))
    """
    first_a, first_d, rules, retreat_at = check_battle(attackers, defenders, rules, retreat_at)
    if (size := (first_a + 1) * (first_d + 1)) > MAX_STATES:
        raise ValueError(
            f"This chain has up to {size:,} states, but the limit is {MAX_STATES:,}. Use battle instead."
        )
    table = chances(rules).tolist()
    moves: dict[tuple[int, int], dict[tuple[int, int], float]] = {}
    waiting, over = [(first_a, first_d)], set()
    while waiting:
        a, d = state = waiting.pop()
        if state in moves:
            continue
        if d == 0 or a <= retreat_at:
            moves[state] = {state: 1.0}
            over.add(state)
            continue
        dice = min(a, rules.attacker_dice), min(d, rules.defender_dice)
        moves[state] = {
            (a - lost, d - min(dice) + lost): p for lost, p in enumerate(table[dice[0]][dice[1]]) if p
        }
        waiting += moves[state]
    states = sorted(
        moves, key=lambda state: (state in over, state in over and state[1], -sum(state), -state[0])
    )
    index = {state: i for i, state in enumerate(states)}
    rows, columns, values = zip(
        *((index[s], index[t], p) for s in states for t, p in moves[s].items()), strict=True
    )
    matrix = csr_array((values, (rows, columns)), shape=(len(states), len(states)))
    return Chain(tuple(states), len(states) - len(over), matrix)
