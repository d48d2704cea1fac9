"""Replays a solution in one pass, and records where the decoder looked."""

from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING

import torch
from torch import Tensor

from lightning_calc.model.batch import Questions, Targets
from lightning_calc.text.targets import Direction, Target

if TYPE_CHECKING:
    from lightning_calc.model.dual_decoder.network import Transformer


def attention_views(
    network: "Transformer", direction: Direction, target: Target, questions: Questions
) -> dict[str, Tensor]:
    """A layer's view averages its heads. The overview shows the head that decided each token, if one did."""
    decoder, targets = network.decoder(direction), Targets.pad([target]).to(network.device)
    copied: list[Tensor] = []
    pointed: list[Tensor] = []
    layers: list[Tensor] = []
    with ExitStack() as hooks:
        if copier := decoder.copier:
            hooks.enter_context(copier.register_forward_pre_hook(lambda m, a: copied.append(m.weights(*a))))
        if pointer := decoder.pointer:
            hooks.enter_context(
                pointer.register_forward_pre_hook(lambda m, a: pointed.append(m.scores(*a[:3])))
            )
        network.decode(direction, targets.inputs, replace(network.encode(questions), record=layers))
    views = {"copy head": copied[0][0]} if copied else {}
    views |= {f"layer {number}": weights[0].mean(0) for number, weights in enumerate(layers, 1)}
    overview = views.get("copy head", torch.stack(layers)[:, 0].mean((0, 1)))
    for scores in pointed:
        is_number = ((targets.ids >= network.first_number) & targets.loss_mask).mT
        views["pointer"] = scores[0].softmax(-1) * is_number
        overview = torch.where(is_number, views["pointer"], overview)
    return {"overview": overview, **views}
