"""The steps of training in PyTorch, the checkpoint between them, and the export to ONNX."""

import copy
import io
import json
import logging
import pickle
import time
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from gamesbook._core.checkpoints import Checkpoint, Content
from gamesbook._core.files import write_whole
from gamesbook.halite.engine.board import SIZE
from gamesbook.halite.imitation.features import PLANES
from gamesbook.halite.imitation.lessons import BATCH, Batch
from gamesbook.halite.imitation.muon import Muon
from gamesbook.halite.imitation.network import UNet
from gamesbook.halite.imitation.policy import FORMAT, LABEL
from gamesbook.halite.imitation.recipes import Recipe

_WEIGHT_DECAY = 0.05


def choose_device(name: str | None) -> torch.device:
    """Return the device of that `name`, or else a GPU if there is one. Raise ValueError if it cannot be used."""
    try:
        device = torch.device(name or ("cuda" if torch.cuda.is_available() else "cpu"))
        torch.zeros(1, device=device).cpu()
    except (RuntimeError, AssertionError, ImportError):
        raise ValueError(f"PyTorch cannot use the device {name!r} here. Try cpu, cuda or mps.") from None
    return device


def optimisers_for(network: nn.Module, rate: float, weight_decay: float) -> list[torch.optim.Optimizer]:
    """Return Muon for the full matrices, and AdamW for the biases, depthwise filters and output layers."""
    matrices = [p for p in network.parameters() if p.ndim > 1 and min(p.shape[:2]) > 5]
    others = [p for p in network.parameters() if not any(p is matrix for matrix in matrices)]
    return [Muon(matrices, rate, weight_decay), torch.optim.AdamW(others, rate, (0.9, 0.98), weight_decay=0)]


class Trainer:
    """A network and its optimisers. `boards` counts what it has seen, and `curve` holds a row for each review."""

    def __init__(self, recipe: Recipe, device: torch.device) -> None:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(recipe.seed)
            self.network = UNet(recipe.block, recipe.width)
        self.network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.recipe, self.device = recipe, device
        self.optimisers = optimisers_for(self.network, recipe.learning_rate, _WEIGHT_DECAY)
        self.boards, self.seconds = 0, 0.0
        self.curve: list[dict[str, float]] = []
        self._losses: list[float] = []

    def step(self, batches: Iterator[Batch], pace: float) -> None:
        """Learn from the next ``recipe.batch`` boards, at `pace` times the learning rate."""
        started, loss, ships = time.perf_counter(), 0.0, 0
        self.network.train().zero_grad()
        for _ in range(self.recipe.batch // BATCH):
            with self._precision():
                logits, moves = self._logits(next(batches))
            part = nn.functional.cross_entropy(logits.float(), moves, reduction="sum")
            (part / (25 * self.recipe.batch)).backward()  # type: ignore[no-untyped-call]
            loss, ships = loss + part.item(), ships + len(moves)
        nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = pace * self.recipe.learning_rate
            with self._precision():
                optimiser.step()
        self._losses.append(loss / max(ships, 1))
        self.boards += self.recipe.batch
        self.seconds += time.perf_counter() - started

    @torch.no_grad()
    def review(self, validation: Sequence[Batch]) -> dict[str, float]:
        """Add a row to the `curve`, and return it."""
        self.network.eval()
        logits, moves = (torch.cat(parts) for parts in zip(*map(self._logits, validation), strict=True))
        row = {
            "boards": self.boards,
            "minutes": round(self.seconds / 60, 2),
            "training_loss": round(sum(self._losses) / len(self._losses), 4),
            "loss": round(nn.functional.cross_entropy(logits, moves).item(), 4),
            "accuracy": round((logits.argmax(1) == moves).float().mean().item(), 4),
        }
        self.curve.append(row)
        self._losses.clear()
        return row

    def _precision(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.recipe.precision == "bfloat16")

    def _logits(self, batch: Batch) -> tuple[Tensor, Tensor]:
        images, cells, moves = (torch.from_numpy(part).to(self.device) for part in batch)
        return self.network(images, cells), moves

    def state(self) -> Content:
        """Return all that a checkpoint must hold."""
        return {
            "boards": self.boards,
            "seconds": self.seconds,
            "curve": self.curve,
            "network": self.network.state_dict(),
            "optimisers": [optimiser.state_dict() for optimiser in self.optimisers],
        }

    def restore(self, content: Content) -> "Trainer":
        """Take up from a `state`."""
        self.network.load_state_dict(content["network"])
        for optimiser, saved in zip(self.optimisers, content["optimisers"], strict=True):
            optimiser.load_state_dict(saved)
        self.boards, self.seconds, self.curve = content["boards"], content["seconds"], content["curve"]
        return self


class Weights(Checkpoint):
    """The `Trainer.state` of a run, as a PyTorch file."""

    kind = "a checkpoint of training"

    def encode(self, content: Content) -> bytes:
        torch.save(content, buffer := io.BytesIO())
        return buffer.getvalue()

    def decode(self, data: bytes) -> Content:
        try:
            return dict(torch.load(io.BytesIO(data), "cpu", weights_only=True))
        except (pickle.UnpicklingError, RuntimeError, EOFError, OSError) as error:
            raise ValueError(error) from error


def export(network: UNet) -> onnx.ModelProto:
    """Return `network` as ONNX."""
    inputs = torch.zeros(2, SIZE, SIZE, len(PLANES)), torch.arange(3)
    return to_onnx(copy.deepcopy(network).cpu(), inputs, ["images", "cells"], ({0: "boards"}, {0: "asked"}))


def to_onnx(
    network: nn.Module, inputs: tuple[Any, ...], names: list[str], shapes: Any, optimize: bool = True
) -> onnx.ModelProto:
    """Trace `network` on some `inputs`. `shapes` names their dimensions that may vary."""
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)  # it notes that torchvision is missing
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        warnings.filterwarnings("ignore", ".*dynamic axes")  # it cannot rename them when an input is a list
        program = torch.onnx.export(
            network.eval(),
            inputs,
            input_names=names,
            output_names=["logits"],
            dynamic_shapes=shapes,
            optimize=optimize,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    for node in model.graph.node:
        del node.metadata_props[:]  # stack traces, which hold the user's paths
    return model


def write_model(model: onnx.ModelProto, card: dict[str, Any], path: Path) -> Path:
    """Write `model` as one file, with its format and its `card` in the metadata."""
    onnx.helper.set_model_props(model, {LABEL: json.dumps({"format": FORMAT, **card})})
    return write_whole(path, model.SerializeToString())
