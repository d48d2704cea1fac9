"""Solves equations and evaluates expressions: in fractions where they suffice, and else with SymPy."""

import json
import time
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import Any

from lightning_calc.symbolic import worker
from lightning_calc.symbolic.calculator import TIME_LIMIT, calculate_all, evaluate, expressions_in
from lightning_calc.symbolic.errors import CalculatorError, NotRational, division_by_zero, timeout, too_large
from lightning_calc.symbolic.functions import FUNCTIONS, PREDICATES, call, functions_in
from lightning_calc.symbolic.linear import NotLinear
from lightning_calc.symbolic.parser import parse, parse_system
from lightning_calc.symbolic.propagation import propagate
from lightning_calc.symbolic.tree import Call, Node, Operation, is_condition, names_in, parts_of, unknowns_of

MAX_UNKNOWNS = 12

Solutions = list[dict[str, str]]


def solve_system(text: str, time_limit: float = TIME_LIMIT) -> Solutions:
    """The real solutions, in ascending order. Rational values are exact; others have 15 digits."""
    system = parse_system(text)
    unknowns = unknowns_of(system)
    if not unknowns or any(name.startswith("#") for name in unknowns):
        raise CalculatorError("syntax", "equations need an unknown, such as x, and take no references")
    if max(len(unknowns), len(system) - sum(map(is_condition, system))) > MAX_UNKNOWNS:
        raise too_large(f"{MAX_UNKNOWNS} equations and unknowns")
    try:
        with suppress(NotLinear):
            solutions = propagate(system, unknowns, time_limit)
            return [{name: str(value) for name, value in solution.items()} for solution in solutions]
        return with_sympy("solve", text, time_limit)
    except CalculatorError as error:
        if error.kind == "no_solution":
            for left, right in system:
                _check_constants(Operation(left, (("-", right),)))
        raise


def exact_text(text: str, time_limit: float = TIME_LIMIT) -> str:
    """As `calculate_all`, but printed as SymPy prints it, so that it may be `5*sqrt(2)` or `True`."""
    try:
        value = calculate_all(text)
    except NotRational:
        value = with_sympy("evaluate", text, time_limit)
    last = parse(expressions_in(text)[-1])
    return str(str(value) == "1" if isinstance(last, Call) and last.name in PREDICATES else value)


def with_sympy(task: str, text: str, time_limit: float = TIME_LIMIT) -> Any:
    """The worker lacks the user's functions, so it names each call that it needs and is asked again."""
    results: dict[str, dict[str, Any]] = {n: {} for n in sorted(functions_in(text) - {*FUNCTIONS.built_in})}
    deadline = None
    while reply := json.loads(_ask(json.dumps([task, text, results]), time_limit) or "{}"):
        if "error" in reply:
            raise CalculatorError(*reply["error"])
        if "result" in reply:
            return reply["result"]
        deadline = deadline or time.monotonic() + time_limit  # The first reply may have awaited the start.
        if time.monotonic() > deadline:
            break
        name, *arguments = reply["needs"].split()
        try:
            results[name][reply["needs"]] = str(Fraction(call(name, list(map(Fraction, arguments)))))
        except CalculatorError as error:
            results[name][reply["needs"]] = [error.kind, str(error)]
    raise timeout(time_limit)


_ask = lru_cache(maxsize=100_000)(worker.ask)


def _check_constants(tree: Node) -> None:
    """Raises the error of a part such as 1/0 or x/0, which says more than "no solution" does."""
    with suppress(NotRational):
        if not names_in(tree):
            evaluate(tree, {})
            return
        for sign, operand in tree.rest if isinstance(tree, Operation) else ():
            if sign == "/" and not names_in(operand) and evaluate(operand, {}) == 0:
                raise division_by_zero()
    for part in parts_of(tree):
        _check_constants(part)
