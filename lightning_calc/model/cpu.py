"""What this CPU multiplies natively, and products in 8-bit integers."""

from typing import NamedTuple, Self

import torch
from torch import Tensor

_LARGEST = 126  # bfloat16's rounding can add 1, and int8 ends at 127


def has_int8() -> bool:
    """Without the VNNI instructions, torch multiplies integers in a plain loop."""
    return torch.cpu._is_vnni_supported()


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
    def of(cls, rows: Tensor) -> Self:
        largest = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
        scales = (largest.clamp(min=1e-30) / _LARGEST).bfloat16()
        return cls((rows / scales).round_().to(torch.int8), scales)

    def linear(self, input: Tensor) -> Tensor:
        """The products [..., N] with `input` [..., K], whose rows are rounded to 8 bits too."""
        rows = Quantized.of(input.flatten(0, -2))
        product = torch._int_mm(rows.integers, self.integers.T).to(input.dtype)
        return product.mul_(rows.scales).mul_(self.scales.T).unflatten(0, input.shape[:-1])
