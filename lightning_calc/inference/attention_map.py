"""Where a decoder looked in the question as it wrote each token of its solution."""

from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from lightning_calc.errors import InputError
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.inference.solver import Solution, solution
from lightning_calc.model.batch import Targets
from lightning_calc.model.dual_decoder.attention import CrossAttention
from lightning_calc.model.dual_decoder.copying import CopyHead
from lightning_calc.model.dual_decoder.numbers import Pointer
from lightning_calc.text.targets import Direction, Target
from lightning_calc.text.tokenizer import CALL, END, NEWLINE

_MARKS = {CALL: "=", NEWLINE: "↵", END: "end"}


@dataclass(frozen=True)
class AttentionMap:
    solution: Solution
    direction: Direction
    read: list[str]  # the question's tokens
    written: list[str]  # the solution's tokens, in the order of writing
    by_calculator: list[bool]
    views: dict[str, Tensor]  # [written, read]; the first is the overview


@torch.no_grad()
def attention_map(reasoner: Reasoner, question: str, direction: Direction | None = None) -> AttentionMap:
    """Of the winning solution, or of the best one in `direction`. A layer's view averages its heads."""
    if fault := reasoner.fault(question):
        raise InputError(fault)
    if direction not in (None, *reasoner.network.shape.directions):
        raise InputError(f"the model has no {direction} decoder")
    [verdict] = reasoner.solve([question])
    best = verdict.best(direction)
    assert best.target is not None
    views = _record(reasoner, question, best.target, best.direction)
    ids, chosen = best.target.ids, best.target.chosen
    layers = [view for name, view in views.items() if name.startswith("layer")]
    overview = views.get("copy head", torch.stack(layers).mean(0))
    if "pointer" in views:
        pointed = (torch.tensor(ids) >= reasoner.network.written) & torch.tensor(chosen)
        views["pointer"] *= pointed[:, None]
        overview = torch.where(pointed[:, None], views["pointer"], overview)
    return AttentionMap(
        solution(question, verdict, direction),
        best.direction,
        reasoner.tokenizer.labels(question),
        [_MARKS.get(token) or reasoner.tokenizer.tokens[token] for token in ids],
        [not own for own in chosen],
        {"overview": overview, **views},
    )


def _record(reasoner: Reasoner, question: str, target: Target, direction: Direction) -> dict[str, Tensor]:
    """Replays the solution in one pass."""
    network, views = reasoner.network, dict[str, Tensor]()

    def keep(module: nn.Module, inputs: Any, output: Any) -> None:
        if isinstance(module, CrossAttention):
            layer = sum(name.startswith("layer") for name in views) + 1
            views[f"layer {layer}"] = module.weights(*inputs).mean(1)
        elif isinstance(module, Pointer):
            views["pointer"] = module.scores(*inputs[:3]).softmax(-1)
        elif isinstance(module, CopyHead):
            views["copy head"] = module.weights(*inputs)

    with ExitStack() as hooks:
        for module in network.decoders[direction].modules():
            hooks.enter_context(module.register_forward_hook(keep))
        network.decode(direction, Targets.pad([target], network.device).inputs, reasoner.read([question]))
    return {name: view[0].float().cpu() for name, view in views.items()}
