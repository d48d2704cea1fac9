"""Parses arithmetic and equations into trees. The text is only ever read, never run."""

import re
import string
from fractions import Fraction
from typing import NoReturn

from lightning_calc.symbolic.arithmetic import Number, bounded
from lightning_calc.symbolic.errors import CalculatorError, too_large
from lightning_calc.symbolic.functions import COMPARISONS, FUNCTIONS, PREDICATES, is_function, takes
from lightning_calc.symbolic.tokens import (
    RAISED,
    REMAINDER,
    ROOTS,
    VULGAR,
    normalise,
    split,
    ungroup,
    value_of,
)
from lightning_calc.symbolic.tree import Call, Equation, Factorial, Name, Node, Operation, Sum
from lightning_calc.text.numbers.digits import exponent

MAX_LENGTH = 2000
MAX_DEPTH = 50
MAX_SUMS = 5

_DIGITS, _LETTERS = frozenset(string.digits + VULGAR), frozenset(string.ascii_letters)
_OPENERS = frozenset(("(", "π", *ROOTS))
_PLAIN = frozenset(("", *"+-*/),=;"))  # Before these, a number has no suffix and no exponent.
_RELATIONS = {**{sign: sign for sign in COMPARISONS}, "≤": "<=", "≥": ">="}
_SUM = re.compile(r"sum\s*[(\[]")
_OWN_PI = re.compile(r"(?:^|;)\s*pi\s*=[^;A-Za-z]*(?:;|$)")


def parse(text: str) -> Node:
    parser = _Parser(text, labels=True)
    tree = parser.sum()
    if parser.token:
        parser.fail()
    return tree


def parse_system(text: str) -> list[Equation]:
    """Equations and conditions joined by `;`."""
    parser = _Parser(text, labels=False)
    equations = []
    while parser.token:
        equations += parser.statement()
        if parser.token:
            parser.expect(";")
    return equations


def check_size(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise CalculatorError("too_large", f"too long: the limit is {MAX_LENGTH} characters")
    if "sum" in text and len(_SUM.findall(text)) > MAX_SUMS:
        raise too_large(f"{MAX_SUMS} uses of sum")


class _Parser:
    def __init__(self, text: str, labels: bool) -> None:
        check_size(text)
        self.text = normalise(text, labels)
        self.tokens = [*split(self.text, labels), ""]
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
        found = f"unexpected {self.token[:20].replace(REMAINDER, '%')!r}" if self.token else "unexpected end"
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

    def statement(self) -> list[Equation]:
        left = self.sum()
        conditions: list[Equation] = []
        while self.token in _RELATIONS:  # 0<x<10 is two conditions
            sign, right = _RELATIONS[self.advance()], self.sum()
            conditions.append((Call(sign, (left, right)), True))
            left = right
        if conditions:
            return conditions
        if self.token != "=" and isinstance(left, Call) and left.name in PREDICATES:
            return [(left, True)]
        self.expect("=")
        return [(left, self.sum())]

    def sum(self) -> Node:
        first, rest = self.product(), []
        while self.token in ("+", "-"):
            rest.append((self.advance(), self.product()))
        return Operation(first, tuple(rest)) if rest else first

    def product(self) -> Node:
        first, rest = self.signed(), []
        while True:
            token = self.token
            if token in ("*", "/"):
                rest.append((self.advance(), self.signed()))
            elif token in _OPENERS or (token[:1] in _LETTERS and token[-1] != ":"):  # 2(3+4), 4x, not 4 a:3
                rest.append(("*", self.signed()))
            elif token in ("//", REMAINDER):
                self.advance()
                self.depth += 1  # Each of these puts all that stands before it one level down.
                left, right = Operation(first, tuple(rest)) if rest else first, self.signed()
                quotient = Call("floor", (Operation(left, (("/", right),)),))
                first, rest = quotient if token == "//" else Call("mod", (left, right)), []
            else:
                break
        return Operation(first, tuple(rest)) if rest else first

    def signed(self) -> Node:
        if self.depth > MAX_DEPTH:
            raise CalculatorError("too_large", f"too deep: the limit is {MAX_DEPTH} levels")
        token = self.token
        if token.isdigit() and token.isascii() and self.tokens[self.index + 1] in _PLAIN:
            return int(self.advance())  # a short cut for the commonest case
        self.depth += 1
        if token in ("+", "-"):
            tree: Node = Operation(0, ((self.advance(), self.signed()),))
        elif token in ROOTS or (token[:1] in RAISED and self.tokens[self.index + 1] == "√"):
            tree = self.root()
        elif token[-1:] == ":" and token[0] in _LETTERS:
            self.advance()
            tree = self.signed()
        else:
            tree = self.postfix(self.brackets(False)[0] if token == "(" else self.atom())
        self.depth -= 1
        return tree

    def root(self) -> Node:
        """The sign covers one operand with its power, so √2x is x times the root of 2."""
        degree = ROOTS.get(self.token) or self.raised()
        if degree < 1:
            self.fail("a root needs a positive degree")
        self.advance()
        return Operation(self.signed(), (("^", Fraction(1, degree)),))

    def raised(self) -> int:
        if not self.token[-1].isdigit():
            self.fail()
        return exponent(self.advance())

    def postfix(self, base: Node) -> Node:
        if self.token == "!":
            self.advance()
            base = Factorial(base)
        if self.token == "%":
            self.advance()
            base = Operation(base, (("/", 100),))
        if self.token in ("^", "**"):
            self.advance()
            return Operation(base, (("^", self.signed()),))
        return Operation(base, (("^", bounded(self.raised())),)) if self.token[:1] in RAISED else base

    def atom(self) -> Node:
        token = self.token
        if token.removeprefix(".")[:1] in _DIGITS:
            return self.number()
        if len(token) > 1 and token[0] == "#":
            return Name(self.advance())
        if token == "π":
            self.advance()
            return Call("pi", ())
        if token[:1] not in _LETTERS:
            self.fail()
        start, name = self.index, self.advance()
        if name == "pi":
            return Name("pi") if _OWN_PI.search(self.text) else Call("pi", ())  # pi=3.14 makes it a name
        if self.token == "(" and is_function(name, self.tokens[self.index :]):
            return self.call(name, start)
        if self.token == "(" and len(name) > 1:
            self.fail(f"unknown function {name[:20]!r}", start)
        if self.token[:1] in _LETTERS:
            self.fail()
        return Name(name)

    def call(self, name: str, start: int) -> Node:
        arguments = self.brackets(True)
        if name == "sum":
            if len(arguments) != 4 or not isinstance(arguments[0], Name) or arguments[0].text[0] == "#":
                self.fail("a sum is written as sum(k,from,to,term)", start)
            return Sum(arguments[0].text, *arguments[1:])
        if not takes(FUNCTIONS[name], count := len(arguments)):
            self.fail(f"{name} does not take {count} argument{'s' * (count != 1)}", start)
        return Call(name, tuple(arguments))

    def number(self) -> Number:
        # Directly inside a function's brackets a comma parts the arguments; elsewhere it groups thousands.
        if self.in_arguments and "," in self.token:
            self.tokens[self.index : self.index + 1] = ungroup(self.token)
            self.token = self.tokens[self.index]
        if (value := value_of(self.token)) is None:
            self.fail()
        self.advance()
        return value

    def brackets(self, function: bool) -> list[Node]:
        opened, outside = self.index, self.in_arguments
        self.in_arguments = function
        self.advance()
        trees = [] if function and self.token == ")" else [self.sum()]
        while function and self.token == ",":
            self.advance()
            trees.append(self.sum())
        if self.token != ")":
            if self.token:
                self.fail()
            self.fail("unclosed bracket", opened)
        self.in_arguments = outside
        self.advance()
        return trees
