"""Rewrites a training problem's gold equations with slots in place of the question's numbers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import permutations

from lightning_calc.formats.equations.slots import ANSWERS, CONSTANTS, HELPERS, gives, slot, values_of
from lightning_calc.symbolic.answers import assign, parse_gold, parse_value
from lightning_calc.symbolic.arithmetic import Number, apply
from lightning_calc.symbolic.calculator import evaluate
from lightning_calc.symbolic.equations import solve_system
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.symbolic.parser import parse_system
from lightning_calc.symbolic.tree import Name, Node, Operation, names_in, parts_of
from lightning_calc.text.problem import Problem

_CONSTANTS = {Fraction(text): Name(text) for text in CONSTANTS}
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "^": 3}


class _Unaligned(Exception):
    pass


def answering_unknowns(problem: Problem) -> dict[str, bool] | None:
    """Whether each unknown is part of the gold answer; None if the gold equations do not give it."""
    try:
        solutions = solve_system(problem.equations)
    except CalculatorError:
        return None
    for solution in solutions:
        values = [parse_value(value) or Fraction(0) for value in solution.values()]
        for expected in parse_gold(problem.answer):
            if matched := assign(expected, values):
                return {name: index in matched for index, name in enumerate(solution)}
    return None


def lettered_unknowns(problem: Problem, helpers: Sequence[str]) -> dict[str, str]:
    """The letter that a model writes for each unknown, which is empty if none is left."""
    letters = {True: iter(ANSWERS), False: iter(helpers)}
    return {name: next(letters[offered], "") for name, offered in (answering_unknowns(problem) or {}).items()}


def align(problem: Problem) -> str | None:
    """The template, such as `x=y+N1;x-N2=N3*(y+N4)`, if there is one that gives the gold answer."""
    if not (names := lettered_unknowns(problem, HELPERS)):
        return None
    values = values_of(problem.question)
    aligner = _Aligner(values, names)
    try:
        sides = [[_show(aligner.rewrite(side)) for side in pair] for pair in parse_system(problem.equations)]
    except (_Unaligned, CalculatorError):
        return None
    template = ";".join(map("=".join, sides))
    return template if gives(template, values, problem.answer) else None


class _Aligner:
    def __init__(self, values: list[Fraction], names: dict[str, str]) -> None:
        self.values, self.names = values, names
        self.uses: Counter[Number] = Counter()

    def rewrite(self, tree: Node) -> Node:
        if isinstance(tree, Number):
            return self._literal(Fraction(tree))
        if isinstance(tree, Name) and self.names[tree.text]:
            return Name(self.names[tree.text])
        if not isinstance(tree, Operation):
            raise _Unaligned
        if self._is_spelling(tree):
            return self._slot(evaluate(tree, {}))
        parts = [("*" if _BINDING[tree.rest[0][0]] == 2 else "", tree.first), *tree.rest]
        rewritten = []
        while parts:
            sign, operand = parts.pop(0)
            if sign == "*" and parts and self._is_spelling(pair := Operation(operand, (parts[0],))):
                operand, parts = pair, parts[1:]  # the 3/8 in 32*3/8
            rewritten.append((sign, self.rewrite(operand)))
        return Operation(rewritten[0][1], tuple(rewritten[1:])) if rewritten[1:] else rewritten[0][1]

    def _is_spelling(self, tree: Operation) -> bool:
        """Whether it is one number of the question written out: 10/3, 3+1/3, 25/100 or -4."""
        if names_in(tree):
            return False
        value, literals = evaluate(tree, {}), list(_literals(tree))
        compound = value < 0 or value.denominator > 1
        return (
            compound and value in self.values and len(literals) <= 3 and not set(literals) <= set(self.values)
        )

    def _slot(self, value: Number) -> Name:
        """Equal values are taken in order; the last serves for any further uses."""
        places = [index for index, other in enumerate(self.values) if other == value]
        index = places[min(self.uses[value], len(places) - 1)]
        self.uses[value] += 1
        return Name(slot(index, self.values[index]))

    def _literal(self, literal: Fraction) -> Node:
        if literal in self.values:
            return self._slot(literal)
        for value in self.values:
            if literal.denominator >= 20 and any(round(value, n) == literal for n in range(2, 13)):
                return self._slot(value)  # 3.33 for 3 1/3
        for sign, other in ("*", 100), ("/", 100):  # percentages and cents
            for value in self.values:
                if literal not in (1, 100) and apply(sign, value, other) == literal != 0:
                    return Operation(self._slot(value), ((sign, Name(str(other))),))
        if literal in _CONSTANTS:
            return _CONSTANTS[literal]
        if -literal in self.values:
            return Operation(Name("0"), (("-", self._slot(-literal)),))
        return self._skipped_step(literal)

    def _skipped_step(self, literal: Fraction) -> Node:
        """Gold equations often hold the result of a step, such as 0.85 for 15% off."""
        operands = [(value, Name(slot(index, value))) for index, value in enumerate(self.values)]
        operands += [(Fraction(n), Name(str(n))) for n in (1, 2, 60, 12)]
        pairs = sorted(permutations(enumerate(operands), 2), key=lambda pair: max(pair[0][0], pair[1][0]))
        for (i, (a, left)), (j, (b, right)) in pairs:
            for sign in "+-*/" if b and min(i, j) < len(self.values) else "":
                if apply(sign, a, b) == literal:
                    return Operation(left, ((sign, right),))
        raise _Unaligned


def _literals(tree: Node) -> Iterator[Node]:
    if isinstance(tree, Operation):
        for part in parts_of(tree):
            yield from _literals(part)
    else:
        yield tree


def _show(tree: Node, least: int = 0) -> str:
    """The tree as text, with brackets only around what binds less tightly than `least`."""
    if isinstance(tree, Name):
        return tree.text
    assert isinstance(tree, Operation)
    binding = _BINDING[tree.rest[0][0]]
    text = _show(tree.first, binding + (binding == 3))
    text += "".join(sign + _show(operand, binding + (sign in "-/^")) for sign, operand in tree.rest)
    return f"({text})" if binding < least else text
