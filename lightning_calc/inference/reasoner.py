"""A network with its tokenizer: from questions to scored solutions."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import torch
from torch import Tensor

from lightning_calc.errors import InputError
from lightning_calc.inference.vote import Candidate, Verdict, Vote
from lightning_calc.model.batch import Questions, Targets
from lightning_calc.model.grammar import Grammar
from lightning_calc.model.loss import masked_cross_entropy
from lightning_calc.model.search import Hypothesis, Tool, search
from lightning_calc.model.transformer import Memory, Transformer
from lightning_calc.model.words import Pretrained
from lightning_calc.symbolic.answers import parse_value
from lightning_calc.symbolic.calculator import calculate
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.text import slots
from lightning_calc.text.problem import Problem, Step, question_fault
from lightning_calc.text.targets import Direction, decode_steps, encode_result, encode_steps
from lightning_calc.text.tokenizer import Tokenizer

MAX_BEAM = 1000


@dataclass(frozen=True)
class Decoding:
    """How solutions are searched for and chosen.

    Args:
        beam: Hypotheses kept for each question and direction; 1 is greedy.
        max_tokens: A solution that has not ended after this many tokens is `unfinished`.
        calculator: Without it, the model is trained to write the results too.
        grammar: For word problems, allow only tokens that keep the equations well-formed.
        vote: The highest score wins, or the answer whose solutions are together the most probable.
        plausibility: In the vote by answer, the penalty in nats on a negative or uneven answer.
    """

    beam: int = 1
    max_tokens: int = 200
    calculator: bool = True
    grammar: bool = False
    vote: Vote = "score"
    plausibility: float = 0.0

    def __post_init__(self) -> None:
        if not 1 <= self.beam <= MAX_BEAM:
            raise InputError(f"beam must be from 1 to {MAX_BEAM}, not {self.beam}")
        if self.max_tokens < 1 or self.plausibility < 0:
            raise InputError("decoding: max_tokens must be at least 1, and plausibility at least 0")


@dataclass
class Reasoner:
    network: Transformer
    tokenizer: Tokenizer
    decoding: Decoding

    @property
    def writes_equations(self) -> bool:
        return self.tokenizer.units == "word_problems"

    def fault(self, question: str) -> str | None:
        """Why this model cannot be given the question, if it cannot."""
        if fault := question_fault(question):
            return fault
        if isinstance(self.network.words, Pretrained):
            pieces, limit = len(self.tokenizer.encode_question(question).ids), self.network.words.max_pieces
            if pieces > limit:
                return f"the question has {pieces} word pieces; the encoder's limit is {limit}"
        return None

    def read(self, questions: Sequence[str]) -> Memory:
        sources = [self.tokenizer.encode_question(question) for question in questions]
        return self.network.encode(Questions.pad(sources, self.network.device))

    def cross_entropy(self, problems: Sequence[Problem], smoothing: float = 0.0) -> dict[Direction, Tensor]:
        """Each decoder's loss on the problems' own steps."""
        network, memory = self.network, self.read([problem.question for problem in problems])
        solutions = [
            p.steps if self.decoding.calculator else [Step(str(s)) for s in p.steps] for p in problems
        ]
        losses = {}
        for direction in network.shape.directions:
            targets = Targets.pad(
                [encode_steps(self.tokenizer, s, direction) for s in solutions], network.device
            )
            logits = network.decode(direction, targets.inputs, network.start(direction, memory))
            losses[direction] = masked_cross_entropy(logits, targets, smoothing)
        return losses

    @torch.no_grad()
    def solve(self, questions: Sequence[str]) -> list[Verdict]:
        """A question that has a fault gets a candidate with the status `refused`."""
        settings = self.decoding
        verdicts = [Verdict([], settings.vote, settings.plausibility) for _ in questions]
        asked = {index: question for index, question in enumerate(questions) if not self.fault(question)}
        memory = self.read(list(asked.values())) if asked else None
        for direction in self.network.shape.directions:
            grammar = (
                Grammar(self.tokenizer.tokens, direction, self.network.device) if settings.grammar else None
            )
            found = (
                search(
                    self.network,
                    direction,
                    memory,
                    self.tool(direction),
                    settings.beam,
                    settings.max_tokens,
                    grammar,
                )
                if memory
                else []
            )
            by_index = dict(zip(asked, found, strict=True))
            for index, verdict in enumerate(verdicts):
                candidates = [self.candidate(questions[index], h, direction) for h in by_index.get(index, [])]
                verdict.candidates.extend(candidates or [Candidate([], None, "refused", 0.0, direction)])
        return verdicts

    def tool(self, direction: Direction) -> Tool | None:
        return (
            partial(self._call, direction) if self.decoding.calculator and not self.writes_equations else None
        )

    def candidate(self, question: str, hypothesis: Hypothesis, direction: Direction) -> Candidate:
        steps = decode_steps(self.tokenizer, hypothesis.target.ids, direction)
        status, answer = hypothesis.status, None
        if status == "ok" and self.writes_equations:
            try:
                equations = slots.fill(";".join(step.text for step in steps), slots.values_of(question))
                steps = [Step(equation) for equation in equations.split(";")]
                answer = slots.answer_of(equations)
            except CalculatorError as error:
                status = error.kind
        elif status == "ok" and steps:
            # The answer ends the last line, whether the calculator or the model wrote it.
            value = parse_value(str(steps[-1]).rpartition("=")[2])
            answer = None if value is None else str(value)
        status = "no_answer" if status == "ok" and answer is None else status
        return Candidate(steps, answer, status, hypothesis.score, direction)

    def _call(self, direction: Direction, ids: list[int]) -> list[int]:
        *earlier, last = decode_steps(self.tokenizer, ids, direction)
        results = [Fraction(step.result) for step in earlier if step.result]
        return encode_result(self.tokenizer, str(calculate(last.text, results)))
