"""The linear layers under an adapter, whose products are most of the work of training on a CPU."""

from functools import cached_property, partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lightning_calc.model.cpu import is_mixed
from lightning_calc.model.language_model.int8 import TrainingInt8Linear


class FrozenLinear(nn.Linear):
    """If `rounded`, this multiplies in 8 bits, forwards and backwards. Its weight may be in 16 bits."""

    rounded = False
    # The first product after `rounded` is set is exact, and makes this.
    int8: TrainingInt8Linear | None = None

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__(linear.in_features, linear.out_features, device="meta")
        self.weight, self.bias = linear.weight, linear.bias

    def forward(self, input: Tensor, adapter: tuple[Tensor, Tensor, float] | None = None) -> Tensor:
        """Once it is in 8 bits, it can add an `adapter`: LoRA's two matrices and their scale."""
        rows = input.flatten(0, -2)
        if self.rounded and self.int8:
            adapter = adapter or (
                rows.new_empty(0, self.in_features),
                rows.new_empty(self.out_features, 0),
                0,
            )
            rows = rows.bfloat16() if is_mixed(input.device) else rows.float()
            output = _Product.apply(rows, self.int8, *adapter).unflatten(0, input.shape[:-1])
            return output if self.bias is None else output + self.bias.to(output.dtype)
        if self.rounded:
            self.int8 = TrainingInt8Linear(self.weight.detach(), rows)
        return F.linear(input, self.weight.to(input.dtype), self.bias)


class FrozenHead(nn.Linear):
    """An output layer that keeps its weight in bfloat16 too, which autocast would make anew for each pass."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__(linear.in_features, linear.out_features, device="meta")
        self.weight, self.bias = linear.weight, linear.bias

    def forward(self, input: Tensor) -> Tensor:
        return F.linear(input, self._narrow if is_mixed(input.device) else self.weight, self.bias)

    @cached_property
    def _narrow(self) -> Tensor:
        with torch.inference_mode(False):
            return self.weight.detach().bfloat16()


def fuse_adapter(layer: Any) -> None:
    """Has peft's layer leave its adapter to the 8-bit base, which saves most passes over the activations."""
    if isinstance(layer.base_layer, FrozenLinear) and isinstance(layer.lora_dropout["default"], nn.Identity):
        layer.forward = partial(_fused, layer)


def _fused(layer: Any, input: Tensor) -> Tensor:
    down, up = layer.lora_A["default"].weight, layer.lora_B["default"].weight
    return layer.base_layer(input, (down, up, layer.scaling["default"]))


def freeze_linears(model: nn.Module) -> None:
    """Replaces each linear layer, keeping its parameters and their names."""
    for name, module in list(model.named_modules()):
        if type(module) is nn.Linear:
            model.set_submodule(name, FrozenLinear(module))


class _Product(torch.autograd.Function):
    """The base's product plus `scale * input @ down.T @ up.T`."""

    @staticmethod
    def forward(
        ctx: Any, input: Tensor, layer: TrainingInt8Linear, down: Tensor, up: Tensor, scale: float
    ) -> Tensor:
        with torch.autocast("cpu", enabled=False):
            down, up = down.to(input.dtype), up.to(input.dtype)
            low = (input @ down.T).mul_(scale)
            ctx.layer, ctx.scale = layer, scale
            ctx.save_for_backward(input, low, down, up)
            return layer.forward(input, low, up.T)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, None, Tensor, Tensor, None]:
        input, low, down, up = ctx.saved_tensors
        gradient = gradient.contiguous()
        of_low = (gradient @ up).mul_(ctx.scale)
        of_input = ctx.layer.backward(gradient).addmm_(of_low, down) if ctx.needs_input_grad[0] else None
        return of_input, None, of_low.T @ input, (low.T @ gradient).T, None
