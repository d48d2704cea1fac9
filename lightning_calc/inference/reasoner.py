"""A network with its solution format: from problems to losses, and from questions to ranked solutions."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, Self

import torch
from torch import Tensor

from lightning_calc.decoding.ranking import RANKERS, Candidate, Ranking
from lightning_calc.decoding.search import Call, Hypothesis, search
from lightning_calc.decoding.settings import MAX_BEAM, Decoding, Precision
from lightning_calc.errors import InputError
from lightning_calc.formats import SolutionFormat
from lightning_calc.model.backbone import Backbone
from lightning_calc.model.batch import Batch, Questions, Targets
from lightning_calc.text.problem import Problem, Step, question_fault
from lightning_calc.text.targets import (
    Direction,
    decode_call,
    decode_results,
    decode_steps,
    encode_result,
    encode_steps,
)
from lightning_calc.text.tokenizer import Tokenizer

__all__ = ["MAX_BEAM", "Decoding", "Reasoner"]


class Composite(Backbone):
    """Whole models that answer as one. It has no decoder of its own, and finds its candidates itself."""

    directions = ()

    @classmethod
    @abstractmethod
    def open(
        cls,
        description: Mapping[str, Any],
        tensors: Mapping[str, Tensor],
        precision: Precision | None,
        options: Mapping[str, Any],
    ) -> Self:
        """Restores it together with its weights, which each member is checked against."""

    @abstractmethod
    def candidates(self, questions: Sequence[str], answers: int) -> dict[str, list[Candidate]]:
        """At least one for each question. Each member offers so many `answers`."""

    @abstractmethod
    def refusal(self, question: str) -> str | None:
        """Why none of the members should be asked, if none should."""

    def encode(self, questions: Questions) -> Any:
        raise InputError("a combination cannot be trained; train its members")

    def decode(self, direction: Direction, ids: Tensor, memory: Any) -> Tensor:
        raise NotImplementedError


@dataclass
class Reasoner:
    network: Backbone
    format: SolutionFormat
    decoding: Decoding
    options: dict[str, Any] = field(default_factory=dict)  # The network was made with these.
    functions: tuple[str, ...] = ()  # the calculator functions from plugins that its solutions use

    @property
    def tokenizer(self) -> Tokenizer:
        return self.network.tokenizer

    def fault(self, question: str) -> str | None:
        """Why this model cannot be given the question, if it cannot."""
        return question_fault(question) or self.network.fault(question)

    def refusal(self, question: str) -> str | None:
        """Why it cannot or should not be. `Solver` checks this, and `test` does not."""
        if isinstance(self.network, Composite):
            return self.fault(question) or self.network.refusal(question)
        return self.fault(question) or self.format.refusal(question, self.tokenizer)

    def questions(self, texts: Sequence[str]) -> Questions:
        return Questions.pad([self.tokenizer.encode_question(text) for text in texts])

    def read(self, questions: Sequence[str]) -> Any:
        return self.network.encode(self.questions(questions).to(self.network.device))

    def collate(self, problems: Sequence[Problem], learnable: Sequence[Problem] | None = None) -> Batch:
        """The tensors cover the `learnable` problems, or else all. Their steps must be ready targets."""
        learnable = problems if learnable is None else learnable
        if not learnable or not self.network.directions:
            return Batch(problems)
        solutions = [
            p.steps if self.decoding.calculator else [Step(str(s)) for s in p.steps] for p in learnable
        ]
        targets = {
            direction: Targets.pad([encode_steps(self.tokenizer, steps, direction) for steps in solutions])
            for direction in self.network.directions
        }
        return Batch(problems, self.questions([problem.question for problem in learnable]), targets)

    def logits(self, batch: Batch) -> dict[Direction, Tensor]:
        """Each decoder's logits [B, T, vocabulary], when it is shown the batch's own solutions."""
        if batch.questions is None:
            return {}
        memory = self.network.encode(batch.questions)
        return {d: self.network.decode(d, targets.inputs, memory) for d, targets in batch.targets.items()}

    @torch.inference_mode()
    def solve(self, questions: Sequence[str]) -> list[Ranking]:
        """A question that has a fault gets a candidate with the status `refused`."""
        network, asked = self.network, [q for q in dict.fromkeys(questions) if not self.fault(q)]
        if isinstance(network, Composite):
            found = network.candidates(asked, self.decoding.beam)
        else:
            found = self.candidates(asked)
        refused = [Candidate([], None, "refused", 0.0, d) for d in network.directions or ("l2r",)]
        ranker = RANKERS[self.decoding.vote](self.decoding)
        return [Ranking(question, found.get(question, refused), ranker) for question in questions]

    @torch.inference_mode()
    def candidates(self, questions: list[str], sample: bool = False) -> dict[str, list[Candidate]]:
        """Each decoder's beam, or as many samples, for questions that differ and have no fault."""
        found: dict[str, list[Candidate]] = {question: [] for question in questions}
        for group in self.groups(questions, self.decoding.beam):
            memory = self.read(group)
            for direction in self.network.directions:
                searched = self._search(group, direction, memory, sample)
                for question, hypotheses in zip(group, searched, strict=True):
                    candidates = [self.candidate(question, h, direction) for h in hypotheses]
                    # A constraint can lead every hypothesis into a dead end.
                    found[question] += candidates or [Candidate([], None, "unfinished", 0.0, direction)]
        return found

    def tool(self, direction: Direction) -> Call | None:
        return partial(self._call, direction) if self.format.has_calls and self.decoding.calculator else None

    def candidate(self, question: str, hypothesis: Hypothesis, direction: Direction) -> Candidate:
        steps = decode_steps(self.tokenizer, hypothesis.target.ids, direction)
        answer, status = None, hypothesis.status
        if status == "ok":
            steps, answer, status = self.format.finish(question, steps)
        return Candidate(steps, answer, status, hypothesis.score, direction, hypothesis.target)

    def groups(self, questions: list[str], width: int) -> list[list[str]]:
        """A large network takes a few questions at a time, and of similar length, to save on padding."""
        if self.network.max_rows is None:
            return [questions] if questions else []
        size, ordered = max(1, self.network.max_rows // width), sorted(questions, key=len)
        return [ordered[start : start + size] for start in range(0, len(ordered), size)]

    def _search(
        self, questions: list[str], direction: Direction, memory: Any, sample: bool
    ) -> list[list[Hypothesis]]:
        settings, call = self.decoding, self.tool(direction)
        constraint = (
            self.format.constraint(questions, self.tokenizer, direction) if settings.grammar else None
        )
        return search(
            self.network,
            direction,
            memory,
            len(questions),
            call,
            settings.beam,
            settings.max_tokens,
            constraint,
            sample,
            None if sample else settings.margin,
        )

    def _call(self, direction: Direction, ids: list[int]) -> Sequence[int]:
        tokenizer, format = self.network.tokenizer, self.format
        text = decode_call(tokenizer, ids, direction)
        earlier = decode_results(tokenizer, ids) if format.tool.uses_earlier(text) else ()
        return _result(format, tokenizer, text, earlier)


@lru_cache(maxsize=4096)  # the second decoder mostly makes the same calls as the first
def _result(
    format: SolutionFormat, tokenizer: Tokenizer, text: str, earlier: tuple[str, ...]
) -> Sequence[int]:
    return tuple(encode_result(tokenizer, format.call(text, earlier)))
