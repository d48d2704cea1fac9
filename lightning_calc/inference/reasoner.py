"""A network with its tokenizer: from questions to scored solutions, and the vote between them."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import torch

from lightning_calc.errors import InputError
from lightning_calc.model.batch import Questions
from lightning_calc.model.search import Hypothesis, search
from lightning_calc.model.transformer import Memory, Transformer
from lightning_calc.symbolic.answers import parse_value
from lightning_calc.symbolic.calculator import calculate
from lightning_calc.text.problem import Step
from lightning_calc.text.targets import Direction, decode_steps, encode_result
from lightning_calc.text.tokenizer import Tokenizer

MAX_BEAM = 1000


@dataclass(frozen=True)
class Decoding:
    """How solutions are searched for.

    Args:
        beam: Hypotheses kept for each question and direction; 1 is greedy.
        max_tokens: A solution that has not ended after this many tokens is `unfinished`.
        calculator: Without it, the model is trained to write the results too.
    """

    beam: int = 1
    max_tokens: int = 200
    calculator: bool = True

    def __post_init__(self) -> None:
        if not 1 <= self.beam <= MAX_BEAM:
            raise InputError(f"beam must be from 1 to {MAX_BEAM}, not {self.beam}")
        if self.max_tokens < 1:
            raise InputError(f"max_tokens must be at least 1, not {self.max_tokens}")


@dataclass(frozen=True)
class Candidate:
    steps: list[Step]
    answer: str | None
    status: str
    score: float
    direction: Direction


@dataclass(frozen=True)
class Verdict:
    """All that the search found for one question."""

    candidates: list[Candidate]

    def best(self, direction: Direction | None = None) -> Candidate:
        """The vote: the highest score among the candidates that have an answer, if any has."""
        running = [c for c in self.candidates if direction in (None, c.direction)]
        return max(running, key=lambda c: (c.answer is not None, c.score))

    @property
    def confidence(self) -> float:
        """The probability of the solutions that give the winning answer, averaged over the decoders."""
        answer = self.best().answer
        mass = sum(math.exp(c.score) for c in self.candidates if c.answer == answer is not None)
        return min(1.0, mass / len({c.direction for c in self.candidates}))


@dataclass
class Reasoner:
    network: Transformer
    tokenizer: Tokenizer
    decoding: Decoding

    def describe(self) -> dict[str, Any]:
        """Everything but the weights, as plain data."""
        return {
            "architecture": asdict(self.network.shape),
            "decoding": asdict(self.decoding),
            "tokenizer": self.tokenizer.to_dict(),
        }

    def read(self, questions: Sequence[str]) -> Memory:
        sources = [self.tokenizer.encode_question(question) for question in questions]
        return self.network.encode(Questions.pad(sources, self.network.device))

    @torch.no_grad()
    def solve(self, questions: Sequence[str]) -> list[Verdict]:
        memory = self.read(questions)
        verdicts = [Verdict([]) for _ in questions]
        for direction in self.network.shape.directions:
            tool = partial(self._call, direction) if self.decoding.calculator else None
            found = search(
                self.network, direction, memory, tool, self.decoding.beam, self.decoding.max_tokens
            )
            for verdict, hypotheses in zip(verdicts, found, strict=True):
                verdict.candidates.extend(self._candidate(h, direction) for h in hypotheses)
        return verdicts

    def _call(self, direction: Direction, ids: list[int]) -> list[int]:
        *earlier, last = decode_steps(self.tokenizer, ids, direction)
        results = [Fraction(step.result) for step in earlier if step.result]
        return encode_result(self.tokenizer, str(calculate(last.text, results)))

    def _candidate(self, hypothesis: Hypothesis, direction: Direction) -> Candidate:
        steps = decode_steps(self.tokenizer, hypothesis.target.ids, direction)
        status, answer = hypothesis.status, None
        if status == "ok":
            # The answer ends the last line, whether the calculator or the model wrote it.
            value = parse_value(str(steps[-1]).rpartition("=")[2]) if steps else None
            status, answer = ("no_answer", None) if value is None else ("ok", str(value))
        return Candidate(steps, answer, status, hypothesis.score, direction)
