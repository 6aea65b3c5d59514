"""Self-play by proximal policy optimisation, with each ship as a learner of its own."""

import copy
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from gamesbook._core.checkpoints import Content
from gamesbook.halite.engine.board import CELLS, EPISODE_STEPS, Move
from gamesbook.halite.engine.kernels import SPAWN
from gamesbook.halite.engine.maps import new_game
from gamesbook.halite.selfplay import credit
from gamesbook.halite.selfplay.choosing import BARRED, choose
from gamesbook.halite.selfplay.exams import TRAINING_SEEDS, sit
from gamesbook.halite.selfplay.learner import Learner, seeded
from gamesbook.halite.selfplay.network import Actor, Critic, log_odds, write_model
from gamesbook.halite.selfplay.partners import Bout
from gamesbook.halite.selfplay.player import SEATS, STYLES
from gamesbook.halite.selfplay.recipes import Practice
from gamesbook.halite.selfplay.seas import Seas, Units, turn
from gamesbook.halite.selfplay.senses import AT_STEP, Sights

# A seat's role: a learner among learners, a learner beside partners, or a partner.
ALONE, SPARRING, PARTNER = range(3)
_TURNS, _STEPS = 20, 12  # in a round: turns played, and steps of descent
_CLIP = 0.2
_SCALE = 100.0  # the halite in one unit of a value or a loss
_FIRMNESS = 2.0  # multiplies the scores of a pupil that spars, so that it seldom blunders by chance
_CROP = AT_STEP.index("crop")


class Played(NamedTuple):
    """What the units saw and did, in one turn or many. `chance` is a logarithm, and `first` the pupil's scores."""

    own: Tensor
    moves: Tensor
    role: Tensor
    is_ship: Tensor
    first: Tensor
    free: Tensor
    order: Tensor
    chance: Tensor


class Coach(Learner):
    """Plays ``recipe.tables`` games at once, and learns from every `_TURNS` turns of them."""

    recipe: Practice

    def __init__(self, recipe: Practice, device: torch.device, start: Actor) -> None:
        with seeded(recipe.seed):
            self.critic = Critic(start.width, PARTNER + 1)
        super().__init__(recipe, device, copy.deepcopy(start), self.critic)
        self.pupil, self.round_size = start.to(device), _TURNS * recipe.tables
        self._style = STYLES.index(recipe.style)
        self._roles = torch.full((recipe.tables, SEATS), ALONE, device=device)
        sparring = np.linspace(0, recipe.tables, round(recipe.sparring * recipe.tables), endpoint=False)
        for number, table in enumerate(sparring.astype(int).tolist()):
            self._roles[table] = SPARRING
            self._roles[table, [0, 1 + number % (SEATS - 1)]] = PARTNER
        self.bouts: dict[int, Bout] = {}  # by table
        # The first games are cut short, so that later every round holds every phase. Only the critic learns from them.
        lengths = np.linspace(EPISODE_STEPS, 2, recipe.tables, endpoint=False).astype(int)
        self.seas = self._new_games(
            np.random.default_rng([recipe.seed, 4]), dict(enumerate(lengths.tolist()))
        )

    def learn(self, rng: np.random.Generator) -> dict[str, float]:
        generator = torch.Generator(self.device).manual_seed(int(rng.integers(2**63)))
        played, gain, target, measures = self._play(rng, generator)
        for some in torch.randperm(len(gain), generator=generator, device=self.device).chunk(_STEPS):
            judged = some[::2]
            value = self.ask(self.critic, Sights(*played[:2]).of(judged), played.role[judged])
            self.descend(self.critic, (value - target[judged] / _SCALE).square().mean())
            some = some[played.role[some] != PARTNER]
            loss, health = self._loss(Played(*(part.index_select(0, some) for part in played)), gain[some])
            if self.rounds * _TURNS >= EPISODE_STEPS:
                self.descend(self.actor, loss)
        return measures | {name: value.item() for name, value in health.items()}

    def _loss(self, played: Played, gain: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
        """Return PPO's loss on the moves, with a pull towards the pupil. Spending is only held to the pupil's."""
        scores = self.ask(self.actor, Sights(*played[:2]), torch.full_like(played.role, self._style))
        sails = (played.is_ship == 1) & (played.order < Move.CONVERT)
        ratio = (_chance(scores, played.free, played.order) - played.chance).exp()
        gain = gain - gain.mean()
        improvement = torch.minimum(ratio * gain, ratio.clamp(1 - _CLIP, 1 + _CLIP) * gain)[sails].mean()
        now, first = scores[sails, :5].log_softmax(1), played.first[sails, :5].log_softmax(1)
        drift = (first.exp() * (first - now)).sum(1).mean()
        odds, first_odds = (log_odds(each, played.is_ship) for each in (scores, played.first))
        spending = nn.functional.binary_cross_entropy_with_logits(odds, first_odds.sigmoid())
        health = {"entropy": -(now.exp() * now).sum(1).mean(), "drift": drift}
        health["range"] = (now.amax(1) - now.amin(1)).mean()
        return (self.recipe.pull * drift - improvement) / _SCALE + spending, health

    @torch.no_grad()
    def _play(
        self, rng: np.random.Generator, generator: torch.Generator
    ) -> tuple[Played, Tensor, Tensor, dict[str, float]]:
        """Return a round's moves, their shared advantages, the critic's targets and how its finished games ended."""
        turns, crews, rewards, values, parents, ends = [], [], [], [], [], []
        units = self.seas.units()
        sights, role, value = self._look(units)
        for _ in range(_TURNS):
            turns.append(self._decide(units, sights, role, generator))
            crews.append(units)
            values.append(value)
            before, orders, over = self.seas, turns[-1].order, self.seas.turns_left == 1
            self.seas, paid, heirs = turn(before, units, orders)
            if over.any():
                ends.append(self._restart(over, rng))

            after = self.seas.units()
            parent = heirs[after.game, after.is_ship, after.cell]
            parents.append(
                parent.masked_fill(over[after.game] | (orders[parent] == SPAWN) & (after.is_ship == 1), -1)
            )
            kept = credit.handed_back(
                credit.worth(self.seas, after, before.turns_left), parents[-1], len(orders)
            )
            waste = (
                self.recipe.thrift
                * sights.moves[:, 0, _CROP].float()
                * credit.growth_lost(before, units, orders)
            )
            rewards.append(
                paid * units.is_ship + kept - credit.worth(before, units, before.turns_left) - waste
            )
            units = after
            sights, role, value = self._look(units)

        own = credit.advantages(rewards, [*values, value], parents)
        gains = [
            credit.shared(*pair, self.recipe.tables, self.recipe.spite)
            for pair in zip(own, crews, strict=True)
        ]
        played = Played(*map(torch.cat, zip(*turns, strict=True)))
        return played, torch.cat(gains), torch.cat(own) + torch.cat(values), self._measures(played, ends)

    def _look(self, units: Units) -> tuple[Sights, Tensor, Tensor]:
        sights = Sights(
            *(part.to(getattr(torch, self.recipe.precision)) for part in self.senses(self.seas, units))
        )
        role = self._roles[units.game, units.seat]
        return sights, role, _SCALE * self.ask(self.critic, sights, role)

    def _decide(self, units: Units, sights: Sights, role: Tensor, generator: torch.Generator) -> Played:
        (learners,) = (role != PARTNER).nonzero().T
        first = self.ask(self.pupil, sights, torch.full_like(role, self._style))
        own = self.ask(self.actor, sights.of(learners), torch.full_like(learners, self._style))
        scores = torch.cat([_FIRMNESS * first[:, :5], first[:, 5:]], 1).index_copy(0, learners, own)
        orders, free = choose(self.seas, units, scores, generator)
        if self.bouts:
            orders = self._with_rule_bots(units, orders)
        return Played(*sights, role, units.is_ship, first, free, orders, _chance(scores, free, orders))

    def _with_rule_bots(self, units: Units, orders: Tensor) -> Tensor:
        place = tuple(part.cpu().numpy() for part in (units.game, units.is_ship, units.cell))
        by_cell = np.zeros((self.recipe.tables, 2, CELLS), np.int64)
        by_cell[place] = orders.cpu().numpy()
        for table, bout in self.bouts.items():
            by_cell[table] = bout.play(bout.orders(by_cell[table]))
        return torch.tensor(by_cell[place], device=self.device)

    def _restart(self, over: Tensor, rng: np.random.Generator) -> Tensor:
        """Replace the games that are `over`, and return their [role or bank, seat]."""
        ends = torch.stack([self._roles[over].flatten(), self.seas.bank[over].flatten()])
        lengths = dict.fromkeys(over.nonzero()[:, 0].tolist(), EPISODE_STEPS)
        for part, fresh in zip(self.seas, self._new_games(rng, lengths), strict=True):
            part[over] = fresh
        return ends

    def _new_games(self, rng: np.random.Generator, lengths: dict[int, int]) -> Seas:
        """Return a game of some length for each of some tables, and seat its rule bots."""
        games = []
        for table, length in lengths.items():
            games.append(new_game(SEATS, seed := int(rng.integers(*TRAINING_SEEDS)), length))
            if self.recipe.partner != "pupil" and (
                seats := (self._roles[table] == PARTNER).nonzero()[:, 0].tolist()
            ):
                self.bouts[table] = Bout(seed, length, seats)
        return Seas.of(games, self.device)

    def _measures(self, played: Played, ends: list[Tensor]) -> dict[str, float]:
        """Return the mean fleet and final bank of each role."""
        roles, banks = torch.cat([torch.zeros(2, 0, device=self.device), *ends], 1)
        measures = {}
        for role, name in enumerate(("alone", "sparring", "partner")):
            seats = _TURNS * (self._roles == role).sum()
            measures[f"ships {name}"] = (played.is_ship[played.role == role].sum() / seats).item()
            measures[f"bank {name}"] = banks[roles == role].mean().item()
        return measures

    def review(self, out: Path) -> dict[str, float]:
        """Save a model and let it sit an exam, if one is due."""
        due = self.boards * self.recipe.exams // self.recipe.boards
        if due > (self.exams[-1]["boards"] * self.recipe.exams // self.recipe.boards if self.exams else 0):
            model = write_model(
                self.actor, {"styles": [self.recipe.style]}, out / f"after-{self.boards}.onnx"
            )
            self.exams.append({"boards": self.boards} | sit(model, self.recipe))
        return {}

    def state(self) -> Content:
        bouts = {
            table: [*bout.opening, torch.tensor(np.array(bout.log))] for table, bout in self.bouts.items()
        }
        return super().state() | {"seas": list(self.seas), "bouts": bouts}

    def restore(self, content: Content) -> Learner:
        self.seas = Seas(*(part.to(self.device) for part in content["seas"]))
        for table, (seed, length, seats, log) in content["bouts"].items():
            self.bouts[table] = bout = Bout(seed, length, seats)
            for orders in log.cpu().numpy():
                bout.orders(orders)  # this brings back what the bots remember, but the log decides
                bout.play(orders)
        return super().restore(content)


def _chance(scores: Tensor, free: Tensor, orders: Tensor) -> Tensor:
    """Return the logarithm of each move's chance. It means nothing for a unit that does not sail."""
    return scores[:, :5].masked_fill(~free, BARRED).log_softmax(1).gather(1, orders[:, None] % 5)[:, 0]
