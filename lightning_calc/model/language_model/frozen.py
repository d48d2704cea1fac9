"""The linear layers under an adapter, whose products are most of the work of training on a CPU."""

from functools import cached_property
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor, nn

from lightning_calc.model.cpu import is_mixed

_LARGEST = 126  # bfloat16's rounding can add 1, and int8 ends at 127


class Quantized(NamedTuple):
    integers: Tensor  # [N, K]
    scales: Tensor  # [N, 1]

    @classmethod
    def of(cls, rows: Tensor) -> Self:
        largest = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
        scales = (largest.clamp(min=1e-30) / _LARGEST).bfloat16()
        return cls((rows / scales).round_().to(torch.int8), scales)

    def linear(self, input: Tensor) -> Tensor:
        """`input` [..., K] times these rows, with each of its own rows rounded to 8 bits too."""
        rows = Quantized.of(input.flatten(0, -2))
        product = torch._int_mm(rows.integers, self.integers.T).to(input.dtype)
        return product.mul_(rows.scales).mul_(self.scales.T).unflatten(0, input.shape[:-1])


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
    """Replaces each linear layer of the model's body, keeping its parameters and their names."""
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
