"""Our calculator and equation solver, and SymPy, on the same texts. Every repeat starts with empty caches."""

import json
from contextlib import suppress
from pathlib import Path

from timing import Work

from lightning_calc.symbolic import equations
from lightning_calc.symbolic.calculator import calculate
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.symbolic.parser import parse_system
from lightning_calc.symbolic.tree import unknowns_of


def our_calculator(path: str) -> Work:
    expressions = _texts(path)
    return Work(lambda: list(map(calculate, expressions)), len(expressions))


def sympy_calculator(path: str) -> Work:
    """The expressions are the generator's own, so `parse_expr` is safe here."""
    import sympy

    expressions = _texts(path)
    assert all(str(sympy.parse_expr(text)) == str(calculate(text)) for text in expressions)

    def run() -> None:
        sympy.core.cache.clear_cache()
        for text in expressions:
            sympy.parse_expr(text)

    return Work(run, len(expressions))


def our_solver(path: str) -> Work:
    """Unlike SymPy's, this time includes parsing."""
    systems = _texts(path)

    def run() -> None:
        equations._ask.cache_clear()
        for text in systems:
            with suppress(CalculatorError):
                equations.solve_system(text)

    return Work(run, len(systems))


def sympy_solver(path: str) -> Work:
    import sympy

    from lightning_calc.symbolic.translation import build

    systems = [
        ([build(left, {}) - build(right, {}) for left, right in system], sympy.symbols(unknowns_of(system)))
        for system in map(parse_system, _texts(path))
    ]

    def run() -> None:
        sympy.core.cache.clear_cache()
        for differences, unknowns in systems:
            sympy.solve(differences, unknowns, dict=True)

    return Work(run, len(systems))


def _texts(path: str) -> list[str]:
    return json.loads(Path(path).read_text())
