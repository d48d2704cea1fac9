"""Answers with the templates of the training problems whose words are nearest to the question's."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, Self

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn

from lightning_calc.errors import InputError
from lightning_calc.formats.equations.slots import SLOT
from lightning_calc.formats.equations.tokenizer import WordTokenizer
from lightning_calc.model.backbone import Backbone, NetworkSettings
from lightning_calc.model.batch import Questions, Targets
from lightning_calc.text.problem import Problem, Step
from lightning_calc.text.targets import Direction, Target, encode_steps
from lightning_calc.text.tokenizer import END, PAD, UNKNOWN

_SMOOTHING = 1e-7  # the weight of a token that no neighbour writes
_OTHER_COUNT = 0.3  # the similarity that a neighbour loses if it has more or fewer numbers than the question

Memory = tuple[Tensor, Tensor]  # the neighbours' weights [B, K], and their templates [B, K, T]


class Retrieval(Backbone):
    """A template's probability is the weight of the neighbours that have it.

    Since this is given token by token, the templates are searched and scored as a network's are.
    Training sets only how sharply the weights fall with the distance.

    Args:
        neighbours: How many of the nearest problems count.
    """

    units = "word_problems"

    def __init__(self, examples: list[list[str]], neighbours: int = 1) -> None:
        """Each of the `examples` is a question and its template."""
        if type(neighbours) is not int or neighbours < 1:
            raise InputError("retrieval: neighbours must be a whole number of at least 1")
        super().__init__(WordTokenizer.from_problems([Problem(text, "") for text, _ in examples], least=1))
        self.examples, self.neighbours = examples, min(neighbours, len(examples))
        self.log_sharpness = nn.Parameter(torch.tensor(3.0))
        questions = [self.tokenizer.encode_question(text) for text, _ in examples]
        self._counts = np.array([sum(token != UNKNOWN for token in q.ids) for q in questions])
        self._needs = np.array([max(map(int, SLOT.findall(line)), default=0) for _, line in examples])
        uses = Counter(term for q in questions for term in _terms(q.subwords or []))
        self._columns = {term: column for column, term in enumerate(uses)}
        self._rarity = np.log((1 + len(examples)) / np.array(list(uses.values())))
        self._index = self._vectors_of([q.subwords or [] for q in questions]).T.tocsr()

    @classmethod
    def create(cls, problems: Sequence[Problem], settings: NetworkSettings, **options: Any) -> Self:
        return cls([[problem.question, problem.steps[0].text] for problem in problems], **options)

    @classmethod
    def restore(cls, description: Mapping[str, Any], **options: Any) -> Self:
        return cls(description["examples"], **options)

    def describe(self) -> dict[str, Any]:
        return {"examples": self.examples, "tokenizer": {"units": self.units}}

    def encode(self, questions: Questions) -> Memory:
        words = [[word for word in row if word != PAD] for row in questions.subwords.tolist()]
        slots = [[self.tokenizer.tokens[t] for t in row if t > UNKNOWN] for row in questions.ids.tolist()]
        counts = np.array([len(own) for own in slots])[:, None]
        similarity = (self._vectors_of(words) @ self._index).toarray()
        usable = self._needs <= counts
        if self.training:  # A problem that found itself would teach only that the nearest is always right.
            usable &= similarity < 1 - 1e-6
        similarity = np.where(usable, similarity - _OTHER_COUNT * (self._counts != counts), -1.0)
        nearest = np.argsort(-similarity, axis=1, kind="stable")[:, : self.neighbours]
        targets = [
            self._placed(self.examples[index][1], own) if fits[index] else Target([END], [True])
            for indices, own, fits in zip(nearest, slots, usable, strict=True)
            for index in indices
        ]
        closeness = torch.tensor(np.take_along_axis(similarity, nearest, 1), dtype=torch.float32)
        weights = (closeness.to(self.device) * self.log_sharpness.exp()).softmax(1)
        return weights, Targets.pad(targets).ids.unflatten(0, nearest.shape).to(self.device)

    def decode(self, direction: Direction, ids: Tensor, memory: Memory) -> Tensor:
        weights, templates = (part.repeat_interleave(len(ids) // len(part), dim=0) for part in memory)
        templates = nn.functional.pad(templates, (0, ids.size(1) - templates.size(2)), value=PAD)
        agrees = templates[..., :-1] == ids[:, None, 1:]
        follows = nn.functional.pad(agrees, (1, 0), value=True).cumprod(2)  # [rows, K, T]
        votes = weights.new_full((*ids.shape, len(self.tokenizer.tokens)), _SMOOTHING)
        return votes.scatter_add(2, templates.mT, (weights[..., None] * follows).mT).log()

    def _placed(self, template: str, slots: list[str]) -> Target:
        """A slot's letter tells the kind of its number, which may be another in this question."""
        line = SLOT.sub(lambda slot: slots[int(slot[1]) - 1], template)
        return encode_steps(self.tokenizer, [Step(line)], "l2r")

    def _vectors_of(self, questions: list[list[int]]) -> csr_array:
        """A row of length 1 for each question, in which rare terms weigh more."""
        known = [[self._columns[t] for t in _terms(words) if t in self._columns] for words in questions]
        rows = np.repeat(np.arange(len(known)), [len(own) for own in known])
        columns = np.array([column for own in known for column in own], dtype=int)
        values = self._rarity[columns]
        values /= np.sqrt(np.bincount(rows, values**2))[rows]
        return csr_array((values, (rows, columns)), shape=(len(known), len(self._columns)))


def _terms(words: list[int]) -> dict[object, None]:
    """The words and the pairs of words, each once and in a fixed order."""
    return dict.fromkeys([*words, *pairwise(words)])
