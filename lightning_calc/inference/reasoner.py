"""A network with its tokenizer: from questions to scored solutions."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial

import torch
from torch import Tensor

from lightning_calc.decoding.ranking import Candidate, Verdict, Vote
from lightning_calc.decoding.search import Hypothesis, Tool, search
from lightning_calc.errors import InputError
from lightning_calc.formats.equations import slots
from lightning_calc.formats.equations.grammar import Grammar
from lightning_calc.model.batch import Questions, Targets
from lightning_calc.model.dual_decoder.network import Memory, Transformer
from lightning_calc.model.dual_decoder.words import Pretrained
from lightning_calc.model.loss import masked_cross_entropy
from lightning_calc.symbolic.calculator import calculate
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.text import marks
from lightning_calc.text.problem import Problem, Step, final_value, question_fault
from lightning_calc.text.scope import Scope
from lightning_calc.text.targets import Direction, decode_call, decode_steps, encode_result, encode_steps
from lightning_calc.text.tokenizer import Tokenizer

MAX_BEAM = 1000

_fraction = lru_cache(Fraction)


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
    scope: Scope | None = None  # of its training data; `Solver` checks it, and `test` does not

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
            logits = network.decode(direction, targets.inputs, memory)
            losses[direction] = masked_cross_entropy(logits, targets, smoothing)
        return losses

    @torch.inference_mode()
    def solve(self, questions: Sequence[str]) -> list[Verdict]:
        """A question that has a fault gets a candidate with the status `refused`."""
        asked = [question for question in dict.fromkeys(questions) if not self.fault(question)]
        directions = self.network.shape.directions
        found: dict[str, list[Candidate]] = {question: [] for question in asked}
        if asked:
            memory = self.read(asked)
            for direction in directions:
                for question, hypotheses in zip(asked, self._search(direction, memory), strict=True):
                    found[question] += [self.candidate(question, h, direction) for h in hypotheses]
        refused = [Candidate([], None, "refused", 0.0, direction) for direction in directions]
        vote, plausibility = self.decoding.vote, self.decoding.plausibility
        return [Verdict(found.get(question, refused), vote, plausibility) for question in questions]

    def tool(self, direction: Direction) -> Tool | None:
        if self.writes_equations or not self.decoding.calculator:
            return None
        return partial(self._call, direction)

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
        elif status == "ok":
            answer = final_value(steps)
        status = "no_answer" if status == "ok" and answer is None else status
        return Candidate(steps, answer, status, hypothesis.score, direction, hypothesis.target)

    def _search(self, direction: Direction, memory: Memory) -> list[list[Hypothesis]]:
        network, settings, tool = self.network, self.decoding, self.tool(direction)
        grammar = Grammar(self.tokenizer.tokens, direction, network.device) if settings.grammar else None
        return search(network, direction, memory, tool, settings.beam, settings.max_tokens, grammar)

    def _call(self, direction: Direction, ids: list[int]) -> Sequence[int]:
        return _result(self.tokenizer, *decode_call(self.tokenizer, ids, direction))


@lru_cache(maxsize=4096)  # the second decoder mostly makes the same calls as the first
def _result(tokenizer: Tokenizer, text: str, earlier: tuple[str, ...]) -> Sequence[int]:
    value = calculate(marks.expression_of(text), list(map(_fraction, earlier)))
    return tuple(encode_result(tokenizer, marks.result_text(text, value)))
