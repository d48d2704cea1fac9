"""Lays the steps of a solution out as the token sequence that a decoder writes.

Right to left, the lines keep their order and only the model's own text in each is reversed.
An expression therefore still precedes its result, and both decoders can call the calculator.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from lightning_calc.text.problem import Step
from lightning_calc.text.tokenizer import CALL, END, NEWLINE, Tokenizer

Direction = Literal["l2r", "r2l"]


@dataclass(frozen=True, slots=True)
class Target:
    ids: list[int]
    chosen: list[bool]  # false where the calculator wrote the token


def encode_steps(tokenizer: Tokenizer, steps: Sequence[Step], direction: Direction) -> Target:
    ids: list[int] = []
    chosen: list[bool] = []
    for step in steps:
        own = _oriented(tokenizer.encode_line(step.text), direction)
        own.append(NEWLINE if step.result is None else CALL)
        filled = [] if step.result is None else encode_result(tokenizer, step.result)
        ids += own + filled
        chosen += [True] * len(own) + [False] * len(filled)
    return Target([*ids, END], [*chosen, True])


def encode_result(tokenizer: Tokenizer, result: str) -> list[int]:
    """What the calculator appends after a call: the result and the end of the line."""
    return [*tokenizer.encode_line(result), NEWLINE]


def decode_steps(tokenizer: Tokenizer, ids: Sequence[int], direction: Direction) -> list[Step]:
    """The inverse of `encode_steps`. A call that has no result yet gets an empty one."""
    rest, steps = [token for token in ids if token != END] + [NEWLINE], []
    while rest:
        end = rest.index(NEWLINE)
        line, rest = rest[:end], rest[end + 1 :]
        if not line:
            continue
        call = line.index(CALL) if CALL in line else len(line)
        text = tokenizer.decode_line(_oriented(line[:call], direction))
        steps.append(Step(text, tokenizer.decode_line(line[call + 1 :]) if CALL in line else None))
    return steps


def decode_call(tokenizer: Tokenizer, ids: list[int], direction: Direction) -> tuple[str, tuple[str, ...]]:
    """Of tokens that end in a call mark: that line's text, and the earlier results if it refers to any."""
    start = len(ids) - [*ids[::-1], NEWLINE].index(NEWLINE)
    text = tokenizer.decode_line(_oriented(ids[start:-1], direction))
    calls = [place for place in range(start) if ids[place] == CALL] if "#" in text else []
    return text, tuple([tokenizer.decode_line(ids[call + 1 : ids.index(NEWLINE, call)]) for call in calls])


def _oriented(ids: list[int], direction: Direction) -> list[int]:
    return ids if direction == "l2r" else ids[::-1]
