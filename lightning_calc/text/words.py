"""Joins a question's tokens into its words, which name the columns of an attention map."""

import re
from dataclasses import dataclass

from lightning_calc.text.numbers import extract_numbers

# The scripts that are left out put no space between words.
_WHOLE = re.compile(r"[^\W\d_\u2e80-\uffff]+|\d+")


@dataclass(frozen=True)
class Word:
    label: str
    tokens: list[int]  # the places of the question's tokens that spell it


def joined_words(text: str, ends: dict[int, int]) -> list[Word]:
    """`ends` says where in the text the token at each place ends."""
    spans = [
        *(found.span() for found in _WHOLE.finditer(text)),
        *((n.start, n.end) for n in extract_numbers(text)),
    ]
    inside = {place for start, end in spans for place in range(start + 1, end)}
    words, tokens, start = [], [], 0
    for place, end in ends.items():
        tokens.append(place)
        if end not in inside and (label := text[start:end].strip()):
            words.append(Word(label, tokens))
            tokens, start = [], end
    return [*words, Word(text[start:].strip(), tokens)] if tokens else words
