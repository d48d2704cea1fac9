"""Multiplies whole numbers, given as floats, by a matrix of 8-bit integers [N, K], in a library's layout."""

import warnings
from collections.abc import Mapping
from typing import Self

import torch
from torch import Tensor
from torch.nn import functional as F

from lightning_calc.model.language_model import packed

_LEAST_ROWS = 3  # With fewer, oneDNN's kernel streams the weights from memory more slowly.


class Vnni:
    """oneDNN's kernel. It chooses its layout by the `usual_rows` of a product."""

    largest = 126  # bfloat16's rounding can add 1, and int8 ends at 127
    data: Tensor

    def __init__(self, integers: Tensor, usual_rows: int | None) -> None:
        usual_shape = [usual_rows, integers.size(1)] if usual_rows else None
        self._hold(torch.ops.onednn.qlinear_prepack(integers, usual_shape))

    @classmethod
    def restore(cls, stored: Mapping[str, Tensor]) -> Self:
        """It uses the stored bytes where they lie."""
        kernel = cls.__new__(cls)
        kernel.data = stored["data"]
        kernel._hold(packed.from_bytes(kernel.data, stored["layout"]))
        return kernel

    def stored(self) -> dict[str, Tensor]:
        return {"data": packed.bytes_of(self.packed), "layout": packed.layout_of(self.packed)}

    def scaled(self, rows: Tensor, scales: Tensor) -> Tensor:
        """The product, with each column times its scale."""
        if (count := rows.size(0)) < _LEAST_ROWS:
            return self.scaled(F.pad(rows, (0, 0, 0, _LEAST_ROWS - count)), scales)[:count]
        # This adds 128, as the layout has a fast kernel only for inputs without a sign.
        shifted = rows.to(torch.int8).view(torch.uint8).bitwise_xor_(128)
        return torch.ops.onednn.qlinear_pointwise.default.op(
            shifted, 1.0, 128, self.packed, scales, self.zeros, None, 1.0, 0, rows.dtype, "none", [], ""
        )

    def unpacked(self) -> Tensor:
        """[K, N]"""
        return self.packed.to_dense()

    def _hold(self, matrix: Tensor) -> None:
        self.packed, self.zeros = matrix, torch.zeros(matrix.size(1), dtype=torch.long)


class Fbgemm:
    """The same without VNNI, where two products are added in 16 bits, and an input is shifted above 0."""

    largest = 90  # 2 * 180 * 90 < 2**15

    def __init__(self, integers: Tensor, usual_rows: int | None) -> None:
        with warnings.catch_warnings(action="ignore"):  # Torch deprecates the tensors that FBGEMM packs.
            weight = torch._make_per_tensor_quantized_tensor(integers, 1.0, 0)
        self.packed = torch.ops.quantized.linear_prepack(weight, None)
        # `op` skips torch's checks in Python, which would take a tenth of the time for one token.
        self.multiply = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32.op

    @classmethod
    def restore(cls, stored: Mapping[str, Tensor]) -> Self:
        return cls(stored["data"].view(stored["layout"].tolist()), None)

    def stored(self) -> dict[str, Tensor]:
        """The plain matrix, since FBGEMM does not hand out its packed bytes."""
        return {"data": (matrix := self._plain()).flatten(), "layout": torch.tensor(matrix.shape)}

    def scaled(self, rows: Tensor, scales: Tensor) -> Tensor:
        return self.multiply(rows, 1.0, self.largest, self.packed).mul_(scales)

    def unpacked(self) -> Tensor:
        return self._plain().T.contiguous()

    def _plain(self) -> Tensor:
        return torch.ops.quantized.linear_unpack(self.packed)[0].int_repr()
