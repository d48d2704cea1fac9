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
_SIGNS = "+-*/^!%()=<>;,."


class _State(NamedTuple):
    last: str = "start"  # what the line ends in so far, such as an operator or an integer
    name: str = ""  # the letters of a name that is being written
    brackets: str = ""  # those that are open: `f` for a function's, and `(` for others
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
    return state is not None and (state.last == "none" or _advance(state, ";", ()) is not None)


@lru_cache(maxsize=2**16)
def _advance(state: _State, character: str, functions: tuple[str, ...]) -> _State | None:
    last, name, brackets, related = state
    wants_operand = last in ("start", "operator", "comparison")
    if character.isalpha() or (name and (character.isdigit() or character == "_")):
        name += character
        if (last == "start" or last == "maybe none") and name == NO_ANSWER:
            return _State("none")
        if last in ("start", "maybe none") and NO_ANSWER.startswith(name):
            return state._replace(last="maybe none", name=name)
        known = (wants_operand or state.name) and any(n.startswith(name) for n in (*functions, *_OPERANDS))
        return state._replace(last="name", name=name) if known else None
    if name:
        if character == "(" and name in functions:
            return _State("operator", "", brackets + "f", related or name in PREDICATES)
        return (
            _advance(_State("value", "", brackets, related), character, functions)
            if name in _OPERANDS
            else None
        )
    if character in string.digits:
        follows = (
            "integer"
            if wants_operand or last == "integer"
            else "decimal"
            if last in ("point", "decimal")
            else None
        )
        return state._replace(last=follows) if follows else None
    if wants_operand:
        if character == "(":
            return _State("operator", "", brackets + "(", related)
        return (
            state._replace(last="operator")
            if character == "-" or (character, last) == ("=", "comparison")
            else None
        )
    return None if last in ("point", "none") else _after_operand(state, character)


def _after_operand(state: _State, sign: str) -> _State | None:
    last, _, brackets, related = state
    if sign == "." and last == "integer":
        return state._replace(last="point")
    if sign in "%!":
        return state._replace(last="value")
    if sign in "+-*/^" or (sign == "," and brackets.endswith("f")):
        return state._replace(last="operator")
    if brackets:
        return _State("value", "", brackets[:-1], related) if sign == ")" else None
    if sign in "=<>" and not related:
        return _State("operator" if sign == "=" else "comparison", related=True)
    return _State("operator") if sign == ";" and related else None
