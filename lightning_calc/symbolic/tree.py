"""The trees that the parser makes. Nothing changes a node, but frozen ones would be slow to make."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction


@dataclass(slots=True, unsafe_hash=True)
class Name:
    """An unknown, such as `x`, or a reference to an earlier result, such as `#1`."""

    text: str


@dataclass(slots=True, unsafe_hash=True)
class Operation:
    """Applies the operators from left to right. A long sum is one node, so it adds no depth."""

    first: "Node"
    rest: tuple[tuple[str, "Node"], ...]  # each operator is one of + - * / ^


@dataclass(slots=True, unsafe_hash=True)
class Factorial:
    operand: "Node"


@dataclass(slots=True, unsafe_hash=True)
class Call:
    name: str  # of a function or a comparison; the constant pi is a function of no arguments
    arguments: tuple["Node", ...]


@dataclass(slots=True, unsafe_hash=True)
class Sum:
    index: str
    start: "Node"
    stop: "Node"
    term: "Node"


Node = int | Fraction | Name | Operation | Factorial | Call | Sum
Equation = tuple[Node, Node]  # the condition x>0 is the equation of that comparison with True


def is_condition(equation: Equation) -> bool:
    return equation[1] is True


def parts_of(tree: Node) -> tuple[Node, ...]:
    if isinstance(tree, Operation):
        return tree.first, *(operand for _, operand in tree.rest)
    if isinstance(tree, Call):
        return tree.arguments
    if isinstance(tree, Sum):
        return tree.start, tree.stop, tree.term
    return (tree.operand,) if isinstance(tree, Factorial) else ()


def walk(tree: Node) -> Iterator[Node]:
    yield tree
    for part in parts_of(tree):
        yield from walk(part)


def names_in(tree: Node) -> list[str]:
    """From left to right, with repeats. The index of a sum is no name outside it."""
    if isinstance(tree, Name):
        return [tree.text]
    if isinstance(tree, Sum):
        in_term = [name for name in names_in(tree.term) if name != tree.index]
        return names_in(tree.start) + names_in(tree.stop) + in_term
    return [name for part in parts_of(tree) for name in names_in(part)]


def unknowns_of(system: list[Equation]) -> list[str]:
    """In the order of their first appearance."""
    return list(dict.fromkeys(name for equation in system for side in equation for name in names_in(side)))
