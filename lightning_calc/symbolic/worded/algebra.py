"""Equations, inequalities and expressions, as a pupil writes them."""

import re
from collections.abc import Collection

from lightning_calc.symbolic.calls import call
from lightning_calc.symbolic.equations import solve_system, with_sympy
from lightning_calc.symbolic.errors import too_large, unsolved
from lightning_calc.symbolic.functions import COMPARISONS, FUNCTIONS
from lightning_calc.symbolic.parser import parse, parse_system
from lightning_calc.symbolic.tree import Call, is_condition, names_in
from lightning_calc.symbolic.worded.amounts import Amount, Result, amount, solved
from lightning_calc.symbolic.worded.notation import items, plain, tidy

MAX_SOLUTIONS = 24

_WORD = re.compile(r"(?<![A-Za-z_])[A-Za-z]+(?!\w)")
_UNKNOWN_FUNCTION = re.compile(r"(?<![A-Za-z])(?:sin|cos|tan|sec|csc|cot|log|ln|exp)x?(?![A-Za-z])")


def solve(text: str) -> Result:
    """`xy` is one unknown, unless x and y also stand alone."""
    words = {*re.findall("[A-Za-z]+", text)}
    names = {word for word in words if not words >= set(word)}
    system = ";".join(_with_products(each, names) for each in items(text))
    equations = parse_system(system)
    if all(is_condition(e) and isinstance(e[0], Call) and e[0].name in COMPARISONS for e in equations):
        return [with_sympy("inequalities", system)]
    if len(solutions := solve_system(system)) > MAX_SOLUTIONS:
        raise too_large(f"{MAX_SOLUTIONS} solutions")
    pieces: list[str | Amount] = []
    for solution in solutions:
        for index, (name, value) in enumerate(solution.items()):
            lead = ", " if index else " or " if pieces else ""
            pieces += [f"{lead}{name} = ", solved(value)]
    return [*pieces, f" ({len(solutions)} in all)"] if len(solutions) > 2 else pieces


def solve_for(text: str, name: str) -> Result:
    if len(items(text)) > 1 or re.search("[<>≤≥]", text):
        return solve(text)
    [(left, right)] = parse_system(formula := _with_products(text))
    if {*names_in(left), *names_in(right)} == {name}:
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
    for assignment in items(assignments):
        name, _, value = (part.strip() for part in assignment.partition("="))
        values[name] = f"({value})"
    filled = _WORD.sub(lambda word: values.get(word[0], word[0]), _with_products(text, values))
    return rewrite("simplify", filled)


def _expression(text: str) -> str:
    parse(expression := _with_products(text))  # so that it cannot close the call around it
    return expression


def _with_products(text: str, names: Collection[str] = ()) -> str:
    """The text for the parser. A short word such as `xy` is a product, unless it is one of the `names`."""
    if found := _UNKNOWN_FUNCTION.search(text):
        raise unsolved(f"the calculator has no function {found[0]}")

    def product(word: re.Match[str]) -> str:
        is_name = len(word[0]) > 3 or word[0] in (*FUNCTIONS.built_in, *names, "of", "or", "to", "and", "for")
        return word[0] if is_name else "*".join(word[0])

    return _WORD.sub(product, plain(tidy(text)))
