"""The exact calculator as a tool."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from lightning_calc.symbolic.calculator import calculate
from lightning_calc.tools import Tool

_fraction = lru_cache(Fraction)


class Calculator(Tool):
    """Evaluates an expression, in which `#1` is the first result."""

    def call(self, text: str, earlier: Sequence[str]) -> str:
        return str(calculate(text, list(map(_fraction, earlier))))

    def uses_earlier(self, text: str) -> bool:
        return "#" in text
