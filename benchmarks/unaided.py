"""A plugin with the format `unaided`, in which a model writes its equations and then solves them itself."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lightning_calc import FORMATS, Problem, Step
from lightning_calc.formats.constraints import Constraint
from lightning_calc.formats.equations.spelled import Equations
from lightning_calc.text.targets import Direction
from lightning_calc.text.tokenizer import NEWLINE, Tokenizer


@FORMATS.register("unaided")
class Unaided(Equations):
    def targets(self, problems: Sequence[Problem], canonical: bool = False) -> list[Problem]:
        return [replace(p, steps=[*p.steps, Step(p.answer)]) for p in super().targets(problems)]

    def constraint(self, questions: Sequence[str], tokenizer: Tokenizer, direction: Direction) -> Constraint:
        """The equations have their usual masks, and the answer has none."""
        usual = super().constraint(questions, tokenizer, direction)
        assert usual is not None
        return lambda rows, asked: usual(rows, asked) | np.any(rows == NEWLINE, axis=1, keepdims=True)

    def finish(self, question: str, steps: list[Step]) -> tuple[list[Step], str | None, str]:
        if len(steps) == 2:
            return steps, steps[1].text, "ok"
        return super().finish(question, steps)  # `targets` checks a gold line in this way
