"""Bounds the size of an expression once it is multiplied out, so that a huge one never reaches SymPy."""

import math
from contextlib import suppress

from lightning_calc.symbolic.calculator import evaluate
from lightning_calc.symbolic.errors import NotRational, too_large
from lightning_calc.symbolic.tree import Call, Name, Node, Operation, names_in, parts_of, walk

MAX_TERMS = 500


def check_expansion(tree: Node) -> None:
    _size(tree, len({node for node in walk(tree) if isinstance(node, Name | Call)}))


def _size(tree: Node, variables: int) -> tuple[int, int]:
    """Upper bounds on the terms and the degree. A call such as sqrt(2) counts as one of the `variables`."""
    if not isinstance(tree, Operation):
        for part in parts_of(tree):
            _size(part, variables)
        return 1, int(isinstance(tree, Name | Call))
    terms, degree = _size(tree.first, variables)
    for sign, operand in tree.rest:
        other_terms, other_degree = _size(operand, variables)
        if sign in "+-":
            terms, degree = terms + other_terms, max(degree, other_degree)
        elif sign in "*/":
            terms, degree = terms * other_terms, degree + other_degree
        else:
            exponent = _exponent(operand)
            terms, degree = math.comb(terms + exponent - 1, exponent), degree * exponent
        degree = min(degree, MAX_TERMS)  # A higher one bounds nothing, and would be slow to count with.
        if (terms := min(terms, math.comb(degree + variables, variables))) > MAX_TERMS:
            raise too_large(f"{MAX_TERMS} terms when multiplied out")
    return terms, degree


def _exponent(tree: Node) -> int:
    with suppress(NotRational):
        if not names_in(tree):
            return min(math.ceil(max(value := evaluate(tree, {}), -value)), MAX_TERMS)
    return 1
