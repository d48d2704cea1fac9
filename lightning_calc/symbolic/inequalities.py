"""Solves inequalities in one unknown, and a formula for one of its letters. It runs in the SymPy process."""

from typing import Any

import sympy

from lightning_calc.symbolic.errors import no_solution, unsolved
from lightning_calc.symbolic.parser import parse_system
from lightning_calc.symbolic.reals import RealRoot
from lightning_calc.symbolic.roots import OneOf
from lightning_calc.symbolic.translation import build
from lightning_calc.symbolic.tree import Call, Node, unknowns_of

ALL_NUMBERS = "all real numbers"


def solve_inequalities(text: str) -> str:
    """Where all of them hold, as in `x > 5`, `-2 < x <= 3` or `x < -2 or x > 2`."""
    system = parse_system(text)
    if len(names := unknowns_of(system)) != 1:
        raise unsolved("an inequality must have one unknown")
    unknown, region = sympy.Symbol(names[0], real=True), sympy.S.Reals
    for condition, _ in system:
        assert isinstance(condition, Call)
        left, right = (_expression(side, {names[0]: unknown}) for side in condition.arguments)
        region &= sympy.solveset(sympy.Rel(left - right, 0, condition.name), unknown, sympy.S.Reals)
    if region.has(sympy.CRootOf):
        raise unsolved("the bounds cannot be written with roots")
    if region.is_empty:
        raise no_solution()
    pieces = region.args if isinstance(region, sympy.Union) else [region]
    return " or ".join(_described(piece, names[0]) for piece in sorted(pieces, key=lambda piece: piece.inf))


def rearrange(text: str) -> str:
    """`text` is a formula, a `;` and the letter to solve it for."""
    formula, _, name = text.rpartition(";")
    [(left, right)] = parse_system(formula)
    roots = sympy.solve(_expression(left, {}) - _expression(right, {}), sympy.Symbol(name))
    if not (found := [root for root in roots if not root.has(sympy.I)]):
        raise unsolved(f"the formula cannot be solved for {name[:20]}")
    return " or ".join(f"{name} = {sympy.sstr(value, order='lex')}" for value in found)


def _expression(tree: Node, values: dict[str, Any]) -> Any:
    value = build(tree, values).replace(RealRoot, _square_root).replace(OneOf, _absolute)
    if value.has(OneOf, RealRoot):
        raise unsolved("an unknown may stand only in sums, products, quotients, powers, sqrt and abs")
    return value


def _square_root(base: Any, degree: Any) -> Any:
    return sympy.sqrt(base) if degree == 2 else RealRoot(base, degree)


def _absolute(*options: Any) -> Any:
    return sympy.Abs(options[0]) if len(options) == 2 and sum(options) == 0 else OneOf(*options)


def _described(piece: Any, name: str) -> str:
    if isinstance(piece, sympy.FiniteSet):
        return " or ".join(f"{name} = {value}" for value in piece)
    if not isinstance(piece, sympy.Interval):
        raise unsolved()
    low, high = "=" * (not piece.left_open), "=" * (not piece.right_open)
    if piece.start.is_infinite:
        return ALL_NUMBERS if piece.end.is_infinite else f"{name} <{high} {piece.end}"
    if piece.end.is_infinite:
        return f"{name} >{low} {piece.start}"
    return f"{piece.start} <{low} {name} <{high} {piece.end}"
