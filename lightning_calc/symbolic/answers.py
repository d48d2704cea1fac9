"""The one answer checker, for metrics and rewards alike."""

import re
from fractions import Fraction

from lightning_calc.symbolic.calculator import MAX_DIGITS

_DIGITS = rf"[0-9]{{1,{MAX_DIGITS}}}"
_VALUE = re.compile(rf"-?{_DIGITS}(/[1-9][0-9]{{0,{MAX_DIGITS}}}|\.{_DIGITS})?")


def parse_value(text: str) -> Fraction | None:
    """An integer, a fraction or a decimal; otherwise None."""
    return Fraction(text) if _VALUE.fullmatch(text := text.strip()) else None


def is_correct(predicted: str | None, gold: str) -> bool:
    return predicted is not None and parse_value(predicted) == parse_value(gold) is not None
