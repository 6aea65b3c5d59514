"""A shallow U-Net on the torus, from 21 x 21 cells to 7 x 7 and back, with five logits for each cell."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from gamesbook.halite.engine.board import CELLS, DISTANCE, SIZE
from gamesbook.halite.imitation.features import MOVES, PLANES

_STRIDE = 3
_RADIUS = 3  # of the last convolution's diamond
_EXPANSION = 3  # in an EfficientNet block


class _Wrap(torch.autograd.Function):
    """Circular padding by one cell. PyTorch's own takes longer to differentiate than the convolution does."""

    @staticmethod
    def forward(ctx: object, x: Tensor) -> Tensor:
        boards, channels, size, _ = x.shape
        padded = x.new_empty(boards, size + 2, size + 2, channels).permute(0, 3, 1, 2)
        padded[..., 1:-1, 1:-1] = x
        padded[..., 0, 1:-1], padded[..., -1, 1:-1] = x[..., -1, :], x[..., 0, :]
        padded[..., 0], padded[..., -1] = padded[..., -2], padded[..., 1]
        return padded

    @staticmethod
    def backward(ctx: object, gradient: Tensor) -> Tensor:
        gradient[..., 1] += gradient[..., -1]
        gradient[..., -2] += gradient[..., 0]
        gradient[..., 1, :] += gradient[..., -1, :]
        gradient[..., -2, :] += gradient[..., 0, :]
        return gradient[..., 1:-1, 1:-1]


class TorusConv(nn.Conv2d):
    """A 3 x 3 convolution that wraps around the edges."""

    def __init__(self, channels: int, groups: int = 1) -> None:
        super().__init__(channels, channels, 3, groups=groups)

    def forward(self, x: Tensor) -> Tensor:
        if self.training:
            return super().forward(_Wrap.apply(x))  # type: ignore[no-untyped-call]
        return super().forward(nn.functional.pad(x, (1, 1, 1, 1), mode="circular"))


class Residual(nn.Sequential):
    """Layers whose output is added to their input."""

    def forward(self, x: Tensor) -> Tensor:
        change: Tensor = super().forward(x)  # type: ignore[no-untyped-call]
        return x + change


class Excitation(nn.Module):
    """Squeeze and excitation: scales each channel by a function of the means over the whole board."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        narrow = max(channels // 4, 1)
        self.gate = nn.Sequential(nn.Linear(channels, narrow), nn.SiLU(), nn.Linear(narrow, channels))

    def forward(self, x: Tensor) -> Tensor:
        gate: Tensor = self.gate(x.mean((2, 3)))
        return x * (2 * gate.sigmoid())[..., None, None]


def plain_block(channels: int) -> nn.Module:
    """Return two full convolutions with a shortcut."""
    return Residual(TorusConv(channels), nn.ReLU(inplace=True), TorusConv(channels))


def efficient_block(channels: int) -> nn.Module:
    """Return EfficientNet's block: widen, convolve each channel alone, excite, and narrow again."""
    wide = _EXPANSION * channels
    return Residual(
        nn.Conv2d(channels, wide, 1),
        nn.SiLU(),
        TorusConv(wide, groups=wide),
        nn.SiLU(),
        Excitation(wide),
        nn.Conv2d(wide, channels, 1),
    )


BLOCKS: dict[str, Callable[[int], nn.Module]] = {"plain": plain_block, "efficient": efficient_block}


class UNet(nn.Module):
    """Maps images [board, row, column, plane] to the logits [cell, move] of chosen cells.

    Its last layers are eight times as wide as the first. They are a convolution like any other, but are worked
    out only at the cells asked for, and a fleet stands on one cell in twenty.
    """

    patches: Tensor

    def __init__(self, block: str = "plain", width: int = 32) -> None:
        super().__init__()
        make, coarse, wide = BLOCKS[block], 2 * width, 8 * width
        self.embed = nn.Linear(len(PLANES), width)
        self.encode = make(width)
        self.middle = Residual(
            nn.Conv2d(width, coarse, _STRIDE, _STRIDE),
            make(coarse),
            Excitation(coarse),
            make(coarse),
            nn.ConvTranspose2d(coarse, width, _STRIDE, _STRIDE),
        )
        self.decode = make(width)
        self.register_buffer("patches", torch.from_numpy(_patches()), persistent=False)
        self.around = nn.Linear(self.patches.shape[1] * width, wide)
        self.here = nn.Linear(len(PLANES), wide, bias=False)
        self.decide = nn.Sequential(
            *(
                Residual(nn.LayerNorm(wide), nn.Linear(wide, wide), nn.GELU(), nn.Linear(wide, wide))
                for _ in range(2)
            ),
            nn.LayerNorm(wide),
            nn.Linear(wide, len(MOVES)),
        )

    def forward(self, images: Tensor, cells: Tensor | None = None) -> Tensor:
        """Return the logits at `cells`, each numbered board x 441 + cell, or else at every cell."""
        if cells is None:
            cells = torch.arange(len(images) * CELLS, device=images.device)
        x = self.embed(images).relu().permute(0, 3, 1, 2)
        x = self.decode(self.middle(self.encode(x))).permute(0, 2, 3, 1).flatten(0, 2)
        local = cells % CELLS
        near = ((cells - local)[:, None] + self.patches[local]).flatten()
        around = self.around(x.index_select(0, near).reshape(-1, self.around.in_features))
        logits: Tensor = self.decide(around + self.here(images.flatten(0, 2).index_select(0, cells)))
        return logits


def _patches() -> np.ndarray[tuple[int, ...], np.dtype[np.int64]]:
    """Return the diamond around each cell, in the same order for all."""
    down, right = np.divmod(np.flatnonzero(DISTANCE[0] <= _RADIUS), SIZE)
    row, column = np.divmod(np.arange(CELLS)[:, None], SIZE)
    return np.asarray((row + down) % SIZE * SIZE + (column + right) % SIZE, np.int64)
