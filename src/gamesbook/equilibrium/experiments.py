"""The long experiments on the Riddler's game. ``gamesbook experiment`` stores their results in data/."""

import math
from pathlib import Path

import pandas as pd

from gamesbook import blotto
from gamesbook._core.checkpoints import Checkpoint
from gamesbook._core.jobs import progress
from gamesbook.blotto.experiments import first_rounds
from gamesbook.equilibrium.full_size.approximate import approximate_blotto, as_field, attack
from gamesbook.equilibrium.full_size.hardening import harden
from gamesbook.equilibrium.full_size.riddler import RIDDLER, riddler_mix
from gamesbook.equilibrium.full_size.scanning import scan
from gamesbook.equilibrium.full_size.tournaments import entering
from gamesbook.equilibrium.game.mixes import Mix, dashed
from gamesbook.equilibrium.game.rules import Game
from gamesbook.stored import Result

_TRAINING = {"plans": 20_000, "rounds": 2000, "seed": 0}


def train() -> Result:
    """Find the mix that ships."""
    mix = approximate_blotto(RIDDLER.soldiers, RIDDLER.enemy, RIDDLER.values, **_TRAINING)
    return pd.DataFrame({"plan": map(dashed, mix), "weight": mix.whole_weights}), _TRAINING


def attacks() -> Result:
    """Search for the stored mix's best counter in three ways, with a seed that training never saw, and bound it."""
    starts, seed, time_limit, mix, rows = 10_000, 1, 60, riddler_mix(), []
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


def scans(checkpoints: Path) -> Result:
    """Prove the exploitability of a mix for each of several armies, and see how much of it searches find."""
    starts, seeds, rows = 1000, 10, []
    for soldiers in progress((20, 30, 40, 50, 60, 80, 100), "Armies"):
        game, mix = _trained(soldiers, checkpoints)
        best = scan(mix, game, checkpoint=checkpoints / f"scan-{soldiers}.json")
        rows.append(
            {
                "soldiers": soldiers,
                "replies": math.comb(soldiers + len(game.values) - 1, soldiers),
                "plan": best.plan,
                "proved": float(best.payoff),
                "searched": [float(attack(mix, game, starts, seed).found) for seed in range(1, seeds + 1)],
            }
        )
    return pd.DataFrame(rows), {"training": _TRAINING, "starts": starts, "seeds": seeds}


def hardenings(checkpoints: Path) -> Result:
    """Feed their true best counters back into the mixes for the smaller armies."""
    aim, most, keep, courses = 0.007, 5, 8000, []
    for soldiers in (20, 30, 40):
        game, mix = _trained(soldiers, checkpoints)
        courses.append(harden(mix, game, aim, most, keep).course.assign(soldiers=soldiers))
    return pd.concat(courses), {"training": _TRAINING, "aim": aim, "scans": most, "keep": keep}


def _trained(soldiers: int, checkpoints: Path) -> tuple[Game, Mix]:
    """Return the Riddler's game for so many `soldiers`, and a mix made as the one that ships was."""
    game = Game(soldiers, soldiers, RIDDLER.values)
    if game == RIDDLER:
        return game, riddler_mix()
    file = Checkpoint(checkpoints / f"mix-{soldiers}.json", {"soldiers": soldiers, **_TRAINING})
    if (mix := file.load(lambda content: Mix(content["plans"], content["weights"]))) is None:
        mix = approximate_blotto(soldiers, soldiers, game.values, **_TRAINING)
        file.save(plans=mix.plans.tolist(), weights=mix.whole_weights.tolist())
    return game, mix
