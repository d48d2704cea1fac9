"""Equation templates, such as `x=N1-N2`, in which the model points at the question's numbers."""

from collections.abc import Sequence

import numpy as np

from lightning_calc.formats.constraints import Constraint
from lightning_calc.formats.equations import slots, templates
from lightning_calc.formats.equations.alignment import align
from lightning_calc.formats.equations.base import EquationFormat
from lightning_calc.text.problem import Problem
from lightning_calc.text.targets import Direction
from lightning_calc.text.tokenizer import END, NEWLINE, SPECIALS, Tokenizer

_OPERAND, _OPERATOR, _OPEN, _CLOSE, _EQUALS, _SEMICOLON, _NEWLINE, _END, _NEVER = range(9)


class Templates(EquationFormat):
    units = ("word_problems",)

    def refusal(self, question: str, tokenizer: Tokenizer) -> str | None:
        if not slots.values_of(question):
            return "the question has no numbers, and this model writes equations over a question's numbers"
        return super().refusal(question, tokenizer)

    def constraint(self, questions: Sequence[str], tokenizer: Tokenizer, direction: Direction) -> Constraint:
        return _Grammar(tokenizer.tokens, direction)

    def _line(self, problem: Problem) -> str | None:
        return align(problem)

    def _lines(self, problems: Sequence[Problem], canonical: bool) -> list[str | None]:
        aligned = super()._lines(problems, canonical)
        return templates.canonical(problems, aligned) if canonical else aligned

    def _equations(self, question: str, line: str) -> str:
        return slots.fill(line, slots.values_of(question))


class _Grammar:
    """Keeps a template well-formed. Read backwards, it has the same grammar with the brackets swapped."""

    def __init__(self, tokens: Sequence[str], direction: Direction) -> None:
        opening, closing = "()" if direction == "l2r" else ")("
        signs = dict.fromkeys("+-*/^", _OPERATOR) | {opening: _OPEN, closing: _CLOSE}
        signs |= {"=": _EQUALS, ";": _SEMICOLON}
        self.kinds = np.array([_NEVER if t in SPECIALS else signs.get(t, _OPERAND) for t in tokens])
        self.kinds[NEWLINE], self.kinds[END] = _NEWLINE, _END

    def __call__(self, rows: np.ndarray, questions: np.ndarray) -> np.ndarray:
        kinds = self.kinds[rows]
        last = kinds[:, -1] if rows.shape[1] else np.full(len(rows), _OPERATOR)
        inside = (kinds == _OPEN).sum(1) > (kinds == _CLOSE).sum(1)
        on_right = (kinds == _EQUALS).sum(1) > (kinds == _SEMICOLON).sum(1)
        whole = (last == _OPERAND) | (last == _CLOSE)
        ended = last == _NEWLINE
        wanting = ~whole & ~ended
        may_end = whole & ~inside & on_right
        allowed = {
            _OPERAND: wanting,
            _OPERATOR: whole,
            _OPEN: wanting,
            _CLOSE: whole & inside,
            _EQUALS: whole & ~inside & ~on_right,
            _SEMICOLON: may_end,
            _NEWLINE: may_end,
            _END: ended,
            _NEVER: np.zeros_like(ended),
        }
        return np.stack(list(allowed.values()), axis=1)[:, self.kinds]
