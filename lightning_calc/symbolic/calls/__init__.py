"""The symbolic calls, such as `factor(x^2-1)` and `convert(3, km, m)`.

They are kept apart from the calculator's `FUNCTIONS`, which take only numbers and which a word problem's
equations may use.
"""

import re
from collections.abc import Sequence

from lightning_calc.symbolic.calculator import expressions_in
from lightning_calc.symbolic.calls import comparisons, definitions, draws, measures, numbers, polynomials
from lightning_calc.symbolic.calls.arguments import Calls, Scope, arguments_at, definitions_in
from lightning_calc.symbolic.errors import CalculatorError, too_large
from lightning_calc.symbolic.functions import FUNCTIONS
from lightning_calc.symbolic.parser import check_size
from lightning_calc.symbolic.tokens import NAME

MAX_CALLS = 20

CALLS: Calls = {
    name: function
    for module in (definitions, polynomials, numbers, comparisons, measures, draws)
    for name, function in module.CALLS.items()
}

_OPENING = re.compile(rf"({NAME})\s*\(")


def call(text: str, earlier: Sequence[str] = ()) -> str:
    """The result of one call or expression, given the results of the calls before it."""
    check_size(text := text.strip())
    scope = Scope(CALLS, definitions_in(earlier), earlier)
    if sum(name in CALLS or name in scope.names for name in _OPENING.findall(text)) > MAX_CALLS:
        raise too_large(f"{MAX_CALLS} calls in one expression")
    if ";" in text:
        raise CalculatorError("syntax", "unexpected ';' inside a call")
    if (opening := _OPENING.match(text)) and opening[1] in CALLS:
        arguments, end = arguments_at(text, opening.end() - 1)
        if end == len(text):
            return str(scope.call(opening[1], arguments))
    if "=" in (expression := scope.expression(text)):
        raise CalculatorError("syntax", "beside symbolic calls, an equation stands in solve(...) or let(...)")
    return polynomials.simplest(expression)


def call_all(text: str) -> str:
    """The result of the last of several calls joined by `;`."""
    results: list[str] = []
    for each in expressions_in(text):
        results.append(call(each, results))
    return results[-1]


def has_calls(text: str) -> bool:
    """Whether the text is beyond the plain calculator. A user's own function may have a call's name."""
    return any(name in CALLS and name not in FUNCTIONS for name in _OPENING.findall(text))
