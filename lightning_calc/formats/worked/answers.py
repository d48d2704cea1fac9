"""Reads the line that ends a worked solution, such as `Answer: area = 40 cm^2; perimeter = 26 cm`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from lightning_calc.formats.base import ANSWER_LEAD
from lightning_calc.formats.worked.choices import with_choice
from lightning_calc.symbolic import units
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.symbolic.worded import call
from lightning_calc.symbolic.worded.amounts import ABOUT, Amount, amount
from lightning_calc.symbolic.worded.clock import TIME
from lightning_calc.symbolic.worded.notation import CURRENCY, items
from lightning_calc.symbolic.worded.values import MAX_LENGTH, canonical, pieces
from lightning_calc.tasks.answer import Answer, Part, Stated
from lightning_calc.text.numbers import extract_numbers
from lightning_calc.text.options import options_in
from lightning_calc.text.problem import NO_ANSWER, Step

_SCALES = {"thousand": 3, "lakh": 5, "million": 6, "crore": 7, "billion": 9, "trillion": 12}
SCALE = rf"(?<=\d) (?P<scale>{'|'.join(_SCALES)})\b"

# These words would make the number before them a part of a formula, a bound or a range.
_NO_UNIT = r"(?:or|and|to|pi|sqrt|squared|cubed|plus|minus|(?:more|less|fewer) than|[abknxyz](?! \w\w))\b|π"
_WORDS = rf"(?!{_NO_UNIT})[^\W\d](?:per \d+|\^[23]|[^\d<>=+*^])*"
_NUMBER = re.compile(
    rf"(?P<about>{ABOUT})?(?P<sign>-?)(?P<currency>{CURRENCY}|Rs\.? ?)?"
    rf"(?P<number>(?:\d+ )?\d+/\d+|\d[\d,]*(?:\.\d+)?|\.\d+)(?:{SCALE})?"
    rf"(?P<unit>(?:%| ?°[CF]?)?(?: {_WORDS}|/[a-z]{{2,}}|/h)?)"
)
_IRRATIONAL = re.compile(
    rf"(?=.*(?:sqrt|pi|[√π]))(?P<formula>(?:[-+*/^()\d.√π]|sqrt|pi| (?=[-+*/(\d√π]|sqrt|pi\b))++)"
    rf"(?: (?P<unit>(?=\w\w|m){_WORDS}))?"
)
_NONE = re.compile(rf"{NO_ANSWER}(?:,? (?:because|as|since) (.+?))?\.?", re.IGNORECASE)
_CHOICE = re.compile(r"(.+) \(([A-H])\)\.?")
_NAMED = re.compile(r"([^=<>]+?) = (.+)")
_NUMERAL = re.compile(r"\d+/\d+|\d+(?:\.\d+)?")
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        ("−", "-"),
        (rf"({CURRENCY})-", r"-\1"),
        (r"(^|; )(?!pi )([A-Za-z][A-Za-z ]*) ≈ ", rf"\1\2 = {ABOUT}"),
        (rf"(%| [^≈;]+|) ≈ -?{CURRENCY}?\d+(?:\.\d+)?\1", r"\1"),  # The exact value stands before it.
        (r"(?<=[\d%])(?:,| and) (?=[A-Za-z][A-Za-z ]* = )", "; "),
    )
]


def read_answer(question: str, steps: Sequence[Step]) -> Stated | None:
    """None unless the last step is an answer."""
    if not steps or steps[-1].result is not None or not steps[-1].text.startswith(ANSWER_LEAD):
        return None
    text = " ".join(steps[-1].text.removeprefix(ANSWER_LEAD).split())
    if len(text) > MAX_LENGTH:
        return None
    if none := _NONE.fullmatch(text):
        return Stated(Answer(), reason=none[1])
    text, letter = chosen.groups() if (chosen := _CHOICE.fullmatch(text)) else (text.removesuffix("."), None)
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)
    reader = _Reader(question, steps[:-1])
    try:
        rows = tuple(row for solution in _solutions(text) for row in reader.rows(solution))
    except CalculatorError:
        return None
    stated = Stated(Answer(rows), is_exact=reader.is_exact, is_supported=reader.is_supported)
    return with_choice(stated, letter, options_in(question))


def expression_of(text: str) -> str:
    """The call that ends a line."""
    return " ".join(text.rpartition(": ")[2].split())


def _solutions(text: str) -> list[str]:
    """`x = 2; y = 3 or x = 3; y = 2` has two, and so has `(2, 3) or (3, 2)`."""
    found = text.split(" or ")
    is_whole = all(";" in each or len(pieces(each.rpartition(" = ")[2])) > 1 for each in found)
    return found if is_whole else [text]


class _Reader:
    """Takes a rounded result, which is all that a model can copy, for the value that the tool had."""

    def __init__(self, question: str, steps: Sequence[Step]) -> None:
        self.question = question.lower()
        self.is_exact = self.is_supported = True
        self.results: dict[str, Amount] = {}
        for step in steps:
            expression = expression_of(step.text)
            is_exact = expression.startswith("round ") or all(
                map(self._is_exact, _NUMERAL.findall(expression))
            )
            for found in _amounts(expression) if step.result else ():
                kept = replace(found, is_exact=found.is_exact and is_exact)
                self.results |= {text.removeprefix("-"): kept for text in found.spellings if text}
        texts = [question, *(step.result for step in steps if step.result)]
        numbers = [number for text in texts for number in extract_numbers(text)]
        self.known = {abs(number.value) * scale for number in numbers for scale in (1, 100)}
        self.known |= {Fraction(n) for text in texts for n in re.findall(r"\d{1,30}", text)}
        self.has_calls = len(texts) > 1

    def rows(self, text: str) -> list[tuple[Part, ...]]:
        """Parts that have several values go together in order, as in `x = 1 or 2; y = 5 or 6`."""
        columns = [column for part in text.split(";") for column in self._columns(part.strip())]
        count = max(map(len, columns))
        if any(len(column) not in (1, count) for column in columns):
            raise CalculatorError("syntax", "the parts have different numbers of values")
        return [tuple(column[index % len(column)] for column in columns) for index in range(count)]

    def _columns(self, text: str) -> Iterator[list[Part]]:
        """A part with each of its possible values. A list of numbers gives a part for each."""
        named = _NAMED.fullmatch(text)
        name, text = (named[1], named[2]) if named else (None, text)
        listed = pieces(text) if len(pieces(text)) > 1 else items(text)
        if len(listed) > 1 and all(map(_is_number, listed)):
            yield from ([self._part(item, name)] for item in listed)
        elif all(map(_is_number, listed := text.replace(f" or {name} = ", " or ").split(" or "))):
            parts = [self._part(item, name) for item in listed]
            yield [replace(part, unit=part.unit or parts[-1].unit) for part in parts]
        else:
            yield [self._part(text, name)]

    def _part(self, text: str, name: str | None) -> Part:
        if not text or text.endswith("="):
            raise CalculatorError("syntax", "a part has no value")
        if found := _number(text):
            value, unit = self._value(found["number"], bool(found["about"])), found["unit"]
            if (scale := found["scale"]) and re.search(rf"\b(?:in|many) {scale}", self.question):
                unit = f" {scale}{unit}"
            elif scale:
                value *= 10 ** _SCALES[scale]
            unit = f"{(found['currency'] or '').strip('. ')}{unit}".strip()
            return Part(-value if found["sign"] else value, unit or None, name)
        if found := _IRRATIONAL.fullmatch(text):
            self.is_exact &= (irrational := amount(found["formula"])).is_exact
            return Part(irrational.value, found["unit"], name)
        return Part(canonical(text), None, name)

    def _value(self, numeral: str, is_rounded: bool) -> Fraction:
        if result := self.results.get(numeral):
            self.is_exact &= result.is_exact
            return abs(result.shown)
        value = amount(numeral).value
        self.is_exact &= not is_rounded
        self.is_supported &= value in self.known or not self.has_calls
        return value

    def _is_exact(self, operand: str) -> bool:
        result = self.results.get(operand)
        return result is None or (result.is_exact and operand != result.spellings[1].removeprefix("-"))


def _number(text: str) -> re.Match[str] | None:
    """5cm is a measure, but 5m may be a product."""
    if (joined := re.fullmatch(r"(.*\d)([a-z]{2}.*)", text)) and units.unit(joined[2]) is not None:
        text = " ".join(joined.groups())
    return None if re.fullmatch(TIME, text) else _NUMBER.fullmatch(text)


def _is_number(text: str) -> bool:
    return bool(_number(text) or _IRRATIONAL.fullmatch(text))


def _amounts(expression: str) -> list[Amount]:
    with suppress(CalculatorError):  # The call was impossible, or went to another tool.
        return [piece for piece in call(expression) if isinstance(piece, Amount)]
    return []
