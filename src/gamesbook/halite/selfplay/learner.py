"""What the lessons and self-play share: networks that descend, and a run of rounds that can resume."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from gamesbook._core.checkpoints import Content
from gamesbook._core.files import write_whole
from gamesbook._core.jobs import progress
from gamesbook.halite.imitation.trainer import Weights, optimisers_for
from gamesbook.halite.imitation.training import CHECKPOINT, CURVE, check_no_model
from gamesbook.halite.selfplay.network import Actor
from gamesbook.halite.selfplay.recipes import Practice, Schooling
from gamesbook.halite.selfplay.senses import Senses, Sights

_WEIGHT_DECAY = 0.01
_COOLING = 0.5  # the share of the run over which the learning rate falls to nothing
_PADDING = 128
_ROWS = 60  # of the curve, each with a checkpoint


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed the weights of new networks, and leave the caller's generator as it was."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        yield


class Learner(ABC):
    """Networks that learn in rounds of `round_size` boards. A round depends only on the `state` and its number."""

    round_size: int

    def __init__(
        self, recipe: Schooling | Practice, device: torch.device, actor: Actor, *more: nn.Module
    ) -> None:
        self.recipe, self.device, self.actor = recipe, device, actor
        self.networks, self.senses = nn.ModuleList([actor, *more]).to(device), Senses().to(device)
        self.optimisers = {each: optimisers_for(each, 0.0, _WEIGHT_DECAY) for each in self.networks}
        self.rounds, self.seconds = 0, 0.0
        self.curve: list[dict[str, float]] = []
        self.exams: list[dict[str, float]] = []

    @abstractmethod
    def learn(self, rng: np.random.Generator) -> dict[str, float]:
        """Learn for a round, and return some measures of it, which the curve averages."""

    def review(self, out: Path) -> dict[str, float]:
        """Return more columns for a row of the curve."""
        return {}

    @property
    def boards(self) -> int:
        """The positions seen so far."""
        return self.rounds * self.round_size

    def precision(self) -> torch.autocast:
        """Return a context in which the networks run at the recipe's precision."""
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.recipe.precision == "bfloat16")

    def ask(self, network: nn.Module, sights: Sights, label: Tensor) -> Tensor:
        """Return a `network`'s output. The batch is padded, since bfloat16 compiles kernels for each new size."""
        rows = torch.arange(-(-len(label) // _PADDING) * _PADDING, device=self.device).clamp(
            max=len(label) - 1
        )
        with self.precision():
            output: Tensor = network(sights.of(rows), label[rows])
        return output[: len(label)].float()

    def descend(self, network: nn.Module, loss: Tensor) -> None:
        """Take one step that lowers a `loss`."""
        network.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        pace = min(1, (1 - self.boards / self.recipe.boards) / _COOLING)
        for optimiser in self.optimisers[network]:
            optimiser.param_groups[0]["lr"] = pace * self.recipe.learning_rate
            with self.precision():
                optimiser.step()

    def run(self, out: Path, source: str) -> None:
        """Learn from where the checkpoint in `out` left off. `source` is a hash of all that it learns from."""
        settings = asdict(self.recipe) | {"source": source}
        del settings["boards"]
        saved = Weights(out / CHECKPOINT, settings, {"source": "games or another model to start from"})
        if not saved.load(self.restore):
            check_no_model(out)
        if self.rounds > (rounds := -(-self.recipe.boards // self.round_size)):
            raise ValueError(
                f"The run in {out} has seen {self.boards:,} boards already. Ask for at least that."
            )
        measures = []
        for number in progress(range(self.rounds, rounds), "Training"):
            started = time.perf_counter()
            measures.append(self.learn(np.random.default_rng([self.recipe.seed, 3, number])))
            self.rounds, self.seconds = number + 1, self.seconds + time.perf_counter() - started
            if self.rounds * _ROWS // rounds > number * _ROWS // rounds:
                means = pd.DataFrame(measures).mean().to_dict() | self.review(out)
                row = {"boards": self.boards, "minutes": self.seconds / 60} | means
                self.curve.append({str(name): round(value, 4) for name, value in row.items()})
                saved.save(**self.state())
                write_whole(out / CURVE, pd.DataFrame(self.curve).to_csv(index=False).encode())
                measures.clear()

    def state(self) -> Content:
        """Return all that a checkpoint must hold."""
        return {
            "progress": [self.rounds, self.seconds, self.curve, self.exams],
            "networks": self.networks.state_dict(),
            "optimisers": [[each.state_dict() for each in pair] for pair in self.optimisers.values()],
        }

    def restore(self, content: Content) -> "Learner":
        """Take up from a `state`."""
        self.rounds, self.seconds, self.curve, self.exams = content["progress"]
        self.networks.load_state_dict(content["networks"])
        for pair, states in zip(self.optimisers.values(), content["optimisers"], strict=True):
            for optimiser, saved in zip(pair, states, strict=True):
                optimiser.load_state_dict(saved)
        return self
