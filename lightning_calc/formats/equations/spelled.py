"""Equations whose numbers are spelled as the question spells them, such as `x=80*15%`."""

import re
from collections.abc import Iterator, Sequence

from lightning_calc.formats.constraints import Constraint, NumberMask, spell, unexplained_numerals
from lightning_calc.formats.equations.alignment import align, lettered_unknowns
from lightning_calc.formats.equations.base import EquationFormat
from lightning_calc.formats.equations.grammar import UNKNOWNS, Grammar, is_well_formed
from lightning_calc.formats.equations.slots import ANSWERS, SLOT
from lightning_calc.text.numbers import extract_numbers
from lightning_calc.text.problem import Problem, Step
from lightning_calc.text.targets import Direction
from lightning_calc.text.tokenizer import Tokenizer


class Equations(EquationFormat):
    units = ("subwords",)

    def constraint(
        self, questions: Sequence[str], tokenizer: Tokenizer, direction: Direction
    ) -> Constraint | None:
        if direction != "l2r":
            return None
        grammar, numbers = Grammar(tokenizer), NumberMask(questions, tokenizer)
        return lambda rows, asked: grammar(rows) & numbers(rows, asked)

    def _line(self, problem: Problem) -> str | None:
        """The gold equations with as few changes as the grammar and the number mask need."""
        for line in _rewritings(problem):
            if is_well_formed(line) and not unexplained_numerals(problem.question, line):
                _, answer, _ = self.finish(problem.question, [Step(line)])
                if self.task.is_correct(answer, problem.answer):
                    return line
        return None


def _rewritings(problem: Problem) -> Iterator[str]:
    yield (plain := "".join(problem.equations.split()))
    if names := lettered_unknowns(problem, UNKNOWNS[len(ANSWERS) :]):
        yield re.sub(r"[A-Za-z]\w*", lambda name: names.get(name[0], name[0]), plain)
    if template := align(problem):
        question = problem.question
        spelled = [spell(n.value, question[n.start : n.end]) for n in extract_numbers(question)]
        yield SLOT.sub(lambda slot: spelled[int(slot[1]) - 1], template)
