"""Templates whose canonical form may reword the gold equations, but never replaces them."""

from collections.abc import Sequence
from fractions import Fraction

from lightning_calc.formats.equations import templates
from lightning_calc.formats.equations.slots import MAX_NUMBERS, answer_of, fill
from lightning_calc.formats.equations.slotted import Templates
from lightning_calc.symbolic.answers import parse_answer
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.text.problem import Problem

_OTHER_NUMBERS = [Fraction(101 * n**3 + 37) for n in range(2, 2 + MAX_NUMBERS)]


class GoldTemplates(Templates):
    """A common template that gives the answer on the question's own numbers alone may fit by chance.

    The problem then keeps its gold template, and is not trained on if it has none.
    """

    def _lines(self, problems: Sequence[Problem], canonical: bool) -> list[str | None]:
        gold = super()._lines(problems, canonical=False)
        common = templates.canonical(problems, gold) if canonical else gold
        return [
            new if own and new and _agree(own, new) else own for own, new in zip(gold, common, strict=True)
        ]


def _agree(first: str, second: str) -> bool:
    try:
        return first == second or _values(first) == _values(second)
    except CalculatorError:
        return False


def _values(template: str) -> list[list[Fraction]]:
    return sorted(map(sorted, parse_answer(answer_of(fill(template, _OTHER_NUMBERS)) or "")))
