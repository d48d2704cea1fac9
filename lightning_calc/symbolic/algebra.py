"""The SymPy process of `equations`. It builds SymPy's objects from our tree, never from text."""

import faulthandler
import json
import operator
import sys
from collections.abc import Callable
from typing import Any

import sympy

from lightning_calc.symbolic.calculator import MAX_DIGITS, evaluate
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.symbolic.linear import no_solution, underdetermined
from lightning_calc.symbolic.parser import (
    Factorial,
    Name,
    Node,
    Operation,
    names_in,
    parse_system,
    unknowns_of,
)

_MAX_EXPONENT = 1000

_OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "P": sympy.ff,
    "C": sympy.binomial,
}


def _solve(text: str) -> list[dict[str, str]]:
    system = parse_system(text)
    symbols = [sympy.Symbol(name) for name in unknowns_of(system)]
    divisors: list[Any] = []
    differences = [_build(left, divisors) - _build(right, divisors) for left, right in system]
    if all(sympy.cancel(difference) == 0 for difference in differences):
        raise underdetermined()
    found = set()
    for solution in sympy.solve(differences, symbols, dict=True):
        values = [solution.get(symbol, symbol) for symbol in symbols]
        if any(value.free_symbols for value in values):
            raise underdetermined()
        numbers = tuple(value if value.is_Rational else value.evalf(30, chop=True) for value in values)
        if all(n.is_real for n in numbers) and not any(d.subs(solution).equals(0) for d in divisors):
            found.add(numbers)
    if not found:
        raise no_solution()
    return [{s.name: _show(n) for s, n in zip(symbols, numbers, strict=True)} for numbers in sorted(found)]


def _build(tree: Node, divisors: list[Any]) -> Any:
    """Notes the divisors, since SymPy cancels x/x before it can check a root against them."""
    if not names_in(tree):
        try:
            return sympy.Rational(*evaluate(tree, {}).as_integer_ratio())
        except CalculatorError as error:
            if error.kind != "domain":  # an irrational power is SymPy's to handle
                raise
    if isinstance(tree, Name):
        return sympy.Symbol(tree.text)
    if isinstance(tree, Factorial):
        return sympy.factorial(_build(tree.operand, divisors))
    assert isinstance(tree, Operation)
    value = _build(tree.first, divisors)
    for sign, operand in tree.rest:
        other = _build(operand, divisors)
        if sign == "^" and other.is_Rational and abs(other) > _MAX_EXPONENT:
            raise CalculatorError("too_large", f"too large: the limit on an exponent is {_MAX_EXPONENT}")
        if sign == "/":
            divisors.append(other)
        value = _OPERATIONS[sign](value, other)
    return value


def _show(number: Any) -> str:
    text = str(number if number.is_Rational else number.evalf(15))
    if len(text) > MAX_DIGITS:
        raise CalculatorError("too_large", f"too large: the limit is {MAX_DIGITS} digits")
    return text


def _serve() -> None:
    print("ready", flush=True)
    for line in sys.stdin:
        text, time_limit = json.loads(line)
        faulthandler.dump_traceback_later(time_limit + 5, exit=True)  # in case our parent has died
        reply: dict[str, Any]
        try:
            reply = {"solutions": _solve(text)}
        except CalculatorError as error:
            reply = {"kind": error.kind, "message": str(error)}
        except Exception:  # SymPy gives up in many ways
            reply = {"kind": "unsolved", "message": "SymPy cannot solve these equations"}
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    _serve()
