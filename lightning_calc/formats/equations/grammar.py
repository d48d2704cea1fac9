"""Keeps a line of spelled equations well-formed.

It reads the line a character at a time, so it works however a tokenizer cuts the line into tokens.
"""

import string
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lightning_calc.formats.equations.slots import ANSWERS
from lightning_calc.symbolic.functions import FUNCTIONS, PREDICATES
from lightning_calc.text.problem import NO_ANSWER
from lightning_calc.text.tokenizer import END, NEWLINE, SPECIALS, Tokenizer

UNKNOWNS = (*ANSWERS, "a", "b", "c", "d")
_OPERANDS = (*UNKNOWNS, "k", "pi")  # k is the index of a sum
_AFTER_A_DIGIT = {"integer": "integer", "point": "decimal", "decimal": "decimal"}
_SIGNS = "+-*/^!%()=<>;,."


class _State(NamedTuple):
    last: str = "start"  # what the line ends in so far, such as an operator or an integer
    name: str = ""  # the letters of a name that is being written
    brackets: str = ""  # those that are open: `f` for a function's, `p` for a predicate's, or `(`
    related: bool = False  # whether the equation has its `=`, or the condition its sign


def is_well_formed(line: str) -> bool:
    return _may_end(_read(_State(), line, _functions()))


class Grammar:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer, self.functions = tokenizer, _functions()

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        """[rows, T] -> [rows, vocabulary], true where the token may come next."""
        allowed = np.zeros((len(rows), len(self.tokenizer.tokens)), dtype=bool)
        for row, ids in enumerate(rows.tolist()):
            if NEWLINE in ids:
                allowed[row, END] = True
            elif state := _read(_State(), "".join(self.tokenizer.tokens[t] for t in ids), self.functions):
                allowed[row, _following(self.tokenizer, state, self.functions)] = True
        return allowed


def _functions() -> tuple[str, ...]:
    return tuple(name for name in FUNCTIONS if name not in _OPERANDS)


@lru_cache(maxsize=4096)
def _following(tokenizer: Tokenizer, state: _State, functions: tuple[str, ...]) -> list[int]:
    tokens = [token for token, text in _usable(tokenizer, functions) if _read(state, text, functions)]
    return tokens + [NEWLINE] * _may_end(state)


@lru_cache(maxsize=8)
def _usable(tokenizer: Tokenizer, functions: tuple[str, ...]) -> list[tuple[int, str]]:
    """The few tokens, out of tens of thousands, that can be part of any line."""
    names = " ".join([*functions, *_OPERANDS, NO_ANSWER])
    as_spaces = str.maketrans(dict.fromkeys(_SIGNS + string.digits, " "))
    return [
        (token, text)
        for token, text in enumerate(tokenizer.tokens)
        if token >= len(SPECIALS)
        and text.split() == [text]
        and all(letters in names for letters in text.translate(as_spaces).split())
    ]


def _read(state: _State | None, text: str, functions: tuple[str, ...]) -> _State | None:
    """The state after `text`, or None if no line goes on like that."""
    for character in text:
        state = state and _advance(state, character, functions)
    return state


def _may_end(state: _State | None) -> bool:
    return state is not None and (state.name == NO_ANSWER or _advance(state, ";", ()) is not None)


@lru_cache(maxsize=2**16)
def _advance(state: _State, character: str, functions: tuple[str, ...]) -> _State | None:
    """While a name is being written, `last` stays what stood before it."""
    wants_operand = state.last in ("start", "next", "operator", "comparison")
    if character.isalpha() or (state.name and (character.isdigit() or character == "_")):
        name, words = state.name + character, (*_OPERANDS, *functions, NO_ANSWER * (state.last == "start"))
        return state._replace(name=name) if wants_operand and any(w.startswith(name) for w in words) else None
    if state.name:
        return _after_name(state, character, functions)
    if character in string.digits:
        follows = "integer" if wants_operand else _AFTER_A_DIGIT.get(state.last)
        return state._replace(last=follows) if follows else None
    if not wants_operand:
        return _after_operand(state, character)
    if character == "(":
        return state._replace(last="operator", brackets=state.brackets + "(")
    is_sign = character == "-" or (character, state.last) == ("=", "comparison")
    return state._replace(last="operator") if is_sign else None


def _after_name(state: _State, sign: str, functions: tuple[str, ...]) -> _State | None:
    last, name, brackets, related = state
    if name in PREDICATES:  # It is a whole condition by itself.
        return (
            _State("operator", "", "p", related=True) if sign == "(" and last in ("start", "next") else None
        )
    if sign == "(" and name in functions:
        return _State("operator", "", brackets + "f", related)
    return _after_operand(_State("value", "", brackets, related), sign) if name in _OPERANDS else None


def _after_operand(state: _State, sign: str) -> _State | None:
    last, _, brackets, related = state
    if last == "point" or (last == "condition" and sign != ";"):
        return None
    if sign == "." and last == "integer":
        return state._replace(last="point")
    if sign in "%!":
        return None if last == "suffix" else state._replace(last="suffix")
    if sign in "+-*/^" or (sign == "," and brackets.endswith("f")):
        return state._replace(last="operator")
    if brackets:
        closed = "condition" if brackets == "p" else "value"
        return _State(closed, "", brackets[:-1], related) if sign == ")" else None
    if sign in "=<>" and not related:
        return _State("operator" if sign == "=" else "comparison", related=True)
    return _State("next") if sign == ";" and related else None
