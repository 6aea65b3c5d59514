"""Learning the leans from the final bank, by an evolution strategy.

In each game two copies of the network sit with two rule bots. One has its leans shifted at random, and the other by the
opposite shift. The leans then move towards whichever banked more.
"""

import copy
import hashlib
from pathlib import Path

import numpy as np
import pandas as pd

from gamesbook._core.checkpoints import Checkpoint, Content
from gamesbook._core.files import write_whole
from gamesbook._core.jobs import progress, run_jobs
from gamesbook.halite.bots.rule.bot import rule_agent
from gamesbook.halite.engine.board import Floats
from gamesbook.halite.imitation.policy import MODEL
from gamesbook.halite.imitation.training import CURVE, check_no_model
from gamesbook.halite.selfplay.exams import TRAINING_SEEDS, faultless_game
from gamesbook.halite.selfplay.leans import SPREADS, Leans
from gamesbook.halite.selfplay.network import actor_of, export, write_model
from gamesbook.halite.selfplay.player import SEATS, Player, SelfTaught

BATCH = 40  # games between two steps
_RATE = 5.0  # spreads of a lean, for each unit of its slope
_CUSHION = 5000  # added to banks before they are compared, so that one ruined fleet does not decide a step
_SEATING = ("more", "less", "rule bot", "rule bot")


class _File(Checkpoint):
    kind = "a refinement's checkpoint"


def evolve(start: Player, out: Path, games: int, seed: int, n_jobs: int | None) -> Player:
    """Play whole batches until there are `games`, and write the model with the mean leans of the later half."""
    settings = {"seed": seed, "start": hashlib.sha256(start.model).hexdigest(), "spreads": SPREADS}
    file = _File(out / "checkpoint.json", settings, {"start": "weights to start from", "spreads": "leans"})
    course = file.load(_restore) or []
    if not course:
        check_no_model(out)
    file.save(course=course)  # a folder that cannot be written fails now

    actor, trial, batches = actor_of(start), copy.copy(start), -(-games // BATCH)
    first = {name: start.card.get("leans", {}).get(name, 0.0) for name in SPREADS}
    actor.leans, spreads = Leans(first), np.array(list(SPREADS.values()))
    trial.model = export(actor, open_leans=True).SerializeToString()
    for number in progress(range(len(course), batches), "Refining"):
        leans = np.array(course[-1]["leans"] if course else [*first.values()])
        rng = np.random.default_rng([seed, 5, number])
        shifts = rng.standard_normal((BATCH, len(spreads)))
        maps = rng.integers(*TRAINING_SEEDS, BATCH).tolist()
        seatings = [rng.permutation(_SEATING).tolist() for _ in maps]
        trials = list(zip(shifts * spreads, maps, seatings, strict=True))
        banks = np.array(run_jobs(_banks, trials, trial, leans, description="Playing", n_jobs=n_jobs))
        gains = np.log((banks[:, 0] + _CUSHION) / (banks[:, 1] + _CUSHION)) / 2
        leans += _RATE * spreads * (gains @ shifts) / BATCH
        row = {
            "games": BATCH * (number + 1),
            "bank": banks[:, :2].mean(),
            "bank rule bot": banks[:, 2:].mean(),
            "ahead": (banks[:, :2, None] > banks[:, None, 2:]).mean(),
            "leans": leans.round(5).tolist(),
        }
        course.append(row)
        file.save(course=course)

    curve = pd.DataFrame(course[:batches])
    mean = np.mean(curve.pop("leans")[batches // 2 :].tolist(), axis=0).round(3)
    actor.leans = Leans(dict(zip(SPREADS, mean.tolist(), strict=True)))
    write_whole(out / CURVE, curve.to_csv(index=False).encode())
    refinement = {**settings, "curve": curve.round(3).to_dict("list")}
    return Player(write_model(actor, start.card | {"refinement": refinement}, out / MODEL))


def _restore(content: Content) -> list[Content]:
    return [
        row | {"leans": np.reshape(row["leans"], len(SPREADS)).astype(float).tolist()}
        for row in content["course"]
    ]


def _banks(game: tuple[Floats, int, list[str]], trial: Player, leans: Floats) -> list[int]:
    """Return the final banks of one game, in the order of `_SEATING`. A fleet that was wiped out has none."""
    shift, seed, seating = game
    bots = {"rule bot": rule_agent()}
    for name, sign in (("more", 1), ("less", -1)):
        player = copy.copy(trial)
        player._extra_inputs = {"leans": (leans + sign * shift).astype(np.float32)}
        bots[name] = SelfTaught(player=player)
    rewards = faultless_game(bots, seating, seed).rewards
    return [
        max(rewards[seat] or 0, 0)
        for seat in sorted(range(SEATS), key=lambda seat: _SEATING.index(seating[seat]))
    ]
