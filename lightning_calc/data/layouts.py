"""Puts a question together from the columns over which a table spreads it."""

import re
from collections.abc import Mapping
from typing import Any

from lightning_calc.data.repeats import text_key
from lightning_calc.data.tables import Row
from lightning_calc.errors import InputError
from lightning_calc.symbolic.functions import FUNCTIONS, takes
from lightning_calc.text.numbers import COMMA_DECIMAL

# The columns in which data sets keep what is told before the question.
_BODIES = ("body", "context", "passage", "story", "scenario", "premise", "background", "stem")
_PLACEHOLDER = re.compile(r"\bnumber(\d{1,3})\b")


def whole_question(cells: Mapping[str, Any], key: str) -> Any:
    """The cell under `key`, after its body unless it holds that already. A cell without text is unchanged."""
    question = cells.get(key)
    if not isinstance(question, str) or not question.strip():
        return question
    bodies = [cell.strip() for name, cell in cells.items() if name in _BODIES and _tells_something(cell)]
    for body in reversed(bodies):
        if text_key(body) not in text_key(question):
            question = body if text_key(body).endswith(text_key(question)) else f"{body} {question.strip()}"
    return with_numbers(question, cells)


def with_numbers(text: str, cells: Mapping[str, Any]) -> str:
    """SVAMP's training files write number0, number1 and so on, and list the values under Numbers."""
    if not (listed := cells.get("numbers")):
        return text
    values = re.findall(r"[^\s,;'\"\[\]]+", str(listed))
    numbers = {str(index): re.sub(r"\.0+$", "", value) for index, value in enumerate(values)}
    return _PLACEHOLDER.sub(lambda found: numbers.get(found[1], found[0]), text)


def _tells_something(cell: object) -> bool:
    """A short tag, such as "money" or "grade 4" under Context, is no part of the question."""
    return isinstance(cell, str) and (len(cell.split()) > 2 or bool(re.search(r"[=.。,，]", cell)))


_THOUSANDS = re.compile(r"(?<![\d,.])[1-9]\d{0,2},\d{3}(?![\d,.])")
_COMMA_NUMBER = re.compile(r"(?<![\d,.])(\d{1,3}(?:\.\d{3})+|\d+),(\d+)(?![\d,.])")


def has_decimal_commas(answers: list[tuple[Row, str]]) -> bool:
    """1,250 is read as the file's other answers are written."""
    commas = [(row, text) for row, text in answers if _COMMA_NUMBER.search(_THOUSANDS.sub("", text))]
    points = [(row, text) for row, text in answers if re.search(r"\.\d", _COMMA_NUMBER.sub("", text))]
    if commas and points:
        (row, text), (other, other_text) = commas[0], points[0]
        raise InputError(
            f"{row.place}: the answer {text[:30]} has a decimal comma, and {other_text[:30]} in "
            f"{other.place} has a point; use points throughout, and `;` between values"
        )
    for row, text in answers if not commas and not points else ():
        if row.delimiter == ";" and _THOUSANDS.search(text):
            raise InputError(
                f"{row.place}: the comma in {text[:30]} may be a decimal one; use a point or none"
            )
    return bool(commas)


def answer_with_points(answer: str) -> str:
    return _COMMA_NUMBER.sub(lambda m: f"{m[1].replace('.', '')}.{m[2]}", answer)


def with_points(question: str, solution: str) -> tuple[str, str]:
    """A comma in the question is a decimal one only if the solution calculates with that number."""
    if not COMMA_DECIMAL.search(solution):
        return question, solution
    parting = _argument_commas(solution)
    used = {found[0] for found in COMMA_DECIMAL.finditer(solution) if found.end(1) not in parting}
    return (
        COMMA_DECIMAL.sub(lambda m: f"{m[1]}.{m[2]}" if m[0] in used else m[0], question),
        COMMA_DECIMAL.sub(lambda m: m[0] if m.end(1) in parting else f"{m[1]}.{m[2]}", solution),
    )


def _argument_commas(text: str) -> set[int]:
    """The places of the commas directly inside a function that takes several arguments."""
    places, inside = set(), [False]
    for found in re.finditer(r"(?<![A-Za-z_])([A-Za-z]\w{0,40}) ?\(|[(),]", text):
        if found[0] == "," and inside[-1]:
            places.add(found.start())
        elif found[0] == ")":
            inside = inside[:-1] or [False]
        elif found[0] != ",":
            inside.append(_takes_several(found[1] or ""))
    return places


def _takes_several(name: str) -> bool:
    return name == "sum" or (name in FUNCTIONS and any(takes(FUNCTIONS[name], n) for n in range(2, 9)))
