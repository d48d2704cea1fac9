"""Lays the steps of a solution out as the token sequence that a decoder writes.

Right to left, the lines keep their order and only the model's own text in each is reversed.
An expression therefore still precedes its result, and both decoders can call the calculator.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from lightning_calc.text.problem import Step
from lightning_calc.text.tokenizer import CALL, END, NEWLINE, Tokenizer

Direction = Literal["l2r", "r2l"]


@dataclass(frozen=True, slots=True)
class Target:
    ids: list[int]
    loss_mask: list[bool]  # false where the calculator wrote the token


def encode_steps(tokenizer: Tokenizer, steps: Sequence[Step], direction: Direction) -> Target:
    ids: list[int] = []
    loss_mask: list[bool] = []
    for step in steps:
        own = _oriented(tokenizer.encode_line(step.text), direction)
        own.append(NEWLINE if step.result is None else CALL)
        filled = [] if step.result is None else encode_result(tokenizer, step.result)
        ids += own + filled
        loss_mask += [True] * len(own) + [False] * len(filled)
    return Target([*ids, END], [*loss_mask, True])


def encode_result(tokenizer: Tokenizer, result: str) -> list[int]:
    """What the calculator appends after a call: the result and the end of the line."""
    return [*tokenizer.encode_line(result), NEWLINE]


def decode_steps(tokenizer: Tokenizer, ids: Sequence[int], direction: Direction) -> list[Step]:
    """The inverse of `encode_steps`. A call that has no result yet gets an empty one."""
    steps = []
    runs = groupby((token for token in ids if token != END), lambda token: token != NEWLINE)
    for line in (list(run) for is_line, run in runs if is_line):
        call = line.index(CALL) if CALL in line else len(line)
        text = tokenizer.decode_line(_oriented(line[:call], direction))
        steps.append(Step(text, tokenizer.decode_line(line[call + 1 :]) if CALL in line else None))
    return steps


def decode_call(tokenizer: Tokenizer, ids: list[int], direction: Direction) -> str:
    """The text of the last line, of tokens that end in a call mark."""
    start = len(ids) - [*ids[::-1], NEWLINE].index(NEWLINE)
    return tokenizer.decode_line(_oriented(ids[start:-1], direction))


def decode_results(tokenizer: Tokenizer, ids: list[int]) -> tuple[str, ...]:
    """The results of the calls before the last token."""
    calls = [place for place, token in enumerate(ids[:-1]) if token == CALL]
    return tuple([tokenizer.decode_line(ids[call + 1 : ids.index(NEWLINE, call)]) for call in calls])


def _oriented(ids: list[int], direction: Direction) -> list[int]:
    return ids if direction == "l2r" else ids[::-1]
