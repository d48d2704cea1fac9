"""Reads the line that ends a worked solution, such as `Answer: area = 40 cm^2; perimeter = 26 cm`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from lightning_calc.symbolic.answers import parse_gold
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.symbolic.worded import call
from lightning_calc.symbolic.worded.amounts import ABOUT, CURRENCY, Amount, amount
from lightning_calc.symbolic.worded.clock import TIME
from lightning_calc.tasks.answer import Answer, Part, Stated, Value
from lightning_calc.tasks.typed import TypedTask, canonical, is_formula
from lightning_calc.text.numbers import extract_numbers
from lightning_calc.text.options import options_in
from lightning_calc.text.problem import NO_ANSWER, Step

LEAD = "Answer: "
NUMBER = re.compile(
    rf"(?:{ABOUT})?(?P<sign>-?)(?P<currency>{CURRENCY}?)"
    r"(?P<number>(?:\d+ )?\d+/\d+|\d[\d,]*(?:\.\d+)?)(?P<unit>%| ?°[CF]?| (?!or\b)[^\W\d][^<>=+*]*)?"
)

_NONE = re.compile(rf"{NO_ANSWER}(?:, because (.+?)\.?)?")
_CHOICE = re.compile(r"(.+) \(([A-H])\)")
_NAMED = re.compile(r"([^=<>]+?) = (.+)")
_IRRATIONAL = re.compile(r"((?:[-+*/^()\d. ]|sqrt|pi)*(?:sqrt\(\d+\)|pi)(?:[-+*/^()\d. ]|sqrt|pi)*)(.*)")
_NUMERAL = re.compile(r"\d+/\d+|\d+(?:\.\d+)?")


def read_answer(question: str, steps: Sequence[Step]) -> Stated | None:
    """None unless the last step is an answer."""
    if not steps or steps[-1].result is not None or not steps[-1].text.startswith(LEAD):
        return None
    text = steps[-1].text.removeprefix(LEAD).strip()
    if none := _NONE.fullmatch(text):
        return Stated(Answer(), reason=none[1])
    text, letter = chosen.groups() if (chosen := _CHOICE.fullmatch(text)) else (text, None)
    reader = _Reader(question, steps[:-1])
    try:
        columns = [column for part in text.removesuffix(".").split(";") for column in reader.columns(part)]
    except CalculatorError:
        return None
    count = max(map(len, columns))
    if any(len(column) not in (1, count) or column[0].value == "" for column in columns):
        return None
    rows = tuple(tuple(column[index % len(column)] for column in columns) for index in range(count))
    stated = Stated(Answer(rows), is_exact=reader.is_exact, is_supported=reader.is_supported)
    return _with_choice(stated, letter, options_in(question))


def spelled(stated: Stated) -> str:
    """The values alone. A number that is not exact is a decimal."""

    def text(value: Value) -> str:
        return str(value) if isinstance(value, str) or stated.is_exact else f"{float(value):.15g}"

    rows = ("; ".join(text(part.value) for part in row) for row in stated.answer.solutions)
    return " or ".join(rows) or NO_ANSWER


def expression_of(text: str) -> str:
    """The call that ends a line."""
    return text.rpartition(": ")[2].strip()


class _Reader:
    """Takes a rounded result, which is all that a model can copy, for the value that the tool had."""

    def __init__(self, question: str, steps: Sequence[Step]) -> None:
        self.is_exact = self.is_supported = True
        self.results: dict[str, Amount] = {}
        for step in steps:
            operands = (self.results.get(text) for text in _NUMERAL.findall(expression_of(step.text)))
            is_exact = all(each.is_exact for each in operands if each)
            is_exact &= not any(self._is_rounded(text) for text in _NUMERAL.findall(expression_of(step.text)))
            for found in _amounts(step):
                is_rounding = expression_of(step.text).startswith("round ")
                found = replace(found, is_exact=found.is_exact and (is_exact or is_rounding))
                self.results |= {text.removeprefix("-"): found for text in found.spellings if text}
        texts = [question, *(step.result for step in steps if step.result)]
        numbers = [number for text in texts for number in extract_numbers(text)]
        self.known = {abs(number.value) * scale for number in numbers for scale in (1, 100)}
        self.known |= {Fraction(n) for text in texts for n in re.findall(r"\d{1,30}", text)}
        self.has_calls = len(texts) > 1

    def columns(self, text: str) -> Iterator[list[Part]]:
        """A part with each of its possible values. A list of numbers gives a part for each."""
        name, text = named.groups() if (named := _NAMED.fullmatch(text.strip())) else (None, text.strip())
        if all(map(NUMBER.fullmatch, items := text.split(", "))) and len(items) > 1:
            yield from ([self._part(item, name)] for item in items)
        elif all(map(NUMBER.fullmatch, items := text.replace(f" or {name} = ", " or ").split(" or "))):
            parts = [self._part(item, name) for item in items]
            yield [replace(part, unit=parts[-1].unit) for part in parts]
        else:
            yield [self._part(text, name)]

    def _part(self, text: str, name: str | None) -> Part:
        text = text.partition(" ≈ ")[0] if _IRRATIONAL.fullmatch(text) is None else text.rpartition(" ≈ ")[2]
        if (found := NUMBER.fullmatch(text)) and not re.fullmatch(TIME, text):
            unit = f"{found['currency']}{found['unit'] or ''}".strip() or None
            return Part(self._value(found["number"]) * (-1 if found["sign"] else 1), unit, name)
        if (found := _IRRATIONAL.fullmatch(text)) and (not found[2] or found[1].endswith(" ")):
            self.is_exact &= (value := amount(found[1])).is_exact
            return Part(value.value, found[2] or None, name)
        return Part(canonical(text), None, name)

    def _value(self, numeral: str) -> Fraction:
        if result := self.results.get(numeral):
            self.is_exact &= result.is_exact
            return abs(result.shown)
        value = amount(numeral).value
        self.is_supported &= value in self.known or not self.has_calls
        return value

    def _is_rounded(self, numeral: str) -> bool:
        return numeral in self.results and numeral == self.results[numeral].spellings[1].removeprefix("-")


def _amounts(step: Step) -> list[Amount]:
    with suppress(CalculatorError):  # The call was impossible, or went to another tool.
        if step.result:
            return [piece for piece in call(expression_of(step.text)) if isinstance(piece, Amount)]
    return []


def _with_choice(stated: Stated, letter: str | None, options: Mapping[str, str]) -> Stated:
    """The option that has the answer's value. If none has, the model's letter stands, as a guess."""
    matching = [key for key, option in options.items() if _is_option(stated, option)]
    if not (choice := letter if letter in matching or not matching else matching[0]):
        return stated
    if choice not in options:
        return replace(stated, is_supported=False)
    first, *others = stated.answer.solutions[0]
    if (others or len(stated.answer.solutions) > 1) and matching:
        return replace(stated, choice=choice)
    values = parse_gold(options[choice])
    if values and len(values[-1]) == 1 and not re.fullmatch(TIME, options[choice]):
        part = replace(first, value=values[-1][0].value)
        is_exact = not re.search(r"sqrt|√|π|pi\b", options[choice])
    else:
        text = options[choice].strip("$. ") if is_formula(options[choice].strip("$. ")) else options[choice]
        part, is_exact = Part(canonical(text.replace(";", ",")), None, first.name), True
    is_supported = stated.is_supported and bool(matching)
    return Stated(Answer.of(part), choice, None, is_exact, is_supported)


def _is_option(stated: Stated, option: str) -> bool:
    answer, (part, *_) = spelled(stated), stated.answer.solutions[0]
    spellings = (answer, f"{answer} {part.unit or ''}", f"{part.name} = {answer}")
    return any(TypedTask().is_correct(text.strip(), option.rstrip(". ")) for text in spellings)
