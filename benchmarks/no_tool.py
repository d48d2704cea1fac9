"""A plugin for the baseline of docs/mathematics.md, which has no tool and writes the answer itself."""

from collections.abc import Sequence
from dataclasses import replace

from lightning_calc import BACKBONES, FORMATS, Problem, SolutionFormat, Step
from lightning_calc.model.dual_decoder.network import Transformer


@FORMATS.register("answer")
class Answer(SolutionFormat):
    has_calls = False

    def targets(self, problems: Sequence[Problem], canonical: bool = False) -> list[Problem]:
        return [replace(problem, steps=[Step(problem.answer)]) for problem in problems]


@BACKBONES.register("no_tool")
class NoTool(Transformer):
    """The dual decoder, batched by the length of the questions, where most of its work is."""

    def length(self, problem: Problem) -> int:
        return len(self.tokenizer.encode_question(problem.question).ids)
