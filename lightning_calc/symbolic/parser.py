"""Parses arithmetic and equations into trees. The text is only ever read, never run."""

import re
import string
from dataclasses import dataclass
from fractions import Fraction
from typing import NoReturn

from lightning_calc.symbolic.errors import CalculatorError

MAX_LENGTH = 2000
MAX_DEPTH = 50

_SIGNS = str.maketrans("×·∗÷⁄−–[]", "***//--()")
_PLAIN = r"[0-9]+\.?[0-9]*|\.[0-9]+|#[0-9]+|[A-Za-z][A-Za-z0-9_]*|\*\*|\S"
_GROUPED_NUMBER = r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![0-9])(?:\.[0-9]*)?"
_LABEL = r"[A-Za-z][A-Za-z0-9_]*:"  # as in a:3
_TOKEN = re.compile(f"{_GROUPED_NUMBER}|{_PLAIN}")
_TOKEN_OR_LABEL = re.compile(f"{_LABEL}|{_TOKEN.pattern}")
_DIGITS, _LETTERS = frozenset(string.digits), frozenset(string.ascii_letters)


@dataclass(frozen=True, slots=True)
class Name:
    """An unknown, such as `x`, or a reference to an earlier result, such as `#1`."""

    text: str


@dataclass(frozen=True, slots=True)
class Operation:
    """Applies `operators` from left to right. A long sum is one node, so it adds no depth."""

    first: "Node"
    rest: tuple[tuple[str, "Node"], ...]  # each operator is one of + - * / ^ C P


@dataclass(frozen=True, slots=True)
class Factorial:
    operand: "Node"


Node = int | Fraction | Name | Operation | Factorial
Equation = tuple[Node, Node]


def parse(text: str) -> Node:
    parser = _Parser(text, labels=True)
    tree = parser.sum()
    parser.finish()
    return tree


def parse_system(text: str) -> list[Equation]:
    """Equations joined by `;`."""
    parser = _Parser(text, labels=False)  # here x:3 would more likely be meant as a ratio
    equations = []
    while parser.token:
        left = parser.sum()
        parser.expect("=")
        equations.append((left, parser.sum()))
        if parser.token:
            parser.expect(";")
    return equations


def names_in(tree: Node) -> list[str]:
    """From left to right, with repeats."""
    if isinstance(tree, Operation):
        return [
            name for part in (tree.first, *(operand for _, operand in tree.rest)) for name in names_in(part)
        ]
    if isinstance(tree, Factorial):
        return names_in(tree.operand)
    return [tree.text] if isinstance(tree, Name) else []


def unknowns_of(system: list[Equation]) -> list[str]:
    """In the order of their first appearance."""
    return list(dict.fromkeys(name for equation in system for side in equation for name in names_in(side)))


def check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise CalculatorError("too_large", f"too long: the limit is {MAX_LENGTH} characters")


class _Parser:
    def __init__(self, text: str, labels: bool) -> None:
        check_length(text)
        self.text = text.translate(_SIGNS)
        self.tokens = [*(_TOKEN_OR_LABEL if labels else _TOKEN).findall(self.text), ""]
        self.token, self.index, self.depth, self.in_arguments = self.tokens[0], 0, 0, False
        if not self.token:
            raise CalculatorError("syntax", "empty expression")

    def advance(self) -> str:
        """Moves to the next token and returns the one that it left."""
        left = self.token
        self.index += 1
        self.token = self.tokens[self.index]
        return left

    def fail(self, problem: str = "", at: int | None = None) -> NoReturn:
        found = f"unexpected {self.token[:20]!r}" if self.token else "unexpected end"
        start = end = 0
        for token in self.tokens[: (self.index if at is None else at) + 1]:
            start = self.text.index(token, end) if token else len(self.text)
            end = start + len(token)
        raise CalculatorError(
            "syntax", f"{problem or f'not an expression: {found}'} at character {start + 1}"
        )

    def expect(self, token: str) -> None:
        if self.token != token:
            self.fail(f"expected {token!r}")
        self.advance()

    def finish(self) -> None:
        if self.token:
            self.fail()

    def sum(self) -> Node:
        first, rest = self.product(), []
        while self.token in ("+", "-"):
            rest.append((self.advance(), self.product()))
        return Operation(first, tuple(rest)) if rest else first

    def product(self) -> Node:
        first, rest = self.signed(), []
        while True:
            if self.token in ("*", "/"):
                rest.append((self.advance(), self.signed()))
            elif self.token == "(" or self.token[:1] in _LETTERS:  # 2(3+4), 4x
                rest.append(("*", self.signed()))
            else:
                return Operation(first, tuple(rest)) if rest else first

    def signed(self) -> Node:
        if self.depth > MAX_DEPTH:
            raise CalculatorError("too_large", f"too deep: the limit is {MAX_DEPTH} levels")
        token = self.token
        if token.isdigit() and token.isascii() and self.tokens[self.index + 1] not in ("!", "^", "**"):
            return int(self.advance())  # a short cut for the commonest case
        self.depth += 1
        if token in ("+", "-"):
            tree: Node = Operation(0, ((self.advance(), self.signed()),))
        elif token[-1:] == ":" and token[0] in _LETTERS:
            self.advance()
            tree = self.signed()
        else:
            tree = self.power()
        self.depth -= 1
        return tree

    def power(self) -> Node:
        base = self.atom()
        if self.token == "!":
            self.advance()
            base = Factorial(base)
        if self.token in ("^", "**"):
            self.advance()
            return Operation(base, (("^", self.signed()),))
        return base

    def atom(self) -> Node:
        token = self.token
        if token == "(":
            return self.brackets(function="")
        if token.removeprefix(".")[:1] in _DIGITS:
            return self.number()
        if len(token) > 1 and token[0] == "#":
            return Name(self.advance())
        if token[:1] not in _LETTERS:
            self.fail()
        start, name = self.index, self.advance()
        if self.token == "(" and name in ("C", "P") and self.holds_comma():
            return self.brackets(function=name)
        if self.token == "(" and len(name) > 1:
            self.fail(f"unknown function {name[:20]!r}", start)
        if self.token[:1] in _LETTERS:
            self.fail()
        return Name(name)

    def holds_comma(self) -> bool:
        """Tells the function P(5,2) from the product P(1+r)."""
        depth = 0
        for token in self.tokens[self.index :]:
            depth += (token == "(") - (token == ")")
            if depth == 0 or (depth == 1 and "," in token):
                return depth == 1
        return False

    def number(self) -> int | Fraction:
        # Directly inside C(...) and P(...) a comma parts the arguments; elsewhere it groups thousands.
        if self.in_arguments:
            self.tokens[self.index : self.index + 1] = re.findall(_PLAIN, self.token)
            self.token = self.tokens[self.index]
        digits = self.advance().replace(",", "")
        return Fraction(digits) if "." in digits else int(digits)

    def brackets(self, function: str) -> Node:
        opened, outside = self.index, self.in_arguments
        self.in_arguments = bool(function)
        self.advance()
        tree = self.sum()
        if function:
            self.expect(",")
            tree = Operation(tree, ((function, self.sum()),))
        if not self.token:
            self.fail("unclosed bracket", opened)
        if self.token != ")":
            self.fail()
        self.in_arguments = outside
        self.advance()
        return tree
