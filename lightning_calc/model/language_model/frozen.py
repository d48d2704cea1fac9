"""The linear layers under an adapter, whose products are most of the work of training on a CPU."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lightning_calc.model.cpu import is_mixed
from lightning_calc.model.language_model.int8 import Int8Linear


class FrozenLinear(nn.Linear):
    """If `rounded`, this multiplies in 8 bits, forwards and backwards. Its weight may be in 16 bits."""

    rounded = False
    int8: Int8Linear | None = None  # The first product after `rounded` is set is exact, and makes this.

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__(linear.in_features, linear.out_features, device="meta")
        self.weight, self.bias = linear.weight, linear.bias

    def forward(self, input: Tensor) -> Tensor:
        rows = input.flatten(0, -2)
        if self.rounded and self.int8:
            output = _Product.apply(rows.bfloat16() if is_mixed(input.device) else rows.float(), self.int8)
            output = output.unflatten(0, input.shape[:-1])
            return output if self.bias is None else output + self.bias.to(output.dtype)
        if self.rounded:
            self.int8 = Int8Linear(self.weight.detach(), rows)
        return F.linear(input, self.weight.to(input.dtype), self.bias)


def freeze_linears(model: nn.Module) -> None:
    """Replaces each linear layer, keeping its parameters and their names."""
    for name, module in list(model.named_modules()):
        if type(module) is nn.Linear:
            model.set_submodule(name, FrozenLinear(module))


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, input: Tensor, layer: Int8Linear) -> Tensor:
        ctx.layer = layer
        with torch.autocast("cpu", enabled=False):
            return layer.forward(input)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return ctx.layer.backward(gradient), None
