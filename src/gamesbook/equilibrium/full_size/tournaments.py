"""How a mix fares when one plan is drawn from it and entered in a tournament."""

import dataclasses

import numpy as np
import pandas as pd

from gamesbook import blotto
from gamesbook._core.annotations import checked, checked_except
from gamesbook.blotto.scoring import scores
from gamesbook.equilibrium.game.mixes import Mix
from gamesbook.equilibrium.game.rules import Game


@checked
@dataclasses.dataclass(frozen=True, eq=False)
class Entry:
    """The results of every plan of a mix, each entered alone.

    Attributes
    ----------
    draws
        One row a plan of the mix: its ``chance`` of being drawn, its ``score`` and the ``place`` it would take.
    standings
        The tournament's own, as from `gamesbook.blotto.standings`.
    """

    draws: pd.DataFrame = dataclasses.field(repr=False)
    standings: pd.DataFrame = dataclasses.field(repr=False)

    def summary(self) -> dict[str, float]:
        """Return the number of ``entries``, the score of the ``winner``, and how the mix fares.

        That is its mean ``score``, its ``median_place``, its ``best_place`` and its ``chance_of_first``.
        """
        chance, score, place = (self.draws[name].to_numpy() for name in ("chance", "score", "place"))
        return {
            "entries": len(self.standings),
            "winner": float(self.standings["score"].iloc[0]),
            "score": float(chance @ score),
            "median_place": int(np.quantile(place, 0.5, weights=chance, method="inverted_cdf")),
            "best_place": int(place.min()),
            "chance_of_first": float(chance[place == 1].sum()),
        }


@checked_except("mix")
def entering(mix: Mix, field: blotto.Field) -> Entry:
    """Return the score and the place of each plan of `mix`, as an outsider in `field`.

    Examples
    --------
    >>> from gamesbook import blotto, equilibrium
    >>> mix = equilibrium.Mix([3, 5, 8, 10, 13, 1, 26, 30, 2, 2])
    >>> equilibrium.entering(mix, blotto.riddler(1)).summary()["median_place"]
    2
    """
    rules, table = field.rules, blotto.standings(field)
    mix = Game(rules.soldiers, rules.soldiers, rules.values).check(mix)
    reached = scores(mix.plans, field)
    places = 1 + np.searchsorted(-table["score"].to_numpy(), -reached - 1e-13)
    return Entry(pd.DataFrame({"chance": mix.probabilities, "score": reached, "place": places}), table)
