"""What the two formats of equations share."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NoReturn

from lightning_calc.errors import InputError
from lightning_calc.formats import FORMATS
from lightning_calc.formats.base import SolutionFormat
from lightning_calc.formats.equations.alignment import answering_unknowns
from lightning_calc.formats.equations.notation import as_equations
from lightning_calc.formats.equations.slots import answer_of
from lightning_calc.symbolic.equations import solve_system
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.symbolic.rounding import is_rounded
from lightning_calc.text.numbers import COMMA_DECIMAL
from lightning_calc.text.problem import NO_ANSWER, Problem, Step, question_fault
from lightning_calc.text.tokenizer import Tokenizer


class EquationFormat(SolutionFormat):
    column = "equations"
    has_calls = False

    def recognizes(self, problem: Problem) -> bool:
        return bool(problem.equations)

    def read(self, problem: Problem, text: str) -> Problem:
        problem = replace(problem, equations=as_equations(text))
        if self._cached_line(problem):
            return problem
        if FORMATS["equations"](self.task, self.tool).targets([problem]):
            raise InputError(
                "cannot be learnt as a template, but a language model can learn it in the `equations` format "
                "(check with --format equations, and train with --config own-lm)"
            )
        _explain(problem)

    def targets(self, problems: Sequence[Problem], canonical: bool = False) -> list[Problem]:
        problems = [problem for problem in problems if not question_fault(problem.question)]
        lines = self._lines(problems, canonical)
        return [replace(p, steps=[Step(line)]) for p, line in zip(problems, lines, strict=True) if line]

    def refusal(self, question: str, tokenizer: Tokenizer) -> str | None:
        if found := COMMA_DECIMAL.search(question):
            return (
                f"{found[0]} may be one number or two; write {found[1]}.{found[2]} or {found[1]}, {found[2]}"
            )
        return super().refusal(question, tokenizer)

    def finish(self, question: str, steps: list[Step]) -> tuple[list[Step], str | None, str]:
        line = ";".join(step.text for step in steps)
        if line == NO_ANSWER:
            return steps, NO_ANSWER, "ok"
        try:
            equations = self._equations(question, line)
            steps = [Step(equation) for equation in equations.split(";")]
            answer = answer_of(equations)
        except CalculatorError as error:
            return steps, None, error.kind
        return steps, answer, "no_answer" if answer is None else "ok"

    def is_exact(self, steps: Sequence[Step], answer: str | None) -> bool:
        return not is_rounded(answer or "")

    def _line(self, problem: Problem) -> str | None:
        """What a model is to write for the problem, if it can write equations that give the answer."""
        raise NotImplementedError

    def _cached_line(self, problem: Problem) -> str | None:
        """A row is aligned as it is checked. Training and each validation need the same line."""
        if (key := (problem.question, problem.answer, problem.equations)) not in self._cache:
            self._cache[key] = self._line(problem)
        return self._cache[key]

    @cached_property
    def _cache(self) -> dict[tuple[str, str, str], str | None]:
        return {}

    def _lines(self, problems: Sequence[Problem], canonical: bool) -> list[str | None]:
        return list(map(self._cached_line, problems))

    def _equations(self, question: str, line: str) -> str:
        """What the calculator is given for a line that the model wrote."""
        return line


def _explain(problem: Problem) -> NoReturn:
    try:
        solutions = solve_system(problem.equations)
    except CalculatorError as error:
        raise InputError(f"the equations: {error}") from None
    if answering_unknowns(problem) is None:
        found = " or ".join(
            ", ".join(f"{name}{'≈' if is_rounded(v) else '='}{v}" for name, v in s.items()) for s in solutions
        )
        raise InputError(f"the equations give {found[:60]}, and the answer is {problem.answer[:30]}")
    raise InputError(
        "cannot be learnt: the equations need a number that is not in the question, "
        "or more unknowns or other operations than a model writes, or they have a further solution"
    )
