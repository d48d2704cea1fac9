"""A linear layer in 8-bit integers, for inputs with outliers.

A token's inputs share one scale, so a single large one would round the others away. A few channels are
always large, and stay in 32 bits (Dettmers et al., LLM.int8). Those that are fairly large are scaled down,
and their weights up (Xiao et al., SmoothQuant). A Hadamard rotation then spreads the spikes that differ from
token to token (Ashkboos et al., QuaRot).
"""

import math
import warnings
from functools import cache, cached_property

import torch
from torch import Tensor
from torch.nn import functional as F

from lightning_calc.model import cpu

_BLOCK = 32  # channels that are rotated together
_FINE = 2**24 // _BLOCK  # A block's sum of integers up to this is exact in 32 bits.
_CHUNK = 256  # rows of a weight that are rounded at once, which then stay in the cache


class Int8Linear:
    most_outliers, block = 16, _BLOCK

    def __init__(self, weight: Tensor, sample: Tensor) -> None:
        """`weight` is [N, K]. The outliers are the largest channels of the inputs in `sample` [M, K]."""
        width = weight.size(1)
        self.outliers = sample.abs().amax(0).topk(min(self.most_outliers, width // 2)).indices
        self.outlier_weight = weight[:, self.outliers].T.float().contiguous()
        sizes = sample[1:].float().square().mean(0).sqrt() + 1e-12  # A first token is unlike all others.
        smoothing = (sizes / sizes.median()).clamp(min=1).sqrt().index_fill_(0, self.outliers, 0)
        self.damping = torch.where(smoothing > 0, 1 / smoothing, 0)
        self.rotation = _hadamard(math.gcd(self.block, width))
        kernel = self._kernel()
        integers, self.scales = torch.empty(weight.shape, dtype=torch.int8), torch.empty(len(weight))
        for start in range(0, len(weight), _CHUNK):
            rows = slice(start, start + _CHUNK)
            integers[rows], scales = _rounded(self._rotated(weight[rows] * smoothing), kernel.largest)
            self.scales[rows] = scales[:, 0] / len(self.rotation)
        self.kernel = kernel(integers)

    def __call__(self, input: Tensor) -> Tensor:
        """[M, K] -> [M, N]. A row's result is the same to the last bit, whatever the other rows are.

        BLAS adds in an order that depends on M, and the next layer's rounding would blow that difference up.
        So the matrix products here are of integers, and `embedding_bag` adds in one order.
        """
        fine, scales = _rounded(input * self.damping, _FINE)
        places = torch.arange(len(self.outliers)).repeat(len(input), 1)
        large = input.index_select(1, self.outliers)
        output = F.embedding_bag(places, self.outlier_weight, per_sample_weights=large, mode="sum")
        return output.add_(self._product(self._rotated(fine), scales))

    def _kernel(self) -> type["Vnni | _Fbgemm"]:
        return Vnni if cpu.has_vnni() else _Fbgemm

    def _product(self, rotated: Tensor, unit: Tensor) -> Tensor:
        integers, scales = _rounded(rotated, self.kernel.largest)
        return self.kernel.forward(integers).mul_(scales * unit).mul_(self.scales)

    def _rotated(self, rows: Tensor) -> Tensor:
        return (rows.reshape(-1, len(self.rotation)) @ self.rotation.to(rows.dtype)).view(rows.shape)


class TrainingInt8Linear(Int8Linear):
    """Is faster on many rows, as its last bits may vary. It takes bfloat16 too.

    The gradient has its own copy of the weight. That has a scale for each input, and so needs no rotation.
    """

    most_outliers, block = 48, 64  # These make up for the errors of bfloat16.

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
    def _transposed(self) -> tuple["Vnni | _Fbgemm", Tensor]:
        """This undoes the rotation and scaling, since reading the weight again would take more memory."""
        blocks = self.kernel.unpacked().float().unflatten(0, (-1, len(self.rotation)))
        weight = (self.rotation @ blocks).flatten(0, 1).mul_(self.scales).mul_(self.damping[:, None])
        weight[self.outliers] = self.outlier_weight
        integers, scales = _rounded(weight, self.kernel.largest)
        return self._kernel()(integers.to(torch.int8)), scales[:, 0]

    def _kernel(self) -> type["Vnni | _Fbgemm"]:
        return PackedVnni if cpu.has_vnni() else _Fbgemm


class Vnni:
    """Multiplies whole numbers, given as floats, by a matrix of integers [N, K]."""

    largest = 126  # bfloat16's rounding can add 1, and int8 ends at 127

    def __init__(self, integers: Tensor) -> None:
        self.integers = integers

    def forward(self, rows: Tensor) -> Tensor:
        return torch._int_mm(rows.to(torch.int8), self.integers.T).to(rows.dtype)

    def scaled(self, rows: Tensor, scales: Tensor) -> Tensor:
        """The product, with each column times its scale."""
        return self.forward(rows).mul_(scales)

    def unpacked(self) -> Tensor:
        """[K, N]"""
        return self.integers.T


class PackedVnni(Vnni):
    """Holds the matrix in oneDNN's layout, into which `_int_mm` copies it for every product."""

    def __init__(self, integers: Tensor, usual_rows: int | None = None) -> None:
        shape = [usual_rows, integers.size(1)] if usual_rows else None
        self.packed = torch.ops.onednn.qlinear_prepack(integers, shape)
        self.zeros = torch.zeros(len(integers), dtype=torch.long)
        self.unscaled = torch.ones(1), self.zeros[:1]

    def forward(self, rows: Tensor) -> Tensor:
        return self._product(rows, *self.unscaled)

    def scaled(self, rows: Tensor, scales: Tensor) -> Tensor:
        return self._product(rows, scales, self.zeros)

    def _product(self, rows: Tensor, scales: Tensor, zeros: Tensor) -> Tensor:
        # This adds 128, as the layout has a fast kernel only for inputs without a sign.
        shifted = rows.to(torch.int8).view(torch.uint8).bitwise_xor_(128)
        return torch.ops.onednn.qlinear_pointwise.default(
            shifted, 1.0, 128, self.packed, scales, zeros, None, 1.0, 0, rows.dtype, "none", [], ""
        )

    def unpacked(self) -> Tensor:
        return self.packed.to_dense()


class _Fbgemm:
    """The same without VNNI, where two products are added in 16 bits, and an input is shifted above 0."""

    largest = 90  # 2 * 180 * 90 < 2**15

    def __init__(self, integers: Tensor) -> None:
        with warnings.catch_warnings(action="ignore"):  # Torch deprecates the tensors that FBGEMM packs.
            weight = torch._make_per_tensor_quantized_tensor(integers, 1.0, 0)
        self.packed = torch.ops.quantized.linear_prepack(weight, None)
        # `op` skips torch's checks in Python, which would take a tenth of the time for one token.
        self.multiply = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32.op

    def forward(self, rows: Tensor) -> Tensor:
        return self.multiply(rows, 1.0, self.largest, self.packed)

    def scaled(self, rows: Tensor, scales: Tensor) -> Tensor:
        return self.forward(rows).mul_(scales)

    def unpacked(self) -> Tensor:
        return torch.ops.quantized.linear_unpack(self.packed)[0].int_repr().T.contiguous()


def _rounded(rows: Tensor, largest: int) -> tuple[Tensor, Tensor]:
    """Rounds `rows` in place to whole numbers up to `largest`, and returns them with each row's scale."""
    scales = _scales(rows, largest)
    return rows.div_(scales).round_(), scales


def _scales(rows: Tensor, largest: int) -> Tensor:
    if rows.dtype == torch.bfloat16:  # Without the sign, its bits sort as integers, which is faster.
        sizes = (rows.view(torch.int16) & 0x7FFF).amax(1, keepdim=True).view(rows.dtype)
    else:
        sizes = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
    return sizes.clamp_(min=1e-30).div_(largest)


@cache
def _hadamard(size: int) -> Tensor:
    """A symmetric matrix of 1 and -1, whose square is `size` times the identity."""
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]), _hadamard(size // 2))
