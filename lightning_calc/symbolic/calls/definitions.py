"""Defines names and functions, and solves equations that use them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from lightning_calc.symbolic.calls.arguments import HEAD, Argument, Calls, Text, parameters_of
from lightning_calc.symbolic.calls.polynomials import simplest
from lightning_calc.symbolic.equations import Solutions, solve_system
from lightning_calc.symbolic.errors import CalculatorError, NotRational
from lightning_calc.symbolic.functions import FUNCTIONS, PREDICATES
from lightning_calc.symbolic.tokens import NAME

_STATEMENT = re.compile(rf".*[=<>≤≥].*|\s*(?:{'|'.join(PREDICATES)})\s*\(.*", re.DOTALL)


def _let(first: Argument, *rest: Argument) -> Text:
    """A new name alone on the left is defined by the right. Any other equations define their unknowns."""
    left, equals, right = (part.strip() for part in first.text.partition("="))
    head = HEAD.fullmatch(left)
    if not equals and len(rest) == 1 and "=" not in rest[0].text:
        if not head:
            raise first.fault("a name, such as x or f(x)")
        return _define(head, rest[0])
    if equals and head and not rest and head[1] not in {*first.scope.names, *re.findall(NAME, right)}:
        return _define(head, replace(first, text=right))
    solutions = _solutions([first, *rest])
    if len(solutions) > 1 and len(solutions[0]) > 1:
        raise CalculatorError("domain", "these unknowns have several solutions; add a condition such as x>0")
    if any("." in value for solution in solutions for value in solution.values()):
        raise NotRational("let keeps only rational solutions; solve gives the others")
    return Text("; ".join(f"{name}: {_values(solutions, name)}" for name in solutions[0]))


def _define(head: re.Match[str], body: Argument) -> Text:
    name, parameters, scope = head[1], parameters_of(head), body.scope
    for each in (name, *parameters):
        if len(each) > 1 and (each in scope.calls or each in FUNCTIONS.built_in):
            raise CalculatorError("domain", f"{each} is built in; choose another name")
    if len(set(parameters)) < len(parameters):
        raise CalculatorError("syntax", f"{name[:20]} has two parameters of one name")
    outside = {other: value for other, value in scope.names.items() if other not in parameters}
    value = simplest(replace(scope, names=outside).expression(body.text))
    return Text(f"{name}({', '.join(parameters)}): {value}" if parameters else f"{name}: {value}")


def _solve(first: Argument, *rest: Argument) -> str:
    """A last argument that is a name says which unknown is wanted."""
    wanted = rest[-1].variable if rest and re.fullmatch(NAME, rest[-1].text) else None
    solutions = _solutions([first, *(rest[:-1] if wanted else rest)])
    unknowns = list(solutions[0])
    if wanted not in unknowns and (wanted or len(unknowns) > 1):
        raise CalculatorError("domain", f"end solve with one of its unknowns: {', '.join(unknowns)[:60]}")
    values = _values(solutions, wanted or unknowns[0])
    return Text(values) if "," in values or "." in values else values


def _solutions(equations: Sequence[Argument]) -> Solutions:
    texts = (equation.expression for equation in equations)
    return solve_system(";".join(text if _STATEMENT.fullmatch(text) else f"{text}=0" for text in texts))


def _values(solutions: Solutions, name: str) -> str:
    return ", ".join(dict.fromkeys(solution[name] for solution in solutions))


CALLS: Calls = {"let": _let, "solve": _solve}
