"""Solves in fractions what needs no SymPy: substitution, quadratics, and a search of few whole numbers."""

import math
import time
from collections.abc import Iterator, Sequence
from fractions import Fraction

from lightning_calc.symbolic.arithmetic import Number, apply
from lightning_calc.symbolic.errors import UNDEFINED, CalculatorError, NotRational, no_solution, timeout
from lightning_calc.symbolic.functions import COMPARISONS, PREDICATES
from lightning_calc.symbolic.linear import (
    NotLinear,
    Polynomial,
    Values,
    checked,
    difference,
    eliminate,
    substitute,
)
from lightning_calc.symbolic.tree import Call, Equation, Name, Node, Operation, is_condition, walk

MAX_CANDIDATES = 10_000  # whole numbers tried for one unknown


def propagate(system: list[Equation], unknowns: list[str], time_limit: float) -> list[dict[str, Fraction]]:
    """All the solutions, in ascending order. Raises NotLinear if it cannot be sure to have found them."""
    deadline = time.thread_time() + time_limit
    conditions = [left for left, right in system if is_condition((left, right)) and isinstance(left, Call)]
    branches: list[tuple[list[Equation], Values]] = [([e for e in system if not is_condition(e)], {})]
    found, reason = [], None
    while branches:
        equations, values = branches.pop()
        try:
            equations = eliminate(equations, values)
            if choice := _quadratic(equations, values) or _whole_numbers(conditions, values):
                for value in choice[1]:
                    branches.append((equations, chosen := dict(values)))
                    substitute({(choice[0],): 1, (): -value}, chosen)
            elif equations:
                raise NotLinear
            else:
                found.append(checked(system, unknowns, values))
        except CalculatorError as error:
            if error.kind in UNDEFINED:
                reason = error
            elif error.kind != "no_solution":
                raise
        if branches and time.thread_time() > deadline:
            raise timeout(time_limit)
    if not found:
        raise no_solution(reason)
    return sorted(found, key=lambda solution: list(solution.values()))


def _quadratic(equations: list[Equation], values: Values) -> tuple[str, Sequence[Number]] | None:
    """An unknown and its values, if one equation is a quadratic in it with no irrational root."""
    for equation in equations:
        if name := _only_unknown(residual := difference(equation, values) or {}):
            a, b, c = (residual.get((name,) * degree, 0) for degree in (2, 1, 0))
            if (discriminant := b * b - 4 * a * c) < 0:
                return name, []
            try:
                root = apply("^", discriminant, Fraction(1, 2))
            except NotRational:
                continue
            return name, list({apply("/", -b + signed, 2 * a) for signed in (root, -root)})
    return None


def _whole_numbers(conditions: list[Call], values: Values) -> tuple[str, Sequence[Number]] | None:
    """An unknown and the values that it may have, if the conditions leave it few enough."""
    whole = [condition.arguments[0] for condition in conditions if condition.name in PREDICATES]
    for tree in whole:
        line = _linear_difference((tree, 0), values)
        if not (name := _only_unknown(line)):
            continue
        slope, offset = line[name,], line.get((), 0)  # `tree` is slope*name + offset
        low, high = 0, math.inf
        for residual in _never_negative(conditions, values):
            if _only_unknown(residual) == name:
                edge = Fraction(-residual.get((), 0), residual[name,]) * slope + offset
                if residual[name,] * slope > 0:
                    low = max(low, math.ceil(edge))
                else:
                    high = min(high, math.floor(edge))
        if high < low + MAX_CANDIDATES:
            return name, [Fraction(n - offset, slope) for n in range(low, int(high) + 1)]
    return None


def _never_negative(conditions: list[Call], values: Values) -> Iterator[Polynomial]:
    for condition in conditions:
        if condition.name in COMPARISONS:
            left, right = condition.arguments
            yield _linear_difference((left, right) if condition.name[0] == ">" else (right, left), values)
        else:
            yield _linear_difference((condition.arguments[0], 0), values)


def _linear_difference(sides: Equation, values: Values) -> Polynomial:
    """Left minus right if that is linear, and otherwise empty."""
    if any(map(_divides_by_unknown, sides)):  # Clearing such a denominator might change the sign.
        return {}
    residual = difference(sides, values) or {}
    return {} if any(len(term) > 1 for term in residual) else residual


def _divides_by_unknown(tree: Node) -> bool:
    operations = (node for node in walk(tree) if isinstance(node, Operation))
    divisors = (operand for node in operations for sign, operand in node.rest if sign == "/")
    return any(isinstance(node, Name) for divisor in divisors for node in walk(divisor))


def _only_unknown(polynomial: Polynomial) -> str | None:
    names = {name for term in polynomial for name in term}
    return names.pop() if len(names) == 1 else None
