"""The long experiments on the Riddler's game. ``gamesbook experiment`` stores their results in data/."""

import pandas as pd

from gamesbook import blotto
from gamesbook.blotto.experiments import first_rounds
from gamesbook.equilibrium.full_size.approximate import approximate_blotto, as_field, attack
from gamesbook.equilibrium.full_size.riddler import RIDDLER, riddler_mix
from gamesbook.equilibrium.full_size.tournaments import entering
from gamesbook.equilibrium.game.mixes import dashed
from gamesbook.stored import Result


def train() -> Result:
    """Find that mix."""
    settings = {"plans": 20_000, "rounds": 2000, "seed": 0}
    mix = approximate_blotto(RIDDLER.soldiers, RIDDLER.enemy, RIDDLER.values, **settings)
    return pd.DataFrame({"plan": map(dashed, mix), "weight": mix.whole_weights}), settings


def attacks() -> Result:
    """Search for the stored mix's best counter in three ways, with a seed that training never saw, and bound it."""
    starts, seed, time_limit, mix, rows = 10_000, 1, 300, riddler_mix(), []
    for sampling in ("latin", "by_value"):
        climbs = blotto.search(as_field(mix, RIDDLER), starts, seed, sampling=sampling)
        best = climbs.iloc[int(climbs["margin"].argmax())]
        rows.append({"search": sampling, "plan": best["plan"], "found": best["margin"]})
    annealed = attack(mix, RIDDLER, starts, seed)
    rows.append({"search": "annealing", "plan": annealed.plan, "found": float(annealed.found)})
    bound = attack(mix, RIDDLER, 1, seed, time_limit=time_limit).bound
    return pd.DataFrame(rows), {"starts": starts, "seed": seed, "time_limit": time_limit, "bound": bound}


def tournaments() -> Result:
    """Enter the stored mix in rounds 1 to 4. Round 5 has other castles."""
    mix, fields = riddler_mix(), enumerate(first_rounds(4), start=1)
    rows = [{"round": number, **entering(mix, field).summary()} for number, field in fields]
    return pd.DataFrame(rows), {}
