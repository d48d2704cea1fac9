"""Solutions whose steps are calls on spans of the question, such as `deduct(-10, 5.93)`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from lightning_calc.formats.base import SolutionFormat
from lightning_calc.formats.spans.pointers import pieces, to_call, to_pointers
from lightning_calc.formats.spans.tokenizer import SpanTokenizer
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.tasks.wording import INVISIBLE_OPERATORS
from lightning_calc.text.problem import Problem, Step, question_fault
from lightning_calc.text.targets import Direction
from lightning_calc.text.tokenizer import SPECIALS, UNKNOWN, Tokenizer


class Spans(SolutionFormat):
    """No call can depend on the text of a result, so the tool runs once the model has written all of them."""

    units = ("spans",)
    has_calls = False

    def targets(self, problems: Sequence[Problem], canonical: bool = False) -> list[Problem]:
        readable = (problem for problem in problems if not question_fault(problem.question))
        aligned = ((p, to_pointers(p.question, [step.text for step in p.steps])) for p in readable)
        return [replace(problem, steps=list(map(Step, lines))) for problem, lines in aligned if lines]

    def refusal(self, question: str, tokenizer: Tokenizer) -> str | None:
        reader = cast(SpanTokenizer, tokenizer)
        read = reader.read(question)
        odd = [character for character in INVISIBLE_OPERATORS if character in question]
        odd += (
            t for t, piece in zip(pieces(question), read, strict=False) if piece.token == SPECIALS[UNKNOWN]
        )
        if odd:
            return f"this model was not trained on questions with {odd[0][:20]!r}"
        if not reader.wordings.accepts(read):
            return "this model was not trained on questions that are worded like this one"
        return super().refusal(question, tokenizer)

    def constraint(self, questions: Sequence[str], tokenizer: Tokenizer, direction: Direction) -> None:
        """A model that points cannot write a number."""

    def finish(self, question: str, steps: list[Step]) -> tuple[list[Step], str | None, str]:
        """A step that has its result already, as one that a user has corrected, stays as it is."""
        done: list[Step] = []
        for step in steps:
            text = step.text
            try:
                if step.result is None:
                    text = to_call(question, text)
                    step = Step(text, self.call(text, [str(earlier.result) for earlier in done]))
            except CalculatorError as error:
                return [*done, Step(text, "")], None, error.kind
            done.append(step)
        return super().finish(question, done)
