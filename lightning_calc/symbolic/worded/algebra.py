"""Equations, inequalities and expressions, as a pupil writes them."""

import re
from fractions import Fraction

from lightning_calc.symbolic.calls import call
from lightning_calc.symbolic.equations import solve_system, with_sympy
from lightning_calc.symbolic.errors import CalculatorError, too_large
from lightning_calc.symbolic.functions import COMPARISONS, FUNCTIONS
from lightning_calc.symbolic.parser import parse, parse_system
from lightning_calc.symbolic.rounding import is_rounded
from lightning_calc.symbolic.tree import Call, is_condition, names_in
from lightning_calc.symbolic.worded.amounts import Amount, Result, amount, plain

MAX_SOLUTIONS = 24

_SEPARATOR = re.compile(r"(?:,? and |, |; ?)(?![^()]*\))")
_WORD = re.compile(r"(?<![A-Za-z_])[A-Za-z]+(?![\w])")


def solve(text: str) -> Result:
    system = ";".join(map(plain, _SEPARATOR.split(_with_products(text, {*re.findall(r"[A-Za-z]+", text)}))))
    equations = parse_system(system)
    if all(is_condition(e) and isinstance(e[0], Call) and e[0].name in COMPARISONS for e in equations):
        return [with_sympy("inequalities", system)]
    if len(solutions := solve_system(system)) > MAX_SOLUTIONS:
        raise too_large(f"{MAX_SOLUTIONS} solutions")
    pieces: list[str | Amount] = []
    for solution in solutions:
        for index, (name, value) in enumerate(solution.items()):
            lead = ", " if index else " or " if pieces else ""
            pieces += [f"{lead}{name} = ", Amount(Fraction(value), is_exact=not is_rounded(value))]
    return [*pieces, f" ({len(solutions)} in all)"] if len(solutions) > 2 else pieces


def solve_for(text: str, name: str) -> Result:
    formula = plain(_with_products(text))
    if len(equations := parse_system(formula)) != 1 or is_condition(equations[0]):
        raise CalculatorError("syntax", "only one equation can be solved for a letter")
    if {*names_in(equations[0][0]), *names_in(equations[0][1])} == {name}:
        return solve(text)
    return [with_sympy("rearrange", f"{formula};{name}")]


def rewrite(verb: str, text: str) -> Result:
    """`simplify` multiplies a polynomial out, as a textbook means it."""
    expression = _expression(text)
    if verb == "simplify" and not names_in(parse(expression)):
        return [amount(text)]
    if verb == "simplify" and not re.search(r"/\s*[(A-Za-z]|sqrt|√|\^\(?-", expression):
        verb = "expand"
    return [call(f"{'factor' if verb.startswith('factor') else verb}({expression})")]


def differentiate(text: str, name: str | None) -> Result:
    return [call(f"diff({_expression(text)}{f', {name}' if name else ''})")]


def substitute(text: str, assignments: str) -> Result:
    values = {}
    for assignment in _SEPARATOR.split(assignments):
        name, _, value = (part.strip() for part in assignment.partition("="))
        values[name] = f"({value})"
    filled = _WORD.sub(lambda word: values.get(word[0], word[0]), _with_products(text, {*values}))
    return rewrite("simplify", filled)


def _expression(text: str) -> str:
    parse(expression := plain(_with_products(text)))  # so that it cannot close the call around it
    return expression


def _with_products(text: str, names: set[str] | None = None) -> str:
    """`xy` is x times y, unless `names` are given and x or y is not among them."""

    def product(word: re.Match[str]) -> str:
        if word[0] in (*FUNCTIONS.built_in, "of", "and") or len(word[0]) > 3:
            return word[0]
        return "*".join(word[0]) if names is None or names >= set(word[0]) else word[0]

    return _WORD.sub(product, text)
