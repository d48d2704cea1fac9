"""The linear layers under an adapter, whose products are most of the work of training on a CPU."""

from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn

from lightning_calc.model.cpu import Linear, int8_linear, is_mixed


class FrozenLinear(nn.Linear):
    """If `rounded`, or in mixed precision on a CPU, this multiplies in 8 bits, forwards and backwards."""

    rounded = False

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__(linear.in_features, linear.out_features, device="meta")
        self.weight, self.bias = linear.weight, linear.bias

    def forward(self, input: Tensor) -> Tensor:
        mixed = is_mixed(input.device)
        if self.weight.requires_grad or not (mixed or self.rounded):
            return super().forward(input)
        rows = input.flatten(0, -2)
        output = _Product.apply(rows.bfloat16() if mixed else rows, self).unflatten(0, input.shape[:-1])
        return output if self.bias is None else output + self.bias.to(output.dtype)

    @cached_property
    def rows(self) -> Linear:
        return int8_linear([self.weight.detach()])

    @cached_property
    def columns(self) -> Linear:
        return int8_linear([self.weight.detach().T.contiguous()])


def freeze_linears(model: nn.Module) -> None:
    """Replaces each linear layer, keeping its parameters and their names."""
    for name, module in list(model.named_modules()):
        if type(module) is nn.Linear:
            model.set_submodule(name, FrozenLinear(module))


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, input: Tensor, layer: FrozenLinear) -> Tensor:
        ctx.layer = layer
        return layer.rows(input)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return ctx.layer.columns(gradient), None
