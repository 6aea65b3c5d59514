"""The lessons: one network copies the rule bot and a teacher, and is told whom it is copying."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from gamesbook.halite.engine.board import Move
from gamesbook.halite.engine.kernels import SPAWN
from gamesbook.halite.imitation.lessons import Lesson, Split, positions_of_round
from gamesbook.halite.replays.replay import Replay
from gamesbook.halite.selfplay.learner import Learner, seeded
from gamesbook.halite.selfplay.network import Actor, log_odds
from gamesbook.halite.selfplay.player import STYLES
from gamesbook.halite.selfplay.recipes import Schooling
from gamesbook.halite.selfplay.seas import Seas, Units
from gamesbook.halite.selfplay.spells import mining_spells

RULE_BOT, TEACHER, HUNTING, MINING = range(len(STYLES))
_BATCH = 48  # boards
_HIDDEN = 0.4  # the share of the teacher's boards on which his spell is not told
_REVIEWED = 3  # one in so many of a round's validation boards


class Example(NamedTuple):
    """A position to copy. In the rule bots' games every seat teaches."""

    game: Replay
    step: int
    seat: int
    style: int


def examples(
    games: Sequence[Sequence[Lesson]], seed: int, number: int, rng: np.random.Generator
) -> list[Example]:
    """Return a shuffled round from the rule bots' `games`, and from the teacher's if there are any."""
    chosen = [Example(*position, RULE_BOT) for position in positions_of_round(games[0], seed, number)]
    for lessons in games[1:]:
        positions = positions_of_round(lessons, seed, number)
        spells = {
            game: mining_spells(game, seat) for game, seat in {(game, seat) for game, _, seat in positions}
        }
        for game, step, seat in positions:
            style = TEACHER if rng.random() < _HIDDEN else MINING if spells[game][step] else HUNTING
            chosen.append(Example(game, step, seat, style))
    return [chosen[place] for place in rng.permutation(len(chosen))]


class School(Learner):
    """Teaches a new network. The first of the `games` are the rule bots', and the second, if any, the teacher's."""

    def __init__(self, recipe: Schooling, device: torch.device, games: Sequence[Split]) -> None:
        with seeded(recipe.seed):
            super().__init__(recipe, device, Actor(recipe.width, recipe.depth))
        self._training = [each.training for each in games]
        self._validation = examples([each.validation for each in games], 0, 0, np.random.default_rng(0))
        self.round_size = len(self._validation)

    def learn(self, rng: np.random.Generator) -> dict[str, float]:
        chosen, losses = examples(self._training, self.recipe.seed, self.rounds, rng), []
        for start in range(0, len(chosen), _BATCH):
            scores, units, orders, _ = self._answer(chosen[start : start + _BATCH])
            sails = (units.is_ship == 1) & (orders < Move.CONVERT)
            moving = torch.nn.functional.cross_entropy(scores[sails, :5], orders[sails], reduction="sum")
            spends = (orders >= Move.CONVERT).float()
            spending = torch.nn.functional.binary_cross_entropy_with_logits(
                log_odds(scores, units.is_ship), spends
            )
            self.descend(self.actor, loss := moving / len(orders) + 2 * spending)
            losses.append(loss.detach())
        return {"loss": torch.stack(losses).mean().item()}

    @torch.no_grad()
    def review(self, out: Path) -> dict[str, float]:
        """Return the share of the moves in the validation games that it predicts, in each style."""
        chosen, marks = self._validation[::_REVIEWED], []
        for start in range(0, len(chosen), _BATCH):
            scores, units, orders, styles = self._answer(chosen[start : start + _BATCH])
            sails = (units.is_ship == 1) & (orders < Move.CONVERT)
            marks.append(torch.stack([styles, scores[:, :5].argmax(1) == orders])[:, sails])
        styles, right = torch.cat(marks, 1)
        return {STYLES[k]: right[styles == k].float().mean().item() for k in sorted(set(styles.tolist()))}

    def _answer(self, chosen: Sequence[Example]) -> tuple[Tensor, Units, Tensor, Tensor]:
        """Return the network's scores for the units that teach, those units, their orders and their styles."""
        seas = Seas.of([each.game[each.step] for each in chosen], self.device)
        given = [each.game.orders(each.step) for each in chosen]
        by_cell = torch.tensor(
            np.array([(SPAWN * each.spawns, each.moves) for each in given]), device=self.device
        )
        seat, style = torch.tensor([(each.seat, each.style) for each in chosen], device=self.device).T
        everyone = seas.units()
        teaches = (style[everyone.game] == RULE_BOT) | (seat[everyone.game] == everyone.seat)
        units = Units(*(part[teaches] for part in everyone))
        scores = self.ask(self.actor, self.senses(seas, units), style[units.game])
        return scores, units, by_cell[units.game, units.is_ship, units.cell], style[units.game]
