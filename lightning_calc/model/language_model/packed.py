"""A VNNI kernel for solving, where a weight is multiplied by a few rows at a time."""

import torch
from torch import Tensor

from lightning_calc.model.language_model.int8 import _Vnni

_ZERO = 128  # VNNI's inputs have no sign.
_PRODUCTS = 100  # Packing takes about as long as it saves in so many.


class Packing(_Vnni):
    """Multiplies whole numbers, given as floats, by integers [N, K].

    `torch._int_mm` rearranges an operand for every product. oneDNN can do so once, but slowly, so a weight is
    packed only after it has been used for longer than one answer takes. The results are the same.
    """

    def __init__(self, integers: Tensor) -> None:
        self.weight, self.products = integers, 0
        self.scale, self.zero = torch.ones(1), torch.zeros(1, dtype=torch.long)

    def forward(self, rows: Tensor) -> Tensor:
        if self.products == _PRODUCTS:
            self.weight = torch.ops.onednn.qlinear_prepack(self.weight, [64, rows.size(1)])
        self.products += 1
        if self.weight.is_mkldnn:
            operands = rows.add_(_ZERO).to(torch.uint8), 1.0, _ZERO, self.weight, self.scale, self.zero
            return torch.ops.onednn.qlinear_pointwise.default(
                *operands, None, 1.0, 0, rows.dtype, "none", [], ""
            )
        return torch._int_mm(rows.to(torch.int8), self.weight.T).float()
