"""Splits a call into its arguments, and turns each into an expression that the parser can read."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from lightning_calc.symbolic.arithmetic import Number
from lightning_calc.symbolic.calculator import calculate, unknown_name
from lightning_calc.symbolic.calls.words import number_in_words
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.symbolic.functions import takes
from lightning_calc.symbolic.parser import check_size
from lightning_calc.symbolic.tokens import NAME

HEAD = re.compile(rf"({NAME})(?:\s*\(\s*({NAME}(?:\s*,\s*{NAME})*)\s*\))?")  # x, or f(x, y)

_WORD = re.compile(rf"(#[0-9]+|{NAME})(\s*\()?")
_BRACKET_OR_COMMA = re.compile(r"[()\[\]{},]")
_TRUTH = {"True": "1", "False": "0"}

Calls = Mapping[str, Callable[..., str | Number]]  # each takes `Argument`s


class Text(str):
    """A result that cannot be calculated with, such as a time of day or the digits of another base."""


class Definition(NamedTuple):
    parameters: Sequence[str]
    body: str


def definitions_in(results: Sequence[str]) -> dict[str, Definition]:
    """Reads what `let` wrote, such as `f(x): 2*x + 1` or `x: 3; y: 2`."""
    pairs = (part.partition(": ") for result in results for part in result.split("; "))
    heads = ((HEAD.fullmatch(head), body) for head, _, body in pairs if body)
    return {head[1]: Definition(parameters_of(head), body) for head, body in heads if head}


def parameters_of(head: re.Match[str]) -> list[str]:
    return re.findall(NAME, head[2] or "")


def arguments_at(text: str, opening: int) -> tuple[list[str], int]:
    """What stands between the commas of the brackets at `opening`, and where those brackets end."""
    arguments, start, depth = [], opening + 1, 0
    for sign in _BRACKET_OR_COMMA.finditer(text, opening):
        depth += (sign[0] in "([{") - (sign[0] in ")]}")
        if depth == 0 or (depth == 1 and sign[0] == ","):
            arguments.append(text[start : sign.start()].strip())
            start = sign.end()
        if sign[0] == ")" and depth == 0:
            return ([] if arguments == [""] else arguments), start
        if depth == 0:
            break
    raise CalculatorError("syntax", f"unclosed bracket at character {opening + 1}")


@dataclass(frozen=True)
class Scope:
    calls: Calls
    names: Mapping[str, Definition]
    earlier: Sequence[str] = ()

    def call(self, name: str, texts: Sequence[str]) -> str | Number:
        if not takes(self.calls[name], len(texts)):
            raise _wrong_count(name, len(texts))
        return self.calls[name](*(Argument(text, self) for text in texts))

    def expression(self, text: str) -> str:
        """Puts values in the places of defined names, of references and of the calls within."""
        done, rest = "", 0
        while word := _WORD.search(text, rest):
            name, end = word[1], word.end(1)
            definition = self.names.get(name)
            if word[2] and (name in self.calls or (definition and definition.parameters)):
                texts, end = arguments_at(text, word.end() - 1)
                value = self._applied(name, definition, texts) if definition else self._nested(name, texts)
            else:
                value = self._applied(name, definition, []) if definition else self._reference(name)
            done += text[rest : word.start()] + (f"({_TRUTH.get(value, value)})" if value else name)
            check_size(done)
            rest = end
        return done + text[rest:]

    def _applied(self, name: str, definition: Definition, texts: Sequence[str]) -> str:
        if len(texts) != len(definition.parameters):
            raise _wrong_count(name, len(texts))
        if ", " in definition.body:
            raise CalculatorError("domain", f"{name[:20]} has several values: {definition.body[:60]}")
        values = (Definition((), self.expression(text) or "()") for text in texts)
        return Scope({}, dict(zip(definition.parameters, values, strict=True))).expression(definition.body)

    def _nested(self, name: str, texts: Sequence[str]) -> str:
        if isinstance(result := self.call(name, texts), Text):
            raise CalculatorError("domain", f"the result of {name} cannot be calculated with")
        return str(result)

    def _reference(self, name: str) -> str:
        """Nothing for a name without a value, which stays as it is."""
        if not name.startswith("#"):
            return ""
        if not 1 <= int(name[1:]) <= len(self.earlier):
            raise unknown_name(name)
        return self.earlier[int(name[1:]) - 1]


@dataclass(frozen=True)
class Argument:
    """Each call decides how its arguments are read: `m` may be a variable, a unit or a digit."""

    text: str
    scope: Scope

    @property
    def expression(self) -> str:
        return self.scope.expression(self.text)

    @property
    def number(self) -> Fraction:
        spoken = None if self.text in self.scope.names else number_in_words(self.text)
        return calculate(self.expression) if spoken is None else spoken

    @property
    def integer(self) -> int:
        if (number := self.number).denominator != 1:
            raise self.fault("an integer")
        return number.numerator

    @property
    def variable(self) -> str:
        if not re.fullmatch(NAME, self.text) or self.text in self.scope.names or self.text == "pi":
            raise self.fault("a variable without a value")
        return self.text

    def within(self, least: int, most: int) -> int:
        if not least <= (integer := self.integer) <= most:
            raise self.fault(f"an integer from {least} to {most}")
        return integer

    def fault(self, expected: str) -> CalculatorError:
        return CalculatorError("domain", f"expected {expected}, found {self.text[:40]!r}")


def _wrong_count(name: str, count: int) -> CalculatorError:
    return CalculatorError("syntax", f"{name[:20]} does not take {count} argument{'s' * (count != 1)}")
