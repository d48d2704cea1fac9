"""Solves systems that are linear once their denominators are cleared, in exact fractions."""

from fractions import Fraction

from lightning_calc.symbolic.calculator import Number, apply, evaluate
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.symbolic.parser import Equation, Factorial, Name, Node, Operation

_Polynomial = dict[tuple[str, ...], Number]  # a coefficient for each sorted product of unknowns
_Ratio = tuple[_Polynomial, _Polynomial]

_ONE: _Polynomial = {(): 1}


class NotLinear(Exception):
    pass


def solve_linear(system: list[Equation], unknowns: list[str]) -> dict[str, Fraction]:
    rows = []
    for left, right in system:
        numerator, _ = _expand(Operation(left, (("-", right),)))
        if any(len(term) > 1 for term in numerator):
            raise NotLinear
        rows.append([*(numerator.get((name,), 0) for name in unknowns), -numerator.get((), 0)])
    solution = dict(zip(unknowns, _eliminate(rows, len(unknowns)), strict=True))
    try:
        for left, right in system:
            evaluate(left, solution), evaluate(right, solution)
    except CalculatorError as error:
        if error.kind == "division_by_zero":  # the root came from clearing a denominator
            raise no_solution() from None
        raise
    return solution


def no_solution() -> CalculatorError:
    return CalculatorError("no_solution", "no solution")


def underdetermined() -> CalculatorError:
    return CalculatorError("underdetermined", "underdetermined: the equations do not fix every unknown")


def _eliminate(rows: list[list[Number]], unknowns: int) -> list[Fraction]:
    """Gauss-Jordan elimination."""
    rank = 0
    for column in range(unknowns):
        found = next((i for i in range(rank, len(rows)) if rows[i][column]), None)
        if found is None:
            continue
        row = rows.pop(found)
        pivot = [apply("/", value, row[column]) for value in row]
        rows = [[a - r[column] * b for a, b in zip(r, pivot, strict=True)] if r[column] else r for r in rows]
        rows.insert(rank, pivot)
        rank += 1
    if any(row[-1] for row in rows[rank:]):
        raise no_solution()
    if rank < unknowns:
        raise underdetermined()
    return [Fraction(apply("+", row[-1], 0)) for row in rows[:rank]]


def _expand(tree: Node) -> _Ratio:
    if isinstance(tree, Name):
        return {(tree.text,): 1}, _ONE
    if isinstance(tree, Operation):
        ratio = _expand(tree.first)
        for sign, operand in tree.rest:
            ratio = _combine(sign, ratio, _expand(operand))
        return ratio
    if isinstance(tree, Factorial):
        tree = Factorial(_constant(_expand(tree.operand)))
    return _of(evaluate(tree, {}))


def _combine(sign: str, left: _Ratio, right: _Ratio) -> _Ratio:
    (a, b), (c, d) = left, right
    if sign in "+-":
        if b != d:
            a, b, c = _times(a, d), _times(b, d), _times(c, b)
        total = {term: apply(sign, a.get(term, 0), c.get(term, 0)) for term in a | c}
        return {term: value for term, value in total.items() if value}, b
    if sign == "*":
        return _times(a, c), _times(b, d)
    if sign == "/" and any(c):  # an unknown in the divisor
        return _times(a, d), _times(b, c)
    if sign == "/":
        return _times(_times(a, d), {(): apply("/", 1, c.get((), 0))}), b
    if sign == "^" and _constant(right).denominator > 1:  # a root, which may be irrational
        raise NotLinear
    return _of(apply(sign, _constant(left), _constant(right)))


def _times(a: _Polynomial, b: _Polynomial) -> _Polynomial:
    if b == _ONE:
        return a
    product: _Polynomial = {}
    for first, x in a.items():
        for second, y in b.items():
            term = tuple(sorted(first + second))
            if len(term) > 2:  # squares may yet cancel, as in x/(x+1) = (x+2)/(x+5)
                raise NotLinear
            product[term] = apply("+", product.get(term, 0), x * y)
    return {term: value for term, value in product.items() if value}


def _of(value: Number) -> _Ratio:
    return {(): value} if value else {}, _ONE


def _constant(ratio: _Ratio) -> Number:
    numerator, denominator = ratio
    if any(numerator) or denominator != _ONE:
        raise NotLinear
    return numerator.get((), 0)
