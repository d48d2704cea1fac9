"""What this CPU multiplies natively, and products in 8-bit integers."""

import warnings
from collections.abc import Callable, Iterable
from typing import NamedTuple, Self

import torch
from torch import Tensor

_LARGEST = 126  # bfloat16's rounding can add 1, and int8 ends at 127
# Without VNNI, the products of two neighbours are added in 16 bits. Smaller weights keep that from clipping.
_LARGEST_PACKED = 85
CHUNK = 256  # rows of a weight that are rounded at once, which then stay in the cache

Linear = Callable[[Tensor], Tensor]


def has_int8() -> bool:
    """Without the VNNI instructions, torch multiplies integers in a plain loop."""
    return torch.cpu._is_vnni_supported()


def can_multiply_int8() -> bool:
    """Whether `int8_linear` runs. Without VNNI it takes FBGEMM's kernels, which need only AVX2."""
    return has_int8() or torch.backends.quantized.engine in ("x86", "fbgemm")


def has_bfloat16() -> bool:
    return torch.cpu._is_avx512_bf16_supported()


def is_mixed(device: torch.device) -> bool:
    """Whether work on `device` runs under bfloat16 autocast, on a CPU that has both bfloat16 and int8."""
    is_asked = torch.is_autocast_enabled("cpu") and torch.get_autocast_dtype("cpu") == torch.bfloat16
    return device.type == "cpu" and is_asked and has_bfloat16() and has_int8()


class Quantized(NamedTuple):
    """A matrix in which each row has its own scale."""

    integers: Tensor  # [N, K]
    scales: Tensor  # [N, 1]

    @classmethod
    def of(cls, rows: Tensor, largest: int = _LARGEST) -> Self:
        sizes = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
        scales = (sizes.clamp(min=1e-30) / largest).bfloat16()
        return cls((rows / scales).round_().to(torch.int8), scales)

    def linear(self, input: Tensor) -> Tensor:
        """The products [M, N] with `input` [M, K], whose rows are rounded to 8 bits too."""
        rows = Quantized.of(input)
        product = torch._int_mm(rows.integers, self.integers.T).to(input.dtype)
        return product.mul_(rows.scales).mul_(self.scales.T.to(input.dtype))


def int8_weight(weights: Iterable[Tensor]) -> Quantized:
    """These weights, one under the other, rounded as this CPU's kernels need them."""
    largest = _LARGEST if has_int8() else _LARGEST_PACKED
    parts = [Quantized.of(rows.float(), largest) for weight in weights for rows in weight.split(CHUNK)]
    integers, scales = map(torch.cat, zip(*parts, strict=True))
    return Quantized(integers, scales.float())


def int8_linear(weights: Iterable[Tensor]) -> Linear:
    """The product of [N, K] inputs with these weights, one under the other, by the CPU's own kernel."""
    integers, scales = rounded = int8_weight(weights)
    if has_int8():
        return rounded.linear
    zeros = torch.zeros(len(scales), dtype=torch.long)
    with warnings.catch_warnings(action="ignore"):  # Torch deprecates the tensors that FBGEMM packs.
        weight = torch._make_per_channel_quantized_tensor(integers, scales[:, 0].double(), zeros, 0)
    packed = torch.ops.quantized.linear_prepack(weight, None)
    # `op` skips torch's checks in Python, which would take a tenth of the time for one token.
    multiply = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32.op

    def linear(input: Tensor) -> Tensor:
        sizes = input.abs().amax(1, keepdim=True).add_(1e-30)
        return multiply(input / sizes, 1 / 127, 128, packed).mul_(sizes)

    return linear
