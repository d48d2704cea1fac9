"""Turns calls into lines of pointers, and back.

A question is cut into pieces, which are numbered from 0. For "Subtract -10 from 5.93.", the line
`deduct( [1 2] [4 4]` stands for `deduct(-10, 5.93)`. A line's brackets all close at its end, so only the last
argument of a call can be a call itself.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from lightning_calc.symbolic.calls.arguments import arguments_at
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.text.problem import normalize

OPENING = re.compile(r"[a-z]{2,}\(")  # of a call; f(x) is a span
SPAN = re.compile(r"\[([0-9]+) ([0-9]+)\]")

# 1,200 and the slash of 1/2 / 1/4 are pieces of their own, as they do not mean what 1, 200 and 1/2/1/4 do.
_PIECE = re.compile(r"[0-9]+(?:(?:,[0-9]+)+|\.[0-9]+)?|[A-Za-z]+|\*\*|[<>!]=| /|/ |\S")
_LINE = re.compile(rf"{OPENING.pattern}(?: {OPENING.pattern}| {SPAN.pattern})*")
_PART = re.compile(f"{OPENING.pattern}|{SPAN.pattern}")


def pieces(question: str) -> list[str]:
    """The words, numbers and signs. A closing full stop or question mark is left out."""
    return _PIECE.findall(_plain(question))


def to_pointers(question: str, calls: Sequence[str]) -> list[str] | None:
    """A line for each call, if all their arguments stand in the question, in order and without ambiguity."""
    reader = _Reader(_plain(question))
    with suppress(CalculatorError):
        lines = [" ".join(reader.parts(call)) for call in calls]
        reader.pass_over(len(reader.text))
        return lines
    return None


def to_call(question: str, line: str) -> str:
    """The call that a model's line stands for."""
    text = _plain(question)
    places = [piece.span() for piece in _PIECE.finditer(text)]
    spans = [(int(first), int(last)) for first, last in SPAN.findall(line)]
    if not _LINE.fullmatch(line) or not all(first <= last < len(places) for first, last in spans):
        raise CalculatorError("syntax", "this is no call with spans of the question")
    call, gap = "", ""
    for part in _PART.finditer(line):
        call += gap + (text[places[int(part[1])][0] : places[int(part[2])][1]] if part[1] else part[0])
        gap = ", " if part[1] else ""
    return call + ")" * line.count("(")


def _plain(question: str) -> str:
    text = normalize(question)
    return text[:-1] if text.endswith((".", "?")) else text


class _Reader:
    """Finds one argument after another in a question."""

    def __init__(self, text: str) -> None:
        places = [piece.span() for piece in _PIECE.finditer(text)]
        self.starts = {start: index for index, (start, _) in enumerate(places)}
        self.ends = {end: index for index, (_, end) in enumerate(places)}
        self.text, self.place, self.last = text, 0, ""

    def parts(self, call: str) -> Iterator[str]:
        if not (opening := OPENING.match(call)):
            raise _no_span(call)
        arguments, end = arguments_at(call, opening.end() - 1)
        if end < len(call):
            raise _no_span(call)
        yield opening[0]
        while arguments:
            # A list such as 3, 1, 2 is several arguments and one span.
            for count in range(len(arguments), 0, -1):
                if (start := self._find(span := ", ".join(arguments[:count]), len(self.text))) is not None:
                    self.pass_over(start)
                    self.place, self.last, arguments = start + len(span), span, arguments[count:]
                    yield f"[{self.starts[start]} {self.ends[self.place]}]"
                    break
            else:
                if len(arguments) > 1:
                    raise _no_span(arguments[0])
                yield from self.parts(arguments.pop())

    def pass_over(self, end: int) -> None:
        """In "Is 3 a factor of a?" the first `a` is the wrong one, and nothing here could tell."""
        if self._find(self.last, end) is not None:
            raise _no_span(self.last)

    def _find(self, span: str, end: int) -> int | None:
        start = self.place - 1
        while span and (start := self.text.find(span, start + 1, end)) >= 0:
            if start in self.starts and start + len(span) in self.ends:
                return start
        return None


def _no_span(text: str) -> CalculatorError:
    return CalculatorError("syntax", f"{text[:40]!r} is not one span of the question")
