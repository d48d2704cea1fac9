"""Solving with a wide network's weights in 8 bits."""

from functools import cached_property

from torch import Tensor, nn

from lightning_calc.model.cpu import Linear, int8_linear

LEAST_WIDTH = 384  # Below this, rounding the input costs about as much as the product saves.


class Int8Linear(nn.Linear):
    """Keeps the layer's weight, and rounds a copy of it when it is first used."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__(linear.in_features, linear.out_features, bias=False, device="meta")
        self.weight = linear.weight

    def forward(self, input: Tensor) -> Tensor:
        return self.multiply(input.flatten(0, -2)).unflatten(0, input.shape[:-1])

    @cached_property
    def multiply(self) -> Linear:
        return int8_linear([self.weight.detach()])


def round_linears(layers: nn.Module) -> None:
    for name, module in list(layers.named_modules()):
        if isinstance(module, nn.Linear):
            layers.set_submodule(name, Int8Linear(module))
