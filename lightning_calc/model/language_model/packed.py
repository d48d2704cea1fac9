"""A VNNI kernel for solving, where a weight is multiplied by a few rows at a time."""

from torch import Tensor

from lightning_calc.model.language_model.int8 import PackedVnni, Vnni

_USUAL_ROWS = 64  # oneDNN chooses a layout by them.
_PRODUCTS = 100  # Packing takes about as long as it saves in so many.


class Packing(Vnni):
    """Multiplies whole numbers, given as floats, by integers [N, K].

    `torch._int_mm` rearranges an operand for every product. oneDNN can do so once, but slowly, so a weight is
    packed only after it has been used for longer than one answer takes. The results are the same.
    """

    def __init__(self, integers: Tensor) -> None:
        self.kernel, self.products = Vnni(integers), 0

    @property
    def is_packed(self) -> bool:
        return isinstance(self.kernel, PackedVnni)

    def forward(self, rows: Tensor) -> Tensor:
        if self.products == _PRODUCTS:
            self.kernel = PackedVnni(self.kernel.integers, _USUAL_ROWS)
        self.products += 1
        return self.kernel.forward(rows)
