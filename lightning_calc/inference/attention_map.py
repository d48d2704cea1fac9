"""Where a decoder looked in the question as it wrote each token of its solution."""

from dataclasses import dataclass

import torch
from torch import Tensor

from lightning_calc.decoding.ranking import Ranking
from lightning_calc.errors import InputError
from lightning_calc.inference.model import Model
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.inference.solution import Solution, solution
from lightning_calc.text.targets import Direction
from lightning_calc.text.words import Word


class NothingToDraw(InputError):
    pass


@dataclass(frozen=True)
class AttentionMap:
    solution: Solution
    direction: Direction
    read: list[str]  # the question's words, or its characters if the model reads those
    written: list[str]  # the solution's tokens, in the order of writing
    by_calculator: list[bool]
    views: dict[str, Tensor]  # [written, read]; the first is the overview


@torch.no_grad()
def attention_map(reasoner: Model, ranking: Ranking, direction: Direction | None = None) -> AttentionMap:
    """The attention of the winning solution, or of the best one in `direction`."""
    if fault := reasoner.fault(question := ranking.question):
        raise NothingToDraw(fault)
    if not isinstance(reasoner, Reasoner):
        raise NothingToDraw("a model that is made of several shows no attention")
    if direction not in (None, *reasoner.directions):
        raise NothingToDraw(f"the model has no {direction} decoder")
    network, tokenizer = reasoner.network, reasoner.tokenizer
    best, questions = ranking.best(direction), reasoner.questions([question]).to(network.device)
    if not best.target or not (views := network.attention(best.direction, best.target, questions)):
        raise NothingToDraw("this model shows no attention for the question")
    words = tokenizer.read_words(question)
    return AttentionMap(
        solution(ranking, reasoner.format, direction),
        best.direction,
        [word.label for word in words],
        tokenizer.written_labels(question, best.target.ids),
        [not own for own in best.target.loss_mask],
        {name: _by_word(view.float().cpu(), words) for name, view in views.items()},
    )


def _by_word(view: Tensor, words: list[Word]) -> Tensor:
    return torch.stack([view[:, word.tokens].sum(1) for word in words], dim=1)
