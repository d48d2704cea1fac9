"""Calculations inside prose, marked as in GSM8K: `She has <<16-3-4=9>>9 eggs left.`

A step ends at each result. That line is two: `She has <<16-3-4`, with the result 9, and `>>9 eggs left.`
"""

import re
from fractions import Fraction

from lightning_calc.symbolic.answers import decimal_or_fraction

OPEN, CLOSE = "<<", ">>"
MARK = re.compile(rf"{OPEN}([^<>=]*)=([^<>=]*){CLOSE}")


def expression_of(text: str) -> str:
    """The part of a step's text that goes to the calculator."""
    return text.rpartition(OPEN)[2]


def result_text(text: str, value: Fraction) -> str:
    """What the calculator writes after `text`. Prose goes on with decimals, so it gets those."""
    return decimal_or_fraction(value) if OPEN in text else str(value)
