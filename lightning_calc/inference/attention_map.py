"""Where a decoder looked in the question as it wrote each token of its solution."""

from dataclasses import dataclass

import torch
from torch import Tensor

from lightning_calc.errors import InputError
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.inference.solver import Solution, solution
from lightning_calc.text.targets import Direction
from lightning_calc.text.tokenizer import CALL, END, NEWLINE

_MARKS = {CALL: "=", NEWLINE: "↵", END: "end"}


class NothingToDraw(InputError):
    pass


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
    """The attention of the winning solution, or of the best one in `direction`."""
    network, tokenizer = reasoner.network, reasoner.tokenizer
    if fault := reasoner.fault(question):
        raise NothingToDraw(fault)
    if direction not in (None, *network.directions):
        raise NothingToDraw(f"the model has no {direction} decoder")
    [ranking] = reasoner.solve([question])
    best, questions = ranking.best(direction), reasoner.questions([question]).to(network.device)
    if not best.target or not (views := network.attention(best.direction, best.target, questions)):
        raise NothingToDraw("this model shows no attention for the question")
    return AttentionMap(
        solution(ranking, reasoner.format, direction),
        best.direction,
        tokenizer.labels(question),
        [_MARKS.get(token) or tokenizer.tokens[token] for token in best.target.ids],
        [not own for own in best.target.loss_mask],
        {name: view.float().cpu() for name, view in views.items()},
    )
