"""Rewrites the equations of public data sets in the notation that the calculator solves."""

import re

from lightning_calc.errors import InputError
from lightning_calc.symbolic.answers import is_correct
from lightning_calc.symbolic.calculator import calculate
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.symbolic.parser import check_size, parse
from lightning_calc.symbolic.tree import names_in

_DOLPHIN = re.compile(r"^unkn:[^;]*;|(?<![^;])equ:\s*")
_OPERAND = re.compile(r"-?[\d.]+(?:e-?\d+)?%?")
_RESULT = re.compile(r"-?[\d.,]+(?:/\d+|%)?")


def as_equations(text: str) -> str:
    """`7*6`, `* 7 6`, `7*6=42` and `7*6=?` all become `x=7*6`. Equations in unknowns stay as they are."""
    check_size(text)
    text = _DOLPHIN.sub("", text)
    left, _, right = map(str.strip, (_infix(text.split()) or text).partition("="))
    if right and _is_result(left) and not _is_result(right):
        left, right = right, left
    if not _is_result(right) or not _is_constant(left):
        return text
    if right not in ("", "?") and not is_correct(value := str(calculate(left)), right):
        raise InputError(f"{left[-60:]} is {value[:30]}, not {right[:30]}")
    return f"x={left}"


def _is_result(side: str) -> bool:
    return side in ("", "?") or bool(_RESULT.fullmatch(side))


def _is_constant(text: str) -> bool:
    try:
        return not names_in(parse(text))
    except CalculatorError:
        return False


def _infix(tokens: list[str]) -> str | None:
    """None unless the tokens are one expression in prefix notation."""
    stack: list[str] = []
    for token in reversed(tokens):
        if token in ("+", "-", "*", "/", "^") and len(stack) > 1:
            stack.append(f"({stack.pop()}{token}{stack.pop()})")
        elif _OPERAND.fullmatch(token):
            stack.append(token)
        else:
            return None
    return stack[0] if len(stack) == 1 else None
