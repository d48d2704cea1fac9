"""A linear layer in 8-bit integers, for inputs with outliers.

A token's inputs share one scale, so a single large one would round the others away. A few channels are
always large, and stay in 32 bits (Dettmers et al., LLM.int8). Those that are fairly large are scaled down,
and their weights up (Xiao et al., SmoothQuant). A Hadamard rotation then spreads the spikes that differ from
token to token (Ashkboos et al., QuaRot).
"""

import math
from collections.abc import Mapping
from functools import cache, cached_property, lru_cache
from typing import Self

import numpy as np
import torch
from torch import Tensor

from lightning_calc.model import cpu
from lightning_calc.model.language_model.bags import Bags, bags, weighted_sums
from lightning_calc.model.language_model.kernels import Fbgemm, Vnni

_BLOCK = 32  # channels that are rotated together
_CHUNK = 256  # rows of a weight that are rounded at once, which then stay in the cache
_STORED = "outliers", "outlier_weight", "damping", "rotation", "scales"


class Int8Linear:
    most_outliers, block = 16, _BLOCK
    usual_rows: int | None = 64

    def __init__(self, weight: Tensor, sample: Tensor) -> None:
        """`weight` is [N, K]. The outliers are the largest channels of the inputs in `sample` [M, K]."""
        width = weight.size(1)
        self.outliers = sample.abs().amax(0).topk(min(self.most_outliers, width // 2)).indices
        self.outlier_weight = weight[:, self.outliers].T.float().contiguous()
        sizes = sample[1:].float().square().mean(0).sqrt() + 1e-12  # A first token is unlike all others.
        smoothing = (sizes / sizes.median()).clamp(min=1).sqrt().index_fill_(0, self.outliers, 0)
        self.damping = torch.where(smoothing > 0, 1 / smoothing, 0)
        self.rotation = _hadamard(math.gcd(self.block, width))
        kernel = _kernel()
        integers, self.scales = torch.empty(weight.shape, dtype=torch.int8), torch.empty(len(weight))
        for start in range(0, len(weight), _CHUNK):
            rows = slice(start, start + _CHUNK)
            integers[rows], scales = _rounded(self._rotated(weight[rows] * smoothing), kernel.largest)
            self.scales[rows] = scales[:, 0] / len(self.rotation)
        self.kernel = kernel(integers, self.usual_rows)

    @classmethod
    def restore(cls, stored: Mapping[str, Tensor]) -> Self:
        layer = cls.__new__(cls)
        vars(layer).update({name: stored[name].clone() for name in _STORED})  # The file can then be closed.
        layer.kernel = _kernel().restore(stored)
        return layer

    def stored(self) -> dict[str, Tensor]:
        return {name: getattr(self, name) for name in _STORED} | self.kernel.stored()

    def __call__(self, input: Tensor) -> Tensor:
        """[M, K] -> [M, N]. A row's result is the same to the last bit, whatever the other rows are.

        BLAS adds in an order that depends on M, and the next layer's rounding would blow that difference up.
        So the large product is of integers, and the two small ones add in one order.
        """
        rotated = _ordered_product(input * self.damping, self.rotation).view(input.shape)
        integers, scales = _rounded(rotated, self.kernel.largest)
        output = self.kernel.scaled(integers, self.scales).mul_(scales)
        return output.add_(_ordered_product(input.index_select(1, self.outliers), self.outlier_weight))

    def _rotated(self, rows: Tensor) -> Tensor:
        return (rows.reshape(-1, len(self.rotation)) @ self.rotation.to(rows.dtype)).view(rows.shape)


class TrainingInt8Linear(Int8Linear):
    """Is faster on many rows, as its last bits may vary. It takes bfloat16 too.

    The gradient has its own copy of the weight. That has a scale for each input, and so needs no rotation.
    """

    most_outliers, block = 48, 64  # These make up for the errors of bfloat16.
    usual_rows = None

    def forward(self, input: Tensor, low: Tensor, up: Tensor) -> Tensor:
        """[M, K] -> [M, N], plus `low` [M, rank] times `up` [rank, N], which joins the outliers' product."""
        rotated = self._rotated(input * self.damping.to(input.dtype))
        integers, scales = _rounded(rotated, self.kernel.largest)
        return (
            self.kernel.scaled(integers, self.scales)
            .mul_(scales)
            .addmm_(
                torch.cat([input[:, self.outliers], low], dim=1),
                torch.cat([self.outlier_weight.to(input.dtype), up]),
            )
        )

    def backward(self, gradient: Tensor) -> Tensor:
        """[M, N] -> [M, K]"""
        kernel, columns = self._transposed
        scales = _scales(gradient, kernel.largest)
        return kernel.scaled((gradient / scales).round_(), columns).mul_(scales)

    @cached_property
    def _transposed(self) -> tuple[Vnni | Fbgemm, Tensor]:
        """This undoes the rotation and scaling, since reading the weight again would take more memory."""
        blocks = self.kernel.unpacked().float().unflatten(0, (-1, len(self.rotation)))
        weight = (self.rotation @ blocks).flatten(0, 1).mul_(self.scales).mul_(self.damping[:, None])
        weight[self.outliers] = self.outlier_weight
        integers, scales = _rounded(weight, self.kernel.largest)
        return _kernel()(integers.to(torch.int8), self.usual_rows), scales[:, 0]


def _kernel() -> type[Vnni | Fbgemm]:
    return Vnni if cpu.has_vnni() else Fbgemm


def _ordered_product(rows: Tensor, table: Tensor) -> Tensor:
    """`rows.view(-1, len(table)) @ table`, as weighted sums of the table's rows."""
    size = table.size(0)
    return weighted_sums(table, _whole_bags(rows.numel() // size, size), rows.flatten())


@lru_cache(maxsize=64)
def _whole_bags(count: int, size: int) -> Bags:
    """Bags that each hold all rows. They are views of those for a power of two."""
    if count == (power := 1 << (count - 1).bit_length()):
        return bags(np.tile(np.arange(size, dtype=np.int32), (count, 1)))
    indices, offsets = _whole_bags(power, size)
    return indices[: count * size], offsets[: count + 1]


def _rounded(rows: Tensor, largest: int) -> tuple[Tensor, Tensor]:
    """Rounds `rows` in place to whole numbers up to `largest`, and returns them with each row's scale."""
    scales = _scales(rows, largest)
    return rows.div_(scales).round_(), scales


def _scales(rows: Tensor, largest: int) -> Tensor:
    if rows.dtype == torch.bfloat16:  # Without the sign, its bits sort as integers, which is faster.
        sizes = (rows.view(torch.int16) & 0x7FFF).amax(1, keepdim=True).view(rows.dtype)
    else:
        sizes = rows.abs().amax(1, keepdim=True)
    return sizes.clamp_(min=1e-30).div_(largest)


@cache
def _hadamard(size: int) -> Tensor:
    """A symmetric matrix of 1 and -1, whose square is `size` times the identity."""
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]), _hadamard(size // 2))
