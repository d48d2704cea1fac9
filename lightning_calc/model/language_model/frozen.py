"""The linear layers under an adapter, whose products are most of the work of training on a CPU."""

from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn

from lightning_calc.model.cpu import Quantized, is_mixed


class FrozenLinear(nn.Linear):
    """In mixed precision on a CPU, this multiplies in 8 bits, both forwards and backwards."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__(linear.in_features, linear.out_features, device="meta")
        self.weight, self.bias = linear.weight, linear.bias

    def forward(self, input: Tensor) -> Tensor:
        if self.weight.requires_grad or not is_mixed(input.device):
            return super().forward(input)
        output = _Product.apply(input.bfloat16(), self)
        return output if self.bias is None else output + self.bias.bfloat16()

    @cached_property
    def rows(self) -> Quantized:
        return Quantized.of(self.weight.detach())

    @cached_property
    def columns(self) -> Quantized:
        return Quantized.of(self.weight.detach().T.contiguous())


def freeze_linears(model: nn.Module) -> None:
    """Replaces each linear layer, keeping its parameters and their names."""
    for name, module in list(model.named_modules()):
        if type(module) is nn.Linear:
            model.set_submodule(name, FrozenLinear(module))


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, input: Tensor, layer: FrozenLinear) -> Tensor:
        ctx.layer = layer
        return layer.rows.linear(input)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return ctx.layer.columns.linear(gradient), None
