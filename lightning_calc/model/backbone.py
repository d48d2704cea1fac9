"""The interface of a network that reads a question and writes a solution."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, Self

import torch
from torch import Tensor, nn

from lightning_calc.model.architecture import Architecture
from lightning_calc.model.batch import Questions
from lightning_calc.text.problem import Problem
from lightning_calc.text.targets import Direction, Target
from lightning_calc.text.tokenizer import Tokenizer, Units


@dataclass(frozen=True)
class NetworkSettings:
    """The module's settings that concern its network. A backbone reads those that apply to it."""

    units: Units = "characters"
    architecture: Architecture = Architecture()
    glove: str | None = None
    prompt: str | None = None


class Cache(Protocol):
    """A decoder in the middle of a search. Each question has equally many consecutive rows."""

    def step(self, ids: Tensor) -> Tensor:
        """Logits [rows, vocabulary] for the token after each row's newest one, `ids` [rows].

        A row that has ended or been given up holds PAD, and its logits are not used.
        The next step may overwrite the result.
        """

    def copy_rows(self, sources: Tensor, targets: Tensor) -> None:
        """Makes the rows `targets` go on from the rows `sources`, which belong to the same questions."""

    def keep(self, questions: Tensor, rows: Tensor) -> None:
        """Drops all but these questions, whose rows these are."""


class Backbone(nn.Module, ABC):
    """A subclass needs `decode`, and a constructor that takes a tokenizer and the subclass's own options."""

    # Set by a network that brings its own tokenizer, and so ignores the module's `units`.
    units: ClassVar[str | None] = None
    # Set by a network that gains more from bfloat16 on a CPU than the casts cost.
    prefers_bfloat16: ClassVar[bool] = False
    # `create` is given up to so many training problems.
    sample_size: ClassVar[int] = 20_000
    # Set by a network that is so large that a search should hold no more rows at once.
    max_rows: int | None = None
    directions: tuple[Direction, ...] = ("l2r",)

    def __init__(self, tokenizer: Tokenizer) -> None:
        super().__init__()
        self.tokenizer = tokenizer

    @classmethod
    def create(cls, problems: Sequence[Problem], settings: NetworkSettings, **options: Any) -> Self:
        """The network that a fit on `problems` starts from."""
        return cls(Tokenizer.fit(problems, settings.units), **options)

    @classmethod
    def restore(cls, description: Mapping[str, Any], **options: Any) -> Self:
        """A network to load stored weights into, given what `describe` returned."""
        return cls(Tokenizer(**description["tokenizer"]), **options)

    @classmethod
    def for_solving(
        cls, description: Mapping[str, Any], weights: Mapping[str, Tensor], exact: bool, **options: Any
    ) -> "Backbone | None":
        """A faster network with these weights, which cannot be trained. If `exact`, it rounds nothing."""
        return None

    def describe(self) -> dict[str, Any]:
        """What `restore` needs beside the options, as plain data."""
        return {"tokenizer": self.tokenizer.to_dict()}

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def encode(self, questions: Questions) -> Any:
        """The memory: whatever `decode` needs of the questions. It is computed once for all directions."""
        return questions

    @abstractmethod
    def decode(self, direction: Direction, ids: Tensor, memory: Any) -> Tensor:
        """Logits [rows, T, vocabulary] for the token after each of `ids` [rows, T].

        Each question has equally many consecutive rows, and may have more than one.
        """

    def start(self, direction: Direction, memory: Any, questions: int, width: int, capacity: int) -> Cache:
        """A cache with `width` rows for each of the `questions`, of up to `capacity` tokens each."""
        return _Recomputing(self, direction, memory, questions * width)

    def searching(self) -> AbstractContextManager[None]:
        """Each search runs within this, from `start` to its last step."""
        return nullcontext()

    def fault(self, question: str) -> str | None:
        """Why the network cannot read the question, if it cannot."""
        return None

    def length(self, problem: Problem) -> int:
        """Training puts problems of similar length into a batch."""
        return estimated_length(problem)

    def pretrained_parameters(self) -> Iterable[nn.Parameter]:
        """These learn at `optimization.pretrained_lr`."""
        return ()

    def attention(self, direction: Direction, target: Target, questions: Questions) -> dict[str, Tensor]:
        """Views [written tokens, question's tokens] of one solution, starting with an `overview`, if any."""
        return {}


def estimated_length(problem: Problem) -> int:
    """Most of the work is in a word problem's question, and otherwise in the steps."""
    if problem.equations:
        return len(re.findall(r"[^\W\d]+|\d{1,3}|\S", problem.question))
    return sum(len(step.text) for step in problem.steps)


class _Recomputing:
    """Decodes all tokens again at every step, which is right for any network and slow for a large one."""

    def __init__(self, network: Backbone, direction: Direction, memory: Any, rows: int) -> None:
        self.network, self.direction, self.memory = network, direction, memory
        self.ids = torch.zeros(rows, 0, dtype=torch.long, device=network.device)
        self.kept = torch.arange(rows, device=network.device)

    def step(self, ids: Tensor) -> Tensor:
        newest = self.ids.new_zeros(len(self.ids)).index_copy(0, self.kept, ids)
        self.ids = torch.cat([self.ids, newest[:, None]], dim=1)
        return self.network.decode(self.direction, self.ids, self.memory)[self.kept, -1]

    def copy_rows(self, sources: Tensor, targets: Tensor) -> None:
        self.ids[self.kept[targets]] = self.ids[self.kept[sources]]

    def keep(self, questions: Tensor, rows: Tensor) -> None:
        self.kept = self.kept[rows]
