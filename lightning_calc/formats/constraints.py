"""Limits on the tokens that a search may write next, and the limit on numbers that all formats share."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np

from lightning_calc.symbolic.answers import decimal_or_fraction
from lightning_calc.text.numbers import extract_numbers
from lightning_calc.text.numbers.latex import without_latex
from lightning_calc.text.numbers.words import named_numbers
from lightning_calc.text.targets import decode_results
from lightning_calc.text.tokenizer import CALL, NEWLINE, SPECIALS, Tokenizer

# Takes the rows' tokens so far [rows, T] and the index of each row's question [rows].
# Returns [rows, vocabulary], which is true where the token may come next.
Constraint = Callable[[np.ndarray, np.ndarray], np.ndarray]

KNOWN_CONSTANTS = frozenset(
    (
        "0 1 2 3 4 5 6 7 8 9 10 100 1000 10000 100000 1000000 0.5 "
        "12 14 24 30 31 52 60 365 3600 "  # the calendar and the clock
        "90 180 360 3.14 "  # angles and circles
        "13 26 36 "  # cards, letters and dice
        "16 32 1760 2000 5280 2.54 "  # customary units
        "0.01 0.05 0.1 0.10 0.25 0.50 25"  # coins
    ).split()
)
_NUMERAL = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_BEING_WRITTEN = re.compile(r"#?[0-9]+(?:\.[0-9]*)?")
_NUMERIC = re.compile(r"[0-9]|^\.$")
_TAIL = re.compile(rf"(?:{_BEING_WRITTEN.pattern}|#)$")


@lru_cache(maxsize=1024)
def allowed_numerals(question: str) -> frozenset[str]:
    """The known constants, and the numerals that can spell one of the question's numbers."""
    texts, rest = list(map(str, named_numbers(question))), without_latex(question)
    for number in extract_numbers(question):
        value, span = abs(number.value), without_latex(question[number.start : number.end])
        rest = rest.replace(span, " ", 1) if "," in span else rest  # 386 is not a number of 4,386
        texts += [re.sub("[,_]", "", span), spell(value, span)]
        if "." not in span:  # two and a half may be 5/2 or 2+1/2
            texts.append(f"{value} {int(value)} {value.numerator % value.denominator}")
    return KNOWN_CONSTANTS | frozenset(_NUMERAL.findall(" ".join([rest, *texts])))


def spell(value: Fraction, span: str) -> str:
    """A number of the question, whose text there is `span`, as an operand that reads like that text."""
    if re.search(r"(%|per ?cent)$", span, re.IGNORECASE):
        return f"{spell(value * 100, '')}%"
    text = str(value) if "/" in without_latex(span) else decimal_or_fraction(value)
    return f"({text})" if value < 0 or "/" in text else text


def unexplained_numerals(question: str, text: str) -> list[str]:
    """The numerals in a solution that the mask would keep a model from writing."""
    return [numeral for numeral in _NUMERAL.findall(text) if numeral not in allowed_numerals(question)]


class NumberMask:
    """Allows only the question's numbers, earlier results and known constants, however tokens cut them."""

    def __init__(self, questions: Sequence[str], tokenizer: Tokenizer) -> None:
        self.questions, self.tokenizer = questions, tokenizer

    def __call__(self, rows: np.ndarray, questions: np.ndarray) -> np.ndarray:
        return np.stack(list(map(self._allowed, rows.tolist(), questions.tolist())))

    def _allowed(self, ids: list[int], question: int) -> np.ndarray:
        numerals = allowed_numerals(self.questions[question])
        start = len(ids) - [*ids[::-1], NEWLINE].index(NEWLINE)
        if CALL in ids[:start]:
            numerals |= frozenset(_NUMERAL.findall(" ".join(decode_results(self.tokenizer, ids[:start]))))
        tail = _TAIL.search("".join(_texts(self.tokenizer)[token] for token in ids[start:]))
        return _continuations(self.tokenizer, tail[0] if tail else "", numerals)


@lru_cache(maxsize=8)
def _texts(tokenizer: Tokenizer) -> list[str]:
    """The special tokens end a number, as a space does."""
    return [" "] * len(SPECIALS) + tokenizer.tokens[len(SPECIALS) :]


@lru_cache(maxsize=8)
def _numeric_tokens(tokenizer: Tokenizer) -> list[tuple[int, str]]:
    """The tokens that can start a number or carry one on. All others just end it."""
    return [(token, text) for token, text in enumerate(_texts(tokenizer)) if _NUMERIC.search(text)]


@lru_cache(maxsize=256)
def _continuations(tokenizer: Tokenizer, tail: str, numerals: frozenset[str]) -> np.ndarray:
    """Which tokens may follow a line that ends in `tail`, the part of a number that is written so far."""
    starts = {numeral[:end] for numeral in numerals for end in range(1, len(numeral))}

    def fits(text: str) -> bool:
        return all(
            found[0][0] == "#"
            or found[0].removesuffix(".") in numerals
            or (found.end() == len(text) and found[0] in starts)
            for found in _BEING_WRITTEN.finditer(text)
        )

    allowed = np.full(len(tokenizer.tokens), fits(f"{tail} "))
    for token, text in _numeric_tokens(tokenizer):
        allowed[token] = fits(tail + text)
    return allowed
