"""Evaluates expressions in exact fractions."""

import time
from collections.abc import Mapping, Sequence
from fractions import Fraction

from lightning_calc.symbolic.arithmetic import LIMIT, Number, apply, bounded
from lightning_calc.symbolic.errors import CalculatorError, timeout, too_large
from lightning_calc.symbolic.functions import call, factorial, integer
from lightning_calc.symbolic.parser import check_size, parse
from lightning_calc.symbolic.tree import Call, Factorial, Name, Node, Operation, Sum, walk

TIME_LIMIT = 2.0  # seconds for one system or sum
MAX_SUM_WORK = 100_000  # a sum's number of terms, times the numbers, names and operations in its term


def calculate(text: str, earlier: Sequence[Fraction] = ()) -> Fraction:
    """The value of an expression, in which `#1` is the first of the `earlier` results."""
    references = {f"#{index}": value for index, value in enumerate(earlier, 1)} if "#" in text else {}
    value = evaluate(parse(text), references)
    return Fraction(value) if isinstance(value, int) else value


def calculate_all(text: str) -> Fraction:
    """The value of the last of several expressions joined by `;`, each of which may use earlier ones."""
    results: list[Fraction] = []
    for expression in expressions_in(text):
        results.append(calculate(expression, results))
    return results[-1]


def expressions_in(text: str) -> list[str]:
    check_size(text)
    return text.rstrip("; ").split(";")


def evaluate(tree: Node, names: Mapping[str, Number], repeats: int = 1) -> Number:
    """`repeats` is how often the sums around the tree evaluate it."""
    if type(tree) is int and tree < LIMIT:
        return tree
    if isinstance(tree, Operation):
        value = evaluate(tree.first, names, repeats)
        for sign, operand in tree.rest:
            value = apply(sign, value, evaluate(operand, names, repeats))
        return value
    if isinstance(tree, Name):
        if tree.text not in names:
            raise unknown_name(tree.text)
        return names[tree.text]
    if isinstance(tree, Call):
        return call(tree.name, [evaluate(argument, names, repeats) for argument in tree.arguments])
    if isinstance(tree, Factorial):
        return factorial(evaluate(tree.operand, names, repeats))
    if isinstance(tree, Sum):
        return _sum(tree, names, repeats)
    return bounded(tree)


def _sum(tree: Sum, names: Mapping[str, Number], repeats: int) -> Number:
    start, stop = evaluate(tree.start, names, repeats), evaluate(tree.stop, names, repeats)
    indices, terms = indices_of(tree, start, stop, repeats), []
    deadline = time.thread_time() + TIME_LIMIT  # A step may be slow, as a root of 1,000 digits is.
    for index in indices:
        terms.append(evaluate(tree.term, {**names, tree.index: index}, repeats * len(indices)))
        if time.thread_time() > deadline:
            raise timeout(TIME_LIMIT)
    return call("sum", terms)


def indices_of(tree: Sum, start: Number, stop: Number, repeats: int = 1) -> range:
    first, last = integer(start, "sum over a range"), integer(stop, "sum over a range")
    if (last - first + 1) * repeats * sum(1 for _ in walk(tree.term)) > MAX_SUM_WORK:
        raise too_large(f"{MAX_SUM_WORK:,} steps in a sum")
    return range(first, last + 1)


def unknown_name(name: str) -> CalculatorError:
    kind = "no earlier result" if name.startswith("#") else "not an expression: unknown name"
    return CalculatorError("syntax", f"{kind} {name[:20]!r}")
