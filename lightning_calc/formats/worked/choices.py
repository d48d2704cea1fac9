"""Finds the option of a multiple-choice question that an answer means."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from lightning_calc.symbolic.answers import parse_gold
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.symbolic.worded.amounts import Amount, amount, to_15_digits
from lightning_calc.symbolic.worded.clock import TIME
from lightning_calc.symbolic.worded.measures import converted, has_measures, unit_of
from lightning_calc.symbolic.worded.values import MAX_LENGTH, canonical, is_formula, is_same_answer, pieces
from lightning_calc.tasks.answer import Answer, Part, Stated, Value
from lightning_calc.text.problem import NO_ANSWER


def spelled(stated: Stated) -> str:
    """The values alone. A number that is not exact is a decimal."""

    def text(value: Value) -> str:
        return str(value) if isinstance(value, str) or stated.is_exact else to_15_digits(value)

    rows = ("; ".join(text(part.value) for part in row) for row in stated.answer.solutions)
    return " or ".join(rows) or NO_ANSWER


def with_choice(stated: Stated, letter: str | None, options: Mapping[str, str]) -> Stated:
    """The option that has the answer's value. If none has, the model's letter stands, as a guess."""
    is_single = sum(map(len, stated.answer.solutions)) == 1
    if letter is None and not (is_single and len(options) > 2):  # (a) and (b) may be parts, or two shops.
        return stated
    matching = [key for key, option in options.items() if _is_option(stated, option.rstrip(". "))]
    if not (choice := letter if letter in matching or not matching else matching[0]):
        return stated
    if not options.get(choice, "").strip("$. "):
        return replace(stated, is_supported=False)
    if matching and not is_single:
        return replace(stated, choice=choice)
    part = _as_part(options[choice], stated.answer.solutions[0][0])
    is_exact = isinstance(part.value, str) or not re.search(r"sqrt|√|π|pi\b", options[choice])
    return Stated(Answer.of(part), choice, None, is_exact, stated.is_supported and bool(matching))


def _as_part(option: str, own: Part) -> Part:
    """The option's value, under the name that the model gave its `own`."""
    readings = parse_gold(option)
    if not readings or len(readings[0]) > 1 or " or " in option or re.fullmatch(TIME, option):
        text = option.strip("$. ") if is_formula(option.strip("$. ")) else option
        return Part(canonical(text.replace(";", ",")), None, own.name)
    unit = None if own.unit == "%" else own.unit
    if (measure := _measure(option.rstrip(". "))) and unit_of(measure.unit) != unit_of(unit or ""):
        unit = measure.unit
    return Part(readings[-1][0].value, "%" if len(readings) > 1 and "%" in option else unit, own.name)


def _is_option(stated: Stated, option: str) -> bool:
    parts = stated.answer.solutions[0]
    numbers = [(part.value, part.unit or "") for part in parts if isinstance(part.value, Fraction)]
    is_measure = len(numbers) == len(parts) and all(unit_of(unit) is not None for _, unit in numbers)
    if is_measure and (measure := _measure(option)):  # 2 m is not 2 cm, and 200 minutes are 3 hr 20 min.
        with suppress(CalculatorError):
            total = sum(converted(value, unit, measure.unit) for value, unit in numbers)
            return total == measure.value or (len(pieces(option)) == 1 and is_same_answer(str(total), option))
        return False
    answer, first = spelled(stated), parts[0]
    if len(parts) == 1 and numbers and first.unit == "%":
        share = str(numbers[0][0] / 100)
        if "%" in option:  # Its other reading would let 12% pass for 1200%.
            return is_same_answer(answer, option.replace("\\%", "").replace("%", ""))
        return is_same_answer(share, option) or is_same_answer(answer, option)
    spellings = (answer, f"{answer} {first.unit or ''}".strip(), f"{first.name} = {answer}")
    return any(is_same_answer(text, option) for text in spellings)


def _measure(option: str) -> Amount | None:
    with suppress(CalculatorError):
        if len(option) <= MAX_LENGTH and has_measures(option) and (found := amount(option)).unit:
            return found
    return None
